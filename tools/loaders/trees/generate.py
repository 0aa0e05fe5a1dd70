#!/usr/bin/env python3
"""Writes small repositories that mix layouts and slips, for ask.py.

generate.py SEED COUNT > cases.jsonl
"""

import argparse
import json
from contextlib import suppress
from random import Random

from cases import Case
from layouts import LAYOUTS, WORDS, Repository, extension, fixtures, project
from slips import SLIPS


def generate(seed: int, number: int) -> Case:
    random = Random(f"{seed}-{number}")
    repo = Repository(random, random.sample(WORDS, len(WORDS)))
    layouts = [random.choice(LAYOUTS)]
    for extra, chance in ((extension, 0.08), (project, 0.12), (fixtures, 0.25)):
        if extra not in layouts and random.random() < chance:
            layouts.append(extra)
    for layout in layouts:
        layout(repo)
    slips: list[str] = []
    wanted = random.choice([0, 1, 1, 1, 2, 2, 3, 4])
    for slip in random.choices(SLIPS, k=30):
        if len(slips) < wanted:
            with suppress(IndexError):
                slip(repo)
                slips.append(slip.__name__)
    return {"id": f"{seed}-{number}", "layouts": [layout.__name__ for layout in layouts], "slips": slips} | repo.case()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("seed", type=int)
    parser.add_argument("count", type=int)
    args = parser.parse_args()
    for number in range(args.count):
        print(json.dumps(generate(args.seed, number)))


if __name__ == "__main__":
    main()
