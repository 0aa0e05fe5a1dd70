#!/usr/bin/env python3
"""Compares skillcomb with the real agents' answers from ask_parts.py.

    score_parts.py SKILLCOMB answers.jsonl

Checks each case for each agent, as a named target. Prints each disagreement, and then these figures:

  exact routes   `matrix` delivers as many skills of each plugin as the agent;
  missed losses  a marketplace, a plugin or a whole file is lost with no error, or a hook or server with no finding;
  false errors   nothing is lost, and there is an error.

`broken-plugin-command` is left out, since no command was started.
"""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path

from blind import UNCHANGED
from cases import Case, Json, parse, write
from losses import healthy_answers, loss
from score import run


def is_exact(case: Case, agent: str, matrix: Json) -> bool:
    answer = case["answers"][agent]
    arrives = [s["path"] for s in matrix["skills"] if s["routes"][f"{agent}/install"]["status"] in ("loads", "misread")]
    ours, real = sum(path.startswith("kit/") for path in arrives), answer.get("skills", 0)
    # The agents count commands among the skills, and the matrix does not.
    if any(path.startswith("kit/extra/") for path in case["files"]):
        ours, real = bool(ours), bool(real)
    lists_other = all('"./other"' in text for path, text in case["files"].items() if path.endswith("marketplace.json"))
    has_other = any(path.startswith("other/") for path in arrives)
    return bool(ours == real and has_other == (answer["marketplace"] and lists_other))


def judge(lost: str, findings: Json) -> str | None:
    levels = {finding["severity"] for finding in findings}
    if lost == "nothing":
        return "false errors" if "error" in levels else None
    is_told = lost == "removed" or "error" in levels or (lost == "item" and bool(levels))
    return None if is_told else "missed losses"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("skillcomb", type=Path)
    parser.add_argument("answers", type=Path)
    args = parser.parse_args()
    binary, cases = str(args.skillcomb.resolve()), parse(args.answers.read_text().splitlines())
    healthy, totals = healthy_answers(cases), Counter[str]()
    for case in (case for case in cases if not case["id"].endswith(UNCHANGED)):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, "tree")
            write(case, folder)
            (folder / ".git").mkdir()
            matrix = run(binary, folder, "matrix")
            totals["cases"] += 1
            for agent in (agent for agent in case["answers"] if agent in healthy[case["healthy"]]):
                lost = loss(case, agent, healthy[case["healthy"]][agent])
                # The last three would speak for any loss, without naming its cause.
                ignored = "--ignore=broken-plugin-command,no-route,unlisted-plugin,unlisted-skill"
                findings = run(binary, folder, "check", "--target", agent, ignored)["findings"]
                exact = is_exact(case, agent, matrix)
                totals.update({"routes": 1, "exact routes": exact, f"lose {lost}": 1})
                if wrong := judge(lost, findings):
                    totals[wrong] += 1
                    print(f"{case['id']} | {agent} loses {lost}: {[finding['message'] for finding in findings]}")
                if not exact:
                    print(f"{case['id']} | {agent} loses {lost}: the matrix differs")
    print(json.dumps(totals, indent=2, sort_keys=True))


if __name__ == "__main__":
    main()
