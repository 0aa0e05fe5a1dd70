//! Cursor: a marketplace, or a repository that is one plugin. Modelled from its documents: the program was not run.
//!
//! There are three sources: the plugins reference, the JSON schemas for publishing, and the validator of Cursor's plugin
//! template. What they all demand costs the plugin or the marketplace. What only some demand is `Scope::Disputed`.

use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::fault::{PathFault, Problem, Scope};
use super::installer::{Installer, ManifestPath};
use super::keys::{check_json, check_keys};
use super::marketplace::{Entry, Marketplace, Source};
use super::paths::{self, PathStyle};
use super::plugin::PluginFolder;
use super::resolver::Resolver;
use super::route::{EntryPoint, Route, Support};
use super::schema::{Key, Shape, is_spelt_with};
use super::skill_list::{SkillList, search_plugin, search_root_skill};
use crate::parse::json::Json;
use crate::repository::Manifest;
use crate::targets::model::Search;
use crate::targets::model::discovery::Top;

const MARKETPLACE: &str = ".cursor-plugin/marketplace.json";
const MANIFEST: &str = ".cursor-plugin/plugin.json";
/// Cursor reads this if it names the Agent Plugins schema.
const STANDARD_MANIFEST: &str = "plugin.json";
const SEARCH: Search = Search { top: Top::Loads, ..Search::ONE_LEVEL };
const PATHS: PathStyle = PathStyle { takes_parent_steps: false, ..PathStyle::ANY };
/// The keys that place something other than skills, each with the place that is read without it.
const PART_KEYS: [(&str, &str); 5] = [
    ("rules", "rules"),
    ("agents", "agents"),
    ("commands", "commands"),
    ("hooks", "hooks/hooks.json"),
    ("mcpServers", "mcp.json"),
];

pub(super) struct Cursor;

impl Installer for Cursor {
    fn marketplaces(&self) -> &'static [ManifestPath] {
        const { &[ManifestPath::own(MARKETPLACE)] }
    }

    fn manifests(&self) -> &'static [ManifestPath] {
        const { &[ManifestPath::own(MANIFEST), ManifestPath::borrowed(STANDARD_MANIFEST)] }
    }

    fn install(&self, resolver: &mut Resolver<'_>) {
        match Marketplace::open(resolver, self) {
            Some(marketplace) => install_marketplace(resolver, &marketplace),
            None => install_lone_plugin(resolver),
        }
        mark_disputed(&mut resolver.route);
    }
}

fn install_lone_plugin(resolver: &mut Resolver<'_>) {
    let folder = read_folder(resolver, &resolver.root());
    if folder.manifest.is_none() {
        resolver.route.entry_point = EntryPoint::Missing(MANIFEST);
        return;
    }
    resolver.route.entry_point = EntryPoint::Plugin;
    resolver.route.support = if folder.is_offered { Support::Offered } else { Support::Borrowed };
    install_plugin(resolver, &folder, None);
}

fn install_marketplace(resolver: &mut Resolver<'_>, marketplace: &Marketplace) {
    let (manifest, route) = (&marketplace.manifest, &mut resolver.route);
    check_json(route, manifest, Scope::Marketplace);
    let Some(top) = manifest.object() else { return };
    check_keys(route, manifest, top, MARKETPLACE_KEYS, Scope::Marketplace);
    check_keys(route, manifest, top, DISPUTED_MARKETPLACE_KEYS, Scope::Disputed);

    let (mut earlier_names, mut folders) = (HashSet::default(), HashMap::default());
    for json in marketplace.entries(route, Scope::Plugin) {
        let (source, route) = (read_source(json), &mut resolver.route);
        let mut faults = check_keys(route, manifest, json, ENTRY_KEYS, Scope::Plugin);
        faults.extend(marketplace.check_unique(route, json, &mut earlier_names, Scope::Plugin));
        faults.extend(marketplace.check_source(route, json, source, Scope::Plugin));
        check_keys(route, manifest, json, DISPUTED_KEYS, Scope::Disputed);
        let is_joined: fn(&str) -> bool = if starts_with_plugin_root(manifest, source) { |_| false } else { |_| true };
        let Some(mut entry) = marketplace.locate(resolver, json, source, PathStyle::ANY, is_joined) else { continue };
        entry.blocked_by.splice(..0, faults);
        let folder = folders.entry(entry.root.clone()).or_insert_with(|| read_folder(resolver, &entry.root));
        check_same_name(&mut resolver.route, folder, &entry);
        install_plugin(resolver, folder, Some(&entry));
    }
}

