//! Everything that is found in one set of files: the working tree, the index, a commit, or one of those with edits.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use foldhash::HashMap;

use super::changes::Changes;
use super::unit::Unit;
use crate::repository::{Failure, Location, Repository, Tree};
use crate::routes::{Installs, Matrix, Routes, Skill, SkillSummary};
use crate::skill::Plugins;
use crate::targets::Targets;
use crate::text::Span;

type Test<'a> = &'a (dyn Fn(&Location) -> bool + Sync);
type FileTest<'a> = &'a (dyn Fn(&Location, &Path) -> bool + Sync);
/// A diagnostic's file, rule id and span.
pub(super) type Diagnosed = (Arc<Path>, &'static str, Span);

/// How much is done for each file. Every skill leaves its summary in any case.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub is_linted: Test<'a>,
    pub is_changed: Test<'a>,
    /// Whether a skill that is not linted is still read as each of its targets does. If not, it is taken to load.
    pub reads_all: bool,
    /// Whether to list the files that plugins ship beside their skills and parts.
    pub searches_shipped_files: bool,
    /// Whether to work out the fixes, and to show excerpts and hints.
    pub is_reported: bool,
    /// For one file of a unit. `None` unless the run applies fixes.
    pub may_fix: Option<FileTest<'a>>,
    /// For the rules about a change as a whole.
    pub since: Option<&'a Changes>,
    /// An analysis whose summaries still hold, but for the skills that the test picks.
    pub earlier: Option<(&'a Analysis, Test<'a>)>,
    /// Whether to resolve the routes of the agents that are not selected too, and to read each skill as they do.
    pub has_every_route: bool,
    /// The ids of the project rules to run, whose diagnostics then become no findings. `None` for all, with findings.
    pub only_diagnoses: Option<&'a [&'static str]>,
    /// Routes that still hold, since no file has changed that an installer reads or meets.
    pub installs: Option<&'a Installs>,
    pub progress: &'a AtomicUsize,
}

impl Scope<'_> {
    /// Whether to compare copies and catalogues with their sources. The statuses alone do not need that.
    pub(super) fn looks_for_drift(&self) -> bool {
        self.searches_shipped_files || self.is_reported || self.earlier.is_some()
    }
}

impl Scope<'static> {
    /// Lints everything, and works out no fix.
    pub(super) fn unreported() -> Self {
        static UNWATCHED: AtomicUsize = AtomicUsize::new(0);
        Self {
            is_linted: &|_| true,
            is_changed: &|_| true,
            reads_all: true,
            searches_shipped_files: true,
            is_reported: false,
            may_fix: None,
            since: None,
            earlier: None,
            has_every_route: false,
            only_diagnoses: None,
            installs: None,
            progress: &UNWATCHED,
        }
    }

    /// Gives the statuses, and runs no rule.
    pub(super) fn statuses() -> Self {
        Self { is_linted: &|_| false, searches_shipped_files: false, only_diagnoses: Some(&[]), ..Self::unreported() }
    }
}

pub(crate) struct Analysis {
    pub repository: Repository,
    pub(super) plugins: Plugins,
    /// One for each location of the walk, in its order.
    pub units: Vec<Unit>,
    /// One for each subagent, command, manifest, shared page, and other file that a plugin ships.
    pub documents: Vec<Unit>,
    /// One for each file in which the project rules found something.
    pub project: Vec<Unit>,
    pub routes: Routes,
    /// The summaries of the skills that an agent meets and the walk did not.
    pub(super) unwalked: HashMap<Arc<Path>, Arc<SkillSummary>>,
    /// The Markdown files that may have a catalogue.
    pub(super) marked: Vec<Arc<Path>>,
    /// All that the rules in `Scope::only_diagnoses` found, hidden or not.
    pub(super) diagnosed: Vec<Diagnosed>,
    /// Whether finding no skill is a pass.
    pub(super) may_be_empty: bool,
}

impl Analysis {
    pub(crate) fn tree(&self) -> &Tree {
        &self.repository.tree
    }

    pub(crate) fn all_units(&self) -> impl Iterator<Item = &Unit> {
        self.units.iter().chain(&self.project).chain(&self.documents)
    }

    pub(super) fn all_units_mut(&mut self) -> impl Iterator<Item = &mut Unit> {
        self.units.iter_mut().chain(&mut self.project).chain(&mut self.documents)
    }

    /// What could not be listed, read or checked. Sorted.
    pub(crate) fn failures(&self) -> Vec<Failure> {
        let mut failures: Vec<_> =
            self.all_units().flat_map(|unit| &unit.failures).chain(&self.repository.failures).cloned().collect();
        failures.sort();
        failures.dedup();
        failures
    }

    /// The routes of `targets` into `root`, for the walked skills below `within`. The workspace must name those targets.
    pub(crate) fn matrix(&self, root: &Path, within: &Path, targets: Targets) -> Matrix {
        let is_wanted = |skill: &Skill| {
            let mut paths = skill.location.places.iter().map(|place| &place.path).chain([&skill.location.file]);
            // A skill that git ignores is in the matrix if a plugin was to deliver it.
            let is_walked = self.repository.position(&skill.location.file).is_some();
            (is_walked || !self.tree().is_in_clone(&skill.location.file)) && paths.any(|path| path.starts_with(within))
        };
        self.routes.matrix(self.tree(), root, targets, is_wanted)
    }
}
