"""Everyday slips. Those in WORDING change a draft before its keys are typed, and those in TYPING after."""

import re
from collections.abc import Callable
from datetime import date, timedelta

import phrases
from draft import Draft

Slip = Callable[[Draft], None]


def unquote(d: Draft) -> None:
    """Most authors leave the quotes off; the others give the near misses."""
    if d.rng.random() < 0.8:
        d.style = ""


def colon(d: Draft) -> None:
    d.add(d.rng.choice(phrases.COLONS))
    unquote(d)


def final_colon(d: Draft) -> None:
    d.description = f"{d.description} Use it for these:"
    unquote(d)


def hash_word(d: Draft) -> None:
    d.add(d.rng.choice(phrases.HASHES))
    unquote(d)


def leading_indicator(d: Draft) -> None:
    lead = d.rng.choice(phrases.LEADS)
    d.description = f"{lead} {d.description}"
    unquote(d)


def text_after_quote(d: Draft) -> None:
    d.description = d.rng.choice(('"Ship it" helper. ', "'Quick' mode. ")) + (d.description or "")
    d.style = ""


def inner_quotes(d: Draft) -> None:
    d.add('Use when told "go ahead" or "do it".')
    d.style, d.escape = '"', False


def apostrophe(d: Draft) -> None:
    d.add(d.rng.choice(("It's quick.", "Reads the user's files, but won't change them.")))
    d.style, d.escape = "'", False


def backslash(d: Draft) -> None:
    d.add(d.rng.choice(phrases.BACKSLASHES))
    d.style, d.escape = '"', False


def dashes_in_value(d: Draft) -> None:
    d.add(d.rng.choice(phrases.DASHES))


def odd_space_in_value(d: Draft) -> None:
    d.add(d.rng.choice(("Takes 5\u00a0minutes.", "Columns\tare tabbed.", "Keys:\tall.", "Wide\u3000space.")))


def smart_quotes(d: Draft) -> None:
    d.description = f"\u201c{d.description}{d.rng.choice(('', ' Use when: asked.'))}\u201d"
    d.style = ""


def long_description(d: Draft) -> None:
    filler = d.rng.choice((" Covers more cases.", " Covers more cases.", "\u5ba1\u67e5\u4ee3\u7801", " Go \U0001f680"))
    length = d.rng.choice((900, 1020, 1023, 1024, 1024, 1025, 1025, 1030, 1600))
    d.description = ((d.description or "") + filler * length)[: length - 1] + "."


def not_text(d: Draft) -> None:
    d.description = d.rng.choice(phrases.NOT_TEXT)
    unquote(d)


def unindented_wrap(d: Draft) -> None:
    d.width, d.indent = 40, ""


def tab_wrap(d: Draft) -> None:
    d.width, d.indent = 40, d.rng.choice(("\t", "\t", "  \t"))


def long_name(d: Draft) -> None:
    d.name = d.folder = (d.name + "-and-more" * 8)[: d.rng.choice((62, 63, 64, 65))] + "s"


def odd_name(d: Draft) -> None:
    forms = (d.name.replace("-", " ").title(), d.name.replace("-", "_"), d.name.upper(), f"my-{d.name}")
    d.name = d.rng.choice((*forms, f"team:{d.name}", f"team/{d.name}", f"{d.name}.v2", f"\u5ba1\u67e5-{d.name}"))


def number_as_name(d: Draft) -> None:
    day = date(2020, 1, 1) + timedelta(days=d.serial)
    d.name = d.folder = d.rng.choice((str(1000 + d.serial), f"{d.serial}.10", day.isoformat()))


def bad_key(d: Draft) -> None:
    key = d.rng.choice(list(phrases.BAD_KEYS))
    d.extras[key] = d.rng.choice(phrases.BAD_KEYS[key])


def bracket_hint(d: Draft) -> None:
    d.extras["argument-hint"] = d.rng.choice(phrases.BAD_KEYS["argument-hint"])


def odd_boolean(d: Draft) -> None:
    key, value = d.rng.choice(("disable-model-invocation", "user-invocable")), d.rng.random() < 0.7
    d.switches[key] = value
    d.extras[key] = " " + d.rng.choice(phrases.ODD_BOOLEANS[value])


