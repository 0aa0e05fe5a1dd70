//! Runs every installer on every root of a repository.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::readme::{Readme, ReadmeText};
use super::roots::{inner_roots, main_roots};
use crate::explain::{Omissions, add_omissions};
use crate::installers::{
    FaultId, InstallRoot, LoadedName, Problem, Route, RouteKind, Searches, resolve_route, with_routes,
};
use crate::repository::{Entry, Location, Repository};
use crate::targets::{Target, Targets};
use crate::text::paths::PathKey;

/// Where each agent looks, and what it finds there.
#[derive(Clone, Default)]
pub(crate) struct Installs {
    pub routes: Vec<Arc<Route>>,
    /// The files of the skills that the repository means its users to install.
    pub published: HashSet<PathKey>,
    /// Those with install commands, one for each repository.
    pub readmes: Vec<Arc<Readme>>,
    /// Those whose routes are resolved.
    targets: Targets,
    /// The folders of the plugins that some marketplace lists, or should.
    listed: HashSet<OsString>,
}

impl Installs {
    /// Adds the routes of the `targets` that it lacks. The first call must name every agent that reads manifests, since
    /// those say what is published.
    pub(crate) fn with(mut self, repository: &Repository, targets: Targets, loaded_name: LoadedName<'_>) -> Self {
        let (targets, searches) = (with_routes(targets) - self.targets, &Searches::default());
        if targets.is_empty() {
            return self;
        }
        let resolve = |root: &InstallRoot, kinds: &[RouteKind]| {
            let wanted: Vec<_> =
                targets.iter().flat_map(|target| kinds.iter().map(move |&kind| (target, kind))).collect();
            let mut routes: Vec<_> = wanted
                .into_par_iter()
                .with_max_len(1)
                .filter_map(|route| resolve_route(repository, searches, loaded_name, root, route))
                .collect();
            // No git URL leads to an inner folder, so no installer comes by it unasked.
            routes.retain(|route| root.is_main || route.kind == RouteKind::Project || route.is_offered());
            let omissions = add_omissions(repository, &mut routes);
            routes.iter_mut().for_each(|route| route.found.shrink_to_fit());
            (routes, omissions)
        };
        let resolve_main = |root: &InstallRoot| {
            let ((mut routes, omissions), text) = rayon::join(
                || resolve(root, &[RouteKind::Project, RouteKind::Install]),
                || {
                    (self.targets.is_empty() && !is_vendored(repository, root))
                        .then(|| ReadmeText::read(repository, root))?
                },
            );
            let readme = text.map(|text| Readme::new(text, repository, root, &routes));
            readme.iter().for_each(|readme| readme.offer(&mut routes));
            (routes, omissions, readme)
        };

        let main = main_roots(repository);
        let (of_main, mut inner) =
            rayon::join(|| main.par_iter().map(resolve_main).collect::<Vec<_>>(), || inner_roots(repository, &main));
        let mut added = Vec::new();
        for (routes, omissions, readme) in of_main {
            added.extend(routes);
            self.note(omissions);
            self.readmes.extend(readme.map(Arc::new));
        }
        inner.retain(|root| self.is_own_route(root));
        let of_inner: Vec<_> = inner.par_iter().map(|(root, kind)| resolve(root, &[*kind])).collect();
        for (root, (routes, mut omissions)) in inner.iter().zip(of_inner) {
            if self.is_own_route(root) {
                added.extend(routes);
                // A `skills/` is published at the top of what users install, and not of a project that they only open.
                if root.1 == RouteKind::Project {
                    omissions.published.clear();
                }
                self.note(omissions);
            }
        }
        forget_inside_submodules(&mut added);
        self.routes.extend(added.into_iter().map(Arc::new));
        self.targets |= targets;
        self
    }

    fn note(&mut self, omissions: Omissions) {
        self.published.extend(omissions.published);
        self.listed.extend(omissions.plugins);
    }

    /// A plugin that some marketplace lists is no route of its own.
    fn is_own_route(&self, (root, kind): &(InstallRoot, RouteKind)) -> bool {
        *kind != RouteKind::Install || !self.listed.contains(root.folder.as_os_str())
    }

    /// Whether an installer may take `folder` for a plugin even without a manifest.
    pub(crate) fn may_be_plugin(&self, folder: &Path) -> bool {
        let mut main = self.routes.iter().map(|route| &route.root).take_while(|root| root.is_main);
        self.listed.contains(folder.as_os_str()) || main.any(|root| root.folder.as_os_str() == folder.as_os_str())
    }

    /// The skills that an agent meets and the walk did not: they are ignored, excluded, or outside the run's paths.
    pub(crate) fn unwalked_skills(&self, repository: &Repository) -> Vec<Location> {
        let files = self.routes.iter().flat_map(|route| &route.found).map(|skill| &skill.file);
        let unwalked: BTreeSet<_> = files.filter(|file| repository.position(file).is_none()).collect();
        unwalked.into_iter().map(|file| repository.tree.locate(file, Entry::Skill)).collect()
    }

    /// Whether `loaded_name` agrees with all that the installers were told of the skills.
    pub(crate) fn agrees_with(&self, loaded_name: LoadedName<'_>) -> bool {
        self.routes
            .iter()
            .all(|route| route.assumed_names.iter().all(|(file, name)| loaded_name(file, route.target) == *name))
    }
}

/// A submodule is a repository with routes of its own. They do not make up for what the outer one's users lose.
fn forget_inside_submodules(routes: &mut [Route]) {
    let mut lost: HashMap<(Target, Arc<Path>), HashSet<Arc<Path>>> = HashMap::default();
    for route in &*routes {
        let submodule = |&id: &FaultId| match &route.faults[id].problem {
            Problem::InSubmodule { folder, .. } => Some(folder),
            _ => None,
        };
        for skill in &route.found {
            if let Some(folder) = skill.blocked_by.iter().find_map(submodule) {
                lost.entry((route.target, folder.clone())).or_default().insert(skill.file.clone());
            }
        }
    }
    for route in routes.iter_mut().filter(|route| route.kind == RouteKind::Install) {
        if let Some(files) = lost.get(&(route.target, route.root.folder.clone())) {
            route.forget(files);
        }
    }
}

/// Whether the root is another repository inside the one that the run was given.
fn is_vendored(repository: &Repository, root: &InstallRoot) -> bool {
    !repository.scanned.iter().any(|path| path.starts_with(&root.folder))
        && repository.tree.files().is_submodule(&root.folder)
}
