//! Versions of one plugin that disagree between its manifests.
//!
//! A plugin's own manifest is the source for its entries. Among its own manifests none is: the highest version is the guess.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;

use super::suggested::Suggested;
use crate::installers::{Fault, InstallRoot, Problem, Route, Scope, VersionFix, installer_of};
use crate::parse::json::Json;
use crate::repository::{Manifest, Memo, Repository, Tree};
use crate::targets::Targets;
use crate::text::Edit;

/// Each plugin's manifests are looked for once, however many routes install it.
pub(super) struct Versions<'r> {
    repository: &'r Repository,
    by_plugin: Memo<OsString, Arc<[Arc<Manifest>]>>,
}

impl<'r> Versions<'r> {
    pub(super) fn new(repository: &'r Repository) -> Self {
        Self { repository, by_plugin: Memo::default() }
    }

    pub(super) fn add_to(&self, route: &mut Route) {
        let (mut faults, mut by_root) = (Vec::new(), HashMap::default());
        for plugin in &route.plugins {
            let manifests = by_root.entry(plugin.root.as_os_str()).or_insert_with(|| {
                let read = || with_versions(self.repository, &route.root, &plugin.root);
                let manifests = self.by_plugin.get(plugin.root.as_os_str(), read);
                let differing = |other| mismatch(&manifests[0], other, other.object()?, fix_among(&manifests, other));
                faults.extend(manifests.iter().skip(1).map(Arc::as_ref).filter_map(differing));
                manifests
            });
            if let (Some(source), Some((marketplace, _)), Some(entry)) =
                (manifests.first(), &plugin.entry, plugin.entry_json())
            {
                let installed = plugin.manifest.as_ref().and_then(|manifest| manifest.text("version"));
                let is_installed = installed.map(release) == source.text("version").map(release);
                // An entry that names a commit or a tag may well describe that one.
                let is_pinned = entry.get("source.sha").or(entry.get("source.ref")).is_some();
                let has_higher = manifests.iter().any(|other| fix_among(manifests, other) == VersionFix::GuessOther);
                let fix = if has_higher || !is_installed && installed.is_some() {
                    VersionFix::None
                } else if is_installed && !is_pinned {
                    VersionFix::Follow
                } else {
                    VersionFix::GuessThis
                };
                faults.extend(mismatch(source, marketplace, entry, fix));
            }
        }
        for fault in faults {
            route.add_fault(fault, Scope::Nothing);
        }
    }
}

/// The plugin's manifests that have a version. The first is the one that the others are held to.
fn with_versions(repository: &Repository, root: &InstallRoot, plugin: &Path) -> Arc<[Arc<Manifest>]> {
    let (tree, installers) = (&repository.tree, Targets::all().iter().filter_map(installer_of));
    let mut places: Vec<_> =
        installers.flat_map(|installer| installer.manifests()).filter(|place| place.is_own).collect();
    // A file at the plugin's root is more often the generated one.
    places.sort_by_key(|place| (!place.path.contains('/'), place.path != "plugin.json"));
    // Cursor's is mostly added last, as a copy of another.
    places.sort_by_key(|place| place.path.starts_with(".cursor-plugin"));
    let mut paths: Vec<_> = places.iter().map(|place| place.path.to_owned()).collect();
    // Agents that are not modelled keep their manifests in the same way.
    let listing = tree.listing(plugin);
    let folders = listing.iter().filter_map(|(name, _)| name.to_str());
    for folder in folders.filter(|name| name.starts_with('.') && name.ends_with("-plugin")) {
        let path = format!("{folder}/plugin.json");
        if !places.iter().any(|place| place.path == path) {
            paths.push(path);
        }
    }
    let paths = paths.iter().filter(|path| tree.is_agent_manifest(plugin, path));
    let manifests = paths.filter_map(|path| tree.manifest(&root.boundary, plugin, path));
    manifests.filter(|manifest| manifest.text("version").is_some()).collect()
}

/// `json` is the root of `manifest`, or an entry in it.
fn mismatch(source: &Manifest, manifest: &Manifest, json: &Json, fix: VersionFix) -> Option<Fault> {
    let (value, expected) = (json.get("version")?, source.text("version")?);
    let differs = release(value.as_str()?) != release(expected);
    let problem = || Problem::VersionDiffers { manifest: source.file.clone(), version: expected.to_owned(), fix };
    (differs && json.text("name") == source.text("name")).then(|| problem().at(&manifest.file, value.span))
}

/// What follows a `+` is build metadata, and no part of the version.
fn release(version: &str) -> &str {
    version.split('+').next().unwrap_or(version)
}

/// How to bring `manifest` and the first of the plugin's `manifests` together.
fn fix_among(manifests: &[Arc<Manifest>], manifest: &Manifest) -> VersionFix {
    let rank_of = |manifest: &Manifest| manifest.text("version").and_then(rank);
    match rank_of(&manifests[0]).zip(rank_of(manifest)) {
        Some((first, this)) if this > first => VersionFix::GuessOther,
        _ => VersionFix::GuessThis,
    }
}

/// Orders versions by their numbers, with a release after its pre-releases. `None` if it is not made of numbers.
fn rank(version: &str) -> Option<(Vec<u64>, bool)> {
    let version = release(version).trim_start_matches('v');
    let numbers = version.split('-').next()?.split('.').map(|number| number.parse().ok());
    Some((numbers.collect::<Option<_>>()?, !version.contains('-')))
}

/// The help and the fix for a `Problem::VersionDiffers`.
pub(super) fn remedy(tree: &Tree, fault: &Fault) -> (&'static str, Option<Suggested>) {
    const ONE_VERSION: &str = "Use one version in both. An entry needs none if the plugin's manifest has one.";
    let (Problem::VersionDiffers { manifest, version, fix }, Some(span)) = (&fault.problem, fault.span) else {
        return (ONE_VERSION, None);
    };
    let write_here = [Edit::replace(span, serde_json::Value::from(version.as_str()).to_string())];
    match fix {
        VersionFix::Follow => (
            "Write the plugin's own version here, or raise that one. An entry needs none if the plugin's manifest has one.",
            Some(Suggested::edits("Take the plugin's own version", true, write_here)),
        ),
        VersionFix::GuessThis => {
            (ONE_VERSION, Some(Suggested::edits("Take the other manifest's version", false, write_here)))
        }
        VersionFix::GuessOther => {
            let (this, other) = (tree.read_manifest(&fault.file), tree.read_manifest(manifest));
            let raise = other.get("version").map(|old| Edit::replace(old.span, &this.source.text.as_str()[span]));
            let fix = Suggested::edits("Raise the other manifest's version", false, raise);
            (ONE_VERSION, Some(fix.in_manifest(tree, &other, &fault.file)))
        }
        VersionFix::None => (ONE_VERSION, None),
    }
}
