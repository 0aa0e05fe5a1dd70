//! Finds the plugins whose contents have changed since a base while their version has not.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::changes::Changes;
use super::checker::Checker;
use crate::installers::{PartKind, Plugin, RouteKind, manifest_paths};
use crate::parse::json::Json;
use crate::repository::{Manifest, Tree};
use crate::routes::{Routes, plugin_contents};
use crate::rules::Unreleased;
use crate::targets::Targets;

pub(super) fn unreleased(checker: &Checker<'_>, routes: &Routes, changes: &Changes) -> Vec<Unreleased> {
    let mut changed_below: HashMap<&Path, Vec<&Path>> = HashMap::default();
    for file in changes.files().filter(|file| checker.workspace.is_scanned(file)) {
        file.ancestors().for_each(|folder| changed_below.entry(folder).or_default().push(file));
    }
    let Some(base) = (!changed_below.is_empty()).then(|| changes.base_files().ok()).flatten() else {
        return Vec::new();
    };
    let base = Tree::new(base, &checker.workspace.cwd, true, manifest_paths());
    let selected =
        Some(checker.workspace.config.targets).filter(|named| !named.is_empty()).unwrap_or(Targets::agents());

    let (mut found, mut seen) = (Vec::new(), HashSet::default());
    let routes =
        routes.existing().filter(|route| route.kind == RouteKind::Install && route.target.discovery.updates_by_version);
    for route in routes.filter(|route| selected.contains(route.target)) {
        let mut skills: HashMap<usize, Vec<&Path>> = HashMap::default();
        for skill in route.route().found.iter().filter(|skill| skill.blocked_by.is_empty()) {
            skills.entry(skill.plugin.unwrap_or(usize::MAX)).or_default().extend(skill.file.parent());
        }
        for (index, plugin) in route.plugins.iter().enumerate() {
            let skills = skills.remove(&index).unwrap_or_default();
            if !skills.iter().chain([&&*plugin.root]).any(|folder| changed_below.contains_key(folder)) {
                continue;
            }
            let Some((manifest, version)) = pinned_version(plugin) else { continue };
            let old = base.read_manifest(&manifest.file);
            if version_in(&old, plugin).and_then(Json::as_str) != version.as_str() {
                continue;
            }
            let contents = plugin_contents(&checker.repository.tree, plugin, &skills)
                .into_iter()
                .chain(usual_places(plugin, &route.root.folder));
            let mut changed: Vec<PathBuf> =
                contents.flat_map(|path| changed_below.get(&*path)).flatten().map(|file| file.to_path_buf()).collect();
            changed.extend(has_changed_inline(plugin, manifest, &old).then(|| manifest.file.to_path_buf()));
            changed.sort();
            changed.dedup();
            if !changed.is_empty() && seen.insert((manifest.file.clone(), version.span)) {
                let (name, root, file) = (plugin.name.clone(), plugin.root.clone(), manifest.file.clone());
                let (span, version) = (version.span, version.as_str().unwrap_or_default().to_owned());
                found.push(Unreleased { target: route.target, name, root, version, file, span, changed });
            }
        }
    }
    found
}

/// The plugin's own version wins over its entry's.
fn pinned_version(plugin: &Plugin) -> Option<(&Manifest, &Json)> {
    let own = plugin.manifest.as_deref().and_then(|manifest| Some((manifest, manifest.get("version")?)));
    let listed = || Some((&*plugin.entry.as_ref()?.0, plugin.entry_json()?.get("version")?));
    own.or_else(listed).filter(|(_, version)| version.as_str().is_some())
}

/// The object that speaks for the plugin in its manifest or its marketplace.
fn object_in<'m>(manifest: &'m Manifest, plugin: &Plugin) -> Option<&'m Json> {
    let is_own = plugin.manifest.as_ref().is_some_and(|own| own.file == manifest.file);
    let name = if is_own { Some(&*plugin.name) } else { plugin.entry_name() };
    let objects = if is_own { std::slice::from_ref(manifest.object()?) } else { manifest.get("plugins")?.as_list()? };
    objects.iter().find(|object| object.text("name") == name)
}

fn version_in<'m>(manifest: &'m Manifest, plugin: &Plugin) -> Option<&'m Json> {
    object_in(manifest, plugin)?.get("version")
}

/// Whether the manifest places other skills or parts than it did, or holds other hooks or servers.
fn has_changed_inline(plugin: &Plugin, new: &Manifest, old: &Manifest) -> bool {
    let written = |manifest: &Manifest, key: &str| {
        let span = object_in(manifest, plugin)?.get(key)?.span;
        Some(manifest.source.text.as_str()[span].split_whitespace().collect::<String>())
    };
    PartKind::ALL.map(PartKind::key).iter().chain(&["skills"]).any(|key| written(new, key) != written(old, key))
}

/// Where a part or a skill that is now deleted would have been. An entry that picks skills from the root takes no more.
fn usual_places(plugin: &Plugin, marketplace: &Path) -> Vec<PathBuf> {
    let picks_skills =
        *plugin.root == *marketplace && plugin.entry_json().is_some_and(|entry| entry.get("skills").is_some());
    let skills = (!picks_skills).then_some("skills");
    PartKind::ALL.map(PartKind::usual_path).into_iter().chain(skills).map(|path| plugin.root.join(path)).collect()
}
