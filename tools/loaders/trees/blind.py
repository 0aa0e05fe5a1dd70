#!/usr/bin/env python3
"""Changes one value of a healthy repository without regard to what it means, for ask_parts.py.

    blind.py SEED COUNT [--only REGEX] > cases.jsonl

A case is {"id", "healthy", "files", "agents"}. The healthy repositories come first, unchanged, to show what there is to
lose.
"""

import argparse
import copy
import json
import re
from collections.abc import Iterator
from random import Random

from cases import Case, Json
from healthy import HEALTHY, SITE

Place = tuple[str | int, ...]

UNCHANGED = "unchanged"
# No string may name a program or a host that exists.
VALUES: list[Json] = [
    None,
    True,
    False,
    0,
    -1,
    7,
    1.5,
    10**12,
    "",
    " ",
    "text",
    "30",
    [],
    ["text"],
    [7],
    {},
    {"a": "b"},
]
STRINGS = ["two words", "Ünï", "a_b", "a.b", "a/b", "a@b", "*", "(", "./gone", "./gone.json", "../up", "/top", SITE]


def places(value: Json, place: Place = ()) -> Iterator[Place]:
    yield place
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else []
    for key, item in items:
        yield from places(item, (*place, key))


def value_at(root: Json, place: Place) -> Json:
    for key in place:
        root = root[key]
    return root


def respellings(old: str) -> list[str]:
    longer = [old + "x" * length for length in (70, 300, 1100)]
    return [old.upper(), old.lower(), old[1:], old[2:], old[:-1], f"{old} ", f" {old}", f"{old}/", f"{old}.", *longer]


def replacement(random: Random, old: Json) -> Json:
    choices = [VALUES, [[old], {"value": old}, json.dumps(old)]]
    if isinstance(old, str):
        choices += [STRINGS, respellings(old)]
    elif isinstance(old, list) and old:
        choices[1].append(old[0])
    return random.choice(random.choice([VALUES, *choices]))


def with_value(root: Json, place: Place, value: Json) -> Json:
    if not place:
        return value
    root = copy.deepcopy(root)
    value_at(root, place[:-1])[place[-1]] = value
    return root


def with_key(root: Json, place: Place, key: str | None) -> Json:
    """Renames the key at `place`, or removes what is there."""
    root = copy.deepcopy(root)
    holder = value_at(root, place[:-1])
    value = holder.pop(place[-1])
    if key is not None:
        holder[key] = value
    return root


def case(name: str, change: str, content: Json) -> Case:
    healthy = HEALTHY[name]
    files = healthy.files() | {healthy.subject: json.dumps(content)}
    return {"id": f"{name}: {change}", "healthy": name, "files": files, "agents": list(healthy.agents)}


def shown(place: Place) -> str:
    return "/" + "/".join(map(str, place))


def changeable(name: str) -> list[Place]:
    """The other plugin's entry stays as it is, to show whether the whole marketplace is lost."""
    healthy = HEALTHY[name]
    below = places(value_at(healthy.content, healthy.under), healthy.under)
    return [place for place in below if place[:2] != ("plugins", 1)]


def changed(random: Random, name: str, place: Place) -> Case:
    root, draw = HEALTHY[name].content, random.random()
    old = value_at(root, place)
    if place and draw < 0.1:
        return case(name, f"{shown(place)} removed", with_key(root, place, None))
    if place and isinstance(key := place[-1], str) and draw < 0.2:
        new_key = random.choice([key.swapcase(), key[:-1], f"{key}s", f"{key} x", f"1{key}", f"{key}.x"])
        return case(name, f"{shown(place)} renamed {new_key}", with_key(root, place, new_key))
    if isinstance(old, dict) and draw < 0.3:
        place = (*place, random.choice(["note", "$schema", "version", "name", "description", "enabled"]))
    new = replacement(random, old)
    text = json.dumps(new)
    text = text if len(text) <= 60 else f"{text[:40]}... ({len(text)} characters)"
    return case(name, f"{shown(place)} = {text}", with_value(root, place, new))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("seed", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("--only", default="", metavar="REGEX", help="the healthy repositories to start from")
    args = parser.parse_args()
    random = Random(args.seed)
    choices = [(name, place) for name in HEALTHY if re.search(args.only, name) for place in changeable(name)]
    for name in dict.fromkeys(name for name, _ in choices):
        print(json.dumps(case(name, UNCHANGED, HEALTHY[name].content)))
    for _ in range(args.count):
        print(json.dumps(changed(random, *random.choice(choices))))


if __name__ == "__main__":
    main()
