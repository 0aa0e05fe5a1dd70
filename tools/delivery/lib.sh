# shellcheck shell=bash
# Shared by the checks in this folder. Each works in $scratch, which is removed at the end.
set -euo pipefail

project=$(cd "$(dirname "$0")/../.." && pwd)
scratch=${DELIVERY_SCRATCH:-$(mktemp -d)}
[[ -n ${DELIVERY_SCRATCH:-} ]] || trap 'rm -rf "$scratch"' EXIT

# Runs the calling script again with no network, an empty home, and only the variables that find Rust.
isolate() {
  [[ -z ${DELIVERY_SCRATCH:-} ]] || return 0
  local name kept=() unshare=(unshare --net)
  for name in "${!CARGO_PROFILE_@}" CARGO_TARGET_DIR; do
    [[ -z ${!name:-} ]] || kept+=("$name=${!name}")
  done
  ((EUID == 0)) || unshare+=(--map-root-user)
  mkdir "$scratch/home" "$scratch/tmp"
  "${unshare[@]}" env -i "${kept[@]}" PATH="$PATH" LANG=C.UTF-8 HOME="$scratch/home" TMPDIR="$scratch/tmp" \
    CARGO_HOME="${CARGO_HOME:-$HOME/.cargo}" RUSTUP_HOME="${RUSTUP_HOME:-$HOME/.rustup}" CARGO_NET_OFFLINE=true \
    GIT_{AUTHOR,COMMITTER}_NAME=test GIT_{AUTHOR,COMMITTER}_EMAIL=test@example.invalid \
    DELIVERY_SCRATCH="$scratch" "$0" "$@"
  exit
}

scenario() {
  printf '%s: %s\n' "${0##*/}" "$1"
}

die() {
  printf 'FAILED at line %s: %s\n' "${BASH_LINENO[-2]}" "$1" >&2
  [[ ! -f $scratch/log ]] || sed 's/^/  | /' "$scratch/log" >&2
  exit 1
}

# exits STATUS COMMAND...: what it prints goes to $scratch/log.
exits() {
  local status=0
  "${@:2}" >"$scratch/log" 2>&1 || status=$?
  [[ $status == "$1" ]] || die "$2 exited with $status, not $1"
}

# has TEXT [FILE], lacks TEXT [FILE]: FILE is the log by default.
has() {
  grep -qF -- "$1" "${2:-$scratch/log}" || die "no \"$1\" in ${2:-the log}"
}

lacks() {
  [[ $(grep -cF -- "$1" "${2:-$scratch/log}") == 0 ]] || die "\"$1\" in ${2:-the log}"
}

same() {
  [[ $1 == "$2" ]] || die "got \"$1\", not \"$2\""
}

# skill FOLDER [DESCRIPTION [BODY]]
skill() {
  mkdir -p -- "$1"
  printf -- '---\nname: %s\ndescription: %s\n---\n%s\n' "${1##*/}" "${2:-Writes release notes.}" "${3:-Read the log.}" \
    >"$1/SKILL.md"
}

# One error for the target `agents`, with a safe fix.
broken_skill() {
  skill "$1" "Use when: asked."
}

new_repository() {
  git init --quiet --initial-branch=main "$scratch/$1"
  cd "$scratch/$1"
}

commit() {
  git add --all
  git commit --quiet --message "$1"
}

# Makes $scratch/origin. Since the branch `topic` left it, main has gained the broken skill `later`, beside the broken
# `old`. The branch adds the broken `pull`, and refs/pull/1/merge is the merge that GitHub would make.
pull_request_origin() {
  new_repository origin
  git config uploadpack.allowAnySHA1InWant true
  git config uploadpack.allowFilter true
  skill skills/good
  broken_skill skills/old
  echo 1 >VERSION
  commit "Start"
  git switch --quiet --create topic
  broken_skill skills/pull
  skill skills/good "Writes better release notes."
  echo 2 >VERSION
  commit "Add a skill"
  git switch --quiet main
  broken_skill skills/later
  commit "Move on"
  git switch --quiet --detach
  git merge --quiet --no-ff --message Merge topic
  git update-ref refs/pull/1/merge HEAD
  git switch --quiet main
}

# check_out REF [FETCH OPTION...]: as actions/checkout does, into a new current folder.
check_out() {
  cd "$(mktemp -d)"
  git init --quiet --initial-branch=main
  git remote add origin "file://$scratch/origin"
  git fetch --quiet --no-tags "${@:2}" origin "+$1:refs/remotes/checkout"
  git checkout --quiet --detach refs/remotes/checkout
}

# Copies the tracked files as they are now, with new times, so that cargo cannot take an old build for theirs.
copy_project() {
  mkdir -p "$1"
  git -C "$project" -c "safe.directory=$project" ls-files -z | tar -C "$project" --null -T - -cf - | tar -C "$1" -xmf -
}

# mock_release BINARY: serves a release of $scratch/action, a copy of the project, from $release at $server.
mock_release() {
  copy_project "$scratch/action"
  local version
  version=$("$1" --version)
  release=$scratch/www/OWNER/skillcomb/releases/download/v${version##* }
  cp "$1" "$scratch/skillcomb"
  "$scratch/action/tools/release/archive" "$scratch/skillcomb" "$(uname -m)-unknown-linux-gnu" "$release"
  "$scratch/action/tools/release/checksums" "$release"
  serve
}

# Serves $scratch/www at $server.
serve() {
  exec {server_output}< <(exec python3 "$project/tools/delivery/serve.py" "$scratch/www")
  server_id=$!
  trap 'kill "$server_id"' EXIT
  read -r server <&"$server_output"
  export server
}

# Takes each folder that has a Rust tool off PATH.
hide_rust() {
  local folder folders others=
  IFS=: read -ra folders <<<"$PATH"
  for folder in "${folders[@]}"; do
    [[ -e $folder/cargo || -e $folder/rustc ]] || others+=:$folder
  done
  PATH=${others#:}
  unset CARGO_HOME RUSTUP_HOME
}

# mock_cargo BINARY: puts a cargo on PATH that logs to $scratch/cargo.log, and "builds" BINARY.
mock_cargo() {
  mkdir -p "$scratch/bin"
  cat >"$scratch/bin/cargo" <<EOF
#!/usr/bin/env bash
echo "\$PWD: \$*" >>"$scratch/cargo.log"
install -D "$1" "\${!#}/release/skillcomb"
EOF
  chmod +x "$scratch/bin/cargo"
  PATH=$scratch/bin:$PATH
}
