//! Runs every installer on every root of a repository.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::roots::{inner_roots, main_roots};
use crate::explain::{Omissions, add_omissions};
use crate::installers::{InstallRoot, LoadedName, Route, RouteKind, Searches, resolve_route, with_routes};
use crate::repository::{Entry, Location, Repository};
use crate::targets::Targets;

/// Where each agent looks, and what it finds there.
#[derive(Default)]
pub(crate) struct Installs {
    pub routes: Vec<Route>,
    /// The files of the skills that the repository means its users to install.
    pub published: HashSet<Arc<Path>>,
}

impl Installs {
    pub(crate) fn resolve(repository: &Repository, targets: Targets, loaded_name: LoadedName<'_>) -> Self {
        let (searches, targets) = (Searches::default(), with_routes(targets));
        let resolve = |root: &InstallRoot, kinds: &[RouteKind]| {
            let wanted: Vec<_> =
                targets.iter().flat_map(|target| kinds.iter().map(move |&kind| (target, kind))).collect();
            let mut routes: Vec<_> = wanted
                .into_par_iter()
                .filter_map(|route| resolve_route(repository, &searches, loaded_name, root, route))
                .collect();
            // No git URL leads to an inner folder, so no installer comes by it unasked.
            routes.retain(|route| root.is_main || route.kind == RouteKind::Project || route.is_offered());
            let omissions = add_omissions(repository, &mut routes);
            (routes, omissions)
        };

        let (mut installs, mut listed) = (Self::default(), HashSet::new());
        let main = main_roots(repository);
        let both = [RouteKind::Project, RouteKind::Install];
        let inner = inner_roots(repository, &main);
        for (root, kinds) in main
            .iter()
            .map(|root| (root, &both[..]))
            .chain(inner.iter().map(|(root, kind)| (root, std::slice::from_ref(kind))))
        {
            if kinds != [RouteKind::Install] || !listed.contains(&*root.folder) {
                let (routes, Omissions { published, plugins }) = resolve(root, kinds);
                installs.routes.extend(routes);
                installs.published.extend(published);
                listed.extend(plugins);
            }
        }
        installs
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
