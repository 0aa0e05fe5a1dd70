#!/usr/bin/env bash
# Lints once. An incomplete run fails here, so that nothing is uploaded. Findings only set the output `failed`.
set -euo pipefail
here=$(dirname "$0")
source "$here/runner.sh"
source "$here/base.sh"

is_on() {
  case $2 in
    true | True | TRUE) return 0 ;;
    false | False | FALSE | "") return 1 ;;
    *) fail "$1: expected true or false, not $2" ;;
  esac
}

enter "${SKILLCOMB_WORKING_DIRECTORY:-.}" 2>/dev/null ||
  fail "working-directory: $SKILLCOMB_WORKING_DIRECTORY is not a folder"
paths=()
while IFS= read -r line; do
  # Spaces around a path are padding, unless they are part of a name that exists.
  read -r path <<<"$line"
  [[ ! -e $line ]] || path=$line
  [[ -z $path ]] || paths+=("$path")
done <<<"${SKILLCOMB_PATHS//$'\r'/}"
((${#paths[@]})) || paths=(.)
root=$(repository_root "${paths[@]}")
sarif=$(absolute "${SKILLCOMB_SARIF_FILE:-$(mktemp -d "$RUNNER_TEMP/skillcomb-XXXXXX")/skillcomb.sarif}")
upload=false
if is_on upload-sarif "$SKILLCOMB_UPLOAD_SARIF"; then upload=true; fi
if [[ $upload == true ]] && is_queued; then
  echo "Nothing is uploaded from a merge queue: GitHub deletes its ref, and shows no alerts for it."
  upload=false
fi

arguments=(check --format=github "--sarif=$sarif")
[[ -z $SKILLCOMB_TARGET ]] || arguments+=("--target=$SKILLCOMB_TARGET")
[[ -z $SKILLCOMB_FAIL_ON ]] || arguments+=("--fail-on=$SKILLCOMB_FAIL_ON")
[[ -z $SKILLCOMB_CONFIG ]] || arguments+=("--config=$SKILLCOMB_CONFIG")
if is_on allow-empty "$SKILLCOMB_ALLOW_EMPTY"; then arguments+=(--allow-empty); fi

if is_on changed-only "$SKILLCOMB_CHANGED_ONLY"; then
  if [[ $upload == true ]] && ! is_proposal; then
    annotate notice "Checking every skill: a partial upload would close this branch's other alerts."
  elif base=$(find_base "$root"); then
    arguments+=("--changed-since=$base")
  else
    annotate notice "Checking every skill: changed-only found no base commit to compare with."
  fi
elif is_proposal; then
  if base=$(find_base "$root" 2>/dev/null); then
    arguments+=("--prefer-changed=$base")
  else
    echo "Found no base commit, so the summary does not say what changes."
  fi
fi

# The summary links to the files of this commit, which the workflow may have checked out in place of the event's.
commit=$(git_in "$root" rev-parse --verify --quiet HEAD 2>/dev/null) || commit=$GITHUB_SHA
status=0
GITHUB_SHA=$commit "$SKILLCOMB_BINARY" "${arguments[@]}" -- "${paths[@]}" || status=$?
case $status in
  0) ;;
  1) set_output failed true ;;
  *) fail "The run was incomplete (exit status $status). The log above says why." ;;
esac
set_output sarif-file "$sarif"
set_output root "$root"
set_output upload "$upload"
