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
        home, package = loaders() / FOLDERS[target], pin["package"]
        manifest = home / "node_modules" / package / "package.json"
        if manifest.exists():
            found[target] = pin | {"version": json.loads(manifest.read_bytes())["version"]}
        for wheel in home.glob(f"lib/*/site-packages/{package.replace('-', '_')}-*.dist-info"):
            found[target] = pin | {"version": wheel.stem.partition("-")[2]}
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--needed", choices=["pinned", "latest"], help="list what to install: FOLDER PACKAGE VERSION")
    needed, have = parser.parse_args().needed, installed()
    if not needed:
        print(json.dumps(have, indent=2))
        return
    for target, pin in pinned().items():
        if needed == "latest":
            print(FOLDERS[target], pin["package"], "latest")
        elif have.get(target) != pin:
            print(FOLDERS[target], pin["package"], pin["version"])


if __name__ == "__main__":
    main()
