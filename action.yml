name: skillcomb
description: Lint agent skills (SKILL.md), and show on the pull request what each agent will skip or misread
author: The skillcomb authors
branding:
  icon: check-circle
  color: yellow

inputs:
  paths:
    description: Folders to search, or files of skills, one on each line
    default: .
  target:
    description: Agents to check for, separated by commas, such as agents. By default the config file or each skill's location decides
    default: ""
  fail-on:
    description: The lowest severity that fails the step (error, warning or never). By default the config file's, or error
    default: ""
  config:
    description: A config file to use in place of the nearest skillcomb.toml
    default: ""
  working-directory:
    description: The folder that paths, config and sarif-file are relative to
    default: .
  changed-only:
    description: Report only on skills that the pull request, merge group or push changed
    default: "false"
  allow-empty:
    description: Pass if no skill is found
    default: "false"
  sarif-file:
    description: Where to write the SARIF report. By default a temporary file
    default: ""
  upload-sarif:
    description: Upload the report to code scanning, which needs the security-events write permission
    default: "false"
  category:
    description: The code scanning category of the upload
    default: skillcomb
  binary:
    description: A skillcomb binary to use, as a path from the workspace or a command on PATH
    default: ""

outputs:
  errors:
    description: The number of errors
    value: ${{ steps.lint.outputs.errors }}
  warnings:
    description: The number of warnings
    value: ${{ steps.lint.outputs.warnings }}
  skills:
    description: The number of skills checked
    value: ${{ steps.lint.outputs.skills }}
  sarif-file:
    description: The absolute path of the SARIF report. Empty after an incomplete run
    value: ${{ steps.lint.outputs.sarif-file }}

runs:
  using: composite
  steps:
    - name: Get skillcomb
      id: get
      shell: bash
      env:
        SKILLCOMB_BINARY: ${{ inputs.binary }}
        SKILLCOMB_REPOSITORY: ${{ github.action_repository }}
      run: bash "$GITHUB_ACTION_PATH/action/get.sh"

    - name: Restore an earlier build
      id: restore
      if: steps.get.outputs.build-key != ''
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        key: ${{ steps.get.outputs.build-key }}
        path: ${{ steps.get.outputs.binary }}

    - name: Build skillcomb
      if: steps.get.outputs.build-key != ''
      shell: bash
      env:
        SKILLCOMB_BINARY: ${{ steps.get.outputs.binary }}
      run: bash "$GITHUB_ACTION_PATH/action/build.sh"

    # Not left to the end of the job, where a job that findings have failed saves nothing.
    - name: Save the build
      if: steps.get.outputs.build-key != '' && steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        key: ${{ steps.get.outputs.build-key }}
        path: ${{ steps.get.outputs.binary }}

    - name: Lint
      id: lint
      shell: bash
      env:
        SKILLCOMB_BINARY: ${{ steps.get.outputs.binary }}
        SKILLCOMB_PATHS: ${{ inputs.paths }}
        SKILLCOMB_TARGET: ${{ inputs.target }}
        SKILLCOMB_FAIL_ON: ${{ inputs.fail-on }}
        SKILLCOMB_CONFIG: ${{ inputs.config }}
        SKILLCOMB_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        SKILLCOMB_CHANGED_ONLY: ${{ inputs.changed-only }}
        SKILLCOMB_ALLOW_EMPTY: ${{ inputs.allow-empty }}
        SKILLCOMB_SARIF_FILE: ${{ inputs.sarif-file }}
        SKILLCOMB_UPLOAD_SARIF: ${{ inputs.upload-sarif }}
        SKILLCOMB_EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
      run: bash "$GITHUB_ACTION_PATH/action/lint.sh"

    - name: Upload to code scanning
      if: steps.lint.outputs.upload == 'true'
      uses: github/codeql-action/upload-sarif@8aad20d150bbac5944a9f9d289da16a4b0d87c1e # v4.36.2
      with:
        sarif_file: ${{ steps.lint.outputs.sarif-file }}
        checkout_path: ${{ steps.lint.outputs.root }}
        category: ${{ inputs.category }}

    - name: Fail on findings
      if: steps.lint.outputs.failed == 'true'
      shell: bash
      run: exit 1
