"""Compares a loader's reading with what the author meant, and with skillcomb's prediction."""

import re
import unicodedata
from difflib import SequenceMatcher

from cases import Case, Reading, content

SKIPPED = "skipped"
SLIPPED_LETTERS = 4


def agents(case: Case) -> list[str]:
    """The targets that were asked about the case, but for the validator."""
    return [target for target in case["readings"] if target != "skills-ref"]


def differences(seen: Reading, expected: Reading) -> list[str]:
    """Whitespace is collapsed, since some loaders print one line. A field that `seen` lacks cannot differ."""
    fields = [field for field in ("name", "description") if field in seen]
    return [field for field in fields if (seen[field] or "").split() != (expected.get(field) or "").split()]


def has_body(case: Case) -> bool:
    parts = re.split(rb"(?m)^(?:\xef\xbb\xbf)?[ \t]*---.*$", content(case), maxsplit=2)
    return len(parts) == 3 and bool(parts[2].strip())


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text)


def distance(one: str, other: str) -> int:
    """How many letters and digits must be added and removed to turn one text into the other."""
    one, other = letters(one), letters(other)
    if one == other:
        return 0
    blocks = SequenceMatcher(None, one, other, autojunk=False).get_matching_blocks()
    return len(one) + len(other) - 2 * sum(block.size for block in blocks)


def strays(case: Case, reading: Reading) -> list[str]:
    """The fields of a mutated header that are further from the original than its two slips of the keys explain."""
    found: list[str] = []
    for field in ("name", "description"):
        entry = re.search(rf"(?m)^{field}:[ ]*(?:[>|][-+]?$)?(.*(?:\n(?:[ \t].*)?$)*)", case["original"])
        typed = entry[1] if entry else ""
        if typed.lstrip().startswith('"'):
            typed = re.sub(r"\\u([0-9a-fA-F]{4})", lambda code: chr(int(code[1], 16)), typed).replace("\\n", " ")
        if field in reading and distance(reading[field] or "", typed) > SLIPPED_LETTERS:
            found.append(field)
    return found


def looks_same(case: Case, one: str | None, other: str | None) -> bool:
    """A loader may show an invisible character as a space, or not at all."""

    def visible(text: str) -> str:
        return "".join(c for c in text if not c.isspace() and unicodedata.category(c) != "Cf")

    has_invisible = any(unicodedata.category(c) == "Cf" for c in content(case).decode(errors="replace"))
    return has_invisible and visible(one or "") == visible(other or "")


def misread(case: Case, reading: Reading) -> list[str]:
    """The fields that differ from what was meant.

    A mutated header has no "meant". If it is still valid YAML, it means what `npx skills` read, which has a YAML 1.2
    parser and no repairs. If not, it means the original, give or take the slips.
    """
    if "original" not in case:
        return differences(reading, case["meant"])
    valid = case["readings"].get("npx-skills", {})
    if not valid.get("loaded"):
        return strays(case, reading)
    return [field for field in differences(reading, valid) if not looks_same(case, reading[field], valid[field])]


def can_be_judged(case: Case) -> bool:
    return bool(case.get("meant")) or "original" in case


def is_manual(case: Case) -> bool:
    if "original" in case:
        texts = (case["original"], content(case).decode(errors="replace"))
        return all(re.search(r"(?m)^disable-model-invocation: true\s*$", text) for text in texts)
    return bool(case["meant"].get("disable-model-invocation"))


def faults(case: Case, target: str) -> list[str]:
    """What `target` gets wrong; empty if it loads the skill as meant, as far as can be seen."""
    reading = case["readings"][target]
    if reading["loaded"] is False:
        return [SKIPPED]
    if not reading["loaded"] or not can_be_judged(case):
        return []
    found = misread(case, reading)
    if reading.get("body_empty") and has_body(case):
        found.append("body")
    if is_manual(case) and reading.get("model_visible"):
        found.append("disable-model-invocation")
    if (case.get("meant") or {}).get("user-invocable") is False and reading.get("in_menu"):
        found.append("user-invocable")
    return found


def as_meant(case: Case) -> bool:
    """Whether all agents load it right. That they agree is not enough for a mutated header: all may cut it at a `#`."""
    if not can_be_judged(case) or any(faults(case, target) for target in agents(case)):
        return False
    return "original" not in case or not any(strays(case, case["readings"][target]) for target in agents(case))


def worse(before: Case, after: Case, target: str) -> bool:
    """Any new fault counts, unless the skill did not load at all before."""
    old, new = faults(before, target), faults(after, target)
    return SKIPPED not in old and not set(new) <= set(old)


def agrees(theirs: Reading, ours: Reading) -> bool:
    return theirs["loaded"] == ours.get("loaded") and not differences(theirs, ours)
