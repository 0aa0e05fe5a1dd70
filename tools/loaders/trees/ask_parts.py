#!/usr/bin/env python3
"""Asks the real agents how much of the plugin `kit` they accept, in the cases that blind.py writes. Linux x64 only.

    LOADERS=DIR ask_parts.py [--only REGEX] < cases.jsonl > answers.jsonl

NEVER GIVE IT A STRANGER'S FILES. Unlike ask.py, it does not defuse them.

Each line gains "answers": {AGENT: ANSWER}. An ANSWER has "marketplace" (whether the agent accepts that) and "errors",
and counts the plugin's "skills" (with its commands), "agents", "hooks", "mcp" and "lsp". "remote" is 1 for a remote
plugin that the agent lists. A count of 0 is left out.

Starting an agent is slow, so many cases share one home folder, with a number put into `kit` and `shelf`. Cases that
leave the marketplace unchanged also share that.
"""

import argparse
import json
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from cases import Case, Json, parse, write
from healthy import CODEX_MARKETPLACE, MARKETPLACE, market
from part_probes import AGENTS, Market
from visit import Visit

BATCH = 80
HOST = "https://git.invalid/"
COMMON = "common"


def shares_marketplace(case: Case) -> bool:
    files = case["files"]
    is_plain = files[MARKETPLACE] == json.dumps(market()) and CODEX_MARKETPLACE not in files
    return is_plain and not any("shelf" in text for path, text in files.items() if path != MARKETPLACE)


def shares_home(case: Case) -> bool:
    """Whether the names that tell this case from the others are still there."""
    marketplace = case["files"].get(CODEX_MARKETPLACE, case["files"][MARKETPLACE])
    names = re.findall(r'"name": "([^"]*)", "(?:owner|source)"', marketplace)
    return all(re.search("kit|shelf|^other$", name) for name in names)


def numbered(case: Case, number: int) -> Case:
    """`kit` becomes `k07` and `shelf` becomes `she07`, so that each name keeps its length."""

    def rename(text: str) -> str:
        return re.sub("kit|shelf", lambda name: f"{name[0][:-2]}{number:02}", text, flags=re.IGNORECASE)

    return {"files": {rename(path): rename(text) for path, text in case["files"].items()}}


def lay_out(cases: list[Case], folder: Path) -> list[str]:
    """Writes the repositories, and returns the name of each case's."""
    names, entries = [], []
    for number, case in enumerate(cases):
        if len(cases) > 1 and shares_marketplace(case):
            names.append(COMMON)
            entries.append({"name": f"k{number:02}", "source": f"./k{number:02}"})
        else:
            names.append(f"she{number:02}")
        write(numbered(case, number) if len(cases) > 1 else case, folder / f"{names[-1]}.git")
    if entries:
        content = market(name=COMMON, plugins=[*entries, {"name": "other", "source": "./other"}])
        (folder / f"{COMMON}.git" / MARKETPLACE).write_text(json.dumps(content))
    return names


def logs(folder: Path) -> Iterator[tuple[str, Json]]:
    for line in (line for file in folder.iterdir() for line in file.read_text().splitlines()):
        if found := re.search(r"(?:WARN|WARNING|ERROR|^Warning:)\]? +(?!Loaded)(.*)", line):
            yield "log", found[1]


def ask_batch(agent: str, cases: list[Case], cache: Path) -> list[Json]:
    with tempfile.TemporaryDirectory(prefix="parts-", ignore_cleanup_errors=True) as scratch:
        trees = Path(scratch).resolve() / "trees"
        names = lay_out(cases, trees)
        visit = Visit(trees, {}, cache, True)
        with (visit.home / ".gitconfig").open("a") as config:
            config.write(f'[url "file://{trees}/"]\ninsteadOf = {HOST}\n')
        commit = 'for d in "$0"/*; do cd "$d" && git init -q . && git add -Af && git commit -qm tree || exit; done'
        visit.run("sh", "-c", commit, trees)
        markets = {name: Market(f"{HOST}{name}.git", trees / f"{name}.git") for name in names}
        log = visit.home / "logs/log"
        log.parent.mkdir()
        seen = [*AGENTS[agent](visit, list(markets.values()), log), *logs(log.parent)]
    answers: list[Json] = [{"marketplace": markets[n].is_added, "errors": list(markets[n].errors)} for n in names]
    for kind, record in seen:
        text = (record if isinstance(record, str) else json.dumps(record)).replace(str(visit.home), "~")
        number = re.search(r"(?i)(?<![a-z0-9])(?:k|she)(\d\d)", text) if len(cases) > 1 else None
        is_ours = re.search("kit" if kind == "agents" else "", text) if len(cases) == 1 else number
        if not is_ours or (kind != "errors" and "other-notes" in text):
            continue
        answer = answers[int(number[1]) if number else 0]
        if kind in ("errors", "log"):
            answer.setdefault(kind, []).append(" ".join(text.split())[:1500])
        else:
            answer[kind] = answer.get(kind, 0) + 1
    return answers


def ask(cases: list[Case], agents: list[str], cache: Path) -> None:
    """Adds the answers to the cases."""
    for agent in agents:
        asked = [case for case in cases if agent in case["agents"]]
        shared = [case for case in asked if shares_home(case)]
        batches = [shared[start : start + BATCH] for start in range(0, len(shared), BATCH)]
        for batch in batches + [[case] for case in asked if not shares_home(case)]:
            for case, answer in zip(batch, ask_batch(agent, batch, cache), strict=True):
                case.setdefault("answers", {})[agent] = answer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", default="", metavar="REGEX", help="the agents to ask")
    only = parser.parse_args().only
    cases = parse(sys.stdin)
    with tempfile.TemporaryDirectory() as cache:
        for start in range(0, len(cases), 2 * BATCH):
            ask(cases[start : start + 2 * BATCH], [agent for agent in AGENTS if re.search(only, agent)], Path(cache))
            print(*map(json.dumps, cases[start : start + 2 * BATCH]), sep="\n", flush=True)


if __name__ == "__main__":
    main()
