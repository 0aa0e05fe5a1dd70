//! All that happens to one skill: read, fix, lint, sum up, and let go of its text.

use std::path::{Path, PathBuf};

use super::{BaselineUse, Scope, Workspace, guarded};
use crate::discover::{Entry, Failure, Location, Tree};
use crate::finish::Finish;
use crate::lint::{Fixed, Linter};
use crate::policy::Policy;
use crate::report::{Finding, Report, Rewrite};
use crate::routes::{SkillContext, SkillSummary};
use crate::rules::{Diagnostic, Severity};
use crate::skill::{Bundle, Document, FileKind, Source, Subject};
use crate::targets::{Target, Targets};

/// A skill with its files, or one other file.
pub(crate) struct Unit {
    pub location: Location,
    pub targets: Targets,
    /// False for what only looks like one, such as a dangling link or a loose Markdown file.
    pub is_skill: bool,
    /// Of its own file.
    pub kind: FileKind,
    pub changed: bool,
    /// It is counted as unchanged, and not as checked.
    pub left_out: bool,
    pub summary: Option<SkillSummary>,
    /// The text up to the body, in which a project rule's finding is shown.
    pub head: Source,
    /// The paths outside the skill that its SKILL.md names as Markdown.
    pub reached_outside: Vec<PathBuf>,
    pub findings: Vec<Finding>,
    pub baselined: usize,
    pub rewrites: Vec<Rewrite>,
    pub failures: Vec<Failure>,
}

impl Unit {
    pub(super) fn new(location: Location, targets: Targets, changed: bool) -> Self {
        Self {
            location,
            targets,
            is_skill: false,
            kind: FileKind::Skill,
            changed,
            left_out: false,
            summary: None,
            head: Source::default(),
            reached_outside: Vec::new(),
            findings: Vec::new(),
            baselined: 0,
            rewrites: Vec::new(),
            failures: Vec::new(),
        }
    }

    pub(super) fn is_definition(&self) -> bool {
        matches!(self.kind, FileKind::Subagent | FileKind::Command)
    }

    pub(super) fn fail(&mut self, file: &Path, why: impl ToString) {
        self.failures.push(Failure::new(file, why));
    }

    /// Takes in what was found in some of its files.
    pub(super) fn absorb(&mut self, mut part: Self) {
        self.baselined += part.baselined;
        self.findings.append(&mut part.findings);
        self.rewrites.append(&mut part.rewrites);
        self.failures.append(&mut part.failures);
    }

    pub(super) fn add_to(&mut self, report: &mut Report) {
        if self.left_out {
            report.unchanged += usize::from(self.is_skill);
        } else {
            report.baselined += self.baselined;
            report.skills += usize::from(self.is_skill);
            report.definitions += usize::from(self.is_definition());
            if self.is_skill || !self.findings.is_empty() {
                report.targets_vary |= !report.targets.is_empty() && report.targets != self.targets;
                report.targets |= self.targets;
            }
        }
        report.findings.append(&mut self.findings);
        report.rewrites.append(&mut self.rewrites);
        report.failures.append(&mut self.failures);
    }
}

/// Where a skill's targets come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Choice {
    Named,
    Implied,
    Fallback,
}

impl Workspace {
    pub(crate) fn targets_for(&self, location: &Location, configured: Targets) -> (Targets, Choice) {
        if let Some(named) = [self.options.targets, configured].into_iter().find(|targets| !targets.is_empty()) {
            return (named, Choice::Named);
        }
        match location.implied_targets() {
            Targets::NONE => (Target::Strict.into(), Choice::Fallback),
            implied => (implied, Choice::Implied),
        }
    }

    pub(crate) fn finish<'a>(&'a self, policy: &'a Policy) -> Finish<'a> {
        Finish { policy, baseline: &self.baseline, capped: self.options.baseline != BaselineUse::Write }
    }

    pub(crate) fn check_skill(&self, location: Location, tree: &Tree, scope: &Scope<'_>) -> Unit {
        let (configured, policy) = self.config.for_skill(&location);
        let (targets, choice) = self.targets_for(&location, configured);
        let mut unit = Unit::new(location.clone(), targets, (scope.is_changed)(&location));
        let done = guarded(|| {
            let bundle = (scope.is_linted)(&location).then(|| Bundle::list(tree, &location));
            let subject = Subject { bundle: bundle.as_ref(), ..Subject::skill(&location, tree, targets) };
            let linter = Linter { subject, finish: self.finish(&policy) };
            self.check_skill_text(&linter, Source::of_skill(tree, &location)?, choice, scope, &mut unit);
            Ok(())
        });
        if let Err(why) = done {
            unit.fail(&location.file, why);
        }
        unit
    }

