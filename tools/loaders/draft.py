"""A skill on its way from what the author means to what they type."""

import textwrap
from dataclasses import dataclass, field
from random import Random

BLOCKS = (">", ">-", ">+", "|", "|-", "|+")


@dataclass
class Draft:
    rng: Random
    serial: int
    folder: str
    name: str
    description: str | None
    body: str
    style: str  # of the description: "" for plain, a quote mark, or one of BLOCKS
    escape: bool = True  # whether the author escapes what the quotes need
    width: int | None = None
    indent: str = "  "
    own_line: bool = False
    switches: dict[str, bool] = field(default_factory=dict)
    extras: dict[str, str] = field(default_factory=dict)
    entries: list[str] = field(default_factory=list)  # the typed keys and comments, some of several lines
    opener: str = "---\n"
    closer: str = "---\n"
    newline: str = "\n"

    def add(self, sentence: str) -> None:
        """Puts a sentence in the description, after the first or at the end."""
        head, stop, tail = (self.description or "").partition(". ")
        middle = stop and self.rng.random() < 0.5
        self.description = f"{head}. {sentence} {tail}" if middle else f"{head}{stop}{tail} {sentence}"

    def typed_description(self) -> str:
        """What follows `description:`."""
        text = self.description or ""
        if self.escape and self.style == '"':
            text = text.replace("\\", "\\\\").replace('"', '\\"')
        if self.escape and self.style == "'":
            text = text.replace("'", "''")
        lines = [text]
        if self.width:
            lines = textwrap.wrap(text, self.width, expand_tabs=False, break_long_words=False, break_on_hyphens=False)
        next_line = "\n" + self.indent
        text = next_line.join(lines)
        if self.style in BLOCKS:
            return f" {self.style}{next_line}{text}"
        return f"{next_line if self.own_line else ' '}{self.style}{text}{self.style}"

    def pick(self, prefix: str = "") -> int:
        """The index of an entry that starts with `prefix`, or failing that of any entry."""
        matches = [index for index, entry in enumerate(self.entries) if entry.startswith(prefix)]
        return self.rng.choice(matches or range(len(self.entries)))

    def text(self) -> str:
        header = "".join(entry + "\n" for entry in self.entries)
        return f"{self.opener}{header}{self.closer}{self.body}".replace("\n", self.newline)

    def meant(self) -> dict[str, str | bool | None]:
        return {"name": self.name, "description": self.description, **self.switches}
