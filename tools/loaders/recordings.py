"""Brings tests/recordings up to date with the installed loaders, and reports what changed. Run by `record`."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import versions
from ask import ask
from cases import Case, Reading, dump, parse
from more_probes import MORE_PROBES
from probes import PROBES
from project import NoAnswer

RECORDINGS = Path(__file__).resolve().parents[2] / "tests/recordings"
BY_TARGET = RECORDINGS / "by-target"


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


def with_answers_by_target(files: dict[Path, list[Case]]) -> dict[Path, list[Case]]:
    """The same cases, with the readings that are kept in one file for each target."""
    readings: dict[str, dict[str, Reading]] = {case["id"]: {} for cases in files.values() for case in cases}
    for path in BY_TARGET.glob("*.jsonl"):
        for reading in parse(path.read_bytes().splitlines()):
            readings.get(reading.pop("id"), {})[path.stem] = reading
    return {path: [case | {"readings": readings[case["id"]]} for case in cases] for path, cases in files.items()}


def write_by_target(cases: list[Case]) -> None:
    BY_TARGET.mkdir(exist_ok=True)
    for target in MORE_PROBES:
        (BY_TARGET / f"{target}.jsonl").write_text(
            dump({"id": case["id"]} | case["readings"][target] for case in cases)
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and exit 1 on drift")
    parser.add_argument("--more", action="store_true", help="ask the readers that `everywhere` adds to `agents`")
    args = parser.parse_args()
    targets = list(MORE_PROBES if args.more else PROBES)

    pinned = versions.pinned()
    installed = {target: have for target, have in versions.installed().items() if target in targets}
    for target, have in installed.items():
        note = "" if have == pinned[target] else f" (recorded with {pinned[target]['version']})"
        print(f"{target} {have['version']}{note}")

    before = {path: parse(path.read_bytes().splitlines()) for path in sorted(RECORDINGS.glob("*.jsonl"))}
    if args.more:
        before = with_answers_by_target(before)
    try:
        answers = iter(ask([case for cases in before.values() for case in cases], targets))
    except (NoAnswer, subprocess.CalledProcessError) as error:
        parser.exit(2, f"{error}\n")

    after = {path: [next(answers) for _ in cases] for path, cases in before.items()}

    drifted = 0
    for path, cases in before.items():
        for old, new in zip(cases, after[path], strict=True):
            if lines := drift(old, new):
                drifted += 1
                print(f"\n{path.name}: {old['id']}", *lines, sep="\n")
    print(f"\n{drifted} of {sum(map(len, before.values()))} cases drifted")

    if args.check:
        sys.exit(1 if drifted else 0)
    if args.more:
        write_by_target([case for cases in after.values() for case in cases])
    else:
        for path, cases in after.items():
            path.write_text(dump(cases))
    versions.PINS.write_text(json.dumps(pinned | installed, indent=2) + "\n")


if __name__ == "__main__":
    main()
