#!/usr/bin/env python3
"""Asks the real agents what a user gets from a whole repository. Linux x64 only.

    LOADERS=DIR ask.py [--only REGEX] FOLDER... > answers.jsonl
    LOADERS=DIR ask.py [--only REGEX] < cases.jsonl > answers.jsonl

Each line gains "answers": {"AGENT/project" or "AGENT/install": ANSWER}. An ANSWER is {"ok", "errors", "skills",
"commands", "agents"}, each list holding {"name", "path"}. "ok" is false if the route failed as a whole, and null if
the agent hung or crashed. A project route is not asked of a repository that has no `.NAME/skills` folder.

Agents see a defused copy, with an empty environment, a scratch HOME and no network. Installers clone that copy under
a made-up URL, because Claude Code and Copilot read a local marketplace in place while users get a copy. So Claude
Code refuses the marketplace names that are reserved for Anthropic, even in Anthropic's own repositories.
"""

import argparse
import json
import re
import sys
import tempfile
from pathlib import Path

from cases import Case, Json, write
from defuse import defuse
from probes import ROUTES
from visit import Failed, Visit


def ask_folder(folder: Path, routes: list[str], cache: Path) -> dict[str, Json]:
    answers = {}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        tree = Path(scratch).resolve() / "tree"
        origins = defuse(folder.resolve(strict=True), tree)
        commit = "git init -q . && git add -Af && git commit -qm tree --allow-empty"
        Visit(tree, origins, cache, False).run("sh", "-c", commit)
        has_project_skills = any(tree.glob(".*/skill*"))
        for route in routes:
            if route.endswith("project") and not has_project_skills:
                continue
            visit = Visit(tree, origins, cache, route.endswith("install"))
            try:
                ROUTES[route](visit)
            except Exception as why:
                visit.answer["ok"] = False if isinstance(why, Failed) else None
                visit.error(why if isinstance(why, Failed) else repr(why))
            for kind in ("skills", "commands", "agents"):
                visit.answer[kind].sort(key=lambda entry: (entry["name"], entry["path"] or ""))
            answers[route] = visit.answer
    return answers


def ask_case(case: Case, routes: list[str], cache: Path) -> Case:
    with tempfile.TemporaryDirectory() as scratch:
        write(case, Path(scratch))
        return case | {"answers": ask_folder(Path(scratch), routes, cache)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", default="", metavar="REGEX", help="the routes to ask")
    parser.add_argument("folders", nargs="*", type=Path)
    args = parser.parse_args()
    routes = [route for route in ROUTES if re.search(args.only, route)]
    with tempfile.TemporaryDirectory() as cache:
        for folder in args.folders:
            print(json.dumps({"folder": str(folder), "answers": ask_folder(folder, routes, Path(cache))}), flush=True)
        for line in [] if args.folders else sys.stdin:
            case = json.loads(line)
            wanted = [route for route in routes if re.search(case.get("only", ""), route)]
            print(json.dumps(ask_case(case, wanted, Path(cache))), flush=True)


if __name__ == "__main__":
    main()
