#!/usr/bin/env python3
"""Prints a random sample of each rule's findings, with their lines, to be read and labelled.

skillcomb --target agents --format json | sample.py [--size 30] [--seed 1]
"""

import argparse
import json
import random
import sys
from pathlib import Path


def line_of(path: Path, number: int) -> str:
    return path.read_text(errors="replace").split("\n")[number - 1] if path.is_file() else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--size", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    findings = json.load(sys.stdin)["findings"]
    for rule in sorted({finding["rule"] for finding in findings}):
        of_rule = [finding for finding in findings if finding["rule"] == rule]
        print(f"== {rule}: {len(of_rule)}")
        for finding in random.Random(args.seed).sample(of_rule, min(args.size, len(of_rule))):
            line = "" if rule == "credential" else line_of(Path(finding["path"]), finding["line"])
            near = line[max(0, finding["column"] - 60) : finding["column"] + 60]
            print(f"{finding['path']!r}:{finding['line']}: {finding['message']}\n    {near!r}")


if __name__ == "__main__":
    main()
