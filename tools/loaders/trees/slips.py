"""Changes that authors make to a healthy repository. Some cost skills and some do not: the real agents decide.

A slip raises IndexError if the repository has nothing to apply it to.
"""

import posixpath
from collections.abc import Callable

from cases import Json
from layouts import SCHEMA, Repository, Skill, join

ABSENT = object()
MARKETPLACE_VALUES: dict[str, list[Json]] = {
    "name": [ABSENT, "My Shelf", "my_shelf", "shelf.v2", "agent-skills", "claude-plugins", "Shelf"],
    "owner": [ABSENT, "Team", {"email": "team@example.com"}],
    "metadata": [{"version": 1}, {"version": "1.0.0"}, {"pluginRoot": "./plugins"}],
    "homepage": ["https://example.com"],
}
ENTRY_VALUES: dict[str, list[Json]] = {
    "name": [ABSENT, "my_kit", "My Kit", "other-kit", "kit.v2"],
    "description": [ABSENT, None],
    "author": ["Team", {"name": "Team"}],
    "version": [1, "2.0.0"],
    "keywords": ["notes", ["notes"]],
    "category": [["notes"], "notes"],
    "homepage": ["example.com"],
    "strict": [False, True, "false"],
    "skills": [["./skills"], ["skills"], ["./gone"], [], "./skills/"],
    "policy": [{"installation": "ALWAYS"}, {"installation": "INSTALLED_BY_DEFAULT"}],
}
PLUGIN_VALUES: dict[str, list[Json]] = {
    "name": [ABSENT, "other", "My Kit"],
    "version": [ABSENT, 1, "v1"],
    "author": ["Team"],
    "repository": [{"type": "git"}],
    "keywords": ["notes"],
    "skills": ["./skills/", "skills", "./", [], ["./skills/*"], "./skill", "../skills", [{"name": "x"}]],
    "agents": ["./agents", []],
    "commands": ["commands"],
    "$schema": [SCHEMA],
    "category": ["notes"],
}
EXTENSION_VALUES: dict[str, list[Json]] = {"name": [ABSENT, "my kit", "my_kit"], "version": [ABSENT, 1, "v1"]}
DAMAGE: list[Callable[[str], str]] = [
    lambda text: "\ufeff" + text,
    lambda text: text.rstrip()[:-1].rstrip() + ",\n}\n",
    lambda text: text.replace(",\n", "\n", 1),
    lambda text: text.replace("{\n", "{\n  // edit with care\n", 1),
    lambda text: text.replace("\n", "\r\n"),
]


def manifest(repo: Repository, ending: str) -> tuple[str, Json]:
    return repo.random.choice([(path, found) for path, found in repo.manifests.items() if path.endswith(ending)])


def entries(repo: Repository) -> Json:
    return manifest(repo, "marketplace.json")[1]["plugins"]


def shipped(repo: Repository) -> Skill:
    return repo.random.choice([skill for skill in repo.skills if skill.routes and "skills/" in skill.folder])


def set_value(repo: Repository, target: Json, values: dict[str, list[Json]]) -> None:
    key, value = repo.random.choice([(key, value) for key, choices in values.items() for value in choices])
    if value is ABSENT:
        target.pop(key, None)
    else:
        target[key] = value


def marketplace_field(repo: Repository) -> None:
    set_value(repo, manifest(repo, "marketplace.json")[1], MARKETPLACE_VALUES)


def entry_field(repo: Repository) -> None:
    set_value(repo, repo.random.choice(entries(repo)), ENTRY_VALUES)


def plugin_field(repo: Repository) -> None:
    set_value(repo, manifest(repo, "plugin.json")[1], PLUGIN_VALUES)


def extension_field(repo: Repository) -> None:
    set_value(repo, manifest(repo, "extension.json")[1], EXTENSION_VALUES)


def syntax(repo: Repository) -> None:
    repo.damage[manifest(repo, ".json")[0]] = repo.random.choice(DAMAGE)


def source(repo: Repository) -> None:
    entry = repo.random.choice(entries(repo))
    holder, key = (entry["source"], "path") if isinstance(entry["source"], dict) else (entry, "source")
    path = holder[key]
    holder[key] = repo.random.choice([path[2:] or ".", "." + path, path + "s", path + "/", path.title()])


def source_object(repo: Repository) -> None:
    entry = repo.random.choice([entry for entry in entries(repo) if isinstance(entry["source"], str)])
    entry["source"] = {"source": "local", "path": entry["source"]}


