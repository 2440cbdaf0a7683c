# shellcheck shell=sh disable=SC2034,SC2154
# Sets aprd_covered if Maven's arguments and working directory point into the project at $aprd_root.
aprd_covered=$(
  target=. previous=
  for argument; do
    case $previous in (-f | --file) target=$argument ;; esac
    case $argument in (--file=*) target=${argument#--file=} ;; esac
    previous=$argument
  done
  [ -d "$target" ] || target=$(dirname -- "$target")
  case $(CDPATH='' cd -- "$target" 2>/dev/null && pwd -P)/ in
    ("$aprd_root"/*) echo yes ;;
  esac
)
