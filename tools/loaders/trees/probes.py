"""How each real agent is asked what it gets from a repository."""

import json
import os
import shutil
from pathlib import Path

from cases import Json
from visit import LOADERS, NODE, URL, Failed, Visit, marketplace

CLAUDE = LOADERS / "claude/node_modules/@anthropic-ai/claude-code-linux-x64/claude"
CODEX = LOADERS / "codex/node_modules/@openai/codex-linux-x64/vendor/x86_64-unknown-linux-musl/bin/codex"
COPILOT = LOADERS / "copilot/node_modules/@github/copilot-linux-x64/copilot"
OPENCODE = LOADERS / "opencode/node_modules/opencode-linux-x64/bin/opencode"
GEMINI_CLI = LOADERS / "gemini-cli/node_modules/@google/gemini-cli/bundle/gemini.js"
GEMINI_CORE = LOADERS / "gemini/node_modules/@google/gemini-cli-core/dist/src"
# `gemini skills list` prints prose, so its skill manager is asked directly.
GEMINI = """console.debug = console.log = console.warn = () => {};
    const [core, dir, ...installed] = process.argv.slice(1), extensions = [];
    const {loadSkillsFromDir} = await import(core + "/skills/skillLoader.js");
    for (const path of installed) extensions.push({isActive: true, skills: await loadSkillsFromDir(path + "/skills")});
    const manager = new (await import(core + "/skills/skillManager.js")).SkillManager();
    await manager.discoverSkills(new (await import(core + "/config/storage.js")).Storage(dir), extensions, true);
    console.info(JSON.stringify(manager.getSkills()));"""


def claude_code(visit: Visit) -> None:
    def plugin(*argv: str) -> Json:
        reply = visit.run(CLAUDE, "plugin", *argv, "--json")
        if isinstance(reply, dict) and reply.get("outcome") == "failed":
            raise Failed(reply["message"])
        return reply

    flags, roots = [], {"": visit.tree / ".claude"}
    if visit.install:
        if (visit.tree / ".claude-plugin/marketplace.json").exists():
            market = plugin("marketplace", "add", URL)["marketplace"]
            entries = json.loads((visit.tree / ".claude-plugin/marketplace.json").read_bytes())["plugins"]
            names = [p["name"] for p in entries if isinstance(p, dict) and isinstance(p.get("name"), str)]
            visit.install_all("claude-code", names, lambda name: plugin("install", f"{name}@{market}"))
        else:
            flags, visit.answer["via"] = ["--plugin-dir", str(visit.tree)], "plugin-dir"
    stream = ["-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
    stream.append("--strict-mcp-config")
    with visit.talk(CLAUDE, *flags, *stream, "--settings", '{"disableAllHooks":true}') as send:
        menu, plugins, context, dialog = (
            send(
                {"type": "control_request", "request_id": kind, "request": {"subtype": kind}},
                lambda r: r["type"] == "control_response",
            )["response"]["response"]
            for kind in ("initialize", "reload_plugins", "get_context_usage", "get_skills_dialog")
        )
    roots |= {p["name"]: Path(p["path"]) for p in plugins["plugins"]}
    offered = [s for s in context.get("skills", {}).get("skillFrontmatter", []) if visit.origin(s.get("path"))]
    for entry in offered + context["agents"]:
        visit.got(
            entry.get("name") or entry["agentType"], visit.origin(entry.get("path")), "agents" * ("agentType" in entry)
        )
    # What is hidden from the model comes without a path: look for it by its folder or file name.
    hidden = {c["name"]: c["name"] for c in menu["commands"] if not c.get("builtin")} | {
        s["display_name"]: s["name"] for s in dialog["skills"]
    }
    for name in hidden.keys() - {s["name"] for s in offered}:
        root, stem = roots.get(name.split(":")[0], roots[""]), hidden[name].split(":")[-1]
        patterns = (
            f"skills/{stem}/SKILL.md",
            f"commands/**/{stem}.md",
            f"**/{stem}/SKILL.md",
            "SKILL.md",
            f"**/{stem}.md",
        )
        path = visit.origin(next((file for pattern in patterns for file in root.glob(pattern)), None))
        if not path or path not in {visit.origin(s["path"]) for s in offered}:
            visit.got(name, path)


def codex(visit: Visit) -> None:
    if visit.install:
        market = visit.run(CODEX, "plugin", "marketplace", "add", URL, "--json")["marketplaceName"]
        names = [
            p["name"] for p in visit.run(CODEX, "plugin", "list", "-m", market, "--available", "--json")["available"]
        ]
        visit.install_all("codex", names, lambda name: visit.run(CODEX, "plugin", "add", f"{name}@{market}", "--json"))
    with visit.talk(CODEX, "app-server") as send:
        send(
            {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "ask", "version": "0"}}},
            lambda r: r.get("id") == 1,
        )
        request = {"id": 2, "method": "skills/list", "params": {"cwds": [str(visit.dir)], "forceReload": True}}
        listing = send(request, lambda r: r.get("id") == 2)["result"]["data"][0]
    for problem in listing["errors"]:
        visit.error(f"{visit.origin(problem['path'])}: {problem['message']}")
    for skill in (s for s in listing["skills"] if s["scope"] != "system"):
        visit.got(skill["name"], visit.origin(skill["path"]), "commands" * ("migrated-command-skills" in skill["path"]))


