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

      - name: Build the archive and the wheels
        run: |
          pipx install "$(grep ^maturin= .ci/requirements.txt)"
          pipx install "$(grep ^wheel= .ci/requirements.txt)"
          tools/release/build

      - name: Build the image
        if: runner.os == 'Linux'
        run: tools/release/image

      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: part-${{ matrix.os }}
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
          name: part-extension
          path: editors/vscode/*.vsix
          if-no-files-found: error

  publish:
    name: Publish the release
    needs: [build, extension]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write # the release
      id-token: write # signs the provenance
      attestations: write # stores the provenance
    outputs:
      wheels: ${{ steps.plan.outputs.wheels }}
      npm: ${{ steps.plan.outputs.npm }}
      crate: ${{ steps.plan.outputs.crate }}
      image: ${{ steps.plan.outputs.image }}
      extension: ${{ steps.plan.outputs.extension }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false

      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: part-*
          path: dist
          merge-multiple: true

      - run: tools/release/npm-packages dist

      - run: tools/release/checksums dist

      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: release
          path: dist
          overwrite: true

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

      - name: Choose the indexes that are set up
        id: plan
        env:
          PUBLISH_WHEELS: ${{ vars.PUBLISH_WHEELS }}
          PUBLISH_NPM: ${{ vars.PUBLISH_NPM }}
          PUBLISH_CRATE: ${{ vars.PUBLISH_CRATE }}
          IMAGE_REGISTRY: ${{ vars.IMAGE_REGISTRY }}
          PUBLISH_EXTENSION: ${{ vars.PUBLISH_EXTENSION }}
        run: tools/release/plan

  # Each index has a job of its own, so that one that fails can run again alone.
  push-wheels:
    name: Publish the wheels
    needs: publish
    if: needs.publish.outputs.wheels == 'true'
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    environment: release
    permissions:
      contents: read
      id-token: write # trusted publishing
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false

      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: release
          path: dist

      - run: |
          pipx install "$(grep ^uv= .ci/requirements.txt)"
          uv publish --trusted-publishing always dist/*.whl

  push-npm:
    name: Publish the npm packages
    needs: publish
    if: needs.publish.outputs.npm == 'true'
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    environment: release
    permissions:
      contents: read
      id-token: write # trusted publishing
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false

      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: release
          path: dist

      # Trusted publishing needs npm 11.5.1 or later.
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 24
          package-manager-cache: false

      - run: tools/release/push-npm dist

  push-crate:
    name: Publish the crate
    needs: publish
    if: needs.publish.outputs.crate == 'true'
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    environment: release
    permissions:
      contents: read
      id-token: write # trusted publishing
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false

      - id: token
        uses: rust-lang/crates-io-auth-action@c6f97d42243bad5fab37ca0427f495c86d5b1a18 # v1.0.5

      - run: cargo publish --locked
        env:
          CARGO_REGISTRY_TOKEN: ${{ steps.token.outputs.token }}

  push-image:
    name: Publish the image
    needs: publish
    if: needs.publish.outputs.image == 'true'
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    environment: release
    permissions:
      contents: read
      packages: write # the image
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false

      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: release
          path: dist

      - env:
          REGISTRY: ${{ vars.IMAGE_REGISTRY }}
          TOKEN: ${{ github.token }}
        run: |
          docker login "$REGISTRY" --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          tools/release/push-image "$REGISTRY/$GITHUB_REPOSITORY" "$GITHUB_REF_NAME"

  push-extension:
    name: Publish the VS Code extension
    needs: publish
    if: needs.publish.outputs.extension == 'true'
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    environment: release
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false

      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: release
          path: dist

      - working-directory: editors/vscode
        run: npm ci --ignore-scripts

      - working-directory: editors/vscode
        env:
          VSCE_PAT: ${{ secrets.VSCE_PAT }}
        run: node_modules/.bin/vsce publish --skip-duplicate --packagePath ../../dist/*.vsix
