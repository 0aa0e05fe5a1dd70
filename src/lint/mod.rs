//! Runs the rules on one file's text, and proves and applies their fixes. Nothing here writes a file.

mod fix;
mod regression;
mod textual;

use crate::finish::{Finish, Finished};
use crate::rules::{self, Check, Collected, DefaultLevel, Diagnostic, Rule, Severity};
use crate::skill::{Document, Source, Subject};
use crate::targets::Targets;

pub(crate) use fix::{Fixed, may_rename};

#[derive(Clone, Copy)]
pub(crate) struct Linter<'a> {
    pub subject: Subject<'a>,
    pub finish: Finish<'a>,
}

impl<'a> Linter<'a> {
    pub(crate) fn skill<'s>(&self, source: &'s Source) -> Document<'s>
    where
        'a: 's,
    {
        Document::new(source, self.subject)
    }

    pub(crate) fn with_targets(self, targets: Targets) -> Self {
        Self { subject: Subject { targets, ..self.subject }, ..self }
    }

    /// The diagnostics that are shown, in file order. Their fixes are not proven yet.
    pub(crate) fn lint(&self, file: &Document<'_>) -> Vec<Diagnostic> {
        self.check(file).shown
    }

    pub(crate) fn check(&self, file: &Document<'_>) -> Finished {
        let mut finished = self.finish.file(file, self.collect(file, |_| true));
        if file.source_error.is_some() {
            // The text is not the file's own, so writing it back would change more than the fix.
            finished.shown.iter_mut().for_each(|diagnostic| diagnostic.fix = None);
        }
        finished
    }

    /// What `rules` find in the file. A rule about the findings of others needs those to run too.
    fn lint_with(&self, file: &Document<'_>, rules: &[&Rule]) -> Vec<Diagnostic> {
        let needs_all = rules.iter().any(|rule| matches!(rule.check, Check::Meta(_)));
        let is_wanted = |rule: &Rule| needs_all || rules.iter().any(|wanted| wanted.id == rule.id);
        let mut shown = self.finish.file(file, self.collect(file, is_wanted)).shown;
        shown.retain(|diagnostic| is_wanted(diagnostic.rule));
        shown
    }

    fn collect(&self, file: &Document<'_>, is_wanted: impl Fn(&Rule) -> bool) -> Collected {
        let (policy, mut collected) = (self.finish.policy, Collected::default());
        let (has_text, is_readable) = (file.has_text(), file.is_readable());
        for &rule in rules::for_kind(file.kind) {
            // The safety net needs an error's cause on record even if the user has switched its rule off.
            if rule.level != DefaultLevel::Error && !rule.is_on(policy) || !is_wanted(rule) {
                continue;
            }
            let is_within_limits = !file.is_too_large() || matches!(rule.level, DefaultLevel::Security(_));
            collected.run(rule, file, policy, |context| match rule.check {
                Check::Entry(check) => check(file, context),
                Check::Text(check) | Check::Document(_, check) if is_readable => check(file, context),
                Check::File(_, check) if has_text && is_within_limits => check(file, context),
                _ => {}
            });
        }
        collected
    }

    pub(crate) fn passes(&self, source: &Source) -> bool {
        self.lint(&self.skill(source)).iter().all(|diagnostic| diagnostic.severity != Severity::Error)
    }
}
