#!/usr/bin/env python3
"""Prints realistic SKILL.md cases, each with up to three everyday slips. The same seed gives the same cases."""

import argparse
import sys
from random import Random

import phrases
from cases import Case, dump
from draft import BLOCKS, Draft
from slips import TYPING, WORDING

SLIPS = WORDING | TYPING


def good_draft(rng: Random, serial: int) -> Draft:
    name = f"{rng.choice(phrases.TOPICS)}-{rng.choice(phrases.ROLES)}-{serial}"
    d = Draft(
        rng,
        serial,
        folder=name,
        name=name,
        description=f"{rng.choice(phrases.VERBS)} {rng.choice(phrases.THINGS)}. {rng.choice(phrases.TRIGGERS)}",
        body=rng.choice(phrases.BODIES),
        style=rng.choices(("", '"', "'", rng.choice(BLOCKS)), (9, 4, 2, 5))[0],
        indent=rng.choice(("  ", "  ", "    ")),
        own_line=rng.random() < 0.08,
        newline="\r\n" if rng.random() < 0.12 else "\n",
    )
    if rng.random() < (0.8 if d.style in BLOCKS else 0.2):
        d.width = rng.choice((40, 60, 78))
    if rng.random() < 0.4:
        d.add(rng.choice(phrases.HARMLESS))
    if d.style and rng.random() < 0.4:
        d.add(rng.choice(phrases.COLONS + phrases.HASHES + phrases.BACKSLASHES))
    for key in rng.sample(list(phrases.GOOD_KEYS), rng.choice((0, 0, 1, 1, 2, 3, 4))):
        d.extras[key] = rng.choice(phrases.GOOD_KEYS[key])
    # `user-invocable: false` and `paths` are rare because they hide Claude Code's reading.
    for key, chance in (("disable-model-invocation", 0.15), ("user-invocable", 0.08)):
        if rng.random() < chance:
            d.switches[key] = rng.random() < 0.8
            d.extras[key] = " " + rng.choice(phrases.GOOD_BOOLEANS[d.switches[key]])
    if rng.random() < 0.005:
        d.extras["paths"] = ' "src/**/*.ts"'
    return d


def type_keys(d: Draft) -> None:
    rng = d.rng
    quote = rng.choices(("", '"', "'"), (17, 2, 1))[0]
    values = {"name": f" {quote}{d.name}{quote}", "description": d.typed_description(), **d.extras}
    for key, value in values.items():
        ending = rng.choices(("", " # keep in sync", "  "), (30, 1, 1))[0]
        d.entries.append(f"{key}:{value}{ending if len(value.splitlines()) == 1 else ''}")
    if rng.random() < 0.2:
        rng.shuffle(d.entries)
    for line in (rng.choice(phrases.COMMENTS), ""):
        if rng.random() < 0.1:
            d.entries.insert(rng.randint(0, len(d.entries)), line)


def generate(seed: int, serial: int) -> Case:
    rng = Random(f"{seed}-{serial}")
    d = good_draft(rng, serial)
    chosen = rng.choices(list(SLIPS), list(SLIPS.values()), k=rng.choices((0, 1, 2, 3), (33, 39, 19, 9))[0])
    made = [slip for slip in SLIPS if slip in chosen]
    for slip in made:
        if slip in WORDING:
            slip(d)
    type_keys(d)
    for slip in made:
        if slip in TYPING:
            slip(d)
    label = "+".join(slip.__name__.replace("_", "-") for slip in made) or "good"
    return {"id": f"{seed}-{serial}-{label}", "folder": d.folder, "text": d.text(), "meant": d.meant()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, default=1000)
    args = parser.parse_args()
    sys.stdout.write(dump(generate(args.seed, serial) for serial in range(args.count)))


if __name__ == "__main__":
    main()
