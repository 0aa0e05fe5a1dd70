//! Copilot CLI: `copilot plugin marketplace add` and `copilot plugin install` for each entry, or else an install from the URL.

mod hooks;
mod keys;
mod placed;
mod servers;

use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use self::keys::{ENTRY_KEYS, MARKETPLACE_KEYS, PLUGIN_ROOT, REMOTE_SOURCES, SCHEMA};
use super::paths::has_slash_after_dot;
use crate::installers::fault::{FaultId, Problem, Scope};
use crate::installers::installer::{Installer, ManifestPath};
use crate::installers::keys::{check_keys, check_plain_json};
use crate::installers::marketplace::{Entry, Marketplace, Source};
use crate::installers::parts::{Depth, Parts};
use crate::installers::paths::PathStyle;
use crate::installers::plugin::{self, PluginFolder};
use crate::installers::resolver::{Resolver, Task};
use crate::installers::route::{EntryPoint, PartKind, Support};
use crate::installers::schema::{Shape, is_source_of_kind};
use crate::installers::skill_list::{SkillList, search_plugin, search_root_skill};
use crate::installers::standard::STANDARD_KEYS;
use crate::parse::json::Json;
use crate::repository::{Manifest, SKILL_FILE};
use crate::targets::copilot::SEARCH;
use crate::text::Span;

const MARKETPLACES: &[ManifestPath] = &[
    ManifestPath::own("marketplace.json"),
    ManifestPath::own(".plugin/marketplace.json"),
    ManifestPath::own(".github/plugin/marketplace.json"),
    ManifestPath::borrowed(".claude-plugin/marketplace.json"),
];
/// Copilot reads this first if it is valid and names the Agent Plugins schema.
const ROOT_MANIFEST: ManifestPath = ManifestPath::own("plugin.json");
const MANIFESTS: &[ManifestPath] = &[
    ManifestPath::own(".plugin/plugin.json"),
    ROOT_MANIFEST,
    ManifestPath::own(".github/plugin/plugin.json"),
    ManifestPath::borrowed(".claude-plugin/plugin.json"),
];

/// For a `source` and for `skills`.
const PATHS: PathStyle = PathStyle { is_untidy: has_slash_after_dot, ..PathStyle::ANY };

pub(super) struct Copilot;

/// A plugin's folder, with the first manifest that Copilot ignored for its syntax and the fault in it.
type Folder = (PluginFolder, Option<(Arc<Manifest>, FaultId)>);

impl Installer for Copilot {
    fn marketplaces(&self) -> &'static [ManifestPath] {
        MARKETPLACES
    }

    fn manifests(&self) -> &'static [ManifestPath] {
        MANIFESTS
    }

    fn install(&self, resolver: &mut Resolver<'_>) {
        let root = resolver.root();
        resolver.route.omits_repeated_prefix = true;
        let is_plugin_manifest = |place: &ManifestPath| {
            resolver.tree.is_agent_manifest(&root, place.path) && resolver.cloned(&root, place.path).is_some()
        };
        let is_plugin = MANIFESTS.iter().any(is_plugin_manifest);
        if let Some(marketplace) = Marketplace::open(resolver, self) {
            install_marketplace(resolver, &marketplace);
        } else if is_plugin {
            let folder = read_folder(resolver, &root, false);
            resolver.route.entry_point = EntryPoint::Plugin;
            resolver.route.support = if folder.0.is_offered { Support::Offered } else { Support::Borrowed };
            install_plugin(resolver, &folder, None);
        } else {
            resolver.route.entry_point = EntryPoint::Missing(ROOT_MANIFEST.path);
        }
    }
}

fn install_marketplace(resolver: &mut Resolver<'_>, marketplace: &Marketplace) {
    let (manifest, tree, route) = (&marketplace.manifest, resolver.tree, &mut resolver.route);
    check_plain_json(route, manifest, Scope::Marketplace);
    let Some(top) = manifest.object() else { return };
    check_keys(route, manifest, top, MARKETPLACE_KEYS, Scope::Marketplace);
    // Both come with Copilot, from GitHub's own repositories.
    let is_official = manifest.text("name").is_some_and(|name| ["copilot-plugins", "awesome-copilot"].contains(&name));
    let is_refused = is_official && !marketplace.belongs_to(tree, route, "github", "github");
    marketplace.check_name(route, |_| is_refused);

    let (mut earlier_names, mut folders) = (HashSet::default(), HashMap::default());
    for json in marketplace.entries(route, Scope::Marketplace) {
        let (source, route) = (read_source(json), &mut resolver.route);
        check_keys(route, manifest, json, ENTRY_KEYS, Scope::Marketplace);
        marketplace.check_unique(route, json, &mut earlier_names, Scope::Marketplace);
        marketplace.check_source(route, json, source, Scope::Marketplace);
        if matches!(source, Source::Remote) {
            marketplace.check_remote(route, json, REMOTE_SOURCES, Scope::Marketplace);
        }
        let Some(mut entry) = marketplace.locate(resolver, json, source, PATHS, |_| true) else { continue };
        entry.blocked_by.extend(check_keys(&mut resolver.route, manifest, top, &[PLUGIN_ROOT], Scope::Plugin));
        let folder = folders.entry(entry.root.clone()).or_insert_with(|| read_folder(resolver, &entry.root, true));
        install_plugin(resolver, folder, Some(&entry));
    }
}

fn read_source(entry: &Json) -> Source<'_> {
    let is_remote = |source: &Json| {
        is_source_of_kind(source, "github", "repo")
            || is_source_of_kind(source, "git-subdir", "url")
            || is_source_of_kind(source, "url", "url") && source.get("url").is_some_and(Shape::URL.accepts)
    };
    match entry.get("source") {
        Some(path) if path.as_str().is_some() => Source::Local(path),
        Some(source) if is_remote(source) => Source::Remote,
        _ => Source::Unknown,
    }
}

