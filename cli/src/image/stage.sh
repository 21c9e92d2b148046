#!/bin/sh
# Stages the image's files other than the jars. Usage: stage.sh DIRECTORY BASE_IMAGE JAVA_IN_IMAGE ARCHITECTURE
set -eu
. "$(dirname -- "$0")/../dist/lib/java.sh"

root=$1 base=$2 java=$3 architecture=$4
jre=$root/opt/jolm/jre
# jdk.httpserver is for the test operator, whose image is built on this one.
modules=java.logging,java.management,java.naming,java.net.http,java.sql,java.xml,jdk.crypto.ec,jdk.httpserver,jdk.management,jdk.unsupported

require_matching_machine() {
  machine=$(uname -s)/$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/')
  [ "$machine" = "Linux/$architecture" ] ||
    fail "the image is for Linux/$architecture, and this machine's Java is for $machine; set -Dimage.arch, or use Java 25 from a base image with -Dimage.base=IMAGE -Dimage.java=java"
}

link_runtime() {
  "$java_home/bin/jlink" --add-modules "$modules" --no-header-files --no-man-pages --strip-java-debug-attributes \
    --output "$root/linked"
  # Dereference symlinks: a layer cannot include them, and a distribution's runtime links to files on this machine.
  cp -RL "$root/linked" "$jre"
  rm -rf "$root/linked"
  # A CDS archive of the JDK's classes, built with the same flags, speeds up every start.
  # shellcheck disable=SC2086
  "$jre/bin/java" $flags -Xshare:dump >/dev/null
}

# A scratch base needs the C library, and files that ldd does not list: resolvers, libraries that the jars load, and a locale.
copy_system_libraries() {
  find "$jre" -type f \( -name '*.so' -o -name java \) -exec ldd {} + |
    sed -n 's|^[[:space:]].*[[:space:]]\(/[^ ]*\) (0x.*|\1|p; s|^[[:space:]]\(/[^ ]*\) (0x.*|\1|p' |
    grep -vF "$jre" | sort -u | while read -r library; do
    copy_from_machine "$library"
    case $library in
      */libc.so.*)
        for name in nss_dns.so.2 nss_files.so.2 resolv.so.2 pthread.so.0 dl.so.2 rt.so.1; do
          copy_from_machine "${library%/*}/lib$name"
        done
        ;;
    esac
  done
  copy_from_machine /usr/lib/locale/C.utf8 /usr/lib/locale/C.UTF-8
  mkdir "$root/tmp"
}

copy_from_machine() {
  for path in "$@"; do
    if [ -e "$path" ]; then
      mkdir -p "$root${path%/*}"
      cp -RL "$path" "$root$path"
    fi
  done
}

rm -rf "$root"
mkdir -p "$root/opt/jolm"
if [ "$java" = /opt/jolm/jre/bin/java ]; then
  require_matching_machine
  find_java JDK
  [ "$release" -ge 25 ] || echo "warning: the image gets Java $release; install JDK 25, or point JAVA_HOME at it" >&2
  choose_flags run
  link_runtime
  [ "$base" != scratch ] || copy_system_libraries
else
  [ "$base" != scratch ] || fail "a scratch base image has no $java; set -Dimage.base to an image that has it"
  release=25
  choose_flags run
fi
# Direct buffers can otherwise grow as large as the heap.
echo "$flags -XX:MaxDirectMemorySize=96m -Duser.home=/tmp" >"$root/opt/jolm/jvm.options"
