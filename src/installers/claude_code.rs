//! Claude Code: `/plugin marketplace add`, and then `/plugin install` for each entry.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::fault::{FaultId, Problem, Scope};
use super::installer::{Installer, ManifestPath};
use super::keys::{check_json, check_keys};
use super::marketplace::{Entry, Marketplace, Source};
use super::parts::{Depth, Parts};
use super::paths::PathStyle;
use super::plugin::{self, PluginFolder};
use super::project;
use super::resolver::Resolver;
use super::route::{EntryPoint, PartKind, Route, Support};
use super::schema::{Key, Shape, is_spelt_with};
use super::skill_list::{SkillList, search_plugin, search_root_skill};
use crate::parse::json::Json;
use crate::repository::SKILL_FILE;
use crate::targets::model::Search;
use crate::targets::model::discovery::Top;
use crate::text::Span;

const MARKETPLACE: &str = ".claude-plugin/marketplace.json";
const MANIFEST: &str = ".claude-plugin/plugin.json";
const SEARCH: Search = Search { top: Top::HidesOthers, ..Search::ONE_LEVEL };
const SOURCE_PATHS: PathStyle = PathStyle { needs_dot: true, takes_parent_steps: false };
const PATHS: PathStyle = PathStyle { needs_dot: true, takes_parent_steps: true };
/// A manifest's key for one of these replaces the usual folder. A key for hooks or servers adds to the usual file.
const MARKDOWN_PARTS: [PartKind; 3] = [PartKind::Subagent, PartKind::Command, PartKind::OutputStyle];
const JSON_PARTS: [PartKind; 3] = [PartKind::Hooks, PartKind::McpServers, PartKind::LspServers];

pub(super) struct ClaudeCode;

impl Installer for ClaudeCode {
    fn marketplaces(&self) -> &'static [ManifestPath] {
        const { &[ManifestPath::own(MARKETPLACE)] }
    }

    fn manifests(&self) -> &'static [ManifestPath] {
        const { &[ManifestPath::own(MANIFEST)] }
    }

    fn install(&self, resolver: &mut Resolver<'_>) {
        if let Some(marketplace) = Marketplace::open(resolver, self) {
            return install_marketplace(resolver, &marketplace);
        }
        // Without a marketplace there is only `claude --plugin-dir`, which takes any folder.
        let folder = read_folder(resolver, &resolver.root(), None);
        resolver.route.entry_point = EntryPoint::Clone;
        resolver.route.support = if folder.is_offered { Support::Offered } else { Support::Absent };
        install_plugin(resolver, &folder, None);
    }

    /// A folder in `.claude/skills` that has a manifest is loaded as a plugin too.
    fn open_project(&self, resolver: &mut Resolver<'_>) {
        project::open(resolver, None);
        let Some(skills) = resolver.folder(&resolver.root(), ".claude/skills") else { return };
        for root in resolver.tree.subfolders(&skills.path) {
            if resolver.cloned(&root, MANIFEST).is_some() {
                let folder = read_folder(resolver, &root.into(), None);
                install_plugin(resolver, &folder, None);
            }
        }
    }
}

fn install_marketplace(resolver: &mut Resolver<'_>, marketplace: &Marketplace) {
    let (manifest, route) = (&marketplace.manifest, &mut resolver.route);
    check_json(route, manifest, Scope::Marketplace);
    let Some(top) = manifest.object() else { return };
    check_keys(route, manifest, top, MARKETPLACE_KEYS, Scope::Marketplace);
    marketplace.check_name(route, |name| is_reserved(name, marketplace.owner()));

    let entries = marketplace.entries(route, Scope::Plugin);
    let all_names: HashSet<_> = entries.iter().filter_map(|entry| entry.text("name")).collect();
    let (mut earlier_names, mut folders) = (HashSet::new(), HashMap::new());
    for json in entries {
        let (source, route) = (read_source(json), &mut resolver.route);
        let mut faults = Vec::new();
        if !matches!(source, Source::Remote) {
            faults = check_keys(route, manifest, json, ENTRY_KEYS, Scope::Plugin);
            faults.extend(marketplace.check_unique(route, json, &mut earlier_names, Scope::Plugin));
            faults.extend(marketplace.check_source(route, json, source, Scope::Plugin));
        }
        let is_bare_name = |text: &str| SOURCE_PATHS.lacks_dot(text);
        let Some(mut entry) = marketplace.locate(resolver, json, source, SOURCE_PATHS, is_bare_name) else { continue };
        entry.blocked_by.splice(..0, faults);
        let folder =
            folders.entry(entry.root.clone()).or_insert_with(|| read_folder(resolver, &entry.root, Some(&all_names)));
        entry.blocked_by.extend(check_strict(&mut resolver.route, folder, &entry));
        install_plugin(resolver, folder, Some(&entry));
    }
}

