//! One run of the linter: check each skill in parallel, then compare them, then put one report together.

mod changes;
mod file;
mod guard;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

pub(crate) use changes::Changes;
pub(crate) use guard::{guarded, silence_panics};

use crate::config::Config;
use crate::discover::Discovered;
use crate::report::{ChangeRank, Finding, Report};
use crate::rules::{self, Check, Diagnostic, Rule};
use crate::targets::Targets;
use file::Outcome;

pub(crate) struct Run<'a> {
    pub config: &'a Config,
    /// From the command line. Empty if it names none.
    pub targets: Targets,
    pub changes: Option<&'a Changes>,
    /// Whether to leave out what `changes` has no part in, and not only rank it lower.
    pub only_changed: bool,
    pub fixing: Option<Fixing>,
    /// Whether a finding is in the baseline, and so not to be fixed.
    pub accepted: &'a (dyn Fn(&Finding) -> bool + Sync),
    /// Whether a person reads the report, and wants excerpts and hints.
    pub excerpts: bool,
    pub hints: bool,
    /// Counts the skills that are done.
    pub progress: &'a AtomicUsize,
}

#[derive(Clone, Copy)]
pub(crate) struct Fixing {
    pub guess: bool,
    pub write: bool,
}

impl Run<'_> {
    pub(crate) fn check(&self, found: &Discovered) -> Report {
        let hint = AtomicBool::new(false);
        let check = |location| {
            let outcome = self.check_file(location, &found.tree, &hint);
            self.progress.fetch_add(1, Relaxed);
            outcome
        };
        let mut outcomes: Vec<_> = found.locations.par_iter().map(check).collect();
        let mut shared = compare(&mut outcomes);
        // The text is gone by now, so the few skills that clash with others are read again.
        let again =
            outcomes.iter_mut().enumerate().filter_map(|(index, outcome)| Some((outcome, shared.remove(&index)?)));
        again
            .collect::<Vec<_>>()
            .into_par_iter()
            .for_each(|(outcome, diagnostics)| self.recheck(outcome, &found.tree, &diagnostics));

        let mut report = Report { agents_would_pass: hint.into_inner(), ..Report::default() };
        outcomes.into_iter().for_each(|outcome| self.add(outcome, &mut report));
        report
    }

    fn add(&self, mut outcome: Outcome<'_>, report: &mut Report) {
        if let Some(changes) = self.changes {
            outcome
                .findings
                .iter_mut()
                .for_each(|finding| finding.change_rank = changes.change_rank(finding, outcome.changed));
        }
        if self.only_changed {
            outcome.findings.retain(|finding| finding.change_rank != ChangeRank::Unchanged);
        }
        if self.only_changed && !outcome.changed && outcome.findings.is_empty() {
            report.unchanged += usize::from(outcome.is_skill);
        } else if outcome.is_skill || !outcome.findings.is_empty() {
            report.skills += usize::from(outcome.is_skill);
            report.targets_vary |= !report.targets.is_empty() && report.targets != outcome.targets;
            report.targets |= outcome.targets;
        }
        report.findings.append(&mut outcome.findings);
        report.rewrites.extend(outcome.rewrite.map(|rewrite| *rewrite));
        report.failures.extend(outcome.failure);
    }
}

/// What the rules that compare skills find, by index into `outcomes`.
fn compare(outcomes: &mut [Outcome<'_>]) -> BTreeMap<usize, Vec<(&'static Rule, Diagnostic)>> {
    let taken = outcomes.iter_mut().enumerate().filter_map(|(index, outcome)| Some((index, outcome.summary.take()?)));
    let (owners, summaries): (Vec<_>, Vec<_>) = taken.unzip();
    let mut shared: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for rule in rules::all() {
        let Check::Project(check) = rule.check else { continue };
        for (index, diagnostic) in check(&summaries) {
            shared.entry(owners[index]).or_default().push((rule, diagnostic));
        }
    }
    shared
}
