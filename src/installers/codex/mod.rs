//! Codex: `codex plugin marketplace add`, and then `codex plugin add` for each entry.

mod hooks;
mod keys;
mod placed;
mod servers;

use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use self::keys::{
    ENTRY_KEYS, FATAL_ENTRY_KEYS, MANIFEST_KEYS, MARKETPLACE_KEYS, OFFICIAL_NAMES, REMOTE_SOURCES, SCHEMA, respelt_keys,
};
use super::paths::has_slash_after_dot;
use crate::installers::fault::{FaultId, Problem, Scope};
use crate::installers::installer::{Installer, ManifestPath};
use crate::installers::keys::{add_faults, check_keys, check_plain_json, check_repeats, opening};
use crate::installers::marketplace::{Entry, Marketplace, Source};
use crate::installers::paths::PathStyle;
use crate::installers::plugin::{self, PluginFolder};
use crate::installers::project;
use crate::installers::resolver::Resolver;
use crate::installers::route::{EntryPoint, Support};
use crate::installers::schema::{is_one_of, is_source_of_kind};
use crate::installers::skill_list::{SkillList, search_plugin};
use crate::installers::standard::STANDARD_KEYS;
use crate::parse::json::Json;
use crate::repository::Manifest;
use crate::targets::codex::SEARCH;
use crate::targets::model::Search;
use crate::targets::model::discovery::Top;

const OWN_MARKETPLACE: &str = ".agents/plugins/marketplace.json";
const CURSOR_MARKETPLACE: &str = ".cursor-plugin/marketplace.json";
/// Codex reads this only if it is valid and names the Agent Plugins schema.
const STANDARD_MANIFEST: &str = "plugin.json";
const MANIFESTS: &[ManifestPath] = &[
    ManifestPath::borrowed(STANDARD_MANIFEST),
    ManifestPath::own(".codex-plugin/plugin.json"),
    ManifestPath::borrowed(".claude-plugin/plugin.json"),
    ManifestPath::borrowed(".cursor-plugin/plugin.json"),
];
const PATHS: PathStyle = PathStyle { needs_dot: true, takes_parent_steps: false, is_untidy: has_slash_after_dot };
/// Codex's copy of a plugin leaves out every symlink.
const INSTALLED: Search = Search { linked_folders: false, ..SEARCH };
const STANDARD_SEARCH: Search = Search { depth: 1, top: Top::Ignored, ..INSTALLED };
/// Of a SKILL.md in an Agent Plugins package, frontmatter included, Codex sends its model this many bytes.
const STANDARD_BODY_LIMIT: usize = 8000;

pub(super) struct Codex;

impl Installer for Codex {
    fn marketplaces(&self) -> &'static [ManifestPath] {
        const {
            &[
                ManifestPath::own(OWN_MARKETPLACE),
                ManifestPath::borrowed(".claude-plugin/marketplace.json"),
                ManifestPath::borrowed(CURSOR_MARKETPLACE),
            ]
        }
    }

    fn manifests(&self) -> &'static [ManifestPath] {
        MANIFESTS
    }

    fn install(&self, resolver: &mut Resolver<'_>) {
        match Marketplace::open(resolver, self) {
            Some(marketplace) => install_marketplace(resolver, &marketplace),
            None => check_lone_plugin(resolver),
        }
    }

    /// The project skills of a repository that is a plugin have the plugin's prefix too.
    fn open_project(&self, resolver: &mut Resolver<'_>) {
        let manifest =
            find_manifest(resolver, &resolver.root()).map(|(_, manifest)| manifest).filter(|it| it.is_valid());
        project::open(resolver, manifest.and_then(|manifest| manifest.text("name").map(Arc::from)));
    }
}