fn read_source(entry: &Json) -> Source<'_> {
    match entry.get("source") {
        Some(path) if path.as_str().is_some() => Source::Local(path),
        // New kinds of remote source keep coming, and none is judged.
        Some(source) if source.text("source").is_some_and(|kind| !["local", "directory", "path"].contains(&kind)) => {
            Source::Remote
        }
        _ => Source::Unknown,
    }
}

/// `entry_names` are those of the marketplace that lists the plugin, if one does.
fn read_folder(resolver: &mut Resolver<'_>, root: &Arc<Path>, entry_names: Option<&HashSet<&str>>) -> PluginFolder {
    let own = resolver.manifest(root, MANIFEST);
    let mut folder = PluginFolder { is_offered: own.is_some(), manifest: own.clone(), ..PluginFolder::new(root) };
    // An install validates a root `plugin.json` in its place, and then does not use it.
    let validated = own.clone().or_else(|| entry_names.and_then(|_| resolver.manifest(root, "plugin.json")));
    if let Some(manifest) = &validated {
        folder.blocked_by.extend(check_json(&mut resolver.route, manifest, Scope::Plugin));
    }
    if let Some((manifest, top)) = validated.as_ref().and_then(|manifest| Some((manifest, manifest.object()?))) {
        folder.blocked_by.extend(check_keys(&mut resolver.route, manifest, top, MANIFEST_KEYS, Scope::Plugin));
        let skills = SkillList::read(resolver, root, manifest, top, PATHS);
        folder.blocked_by.extend(refuse_malformed(&mut resolver.route, skills.as_ref()));
        folder.skills = skills.filter(|_| own.is_some());
        if own.is_none() {
            folder.blocked_by.extend(Parts::new(root, Depth::Any, PATHS).check_spelling(
                resolver,
                &MARKDOWN_PARTS,
                manifest,
            ));
        }
    }
    if let Some((manifest, names)) = own.as_ref().zip(entry_names) {
        for item in manifest.get("dependencies").and_then(Json::as_list).unwrap_or_default() {
            let name = item
                .as_str()
                .or(item.text("name"))
                .filter(|name| !name.contains('@') && item.get("marketplace").is_none());
            if let Some(name) = name.filter(|name| !names.contains(name)) {
                let fault = Problem::MissingDependency(name.to_owned()).at(&manifest.file, item.span);
                folder.blocked_by.push(resolver.route.add_fault(fault, Scope::Plugin));
            }
        }
    }

    let mut parts = Parts::new(root, Depth::Any, PATHS);
    // The `agents/` of a plugin that is itself a skill holds the skill's own files.
    let is_lone_skill = own.is_none() && resolver.follow(root, SKILL_FILE).is_some();
    for kind in MARKDOWN_PARTS.into_iter().filter(|_| !is_lone_skill) {
        parts.add_declared_or_usual(resolver, kind, own.as_ref());
    }
    for kind in JSON_PARTS {
        parts.add_usual(resolver, kind);
        parts.add_declared_or_usual(resolver, kind, own.as_ref());
    }
    parts.add_usual(resolver, PartKind::Program);
    folder.blocked_by.append(&mut parts.refusals);
    PluginFolder { parts: parts.finish(), ..folder }
}

/// A path in `skills` that is not written as Claude Code wants costs the plugin.
fn refuse_malformed(route: &mut Route, list: Option<&SkillList>) -> Vec<FaultId> {
    list.into_iter().flat_map(SkillList::malformed).inspect(|&fault| route.set_scope(fault, Scope::Plugin)).collect()
}

/// With `"strict": false`, an entry may list parts only if the plugin has no manifest.
fn check_strict(route: &mut Route, folder: &PluginFolder, entry: &Entry<'_>) -> Option<FaultId> {
    let strict = entry.json.get("strict").filter(|strict| strict.is_false() && !entry.is_guess)?;
    let key = ["skills", "commands", "agents", "hooks", "outputStyles"]
        .into_iter()
        .find(|key| entry.json.get(key).is_some())?;
    let problem = Problem::StrictConflict { key, manifest: folder.manifest.as_ref()?.file.clone() };
    Some(route.add_fault(problem.at(&entry.marketplace.manifest.file, strict.span), Scope::Plugin))
}

