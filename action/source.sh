# shellcheck shell=bash
# Identifies the source in the current folder. The release scripts share this, so that the two sides agree.

# Prints as GNU sha256sum does on Linux. Elsewhere it may be missing, or mark each file as binary.
checksums() {
  if command -v sha256sum >/dev/null; then sha256sum "$@"; else shasum -a 256 "$@"; fi | sed 's/ \*/  /'
}

checksum_of_input() {
  checksums - | cut -c 1-64
}

source_version() {
  sed -n '/^\[package\]/,/^$/s/^version = "\(.*\)"/\1/p' Cargo.toml
}

# The checksum of every file that goes into the binary.
source_listing() {
  local file files=()
  while IFS= read -r file; do files+=("$file"); done < <(find Cargo.lock Cargo.toml src -type f | LC_ALL=C sort)
  checksums "${files[@]}"
}
