//! Runs the rules on one file of a unit, and gathers its fixes.

use std::path::Path;
use std::sync::Arc;

use super::analysis::Scope;
use super::settings::Workspace;
use super::unit::{Candidate, Unit};
use crate::finish::Finished;
use crate::lint::{Fixed, Linter, may_rename};
use crate::parse::MAX_FILE_BYTES;
use crate::report::Finding;
use crate::repository::{Entry, Location, LockFile, MAX_SEARCHED_BYTES, Repository, Source};
use crate::routes::Audience;
use crate::rules::{Check, Diagnostic, Fix, STALE_COPY};
use crate::skill::{Document, Plugins, Subject};
use crate::text::paths::relative;
use crate::text::{Edit, Span};

/// What all the checks of one analysis share.
#[derive(Clone, Copy)]
pub(super) struct Checker<'a> {
    pub workspace: &'a Workspace,
    pub repository: &'a Repository,
    pub plugins: &'a Plugins,
    pub scope: &'a Scope<'a>,
}

impl<'a> Checker<'a> {
    pub(super) fn unit(&self, location: &Location, audience: Audience) -> Unit {
        Unit::new(location.clone(), audience, (self.scope.is_changed)(location))
    }

    pub(super) fn subject(&self, location: &'a Location, audience: Audience) -> Subject<'a> {
        let subject = Subject::skill(location, &self.repository.tree, audience.targets);
        Subject { borrowed: audience.borrowed, plugins: Some(self.plugins), ..subject }
    }

    /// Lints a file other than a SKILL.md, and gathers its fixes. Returns its parse.
    pub(super) fn check_file<'s>(&self, linter: &Linter<'s>, source: &'s Source, unit: &mut Unit) -> Document<'s> {
        let path = || relative(linter.subject.path, &self.workspace.cwd);
        if source.is_too_large() && source.text.is_empty() {
            let why = format!(
                "it is over {} MiB, so it was not searched for credentials or hidden text; exclude it",
                MAX_SEARCHED_BYTES >> 20
            );
            unit.fail(linter.subject.path, why);
        } else if source.is_too_large() {
            let notice = format!(
                "{} is over {} MiB, so it was searched only for credentials and hidden text",
                path(),
                MAX_FILE_BYTES >> 20
            );
            self.repository.tree.notice(notice);
        }
        unit.note_markers(linter.subject.path, &source.text);
        let document = linter.skill(source);
        if self.lint(linter, &document, unit) {
            self.propose(linter, source, unit, |_| true);
        }
        document
    }

    /// Returns whether some finding has a fix that is yet to be proven.
    pub(super) fn lint(&self, linter: &Linter<'_>, file: &Document<'_>, unit: &mut Unit) -> bool {
        let mut finished = linter.check(file);
        let has_fix = finished.shown.iter().any(|diagnostic| diagnostic.fix.is_some());
        if self.shows_fixes() {
            linter.prove(file, &mut finished.shown);
        }
        self.add_findings(file, finished, unit);
        has_fix
    }

    fn shows_fixes(&self) -> bool {
        self.scope.is_reported && !self.workspace.options.hides_fixes
    }

    pub(super) fn add_findings(&self, file: &Document<'_>, finished: Finished, unit: &mut Unit) {
        let Finished { mut shown, baselined, suppressed, mut unlisted_fixes } = finished;
        unit.baselined += baselined;
        unit.suppressed += suppressed;
        let has_fix = shown.iter().any(|diagnostic| diagnostic.fix.is_some());
        let wants_fixes = self.shows_fixes() || self.scope.may_fix.is_some();
        if has_fix && !(wants_fixes && self.is_authors(file.location, file.path)) {
            // The config itself asks for a copy to be refreshed.
            let is_refused = |diagnostic: &&mut Diagnostic| !wants_fixes || diagnostic.rule.id != STALE_COPY;
            shown.iter_mut().chain(&mut unlisted_fixes).filter(is_refused).for_each(|it| it.fix = None);
        }
        if has_fix {
            let mut text = None;
            for diagnostic in shown.iter().chain(&unlisted_fixes) {
                let Some(fix) = &diagnostic.fix else { continue };
                let is_applied_alone = matches!(diagnostic.rule.check, Check::Project(_)) || !fix.files.is_empty();
                if is_applied_alone || may_rename(file, fix) {
                    let mut paths = fix.files.iter().map(|change| &change.file).chain([file.path]);
                    unit.candidates.push(Candidate {
                        file: file.path.clone(),
                        text: text.get_or_insert_with(|| Arc::<str>::from(file.text)).clone(),
                        fix: fix.clone(),
                        findings: 1,
                        shown_with: Some((diagnostic.rule, diagnostic.span, diagnostic.fingerprint)),
                        may_apply: is_applied_alone && paths.all(|path| self.may_fix(file.location, path)),
                    });
                }
            }
        }
        unit.findings.extend(Finding::all(file, shown, self.workspace.options.excerpts && self.scope.is_reported));
    }

    /// Proposes the file's text with all its own fixes, if the run applies fixes and the result `is_worthwhile`.
    pub(super) fn propose(
        &self,
        linter: &Linter<'_>,
        source: &Source,
        unit: &mut Unit,
        is_worthwhile: impl Fn(&Source) -> bool,
    ) {
        let Subject { location, path, .. } = linter.subject;
        let Some(fixing) =
            self.workspace.options.fixing.filter(|_| self.may_fix(location, path) && self.is_authors(location, path))
        else {
            return;
        };
        let Some(fixed) = linter.fix(source, fixing.unsafe_fixes) else { return };
        // A new name may turn out to cost a route a skill. The other fixes then go in without it.
        let is_renamed = fixing.unsafe_fixes && linter.skill(source).name() != linter.skill(&fixed.source).name();
        let fallback = is_renamed.then(|| linter.fix_keeping_name(source)).flatten();
        for Fixed { source: new, findings } in
            [fixed].into_iter().chain(fallback).filter(|fixed| is_worthwhile(&fixed.source))
        {
            let fix =
                Fix::safe_edits("Apply the file's fixes", [Edit::replace(Span::new(0, source.text.len()), new.text)]);
            unit.candidates.push(Candidate {
                file: path.clone(),
                text: source.text.as_str().into(),
                fix,
                findings,
                shown_with: None,
                may_apply: true,
            });
        }
    }

    fn may_fix(&self, location: &Location, file: &Path) -> bool {
        self.scope.may_fix.is_some_and(|may_fix| may_fix(location, file))
    }

    /// Whether a file is the author's to edit. One of a submodule, or of a skill that was installed from elsewhere, is only if
    /// the run was given a path inside that.
    fn is_authors(&self, location: &Location, file: &Path) -> bool {
        let (tree, given) = (&self.repository.tree, self.repository.scanned.above(file));
        // A declared copy is fixed through its source.
        if location.entry == Entry::Skill && self.workspace.config.source_of(file).is_some() {
            return false;
        }
        let is_named = |folder: &Path| given.is_some_and(|given| given.starts_with(folder));
        let is_inner_repository = || {
            location.in_git
                && location.root.parent().is_some_and(|parent| tree.files().repository_root(parent).is_some())
        };
        if given.is_some() && !is_named(&location.root) && is_inner_repository() {
            return false;
        }
        let project = location.places[0].home.as_ref().and_then(|home| home.folder.ancestors().nth(2));
        let lock = project.map(|project| LockFile::read(tree, &location.root, project));
        is_named(location.folder()) || !lock.is_some_and(|lock| lock.lists(&location.folder_name()))
    }
}