fn install_plugin(resolver: &mut Resolver<'_>, folder: &PluginFolder, entry: Option<&Entry<'_>>) {
    let (root, own_list) = (&*folder.root, folder.skills.as_ref());
    let name = folder.text("name").or(entry.and_then(|entry| entry.json.text("name")));
    let request = folder.install(resolver, entry, name, SEARCH);
    let first_found = resolver.route.found.len();
    let entry_list =
        entry.and_then(|entry| SkillList::read(resolver, root, &entry.marketplace.manifest, entry.json, PATHS));
    let refusals = refuse_malformed(&mut resolver.route, entry_list.as_ref());
    plugin::current(resolver).blocked_by.extend(refusals);
    if let Some(entry) = entry {
        add_entry_parts(resolver, folder, entry);
    }

    // Lists add to `skills/`, but that of an entry for the marketplace's own folder stands alone.
    let stands_alone = |list: &&SkillList| {
        *root == *resolver.root()
            && list.paths.iter().any(|path| path.fault.is_none())
            && !list.paths.iter().any(|path| path.leads_to(root))
    };
    if let Some(list) = entry_list.as_ref().filter(stands_alone) {
        search_plugin(resolver, root, &request, &[list], true);
        if let Some(own_list) = own_list {
            let fault = resolver.route.add_blocker(own_list.anchor.fault(Problem::ListReplacedByEntry));
            own_list.search_ignored(resolver, root, &request, fault);
        }
    } else {
        let lists: Vec<_> = own_list.into_iter().chain(&entry_list).collect();
        search_plugin(resolver, root, &request, &lists, false);
        if lists.is_empty() {
            search_root_skill(resolver, root, &request);
        }
    }
    key_by_folder(resolver, first_found);
}

/// What an entry lists adds to the manifest's parts. Without a manifest, it takes the place of the usual folders.
fn add_entry_parts(resolver: &mut Resolver<'_>, folder: &PluginFolder, entry: &Entry<'_>) {
    let declared = |kind: PartKind| Some((kind, entry.json.get(kind.key())?));
    let declared: Vec<_> = MARKDOWN_PARTS.into_iter().chain(JSON_PARTS).filter_map(declared).collect();
    if declared.is_empty() {
        return;
    }
    let is_replaced =
        |kind: PartKind| folder.manifest.is_none() && !kind.is_json() && entry.json.get(kind.key()).is_some();
    let mut parts = Parts::new(&folder.root, Depth::Any, PATHS);
    parts.found.extend(folder.parts.iter().filter(|part| !is_replaced(part.kind)).cloned());
    for (kind, value) in declared {
        parts.add_declared(resolver, kind, &entry.marketplace.manifest, value);
    }
    let plugin = plugin::current(resolver);
    plugin.blocked_by.append(&mut parts.refusals);
    plugin.parts = parts.finish();
}

/// A plugin has one skill for each folder name, and `commands/NAME.md` takes the place of the skill `NAME`.
fn key_by_folder(resolver: &mut Resolver<'_>, first_found: usize) {
    if first_found == resolver.route.found.len() {
        return;
    }
    let parts = plugin::current(resolver).parts.clone();
    let commands = parts.iter().filter(|part| part.kind == PartKind::Command && part.blocked_by.is_empty());
    let commands: HashMap<_, _> = commands.map(|command| (&*command.name, &command.seen_as)).collect();
    for index in first_found..resolver.route.found.len() {
        let skill = &mut resolver.route.found[index];
        skill.is_keyed_by_folder = true;
        let Some((&name, command)) = skill.seen_as.file_name().and_then(|name| commands.get_key_value(name.to_str()?))
        else {
            continue;
        };
        let (file, problem) = (skill.file.clone(), Problem::CommandHides { skill: skill.seen_as.to_path_buf() });
        if resolver.loaded_name(&file).is_none_or(|loaded| loaded == name) {
            let fault = resolver.route.add_blocker(problem.at(command, Span::default()));
            resolver.route.found[index].blocked_by.push(fault);
        }
    }
}

