//! Sums an analysis up as a report, and says what a run has covered of the baseline.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::analysis::Analysis;
use super::copies::{merge_repeats, move_to_sources};
use super::options::{BaselineUse, Options, Selection};
use super::settings::Workspace;
use super::unit::Unit;
use crate::report::Report;
use crate::repository::Failure;
use crate::rules::{self, Check};
use crate::text::words::count;

impl Workspace {
    /// `failures` are those beside the analysis's own.
    pub(super) fn report(&self, mut analysis: Analysis, mut failures: Vec<Failure>) -> Report {
        failures.extend(analysis.failures());
        let mut report = Report {
            cwd: self.cwd.clone(),
            root: self.root.clone(),
            notices: analysis.tree().notices(),
            routes: analysis.routes.tallies(),
            failures,
            ..Report::default()
        };
        if matches!(self.options.selection, Selection::All | Selection::RankedSince(_)) {
            report.reaches = analysis.routes.reaches();
        }
        // A baseline needs an entry for each copy.
        if self.options.baseline != BaselineUse::Write {
            move_to_sources(&mut analysis, &self.config, &self.root);
            merge_repeats(&mut analysis.units, &self.root);
        }
        let mut choices = HashSet::default();
        for unit in analysis.all_units_mut().filter(|unit| unit.is_reported) {
            add_unit(&mut report, unit);
            choices.extend(is_checked_skill(unit).then_some(unit.audience.targets));
        }
        report.targets_vary = choices.len() > 1;
        report.findings.sort_by(|a, b| {
            (a.file.as_os_str(), a.region.start, a.severity).cmp(&(b.file.as_os_str(), b.region.start, b.severity))
        });
        // A file that two skills link to, or a manifest inside a skill, is checked twice.
        let mut seen = HashSet::default();
        report
            .findings
            .retain(|finding| seen.insert((finding.file.clone(), finding.fingerprint, finding.region.start.line)));
        report.agents_would_pass = report.findings.iter().any(|finding| finding.fallback_only);
        report.checked_folders = analysis.units.iter().map(|unit| unit.location.folder().to_owned()).collect();

        let found = report.skills + report.unchanged + report.baselined + report.findings.len() + report.failures.len();
        // A plugin may have only subagents, commands or hooks.
        if found == 0 && analysis.documents.is_empty() && !self.options.allow_empty && !analysis.may_be_empty {
            let why = match report.fixtures {
                0 => "no SKILL.md found; pass --allow-empty if that is fine",
                _ => {
                    "every SKILL.md here is among tests or examples; give their folder as a PATH, or pass --allow-empty"
                }
            };
            report.failures.push(Failure::new(&self.paths[0], why));
        }
        report.failures.sort();
        report.notices.extend(self.stale_notice(&report));
        report.notices.extend(self.exclude.notice().into_iter().chain(self.config.notices(self.sees_whole_config())));
        // Freeing a large analysis takes time, and nothing waits for it.
        rayon::spawn(move || drop(analysis));
        report
    }

    /// Whether the run covers every skill that the config can apply to.
    fn sees_whole_config(&self) -> bool {
        matches!(self.options.selection, Selection::All | Selection::RankedSince(_))
            && self.options.exclude.is_empty()
            && self.config.path.as_deref().and_then(Path::parent).is_some_and(|folder| self.is_scanned(folder))
    }

    fn stale_notice(&self, report: &Report) -> Option<String> {
        let is_whole_run = matches!(self.options.selection, Selection::All | Selection::RankedSince(_));
        if !is_whole_run || !report.failures.is_empty() {
            return None;
        }
        let stale = self.baseline.stale(|path, rule| self.covers(&report.checked_folders, path, rule));
        let file = crate::text::paths::relative(&self.baseline_file, &self.cwd);
        (stale > 0).then(|| {
            format!(
                "{file} accepts {} that this run did not make; --write-baseline drops what is fixed, so that it \
                 cannot come back unseen",
                count(stale, "finding")
            )
        })
    }

    /// The text of a baseline that accepts `report`, and keeps the entries that the run could not judge.
    pub(crate) fn baseline_for(&mut self, report: &Report) -> String {
        let mut baseline = self.old_baseline.take().unwrap_or_else(|| std::mem::take(&mut self.baseline));
        baseline.update(&report.findings, |path, rule| self.covers(&report.checked_folders, path, rule));
        baseline.to_text()
    }

    /// Whether this run would have made a finding of `rule` in `path`.
    fn covers(&self, skills: &HashSet<PathBuf>, path: &Path, rule: &str) -> bool {
        let Options { select, ignore, .. } = &self.options;
        if ignore.contains(rule) || !(select.is_empty() || select.contains(rule)) || self.exclude.covers(path) {
            return false;
        }
        // A project rule's finding may rest on skills that a partial run does not see.
        if rules::all().any(|known| known.id == rule && matches!(known.check, Check::Project(_))) {
            return self.options.exclude.is_empty() && self.scanned.iter().any(|folder| self.root.starts_with(folder));
        }
        self.is_scanned(path) || path.parent().is_some_and(|folder| skills.contains(folder))
    }
}

fn is_checked_skill(unit: &Unit) -> bool {
    unit.summary.is_some() && !unit.audience.is_fixture && !unit.left_out
}

fn add_unit(report: &mut Report, unit: &mut Unit) {
    if unit.audience.is_fixture {
        report.fixtures += usize::from(unit.summary.is_some());
    } else if unit.left_out {
        report.unchanged += usize::from(unit.summary.is_some());
    } else {
        report.baselined += unit.baselined;
        report.suppressed += unit.suppressed;
        report.skills += usize::from(unit.summary.is_some());
        report.definitions += usize::from(unit.is_definition());
        if is_checked_skill(unit) || unit.is_definition() {
            report.targets |= unit.audience.targets;
            report.promised |= unit.audience.promised();
        }
    }
    report.findings.append(&mut unit.findings);
}
