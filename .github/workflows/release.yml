name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions: {}

concurrency:
  group: release-${{ github.ref }}

defaults:
  run:
    shell: bash

jobs:
  build:
    name: Build on ${{ matrix.os }}
    strategy:
      matrix:
        # One for each target in action/get.sh. Each builds for itself, so that it can run what it built.
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false

      - run: tools/release/check-tag "$GITHUB_REF_NAME"

      - name: Test
        if: runner.os == 'Linux'
        run: cargo test --locked

      - name: Build the archive and the wheel
        run: |
          pipx install maturin==1.17.0
          tools/release/build

      - name: Build the image
        if: runner.os == 'Linux'
        run: tools/release/image

      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: ${{ matrix.os }}
          path: dist
          if-no-files-found: error

  extension:
    name: Package the VS Code extension
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false

      - run: .ci/editors

      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: extension
          path: editors/vscode/*.vsix
          if-no-files-found: error

  publish:
    name: Publish
    needs: [build, extension]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write # the release
      id-token: write # signs the provenance
      attestations: write # stores the provenance
      packages: write # the image
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false

      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          path: dist
          merge-multiple: true

      - run: tools/release/checksums dist

      # A private repository has attestations only on an enterprise plan.
      - name: Attest the provenance
        if: ${{ !github.event.repository.private }}
        uses: actions/attest@1e69f48acb82d1966a394da916b4c1698aa569d6 # v4.2.2
        with:
          subject-checksums: dist/SHA256SUMS

      - name: Make the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: tools/release/publish "$GITHUB_REF_NAME"

      # Set this repository variable to the host of GitHub's container registry.
      - name: Push the image
        if: vars.IMAGE_REGISTRY != ''
        env:
          REGISTRY: ${{ vars.IMAGE_REGISTRY }}
          TOKEN: ${{ github.token }}
        run: |
          docker login "$REGISTRY" --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          tools/release/push-image "$REGISTRY/$GITHUB_REPOSITORY" "$GITHUB_REF_NAME"
