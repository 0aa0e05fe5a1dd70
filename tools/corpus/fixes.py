#!/usr/bin/env python3
"""Runs the fixer on mutated headers, with PyYAML and the unmutated header as judges. Exits 1 if a claim fails.

../loaders/mutate.py --seed 7 --count 5000 CORPUS | fixes.py --binary target/release/skillcomb
"""

import argparse
import difflib
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

MODES = {
    "safe": ["--target", "agents", "--fix"],
    "safe, with strict": ["--target", "agents,strict", "--fix"],
    "unsafe": ["--target", "agents", "--fix", "--unsafe-fixes"],
}
FENCED = re.compile(r"---\r?\n(.*?\n)??---\r?\n", re.DOTALL)
ESCAPE = re.compile(r"\\(x..|u....|U........|.)")
BOOLEANS = {"yes", "no", "on", "off", "0", "1"}

Mapping = dict[Any, Any]


def header(text: str) -> str:
    found = FENCED.match(text)
    return (found[1] or "") if found else text


def load(text: str) -> Mapping | None:
    try:
        data = yaml.load(header(text), Loader=yaml.BaseLoader)
    except yaml.YAMLError:
        return None
    return data if isinstance(data, dict) else None


def parts(data: object) -> Iterator[tuple[str, str]]:
    """Each key and each list item that is text, at any depth."""
    if isinstance(data, dict):
        for key, value in data.items():
            yield "key", key
            yield from parts(value)
    elif isinstance(data, list):
        for item in data:
            yield from [("item", item)] if isinstance(item, str) else parts(item)


def words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.lower()))


def without_replaceable(line: str) -> str:
    """An unsafe fix replaces a misspelt key and the name by design."""
    key, colon, value = line.partition(":")
    if not colon:
        return "" if line.startswith("name") else line
    return "" if difflib.get_close_matches(key.strip().lower(), ["name"], cutoff=0.7) else value


def lost_words(before: str, after: str, *, safe: bool) -> set[str]:
    """A word that an unsafe fix only respells, such as the name of a tool, is not lost."""
    kept = re.sub(r"\W|_", "", after.lower())
    typed = ESCAPE.sub(" ", before if safe else "\n".join(map(without_replaceable, before.split("\n"))))
    lost = {word for word in words(typed) - BOOLEANS if word not in kept}
    added = set() if safe else words(after) - words(before)
    return {word for word in lost if not difflib.get_close_matches(word, added, cutoff=0.8)}


def is_whole_item(line: str, after: str) -> bool:
    """Whether the item on `line` is now one entry of an inline list."""
    item = re.escape(line.strip().removeprefix("-").strip(" \"'"))
    return bool(re.search(rf"[\[,] ?{item}[,\]]", after))


def absorbed(original: Mapping, before: str, after: str) -> list[str]:
    """What was a key or an item before the slips, still starts a line, and after the fix no longer does."""
    fixed = load(after)
    found = []
    for kind, text in set(parts(original)):
        start = r"[^\w\n]{0,3}" if kind == "key" else r"""[ \t]*- +["']?"""
        line = re.compile(rf"(?m)^[ \t]*{start}{re.escape(text[:40])}(?![\w-]).*")
        if not text or not line.search(header(before)):
            continue
        if fixed is not None and (kind, text) in set(parts(fixed)):
            continue
        if kind == "item" and is_whole_item(line.findall(header(before))[0], header(after)):
            continue
        at_margin = re.compile(rf"(?m)^{re.escape(text)}(?![\w-])")
        indented = kind == "key" and at_margin.search(header(before)) and not at_margin.search(header(after))
        if indented or not line.search(header(after)):
            found.append(text)
    return found


def broken_claims(original: Mapping | None, before: str, after: str, *, safe: bool) -> Iterator[tuple[str, object]]:
    old, new = load(before), load(after)
    if old is not None and new is None:
        yield "valid YAML made invalid", ""
    if safe and old is not None and new is not None and set(old) != set(new):
        yield "keys of valid YAML changed", set(old) ^ set(new)
    if safe and original is not None and (lines := absorbed(original, before, after)):
        yield "key or item absorbed", lines
    if lost := lost_words(before, after, safe=safe):
        yield "words deleted", lost


def fix_all(binary: Path, arguments: list[str], cases: list[dict[str, str]]) -> tuple[list[str], int]:
    """Each case's text after one run, and how many a second run changes."""
    with tempfile.TemporaryDirectory(prefix="skillcomb-fixes-") as scratch:
        paths = [Path(scratch, str(index), case["folder"], "SKILL.md") for index, case in enumerate(cases)]
        for path, case in zip(paths, cases, strict=True):
            path.parent.mkdir(parents=True)
            path.write_bytes(case["text"].encode())
        runs = []
        for _ in range(2):
            done = subprocess.run([binary, *arguments, "--format", "concise", "."], cwd=scratch, capture_output=True)
            if done.returncode not in (0, 1):
                sys.exit(f"skillcomb exited {done.returncode}: {done.stderr.decode(errors='replace')}")
            runs.append([path.read_bytes().decode() for path in paths])
    return runs[0], sum(first != second for first, second in zip(*runs, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--binary", type=Path, required=True, help="the skillcomb to measure")
    parser.add_argument("--verbose", action="store_true", help="print each offending case")
    args = parser.parse_args()
    cases = [json.loads(line) for line in sys.stdin.buffer if line.strip()]
    failed = False
    for mode, arguments in MODES.items():
        fixed, unsettled = fix_all(args.binary.resolve(), arguments, cases)
        changed = [(case, after) for case, after in zip(cases, fixed, strict=True) if after != case["text"]]
        broken = Counter({"changed by a second run": unsettled})
        for case, after in changed:
            for claim, detail in broken_claims(load(case["original"]), case["text"], after, safe=mode != "unsafe"):
                broken[claim] += 1
                if args.verbose:
                    print(f"{mode}: {claim} {detail} in {case['id']}\n  {header(case['text'])!r}\n  {header(after)!r}")
        print(f"{mode}: {len(changed)} of {len(cases)} changed; {dict(+broken) or 'no claim broken'}")
        failed |= broken.total() > 0
    sys.exit(int(failed))


if __name__ == "__main__":
    main()
