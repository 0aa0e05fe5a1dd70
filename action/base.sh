# shellcheck shell=bash
# Finds the commit that an event's changes start from.

# The deepest real folder that holds every path that exists.
common_folder() {
  local path folder shared=
  for path in "$@"; do
    [[ -d $path ]] || path=$(dirname -- "$path")
    folder=$(enter "$path" 2>/dev/null && pwd -P) || continue
    shared=${shared:-$folder}
    until [[ $folder/ == "${shared%/}"/* ]]; do shared=${shared%/*}; done
    shared=${shared:-/}
  done
  printf '%s\n' "${shared:-.}"
}

# The folder that skillcomb's reports on these paths are relative to.
repository_root() (
  start=$PWD
  cd -P -- "$(common_folder "$@")" || exit
  until [[ -e .git || . -ef .. ]]; do cd -P .. || exit; done
  [[ -e .git ]] || cd -- "${GITHUB_WORKSPACE:-$start}" || exit
  native_pwd
)

# In a container, the checkout usually belongs to another user. Nobody is there to answer a prompt.
git_in() {
  GIT_TERMINAL_PROMPT=0 GCM_INTERACTIVE=Never git -C "$1" -c "safe.directory=$1" "${@:2}"
}

# By the ref, since the event of a merged pull request, or pull_request_target, runs on a branch.
is_proposal() {
  [[ $GITHUB_REF == refs/pull/* || $GITHUB_EVENT_NAME == merge_group ]]
}

# By the ref, since a merge queue fires `push` too.
is_queued() {
  [[ $GITHUB_REF == refs/heads/gh-readonly-queue/* ]]
}

# Prints the commit that the event names as its base.
event_base() {
  local parents base=$SKILLCOMB_EVENT_BASE
  if [[ $GITHUB_REF == refs/pull/*/merge && $(git_in "$1" rev-parse HEAD) == "$GITHUB_SHA" ]]; then
    # The event's base can be older than what was merged. A shallow clone hides parents, but the raw commit has them.
    parents=$(git_in "$1" cat-file commit HEAD | sed -n '1,/^$/s/^parent //p')
    [[ $parents != *$'\n'* ]] || base=${parents%%$'\n'*}
  fi
  [[ $base =~ ^[0-9a-f]{40,64}$ && $base == *[!0]* ]] && echo "$base"
}

# fetch_fork_point ROOT BASE: prints where HEAD and BASE part, after fetching as much history as that takes.
fetch_fork_point() {
  local root=$1 base=$2 steps fetch=(fetch --quiet --no-tags --no-recurse-submodules) depth=()
  # A depth would cut the history of a full clone, which later steps may need.
  [[ $(git_in "$root" rev-parse --is-shallow-repository) != true ]] || depth=(--depth=1)
  if ! GIT_NO_LAZY_FETCH=1 git_in "$root" cat-file -e "$base^{commit}" 2>/dev/null; then
    git_in "$root" "${fetch[@]}" ${depth[@]+"${depth[@]}"} origin "$base" >&2 || return
  fi
  for steps in 1 20 200 2000; do
    ! git_in "$root" merge-base "$base" HEAD || return 0
    ((${#depth[@]})) || return
    git_in "$root" "${fetch[@]}" "--deepen=$steps" origin "$base" "$(git_in "$root" rev-parse HEAD)" >&2 || return
  done
  git_in "$root" merge-base "$base" HEAD
}

# Prints the commit to compare with. Fails if there is none.
find_base() {
  local root=$1 base fork_point
  is_proposal || [[ $GITHUB_EVENT_NAME == push ]] || return
  base=$(event_base "$root") && fork_point=$(fetch_fork_point "$root" "$base") || return
  # A force push also undoes what came after the fork point, which may be a fix.
  is_proposal || [[ $fork_point == "$base" ]] || return
  # A partial clone lacks the old text of each changed file. skillcomb never fetches. This diff does.
  git_in "$root" diff --no-ext-diff --no-textconv --no-renames --shortstat "$fork_point" -- >/dev/null || return
  echo "$fork_point"
}