fn read_source(entry: &Json) -> Source<'_> {
    let Some(source) = entry.get("source") else { return Source::Unknown };
    match (source.as_str(), source.get("path").filter(|path| path.as_str().is_some())) {
        (Some(url), _) if url.contains("://") || url.starts_with("git@") => Source::Remote,
        (Some(_), _) => Source::Local(source),
        _ if source.get("url").or(source.get("repo")).is_some() => Source::Remote,
        (None, Some(path)) => Source::Local(path),
        (None, None) => Source::Unknown,
    }
}

/// The template's validator does not put `metadata.pluginRoot` before such a source a second time.
fn starts_with_plugin_root(marketplace: &Manifest, source: Source<'_>) -> bool {
    let (Source::Local(source), Some(plugin_root)) = (source, marketplace.text("metadata.pluginRoot")) else {
        return false;
    };
    plain(source.as_str().unwrap_or_default()).starts_with(plain(plugin_root))
}

fn plain(path: &str) -> &Path {
    Path::new(path.trim_start_matches("./"))
}

/// By the reference, the manifest's name wins. The checks for publishing want the two to be equal.
fn check_same_name(route: &mut Route, folder: &PluginFolder, entry: &Entry<'_>) {
    if let (Some(manifest), Some(name), Some(listed)) = (&folder.manifest, folder.text("name"), entry.json.get("name"))
        && listed.as_str() != Some(name)
        && !entry.is_guess
    {
        let problem = Problem::NameDiffers { manifest: manifest.file.clone(), name: name.to_owned() };
        route.add_fault(problem.at(&entry.marketplace.manifest.file, listed.span), Scope::Disputed);
    }
}

fn read_folder(resolver: &mut Resolver<'_>, root: &Arc<Path>) -> PluginFolder {
    let own = resolver.manifest(root, MANIFEST);
    let mut folder = PluginFolder { is_offered: own.is_some(), ..PluginFolder::new(root) };
    let standard = resolver.tree.manifest(&resolver.route.root.boundary, root, STANDARD_MANIFEST);
    let is_standard = standard.is_some_and(|manifest| manifest.is_standard());
    let Some(manifest) = own.or_else(|| is_standard.then(|| resolver.manifest(root, STANDARD_MANIFEST))?) else {
        return folder;
    };
    folder.blocked_by.extend(check_json(&mut resolver.route, &manifest, Scope::Plugin));
    if let Some(top) = manifest.object() {
        folder.blocked_by.extend(check_keys(&mut resolver.route, &manifest, top, &[NAME], Scope::Plugin));
        check_keys(&mut resolver.route, &manifest, top, DISPUTED_KEYS, Scope::Disputed);
        // The standard has no keys that place parts.
        if folder.is_offered {
            folder.skills = SkillList::read(resolver, root, &manifest, top, PATHS);
            check_part_paths(resolver, root, &manifest);
        }
    }
    PluginFolder { manifest: Some(manifest), ..folder }
}

/// Only the paths are checked: the documents do not say how Cursor reads what lies there.
fn check_part_paths(resolver: &mut Resolver<'_>, root: &Path, manifest: &Manifest) {
    for (key, usual_path) in PART_KEYS {
        for item in manifest.get(key).map_or(&[][..], Json::one_or_many) {
            let Some(path) = item.as_str() else { continue };
            let Some(problem) = paths::follow(resolver, root, path, PATHS).problem(root, false, None) else { continue };
            // Generated manifests name the usual place even for a plugin that has no such parts.
            let scope = if plain(path) == plain(usual_path) { Scope::Path } else { Scope::Part };
            resolver.route.add_fault(problem.at(&manifest.file, item.span), scope);
        }
    }
}