    fn check_skill_text(
        &self,
        linter: &Linter<'_>,
        source: Source,
        choice: Choice,
        scope: &Scope<'_>,
        unit: &mut Unit,
    ) {
        let is_linted = (scope.is_linted)(&unit.location);
        let is_for_agents =
            |source: &Source| choice == Choice::Fallback && linter.with_targets(Targets::agents()).passes(source);
        // A skill that is fine for agents is not rewritten for a format that it still would not meet.
        let is_in_vain = |old: &Source, new: &Source| is_for_agents(old) && !linter.passes(new);
        let fixed = if is_linted { self.fix(linter, &source, scope, unit, is_in_vain) } else { None };
        let source = fixed.unwrap_or(source);
        let skill = linter.skill(&source);
        unit.is_skill = unit.location.entry == Entry::Skill;
        if unit.is_skill {
            let context = SkillContext {
                listing_budget: linter.finish.policy.budgets.listing,
                changed: unit.changed,
                targets_are_named: choice == Choice::Named,
                needs_readings: is_linted || !matches!(self.options.selection, super::Selection::Commit { .. }),
            };
            unit.summary = Some(SkillSummary::new(&skill, context));
        }
        if skill.is_readable() {
            unit.head = skill.head();
            unit.reached_outside = skill.reached_outside();
        }
        if !is_linted {
            return;
        }
        self.lint(linter, &skill, scope, unit);
        let mut errors = unit.findings.iter().filter(|finding| finding.severity == Severity::Error).peekable();
        if self.options.hints && scope.is_reported && errors.peek().is_some() && is_for_agents(&source) {
            let fixes_may_do = errors.all(|finding| finding.fixable.is_some());
            for finding in &mut unit.findings {
                finding.fallback_only = true;
                if !fixes_may_do {
                    finding.fixable = None;
                }
            }
        }
        self.check_bundle(linter, &skill, scope, unit);
    }

    /// Fixes and lints one more file of `unit`.
    pub(super) fn check_file(&self, linter: &Linter<'_>, source: Source, scope: &Scope<'_>, unit: &mut Unit) {
        let source = self.fix(linter, &source, scope, unit, |_, _| false).unwrap_or(source);
        self.lint(linter, &linter.skill(&source), scope, unit);
    }

    pub(super) fn lint(&self, linter: &Linter<'_>, file: &Document<'_>, scope: &Scope<'_>, unit: &mut Unit) {
        let mut finished = linter.check(file);
        if scope.is_reported {
            linter.prove(file, &mut finished.shown);
        }
        unit.baselined += finished.baselined;
        self.add_findings(file, finished.shown, scope, unit);
    }

    pub(super) fn add_findings(&self, file: &Document<'_>, shown: Vec<Diagnostic>, scope: &Scope<'_>, unit: &mut Unit) {
        unit.findings.extend(Finding::all(file, shown, self.options.excerpts && scope.is_reported));
    }

    /// Returns the new text, if it was written.
    pub(super) fn fix(
        &self,
        linter: &Linter<'_>,
        old: &Source,
        scope: &Scope<'_>,
        unit: &mut Unit,
        is_in_vain: impl Fn(&Source, &Source) -> bool,
    ) -> Option<Source> {
        let subject = linter.subject;
        if let Some(fixing) = self.options.fixing
            && (scope.may_fix)(subject.location, subject.path)
            && let Some(fixed) = linter.fix(old, fixing.unsafe_fixes)
            && !is_in_vain(old, &fixed.source)
        {
            return self.write(subject, old, fixed, unit);
        }
        None
    }

    /// Writes or previews a fixed file. Returns its text if it was written.
    pub(super) fn write(&self, subject: Subject<'_>, old: &Source, fixed: Fixed, unit: &mut Unit) -> Option<Source> {
        let (file, Fixed { source: new, findings }) = (subject.path, fixed);
        if !self.options.fixing?.write {
            let preview = Some((old.text.clone(), new.text));
            unit.rewrites.push(Rewrite { file: file.clone(), findings, preview });
            return None;
        }
        let is_outside =
            !file.starts_with(&subject.location.root) || self.escapes.iter().any(|out| file.starts_with(out));
        let written = if is_outside {
            Err(std::io::Error::other("it lies outside the repository; name its real path to fix it"))
        } else {
            subject.tree.files().replace(file, &old.text, &new.text)
        };
        if let Err(why) = written {
            unit.fail(file, format!("not fixed, and left as it was: {why}"));
            return None;
        }
        unit.rewrites.push(Rewrite { file: file.clone(), findings, preview: None });
        Some(new)
    }
}
