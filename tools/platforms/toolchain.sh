# shellcheck shell=bash
# Installs a Rust with other targets into $CROSS_RUST or target/cross-rust, and builds and runs the tests with it.
# Needs micromamba and python3.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

rust=${CROSS_RUST:-$PWD/target/cross-rust}
if [[ ! -d $rust ]]; then
  micromamba create --quiet --yes --prefix "$rust" --override-channels --channel conda-forge \
    rust=1.94.0 rust-src=1.94.0 rust-std-aarch64-unknown-linux-gnu=1.94.0
fi
export PATH=$rust/bin:$PATH CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target/cross} CARGO_PROFILE_DEV_DEBUG=0
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

build_tests() {
  cargo test --locked --no-run --message-format json-render-diagnostics "$@" | python3 -c '
import json, sys
for message in map(json.loads, sys.stdin):
    if message.get("executable") and message["profile"]["test"]:
        print(message["executable"])' >"$scratch/tests"
}

# usage: run_tests RUNNER [TEST_FILTER...]
run_tests() {
  local runner=$1 status=0 tests test
  shift
  mapfile -t tests <"$scratch/tests"
  for test in "${tests[@]}"; do
    INSTA_WORKSPACE_ROOT=$PWD INSTA_UPDATE=no "$runner" "$test" "$@" || status=1
  done
  return "$status"
}
