# shellcheck shell=sh
# Adds the jar $aprd_jar to maven.ext.class.path in Maven's arguments, and keeps what the user has there.
# It goes in as an argument because MAVEN_OPTS cannot hold a path with a space.
aprd_option=
for aprd_argument; do
  shift
  case $aprd_argument in
    *maven.ext.class.path=*) aprd_option=given aprd_argument=$aprd_argument:$aprd_jar ;;
  esac
  set -- "$@" "$aprd_argument"
done
if [ -z "$aprd_option" ]; then
  # From the weakest source to the strongest.
  aprd_option=$(
    {
      tr -s ' \t\r' '\n' <"$aprd_root/.mvn/jvm.config"
      printf '%s\n' "${MAVEN_OPTS-}" | tr -s ' \t' '\n'
      sed -e '/^#/d' -e 's/[[:space:]]\{1,\}-/ -/g' "$aprd_root/.mvn/maven.config" | awk '{ gsub(/ -/, "\n-"); print }'
      printf '%s\n' "${MAVEN_ARGS-}" | tr -s ' \t' '\n'
    } 2>/dev/null | sed -n -e 's/["[:space:]]*$//' -e 's/.*maven\.ext\.class\.path="\{0,1\}//p' | tail -n 1
  )
  set -- "-Dmaven.ext.class.path=${aprd_option:+$aprd_option:}$aprd_jar" "$@"
fi
unset aprd_argument aprd_option
