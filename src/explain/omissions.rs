//! Adds to the routes into one folder the skills and plugins that their agents never meet.

use std::ffi::OsString;

use foldhash::HashSet;
use rayon::prelude::*;

use super::strays::Strays;
use super::versions::Versions;
use super::{misplaced, published, unlisted};
use crate::installers::{Route, RouteKind};
use crate::repository::Repository;
use crate::text::paths::PathKey;

#[derive(Default)]
pub(crate) struct Omissions {
    /// The files of the skills that the repository means its users to install.
    pub published: HashSet<PathKey>,
    /// The plugins that some marketplace lists, or should.
    pub plugins: HashSet<OsString>,
}

/// `routes` all lead into the same folder.
pub(crate) fn add_omissions(repository: &Repository, routes: &mut [Route]) -> Omissions {
    let (strays, versions) = (Strays::new(repository), Versions::new(repository));
    let add = |route: &mut Route| {
        if route.kind == RouteKind::Install && route.root.is_main {
            misplaced::add(repository, route);
        }
        strays.add_to(route);
        unlisted::add_skills_in_plugins(repository, route);
        unlisted::add_plugins_served_by_others(route);
        unlisted::add_skills_beside_listed(repository, route);
        let mut plugins = Vec::from_iter(unlisted::add_plugins(repository, route).into_iter().map(OsString::from));
        plugins.extend(route.listed.iter().cloned());
        if route.kind == RouteKind::Project {
            plugins.extend(route.plugins.iter().map(|plugin| plugin.root.as_os_str().to_owned()));
        }
        versions.add_to(route);
        plugins
    };
    let plugins = routes.par_iter_mut().with_max_len(1).flat_map_iter(add).collect();
    Omissions { published: published::add_missing(repository, routes), plugins }
}
