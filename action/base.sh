# shellcheck shell=bash
# Finds the commit that an event's changes start from.

# The deepest real folder that holds every path that exists.
common_folder() {
  local path folder shared=
  for path in "$@"; do
    [[ -d $path ]] || path=$(dirname -- "$path")
    folder=$(CDPATH='' cd -P -- "$path" 2>/dev/null && pwd -P) || continue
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

# By the ref, since the event of a merged pull request, or pull_request_target, runs on a branch.
is_proposal() {
  [[ $GITHUB_REF == refs/pull/* || $GITHUB_EVENT_NAME == merge_group ]]
}

# Prints the base, after fetching it if need be. Fails if there is none.
find_base() (
  root=$1
  # In a container, the checkout usually belongs to another user.
  git() { GIT_TERMINAL_PROMPT=0 command git -C "$root" -c "safe.directory=$root" "$@"; }

  is_proposal || [[ $GITHUB_EVENT_NAME == push ]] || exit 1
  base=$SKILLCOMB_EVENT_BASE
  if [[ $GITHUB_REF == refs/pull/*/merge && $(git rev-parse HEAD) == "$GITHUB_SHA" ]]; then
    # The event's base can be older than what was merged. A shallow clone hides parents, but the raw commit has them.
    parents=$(git cat-file commit HEAD | sed -n '1,/^$/s/^parent //p')
    [[ $parents != *$'\n'* ]] || base=${parents%%$'\n'*}
  fi
  [[ $base =~ ^[0-9a-f]{40,64}$ && $base == *[!0]* ]] || exit 1

  if ! GIT_NO_LAZY_FETCH=1 git cat-file -e "$base^{commit}" 2>/dev/null; then
    fetch=(fetch --quiet --no-tags --no-recurse-submodules)
    # A depth would cut the history of a full clone, which later steps may need.
    [[ $(git rev-parse --is-shallow-repository) != true ]] || fetch+=(--depth=1)
    git "${fetch[@]}" origin "$base" >&2 || exit 1
  fi
  # A partial clone lacks the old text of each skill, and of each file that an earlier step rewrote. skillcomb never
  # fetches. These diffs do.
  diff=(diff --no-ext-diff --no-textconv --no-renames "$(git merge-base "$base" HEAD || echo "$base")")
  git "${diff[@]}" --name-only -- >/dev/null || exit 1
  git "${diff[@]}" -- ':(icase,glob)**/skill.md' >/dev/null || exit 1
  echo "$base"
)
