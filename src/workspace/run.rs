//! One run of `check`: the analysis that its options select, with the fixes that they ask for.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use super::analysis::{Analysis, Scope};
use super::changes::Changes;
use super::fix::{drop_unproven_fixes, fix_until_done, write_each};
use super::options::{Error, Selection};
use super::settings::Workspace;
use crate::fs::{Content, FileChange, FileSystem, Overlay};
use crate::report::{Fixed, Report};
use crate::repository::Location;

impl Workspace {
    /// `progress` counts the skills that are done.
    pub(crate) fn check(&self, progress: &AtomicUsize) -> Result<Report, Error> {
        self.check_with_changes(progress).map(|(report, _)| report)
    }

    /// The same, with what git has said of the changes, if it was asked and no fix has outdated that.
    pub(crate) fn check_with_changes(&self, progress: &AtomicUsize) -> Result<(Report, Option<Changes>), Error> {
        let mut notices = self.notices.clone();
        let changes = self.changes(&mut notices)?;
        let scope = Scope {
            is_reported: true,
            may_fix: self.options.fixing.and(Some(&|_, _| true)),
            progress,
            ..Scope::unreported()
        };
        let analyse = |files: &Arc<dyn FileSystem>| match (&changes, &self.options.selection) {
            (Some(changes), _) => self.analyse_changes(changes, files, &scope),
            (None, Selection::File(file)) => self.analyse_file(file, files, &scope),
            (None, _) => self.analyse(self.walk(files.clone()), &scope),
        };

        let original = changes.as_ref().map_or(&self.files, |changes| &changes.head);
        let (mut files, mut analysis) = (original.clone(), analyse(original));
        let (mut fixed, mut failures) = (Fixed::default(), Vec::new());
        if let Some(fixing) = self.options.fixing {
            let mut outcome = fix_until_done(self, original, &analysis, &analyse);
            if fixing.write {
                failures = write_each(self, &**original, &mut outcome.changes);
                // The report is that of the files as they now are.
                let written = outcome.changes.iter().map(|(change, _)| change);
                if !failures.is_empty() || written.clone().any(|change| self.needs_staging(change)) {
                    let seen = written.filter(|change| !self.needs_staging(change));
                    files = Arc::new(Overlay::with_changes(original.clone(), seen));
                    analysis = analyse(&files);
                } else if let Some(after) = outcome.after {
                    (files, analysis) = after;
                }
            }
            let (changes, findings): (Vec<FileChange>, Vec<usize>) = outcome.changes.into_iter().unzip();
            fixed = Fixed { changes, findings: findings.iter().sum(), is_preview: !fixing.write };
            notices.append(&mut outcome.notices);
        }
        drop_unproven_fixes(self, &mut analysis, &files);

        let mut report = self.report(analysis, failures);
        notices.append(&mut report.notices);
        let changes = changes.filter(|_| fixed.changes.is_empty());
        Ok((Report { notices, fixed, ..report }, changes))
    }

    /// Whether a hook has added a file to a copy. The commit lacks it, and pre-commit does not notice an untracked file.
    fn needs_staging(&self, change: &FileChange) -> bool {
        matches!(self.options.selection, Selection::Commit { .. })
            && change.old == Content::Absent
            && self.config.source_of(&change.file).is_some()
    }

    /// Lints one file, and its skill. The other skills leave only their summaries, for the project rules.
    fn analyse_file(&self, file: &Path, files: &Arc<dyn FileSystem>, whole: &Scope<'_>) -> Analysis {
        let holds = |location: &Location| *location.file == *file || file.starts_with(location.folder());
        let is_file = |_: &Location, path: &Path| path == file;
        let scope =
            Scope { is_linted: &holds, is_changed: &holds, may_fix: whole.may_fix.and(Some(&is_file)), ..*whole };
        let mut analysis = self.analyse(self.walk(files.clone()), &scope);
        for unit in analysis.all_units_mut() {
            unit.findings.retain(|finding| *finding.file == *file);
            unit.failures.retain(|failure| failure.path == file);
            unit.is_reported = holds(&unit.location);
        }
        analysis.repository.failures.retain(|failure| file.starts_with(&failure.path));
        Analysis { may_be_empty: true, ..analysis }
    }
}
