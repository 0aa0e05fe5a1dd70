#!/usr/bin/env python3
"""Measures skillcomb beside ripgrep, its peer and itself, as ratios within one run.

    speed.py --binary target/release/skillcomb [--copies FOLDER] [REPOSITORY...]

Needs Linux, git and rg. agnix is measured too if it is on the PATH. The rows that need a known size use 2,500 made-up
skills. The repositories are not changed.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from editor import Editor
from generated import generate, git

FLOOR = ["rg", "--hidden", "--glob=!.git", "--count", "zzzzqq", "."]
PEER = ["agnix", "--format", "json", "."]
SKILLS = 2500
KEYSTROKES = 10_000
# The hook is measured on the repositories with more skills than this.
MANY_SKILLS = 250


def times(folder: Path, *commands: list[str], rounds: int = 11) -> list[float]:
    """The median seconds of each command. They take turns, so that a slow spell of the machine costs all alike."""
    samples: list[list[float]] = [[] for _ in commands]
    for _ in range(1 + rounds):
        for taken, command in zip(samples, commands, strict=True):
            began = time.perf_counter()
            done = subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
            taken.append(time.perf_counter() - began)
            if done.returncode not in (0, 1):
                raise SystemExit(f"{command[0]} failed in {folder}: {done.stderr.decode()[:500]}")
    return [statistics.median(taken[1:]) for taken in samples]


def peak_megabytes(folder: Path, command: list[str]) -> float:
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    return os.wait4(process.pid, 0)[2].ru_maxrss / 1024


def row(what: str, first: float, second: float) -> None:
    print(f"| {what} | {first * 1000:.1f} ms / {second * 1000:.1f} ms | {first / second:.2f} |", flush=True)


def measure_real(binary: str, repositories: list[Path]) -> None:
    check = [binary, "--format=json", "--target=agents"]
    everywhere = [binary, "--format=json", "--target=everywhere"]
    previews = [[binary, "--diff", "--target=agents"], [binary, "enable", "claude-code,codex,copilot", "--diff"]]
    commands = [check, FLOOR, everywhere, [*check, "--threads=1"], [*check, "--threads=2"], *previews]
    each = [times(repository, *commands, rounds=5) for repository in repositories]
    for repository, (ours, floor, *_) in zip(repositories, each, strict=True):
        row(f"{repository.name}: check / ripgrep", ours, floor)
    ours, floor, widest, serial, parallel, fix, enable = (sum(column) for column in zip(*each, strict=True))
    row("all repositories: check / ripgrep", ours, floor)
    row("all repositories: everywhere / agents", widest, ours)
    row("all repositories: one thread / two", serial, parallel)
    row("all repositories: --diff / check", fix, ours)
    row("all repositories: enable --diff / check", enable, ours)
    if shutil.which(PEER[0]):
        pairs = [times(repository, PEER, check, rounds=1) for repository in repositories]
        row("all repositories: agnix / check", sum(pair[0] for pair in pairs), sum(pair[1] for pair in pairs))


def measure_change(binary: str, repository: Path, scratch: Path) -> None:
    """Times the hook and a pull request's check on a copy of the repository, after an edit of one skill's body."""
    files = (file.relative_to(repository) for file in repository.rglob("SKILL.md") if not file.is_symlink())
    skills = sorted(file for file in files if not file.parts[0].startswith("."))
    if len(skills) <= MANY_SKILLS:
        return
    root, skill = scratch / "changed" / repository.name, skills[len(skills) // 2]
    shutil.copytree(repository, root, symlinks=True, ignore=shutil.ignore_patterns(".git"))
    for step in (["init"], ["add", "--all"], ["commit", "--message=Base"], ["repack", "-d"]):
        git(root, *step)
    with (root / skill).open("a") as file:
        file.write("\nCheck the result.\n")
    git(root, "add", "--all")
    check = [binary, "--format=json", "--target=agents"]
    pull_request = [binary, "--format=github", "--target=agents", "--changed-since=HEAD"]
    full, on_commit, on_push = times(root, check, [*check, "--pre-commit", str(skill)], pull_request, rounds=5)
    row(f"{repository.name}: hook on one skill / check", on_commit, full)
    row(f"{repository.name}: pull request on one skill / check", on_push, full)


def measure_copies(binary: str, folder: Path, ten: Path) -> None:
    """Each copy is a repository of its own."""
    check, ignore = [binary, "--format=json"], shutil.ignore_patterns(".git")
    for copy in range(10):
        shutil.copytree(folder, ten / str(copy), symlinks=True, ignore=ignore)
        (ten / str(copy) / ".git").mkdir()
    row(f"{folder.name}: ten copies / one", *times(ten, check, [*check, "0"], rounds=3))
    print(f"| {folder.name}: peak memory of ten copies | {peak_megabytes(ten, check):.0f} MB | |")


def measure_editor(binary: str, root: Path, skill: Path, full_check: float) -> None:
    editor = Editor(binary, root)
    editor.open(skill)
    # In the name, the description and the body.
    places = [(1, 8), (2, 20), (7, 0)]
    seconds, memory = [], []
    for index in range(KEYSTROKES // 2):
        seconds += editor.type_and_erase(skill, *places[index % len(places)])
        if index % 500 == 499:
            memory.append(editor.megabytes())
    editor.close()
    row("keystroke, 99th percentile / check", statistics.quantiles(seconds, n=100)[98], full_check)
    print(f"| server after 1,000 and {KEYSTROKES:,} keystrokes | {memory[0]:.0f} MB, {memory[-1]:.0f} MB | |")


def measure_generated(binary: str, scratch: Path) -> None:
    root, check = scratch / "generated", [binary, "--format=json"]
    skill = generate(root, SKILLS)[SKILLS // 2 + 1]
    skill.write_text(skill.read_text().replace("description: ", "description: Now "))
    git(root, "add", "--all")
    hook = [*check, "--pre-commit", str(skill.relative_to(root))]
    full, on_commit, changes = times(root, check, hook, [binary, "changes", "HEAD"])
    row("hook on one skill / check", on_commit, full)
    row("changes / check", changes, full)
    measure_editor(binary, root, skill, full)
    measure_copies(binary, root, scratch / "ten")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--binary", type=Path, required=True, help="a release build")
    parser.add_argument("repositories", type=Path, nargs="*", metavar="REPOSITORY", help="a whole checkout")
    parser.add_argument("--copies", type=Path, metavar="FOLDER", help="also measure ten copies of this folder")
    args = parser.parse_args()
    binary = str(args.binary.resolve())
    if missing := [tool for tool in ("git", "rg", binary) if not shutil.which(tool)]:
        parser.error(f"cannot run {missing[0]}")
    print("| Ratio | Times | Value |\n|---|---|--:|")
    if args.repositories:
        measure_real(binary, args.repositories)
    with tempfile.TemporaryDirectory(prefix="skillcomb-bench-") as name:
        scratch = Path(name).resolve()
        for repository in args.repositories:
            measure_change(binary, repository, scratch)
        measure_generated(binary, scratch)
        if args.copies:
            measure_copies(binary, args.copies, scratch / "copies")


if __name__ == "__main__":
    main()