def run_on(d: Draft) -> None:
    at = d.pick("description:")
    at = max(0, min(at, len(d.entries) - 2))
    pair = d.entries[at : at + 2]
    # Only keys: running on a comment would put " # words" in the description.
    if not all(entry[:1].isalpha() for entry in pair):
        return
    # In mid-sentence, "invoices tags: a" is as likely prose as a key, so what was meant could not be known.
    if not pair[0].startswith("description:") or pair[0].rstrip()[-1] in ".!。\"'":
        d.entries[at : at + 2] = [d.rng.choice((" ", " ", "")).join(pair)]


def duplicate_key(d: Draft) -> None:
    entry = d.entries[d.pick()]
    if entry.startswith("description:") and d.rng.random() < 0.5:
        entry = "description: An older summary."
    d.entries.append(entry)


def bad_separator(d: Draft) -> None:
    at = d.pick()
    separator = d.rng.choice((":", ":", ":", ":\t", ":\u00a0", "\uff1a", " : ", " = "))
    d.entries[at] = re.sub(r"^([\w-]+): ", lambda key: key[1] + separator, d.entries[at])


def indented_key(d: Draft) -> None:
    at = d.pick()
    d.entries[at] = d.rng.choice((" ", "  ", "\t")) + d.entries[at]


def bad_nesting(d: Draft) -> None:
    if not any("\n  " in entry for entry in d.entries):
        d.entries.append(d.rng.choice(("metadata:\n  author: jo\n  team: docs", "tags:\n  - review\n  - git")))
    at = d.rng.choice([index for index, entry in enumerate(d.entries) if "\n  " in entry])
    indent = d.rng.choice(("\t", "\t", "\u00a0\u00a0", " ", "   "))
    d.entries[at] = d.entries[at].replace("\n  ", "\n" + indent, d.rng.choice((1, -1)))


def unclosed_quote(d: Draft) -> None:
    at = d.pick("description:")
    d.entries[at] = re.sub(r"""(?s)^([\w-]+:\s+(["']).*)\2$""", r"\1", d.entries[at])


def dashes_in_comment(d: Draft) -> None:
    d.entries.insert(d.pick(), d.rng.choice(("# --- settings ---", "# ----------", "# old --- remove")))


def leave_out(d: Draft, key: str) -> None:
    blank = [f"{key}:" + d.rng.choice(("", " ", ' ""'))] if key == "description" and d.rng.random() < 0.4 else []
    rest = [entry for entry in d.entries if not re.match(rf"\s*{key}\b", entry)]
    d.entries = rest + blank or ["license: MIT"]


def no_name(d: Draft) -> None:
    leave_out(d, "name")
    d.name = d.folder


def no_description(d: Draft) -> None:
    leave_out(d, "description")
    d.description = None


def before_header(d: Draft) -> None:
    d.opener = d.rng.choice(("\n", "\n\n", " ", "<!-- Generated file -->\n", "# Guide\n\n")) + d.opener


def bom(d: Draft) -> None:
    d.opener = "\ufeff" + d.opener


def bad_opener(d: Draft) -> None:
    d.opener = d.opener.replace("---\n", d.rng.choice(("--- \n", "--- \n", "---\t\n", "----\n", "---yaml\n", "")))


def bad_closer(d: Draft) -> None:
    d.closer = d.rng.choice(("--- \n", "--- \n", "---  \n", "---\t\n", "----\n", " ---\n", "--\n", "...\n", "", ""))


# Each slip, and how often it is made.
WORDING: dict[Slip, int] = {
    colon: 10,
    final_colon: 2,
    hash_word: 4,
    leading_indicator: 5,
    text_after_quote: 2,
    inner_quotes: 2,
    apostrophe: 2,
    backslash: 3,
    dashes_in_value: 2,
    odd_space_in_value: 1,
    smart_quotes: 1,
    long_description: 3,
    not_text: 2,
    unindented_wrap: 2,
    tab_wrap: 1,
    long_name: 1,
    odd_name: 2,
    number_as_name: 1,
    bad_key: 5,
    bracket_hint: 5,
    odd_boolean: 4,
}
# Slips that drop a key come first, while the keys are still recognisable.
TYPING: dict[Slip, int] = {
    no_name: 1,
    no_description: 1,
    unclosed_quote: 1,
    duplicate_key: 3,
    run_on: 2,
    bad_separator: 3,
    indented_key: 1,
    bad_nesting: 3,
    dashes_in_comment: 1,
    bad_opener: 2,
    bad_closer: 3,
    before_header: 2,
    bom: 2,
}
