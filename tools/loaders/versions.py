#!/usr/bin/env python3
"""Prints the versions of the loaders that are installed in $LOADERS, in the shape of versions.json."""

import argparse
import json
import os
import sys
from pathlib import Path

PINS = Path(__file__).with_name("versions.json")
FOLDERS = {
    "claude-code": "claude",
    "codex": "codex",
    "gemini": "gemini",
    "copilot": "copilot",
    "opencode": "opencode",
    "npx-skills": "skills",
    "skills-ref": "ref",
}
# The readers that `--more` chooses instead.
MORE_FOLDERS = {
    "vscode": "vscode",
    "gh-skill": "conda",
    "openclaw": "openclaw",
    "pi": "pi",
    "qwen": "qwen",
    "cline": "cline",
    "hermes": "hermes",
    "kimi": "kimi",
    "adk": "adk",
    "agent-framework": "maf",
    "deepagents": "deepagents",
}

Versions = dict[str, dict[str, str]]


def loaders() -> Path:
    return Path(os.environ.get("LOADERS") or sys.exit("set LOADERS to the folder that `install` filled")).resolve()


def pinned() -> Versions:
    pins: Versions = json.loads(PINS.read_text())
    return pins


def installed() -> Versions:
    """Leaves out a loader that is not there."""
    found = {}
    for target, pin in pinned().items():
        home, package = loaders() / (FOLDERS | MORE_FOLDERS)[target], pin["package"]
        conda_records = home.glob(f"conda-meta/{package}-[0-9]*.json")
        for manifest in (
            home / "node_modules" / package / "package.json",
            home / "package/package.json",
            *conda_records,
        ):
            if manifest.exists():
                found[target] = pin | {"version": json.loads(manifest.read_bytes())["version"]}
        for wheel in home.glob(f"lib/*/site-packages/{package.replace('-', '_')}-*.dist-info"):
            found[target] = pin | {"version": wheel.stem.partition("-")[2]}
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--needed", choices=["pinned", "latest"], help="list what to install: FOLDER PACKAGE VERSION")
    parser.add_argument("--more", action="store_true", help="list the readers that `everywhere` adds to `agents`")
    args = parser.parse_args()
    needed, have = args.needed, installed()
    if not needed:
        print(json.dumps(have, indent=2))
        return
    for target, folder in (MORE_FOLDERS if args.more else FOLDERS).items():
        pin = pinned()[target]
        if needed == "latest":
            print(folder, pin["package"], "latest")
        elif have.get(target) != pin:
            print(folder, pin["package"], pin["version"])


if __name__ == "__main__":
    main()
