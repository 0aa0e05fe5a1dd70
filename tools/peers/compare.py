#!/usr/bin/env python3
"""Runs skillcomb and other linters on the same inputs, offline and in a scratch home. Linux only.

    compare.py NAME=BINARY... [--repositories FOLDER...]

NAME is skillcomb, agnix, skillsaw or claude. The inputs are whole repositories, or else the bug reports in
reports.jsonl. Each report has a `working` tree and, if the bug is real today, a `broken` one.
"""

import argparse
import json
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

Json = Any
GIT = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]


class Finding(NamedTuple):
    severity: str
    rule: str
    message: str


def ask(binary: Path, folder: Path, *arguments: str) -> Json:
    with tempfile.TemporaryDirectory() as home:
        environment = {"HOME": home, "PATH": "/usr/bin:/bin"}
        command = ["unshare", "--map-root-user", "--net", str(binary), *arguments]
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    if not done.stdout:
        raise SystemExit(f"{binary} gave no report on {folder}: {done.stderr}")
    return json.loads(done.stdout)


def skillcomb(binary: Path, folder: Path) -> Iterator[Finding]:
    for found in ask(binary, folder, "--target", "agents", "--format", "json")["findings"]:
        yield Finding(found["severity"], found["rule"], found["message"])


def agnix(binary: Path, folder: Path) -> Iterator[Finding]:
    for found in ask(binary, folder, "--format", "json", ".")["diagnostics"]:
        yield Finding(found["level"], found["rule"], found["message"])


def skillsaw(binary: Path, folder: Path) -> Iterator[Finding]:
    # The two switches keep it from running code that a repository brings.
    for found in ask(binary, folder, "lint", "--no-custom-rules", "--no-plugins", "--format", "json", ".")[
        "violations"
    ]:
        yield Finding(found["severity"], found["rule_id"], found["message"])


def claude(binary: Path, folder: Path) -> Iterator[Finding]:
    """It validates one folder at a time: the root, each plugin below it, or else the folders of skills."""
    plugins = {path.parent for path in folder.glob("**/.claude-plugin")}
    for path in sorted(plugins or {path for path in (folder / "skills", folder / ".claude") if path.is_dir()}):
        report = ask(binary, folder, "plugin", "validate", "--json", str(path))
        for part in filter(None, [report["manifest"], *report["contents"]]):
            for severity in ("error", "warning"):
                for found in part[f"{severity}s"]:
                    yield Finding(severity, found["path"], found["message"])


LINTERS = {linter.__name__: linter for linter in (skillcomb, agnix, skillsaw, claude)}


def lint(name: str, binary: Path, folder: Path) -> list[Finding]:
    return [found for found in LINTERS[name](binary, folder) if found.severity in ("error", "warning")]


def lint_tree(name: str, binary: Path, tree: Json) -> Counter[Finding]:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch) / "notes"
        for path in [*tree["files"], *tree["links"]]:
            (root / path).parent.mkdir(parents=True, exist_ok=True)
        for path, text in tree["files"].items():
            (root / path).write_bytes(text.encode())
        for path, target in tree["links"].items():
            (root / path).symlink_to(target)
        for path in tree["executable"]:
            (root / path).chmod(0o755)
        for step in (["init"], ["add", "--all"], ["commit", "--message=Case"]):
            subprocess.run([*GIT, *step], cwd=root, check=True, capture_output=True)
        findings = lint(name, binary, root)
        return Counter(found._replace(message=found.message.replace(scratch, "")) for found in findings)


def score_reports(name: str, binary: Path) -> None:
    totals: Counter[str] = Counter()
    for line in Path(__file__).with_name("reports.jsonl").read_text().splitlines():
        report = json.loads(line)
        working = lint_tree(name, binary, report["working"])
        if "broken" in report:
            kind, counted = "broken", lint_tree(name, binary, report["broken"]) - working
        else:
            kind, counted = "working", Counter(found for found in working if found.severity == "error")
        totals[kind] += 1
        totals[f"{kind}, flagged"] += bool(counted)
        totals[f"{kind}, with an error"] += any(found.severity == "error" for found in counted)
        for found in counted:
            print(name, kind, report["id"], *found, sep="\t")
    print(name, dict(totals), sep="\t", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("linters", nargs="+", metavar="NAME=BINARY")
    parser.add_argument("--repositories", nargs="+", type=Path, default=[])
    arguments = parser.parse_args()
    for linter in arguments.linters:
        name, path = linter.split("=", 1)
        binary = Path(path).absolute()
        if not arguments.repositories:
            score_reports(name, binary)
        for folder in arguments.repositories:
            findings = lint(name, binary, folder.absolute())
            errors = Counter(found.rule for found in findings if found.severity == "error")
            warnings = len(findings) - errors.total()
            print(name, folder.name, f"{errors.total()} / {warnings}", dict(errors), sep="\t", flush=True)


if __name__ == "__main__":
    main()
