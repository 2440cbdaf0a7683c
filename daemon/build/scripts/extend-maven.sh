# shellcheck shell=sh disable=SC2154
# Adds the jar $aprd_jar to maven.ext.class.path in Maven's arguments, and keeps what the user has
# there for the build at $aprd_root. It is an argument because MAVEN_OPTS cannot hold a space.
aprd_option=
for aprd_argument; do
  shift
  case $aprd_argument in
    *maven.ext.class.path=*) aprd_option=given aprd_argument=$aprd_argument:$aprd_jar ;;
  esac
  set -- "$@" "$aprd_argument"
done
if [ -z "$aprd_option" ]; then
  # The sources go from the weakest to the strongest, and the last value counts.
  aprd_option=$(
    {
      cat "$aprd_root/.mvn/jvm.config" || :
      printf '\n%s\n' "${MAVEN_OPTS-}"
      cat "$aprd_root/.mvn/maven.config" || :
      printf '\n%s\n' "${MAVEN_ARGS-}"
    } 2>/dev/null | awk '
      !/^[ \t]*#/ && sub(/.*maven\.ext\.class\.path="?/, "") { sub(/"?[ \t\r]*([ \t]"?-.*)?$/, ""); own = $0 }
      END { print own }'
  )
  set -- "-Dmaven.ext.class.path=${aprd_option:+$aprd_option:}$aprd_jar" "$@"
fi
unset aprd_argument aprd_option
