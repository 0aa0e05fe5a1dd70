# shellcheck shell=bash
# Installs the checkers (Linux x64) into $CI_TOOLS or target/ci-tools, and puts them on PATH. Source it at the root.
# Needs Python, npm, and micromamba or conda.

tools=${CI_TOOLS:-$PWD/target/ci-tools}
wanted=$(cat .ci/requirements.txt .ci/tools.sh | sha256sum)
multitool=$tools/npm/node_modules/@microsoft/sarif-multitool-linux

# from_conda_forge FOLDER PACKAGE...
from_conda_forge() {
  "$(command -v micromamba || echo "${CONDA:+$CONDA/bin/}conda")" create --quiet --yes --override-channels \
    --channel conda-forge --prefix "$@"
}

if [[ $(cat "$tools/installed" 2>/dev/null) != "$wanted" ]]; then
  rm -rf "$tools"/{conda,npm,python}
  python3 -m venv "$tools/python"
  "$tools/python/bin/pip" install --quiet --disable-pip-version-check --requirement .ci/requirements.txt
  from_conda_forge "$tools/conda" act=0.2.87 actionlint=1.7.12 nvim=0.12.0 shellcheck=0.11.0 jq
  npm install --loglevel error --ignore-scripts --no-audit --no-fund --prefix "$tools/npm" \
    @microsoft/sarif-multitool-linux@5.7.0
  chmod +x "$multitool/Sarif.Multitool"
  echo "$wanted" >"$tools/installed"
fi
PATH=$tools/python/bin:$tools/conda/bin:$multitool:$PATH