/// For a plugin that `is_listed` in a marketplace, Copilot ignores a manifest that is not JSON and tries the next.
fn read_folder(resolver: &mut Resolver<'_>, root: &Arc<Path>, is_listed: bool) -> Folder {
    let (mut folder, mut ignored) = (PluginFolder::new(root), None);
    let is_standard = |manifest: Arc<Manifest>| manifest.is_standard() && manifest.is_valid();
    let standard = resolver.manifest(root, ROOT_MANIFEST.path).is_some_and(is_standard).then_some(&ROOT_MANIFEST);
    for place in standard.into_iter().chain(MANIFESTS) {
        let Some(manifest) = resolver.manifest(root, place.path) else { continue };
        folder.is_offered |= place.is_own;
        let faults =
            check_plain_json(&mut resolver.route, &manifest, if is_listed { Scope::Manifest } else { Scope::Plugin });
        if let Some(&fault) = faults.first().filter(|_| is_listed) {
            if placed::places_any(&manifest) {
                resolver.route.set_scope(fault, Scope::Part);
            }
            ignored.get_or_insert((manifest, fault));
            continue;
        }
        (folder.blocked_by, folder.is_standard) = (faults, manifest.is_standard());
        if let Some(top) = manifest.object() {
            for keys in [&[SCHEMA], STANDARD_KEYS].into_iter().filter(|_| folder.is_standard) {
                folder.blocked_by.extend(check_keys(&mut resolver.route, &manifest, top, keys, Scope::Plugin));
            }
            folder.skills = read_list(resolver, root, &manifest, top);
        }
        folder.manifest = Some(manifest);
        break;
    }
    if resolver.repository.has_skills_in(root) {
        folder.blocked_by.extend(check_symlinks(resolver, root));
    }

    let (mut parts, manifest) = (Parts::new(root, Depth::Flat, PathStyle::ANY), folder.manifest.as_ref());
    // The `agents/` of a plugin that is itself a skill holds the skill's own files.
    let is_lone_skill = manifest.is_none() && resolver.follow(root, SKILL_FILE).is_some();
    for kind in [PartKind::Subagent, PartKind::Command].into_iter().filter(|_| !is_lone_skill) {
        parts.add_declared_or_usual(resolver, kind, manifest);
    }
    placed::add_configs(resolver, &mut parts, &folder);
    (PluginFolder { parts: parts.finish(), ..folder }, ignored)
}

/// The value may also be `{"paths": [...], "exclusive": true}`. One malformed path makes Copilot ignore them all.
fn read_list(resolver: &mut Resolver<'_>, root: &Path, manifest: &Manifest, holder: &Json) -> Option<SkillList> {
    let member =
        holder.member("skills").filter(|member| !member.value.is_null() && member.value.as_str() != Some(""))?;
    let inner = member.value.get("paths");
    let paths = inner.unwrap_or(&member.value).one_or_many();
    let mut list = SkillList::of_paths(resolver, root, manifest, (holder, member), paths, PATHS);
    list.replaces_folder =
        inner.is_none() || member.value.get("exclusive").is_some_and(|exclusive| !exclusive.is_false());
    let first_malformed = list.malformed().next();
    list.ignored_because = list.ignored_because.or(first_malformed);
    Some(list)
}

/// Copilot cannot copy a plugin with a symlink that leads nowhere, or to a folder above itself. Only walked folders are looked at.
fn check_symlinks(resolver: &mut Resolver<'_>, root: &Path) -> Vec<FaultId> {
    let mut faults = Vec::new();
    for link in resolver.tree.links_below(root) {
        let problem = match resolver.tree.portable_target(&resolver.route.root.boundary, &link) {
            Some(target) if link.starts_with(&target.path) => Problem::LinkToAncestor,
            Some(_) => continue,
            None => Problem::LinkToNowhere { is_deliberate: false },
        };
        faults.push(resolver.route.add_fault(problem.at(&link, Span::default()), Scope::Plugin));
    }
    faults
}

/// The manifest's `skills` replaces `skills/`, even if it is empty. The entry's is checked, and then ignored.
fn install_plugin(resolver: &mut Resolver<'_>, (folder, ignored): &Folder, entry: Option<&Entry<'_>>) {
    let root = &*folder.root;
    let name = entry.and_then(|entry| entry.json.text("name")).or(folder.text("name"));
    let request = folder.install(resolver, entry, name, SEARCH);
    if let Some(entry) = entry {
        placed::add_entry_servers(resolver, folder, entry);
    }
    let entry_list = entry.and_then(|entry| read_list(resolver, root, &entry.marketplace.manifest, entry.json));
    let refused = entry_list.iter().flat_map(|list| &list.paths).filter(|path| path.is_malformed || path.is_file);
    for fault in refused.filter_map(|path| path.fault) {
        resolver.route.set_scope(fault, Scope::Plugin);
        plugin::current(resolver).blocked_by.push(fault);
    }

    if folder.is_standard {
        plugin::search_standard(resolver, folder, &request, entry_list.as_ref());
    } else {
        search_plugin(resolver, root, &request, folder.skills.as_ref().as_slice(), true);
        plugin::search_ignored_entry_list(resolver, &request, entry.zip(entry_list.as_ref()));
        if folder.skills.is_none() {
            search_root_skill(resolver, root, &request);
        }
    }
    if let Some((manifest, fault)) = ignored
        && resolver.visit(Task::BrokenList, root, request.weight(resolver))
        && let Some(list) = manifest.object().and_then(|top| read_list(resolver, root, manifest, top))
    {
        list.search_ignored(resolver, root, &request, *fault);
    }
}