const MARKETPLACE_KEYS: &[Key] = &[
    Key::new("name", ID).required(),
    Key::new("owner", Shape::PERSON).required(),
    Key::new("owner.name", Shape::FILLED_TEXT).required(),
    Key::new("owner.email", Shape::TEXT),
    Key::new("owner.url", Shape::TEXT),
    Key::new("plugins", Shape::LIST).required(),
    Key::new("$schema", Shape::TEXT),
    Key::new("version", Shape::TEXT),
    Key::new("description", Shape::TEXT),
    Key::new("metadata", Shape::OBJECT),
    Key::new("metadata.version", Shape::TEXT),
    Key::new("metadata.description", Shape::TEXT),
    Key::new("metadata.pluginRoot", Shape::TEXT),
];

const ENTRY_KEYS: &[Key] = &[
    Key::new("name", ID).required(),
    Key::new("source", Shape::ANYTHING).required(),
    Key::new("displayName", Shape::TEXT),
    Key::new("description", Shape::TEXT),
    Key::new("version", Shape::TEXT),
    Key::new("author", Shape::PERSON),
    Key::new("author.name", Shape::FILLED_TEXT).required(),
    Key::new("author.email", Shape::TEXT),
    Key::new("author.url", Shape::TEXT),
    Key::new("homepage", Shape::URL),
    Key::new("repository", Shape::TEXT),
    Key::new("license", Shape::TEXT),
    Key::new("keywords", Shape::TEXTS),
    Key::new("category", Shape::TEXT),
    Key::new("tags", Shape::TEXTS),
    Key::new("strict", Shape::BOOLEAN),
    SKILLS,
    COMMANDS,
    AGENTS,
    AGENT_FILES,
    ENABLED,
];

const MANIFEST_KEYS: &[Key] = &[
    Key::new("name", NAME).required(),
    Key::new("version", Shape::TEXT),
    Key::new("dependencies", Shape::LIST),
    Key::new("outputStyles", Shape::PATHS),
    Key::new("userConfig", Shape::new("must give each option a `type`, a `title` and a `description`", are_options)),
    SKILLS,
    COMMANDS,
    AGENTS,
    AGENT_FILES,
    ENABLED,
];

const ID: Shape = Shape::name("must be letters, digits, `.`, `_` and `-`, starting with a letter or digit", |json| {
    is_spelt_with(json, "._-") && json.as_str().is_some_and(|name| !name.starts_with(['.', '_', '-']))
});
const NAME: Shape = Shape::name("must be a string without spaces", |json| {
    json.as_str().is_some_and(|name| !name.is_empty() && !name.contains(' '))
});
const SKILLS: Key = Key::new("skills", Shape::PATHS);
const COMMANDS: Key =
    Key::new("commands", Shape::new(Shape::PATHS.demand, |json| json.is_object() || (Shape::PATHS.accepts)(json)));
const AGENTS: Key = Key::new("agents", Shape::PATHS);
const AGENT_FILES: Key = Key::new(
    "agents.*",
    Shape::new("must name `.md` files, not a folder; `agents/` is read without the key", |json| {
        json.as_str().is_none_or(|path| path.ends_with(".md"))
    }),
);
const ENABLED: Key =
    Key::new("defaultEnabled", Shape::new("keeps the plugin off until it is enabled", |json| !json.is_false()))
        .switch();

fn are_options(options: &Json) -> bool {
    let is_complete = |option: &Json| ["type", "title", "description"].iter().all(|key| option.text(key).is_some());
    options.is_object() && options.members().iter().all(|option| is_complete(&option.value))
}

fn is_reserved(name: &str, owner: &str) -> bool {
    const OFFICIAL: [&str; 13] = [
        "agent-skills",
        "anthropic-agent-skills",
        "claude-code-marketplace",
        "claude-code-plugins",
        "claude-community",
        "claude-for-financial-services",
        "claude-for-legal",
        "financial-services-plugins",
        "first-party-plugins",
        "healthcare",
        "knowledge-work-plugins",
        "life-sciences",
        "claude-plugins-official",
    ];
    let name = name.to_ascii_lowercase();
    if ["inline", "builtin", "skills-dir"].contains(&name.as_str()) {
        return true;
    }
    let joined = name.replace(['.', '_', '-'], "");
    let looks_official = |vendor: &str| {
        joined.contains(&format!("official{vendor}"))
            || joined.contains(&format!("{vendor}official"))
            || ["marketplace", "plugins"].iter().any(|word| joined.starts_with(&format!("{vendor}{word}")))
    };
    // It goes by the GitHub organisation, which a checkout does not tell. The owner is the nearest thing.
    (OFFICIAL.contains(&name.as_str()) || looks_official("claude") || looks_official("anthropic"))
        && !owner.to_ascii_lowercase().contains("anthropic")
}
