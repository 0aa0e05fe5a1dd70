//! The result of a run. Every output is a rendering of one `Report`.

mod comparison;
mod excerpt;
mod finding;
mod line_hashes;

use std::path::PathBuf;

use foldhash::HashSet;

pub(crate) use comparison::{Change, ChangeKind, Comparison, RouteTotals, Totals};
pub(crate) use finding::{ChangeRank, Finding, Suggestion};

use crate::fs::FileChange;
use crate::repository::Failure;
use crate::rules::Severity;
use crate::targets::Targets;

#[derive(Default)]
pub(crate) struct Report {
    pub cwd: PathBuf,
    /// What paths are relative to for a code host.
    pub root: PathBuf,
    pub skills: usize,
    /// Subagents and commands.
    pub definitions: usize,
    /// The skills that were left out because they have not changed.
    pub unchanged: usize,
    pub targets: Targets,
    /// Those of them whose problems are errors for some skill. The others only borrow their routes.
    pub promised: Targets,
    /// Whether some skills were checked for other targets than the rest.
    pub targets_vary: bool,
    /// The skills among tests and examples that were not checked.
    pub fixtures: usize,
    /// By path, then position.
    pub findings: Vec<Finding>,
    pub baselined: usize,
    /// The findings that a comment hides.
    pub suppressed: usize,
    /// The warnings that `hide_warnings` took away.
    pub hidden_warnings: usize,
    /// For each route that is offered or borrowed, what becomes of the skills that are meant for it.
    pub routes: Vec<crate::routes::Tally>,
    /// For each selected agent, how many of the skills it gets.
    pub reaches: Vec<crate::routes::Reach>,
    pub fixed: Fixed,
    /// The run is incomplete if there is any.
    pub failures: Vec<Failure>,
    /// The fallback to `strict` failed a skill that `agents` would pass.
    pub agents_would_pass: bool,
    /// What the user should know, though it is no finding and no failure.
    pub notices: Vec<String>,
    /// For a page about a pull request.
    pub changes: Comparison,
    pub checked_folders: HashSet<PathBuf>,
}

/// What `--fix` did, or `--diff` would do.
#[derive(Default)]
pub(crate) struct Fixed {
    /// By path.
    pub changes: Vec<FileChange>,
    pub findings: usize,
    pub is_preview: bool,
}

impl Report {
    pub(crate) fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    pub(crate) fn hide_warnings(&mut self) {
        self.hidden_warnings += self.count(Severity::Warning);
        self.findings.retain(|finding| finding.severity == Severity::Error);
    }

    pub(crate) fn fixable(&self, safe: bool) -> usize {
        self.findings.iter().filter(|finding| finding.fixable == Some(safe)).count()
    }

    /// For an output that shows only so many: errors first, and of those the ones on changed lines.
    pub(crate) fn by_importance(&self) -> Vec<&Finding> {
        let mut findings: Vec<_> = self.findings.iter().collect();
        findings.sort_by_key(|finding| (finding.severity, finding.change_rank));
        findings
    }
}
