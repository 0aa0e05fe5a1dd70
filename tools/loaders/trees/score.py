#!/usr/bin/env python3
"""Compares skillcomb with the real agents' answers from ask.py.

    score.py SKILLCOMB answers.jsonl

Prints each disagreement, and then three figures:

  exact routes   `matrix` delivers the same files as the agent;
  silent losses  a generated case's published skill does not arrive, and no finding is about that agent or that file;
  false errors   a generated case loses no published skill, and has an error. The fallback to `strict`, for a
                 fixture outside every agent's place, does not count. Nor does VS Code, which is not asked.
"""

import argparse
import json
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from cases import Case, Json, delivered, parse, write

UNASKED = (["strict"], ["vscode"])


def run(binary: str, folder: Path, *arguments: str) -> Json:
    done = subprocess.run([binary, *arguments, "--format", "json"], cwd=folder, capture_output=True, check=False)
    return json.loads(done.stdout) if done.stdout else {"skills": [], "findings": []}


def compare_routes(name: str, answers: Json, matrix: Json, totals: Counter[str]) -> None:
    for route, answer in answers.items():
        if answer["ok"] is None:
            totals["unanswered"] += 1
            continue
        ours = {s["path"] for s in matrix["skills"] if s["routes"][route]["status"] in ("loads", "misread")}
        # A SKILL.md may be a link to a file of another name, which ask.py takes for a command.
        real = delivered(answer) | {entry["path"] for entry in answer.get("commands", []) if entry["path"] in ours}
        totals["routes"] += 1
        totals["exact"] += ours == real
        totals["routes with skills"] += bool(ours | real)
        totals["exact with skills"] += bool(ours | real) and ours == real
        if ours != real:
            print(f"{name} {route}: only ours {sorted(ours - real)[:5]}, only real {sorted(real - ours)[:5]}")


def compare_findings(case: Case, findings: Json, totals: Counter[str]) -> None:
    lost = [
        (route, path)
        for path, routes in case["published"].items()
        for route in routes
        if route in case["answers"] and path not in delivered(case["answers"][route])
    ]
    totals["trees that lose"] += bool(lost)
    totals["trees that lose nothing"] += not lost
    for route, path in lost:
        totals["losses"] += 1
        if not any(route.split("/")[0] in f["targets"] or f["path"] == path for f in findings):
            totals["silent losses"] += 1
            print(f"{case['id']} {route}: {path} is lost without a finding")
    errors = [
        f"{f['rule']}: {f['message']}" for f in findings if f["severity"] == "error" and f["targets"] not in UNASKED
    ]
    if errors and not lost:
        totals["false errors"] += 1
        print(f"{case['id']}: loses nothing, yet {errors}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("skillcomb", type=Path)
    parser.add_argument("answers", type=Path)
    args = parser.parse_args()
    binary = str(args.skillcomb.resolve())
    totals: Counter[str] = Counter()
    for case in parse(args.answers.read_text().splitlines()):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(case.get("folder", Path(scratch, "tree")))
            if "files" in case:
                write(case, folder)
                (folder / ".git").mkdir()
            totals["trees"] += 1
            compare_routes(case.get("id", folder.name), case["answers"], run(binary, folder, "matrix"), totals)
            if "published" in case:
                # A repository with neither manifests nor project skills implies no agent, so its author names one.
                is_bare = all(path.lower().endswith(".md") and not path.startswith(".") for path in case["files"])
                options = ["--target", "npx-skills"] if is_bare else []
                compare_findings(case, run(binary, folder, "check", *options)["findings"], totals)
    print(json.dumps(totals, indent=2))


if __name__ == "__main__":
    main()