def plugin_root(repo: Repository) -> None:
    market, prefix = manifest(repo, "marketplace.json")[1], repo.random.choice(["", "./"])
    market["metadata"] = {"pluginRoot": "./plugins"}
    for entry in market["plugins"]:
        if isinstance(entry["source"], str):
            entry["source"] = entry["source"].replace("./plugins/", prefix)


def drop_entry(repo: Repository) -> None:
    listed = entries(repo)
    listed.remove(repo.random.choice(listed[1:]))


def repeat_entry_name(repo: Repository) -> None:
    listed = entries(repo)
    listed[1]["name"] = listed[0].get("name", "kit")


def drop_plugin_manifest(repo: Repository) -> None:
    manifest(repo, "marketplace.json")
    del repo.manifests[manifest(repo, "plugin.json")[0]]


def list_skills(repo: Repository) -> None:
    """Names each skill in plugin.json, perhaps with one left out, or by its file."""
    path, plugin = manifest(repo, "plugin.json")
    folder = max((folder for folder in repo.plugins if path.startswith(folder)), key=len)
    own = [skill for skill in repo.skills if skill.routes and skill.folder.startswith(join(folder, "skills/"))]
    ending = repo.random.choice(["", "", "/", "/SKILL.md"])
    paths = [f"./{posixpath.relpath(skill.folder, folder or '.')}{ending}" for skill in own]
    plugin["skills"] = paths[repo.random.randint(0, 1) :]


def move_skill(repo: Repository) -> None:
    skill = shipped(repo)
    places = ["skills/group/", "skills/.drafts/", "skills/a/b/c/"]
    if not skill.folder.startswith(".") and repo.plugins:
        places += ["", ".claude-plugin/skills/", "skill/"]
    skill.folder = repo.random.choice(places).join(skill.folder.rsplit("skills/", 1))


def extra_folder(repo: Repository) -> None:
    path, plugin = manifest(repo, "plugin.json")
    folder = max((folder for folder in repo.plugins if path.startswith(folder)), key=len)
    repo.add_skills(join(folder, "extra"), shipped(repo).routes, 1)
    plugin["skills"] = repo.random.choice(["./extra", ["./skills", "./extra"]])


def rename_file(repo: Repository) -> None:
    shipped(repo).file = repo.random.choice(["skill.md", "SKILLS.md", "Skill.md"])


def namesake(repo: Repository) -> None:
    first, second = shipped(repo), shipped(repo)
    folder = join(posixpath.dirname(second.folder), first.name)
    if all(skill.folder != folder for skill in repo.skills):
        second.folder, second.name = folder, first.name


def root_skill(repo: Repository) -> None:
    folder = repo.random.choice(["", *repo.plugins, *[join(plugin, "skills") for plugin in repo.plugins]])
    if all(skill.folder != folder for skill in repo.skills):
        repo.skills.append(Skill(folder, posixpath.basename(folder) or "overview", set()))


def nested_skill(repo: Repository) -> None:
    outer = shipped(repo)
    repo.add_skills(outer.folder, outer.routes, 1)


def command(repo: Repository) -> None:
    skill = shipped(repo)
    name = repo.random.choice([skill.name, skill.name, "ship"])
    path = f"{skill.folder.rsplit('skills/', 1)[0]}commands/{name}.md"
    repo.files[path] = "---\ndescription: Runs the job.\n---\n\nRun it.\n"


def link(repo: Repository) -> None:
    """Keeps a skill elsewhere, and links its folder or its file."""
    skill = shipped(repo)
    old_folder, old_path = skill.folder, skill.path
    if any(other.folder.startswith(old_folder + "/") for other in repo.skills):
        return
    skill.folder = f"shared/lib{len(repo.links)}/{skill.name}"
    at, to = repo.random.choice([(old_folder, skill.folder), (old_path, skill.path)])
    repo.links[at] = posixpath.relpath(to, posixpath.dirname(at))


def dangling_link(repo: Repository) -> None:
    repo.links[join(repo.random.choice(repo.plugins), "docs/guide.md")] = "../gone.md"


SLIPS = [
    *[entry_field, plugin_field] * 4,
    *[marketplace_field, syntax, source, move_skill, list_skills, extension_field] * 2,
    source_object,
    plugin_root,
    drop_entry,
    repeat_entry_name,
    drop_plugin_manifest,
    extra_folder,
    rename_file,
    namesake,
    root_skill,
    nested_skill,
    command,
    link,
    dangling_link,
]