fn install_marketplace(resolver: &mut Resolver<'_>, marketplace: &Marketplace) {
    let (manifest, tree, route) = (&marketplace.manifest, resolver.tree, &mut resolver.route);
    check_plain_json(route, manifest, Scope::Marketplace);
    let Some(top) = manifest.object() else { return };
    check_keys(route, manifest, top, MARKETPLACE_KEYS, Scope::Marketplace);
    check_repeats(route, manifest, top, MARKETPLACE_KEYS, Scope::Marketplace);
    let is_official = manifest.text("name").is_some_and(|name| OFFICIAL_NAMES.contains(&name));
    let is_refused = is_official && !marketplace.belongs_to(tree, route, "openai", "openai");
    marketplace.check_name(route, |_| is_refused);

    let is_untidy = |text: &str| has_slash_after_dot(text) || text.split('/').take(2).eq([".", "."]);
    let style = PathStyle { needs_dot: marketplace.path != CURSOR_MARKETPLACE, is_untidy, ..PATHS };
    let (mut earlier_names, mut folders) = (HashSet::default(), HashMap::default());
    for json in marketplace.entries(route, Scope::Marketplace) {
        let (source, route) = (read_source(json), &mut resolver.route);
        check_keys(route, manifest, json, FATAL_ENTRY_KEYS, Scope::Marketplace);
        check_repeats(route, manifest, json, FATAL_ENTRY_KEYS, Scope::Marketplace);
        let mut faults = check_keys(route, manifest, json, ENTRY_KEYS, Scope::Plugin);
        faults.extend(marketplace.check_unique(route, json, &mut earlier_names, Scope::Plugin));
        faults.extend(marketplace.check_source(route, json, source, Scope::Plugin));
        if matches!(source, Source::Remote) {
            faults.extend(marketplace.check_remote(route, json, REMOTE_SOURCES, Scope::Plugin));
        }
        let Some(mut entry) = marketplace.locate(resolver, json, source, style, |_| false) else { continue };
        entry.blocked_by.splice(..0, faults);
        let folder = folders.entry(entry.root.clone()).or_insert_with(|| read_folder(resolver, &entry.root));
        if !entry.is_guess {
            let faults = check_entry(resolver, folder, &entry);
            entry.blocked_by.extend(faults);
        }
        install_plugin(resolver, folder, Some(&entry));
    }
}

/// Codex cannot install a plugin that no marketplace lists. One that is made for Codex is checked all the same.
fn check_lone_plugin(resolver: &mut Resolver<'_>) {
    let root = resolver.root();
    resolver.route.entry_point = EntryPoint::Missing(OWN_MARKETPLACE);
    let is_offered = MANIFESTS.iter().any(|place| place.is_own && resolver.cloned(&root, place.path).is_some());
    let found = find_manifest(resolver, &root).filter(|(place, _)| is_offered || place.path == STANDARD_MANIFEST);
    let Some((_, manifest)) = found else { return };
    resolver.route.support = if is_offered { Support::Offered } else { Support::Absent };
    let mut folder = read_folder(resolver, &root);
    // A plugin in a subfolder is there for a marketplace in another repository.
    if resolver.route.root.is_main {
        let fault = Problem::NoMarketplace { path: OWN_MARKETPLACE }.at(&manifest.file, manifest.key_span("name"));
        folder.blocked_by.insert(0, resolver.route.add_fault(fault, Scope::Nothing));
    }
    install_plugin(resolver, &folder, None);
}

fn read_source(entry: &Json) -> Source<'_> {
    let Some(source) = entry.get("source") else { return Source::Unknown };
    let own_url = source.get("url").filter(|url| is_one_of(url, &["./", "."]) && source.get("path").is_none());
    match (source.text("source"), source.get("path"), own_url) {
        _ if source.as_str().is_some() => Source::Local(source),
        (_, Some(path), _) if is_source_of_kind(source, "local", "path") => Source::Local(path),
        (Some("url"), _, Some(url)) => Source::Local(url),
        (Some("local") | None, ..) => Source::Unknown,
        (Some(_), ..) => Source::Remote,
    }
}

fn find_manifest(resolver: &mut Resolver<'_>, root: &Path) -> Option<(&'static ManifestPath, Arc<Manifest>)> {
    let place = MANIFESTS.iter().find(|place| {
        let is_readable =
            |manifest: Arc<Manifest>| place.path != STANDARD_MANIFEST || manifest.is_standard() && manifest.is_valid();
        resolver.cloned(root, place.path).is_some_and(|found| found.link.is_none())
            && resolver.tree.manifest(&resolver.route.root.boundary, root, place.path).is_some_and(is_readable)
    })?;
    Some((place, resolver.manifest(root, place.path)?))
}

fn read_folder(resolver: &mut Resolver<'_>, root: &Arc<Path>) -> PluginFolder {
    let mut folder = PluginFolder::new(root);
    if let Some((place, manifest)) = find_manifest(resolver, root) {
        let route = &mut resolver.route;
        (folder.is_offered, folder.is_standard) = (place.is_own, place.path == STANDARD_MANIFEST);
        folder.blocked_by = check_plain_json(route, &manifest, Scope::Plugin);
        if let Some(top) = manifest.object() {
            if folder.is_standard {
                folder.blocked_by.extend(check_keys(route, &manifest, top, &[SCHEMA], Scope::Plugin));
                folder.blocked_by.extend(check_keys(route, &manifest, top, STANDARD_KEYS, Scope::Plugin));
            } else {
                folder.blocked_by.extend(check_keys(route, &manifest, top, MANIFEST_KEYS, Scope::Plugin));
                folder.blocked_by.extend(check_repeats(route, &manifest, top, MANIFEST_KEYS, Scope::Plugin));
                folder.blocked_by.extend(add_faults(route, &manifest, respelt_keys(top), Scope::Plugin));
            }
            folder.skills = read_list(resolver, root, &manifest, top);
        }
        folder.is_offered |= folder.is_standard && resolver.cloned(root, ".codex-plugin").is_some();
        folder.manifest = Some(manifest);
    }
    // Without a manifest, the parts depend on the entry.
    let holder = folder.manifest.as_ref().map(|manifest| (manifest, manifest.object()));
    let parts =
        holder.map(|(manifest, top)| placed::read(resolver, root, top.map(|top| (manifest, top)), folder.is_standard));
    PluginFolder { parts: parts.unwrap_or_default(), ..folder }
}

