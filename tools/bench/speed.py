#!/usr/bin/env python3
"""Measures skillcomb beside the floor and its peers, and prints each ratio with its goal.

    speed.py --binary target/release/skillcomb CORPUS
    speed.py --binary target/release/skillcomb --generate 2500

Needs hyperfine and rg on the PATH. agnix and skilo are measured too if they are there.
"""

import argparse
import json
import os
import random
import shlex
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

FLOOR = "rg --hidden -g SKILL.md -c zzzzqq ."
PEERS = {"agnix": "agnix --format json .", "skilo": "skilo --format json lint ."}
WORDS = ["read", "the", "schema", "then", "check", "each", "table", "and", "report", "what", "changed", "`code`"]
# The commands take turns, so that a slow spell of the machine costs them all alike.
ROUNDS = 7


def generate(folder: Path, count: int) -> None:
    """Skills of about 7 KB with a dozen files each, as in public repositories. One in 50 has a fault."""
    rng = random.Random(1)
    for index in range(count):
        skill = folder / f"repository-{index % 15}" / "skills" / f"skill-{index}"
        (skill / "references").mkdir(parents=True)
        for part in range(14):
            (skill / "references" / f"part-{part}.md").touch()
        description = " ".join(rng.choices(WORDS[:-1], k=30)) + (": slowly" if index % 50 == 0 else "")
        prose = (" ".join(rng.choices(WORDS, k=115)) for _ in range(10))
        sections = (f"## Step\n\n{text}\n\n```sh\nmake\n```\n" for text in prose)
        header = f"---\nname: {skill.name}\ndescription: {description}\nlicense: MIT\n---\n"
        (skill / "SKILL.md").write_text(header + "\n".join(sections) + "\nSee [more](references/part-1.md).\n")


def times(folder: Path, *commands: str, runs: int = 8) -> list[float]:
    """The median seconds of each command."""
    samples: list[list[float]] = [[] for _ in commands]
    with tempfile.NamedTemporaryFile() as report:
        for _ in range(ROUNDS):
            options = ["-N", "-i", "--warmup=1", f"--runs={runs}", f"--export-json={report.name}"]
            subprocess.run(["hyperfine", *options, *commands], cwd=folder, check=True, capture_output=True)
            for taken, result in zip(samples, json.loads(Path(report.name).read_text())["results"], strict=True):
                taken += result["times"]
    return [statistics.median(taken) for taken in samples]


def peak_megabytes(folder: Path, command: str) -> float:
    process = subprocess.Popen(shlex.split(command), cwd=folder, stdout=subprocess.DEVNULL)
    return os.wait4(process.pid, 0)[2].ru_maxrss / 1024


def row(what: str, pair: list[float], goal: str) -> None:
    first, second = pair
    print(f"| {what} | {first * 1000:.1f} ms / {second * 1000:.1f} ms | {first / second:.2f} | {goal} |", flush=True)


def measure(ours: str, corpus: Path, scratch: Path) -> None:
    skills = sorted(path for path in corpus.rglob("SKILL.md") if path.is_file() and not path.is_symlink())
    print(f"{len(skills)} skills\n\n| Ratio | Times | Reached | Goal |\n|---|---|--:|---|")
    alone = scratch / "alone"
    for index, skill in enumerate(skills):
        (alone / str(index) / skill.parent.name).mkdir(parents=True)
        shutil.copy(skill, alone / str(index) / skill.parent.name)
    row("skills alone: ours / floor", times(alone, ours, FLOOR), goal="")
    for peer, goal in (("agnix", "10 or more"), ("skilo", "1 or more")):
        if shutil.which(peer):
            row(f"skills alone: {peer} / ours", times(alone, PEERS[peer], ours, runs=4), goal=goal)

    one = shlex.quote(str(skills[len(skills) // 2].relative_to(corpus)))
    whole, floor, single, serial, parallel = times(
        corpus, ours, FLOOR, f"{ours} {one}", f"{ours} --threads 1", f"{ours} --threads 2"
    )
    row("corpus: ours / floor", [whole, floor], "1.5 or less")
    row("one skill / corpus", [single, whole], "0.1 or less")
    row("1 thread / 2 threads", [serial, parallel], "1.7 or more")

    for copy in range(10):
        shutil.copytree(corpus, scratch / "ten" / str(copy), symlinks=True)
    row("ten copies / one", times(scratch / "ten", ours, f"{ours} 0", runs=2), goal="11 or less")
    print(f"| ten copies: peak memory | | {peak_megabytes(scratch / 'ten', ours):.0f} MB | under 150 MB |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--binary", type=Path, required=True, help="a release build")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("corpus", type=Path, nargs="?", help="a folder of repositories")
    source.add_argument("--generate", type=int, metavar="SKILLS", help="make up a corpus of this size")
    args = parser.parse_args()
    if missing := [tool for tool in ("hyperfine", "rg", args.binary.resolve()) if not shutil.which(tool)]:
        parser.error(f"cannot run {missing[0]}")
    with tempfile.TemporaryDirectory(prefix="skillcomb-bench-") as name:
        corpus = (args.corpus or Path(name) / "generated").resolve()
        if args.generate:
            generate(corpus, args.generate)
        measure(f"{shlex.quote(str(args.binary.resolve()))} --target agents --format json", corpus, Path(name))


if __name__ == "__main__":
    main()
