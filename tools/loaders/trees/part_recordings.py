"""Brings tests/recordings/parts up to date with the installed agents, and reports what changed. Run by `record`.

healthy.json has the healthy repositories. Each line of changes.jsonl has the bytes that one change replaces in one of
their files, and what each agent then loses. "unmodelled" names the agents for which skillcomb is known to differ.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from ask_parts import ask
from blind import UNCHANGED, case
from cases import Case, Json, parse
from healthy import ALL, HEALTHY
from losses import healthy_answers, loss

RECORDINGS = Path(__file__).resolve().parents[3] / "tests/recordings/parts"


def shared_start(one: str, other: str) -> int:
    """How many characters the two texts start with in common."""
    differing = (index for index, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def packed(answered: Case, healthy: Json) -> Case:
    start_from = HEALTHY[answered["healthy"]]
    old, new = start_from.files()[start_from.subject], answered["files"][start_from.subject]
    start = shared_start(old, new)
    kept = shared_start(old[start:][::-1], new[start:][::-1])
    answers = healthy[answered["healthy"]]
    loses = {agent: loss(answered, agent, answers[agent]) for agent in answered["answers"] if agent in answers}
    change = {"at": [start, len(old) - kept], "put": new[start : len(new) - kept]}
    return (
        {key: answered[key] for key in ("id", "healthy", "unmodelled") if key in answered} | change | {"loses": loses}
    )


def unpacked(recorded: Case, healthy: Json) -> Case:
    subject, files = (healthy[recorded["healthy"]][key] for key in ("subject", "files"))
    start, end = recorded["at"]
    changed = {subject: files[subject][:start] + recorded["put"] + files[subject][end:]}
    return recorded | {"files": files | changed, "agents": list(recorded["loses"])}


def save(changes: list[Case]) -> None:
    healthy = {name: {"subject": it.subject, "files": it.files()} for name, it in HEALTHY.items()}
    (RECORDINGS / "healthy.json").write_text(json.dumps(healthy, indent=1) + "\n")
    (RECORDINGS / "changes.jsonl").write_text("".join(json.dumps(change) + "\n" for change in changes))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and exit 1 on drift")
    parser.add_argument("--add", type=Path, metavar="ANSWERS", help="only add these answers from ask_parts.py")
    args = parser.parse_args()
    old = parse((RECORDINGS / "changes.jsonl").read_text().splitlines())
    if args.add:
        cases = parse(args.add.read_text().splitlines())
        healthy = healthy_answers(cases)
        save(list({it["id"]: it for it in old + [packed(added, healthy) for added in cases]}.values()))
        return
    trees = json.loads((RECORDINGS / "healthy.json").read_text())
    unchanged = [case(name, UNCHANGED, it.content) for name, it in HEALTHY.items()]
    cases = [unpacked(recorded, trees) for recorded in old]
    with tempfile.TemporaryDirectory() as cache:
        ask(unchanged + cases, list(ALL), Path(cache))
    healthy = healthy_answers(unchanged)
    new = [packed(answered, healthy) for answered in cases]
    drifted = [(was, now) for was, now in zip(old, new, strict=True) if was["loses"] != now["loses"]]
    for was, now in drifted:
        print(f"{was['id']}\n  lost {was['loses']}\n  loses {now['loses']}")
    if not args.check:
        save(new)
    print(f"\n{len(drifted)} of {len(old)} changed plugins drifted")
    sys.exit(1 if args.check and drifted else 0)


if __name__ == "__main__":
    main()
