#!/usr/bin/env python3
"""Asks the real loaders what they make of SKILL.md files. Linux x64 only.

    LOADERS=DIR ask.py [--more | TARGET...] < cases.jsonl > answers.jsonl

An answer is the case plus its "readings"; cases.py describes both.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cases import Case, Reading, dump, parse, written_name
from more_probes import MORE_PROBES
from probes import PROBES
from project import NoAnswer, Project

BATCH = 400
# Rides in every batch, so that a loader that failed is not mistaken for one that skipped every skill.
CONTROL: Case = {"folder": "zz-control", "text": "---\nname: zz-control\ndescription: Always loads.\n---\nGo.\n"}


def batches(cases: list[Case]) -> list[list[Case]]:
    """Groups in which no two skills share a folder or a name, since loaders drop one of the pair."""
    groups: list[tuple[set[str], list[Case]]] = []
    for case in cases:
        keys = {re.sub(r"[\W_]", "-", key.lower()) for key in (case["folder"], written_name(case))}
        group = next((g for g in groups if len(g[1]) < BATCH and not keys & g[0]), None)
        if group is None:
            groups.append(group := (set(), []))
        group[0].update(keys)
        group[1].append(case)
    return [members for _, members in groups]


def read_together(target: str, batch: list[Case]) -> list[Reading]:
    root, probe = (PROBES | MORE_PROBES)[target]
    with tempfile.TemporaryDirectory() as scratch:
        project = Project(Path(scratch).resolve(), root, [*batch, CONTROL])
        try:
            readings = probe(project)
        except (LookupError, ValueError, BrokenPipeError, subprocess.TimeoutExpired) as error:
            raise NoAnswer(repr(error)) from error
    control = readings.get(CONTROL["folder"], {})
    if control.get("description") != "Always loads." or control.get("model_visible") is False:
        raise NoAnswer("it did not list a valid skill")
    for reading in readings.values():
        if "reason" in reading:
            reading["reason"] = reading["reason"].replace(str(project.dir), ".").replace(str(project.home), "~")
    return [readings.get(case["folder"], {"loaded": False}) for case in batch]


def read(target: str, batch: list[Case]) -> list[Reading]:
    """One odd file can stop a loader altogether. Halving the batch finds it."""
    try:
        return read_together(target, batch)
    except NoAnswer as error:
        if not batch:
            raise NoAnswer(f"cannot ask {target}: {error}") from error
    read(target, [])  # raises if the loader is broken whatever it is given
    if len(batch) == 1:
        print(f"{target} lists no skill at all beside {batch[0]['id']}", file=sys.stderr)
        return [{"loaded": False, "reason": "stops the loader"}]
    half = len(batch) // 2
    return read(target, batch[:half]) + read(target, batch[half:])


def ask(cases: list[Case], targets: Sequence[str] = tuple(PROBES)) -> list[Case]:
    """Copies of the cases, with fresh readings."""
    answers: list[Case] = [case | {"readings": {}} for case in cases]
    with ThreadPoolExecutor(2) as pool:
        for batch in batches(answers):
            for target, readings in zip(targets, pool.map(read, targets, [batch] * len(targets)), strict=True):
                for answer, reading in zip(batch, readings, strict=True):
                    answer["readings"][target] = reading
    return answers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"by default all of: {', '.join(PROBES)}")
    parser.add_argument("--more", action="store_true", help=f"by default all of: {', '.join(MORE_PROBES)}")
    args = parser.parse_args()
    targets = args.targets or list(MORE_PROBES if args.more else PROBES)
    if unknown := sorted(set(targets) - set(PROBES | MORE_PROBES)):
        parser.error(f"unknown target: {', '.join(unknown)}")
    try:
        sys.stdout.write(dump(ask(parse(sys.stdin.buffer), targets)))
    except (NoAnswer, subprocess.CalledProcessError) as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
