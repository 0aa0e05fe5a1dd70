#!/usr/bin/env bash
# Sets the output `binary`: the supplied one, else a release built from this very source. With neither, `binary` is
# where to put a build, and `build-key` names it in the cache.
#
# Comparing sources, and not the ref's name, serves a commit pin or a moving tag as well as a version tag.
set -euo pipefail
here=$(dirname "$0")
source "$here/runner.sh"
source "$here/source.sh"

release_target() {
  case $RUNNER_OS-$RUNNER_ARCH in
    Linux-X64) echo x86_64-unknown-linux-gnu ;;
    Linux-ARM64) echo aarch64-unknown-linux-gnu ;;
    macOS-X64) echo x86_64-apple-darwin ;;
    macOS-ARM64) echo aarch64-apple-darwin ;;
    Windows-X64) echo x86_64-pc-windows-msvc ;;
  esac
}

# Prints the content type.
download() {
  curl --fail --silent --show-error --location --retry 3 --connect-timeout 20 --max-time 300 \
    --write-out '%{content_type}' --output "$1" "$GITHUB_SERVER_URL/$SKILLCOMB_REPOSITORY/releases/download/$tag/$1"
}

listed_checksum() {
  awk -v name="$1" '$2 == name && length($1) == 64 { print $1 }' SHA256SUMS
}

release_matches() {
  local type listed
  [[ -n $SKILLCOMB_REPOSITORY && -n $target ]] || return 1
  # A private server answers with its sign-in page.
  type=$(download SHA256SUMS) && [[ $type != text/html* ]] || return 1
  listed=$(listed_checksum SOURCES)
  [[ -n $listed ]] || fail "SHA256SUMS of release $tag is corrupt"
  [[ $listed == "$digest" ]]
}

install_release() {
  local archive=skillcomb-$target.tar.gz
  download "$archive" >/dev/null || fail "cannot download $archive of release $tag"
  [[ $(checksum_of_input <"$archive") == "$(listed_checksum "$archive")" ]] ||
    fail "$archive of release $tag does not match its checksum"
  tar -xzf "$archive" "$name"
}

if [[ -n $SKILLCOMB_BINARY ]]; then
  supplied=$(type -P -- "$SKILLCOMB_BINARY") || fail "binary: $SKILLCOMB_BINARY is not an executable file or a command"
  set_output binary "$(absolute "$supplied")"
  exit
fi

cd "$here/.."
tag=v$(source_version)
digest=$(source_listing | checksum_of_input)
target=$(release_target)
name=skillcomb
[[ $RUNNER_OS != Windows ]] || name=skillcomb.exe
folder=$RUNNER_TEMP/skillcomb-$digest
mkdir -p "$folder"
cd "$folder"

if [[ -x $name ]]; then
  echo "Using the skillcomb of an earlier step."
elif release_matches; then
  install_release
  echo "Using release $tag."
else
  echo "Found no release of this source for this system, so skillcomb is built, or restored from the cache."
  # A build needs the C library of the image that made it.
  set_output build-key "skillcomb-${ImageOS:-$RUNNER_OS}-$RUNNER_ARCH-$digest"
fi
set_output binary "$folder/$name"
