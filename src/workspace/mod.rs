//! A repository with its settings, and one run over it. Nothing here prints, or knows of the command line.
//!
//! Data flows one way: the walk takes a snapshot; each skill is a `unit` that is checked alone, in parallel, and
//! leaves a summary; the `project` rules compare the summaries; `narrowing` keeps what is new; then comes the report.

mod analysis;
mod bundle;
mod changes;
mod comparison;
mod definitions;
mod guard;
mod narrowing;
mod options;
mod project;
mod session;
mod settings;
mod shared_pages;
mod unit;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

pub(crate) use analysis::{Analysis, Scope};
pub(crate) use guard::{guarded, silence_panics};
pub(crate) use options::{BaselineUse, Error, Fixing, Options, Selection};
pub(crate) use session::Session;

use crate::config::Config;
use crate::discover::Failure;
use crate::finish::Baseline;
use crate::fs::FileSystem;
use crate::report::Report;
use crate::rules::{self, Check};
use crate::text::glob::PathFilter;
use crate::text::words::count;

pub(crate) struct Workspace {
    files: Arc<dyn FileSystem>,
    pub options: Options,
    pub cwd: PathBuf,
    /// What to walk, as typed but absolute.
    paths: Vec<PathBuf>,
    /// The real paths of those that exist.
    scanned: Vec<PathBuf>,
    /// Those of them that a link in a repository leads to, outside it. They may be read, and not written.
    escapes: Vec<PathBuf>,
    /// The deepest folder that holds all the paths.
    pub folder: PathBuf,
    /// What paths are relative to for a code host.
    pub root: PathBuf,
    pub config: Config,
    exclude: PathFilter,
    pub baseline_file: PathBuf,
    /// The one that hides findings.
    baseline: Baseline,
    /// The one that is being replaced, for `BaselineUse::Write`.
    old_baseline: Option<Baseline>,
    notices: Vec<String>,
}

impl Workspace {
    /// `progress` counts the skills that are done.
    pub(crate) fn check(&self, progress: &AtomicUsize) -> Result<Report, Error> {
        let mut notices = self.notices.clone();
        let analysis = match (self.changes(&mut notices)?, &self.options.selection) {
            (Some(changes), _) => self.analyse_changes(&changes, progress),
            (None, Selection::File(file)) => self.analyse_file(file, progress),
            (None, _) => self.analyse(self.files.clone(), &Scope::everything(progress)),
        };
        let mut report = self.report(analysis);
        notices.append(&mut report.notices);
        Ok(Report { notices, ..report })
    }

    fn report(&self, mut analysis: Analysis) -> Report {
        let mut report = Report {
            cwd: self.cwd.clone(),
            root: self.root.clone(),
            notices: analysis.tree.notices(),
            routes: analysis.routes.tallies(&analysis.summaries()),
            failures: std::mem::take(&mut analysis.failures),
            ..Report::default()
        };
        for unit in analysis.all_units_mut() {
            unit.add_to(&mut report);
        }
        report.findings.sort_by(|a, b| {
            (a.file.as_os_str(), a.region.start, a.severity).cmp(&(b.file.as_os_str(), b.region.start, b.severity))
        });
        // A file that two skills link to, or a manifest inside a skill, is checked twice.
        let mut seen = HashSet::new();
        report
            .findings
            .retain(|finding| seen.insert((finding.file.clone(), finding.fingerprint, finding.region.start.line)));
        report.agents_would_pass = report.findings.iter().any(|finding| finding.fallback_only);
        report.checked_folders = analysis.units.iter().map(|unit| unit.location.folder().to_owned()).collect();

        let found = report.skills + report.unchanged + report.baselined + report.findings.len() + report.failures.len();
        // A plugin may have only subagents, commands or hooks.
        if found == 0
            && analysis.project.is_empty()
            && analysis.documents.is_empty()
            && !self.options.allow_empty
            && !analysis.may_be_empty
        {
            let why = "no SKILL.md found; pass --allow-empty if that is fine";
            report.failures.push(Failure::new(&self.paths[0], why));
        }
        report.failures.sort();
        report.notices.extend(self.stale_notice(&report));
        report.notices.extend(self.exclude.notice().into_iter().chain(self.config.notices(self.sees_whole_config())));
        // Freeing a large snapshot takes time, and nothing waits for it.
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
                "{file} accepts {} that this run did not make; --write-baseline drops what is mended, so that it \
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

    fn is_scanned(&self, path: &Path) -> bool {
        path.ancestors().any(|above| self.scanned.binary_search_by(|folder| folder.as_path().cmp(above)).is_ok())
    }

    fn is_excluded(&self, path: &Path) -> bool {
        self.exclude.matches(path) || self.config.exclude.matches(path)
    }
}