/// The entry and the manifest are merged, and the manifest wins. `skills` takes the place of `skills/`.
fn install_plugin(resolver: &mut Resolver<'_>, folder: &PluginFolder, entry: Option<&Entry<'_>>) {
    let root = &*folder.root;
    let name = folder.text("name").or(entry.and_then(|entry| entry.json.text("name")));
    let request = folder.install(resolver, entry, name, SEARCH);
    let entry_list = entry
        .filter(|_| folder.skills.is_none())
        .and_then(|entry| SkillList::read(resolver, root, &entry.marketplace.manifest, entry.json, PATHS));
    let list = folder.skills.as_ref().or(entry_list.as_ref());
    search_plugin(resolver, root, &request, list.as_slice(), true);
    if list.is_none() {
        search_root_skill(resolver, root, &request);
    }
}

/// Lowers the faults of the shared steps on which the sources differ, or are silent.
fn mark_disputed(route: &mut Route) {
    for (id, fault) in route.faults.iter().enumerate() {
        let is_disputed = match &fault.problem {
            Problem::BadPath { fault, is_source: false, .. } => {
                matches!(fault, PathFault::Pattern | PathFault::ParentStep | PathFault::IsFile)
            }
            Problem::TooDeep { .. } | Problem::Nested { .. } => true,
            _ => false,
        };
        if is_disputed {
            route.scopes.insert(id, Scope::Disputed);
        }
    }
}

const MARKETPLACE_KEYS: &[Key] =
    &[Key::new("name", Shape::FILLED_TEXT).required(), Key::new("plugins", Shape::LIST).required()];

const DISPUTED_MARKETPLACE_KEYS: &[Key] = &[
    Key::new("name", Shape::name("must be lower-case letters, digits and inner `-`", |json| is_lower_name(json, "-"))),
    Key::new("owner", Shape::PERSON).required(),
    Key::new("owner.name", Shape::FILLED_TEXT).required(),
    Key::new("plugins", Shape::new("may have at most 500 entries", |json| json.one_or_many().len() <= 500)),
];

const ENTRY_KEYS: &[Key] = &[NAME, Key::new("source", Shape::ANYTHING).required()];

/// For a manifest or an entry. No source says what the loader does with a value of another type.
const DISPUTED_KEYS: &[Key] = &[
    // Plugins with capitals in their names are published for Cursor, although every source forbids that.
    Key::new("name", Shape::name(NAME_DEMAND, |json| is_lower_name(json, ".-"))),
    Key::new("description", Shape::TEXT),
    Key::new("version", Shape::TEXT),
    Key::new("homepage", Shape::TEXT),
    Key::new("repository", Shape::REPOSITORY),
    Key::new("license", Shape::TEXT),
    Key::new("logo", Shape::TEXT),
    Key::new("author", Shape::PERSON),
    Key::new("author.name", Shape::TEXT).required(),
    Key::new("keywords", Shape::TEXTS),
    Key::new("rules", Shape::PATHS),
    Key::new("agents", Shape::PATHS),
    Key::new("commands", Shape::PATHS),
];

const NAME: Key = Key::new("name", Shape::name(NAME_DEMAND, |json| is_name(json, ".-"))).required();
const NAME_DEMAND: &str = "must be lower-case letters, digits, and inner `.` or `-`";

/// Whether it is letters and digits, with any of `marks` between them.
fn is_name(json: &Json, marks: &str) -> bool {
    is_spelt_with(json, marks) && json.as_str().is_some_and(|name| name.trim_matches(|c| marks.contains(c)) == name)
}

fn is_lower_name(json: &Json, marks: &str) -> bool {
    is_name(json, marks) && json.as_str().is_some_and(|name| !name.contains(char::is_uppercase))
}
