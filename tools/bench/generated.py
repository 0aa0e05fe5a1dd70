"""A made-up marketplace, for the benchmarks that need a known size."""

import json
import random
import subprocess
from pathlib import Path

WORDS = ["read", "the", "schema", "then", "check", "each", "table", "and", "report", "what", "changed", "`code`"]
SKILLS_PER_PLUGIN = 20


def git(folder: Path, *arguments: str) -> None:
    identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0"]
    subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)


def prose(rng: random.Random, sections: int) -> str:
    return "\n".join(f"## Step\n\n{' '.join(rng.choices(WORDS, k=115))}\n\n```sh\nmake\n```\n" for _ in range(sections))


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def generate(folder: Path, count: int) -> list[Path]:
    """Commits skills of about 7 KB, each with three references and a script. One in 50 has a fault."""
    rng = random.Random(1)
    skills = []
    for index in range(count):
        skill = folder / "plugins" / f"kit-{index // SKILLS_PER_PLUGIN}" / "skills" / f"skill-{index}"
        description = " ".join(rng.choices(WORDS[:-1], k=30)) + (": slowly" if index % 50 == 0 else "")
        links = "".join(f"See [more](references/part-{part}.md).\n" for part in range(3))
        header = f"---\nname: {skill.name}\ndescription: {description}\nlicense: MIT\n---\n"
        write(skill / "SKILL.md", f"{header}{prose(rng, 10)}\n{links}")
        for part in range(3):
            write(skill / "references" / f"part-{part}.md", prose(rng, 8))
        write(skill / "scripts" / "run.py", "print('step')\n" * 300)
        skills.append(skill / "SKILL.md")
    names = sorted(plugin.name for plugin in (folder / "plugins").iterdir())
    for name in names:
        write(folder / "plugins" / name / ".claude-plugin" / "plugin.json", json.dumps({"name": name}))
    entries = [{"name": name, "source": f"./plugins/{name}"} for name in names]
    marketplace = {"name": "bench", "owner": {"name": "Bench"}, "plugins": entries}
    write(folder / ".claude-plugin" / "marketplace.json", json.dumps(marketplace, indent=2))
    git(folder, "init", "--quiet")
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--message=Skills")
    return skills
