#!/usr/bin/env bash
# Builds $SKILLCOMB_BINARY, unless the cache gave one that runs here.
set -euo pipefail
here=$(dirname "$0")
source "$here/runner.sh"

if "$SKILLCOMB_BINARY" --version 2>/dev/null; then exit; fi
command -v cargo >/dev/null || fail "building skillcomb needs cargo: install Rust first, or set the input binary"

# From here, the job's own rust-toolchain.toml and .cargo/config.toml do not apply.
cd "$here/.."
unset CARGO_BUILD_TARGET RUSTFLAGS CARGO_ENCODED_RUSTFLAGS
cargo build --release --locked --target-dir "$RUNNER_TEMP/skillcomb-target"
cp "$RUNNER_TEMP/skillcomb-target/release/${SKILLCOMB_BINARY##*/}" "$SKILLCOMB_BINARY"
