#!/usr/bin/env python3
"""Runs skillcomb on hostile input, under 1 GiB of memory and 10 seconds, at a tenth of the size and at full size.

    hostile.py --binary target/release/skillcomb [CASE...]

Exits 1 if a run breaks a limit, is incomplete, loses the finding of the ordinary skill beside it, or takes more than
15 times as long at full size. Linux only.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from generated import git

HEAD = "---\nname: bad\ndescription: Tidies notes.\n"
BODY = HEAD + "---\n"
MEGA = 1_000_000
# A shorter run is mostly noise, so its growth is not judged.
LEAST_JUDGED_SECONDS = 0.3
MAX_GROWTH = 15
MARKETPLACE = ".claude-plugin/marketplace.json"
SHELF = '{"name": "shelf", "owner": {"name": "Docs"}, "plugins": ['
EVERY_TARGET = "everywhere,strict,forgiving,skills-ref,claude-upload"
CONFIG = '[rules]\nunmentioned-file = "warning"\nlink-leaves-skill = "warning"\ntoo-many-tokens = "warning"\n'

Build = Callable[[Path, float], None]


def put(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def repeated(before: str, unit: str, size: int, after: str = "\n", file: str = "bad/SKILL.md") -> Build:
    """`unit` over and over, with `{n}` counting, to `size` bytes."""

    def build(root: Path, scale: float) -> None:
        count = int(size * scale) // len(unit.replace("{n}", "999999").encode())
        middle = "".join(unit.replace("{n}", str(n)) for n in range(count)) if "{n}" in unit else unit * count
        put(root / "bad/SKILL.md", BODY + "See [more](page.md).\n")
        put(root / file, before + middle + after)
        put(root / "bad/real.md", "")

    return build


def in_header(before: str, unit: str, size: int = 250_000) -> Build:
    return repeated(HEAD + before, unit, size, "\n---\nBody\n")


def gigabyte(root: Path, scale: float) -> None:
    put(root / "bad/SKILL.md", BODY)
    os.truncate(root / "bad/SKILL.md", int(scale * (1 << 30)))


def alias_bomb(root: Path, scale: float) -> None:
    levels = (f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(int(300 * scale)))
    put(root / "bad/SKILL.md", f"{HEAD}a0: &a0 [x]\n{''.join(levels)}---\nBody\n")


def namesakes(root: Path, scale: float) -> None:
    for index in range(int(20_000 * scale)):
        put(root / f".claude/skills/s{index}/SKILL.md", BODY + "Body\n")


def deep_folders(root: Path, scale: float) -> None:
    for _ in range(int(1000 * scale)):
        (root := root / "d").mkdir()
        (root / "SKILL.md").write_text(BODY + "See `references/a.md`.\n")


def link_maze(root: Path, scale: float) -> None:
    count = int(3000 * scale)
    for index in range(count):
        put(root / f"skills/s{index}/SKILL.md", BODY + "Body\n")
        for step in (1, 2):
            (root / f"skills/s{index}/next{step}").symlink_to(f"../s{(index + step) % count}")


def house_pattern(root: Path, scale: float) -> None:
    in_header("license: ", "a")(root, scale)
    put(root / "skillcomb.toml", 'exclude = ["*a*a*a*a*a*a*a*a*b"]\n[house.patterns]\nlicense = "(a*)*(a|aa){200}b"\n')


def wide_tables(root: Path, scale: float) -> None:
    table = "|a" * 500 + "\n" + "|-" * 500 + "\n" + "x\n" * 500 + "\n"
    put(root / "bad/SKILL.md", BODY + "[a](b.md)\n\n" + table * int(2000 * scale) + "[c]: d\n")


def nested(opener: str, middle: str, closer: str, count: int) -> Build:
    def build(root: Path, scale: float) -> None:
        times = int(count * scale)
        put(root / "bad/SKILL.md", BODY + opener * times + middle + closer * times + "[a](b.md)\n")

    return build


def chain_of_pages(root: Path, scale: float) -> None:
    put(root / "bad/SKILL.md", BODY + "[a](f0.md)\n")
    for index in range(int(9000 * scale)):
        put(root / f"bad/f{index}.md", f"# Page\n[next](f{index + 1}.md#page) [first](f0.md#gone)\n")


def gigabyte_script(root: Path, scale: float) -> None:
    put(root / "bad/SKILL.md", BODY + "Run `run.sh`.\n")
    put(root / "bad/run.sh", "echo\n" * 9999)
    os.truncate(root / "bad/run.sh", int(scale * (1 << 30)))


def marketplace(own_folders: bool) -> Build:
    """Many entries, each with a skill: in a folder of its own, or all from one source."""

    def build(root: Path, scale: float) -> None:
        entries = []
        for index in range(int(4000 * scale)):
            source = f"./plugins/p{index}" if own_folders else "."
            put(root / source / f"skills/s{index}/SKILL.md", BODY.replace("bad", f"s{index}") + "Body\n")
            entries.append(json.dumps({"name": f"p{index}", "source": f"{source}/", "skills": [f"./skills/s{index}"]}))
        put(root / MARKETPLACE, SHELF + ",\n".join(entries) + "]}")

    return build


def looping_paths(root: Path, scale: float) -> None:
    put(root / "skills/bad/SKILL.md", BODY + "Body\n")
    (root / "loop").symlink_to(".")
    (root / "knot").symlink_to("knot")
    paths = [f"./{'loop/' * (index % 60)}{('skills', 'knot')[index % 2]}" for index in range(int(5000 * scale))]
    put(root / ".claude-plugin/plugin.json", json.dumps({"name": "kit", "skills": paths}))


def overrides(root: Path, scale: float) -> None:
    count = int(4000 * scale)
    put(root / "skillcomb.toml", "".join(f'[[overrides]]\npaths = ["s/s{index}"]\n' for index in range(count)))
    for index in range(count):
        put(root / f"s/s{index}/SKILL.md", BODY.replace("bad", f"s{index}") + "Body\n")


def moved_namesakes(root: Path, scale: float) -> None:
    namesakes(root, scale / 4)
    commit(root)
    (root / ".claude").rename(root / ".agents")


def changed_powers(root: Path, scale: float) -> None:
    for tool in ("Old", "New"):
        tools = "".join(f"  - {tool}{index}(a:*)\n" for index in range(int(9000 * scale)))
        commands = "".join(f"!`{tool} {index}`\n" for index in range(int(200_000 * scale)))
        put(root / "skills/bad/SKILL.md", f"{HEAD}allowed-tools:\n{tools}---\n{commands}")
        if tool == "Old":
            commit(root)


def commit(root: Path) -> None:
    """Makes a base for `changes`, at which the ordinary skill is not there yet."""
    git(root, "init", "--quiet")
    git(root, "add", "--all", "--", ".", ":!.github")
    git(root, "commit", "--quiet", "--message=Base")


CASES: dict[str, Build] = {
    "gigabyte-file": gigabyte,
    "long-line": repeated(BODY, "word ", 8 * MEGA),
    "long-header-line": in_header("x: ", "word ", 8 * MEGA),
    "unclosed-header": repeated(HEAD, "key: value\n", 8 * MEGA),
    "blank-lines": repeated("", "\n", 8 * MEGA, BODY),
    "links": repeated(BODY, "[](a.b) ", 8 * MEGA),
    "distinct-links": repeated(BODY, "[a]({n}.md)\n", 8 * MEGA),
    "wrong-case-links": repeated(BODY, "[a](REAL.md) ", 8 * MEGA),
    "link-definitions": repeated(BODY, "[{n}]: a.md\n", 8 * MEGA),
    "open-brackets": repeated(BODY, "[", 8 * MEGA, "[a](b.md)\n"),
    "close-brackets": repeated(BODY, "]:", 8 * MEGA),
    "half-links": repeated(BODY, "[a](", 8 * MEGA),
    "emphasis": repeated(BODY + "[a](b.md)", "*a _", 8 * MEGA),
    "quotes": repeated(BODY + "[a](b.md)\n", ">", 8 * MEGA),
    "many-quotes": repeated(BODY + "[a](b.md)\n", ">" * 499 + "\n\n", 8 * MEGA),
    "fences": repeated(BODY, "```\n", 8 * MEGA, "```x\n"),
    "bundled-paths": repeated(BODY, "`references/{n}.md` ", 8 * MEGA),
    "home-paths": repeated(BODY, " /home/kim{n}/a", 8 * MEGA),
    "hidden-text": repeated(BODY, "a\u202e", 8 * MEGA),
    "near-credentials": repeated(BODY, "sk-ant-", 8 * MEGA),
    "credentials": repeated(BODY, " AKIA" + "Q7W2ZP3L9XRB4NC8", 8 * MEGA),
    "conflicts": repeated(BODY, "<<<<<<< a\n=======\n>>>>>>> b\n", 8 * MEGA),
    "suppressions": repeated(BODY, "<!-- skillcomb: ignore broken-link --> [a](b.md) ", 8 * MEGA),
    "nuls": repeated(BODY, "\0", 8 * MEGA),
    "nuls-in-header": in_header("x: ", "\0"),
    "alias-bomb": alias_bomb,
    "deep-nesting": in_header("x: ", "["),
    "100000-keys": in_header("", "k{n}: v\n", 1_100_000),
    "keys": in_header("", "k{n}: v\n"),
    "repeated-keys": in_header("", "k: v\n"),
    "colons": in_header("", "k{n}: a: b\n"),
    "colons-on-a-line": in_header("x: ", "a: "),
    "open-quotes": in_header("", 'k{n}: "a\n'),
    "aliases": in_header("", "k{n}: *a{n}\n"),
    "stray-lines": in_header("x: y\n", "stray\n"),
    "tabs": in_header("x:\n", "\t- a\n\n"),
    "commas": in_header("tags: [", ","),
    "metadata": in_header("metadata:\n", "  k{n}: 1\n"),
    "globs": in_header("globs:\n", '  - "**/{a,b}*{n}*/**/*x"\n'),
    "house-pattern": house_pattern,
    "namesakes": namesakes,
    "deep-folders": deep_folders,
    "link-maze": link_maze,
    "wide-tables": wide_tables,
    "lazy-quote": nested(">", "x\n", "y\n", 2 * MEGA),
    "nested-images": nested("![", "x", "](<a.md>)", 700_000),
    "dashes": in_header("x: ", "--- "),
    "gitignore": repeated("", "**/*a{n}*/b?\n", 5 * MEGA, file=".gitignore"),
    "gitignore-below-limit": repeated("", "**/*a{n}*/b?\n", 250_000, file=".gitignore"),
    "overrides": overrides,
    "page-links": repeated("", "[a]({n}.md#b)\n", 8 * MEGA, file="bad/page.md"),
    "page-anchors": repeated("", "# Same\n[a](#same-{n}x)\n", 8 * MEGA, file="bad/page.md"),
    "chain-of-pages": chain_of_pages,
    "script-credentials": repeated("", " AKIA" + "Q7W2ZP3L9XRB4NC8", 8 * MEGA, file="bad/run.sh"),
    "gigabyte-script": gigabyte_script,
    "load-time-commands": repeated(BODY, " !`a{n} $B`", 8 * MEGA),
    "deep-manifest": repeated("", "[", MEGA, file=MARKETPLACE),
    "huge-manifest": repeated(SHELF, "1,", 60 * MEGA, "1]}", file=MARKETPLACE),
    "missing-sources": repeated(SHELF, '{"name": "p{n}", "source": "./p{n}"},', MEGA, "{}]}", file=MARKETPLACE),
    "many-plugins": marketplace(own_folders=True),
    "shared-source": marketplace(own_folders=False),
    "looping-paths": looping_paths,
    "changes-moved": moved_namesakes,
    "changes-powers": changed_powers,
}


def cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


def trial(binary: Path, build: Build, scale: float) -> tuple[float, str]:
    """The seconds taken, and what went wrong."""
    root = Path(tempfile.mkdtemp(prefix="skillcomb-hostile-"))
    try:
        put(root / "skillcomb.toml", CONFIG)
        put(root / ".github/skills/witness/SKILL.md", "---\nname: witness\ndescription: Use when: asked.\n---\nBody\n")
        build(root, scale)
        started = time.monotonic()
        if (root / ".git").exists():
            command, status, witness = [str(binary), "changes", "HEAD"], 0, b"witness/SKILL.md"
        else:
            command, status, witness = (
                [str(binary), "--target", EVERY_TARGET, "--threads=2"],
                1,
                b"witness/SKILL.md:3:22",
            )
        done = subprocess.run(command, cwd=root, capture_output=True, timeout=10, preexec_fn=cap_memory)
        # A file that is too large to search makes the run incomplete.
        status = 2 if build is gigabyte_script else status
        whole = done.returncode == status and witness in done.stdout
        return time.monotonic() - started, "" if whole else f"exit {done.returncode} {done.stderr[:100]!r}"
    except subprocess.TimeoutExpired:
        return 10, "timed out"
    finally:
        # Python's own removal recurses, and gives up on a deep tree.
        subprocess.run(["rm", "-rf", root], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--binary", type=Path, required=True, help="a release build")
    parser.add_argument("cases", nargs="*", default=list(CASES), metavar="CASE")
    args = parser.parse_args()
    failed = False
    for name in args.cases:
        (tenth, early), (full, late) = (trial(args.binary.resolve(), CASES[name], scale) for scale in (0.1, 1))
        steep = "grows too fast" if full > max(LEAST_JUDGED_SECONDS, MAX_GROWTH * tenth) else ""
        print(f"{name:<24}{tenth:7.3f} s{full:7.3f} s{full / tenth:6.1f}x  {early or late or steep}", flush=True)
        failed |= bool(early or late or steep)
    sys.exit(failed)


if __name__ == "__main__":
    main()
