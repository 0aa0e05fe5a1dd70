#!/usr/bin/env python3
"""Measures where the readers of `install --more` find skills against `skillcomb matrix`, on generated repositories.

    LOADERS=DIR places.py ask --seed 7 --count 60 > answers.jsonl
    places.py score --binary target/release/skillcomb < answers.jsonl

Each skill's description is unique, which is how an answer names it. VS Code is left out: its search needs the editor.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

from cases import Json, dump, parse
from more_probes import gh_command, in_node
from project import Project

ROOTS = (
    *(f".{name}/skills" for name in ("agents", "agents", "claude", "cline", "clinerules", "kimi-code", "pi", "qwen")),
    *("skills", "skills", "plugins/kit/skills", "packages/web/skills", "."),
)
GROUPS = ("tools", "docs", ".draft", "node_modules", "skills")

# Each sets `list`, which gives the descriptions of the skills of one project.
LISTERS = {
    "openclaw": (
        "openclaw/node_modules/openclaw/dist",
        """const {loadWorkspaceSkills} = await import(chunk(pkg, "export { loadWorkspaceSkills,"));
        const list = dir => loadWorkspaceSkills(dir, {config: {}}).map(entry => entry.skill.description);""",
    ),
    "pi": (
        "pi/node_modules/@earendil-works/pi-coding-agent/dist/core",
        """const [{DefaultPackageManager}, {SettingsManager}, {loadSkills}] = await Promise.all(
            ["package-manager", "settings-manager", "skills"].map(name => import(`${pkg}/${name}.js`)));
        const list = async cwd => {
            const options = {cwd, agentDir: `${process.env.HOME}/.pi/agent`};
            const manager = new DefaultPackageManager({...options, settingsManager: SettingsManager.inMemory()});
            const skillPaths = (await manager.resolve()).skills.filter(s => s.enabled).map(s => s.path);
            return loadSkills({...options, skillPaths, includeDefaults: false}).skills.map(s => s.description);
        };""",
    ),
    "qwen": (
        "qwen/node_modules/@qwen-code/qwen-code/chunks",
        """const {SkillManager} = await import(chunk(pkg, "var SkillManager = class"));
        const list = async dir => (await new SkillManager({getBareMode: () => false, getProjectRoot: () => dir})
            .listSkillsAtLevel("project")).map(s => s.description);""",
    ),
    "cline": (
        "cline/node_modules/@cline/core/dist/index.js",
        """const {UnifiedConfigFileWatcher, createSkillsConfigDefinition} = await import(pkg);
        const list = async workspacePath => {
            const watcher = new UnifiedConfigFileWatcher([createSkillsConfigDefinition({workspacePath})]);
            await watcher.refreshAll();
            return [...watcher.getSnapshot("skill").values()].map(entry => entry.item.description);
        };""",
    ),
    "kimi": (
        "kimi/node_modules/@moonshot-ai/kimi-code/dist/main.mjs",
        """insteadOfMain("init_fileSkillDiscovery(); init_skillRoots(); export {discoverFileSkills, projectRoots};");
        const {discoverFileSkills, projectRoots} = await import(pkg);
        const list = async dir =>
            (await discoverFileSkills(await projectRoots(dir))).skills.map(s => s.description);""",
    ),
}
EACH_TREE = """
for (const tree of fs.readdirSync(root)) rows.push([`${root}/${tree}`, {found: await list(`${root}/${tree}`)}]);
"""


def generate(seed: int, serial: int) -> Json:
    """Skills at any depth, inside each other, behind links, and with one name twice."""
    rng = Random(f"{seed}-{serial}")
    skills: dict[str, str] = {}
    links: dict[str, str] = {}
    for number in range(rng.randint(6, 14)):
        name = rng.choice(list(skills.values())) if skills and rng.random() < 0.15 else f"skill-{number}"
        groups = rng.choices(GROUPS, (4, 4, 1, 1, 1), k=rng.choices((0, 1, 2, 5, 6, 8, 9), (10, 4, 1, 1, 1, 1, 1))[0])
        parent = Path(rng.choice(ROOTS), *groups)
        chance = rng.random()
        if skills and chance < 0.1:
            parent = Path(rng.choice(list(skills))).parent
        path = parent / name / "SKILL.md"
        if str(path) in skills or any(path.is_relative_to(Path(link)) for link in links):
            continue
        if chance > 0.85 and not any(Path(other).is_relative_to(path.parent) for other in (*skills, *links)):
            real = Path(rng.choice(("store", parent)), f"shelf-{number}", "kept", name, "SKILL.md")
            link, target = (path, real) if rng.random() < 0.4 else (path.parent, real.parent)
            links[str(link)] = "../" * (len(link.parts) - 1) + str(target)
            path = real
        skills[str(path)] = name
    return {"id": f"tree-{serial}", "skills": skills, "links": links}


def description(tree: Json, path: str) -> str:
    return f"Number {list(tree['skills']).index(path)}."


def write(tree: Json, folder: Path) -> None:
    for path, name in tree["skills"].items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(f"---\nname: {name}\ndescription: {description(tree, path)}\n---\nGo.\n")
    for path, target in tree["links"].items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).symlink_to(target)
    subprocess.run(["git", "init", "-q", folder], check=True)


def ask(trees: list[Json]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "project").mkdir()
        project = Project(Path(scratch).resolve(), "trees", [])
        for tree in trees:
            write(tree, project.root / tree["id"])
            listing, _ = project.run(*gh_command(), "install", project.root / tree["id"], "--from-local")
            tree["found"] = {"gh-skill/install": re.findall(r"Number \d+\.", listing)}
        for target, (package, lister) in LISTERS.items():
            answers = in_node(project, package, lister + EACH_TREE)
            for tree in trees:
                tree["found"][f"{target}/project"] = answers[tree["id"]]["found"]


def score(trees: list[Json], binary: Path) -> bool:
    routes = list(trees[0]["found"])
    wrong = dict.fromkeys(routes, 0)
    for tree in trees:
        with tempfile.TemporaryDirectory() as folder:
            write(tree, Path(folder))
            targets = ",".join(route.partition("/")[0] for route in routes)
            command = [str(binary), "matrix", "--format", "json", "--target", targets]
            rows = json.loads(subprocess.run(command, cwd=folder, capture_output=True).stdout)["skills"]
        ours = {row["path"]: row["routes"] for row in rows}
        for path in tree["skills"]:
            for route in routes:
                cell = ours.get(path, {}).get(route, {})
                is_found = description(tree, path) in tree["found"][route]
                if is_found != (cell.get("status") in ("loads", "misread")):
                    wrong[route] += 1
                    print(f"{tree['id']} {route} {'finds' if is_found else 'lacks'} {path}: {cell}", file=sys.stderr)
    total = sum(len(tree["skills"]) for tree in trees)
    for route in routes:
        print(f"agreement {route:<17} {total - wrong[route]}/{total}")
    return not any(wrong.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("step", choices=["ask", "score"])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=60)
    parser.add_argument("--binary", type=Path, default=Path("target/release/skillcomb"))
    args = parser.parse_args()
    if args.step == "score":
        sys.exit(0 if score(parse(sys.stdin.buffer), args.binary.resolve()) else 1)
    trees = [generate(args.seed, serial) for serial in range(args.count)]
    ask(trees)
    sys.stdout.write(dump(trees))


if __name__ == "__main__":
    main()
