//! Versions of one plugin that disagree between its manifests.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use crate::installers::{Fault, InstallRoot, Problem, Route, Scope, installer_of};
use crate::parse::json::Json;
use crate::repository::{Manifest, Repository};
use crate::targets::Targets;

pub(super) fn add(repository: &Repository, route: &mut Route) {
    let (mut faults, mut by_root) = (Vec::new(), HashMap::new());
    for plugin in &route.plugins {
        let manifests = by_root.entry(&plugin.root).or_insert_with(|| {
            let manifests = with_versions(repository, &route.root, &plugin.root);
            let others = manifests.iter().skip(1).filter_map(|other| mismatch(&manifests[0], other, other.object()?));
            faults.extend(others);
            manifests
        });
        if let (Some(source), Some((marketplace, _)), Some(entry)) =
            (manifests.first(), &plugin.entry, plugin.entry_json())
        {
            faults.extend(mismatch(source, marketplace, entry));
        }
    }
    for fault in faults {
        route.add_fault(fault, Scope::Nothing);
    }
}

/// The plugin's manifests that have a version. The first is the one that the others are held to.
fn with_versions(repository: &Repository, root: &InstallRoot, plugin: &Path) -> Vec<Arc<Manifest>> {
    let (tree, installers) = (&repository.tree, Targets::all().iter().filter_map(installer_of));
    let mut places: Vec<_> =
        installers.flat_map(|installer| installer.manifests()).filter(|place| place.is_own).collect();
    // A file at the plugin's root is more often the generated one.
    places.sort_by_key(|place| (!place.path.contains('/'), place.path != "plugin.json"));
    // Cursor's is mostly added last, as a copy of another.
    places.sort_by_key(|place| place.path.starts_with(".cursor-plugin"));
    let paths = places.iter().map(|place| place.path).filter(|path| tree.is_agent_manifest(plugin, path));
    let manifests = paths.filter_map(|path| tree.manifest(&root.boundary, plugin, path));
    manifests.filter(|manifest| manifest.text("version").is_some()).collect()
}

/// `json` is the root of `manifest`, or an entry in it.
fn mismatch(source: &Manifest, manifest: &Manifest, json: &Json) -> Option<Fault> {
    let (value, expected) = (json.get("version")?, source.text("version")?);
    // What follows a `+` is build metadata, and no part of the version.
    let differs = value.as_str()?.split('+').next() != expected.split('+').next();
    let problem = || Problem::VersionDiffers { manifest: source.file.clone(), version: expected.to_owned() };
    (differs && json.text("name") == source.text("name")).then(|| problem().at(&manifest.file, value.span))
}
