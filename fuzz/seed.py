"""Writes the texts of recorded cases as fuzzing seeds: seed.py FOLDER CASES.jsonl..."""

import json
import sys
from pathlib import Path

STRICT_KEYS = "\nversion: 1.0.0\nauthor: docs\nlicense: MIT\ntags: [a, b]\nstatus: beta\ncreated: 2026-01-04\n---\n"
RUNTIME_KEYS = '\nglobs:\n  - "**/*.rs"\nalwaysApply: true\n---\n'


def main() -> None:
    folder = Path(sys.argv[1])
    lines = [line for name in sys.argv[2:] for line in Path(name).read_bytes().splitlines()]
    for index, case in enumerate(map(json.loads, lines)):
        text = case.get("text", "").replace(case["folder"], "demo")
        text = text.replace("\n---\n", ("\n---\n", STRICT_KEYS, RUNTIME_KEYS)[index % 3], 1)
        choice = b"" if folder.name == "line_parsers" else bytes([index % 256])
        (folder / f"seed-{index}").write_bytes(choice + text.encode()[:1000])


if __name__ == "__main__":
    main()
