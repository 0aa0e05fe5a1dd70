name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions: {}

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

jobs:
  checks:
    name: Checks
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false

      # The delivery checks are cut off from the network by `unshare`, which hosted Ubuntu restricts.
      - name: Allow user namespaces
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0

      # The version whose lints the code is known to pass.
      - name: Install Rust
        run: |
          rustup toolchain install 1.95.0 --profile minimal --component clippy,rustfmt
          rustup default 1.95.0

      - run: .ci/run

  oldest-rust:
    name: Oldest supported Rust
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false

      - name: Check with the rust-version of Cargo.toml
        run: |
          version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install "$version" --profile minimal
          cargo "+$version" check --locked

  action:
    name: Action on ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false

      - name: Write a good and a broken skill
        run: |
          mkdir -p sample/good sample/broken
          printf -- '---\nname: good\ndescription: Writes notes.\n---\nGo.\n' >sample/good/SKILL.md
          printf -- '---\nname: broken\ndescription: Use when: asked.\n---\nGo.\n' >sample/broken/SKILL.md

      - id: lint
        uses: ./ # zizmor: ignore[self-repository] actionlint rejects the other form
        continue-on-error: true
        with:
          working-directory: sample
          target: agents
          changed-only: true

      - name: Expect one error in two skills
        env:
          RESULT: ${{ steps.lint.outcome }} ${{ steps.lint.outputs.errors }} ${{ steps.lint.outputs.skills }}
          SARIF: ${{ steps.lint.outputs.sarif-file }}
        run: |
          test "$RESULT" = "failure 1 2"
          grep -F '"sample/broken/SKILL.md"' "$SARIF"
