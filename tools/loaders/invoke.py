#!/usr/bin/env python3
"""Records what real agents do when a skill is used, with a mock model. Linux x64 only.

    LOADERS=DIR invoke.py [--check] [--only REGEX] [--keep FOLDER]

Each line of tests/recordings/invoked/cases.jsonl is a small repository ("files", "executable"), an "agent" that
installs it as a plugin or opens it, a "prompt", the tool "calls" that the model then makes, and a "sign": a pattern
that the requests match only if all went as the author meant or, with "sign_is_bad", only if it did not. The
answer is "works", and "rule" is the rule that reports the case if it does not.

The cases' hooks and commands do run, so they are only ever this project's own. Everything happens in a network
namespace that has nothing but loopback, with an empty environment and a scratch HOME.
"""

import argparse
import fcntl
import json
import os
import re
import socket
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from mock_model import Json, mock_model
from project import CODEX_CONFIG, QUIET, node
from versions import loaders

CASES = Path(__file__).resolve().parents[2] / "tests/recordings/invoked/cases.jsonl"
SIOCSIFFLAGS, IFF_UP = 0x8914, 1


class Session:
    def __init__(self, scratch: Path, case: Json, url: str) -> None:
        self.case, self.url, self.home, self.tree = case, url, scratch / "home", scratch / "tree"
        self.is_plugin = any(path.endswith("plugin.json") for path in case["files"])
        self.cwd = scratch / "work" if self.is_plugin else self.tree
        self.log = ""
        for folder in (self.home / ".codex", self.cwd):
            folder.mkdir(parents=True)
        for name, text in case["files"].items():
            (self.tree / name).parent.mkdir(parents=True, exist_ok=True)
            (self.tree / name).write_bytes(text.encode())
            (self.tree / name).chmod(0o755 if name in case.get("executable", []) else 0o644)
        self.run("git", "init", "-q", ".")

    def run(self, *argv: object) -> None:
        env = dict(pair.split("=") for pair in QUIET) | {
            "HOME": str(self.home),
            "PATH": f"{node().parent}:/usr/bin:/bin",
            "SHELL": "/bin/bash",
            "ANTHROPIC_BASE_URL": self.url,
            "ANTHROPIC_API_KEY": "mock",
        }
        done = subprocess.run(list(map(str, argv)), cwd=self.cwd, env=env, input=b"", capture_output=True, timeout=300)
        self.log += (done.stdout + done.stderr).decode(errors="replace")


def claude_code(session: Session) -> None:
    exe = loaders() / "claude/node_modules/@anthropic-ai/claude-code-linux-x64/claude"
    plugin = ["--plugin-dir", session.tree] if session.is_plugin else []
    allowed = [f"--allowedTools={tool}" for tool in session.case.get("allowed", [])]
    session.run(exe, "-p", session.case["prompt"], "--permission-mode", "default", *plugin, *allowed)


def codex(session: Session) -> None:
    exe = loaders() / "codex/node_modules/@openai/codex-linux-x64/vendor/x86_64-unknown-linux-musl/bin/codex"
    provider = f'[model_providers.mock]\nname = "mock"\nbase_url = "{session.url}/v1"\nwire_api = "responses"\n'
    (session.home / ".codex/config.toml").write_text(f'model_provider = "mock"\n{CODEX_CONFIG}{provider}')
    if session.is_plugin:
        session.run(exe, "plugin", "marketplace", "add", session.tree)
        session.run(exe, "plugin", "add", "kit@shelf")
    session.run(exe, "exec", session.case["prompt"])


AGENTS = {"claude-code": claude_code, "codex": codex}


def works(case: Json, keep: Path | None) -> bool:
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        mock_model(case.get("calls", [])) as (url, requests),
    ):
        session = Session(Path(scratch).resolve(), case, url)
        AGENTS[case["agent"]](session)
    if keep:
        (keep / f"{case['id']}.json").write_text(json.dumps({"log": session.log, "requests": requests}, indent=1))
    if case.get("sign_is_bad") and not requests:
        sys.exit(f"{case['id']}: the model was never asked: {session.log}")
    return bool(re.search(case["sign"], json.dumps(requests))) != bool(case.get("sign_is_bad"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--check", action="store_true", help="write nothing, and exit 1 on drift")
    parser.add_argument("--only", default="", metavar="REGEX", help="the ids of the cases to run")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep each case's output and requests here")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if not args.isolated:
        unshare = ["unshare", "-n" if os.getuid() == 0 else "-rn"]
        os.execvp("unshare", [*unshare, sys.executable, *sys.argv, "--isolated"])
    if [name for _, name in socket.if_nameindex() if name.startswith(("eth", "en", "wl"))]:
        sys.exit("this is not an empty network namespace")
    with socket.socket() as handle:
        fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))

    cases = [json.loads(line) for line in CASES.read_text().splitlines()]
    drifted = 0
    for case in cases:
        if re.search(args.only, case["id"]):
            was, case["works"] = case.get("works"), works(case, args.keep)
            drifted += was != case["works"]
            print(
                case["id"], "works" if case["works"] else "fails", "" if was == case["works"] else "(new)", flush=True
            )
    if args.check:
        sys.exit(1 if drifted else 0)
    CASES.write_text("".join(json.dumps(case) + "\n" for case in cases))


if __name__ == "__main__":
    main()
