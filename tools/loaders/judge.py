"""Compares a loader's reading with what the author meant, and with skillcomb's prediction."""

import re

from cases import Case, Reading, content

AGENTS = ("claude-code", "codex", "gemini", "copilot", "opencode", "npx-skills")
SKIPPED = "skipped"


def differences(seen: Reading, expected: Reading) -> list[str]:
    """Whitespace is collapsed, since some loaders print one line. A field that `seen` lacks cannot differ."""
    fields = [field for field in ("name", "description") if field in seen]
    return [field for field in fields if (seen[field] or "").split() != (expected.get(field) or "").split()]


def has_body(case: Case) -> bool:
    parts = re.split(rb"(?m)^(?:\xef\xbb\xbf)?[ \t]*---.*$", content(case), maxsplit=2)
    return len(parts) == 3 and bool(parts[2].strip())


def faults(case: Case, target: str) -> list[str]:
    """What `target` gets wrong; empty if it loads the skill as meant, as far as can be seen."""
    reading, meant = case["readings"][target], case.get("meant")
    if reading["loaded"] is False:
        return [SKIPPED]
    if not reading["loaded"] or not meant:
        return []
    found = differences(reading, meant)
    if reading.get("body_empty") and has_body(case):
        found.append("body")
    if meant.get("disable-model-invocation") and reading.get("model_visible"):
        found.append("disable-model-invocation")
    return found


def as_meant(case: Case) -> bool:
    return bool(case.get("meant")) and not any(faults(case, target) for target in AGENTS)


def worse(before: Case, after: Case, target: str) -> bool:
    """Any new fault counts, unless the skill did not load at all before."""
    old, new = faults(before, target), faults(after, target)
    return SKIPPED not in old and not set(new) <= set(old)


def agrees(theirs: Reading, ours: Reading) -> bool:
    return theirs["loaded"] == ours.get("loaded") and not differences(theirs, ours)
