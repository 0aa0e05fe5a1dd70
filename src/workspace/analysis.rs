//! Everything that is found in one snapshot: the working tree, the index or a commit.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::Workspace;
use super::unit::Unit;
use crate::discover::{self, Discovered, Failure, Location, Tree};
use crate::fs::FileSystem;
use crate::routes::{Matrix, Routes, SkillSummary};
use crate::rules::Since;

/// How much is done for each skill. Every skill leaves its summary in any case.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub is_linted: &'a (dyn Fn(&Location) -> bool + Sync),
    pub is_changed: &'a (dyn Fn(&Location) -> bool + Sync),
    /// For one file of a skill.
    pub may_fix: &'a (dyn Fn(&Location, &Path) -> bool + Sync),
    /// False if the findings are only compared, and so need no fix, excerpt or hint.
    pub is_reported: bool,
    /// For the rules about a change as a whole.
    pub since: Option<&'a Since<'a>>,
    /// The folders above the skills that a change stays within. The other plugins need not be resolved.
    pub focus: Option<&'a HashSet<PathBuf>>,
    pub progress: &'a AtomicUsize,
}

impl<'a> Scope<'a> {
    pub(crate) fn everything(progress: &'a AtomicUsize) -> Self {
        Self {
            is_linted: &|_| true,
            is_changed: &|_| true,
            may_fix: &|_, _| true,
            is_reported: true,
            focus: None,
            since: None,
            progress,
        }
    }
}

pub(crate) struct Analysis {
    pub tree: Tree,
    /// One for each location of the walk, in its order.
    pub units: Vec<Unit>,
    /// One for each subagent, command, shared page and manifest, and for each file in which the project rules found something.
    pub project: Vec<Unit>,
    /// One for each subagent and command, and each page outside a skill that one leads to.
    pub documents: Vec<Unit>,
    /// Over `summaries()`.
    pub routes: Routes,
    pub failures: Vec<Failure>,
    /// Whether finding no skill is a pass.
    pub may_be_empty: bool,
}

impl Analysis {
    pub(crate) fn all_units(&self) -> impl Iterator<Item = &Unit> {
        self.units.iter().chain(&self.project).chain(&self.documents)
    }

    pub(super) fn all_units_mut(&mut self) -> impl Iterator<Item = &mut Unit> {
        self.units.iter_mut().chain(&mut self.project).chain(&mut self.documents)
    }

    pub(crate) fn summaries(&self) -> Vec<&SkillSummary> {
        self.units.iter().filter_map(|unit| unit.summary.as_ref()).collect()
    }

    /// For the skills below `within`. A status is sound only for a target that the workspace's options name.
    pub(crate) fn matrix(&self, root: &Path, within: &Path) -> Matrix {
        let is_within = |skill: &SkillSummary| skill.location.places.iter().any(|place| place.path.starts_with(within));
        self.routes.matrix(root, &self.summaries(), |skill| is_within(skill) || skill.location.file.starts_with(within))
    }
}

impl Workspace {
    /// The summaries and routes, without the rules about single files.
    pub(crate) fn survey(&self, files: Arc<dyn FileSystem>) -> Analysis {
        let progress = AtomicUsize::new(0);
        self.analyse(files, &Scope { is_linted: &|_| false, is_reported: false, ..Scope::everything(&progress) })
    }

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

    /// After a skill or a manifest has changed.
    pub(super) fn check_project_again(&self, analysis: &mut Analysis, scope: &Scope<'_>) {
        (analysis.project, analysis.routes) = self.check_project(&analysis.tree, &analysis.units, scope);
    }

    pub(super) fn check_documents(&self, tree: &Tree, skills: &[Unit], scope: &Scope<'_>) -> Vec<Unit> {
        let mut documents = self.check_definitions(tree, scope);
        documents.extend(self.check_shared_pages(tree, skills, scope));
        documents
    }

    /// Lints one file, and its skill. The other skills leave only their summaries, for the project rules.
    pub(super) fn analyse_file(&self, file: &Path, progress: &AtomicUsize) -> Analysis {
        let holds = |location: &Location| *location.file == *file || file.starts_with(location.folder());
        let scope = Scope {
            is_linted: &holds,
            is_changed: &holds,
            may_fix: &|_, path| path == file,
            ..Scope::everything(progress)
        };
        let mut analysis = self.analyse(self.files.clone(), &scope);
        for units in [&mut analysis.units, &mut analysis.project, &mut analysis.documents] {
            units.retain(|unit| holds(&unit.location));
            for unit in units {
                unit.findings.retain(|finding| *finding.file == *file);
                unit.failures.retain(|failure| failure.path == file);
            }
        }
        analysis.failures.retain(|failure| file.starts_with(&failure.path));
        Analysis { may_be_empty: true, ..analysis }
    }

    pub(super) fn analyse_found(&self, found: Discovered, scope: &Scope<'_>) -> Analysis {
        let Discovered { locations, failures, tree } = found;
        let check = |location| {
            let unit = self.check_skill(location, &tree, scope);
            scope.progress.fetch_add(1, Relaxed);
            unit
        };
        // Skills differ a thousandfold in size, so a thread must not be left with a long run of large ones.
        let units: Vec<_> = locations.into_par_iter().with_max_len(4).map(check).collect();
        let ((project, routes), documents) =
            rayon::join(|| self.check_project(&tree, &units, scope), || self.check_documents(&tree, &units, scope));
        Analysis { tree, units, documents, project, routes, failures, may_be_empty: false }
    }
}
