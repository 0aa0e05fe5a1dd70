#!/usr/bin/env python3
"""Runs `skillcomb --fix` and `skillcomb enable` on copies of repositories, and checks the result.

    generate.py SEED COUNT | enable.py SKILLCOMB [--ask] [--keep FOLDER]
    enable.py SKILLCOMB [--ask] [--keep FOLDER] REPOSITORY...

Prints a line for each repository, and then the totals. Without --ask, it checks what needs no agent: that `git apply`
of `--diff` gives the same files, that a second run changes nothing, that no cell of `matrix` gets worse, and that
`check` has no new error. With --ask, the real agents in $LOADERS are asked about the result, as in ask.py.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from cases import Json, delivered, parse, write

AGENTS = "claude-code,codex,copilot"
ARRIVES = ("loads", "misread")


def run(folder: Path, *command: str, text: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(command, cwd=folder, input=text, capture_output=True, check=False)


def report(binary: str, folder: Path, *arguments: str) -> Json:
    return json.loads(run(folder, binary, *arguments, "--format", "json").stdout or "{}")


def tree_id(folder: Path) -> bytes:
    run(folder, "git", "add", "--all")
    return run(folder, "git", "write-tree").stdout.strip()


def arriving(binary: str, folder: Path) -> set[tuple[str, str, str]]:
    matrix = report(binary, folder, "matrix", "--target", "everywhere")
    skills = matrix.get("skills", [])
    cells = [(skill["path"], route, cell) for skill in skills for route, cell in skill["routes"].items()]
    # Without a manifest, `claude --plugin-dir` names the skills after whatever folder the user cloned into.
    unnamed = "" if "claude-code/install" in matrix.get("offered", []) else "claude-code/install"
    cells = [(path, route, cell) for path, route, cell in cells if route != unnamed]
    return {(path, route, cell["name"]) for path, route, cell in cells if cell["status"] in ARRIVES}


def errors(binary: str, folder: Path) -> set[tuple[str, str]]:
    findings = report(binary, folder, "check", "--target", AGENTS).get("findings", [])
    return {(finding["rule"], finding["path"]) for finding in findings if finding["severity"] == "error"}


def enable(binary: str, folder: Path) -> tuple[Json, list[str]]:
    """Returns the command's report, and what is wrong with the result."""
    if not (folder / ".git").exists():
        run(folder, "git", "init", "--quiet")
    run(folder, binary, "check", "--fix", "--target", AGENTS)
    start, arrived, old_errors = tree_id(folder), arriving(binary, folder), errors(binary, folder)
    patch = run(folder, binary, "enable", AGENTS, "--diff").stdout
    run(folder, "git", "apply", text=patch)
    patched = tree_id(folder)
    run(folder, "git", "read-tree", "--reset", "-u", start.decode())

    plan = report(binary, folder, "enable", AGENTS)
    faults = ["the patch gives other files"] if tree_id(folder) != patched else []
    if report(binary, folder, "enable", AGENTS).get("changes"):
        faults.append("a second run changes files")
    faults += [f"lost or renamed: {cell}" for cell in sorted(arrived - arriving(binary, folder))[:3]]
    faults += [f"new error: {error}" for error in sorted(errors(binary, folder) - old_errors)[:3]]
    return plan, faults


def ask_agents(folder: Path, plan: Json, cache: Path, totals: Counter[str]) -> list[str]:
    from ask import ask_folder  # Importing it needs $LOADERS.

    faults = []
    answers = ask_folder(folder, [route["route"] for route in plan["routes"]], cache)
    for route in plan["routes"]:
        answer, predicted = answers.get(route["route"], {"ok": None}), set(route["delivers"])
        if answer["ok"] is None:
            totals["routes unanswered"] += 1
            continue
        real = delivered(answer) | {entry["path"] for entry in answer["commands"] if entry["path"] in predicted}
        totals["routes asked"] += 1
        totals["routes as predicted"] += real == predicted
        totals["skills predicted"] += len(predicted)
        totals["skills predicted and real"] += len(predicted & real)
        if len(answer["skills"]) > len({skill["path"] or skill["name"] for skill in answer["skills"]}):
            faults.append(f"{route['route']}: a skill is listed twice")
        if real != predicted:
            only_ours, only_real = sorted(predicted - real)[:3], sorted(real - predicted)[:3]
            faults.append(f"{route['route']}: only predicted {only_ours}, only real {only_real} {answer['errors'][:1]}")
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("skillcomb", type=Path)
    parser.add_argument("repositories", nargs="*", type=Path)
    parser.add_argument("--ask", action="store_true", help="ask the real agents about each result")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the results there")
    args = parser.parse_intermixed_args()
    totals: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as cache:
        for source in args.repositories or parse(sys.stdin):
            folder = (args.keep or Path(scratch)).resolve() / (
                source.name if isinstance(source, Path) else source["id"]
            )
            if isinstance(source, Path):
                shutil.copytree(source, folder, symlinks=True)
            else:
                write(source, folder)
            plan, faults = enable(str(args.skillcomb.resolve()), folder)
            if plan and args.ask:
                faults += ask_agents(folder, plan, Path(cache), totals)
            totals["repositories"] += 1
            totals["stopped" if not plan else "with skills left" if plan["left"] else "complete"] += 1
            totals["with faults"] += bool(faults)
            counts = []
            for route in plan.get("routes", []):
                totals.update({f"{route['route']} {key}": route[key] for key in ("before", "after", "of")})
                counts.append(f"{route['route']} {route['before']}>{route['after']}/{route['of']}")
            print(folder.name, f"{len(plan['changes'])} files" if plan else "stopped", *counts, flush=True)
            reasons = [f"left: {left['reason']}" for left in plan.get("left", [])[:3]]
            for line in reasons + [f"FAULT {fault}" for fault in faults]:
                print(f"    {line}", flush=True)
    print(json.dumps(totals, indent=2, sort_keys=True))


if __name__ == "__main__":
    main()
