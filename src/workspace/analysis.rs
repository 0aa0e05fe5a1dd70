//! Everything that is found in one snapshot: the working tree, the index or a commit.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::Workspace;
use super::unit::Unit;
use crate::discover::{self, Discovered, Failure, Location, Tree};
use crate::fs::FileSystem;

/// How much is done for each skill. Every skill leaves its summary in any case.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub is_linted: &'a (dyn Fn(&Location) -> bool + Sync),
    pub is_changed: &'a (dyn Fn(&Location) -> bool + Sync),
    /// For one file of a skill.
    pub may_fix: &'a (dyn Fn(&Location, &Path) -> bool + Sync),
    /// False if the findings are only compared, and so need no fix, excerpt or hint.
    pub is_reported: bool,
    pub progress: &'a AtomicUsize,
}

impl<'a> Scope<'a> {
    pub(crate) fn everything(progress: &'a AtomicUsize) -> Self {
        Self { is_linted: &|_| true, is_changed: &|_| true, may_fix: &|_, _| true, is_reported: true, progress }
    }
}

pub(crate) struct Analysis {
    pub tree: Tree,
    /// One for each location of the walk, in its order.
    pub units: Vec<Unit>,
    /// One for each manifest, and for each file in which the project rules found something.
    pub others: Vec<Unit>,
    pub failures: Vec<Failure>,
    /// Whether finding no skill is a pass.
    pub may_be_empty: bool,
}

impl Workspace {
    pub(crate) fn discover(&self, files: Arc<dyn FileSystem>) -> Discovered {
        let options = discover::Options {
            excluded: &|path| self.is_excluded(path),
            force_exclude: self.options.force_exclude,
            no_ignore: self.options.no_ignore,
        };
        discover::discover(files, &self.paths, &self.cwd, &options)
    }

    pub(crate) fn analyse(&self, files: Arc<dyn FileSystem>, scope: &Scope<'_>) -> Analysis {
        self.analyse_found(self.discover(files), scope)
    }

    pub(super) fn analyse_found(&self, found: Discovered, scope: &Scope<'_>) -> Analysis {
        let Discovered { locations, failures, tree } = found;
        let check = |location| {
            let unit = self.check_skill(location, &tree, scope);
            scope.progress.fetch_add(1, Relaxed);
            unit
        };
        let units: Vec<_> = locations.into_par_iter().map(check).collect();
        let others = self.check_project(&tree, &units, scope);
        Analysis { tree, units, others, failures, may_be_empty: false }
    }
}
