#!/usr/bin/env python3
"""Shows how a change moves the findings on a folder of repositories.

    compare.py OLD_BINARY NEW_BINARY FOLDER [-- ARGUMENT...]

The arguments default to `--target agents`. Exits 1 if anything moved.
"""

import argparse
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple


class Finding(NamedTuple):
    rule: str
    path: str
    line: int
    severity: str
    message: str


def findings(binary: Path, folder: Path, arguments: list[str]) -> Counter[Finding]:
    done = subprocess.run([binary.resolve(), "check", "--format", "json", *arguments], cwd=folder, capture_output=True)
    if done.returncode not in (0, 1):
        sys.exit(f"{binary} exited {done.returncode}: {done.stderr.decode(errors='replace')}")
    return Counter(Finding(*(item[key] for key in Finding._fields)) for item in json.loads(done.stdout)["findings"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("old", "new", "folder"):
        parser.add_argument(name, type=Path)
    parser.add_argument("arguments", nargs="*", default=["--target", "agents"])
    args = parser.parse_args()
    old, new = (findings(binary, args.folder, args.arguments) for binary in (args.old, args.new))
    gone, added = old - new, new - old

    moved = [(finding, "-") for finding in gone.elements()] + [(finding, "+") for finding in added.elements()]
    for finding, sign in sorted(moved):
        print(f"{sign} {finding.path!r}:{finding.line}: {finding.severity}[{finding.rule}]: {finding.message}")
    by_rule = [Counter(finding.rule for finding in group.elements()) for group in (old, new, gone, added)]
    print(f"{'rule':<26}{'old':>7}{'new':>7}{'gone':>7}{'added':>7}")
    for rule in sorted(by_rule[0] | by_rule[1]):
        print(f"{rule:<26}" + "".join(f"{counts[rule]:>7}" for counts in by_rule))
    sys.exit(1 if moved else 0)


if __name__ == "__main__":
    main()
