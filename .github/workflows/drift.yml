name: Loader drift

on:
  schedule:
    - cron: "23 5 * * 1"
  workflow_dispatch:

permissions: {}

concurrency:
  group: drift
  cancel-in-progress: true

jobs:
  drift:
    name: Ask the newest loaders (${{ matrix.group }})
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        include:
          - { group: agents, flag: "" }
          - { group: everywhere, flag: --more }
    env:
      FLAG: ${{ matrix.flag }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false

      # The loaders are cut off from the network by `unshare -rn`, which hosted Ubuntu restricts.
      - name: Allow user namespaces
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0

      - name: Install micromamba, for gh
        if: matrix.flag
        run: |
          "$CONDA/bin/conda" create --quiet --yes --prefix "$RUNNER_TEMP/mamba" --override-channels --channel conda-forge micromamba
          echo "$RUNNER_TEMP/mamba/bin" >>"$GITHUB_PATH"

      - name: Compare with the recordings
        shell: bash
        run: LOADERS="$RUNNER_TEMP/loaders" tools/loaders/record --latest --check ${FLAG:+"$FLAG"} 2>&1 | tee "$RUNNER_TEMP/report"

      - name: Summarise
        if: ${{ !cancelled() }}
        # Indented, so that no skill text is read as Markdown; cut, since a summary over 1 MiB is dropped.
        run: |
          {
            printf '## Loader drift\n\n'
            printf 'To accept the new answers, run tools/loaders/record --latest %s and then cargo test.\n\n' "$FLAG"
            sed 's/^/    /' "$RUNNER_TEMP/report" | head -c 900000
          } >>"$GITHUB_STEP_SUMMARY"

  trees:
    name: Install whole repositories and changed plugins with the newest agents
    runs-on: ubuntu-24.04
    timeout-minutes: 75
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false

      # The loaders are cut off from the network by `unshare -rn`, which hosted Ubuntu restricts.
      - name: Allow user namespaces
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0

      - name: Compare with the recordings
        shell: bash
        run: LOADERS="$RUNNER_TEMP/loaders" tools/loaders/trees/record --latest --check 2>&1 | tee "$RUNNER_TEMP/report"

      - name: Summarise
        if: ${{ !cancelled() }}
        # Indented, so that no skill text is read as Markdown; cut, since a summary over 1 MiB is dropped.
        run: |
          {
            printf '## Route drift\n\n'
            printf 'To accept the new answers, run tools/loaders/trees/record --latest and then cargo test.\n\n'
            sed 's/^/    /' "$RUNNER_TEMP/report" | head -c 900000
          } >>"$GITHUB_STEP_SUMMARY"
