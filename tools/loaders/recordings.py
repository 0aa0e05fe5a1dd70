"""Brings tests/recordings up to date with the installed loaders, and reports what changed. Run by `record`."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import versions
from ask import ask
from cases import Case, Reading, dump, parse
from project import NoAnswer

RECORDINGS = Path(__file__).resolve().parents[2] / "tests/recordings"


def essence(reading: Reading) -> Reading:
    """A reworded reason is not drift."""
    return {key: value for key, value in reading.items() if key != "reason"}


def drift(old: Case, new: Case) -> list[str]:
    lines = []
    for target, now in new["readings"].items():
        was = old.get("readings", {}).get(target, {})
        if essence(was) != essence(now):
            lines += [f"  {target} was {json.dumps(was)}", f"  {target} now {json.dumps(now)}"]
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and exit 1 on drift")
    check = parser.parse_args().check

    pinned, installed = versions.pinned(), versions.installed()
    for target, have in installed.items():
        note = "" if have == pinned[target] else f" (recorded with {pinned[target]['version']})"
        print(f"{target} {have['version']}{note}")

    before = {path: parse(path.read_bytes().splitlines()) for path in sorted(RECORDINGS.glob("*.jsonl"))}
    try:
        after = {path: ask(cases) for path, cases in before.items()}
    except (NoAnswer, subprocess.CalledProcessError) as error:
        parser.exit(2, f"{error}\n")

    drifted = 0
    for path, cases in before.items():
        for old, new in zip(cases, after[path], strict=True):
            if lines := drift(old, new):
                drifted += 1
                print(f"\n{path.name}: {old['id']}", *lines, sep="\n")
    print(f"\n{drifted} of {sum(map(len, before.values()))} cases drifted")

    if check:
        sys.exit(1 if drifted else 0)
    for path, cases in after.items():
        path.write_text(dump(cases))
    versions.PINS.write_text(json.dumps(installed, indent=2) + "\n")


if __name__ == "__main__":
    main()
