#!/usr/bin/env python3
"""Records what real agents make of subagent and command files. Linux x64 only.

    LOADERS=DIR definitions.py [--check] [READER...]

Each line of tests/recordings/invoked/definitions.jsonl has a "kind" (subagent or command), the "text" of the file
ID.md, and "readings": for each reader, the description that it lists, or null if it does not list the file.
A case whose "name" differs from its ID says so, and one whose description is blank has that as "meant".
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from cases import Json
from project import Project, node
from versions import loaders

CASES = Path(__file__).resolve().parents[2] / "tests/recordings/invoked/definitions.jsonl"
CONTROL = {"id": "zz-control", "text": "---\nname: zz-control\ndescription: Always loads.\n---\nGo.\n"}

Listing = dict[str, str]  # descriptions, by name or by file stem


def claude_code(project: Project, kind: str) -> Listing:
    exe = loaders() / "claude/node_modules/@anthropic-ai/claude-code-linux-x64/claude"
    plugin = ["--plugin-dir", project.root.parent] if project.root.parent.name == "kit" else []
    reply = project.talk(
        (exe, "-p", *plugin, "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"),
        [{"type": "control_request", "request_id": "1", "request": {"subtype": "initialize"}}],
        lambda reply: reply.get("type") == "control_response",
    )["response"]["response"]
    return {
        entry["name"].removeprefix("kit:"): entry["description"]
        .removeprefix("(kit) ")
        .removesuffix(entry.get("descriptionEnding", ""))
        .replace("&lt;", "<")
        .replace("&gt;", ">")
        for entry in reply["agents" if kind == "subagent" else "commands"]
    }


def copilot(project: Project, kind: str) -> Listing:
    exe = loaders() / "copilot/node_modules/@github/copilot-linux-x64/copilot"
    noun = "agents" if kind == "subagent" else "skills"
    request = {"jsonrpc": "2.0", "id": 1, "method": f"{noun}.discover", "params": {"projectPaths": [str(project.dir)]}}
    # The offline server wants a model's address. It is never called, and loopback is down in the namespace.
    argv = ("COPILOT_MODEL=none", "COPILOT_PROVIDER_BASE_URL=http://127.0.0.1:9", exe, "--server", "--stdio")
    pipe = subprocess.PIPE
    with subprocess.Popen(project.isolated(argv), cwd=project.dir, stdin=pipe, stdout=pipe) as server:
        assert server.stdin and server.stdout
        body = json.dumps(request).encode()
        server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        server.stdin.flush()
        reply: Json = {}
        while reply.get("id") != 1:
            reply = json.loads(server.stdout.read(int(server.stdout.readline().split(b":")[1]) + 2))
        server.kill()
    return {Path(entry["path"]).stem: entry["description"] for entry in reply["result"][noun] if entry.get("path")}


def gemini(project: Project, _kind: str) -> Listing:
    module = loaders() / "gemini/node_modules/@google/gemini-cli-core/dist/src/agents/agentLoader.js"
    code = f"""const loader = await import({json.dumps(str(module))});
        const {{agents}} = await loader.loadAgentsFromDirectory({json.dumps(str(project.root))});
        process.stdout.write(JSON.stringify(agents.map(agent => [agent.metadata.filePath, agent.description])))"""
    listed = json.loads(project.run(node(), "--input-type=module", "-e", code)[0])
    return {Path(path).stem: description for path, description in listed}


def opencode(project: Project, kind: str) -> Listing:
    exe = loaders() / "opencode/node_modules/opencode-linux-x64/bin/opencode"
    config = json.loads(project.run(exe, "debug", "config", "--pure")[0] or "{}")
    entries = config.get("agent" if kind == "subagent" else "command", {})
    return {name: entry.get("description", "") for name, entry in entries.items()}


# For each reader: how to ask it, and its folder for each kind.
READERS: dict[str, tuple[Callable[[Project, str], Listing], dict[str, str]]] = {
    "claude-code/project": (claude_code, {"subagent": ".claude/agents", "command": ".claude/commands"}),
    "claude-code/install": (claude_code, {"subagent": "kit/agents", "command": "kit/commands"}),
    "copilot/project": (copilot, {"subagent": ".github/agents", "command": ".claude/commands"}),
    "gemini/project": (gemini, {"subagent": ".gemini/agents"}),
    "opencode/project": (opencode, {"subagent": ".opencode/agents", "command": ".opencode/commands"}),
}


def read(reader: str, kind: str, cases: list[Json]) -> list[str | None]:
    probe, folders = READERS[reader]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        (Path(scratch) / "project" / folders[kind]).mkdir(parents=True)
        project = Project(Path(scratch).resolve(), folders[kind], [])
        for case in [*cases, CONTROL]:
            (project.root / f"{case['id']}.md").write_bytes(case["text"].encode())
        listing = probe(project, kind)
    if listing.get(CONTROL["id"]) == "Always loads.":
        return [listing.get(case["id"], listing.get(case.get("name", ""))) for case in cases]
    if not cases:
        sys.exit(f"{reader} did not list a valid {kind}")
    # One bad file can stop a reader altogether. Halving the batch finds it.
    if len(cases) == 1:
        print(f"{reader} lists no {kind} at all beside {cases[0]['id']}", file=sys.stderr)
        return [None]
    return read(reader, kind, cases[: len(cases) // 2]) + read(reader, kind, cases[len(cases) // 2 :])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--check", action="store_true", help="write nothing, and exit 1 on drift")
    parser.add_argument("readers", nargs="*", metavar="READER", help=f"by default all of: {', '.join(READERS)}")
    args = parser.parse_args()
    cases = [json.loads(line) for line in CASES.read_text().splitlines()]
    drifted = 0
    for reader in args.readers or READERS:
        for kind in READERS[reader][1]:
            read(reader, kind, [])
            batch = [case for case in cases if case["kind"] == kind]
            for case, now in zip(batch, read(reader, kind, batch), strict=True):
                readings = case.setdefault("readings", {})
                if readings.get(reader, now) != now:
                    drifted += 1
                    print(f"{case['id']}: {reader} read {readings[reader]!r}, and now {now!r}")
                readings[reader] = now
    if args.check:
        sys.exit(1 if drifted else 0)
    CASES.write_text("".join(json.dumps(case) + "\n" for case in cases))


if __name__ == "__main__":
    main()
