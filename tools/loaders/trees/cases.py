"""A case is one small repository, on one line of JSON.

    {"id", "files": {PATH: TEXT}, "links": {PATH: TARGET}, "answers": {ROUTE: ANSWER}}

ask.py describes an ANSWER. A generated case also has "slips", and in "published" the skills that its author ships.
"""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

Json = Any
Case = dict[str, Json]


def parse(lines: Iterable[str]) -> list[Case]:
    return [json.loads(line) for line in lines if line.strip()]


def write(case: Case, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for path, text in case["files"].items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text.encode())
    for path, target in case.get("links", {}).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).symlink_to(target)


def delivered(answer: Json) -> set[str]:
    """The paths of the skills that a route gives."""
    return {skill["path"] for skill in answer["skills"] if skill["path"]}
