"""The format of a case, one JSON object to a line.

id, folder      a label, and the folder that holds the SKILL.md
text | base64   the file
meant           the name, description and switches that the author intended, or null if nobody can say
original        for a mutated header, the file before its slips
readings        by target: {"loaded", "name", "description", ...}; "loaded" is null where it cannot be seen
"""

import base64
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Case = Json
Reading = Json


def parse(lines: Iterable[bytes]) -> list[Case]:
    return [json.loads(line) for line in lines if line.strip()]


def dump(cases: Iterable[Case]) -> str:
    return "".join(json.dumps(case) + "\n" for case in cases)


def content(case: Case) -> bytes:
    return str(case["text"]).encode() if "text" in case else base64.b64decode(case["base64"])


def write(case: Case, parent: Path) -> Path:
    path = Path(parent, case["folder"], "SKILL.md")
    path.parent.mkdir(parents=True)
    path.write_bytes(content(case))
    return path


def written_name(case: Case) -> str:
    """The name as typed: good enough to keep same-name skills apart."""
    line = re.search(rb"(?m)^name:\s*(?:[>|][-+]?\s+)?(.*?)(?: +#.*)?\s*$", content(case))
    return line[1].decode(errors="replace").strip("\"'") if line else str(case["folder"])
