"""Healthy repositories, in the layouts that authors use."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from cases import Case, Json

WORDS = """tidy merge plot audit draft triage deploy lint digest sketch probe rank index trace bundle scout weigh
    polish outline quote recap sort stamp tally""".split()  # noqa: SIM905
SCHEMA = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json"
MARKETPLACES = {
    "claude-code": ".claude-plugin/marketplace.json",
    "codex": ".agents/plugins/marketplace.json",
    "copilot": ".github/plugin/marketplace.json",
}
PLUGINS = {
    "claude-code": ".claude-plugin/plugin.json",
    "codex": ".codex-plugin/plugin.json",
    "copilot": ".github/plugin/plugin.json",
}
HOMES = {
    ".claude": ["claude-code"],
    ".agents": ["codex", "copilot", "gemini", "opencode"],
    ".github": ["copilot"],
    ".gemini": ["gemini"],
    ".codex": ["codex"],
    ".opencode": ["opencode"],
}


def join(*parts: str) -> str:
    return "/".join(part for part in parts if part)


@dataclass
class Skill:
    folder: str
    name: str
    routes: set[str]  # on which its author means it to arrive
    file: str = "SKILL.md"

    @property
    def path(self) -> str:
        return join(self.folder, self.file)


@dataclass
class Repository:
    random: Random
    words: list[str]
    skills: list[Skill] = field(default_factory=list)
    manifests: dict[str, Json] = field(default_factory=dict)
    plugins: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    links: dict[str, str] = field(default_factory=dict)
    damage: dict[str, Callable[[str], str]] = field(default_factory=dict)  # to a manifest's text

    def add_skills(self, folder: str, routes: set[str], most: int = 2) -> list[Skill]:
        names = [self.words.pop() for _ in range(self.random.randint(1, most))]
        added = [Skill(join(folder, name), name, routes) for name in names]
        self.skills += added
        return added

    def add_plugin(self, folder: str, name: str, agents: list[str]) -> None:
        self.plugins.append(folder)
        for agent in agents:
            manifest = {"name": name, "version": "1.0.0", "description": "Tools", "author": {"name": "Team"}}
            at = self.random.choice([PLUGINS[agent], "plugin.json"]) if agent == "copilot" else PLUGINS[agent]
            self.manifests[join(folder, at)] = manifest

    def add_marketplace(self, agent: str, entries: list[Json]) -> None:
        plugins = [{"description": "Tools"} | json.loads(json.dumps(entry)) for entry in entries]
        for plugin in plugins if agent == "codex" else []:
            plugin["source"] = {"source": "local", "path": plugin["source"]}
            plugin["policy"] = {"installation": "AVAILABLE", "authentication": "ON_INSTALL"}
        self.manifests[MARKETPLACES[agent]] = {"name": "shelf", "owner": {"name": "Team"}, "plugins": plugins}

    def agents(self) -> list[str]:
        claude, codex, copilot = MARKETPLACES
        choices = [[claude]] * 5 + [[codex], [copilot], [claude, codex], [claude, copilot], [claude, codex, copilot]]
        return self.random.choice(choices)

    def case(self) -> Case:
        files = {}
        for path, manifest in self.manifests.items():
            files[path] = self.damage.get(path, str)(json.dumps(manifest, indent=2) + "\n")
        for number, skill in enumerate(self.skills):
            header = f"name: {skill.name}\ndescription: Does job {number}. Use when asked to {skill.name}."
            files[skill.path] = f"---\n{header}\n---\n\nRead the input and report.\n"
        published = {skill.path: sorted(skill.routes) for skill in self.skills if skill.routes}
        return {"files": files | self.files, "links": self.links, "published": published}


def installs(agents: list[str]) -> set[str]:
    """The routes of these agents' manifests, borrowed ones included."""
    borrowers = ["codex", "copilot", "npx-skills"] if "claude-code" in agents else []
    return {f"{agent}/install" for agent in agents + borrowers}


def marketplace(repo: Repository) -> None:
    agents, parent, entries = repo.agents(), repo.random.choice(["plugins", "plugins", "", "packs/main"]), []
    for _ in range(repo.random.randint(1, 3)):
        name = f"{repo.words.pop()}-kit"
        repo.add_plugin(join(parent, name), name, agents)
        repo.add_skills(join(parent, name, "skills"), installs(agents))
        entries.append({"name": name, "source": f"./{join(parent, name)}"})
    for agent in agents:
        repo.add_marketplace(agent, entries)


def root_plugin(repo: Repository) -> None:
    agents = repo.agents()
    repo.add_plugin("", "kit", agents)
    repo.add_skills("skills", installs(agents), 3)
    for agent in agents:
        repo.add_marketplace(agent, [{"name": "kit", "source": "./"}])


def lone_plugin(repo: Repository) -> None:
    agent = repo.random.choice(["claude-code", "claude-code", "copilot"])
    repo.add_plugin("", "kit", [agent])
    repo.add_skills("skills", installs([agent]) - {"codex/install"}, 3)


def listed_skills(repo: Repository) -> None:
    """Entries that share the root, and each list their skills."""
    entries = []
    for _ in range(repo.random.randint(1, 2)):
        skills = [f"./{skill.folder}" for skill in repo.add_skills("skills", installs(["claude-code"]))]
        entries.append({"name": f"{repo.words.pop()}-set", "source": "./", "strict": False, "skills": skills})
    repo.add_marketplace("claude-code", entries)


def skills_as_plugins(repo: Repository) -> None:
    skills = repo.add_skills("skills", installs(["claude-code"]), 3)
    repo.add_marketplace("claude-code", [{"name": skill.name, "source": f"./{skill.folder}"} for skill in skills])


def bare(repo: Repository) -> None:
    repo.add_skills(repo.random.choice(["skills", "skills", "skills/writing"]), {"npx-skills/install"}, 3)


def extension(repo: Repository) -> None:
    repo.manifests["gemini-extension.json"] = {"name": "kit", "version": "1.0.0"}
    shipped = [skill for skill in repo.skills if skill.folder.startswith("skills/")]
    for skill in shipped or repo.add_skills("skills", {"npx-skills/install"}, 3):
        skill.routes = skill.routes | {"gemini/install"}


def project(repo: Repository) -> None:
    for home in repo.random.sample([*HOMES, ".claude", ".agents"], repo.random.randint(1, 2)):
        repo.add_skills(f"{home}/skills", {f"{agent}/project" for agent in HOMES[home]})
    shared = [skill for skill in repo.skills if skill.folder.startswith(".agents/")]
    if shared and not any(skill.folder.startswith(".claude/") for skill in repo.skills) and repo.random.random() < 0.6:
        repo.links[".claude/skills"] = "../.agents/skills"
        for skill in shared:
            skill.routes = skill.routes | {"claude-code/project"}


def fixtures(repo: Repository) -> None:
    repo.add_skills(repo.random.choice(["tests/fixtures", "docs/examples", "tools/templates"]), set(), 1)


LAYOUTS = [*[marketplace] * 6, *[root_plugin] * 2, lone_plugin, listed_skills, skills_as_plugins, bare, extension]
LAYOUTS += [project] * 2
