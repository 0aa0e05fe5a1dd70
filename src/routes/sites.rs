//! The folders that a user opens or installs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::published::is_fixture;
use super::snapshot::Snapshot;
use crate::discover::{Entry, has_manifest};
use crate::fs::Kind;

pub(super) struct Site {
    pub folder: Arc<Path>,
    /// The repository's root, which no path may leave.
    pub boundary: Arc<Path>,
    pub is_main: bool,
    /// False for a package that has only project skills.
    pub is_installed: bool,
    /// Whether the run was given all of it.
    pub is_whole: bool,
}

/// The root of each repository that the run touches.
pub(super) fn repositories(snapshot: &Snapshot<'_>, scanned: &[PathBuf]) -> Vec<Site> {
    let tree = snapshot.files.tree;
    let mut roots: BTreeMap<Arc<Path>, Arc<Path>> = BTreeMap::new();
    for path in scanned {
        let folder = if tree.files().kind(path).is_ok_and(|kind| kind == Kind::Folder) {
            path
        } else {
            path.parent().unwrap_or(path)
        };
        let location = tree.locate(&folder.join(crate::discover::SKILL_FILE), Entry::Other);
        if location.in_git {
            roots.insert(location.root.clone(), location.root);
            continue;
        }
        // Outside git, the folder that was given stands for the repository, unless a manifest above ships it.
        let above = folder.ancestors().take_while(|above| above.starts_with(&location.root));
        let root = above.filter(|above| has_manifest(tree, above)).last().unwrap_or(folder);
        roots.insert(root.into(), location.root);
    }
    for location in snapshot.skills.iter().map(|skill| &skill.location).filter(|location| location.in_git) {
        if !roots.contains_key(&location.root) {
            roots.insert(location.root.clone(), location.root.clone());
        }
    }
    let site = |(folder, boundary): (Arc<Path>, _)| Site {
        is_whole: snapshot.focus.is_none() && scanned.iter().any(|path| folder.starts_with(path)),
        folder,
        boundary,
        is_main: true,
        is_installed: true,
    };
    roots.into_iter().map(site).collect()
}

/// The packages with project skills of their own, and the marketplaces and plugins below a root. Outer ones come first.
pub(super) fn inner_folders(snapshot: &Snapshot<'_>, main: &[Site]) -> Vec<Site> {
    let tree = snapshot.files.tree;
    let mut projects: BTreeMap<&Path, &Arc<Path>> = BTreeMap::new();
    let mut plugins: BTreeMap<&Path, &Arc<Path>> = BTreeMap::new();
    for location in snapshot.skills.iter().map(|skill| &skill.location) {
        for place in &location.places {
            if let Some(project) = place.home.as_ref().and_then(|home| home.folder.ancestors().nth(2)) {
                projects.insert(project, &location.root);
            }
            if let Some(plugin) = &place.plugin {
                plugins.insert(plugin, &location.root);
            }
        }
    }
    let is_main = |folder: &Path| main.iter().any(|site| *site.folder == *folder);
    let site = |folder: &Path, root: &Arc<Path>, is_installed| Site {
        folder: folder.into(),
        // Outside git, a run may start inside a project's skills folder.
        boundary: if folder.starts_with(root) { root.clone() } else { folder.into() },
        is_main: false,
        is_installed,
        is_whole: false,
    };
    let mut sites = BTreeMap::new();
    for (project, root) in projects.into_iter().filter(|(project, _)| !is_main(project)) {
        sites.insert(project, site(project, root, false));
    }
    for (plugin, root) in plugins {
        for folder in plugin.ancestors().take_while(|folder| folder.starts_with(root) && !is_main(folder)) {
            if snapshot.installed.contains(folder.as_os_str()) {
                continue;
            }
            let is_shipped = !is_fixture(folder.strip_prefix(root).unwrap_or(folder)) && has_manifest(tree, folder);
            let is_in_focus = snapshot.focus.is_none_or(|focus| focus.contains(folder));
            if is_shipped && is_in_focus {
                sites.insert(folder, site(folder, root, true));
            }
        }
    }
    sites.into_values().collect()
}
