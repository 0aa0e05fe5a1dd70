//! Which skills each target really gets from a repository, and why not the others.
//!
//! A *route* is one way in: the repository is opened as a project, or installed. Resolving one never stops at a
//! fault. It notes a [`Cause`], and goes on as if that were mended:
//!
//! ```text
//! marketplace.json has no `owner`            cause 0, which refuses the marketplace
//!   "source": "./plugins/one"                skills/a arrives with the obstacles [0]
//!   "source": "./plugin/two", a misspelling  cause 1; plugins/two/skills/b arrives with the obstacles [0, 1]
//! ```
//!
//! So one run finds every cause, each knows the skills that it costs, and targets that mind the same text share it.

mod candidates;
mod cause;
mod delivery;
mod extension;
mod files;
mod lists;
mod loss;
mod manifest;
mod marketplace;
mod matrix;
mod obstacles;
mod paths;
mod plugin;
mod project;
mod published;
mod route;
mod scan;
mod sites;
mod snapshot;
mod strays;
mod summary;
mod unlisted;
mod versions;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use cause::{Cause, CauseId, CauseKind, Extent};
pub(crate) use loss::Loss;
pub(crate) use matrix::{Cell, Column, Matrix, Row};
pub(crate) use route::{Arrival, Route, Standing, Status, Tally, Way};
pub(crate) use summary::{Context as SkillContext, SkillSummary};

use crate::discover::Tree;
use crate::skill::Manifests;
use crate::targets::Targets;
use crate::targets::model::discovery::Install;
use delivery::Delivery;
use sites::Site;
use snapshot::Snapshot;

/// An index into the summaries. One past their end is a skill that the run was not given, but that an agent meets.
pub(crate) type SkillId = usize;

pub(crate) struct Input<'a> {
    pub tree: &'a Tree,
    pub manifests: &'a Manifests,
    pub skills: &'a [&'a SkillSummary],
    /// The folders and files that the run was given, without links.
    pub scanned: &'a [PathBuf],
    /// If given, only the plugins in these folders are installed. No other can be affected by a change within skills.
    pub focus: Option<&'a HashSet<PathBuf>>,
    /// Whose routes to resolve.
    pub targets: Targets,
}

#[derive(Default)]
pub(crate) struct Routes {
    pub routes: Vec<Route>,
    pub causes: Vec<Cause>,
    /// One list for each cause.
    pub losses: Vec<Vec<Loss>>,
    /// The real file of each [`SkillId`].
    pub files: Vec<Arc<Path>>,
}

pub(crate) fn resolve(input: &Input<'_>) -> Routes {
    let targets = input.targets.filter(|target| target.discovery.has_routes());
    if targets.is_empty() {
        return Routes::default();
    }
    let mut snapshot = Snapshot::new(input);
    let mut routes = Vec::new();
    let main = sites::repositories(&snapshot, input.scanned);
    for site in &main {
        routes.extend(resolve_site(&mut snapshot, site, targets));
    }
    for site in sites::inner_folders(&snapshot, &main) {
        if !snapshot.installed.contains(site.folder.as_os_str()) {
            routes.extend(resolve_site(&mut snapshot, &site, targets));
        }
    }
    let causes = snapshot.causes.into_list();
    Routes { losses: loss::of_each_cause(&routes, causes.len()), routes, causes, files: snapshot.skill_files }
}

fn resolve_site(snapshot: &mut Snapshot<'_>, site: &Site, targets: Targets) -> Vec<Route> {
    snapshot.enter(site);
    let mut routes = Vec::new();
    for target in targets.iter() {
        if !target.discovery.project.is_empty() {
            routes.push(Delivery::run(snapshot, site, target, Way::Project, Delivery::open_project));
        }
        let Some(install) = target.discovery.install.filter(|_| site.is_installed) else { continue };
        routes.push(Delivery::run(snapshot, site, target, Way::Install, |delivery| match install {
            Install::Plugins(system) => delivery.install_marketplace(system),
            Install::Extension(extension) => delivery.install_extension(extension),
            Install::Scan(scan) => delivery.scan(scan),
        }));
    }
    if !site.is_main {
        // No git URL leads to an inner folder, so no installer comes by it unasked.
        routes.retain(|route| route.standing == Standing::Offered || route.way == Way::Project);
    }
    published::add_missing(snapshot, site, &mut routes);
    routes
}

impl Routes {
    /// The routes into the root of a repository. The others lead into a package or plugin inside one.
    pub(crate) fn main(&self) -> impl Iterator<Item = &Route> {
        self.routes.iter().filter(|route| route.is_main)
    }

    /// The routes that the repository offers, or that a target borrows.
    pub(crate) fn open(&self) -> impl Iterator<Item = &Route> {
        self.routes.iter().filter(|route| route.standing != Standing::Absent)
    }
}
