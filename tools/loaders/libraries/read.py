"""Reads each header of a JSON list on standard input with the library named, and prints one answer for each."""

import datetime
import importlib
import json
import sys
from typing import Any, Protocol


class Node(Protocol):
    id: str
    value: Any


def plain(value: object, depth: int) -> object:
    if depth > 20:
        return "<cycle>"
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int | float):
        return 0
    if isinstance(value, datetime.date):
        return 1
    if isinstance(value, list):
        return [plain(item, depth + 1) for item in value]
    if isinstance(value, dict):
        return {str(key): plain(item, depth + 1) for key, item in value.items()}
    return str(value).encode(errors="replace").decode()


def texts(node: Node) -> object:
    """A tree of PyYAML's nodes, with each scalar as its text."""
    if node.id == "mapping":
        return {str(texts(key)): texts(value) for key, value in node.value}
    return [texts(item) for item in node.value] if node.id == "sequence" else node.value


def parse(library: str, header: str) -> object:
    if library == "strictyaml":
        return importlib.import_module("strictyaml").load(f"\n{header}\n").data
    yaml = importlib.import_module("yaml")
    if library == "pyyaml-nodes":
        return texts(yaml.compose(header))
    return yaml.load(header, yaml.CSafeLoader if library == "pyyaml-c" else yaml.SafeLoader)


def answer(library: str, header: str) -> list[object]:
    try:
        return [plain(parse(library, header), 0)]
    except Exception:
        return []


if __name__ == "__main__":
    json.dump([answer(sys.argv[1], header) for header in json.load(sys.stdin)], sys.stdout)
