#!/usr/bin/env python3
"""Prints the headers of real skills, each with one or two random typing slips.

    mutate.py --seed 7 --count 1000 CORPUS | ask.py

The slips know a keyboard and an editor, and nothing of skillcomb's rules. The same seed and corpus give the same cases.
Nobody can say what a slipped header means, so "meant" is null, and "original" has the text before the slips.
"""

import argparse
import re
import string
import sys
from collections.abc import Callable
from pathlib import Path
from random import Random

from cases import Case, dump

BODY = "\n# Guide\n\nBody of the skill.\n"
HEADER = re.compile(r"---\n(.*?\n)---\n", re.DOTALL)
NAME = re.compile(r"""^name: +["']?([\w-]+)""", re.MULTILINE | re.ASCII)

KEYS = (*string.punctuation, *"  \t\n", *"aeX07")
PAIRS = (": ", " #", "# ", "- ", "? ", ", ", "  ", "\n\n", "\n  ", "---", "...", '""', "[]", "{}", "<b>", "**", "\\n")
# What comes along with text that is pasted from a web page, a word processor or a terminal.
PASTED = (
    *"\u00a0\u00a0\u200b\ufeff\u3000\u2028\u00ad",
    *"\u201c\u201d\u2019\u2014\u2026\uff1a\u00e9\u4e2d\U0001f680\r\x1b",
)


def real_headers(corpus: Path) -> list[str]:
    """Each distinct header that has a name and a description, without its fences."""
    found = set()
    for path in corpus.rglob("SKILL.md"):
        if not path.is_file():
            continue
        header = HEADER.match(path.read_text(encoding="utf-8", errors="replace"))
        if header and NAME.search(header[1]) and re.search(r"(?m)^description:", header[1]):
            found.add(header[1])
    return sorted(found)


def typed(rng: Random) -> str:
    kinds: list[tuple[str, ...]] = [KEYS, PAIRS, PASTED]
    return rng.choice(rng.choices(kinds, (6, 2, 2))[0])


def position(rng: Random, text: str) -> int:
    """Mostly at an edge of a line, key or value: a slip in the middle of a sentence seldom tests anything."""
    pattern = rng.choice((r"^", r"^ *", r".$", r"(?=.$)", r"^[^:\n]*(?=:)", r"^[^:\n]*:", r"^[^:\n]*: ", "", "", ""))
    edges = [match.end() for match in re.finditer(pattern, text, re.MULTILINE) if match.end() < len(text)]
    return rng.choice(edges or [0])


def insert(rng: Random, text: str) -> str:
    at = position(rng, text)
    return text[:at] + typed(rng) + text[at:]


def delete(rng: Random, text: str) -> str:
    at = position(rng, text)
    return text[:at] + text[at + 1 :]


def replace(rng: Random, text: str) -> str:
    at = position(rng, text)
    return text[:at] + typed(rng) + text[at + 1 :]


def double(rng: Random, text: str) -> str:
    at = position(rng, text)
    return text[: at + 1] + text[at:]


def transpose(rng: Random, text: str) -> str:
    at = position(rng, text)
    return text[:at] + text[at : at + 2][::-1] + text[at + 2 :]


def break_line(rng: Random, text: str) -> str:
    at = position(rng, text)
    return text[:at] + "\n" + rng.choice(("", "", " ", "  ", "\t")) + text[at:]


def pick_line(rng: Random, text: str) -> tuple[str, str, str]:
    """The text before a line, the line without its break, and the text after that break."""
    line = rng.choice(list(re.finditer(r".*\n|.+", text)))
    return text[: line.start()], line[0].removesuffix("\n"), text[line.end() :]


def join_lines(rng: Random, text: str) -> str:
    before, line, after = pick_line(rng, text)
    return before + line + (rng.choice(("", " ")) if after else "\n") + after


def indent(rng: Random, text: str) -> str:
    before, line, after = pick_line(rng, text)
    return before + rng.choice((" ", "  ", "    ", "\t")) + line + "\n" + after


def dedent(rng: Random, text: str) -> str:
    indents = list(re.finditer(r"(?m)^ +", text))
    if not indents:
        return indent(rng, text)
    spaces = rng.choice(indents)
    return text[: spaces.start()] + rng.choice(("", "", spaces[0][1:], "\t")) + text[spaces.end() :]


def repeat_line(rng: Random, text: str) -> str:
    before, line, after = pick_line(rng, text)
    return f"{before}{line}\n{line}\n{after}"


def drop_line(rng: Random, text: str) -> str:
    before, _, after = pick_line(rng, text)
    return before + after


def move_line(rng: Random, text: str) -> str:
    before, line, after = pick_line(rng, text)
    below, _, rest = after.partition("\n")
    return f"{before}{below}\n{line}\n{rest}"


# Each slip, and how often it is made.
SLIPS: dict[Callable[[Random, str], str], int] = {
    insert: 40,
    delete: 12,
    replace: 12,
    double: 4,
    transpose: 4,
    break_line: 8,
    join_lines: 4,
    indent: 5,
    dedent: 5,
    repeat_line: 2,
    drop_line: 2,
    move_line: 2,
}


def mutate(headers: list[str], seed: int, serial: int) -> Case:
    rng = Random(f"{seed}-{serial}")
    # A name of its own lets many cases share one run of a loader.
    header = NAME.sub(lambda name: f"{name[0]}-{serial}", rng.choice(headers), count=1)
    folder = NAME.findall(header)[0]
    original = f"---\n{header}---\n"
    slips = rng.choices(list(SLIPS), list(SLIPS.values()), k=rng.choice((1, 2)))

    slips_reach_fences = rng.random() < 0.1
    text = original if slips_reach_fences else header
    for slip in slips:
        text = slip(rng, text)
    if not slips_reach_fences:
        text = f"---\n{text}---\n"

    text += BODY
    if rng.random() < 0.1:
        text = text.replace("\n", "\r\n")
    label = "+".join(slip.__name__.replace("_", "-") for slip in slips)
    case = {"id": f"{seed}-{serial}-{label}", "folder": folder, "text": text}
    return case | {"meant": None, "original": original + BODY}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, help="a folder with real skills at any depth")
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, default=1000)
    args = parser.parse_args()
    headers = real_headers(args.corpus)
    if not headers:
        parser.error(f"no SKILL.md with a name and a description under {args.corpus}")
    sys.stdout.write(dump(mutate(headers, args.seed, serial) for serial in range(args.count)))


if __name__ == "__main__":
    main()
