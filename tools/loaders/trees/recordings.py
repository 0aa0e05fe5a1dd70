"""Brings tests/recordings/trees up to date with the installed agents, and reports what changed. Run by `record`."""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from ask import ask_case
from cases import Case, Json, delivered, parse

RECORDINGS = Path(__file__).resolve().parents[3] / "tests/recordings/trees"


def essence(answer: Json) -> Json:
    """What is kept of an answer. A reworded error is not drift."""
    return {"ok": answer["ok"], "skills": [skill for skill in answer["skills"] if skill["path"]]}


def drift(old: Case, new: Case) -> list[str]:
    lines = []
    for route, now in new["answers"].items():
        was = old["answers"][route]
        if was != now:
            gained, lost = delivered(now) - delivered(was), delivered(was) - delivered(now)
            lines.append(f"  {route} gains {sorted(gained)}, loses {sorted(lost)}, and answers {json.dumps(now)[:300]}")
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and exit 1 on drift")
    check = parser.parse_args().check
    drifted = total = 0
    with tempfile.TemporaryDirectory() as cache:
        for path in sorted(RECORDINGS.glob("*.jsonl")):
            cases = []
            for old in parse(path.read_text().splitlines()):
                new = ask_case(old, list(old["answers"]), Path(cache))
                new["answers"] = {route: essence(answer) for route, answer in new["answers"].items()}
                cases.append(new)
                total += 1
                if lines := drift(old, new):
                    drifted += 1
                    print(f"\n{path.name}: {old['id']}", *lines, sep="\n", flush=True)
            if not check:
                path.write_text("".join(json.dumps(case) + "\n" for case in cases))
    print(f"\n{drifted} of {total} trees drifted")
    sys.exit(1 if check and drifted else 0)


if __name__ == "__main__":
    main()
