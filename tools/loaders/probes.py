"""How to get each real loader to list the skills of a project."""

import html
import json
import re
import tempfile
from collections.abc import Callable
from pathlib import Path

from cases import Case, Json, Reading, content, write, written_name
from project import Project, node
from versions import loaders

Readings = dict[str, Reading]  # by folder name

SKILLS_REF = """
import json, pathlib, sys, skills_ref

def read(folder):
    try:
        errors = skills_ref.validate(folder)
    except Exception as crash:
        errors = ["crash: " + type(crash).__name__]
    if errors:
        return {"loaded": False, "reason": "; ".join(errors)}
    skill = skills_ref.read_properties(folder)
    return {"loaded": True, "name": skill.name, "description": skill.description}

print(json.dumps({folder.name: read(folder) for folder in pathlib.Path(sys.argv[1]).iterdir()}))
"""


def loaded(skill: Json, **more: object) -> Reading:
    return {"loaded": True, "name": skill["name"], "description": skill.get("description"), **more}


def first_word(name: str) -> str:
    """Only before a comment or a colon: the first word of an ordinary name is seldom unique."""
    return name.split()[0].strip("\"'") if re.search(r" #|:", name) else name


def claude_code(project: Project) -> Readings:
    """The slash menu gives name and description; /context says what the model is offered."""
    exe = loaders() / "claude/node_modules/@anthropic-ai/claude-code-linux-x64/claude"
    commands = project.talk(
        (exe, "-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"),
        [{"type": "control_request", "request_id": "1", "request": {"subtype": "initialize"}}],
        lambda reply: reply.get("type") == "control_response",
    )["response"]["response"]["commands"]
    menu = {(c.get("aliases") or [c["name"]])[-1]: c for c in commands if c.get("source") == "project"}
    offered = set(re.findall(r"(?m)^\| (.*) \| Project \|", project.run(exe, "-p", "/context")[0]))
    # A name that swallowed a comment or the next key is offered whole, while the menu falls back to the folder.
    offered |= {first_word(name) for name in offered - {entry["name"] for entry in menu.values()}}
    readings: Readings = {}
    for case in project.cases:
        folder, entry = case["folder"], menu.get(case["folder"])
        name = written_name(case)
        visible = bool({folder, name, first_word(name), entry and entry["name"]} & offered)
        if entry:
            shown = entry["description"].removesuffix(entry.get("descriptionEnding", ""))
            text = re.sub("&lt;|&gt;", lambda entity: html.unescape(entity[0]), shown)
            readings[folder] = loaded({"name": entry["name"], "description": text}, model_visible=visible)
        elif visible:
            readings[folder] = {"loaded": True, "in_menu": False, "model_visible": True}
        elif re.search(rb"""(paths|user-invocable)["']?\s*:""", content(case)):
            readings[folder] = {"loaded": None}  # a skill hidden from both lists looks like a skipped one
    return readings


def codex(project: Project) -> Readings:
    exe = loaders() / "codex/node_modules/@openai/codex-linux-x64/vendor/x86_64-unknown-linux-musl/bin/codex"
    listing = project.talk(
        (exe, "app-server"),
        [
            {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "ask", "version": "0"}}},
            {"method": "initialized"},
            {"id": 2, "method": "skills/list", "params": {"cwds": [str(project.dir)], "forceReload": True}},
        ],
        lambda reply: reply.get("id") == 2,
    )["result"]["data"][0]
    refused = {project.folder(e["path"]): {"loaded": False, "reason": e["message"]} for e in listing["errors"]}
    return refused | {project.folder(s["path"]): loaded(s) for s in listing["skills"]}


def gemini(project: Project) -> Readings:
    module = loaders() / "gemini/node_modules/@google/gemini-cli-core/dist/src/skills/skillLoader.js"
    code = f"""const loader = await import({json.dumps(str(module))}); console.debug = console.log = () => {{}};
        process.stdout.write(JSON.stringify(await loader.loadSkillsFromDir({json.dumps(str(project.root))})))"""
    skills = json.loads(project.run(node(), "--input-type=module", "-e", code)[0])
    return {project.folder(s["location"]): loaded(s, body_empty=not s["body"]) for s in skills}


def copilot(project: Project) -> Readings:
    exe = loaders() / "copilot/node_modules/@github/copilot-linux-x64/copilot"
    out, err = project.run(exe, "skill", "list", "--json")
    reasons = re.findall(r"(?m)^\s+\u2022 (.*?SKILL\.md): (.*)$", err)
    refused = {project.folder(project.dir / path): {"loaded": False, "reason": why} for path, why in reasons}
    return refused | {project.folder(s["path"]): loaded(s) for s in json.loads(out) if s.get("path")}


def opencode(project: Project) -> Readings:
    exe = loaders() / "opencode/node_modules/opencode-linux-x64/bin/opencode"
    skills = json.loads(project.run(exe, "debug", "skill", "--pure")[0])
    return {project.folder(s["location"]): loaded(s, body_empty=not s["content"].strip()) for s in skills}


def npx_skills(project: Project) -> Readings:
    """Only its warnings have paths: match the rest by name, and ask again, alone, about each one left over."""
    cli = loaders() / "skills/node_modules/skills/dist/cli.mjs"

    def listing(repo: Path) -> tuple[dict[str, str], set[str]]:
        out, err = project.run(node(), cli, "add", repo, "--list")
        rows = re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", out).partition("Available Skills")[2]
        skills = dict(re.findall(r"(?m)^\u2502 {4}(\S.*)\n\u2502\n\u2502 {6}(.*)$", rows))
        return skills, {project.folder(path) for path in re.findall(r"Skipped (/.*?/SKILL\.md)", err)}

    together, skipped = listing(project.dir)

    def read(case: Case) -> Reading:
        if case["folder"] in skipped:
            return {"loaded": False}
        if (name := written_name(case)) in together:
            return loaded({"name": name, "description": together[name]})
        with tempfile.TemporaryDirectory() as repo:
            write(case, Path(repo, "skills"))
            alone = [loaded({"name": n, "description": d}) for n, d in listing(Path(repo))[0].items()]
        return alone[0] if alone else {"loaded": False}

    return {case["folder"]: read(case) for case in project.cases}


def skills_ref(project: Project) -> Readings:
    readings: Readings = json.loads(project.run(loaders() / "ref/bin/python", "-B", "-c", SKILLS_REF, project.root)[0])
    return readings


# Where each loader looks for skills, and how to ask it.
PROBES: dict[str, tuple[str, Callable[[Project], Readings]]] = {
    "claude-code": (".claude/skills", claude_code),
    "codex": (".agents/skills", codex),
    "gemini": (".gemini/skills", gemini),
    "copilot": (".github/skills", copilot),
    "opencode": (".agents/skills", opencode),
    "npx-skills": ("skills", npx_skills),
    "skills-ref": ("skills", skills_ref),
}