def copilot(visit: Visit) -> None:
    with visit.talk(COPILOT, "--server", "--stdio", framed=True) as send:

        def call(method: str, **params: object) -> Json:
            reply = send({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}, lambda r: r.get("id") == 1)
            if "error" in reply:
                raise Failed(reply["error"]["message"].split("with message: ")[-1])
            return reply["result"]

        if visit.install and marketplace(visit.tree, "copilot"):
            market = call("plugins.marketplaces.add", source=URL)["name"]
            names = [p["name"] for p in call("plugins.marketplaces.browse", name=market)["plugins"]]
            visit.install_all("copilot", names, lambda name: call("plugins.install", source=f"{name}@{market}"))
        elif visit.install:
            visit.answer["via"] = "direct"
            call("plugins.install", source=URL)
        for kind in ("skills", "agents"):
            found = call(f"{kind}.discover", projectPaths=[str(visit.dir)])
            for problem in found.get("errors", []):
                visit.error(problem)
            for entry in (e for e in found[kind] if e["source"] != "builtin"):
                visit.got(
                    entry.get("commandName", entry["name"]),
                    visit.origin(entry.get("path")),
                    "agents" * (kind == "agents"),
                )


def gemini(visit: Visit) -> None:
    if visit.install:
        if not os.path.lexists(visit.tree / "gemini-extension.json"):
            raise Failed("no gemini-extension.json")
        # Gemini hides the git config, and with it the made-up URL, from git. So its first and last steps are done here.
        clone = visit.home / "tmp/clone"
        visit.run("git", "clone", "-q", URL, clone)
        visit.run(NODE, GEMINI_CLI, "extensions", "install", clone, "--consent")
        shutil.rmtree(clone)
    extensions = [str(folder) for folder in visit.home.glob(".gemini/extensions/*") if folder.is_dir()]
    found = visit.run(NODE, "--input-type=module", "-e", GEMINI, GEMINI_CORE, visit.dir, *extensions)
    for skill in (s for s in found if not s.get("isBuiltin")):
        visit.got(skill["name"], visit.origin(skill["location"]))


def opencode(visit: Visit) -> None:
    for skill in (s for s in visit.run(OPENCODE, "debug", "skill", "--pure") if s["location"] != "<built-in>"):
        visit.got(skill["name"], visit.origin(skill["location"]))


def npx_skills(visit: Visit) -> None:
    """Installs every skill, because --list gives no paths."""
    for entry in visit.run(
        NODE, LOADERS / "skills/node_modules/skills/dist/cli.mjs", "add", URL, "-s", "*", "-a", "codex", "-y", "--json"
    ):
        if entry["status"] == "installed":
            visit.got(entry["name"], visit.origin(Path(entry["path"], "SKILL.md")))
        else:
            visit.error(entry.get("error", entry))
    visit.answer["ok"] = bool(visit.answer["skills"])


AGENTS = {"claude-code": claude_code, "codex": codex, "copilot": copilot, "gemini": gemini}
ROUTES = {f"{agent}/{way}": read for way in ("project", "install") for agent, read in AGENTS.items()}
ROUTES |= {"opencode/project": opencode, "npx-skills/install": npx_skills}
