#!/usr/bin/env python3
"""Measures skillcomb against the real loaders' answers, and exits 1 if it misses a goal.

    generate.py --seed 7 | ask.py | score.py --binary target/release/skillcomb

Only --fix needs the loaders ($LOADERS), to ask them about the files that it changed.
"""

import argparse
import base64
import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ask import ask
from cases import Case, Json, content, parse, write
from judge import agents, agrees, as_meant, can_be_judged, faults, worse

MIN_AGREEMENT = 0.995
MAX_FALSE_ERRORS = 0.01
MIN_MENDED = 2 / 3


@dataclass
class Trial:
    """The cases, written out as `root`/INDEX/FOLDER/SKILL.md, and the binary to run on them."""

    binary: Path
    root: Path
    cases: list[Case]
    verbose: bool

    @property
    def targets(self) -> list[str]:
        return list(self.cases[0]["readings"])

    @property
    def agents(self) -> list[str]:
        return agents(self.cases[0])

    def run(self, *arguments: str) -> bytes:
        done = subprocess.run([self.binary, *arguments, "."], cwd=self.root, capture_output=True)
        if done.returncode not in (0, 1):
            problem = f"skillcomb {arguments[0]} exited {done.returncode}: {done.stderr.decode(errors='replace')}"
            if not done.stdout:
                sys.exit(problem)
            print(problem, file=sys.stderr)
        return done.stdout

    def index(self, path: str) -> int:
        return int((self.root / path).relative_to(self.root).parts[0])

    def explain(self, kind: str, case: Case, **details: object) -> None:
        if self.verbose:
            print(f"{kind} {case['id']}\n  header {header(case)}")
            for label, detail in details.items():
                print(f"  {label} {shorten(detail)}")


def shorten(value: object, limit: int = 500) -> str:
    text = value if isinstance(value, str) else repr(value)
    return text if len(text) <= limit else f"{text[: limit // 2]} [...] {text[-limit // 2 :]}"


def header(case: Case) -> str:
    """Up to the closing fence and a little beyond, since the fault may be in the fence."""
    text = content(case).decode(errors="replace")
    end = text.find("\n---", max(0, text.find("---")))
    if "original" in case:
        same = set(case["original"].splitlines())
        return repr("\n".join(shorten(line, 24 if line.rstrip("\r") in same else 120) for line in text.split("\n")))
    return shorten(repr(text if end < 0 else text[: end + 10]), 700)


def share(part: int, whole: int) -> str:
    return f"{part}/{whole} ({part / whole:.2%})" if whole else "0/0"


def is_utf8(case: Case) -> bool:
    return content(case).decode(errors="ignore").encode() == content(case)


def agreement(trial: Trial) -> tuple[bool, list[str]]:
    entries = json.loads(trial.run("show", "--format", "json", "--target", ",".join(trial.targets)))
    shown: dict[int, Json] = {trial.index(entry["path"]): entry["readings"] for entry in entries}
    passed, lines = True, []
    for target in trial.targets:
        same = compared = 0
        for index, case in enumerate(trial.cases):
            theirs, ours = case["readings"][target], shown.get(index, {}).get(target, {})
            if theirs["loaded"] is None or (index not in shown and not is_utf8(case)):
                continue
            compared += 1
            if agrees(theirs, ours):
                same += 1
            else:
                trial.explain(f"disagree[{target}]", case, theirs=theirs, ours=ours)
        passed &= same >= MIN_AGREEMENT * compared
        lines.append(f"agreement {target:<12} {share(same, compared)}")
    return passed, lines


def errors(trial: Trial) -> tuple[bool, list[str]]:
    found: list[list[Any]] = [[] for _ in trial.cases]
    for finding in json.loads(trial.run("check", "--format", "json", "--target", ",".join(trial.agents)))["findings"]:
        if finding["severity"] == "error":
            found[trial.index(finding["path"])].append((finding["rule"], finding["targets"]))
    bad = missed = good = false = hidden = 0
    for case, ours in zip(trial.cases, found, strict=True):
        wrong = [target for target in trial.agents if faults(case, target)]
        silent = [target for target in wrong if not any(target in targets for _, targets in ours)]
        bad += bool(wrong)
        good += as_meant(case)
        if silent:
            missed += 1
            theirs = {target: (faults(case, target), case["readings"][target]) for target in silent}
            trial.explain(f"missed[{','.join(silent)}]", case, meant=case.get("meant"), theirs=theirs, ours=ours)
        if ours and as_meant(case):
            # Hidden text is an error whoever loads it.
            is_hidden = all(rule == "hidden-text" for rule, _ in ours)
            hidden += is_hidden
            false += not is_hidden
            trial.explain("hidden-text" if is_hidden else "false-error", case, theirs="all load it as meant", ours=ours)
    lines = [f"missed {share(missed, bad)} of those skipped or misread", f"false errors {share(false, good)}"]
    lines.append(f"errors for hidden text alone {share(hidden, good)}")
    return not missed and false <= MAX_FALSE_ERRORS * good, lines


def fixes(trial: Trial) -> tuple[bool, list[str]]:
    trial.run("--fix", "--target", ",".join(["spec", *trial.agents]))
    changed = {}
    for index, case in enumerate(trial.cases):
        fixed = (trial.root / str(index) / case["folder"] / "SKILL.md").read_bytes()
        if fixed != content(case):
            kept = {key: value for key, value in case.items() if key != "text"}
            changed[index] = kept | {"base64": base64.b64encode(fixed).decode()}
    answers = dict(zip(changed, ask(list(changed.values()), trial.agents), strict=True))
    bad = mended = harmed = 0
    for index, before in enumerate(trial.cases):
        after = answers.get(index, before)
        left = {target: faults(after, target) for target in trial.agents if faults(after, target)}
        fixed_header = header(after) if index in answers else "unchanged"
        if hurt := [target for target in trial.agents if worse(before, after, target)]:
            harmed += 1
            trial.explain(f"worse[{','.join(hurt)}]", before, fixed=fixed_header, theirs=left)
        if can_be_judged(before) and not as_meant(before):
            bad += 1
            mended += not left
            if left:
                trial.explain("not-mended", before, fixed=fixed_header, theirs=left)
    lines = [f"changed {len(changed)}", f"mended {share(mended, bad)}", f"made worse {harmed}"]
    return not harmed and mended >= MIN_MENDED * bad, lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--binary", type=Path, required=True, help="the skillcomb to measure")
    parser.add_argument("--fix", action="store_true", help="measure the fixes instead")
    parser.add_argument("--verbose", action="store_true", help="print each offending case")
    args = parser.parse_args()
    if not args.binary.is_file():
        parser.error(f"no such file: {args.binary}")
    cases = parse(sys.stdin.buffer)
    if not cases or not all(case.get("readings") for case in cases):
        parser.error("expected the output of ask.py on standard input")

    with tempfile.TemporaryDirectory(prefix="skillcomb-score-") as scratch:
        trial = Trial(args.binary.resolve(), Path(scratch).resolve(), cases, args.verbose)
        for index, case in enumerate(cases):
            write(case, trial.root / str(index))
        results = [fixes(trial)] if args.fix else [agreement(trial), errors(trial)]
    print(*(line for _, lines in results for line in lines), sep="\n")
    sys.exit(0 if all(passed for passed, _ in results) else 1)


if __name__ == "__main__":
    main()