/// Codex drops a malformed path, and `./` too, but not `./.`. If none is left, it searches `skills/`.
fn read_list(resolver: &mut Resolver<'_>, root: &Path, manifest: &Manifest, holder: &Json) -> Option<SkillList> {
    let mut list = SkillList::read(resolver, root, manifest, holder, PATHS)?;
    let mut has_path_left = false;
    for path in &mut list.paths {
        let is_empty = || manifest.value_at(path.span).and_then(Json::as_str).is_none_or(|text| text != "./.");
        if path.fault.is_none() && path.leads_to(root) && is_empty() {
            path.fault = Some(resolver.route.add_blocker(Problem::ListsRoot.at(&manifest.file, path.span)));
        } else {
            has_path_left |= !path.is_malformed;
        }
    }
    list.replaces_folder = has_path_left && list.ignored_because.is_none();
    Some(list)
}

/// An entry must agree with the plugin's manifest on the name. Without a manifest, the entry is taken for one.
fn check_entry(resolver: &mut Resolver<'_>, folder: &PluginFolder, entry: &Entry<'_>) -> Vec<FaultId> {
    let (marketplace, route) = (&entry.marketplace.manifest, &mut resolver.route);
    let Some(manifest) = &folder.manifest else {
        let is_bare =
            entry.json.members().iter().all(|member| ["name", "source", "policy"].contains(&member.key.as_str()));
        let bare = is_bare
            .then(|| route.add_fault(Problem::BareEntry.at(&marketplace.file, opening(entry.json)), Scope::Plugin));
        return bare
            .into_iter()
            .chain(check_keys(route, marketplace, entry.json, MANIFEST_KEYS, Scope::Plugin))
            .collect();
    };
    let (Some(top), Some(wanted), true) = (manifest.object(), entry.json.get("name"), folder.blocked_by.is_empty())
    else {
        return Vec::new();
    };
    // A manifest without a name goes by its folder's. The marketplace's own folder is called after the marketplace.
    let implied = match folder.root == route.root.folder {
        true => marketplace.text("name"),
        false => folder.root.file_name().and_then(|name| name.to_str()),
    };
    let fault = match (top.text("name").filter(|name| !name.trim().is_empty()), implied, wanted.as_str()) {
        (Some(name), _, listed) if listed != Some(name) => {
            Problem::NameDiffers { manifest: manifest.file.clone(), name: name.to_owned() }
                .at(&marketplace.file, wanted.span)
        }
        (None, Some(implied), Some(listed)) if listed != implied => {
            Problem::NameImplied { implied: implied.to_owned(), wanted: listed.to_owned() }
                .at(&manifest.file, opening(top))
        }
        _ => return Vec::new(),
    };
    vec![route.add_fault(fault, Scope::Plugin)]
}

/// The manifest's `skills` replaces `skills/`. The entry's counts only if there is no manifest.
fn install_plugin(resolver: &mut Resolver<'_>, folder: &PluginFolder, entry: Option<&Entry<'_>>) {
    let root = &*folder.root;
    let name = match folder.manifest {
        Some(_) => folder.text("name").or(folder.text("version")).or(Some("local")),
        None => entry.and_then(|entry| entry.json.text("name")),
    };
    let request = folder.install(resolver, entry, name, if folder.is_standard { STANDARD_SEARCH } else { INSTALLED });
    let entry_list = entry.and_then(|entry| read_list(resolver, root, &entry.marketplace.manifest, entry.json));
    if folder.is_standard {
        plugin::current(resolver).body_limit = Some(STANDARD_BODY_LIMIT);
        plugin::search_standard(resolver, folder, &request, entry_list.as_ref());
    } else if folder.manifest.is_none() {
        let holder = entry.map(|entry| (&entry.marketplace.manifest, entry.json));
        let parts = placed::read(resolver, root, holder, false);
        plugin::current(resolver).parts = parts;
        search_plugin(resolver, root, &request, entry_list.as_ref().as_slice(), true);
    } else {
        search_plugin(resolver, root, &request, folder.skills.as_ref().as_slice(), true);
        plugin::search_ignored_entry_list(resolver, &request, entry.zip(entry_list.as_ref()));
    }
}
