//! The folders that a user opens or installs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use crate::fs::Kind;
use crate::installers::{InstallRoot, RouteKind};
use crate::repository::{Entry, Location, Repository, SKILL_FILE};
use crate::targets::definitions::PROJECT_FOLDERS;

/// Where a skill in `folder` would be.
fn inside(repository: &Repository, folder: &Path) -> Location {
    repository.tree.locate(&folder.join(SKILL_FILE), Entry::Other)
}

/// The folders that the run was given, and those of the files that it was given.
fn scanned_folders(repository: &Repository) -> impl Iterator<Item = &Path> {
    let is_folder = |path: &Path| repository.tree.files().kind(path).is_ok_and(|kind| kind == Kind::Folder);
    repository.scanned.iter().map(move |path| if is_folder(path) { path } else { path.parent().unwrap_or(path) })
}

/// The root of each repository that the run touches.
pub(super) fn main_roots(repository: &Repository) -> Vec<InstallRoot> {
    let mut roots: BTreeMap<Arc<Path>, Arc<Path>> = BTreeMap::new();
    for folder in scanned_folders(repository) {
        let Location { root, in_git, .. } = inside(repository, folder);
        // Outside git, the folder that was given stands for the repository, unless a manifest above ships it.
        let above = folder.ancestors().take_while(|above| above.starts_with(&root));
        let top = if in_git {
            &root
        } else {
            above.filter(|above| repository.tree.has_manifest(above)).last().unwrap_or(folder)
        };
        roots.insert(top.into(), root.clone());
    }
    for skills in repository.locations.chunk_by(|a, b| Arc::ptr_eq(&a.root, &b.root)).filter(|skills| skills[0].in_git)
    {
        roots.insert(skills[0].root.clone(), skills[0].root.clone());
    }
    roots.into_iter().map(|(folder, boundary)| InstallRoot { folder, boundary, is_main: true }).collect()
}

/// The packages with an agent's project folder, and the plugins and marketplaces below a root. Outer ones come first.
pub(super) fn inner_roots(repository: &Repository, main: &[InstallRoot]) -> Vec<(InstallRoot, RouteKind)> {
    let tree = &repository.tree;
    let above_scanned = |folder| {
        let root = inside(repository, folder).root;
        folder.ancestors().take_while(move |above| above.starts_with(&root))
    };
    let above_scanned: Vec<&Path> = scanned_folders(repository).flat_map(above_scanned).collect();

    let definitions: Vec<_> = PROJECT_FOLDERS.iter().filter_map(|(path, ..)| path.split_once('/')).collect();
    let (holders, names): (Vec<_>, Vec<_>) = definitions.iter().copied().unzip();
    let with_definitions = tree.folders_with(&holders, &names);
    let agent_folders = with_definitions.iter().map(AsRef::as_ref).chain(above_scanned.iter().copied());
    let agent_folders = agent_folders.filter(|folder| definitions.iter().any(|(name, _)| folder.ends_with(name)));
    // An agent's folder of subagents inside a skill is a template for the user's project.
    let projects =
        agent_folders.filter(|folder| inside(repository, folder).outer_skill.is_none()).filter_map(Path::parent);
    let homes = repository.locations.iter().flat_map(|skill| &skill.places).filter_map(|place| place.home.as_ref());
    let projects = projects.chain(homes.filter_map(|home| home.folder.ancestors().nth(2)));

    let is_template =
        |folder: &Path| !repository.has_skills_in(folder) && inside(repository, folder).outer_skill.is_some();
    let plugins = repository.plugin_folders.iter().map(AsRef::as_ref).filter(|folder| !is_template(folder));
    let plugins = plugins.chain(above_scanned.iter().copied().filter(|folder| tree.has_manifest(folder)));

    let roots: BTreeSet<_> =
        projects.map(|it| (it, RouteKind::Project)).chain(plugins.map(|it| (it, RouteKind::Install))).collect();
    let main: BTreeSet<&Path> = main.iter().map(|root| &*root.folder).collect();
    let inner = roots.into_iter().filter(|(folder, _)| !main.contains(folder) && !repository.is_among_fixtures(folder));
    inner
        .map(|(folder, kind)| {
            (InstallRoot { folder: folder.into(), boundary: inside(repository, folder).root, is_main: false }, kind)
        })
        .collect()
}
