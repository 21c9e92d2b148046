# shellcheck shell=sh
# Finds Java and chooses its flags, for the checkout's launcher, the archive's launcher and the image.

fail() {
  printf 'error: %s\n' "$1" >&2
  exit 2
}

# Sets release to the feature release of the Java in $1, or to 0 if there is none.
read_release() {
  release=0
  [ -x "$1/bin/$program" ] && [ -r "$1/release" ] || return 0
  while IFS='=' read -r key value; do
    if [ "$key" = JAVA_VERSION ]; then
      value=${value#\"}
      release=${value%%[!0-9]*}
    fi
  done <"$1/release"
}

# Sets java_home to a JDK or a JRE, depending on $1. Prefers JAVA_HOME, then Java 25, which jolm is tuned for,
# then the newest version from 17 on.
find_java() {
  kind=$1 program=java
  [ "$kind" != JDK ] || program=javac
  if [ -n "${JAVA_HOME:-}" ]; then
    java_home=$JAVA_HOME
    read_release "$java_home"
    [ "$release" -ge 17 ] || fail "JAVA_HOME ($java_home) is not a $kind of version 17 or later; point it at one, or unset it"
    return
  fi
  on_path=$(java_home_on_path)
  java_home='' best=16
  for home in "$on_path" /usr/lib/jvm/* /Library/Java/JavaVirtualMachines/*/Contents/Home \
    /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home "${HOME:-}"/.sdkman/candidates/java/*; do
    read_release "$home"
    if [ "$release" -eq 25 ]; then
      java_home=$home
      return
    elif [ "$release" -gt "$best" ]; then
      java_home=$home best=$release
    fi
  done
  # Version managers put a wrapper script on PATH, so ask Java itself for its home.
  if [ -z "$java_home" ]; then
    java_home=$(java -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java\.home = //p')
  fi
  read_release "$java_home"
  [ "$release" -ge 17 ] || fail "no $kind of version 17 or later was found; install one (25 is best), or set JAVA_HOME"
}

java_home_on_path() {
  found=$(readlink -f "$(command -v "$program")" 2>/dev/null) || true
  printf %s "${found%/bin/"$program"}"
}

# Sets flags to the JVM flags for the given jolm arguments and Java $release.
choose_flags() {
  # By default the JVM writes warnings to stdout, mixed with the results.
  flags='-XX:+UseSerialGC -XX:MaxRAMPercentage=60 -XX:-UsePerfData -Xlog:disable -Xlog:all=warning:stderr'
  if [ "$release" -ge 25 ]; then
    flags="$flags -XX:+UseCompactObjectHeaders --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow"
  fi
  for word in "$@"; do
    case $word in
      -*) continue ;;
      # The manager is mostly idle, so let the heap shrink and save the optimising compiler's memory.
      run)
        flags="$flags -Xms32m -Xmn24m -XX:-ShrinkHeapInSteps -XX:TieredStopAtLevel=1"
        # A library may catch an OutOfMemoryError, and leave the manager running without part of its work.
        flags="$flags -XX:+ExitOnOutOfMemoryError -XX:+DisplayVMOutputToStderr"
        [ "$release" -lt 22 ] || flags="$flags -XX:TrimNativeHeapInterval=2000"
        ;;
      # These may read gigabytes of YAML; a smaller young generation would copy each large CRD repeatedly.
      catalog | check | resolve | try | sandbox)
        case ${JOLM_JAVA_OPTS:-} in
          *-Xmx* | *MaxHeapSize*) ;;
          *) flags="$flags -Xms384m" ;;
        esac
        ;;
      # Only the optimising compiler uses the processor's instructions for hashing and encryption.
      mirror) flags="$flags -Xms64m" ;;
      *) flags="$flags -Xms16m -XX:TieredStopAtLevel=1" ;;
    esac
    break
  done
}

# Sets class_archive to the class data sharing (CDS) archive that speeds up the start of a short command, if any.
# Java writes it when the command exits, and again after the jars or Java change.
find_class_archive() {
  class_archive=''
  case ${1:-} in
    search | show | list | install | upgrade | approve | rollback | uninstall | why | check | resolve | catalog | bundle | mirror | version) ;;
    *) return ;;
  esac
  if [ "$release" -ge 21 ] && mkdir -p "$class_directory" 2>/dev/null && [ -w "$class_directory" ]; then
    class_archive=$class_directory/$1.jsa
  fi
}

# Runs the jar in $1 with the arguments from $3 on. Class archives go in the directory $2.
launch() {
  jar=$1 class_directory=$2
  shift 2
  choose_flags "$@"
  find_class_archive "$@"
  [ -z "$class_archive" ] || flags="$flags -XX:+AutoCreateSharedArchive -Xlog:cds*=off:stderr"
  [ -z "$class_archive" ] || [ "$release" -lt 25 ] || flags="$flags -Xlog:aot*=off:stderr"
  ttys=''
  [ ! -t 1 ] || ttys=stdout
  [ ! -t 2 ] || ttys=$ttys,stderr
  # A script's background jobs start with SIGINT ignored, and Java cannot undo that: so "kill -INT" would not work.
  interruptible='env --default-signal=INT'
  $interruptible true 2>/dev/null || interruptible=''
  # By default glibc keeps up to eight malloc arenas per core.
  export MALLOC_ARENA_MAX="${MALLOC_ARENA_MAX:-2}"
  set -f
  # shellcheck disable=SC2086
  exec $interruptible "$java_home/bin/java" $flags ${class_archive:+"-XX:SharedArchiveFile=$class_archive"} "-Djolm.tty=$ttys" ${JOLM_JAVA_OPTS:-} -jar "$jar" "$@"
}
