# shellcheck shell=bash
# Talks to the Actions runner. Everything in this folder has to run on macOS's bash 3.2 and in Git Bash.

annotate() {
  local text=${2//'%'/%25}
  text=${text//$'\r'/%0D}
  # The runner obeys this anywhere in a line.
  text=${text//'##['/'##\['}
  printf '::%s title=skillcomb::%s\n' "$1" "${text//$'\n'/%0A}"
}

fail() {
  annotate error "$1"
  exit 2
}

set_output() {
  [[ $2 != *[$'\r\n']* ]] || fail "$1 may not hold a line break"
  printf '%s=%s\n' "$1" "$2" >>"$GITHUB_OUTPUT"
}

# To cd, "-" is the previous folder even after "--", and CDPATH could lead anywhere.
enter() {
  case $1 in
    -) cd -P ./- || return ;;
    *) CDPATH='' cd -P -- "$1" || return ;;
  esac
}

# Git Bash's own form, /d/a, means nothing to other actions.
native_pwd() {
  if [[ $RUNNER_OS == Windows ]]; then pwd -W; else pwd -P; fi
}

absolute() {
  case $1 in
    /* | [A-Za-z]:[/\\]*) printf '%s\n' "$1" ;;
    *) printf '%s/%s\n' "$(native_pwd)" "$1" ;;
  esac
}
