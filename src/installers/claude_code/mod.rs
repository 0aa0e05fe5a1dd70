//! Claude Code: `/plugin marketplace add`, and then `/plugin install` for each entry.

mod dependencies;
mod hooks;
mod keys;
mod options;
mod placed;
mod servers;

use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use self::keys::{ENTRY_KEYS, MANIFEST_KEYS, MARKETPLACE_KEYS, REMOTE_SOURCES, is_official, is_reserved};
use self::placed::Reading;
use crate::installers::fault::{FaultId, Problem, Scope};
use crate::installers::installer::{Installer, ManifestPath};
use crate::installers::keys::{check_json, check_keys};
use crate::installers::marketplace::{Entry, Marketplace, Source};
use crate::installers::parts::{Depth, Parts};
use crate::installers::paths::PathStyle;
use crate::installers::plugin::{self, PluginFolder};
use crate::installers::project;
use crate::installers::resolver::Resolver;
use crate::installers::route::{EntryPoint, PartKind, Route, Support};
use crate::installers::skill_list::{SkillList, search_plugin, search_root_skill};
use crate::parse::json::Json;
use crate::repository::SKILL_FILE;
use crate::targets::model::Search;
use crate::targets::model::discovery::Top;
use crate::text::Span;

const MARKETPLACE: &str = ".claude-plugin/marketplace.json";
const MANIFEST: &str = ".claude-plugin/plugin.json";
const SEARCH: Search = Search { top: Top::HidesOthers, ..Search::ONE_LEVEL };
const SOURCE_PATHS: PathStyle = PathStyle {
    needs_dot: true,
    takes_parent_steps: false,
    is_untidy: |text| text.split('/').skip(1).any(|segment| segment == "."),
};
const PATHS: PathStyle = PathStyle { needs_dot: true, ..PathStyle::ANY };
/// A manifest's key for one of these replaces the usual folder. A key for hooks or servers adds to the usual file.
const MARKDOWN_PARTS: [PartKind; 3] = [PartKind::Subagent, PartKind::Command, PartKind::OutputStyle];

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
        let folder = read_folder(resolver, &resolver.root(), false);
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
                let folder = read_folder(resolver, &root.into(), false);
                install_plugin(resolver, &folder, None);
            }
        }
    }
}

fn install_marketplace(resolver: &mut Resolver<'_>, marketplace: &Marketplace) {
    let (manifest, tree, route) = (&marketplace.manifest, resolver.tree, &mut resolver.route);
    check_json(route, manifest, Scope::Marketplace);
    let Some(top) = manifest.object() else { return };
    check_keys(route, manifest, top, MARKETPLACE_KEYS, Scope::Marketplace);
    let name = manifest.text("name").unwrap_or_default();
    let is_refused =
        is_reserved(name) || is_official(name) && !marketplace.belongs_to(tree, route, "anthropics", "anthropic");
    marketplace.check_name(route, |_| is_refused);

    let entries = marketplace.entries(route, Scope::Plugin);
    let (mut earlier_names, mut folders) = (HashSet::default(), HashMap::default());
    for &json in &entries {
        let (source, route) = (read_source(json), &mut resolver.route);
        let mut faults = check_keys(route, manifest, json, ENTRY_KEYS, Scope::Plugin);
        faults.extend(placed::check_shapes(route, manifest, json));
        faults.extend(marketplace.check_unique(route, json, &mut earlier_names, Scope::Plugin));
        faults.extend(marketplace.check_source(route, json, source, Scope::Plugin));
        if matches!(source, Source::Remote) {
            faults.extend(marketplace.check_remote(route, json, REMOTE_SOURCES, Scope::Plugin));
        }
        let is_bare_name = |text: &str| SOURCE_PATHS.lacks_dot(text) && !text.is_empty() && !text.contains('/');
        let Some(mut entry) = marketplace.locate(resolver, json, source, SOURCE_PATHS, is_bare_name) else { continue };
        entry.blocked_by.splice(..0, faults);
        let folder = folders.entry(entry.root.clone()).or_insert_with(|| read_folder(resolver, &entry.root, true));
        entry.blocked_by.extend(check_strict(&mut resolver.route, folder, &entry));
        install_plugin(resolver, folder, Some(&entry));
    }
    dependencies::check(&mut resolver.route, manifest, &entries);
}

fn read_source(entry: &Json) -> Source<'_> {
    match entry.get("source") {
        Some(path) if path.as_str().is_some() => Source::Local(path),
        Some(source) if source.text("source").is_some_and(|kind| !["local", "directory", "path"].contains(&kind)) => {
            Source::Remote
        }
        _ => Source::Unknown,
    }
}

/// `is_listed` says whether a marketplace lists the plugin.
fn read_folder(resolver: &mut Resolver<'_>, root: &Arc<Path>, is_listed: bool) -> PluginFolder {
    let own = resolver.manifest(root, MANIFEST);
    let mut folder = PluginFolder { is_offered: own.is_some(), manifest: own.clone(), ..PluginFolder::new(root) };
    // An install validates a root `plugin.json` in its place, and then does not use it.
    let validated = own.clone().or_else(|| is_listed.then(|| resolver.manifest(root, "plugin.json"))?);
    if let Some(manifest) = &validated {
        folder.blocked_by.extend(check_json(&mut resolver.route, manifest, Scope::Plugin));
    }
    if let Some((manifest, top)) = validated.as_ref().and_then(|manifest| Some((manifest, manifest.object()?))) {
        folder.blocked_by.extend(check_keys(&mut resolver.route, manifest, top, MANIFEST_KEYS, Scope::Plugin));
        folder.blocked_by.extend(placed::check_shapes(&mut resolver.route, manifest, top));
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

    let mut parts = Parts::new(root, Depth::Any, PATHS);
    // The `agents/` of a plugin that is itself a skill holds the skill's own files.
    let is_lone_skill = own.is_none() && resolver.follow(root, SKILL_FILE).is_some();
    for kind in MARKDOWN_PARTS.into_iter().filter(|_| !is_lone_skill) {
        parts.add_declared_or_usual(resolver, kind, own.as_ref());
    }
    let reading = if own.is_some() { Reading::Manifest } else { Reading::OnlyValidated };
    let holder = validated.as_ref().and_then(|manifest| Some((manifest, manifest.object()?)));
    placed::add_configs(resolver, &mut parts, root, holder, reading);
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
    let declared: Vec<_> = MARKDOWN_PARTS.into_iter().filter_map(declared).collect();
    if declared.is_empty() && !placed::places_any(entry.json) {
        return;
    }
    let is_replaced =
        |kind: PartKind| folder.manifest.is_none() && !kind.is_json() && entry.json.get(kind.key()).is_some();
    let mut parts = Parts::new(&folder.root, Depth::Any, PATHS);
    parts.found.extend(folder.parts.iter().filter(|part| !is_replaced(part.kind)).cloned());
    for (kind, value) in declared {
        parts.add_declared(resolver, kind, &entry.marketplace.manifest, value);
    }
    let reading = Reading::Entry { options: folder.manifest.as_ref().and_then(|manifest| manifest.get("userConfig")) };
    placed::add_configs(resolver, &mut parts, &folder.root, Some((&entry.marketplace.manifest, entry.json)), reading);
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
