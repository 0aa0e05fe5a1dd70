"""Writes the texts of recorded cases as fuzzing seeds: seed.py FOLDER CASES.jsonl..."""

import json
import sys
from pathlib import Path

STRICT_KEYS = "\nversion: 1.0.0\nauthor: docs\nlicense: MIT\ntags: [a, b]\nstatus: beta\ncreated: 2026-01-04\n---\n"
RUNTIME_KEYS = '\nglobs:\n  - "**/*.rs"\nalwaysApply: true\n---\n'

# In the form that `invariants::repository` describes.
PLUGINS = [{"name": "one", "source": "./one"}, {"name": "two", "source": "./two", "skills": ["./skills"]}]
LOCAL_PLUGINS = [{"name": "one", "source": {"source": "local", "path": "./one"}}]
PLUGIN = {"name": "one", "version": "1.0.0", "skills": "./skills/", "agents": ["./agents/a.md"]}
MANIFESTS = {
    "af": {"name": "notes", "owner": {"name": "docs"}, "metadata": {"pluginRoot": "."}, "plugins": PLUGINS},
    "e": {"name": "notes", "plugins": LOCAL_PLUGINS},
    "bcdghij": PLUGIN,
}
HANDLER = {"type": "command", "command": 'bash "${CLAUDE_PLUGIN_ROOT}/SKILL.md" a', "timeout": 5}
SERVER = {"command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/a.js", "${user_config.a}"], "env": {"A": "b"}}
PARTS = "\0".join(
    [
        "{" + json.dumps({"hooks": {"PreToolUse": [{"matcher": "Bash|Edit", "hooks": [HANDLER]}]}}),
        "|" + json.dumps({"mcpServers": {"a": SERVER, "b": {"type": "http", "url": "https://example.com"}}}),
        "}" + json.dumps({"a": SERVER | {"extensionToLanguage": {".a": "a"}}}),
        '~description = "a"\nprompt = """b"""',
    ]
)
TREES = (f"k\0{PARTS}", "k\0l\0p\0r", "m\0y\0t\0r", "k\0Q../one/skills\0U../one/skills/a\0X../skills\0v\0W../../one")


def repositories() -> list[str]:
    manifests = [place + json.dumps(manifest) for places, manifest in MANIFESTS.items() for place in places]
    return [f"{first}\0{second}\0{tree}" for first in manifests[:3] for second in manifests for tree in TREES]


def main() -> None:
    folder = Path(sys.argv[1])
    if folder.name == "repository":
        for index, files in enumerate(repositories()):
            (folder / f"seed-{index}").write_bytes(bytes([index * 5 % 256]) + files.encode())
        return
    lines = [line for name in sys.argv[2:] for line in Path(name).read_bytes().splitlines()]
    for index, case in enumerate(map(json.loads, lines)):
        text = case.get("text", "").replace(case["folder"], "demo")
        text = text.replace("\n---\n", ("\n---\n", STRICT_KEYS, RUNTIME_KEYS)[index % 3], 1)
        choice = b"" if folder.name == "line_parsers" else bytes([index % 256])
        (folder / f"seed-{index}").write_bytes(choice + text.encode()[:500])


if __name__ == "__main__":
    main()
