//! All that happens to one file: read, fix, lint, and let go of its text.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{Fixing, Run, guarded};
use crate::discover::{Entry, Failure, Location, Tree};
use crate::disk;
use crate::lint::{Fixed, Linter};
use crate::report::{Finding, Rewrite};
use crate::rules::{Diagnostic, Raised, Rule, Severity, SkillSummary};
use crate::skill::{Skill, Source};
use crate::targets::{Target, Targets};

pub(super) struct Outcome<'a> {
    location: &'a Location,
    /// False for what only looks like one, such as a dangling link or a loose Markdown file.
    pub is_skill: bool,
    pub changed: bool,
    pub targets: Targets,
    pub findings: Vec<Finding>,
    pub summary: Option<SkillSummary<'a>>,
    pub rewrite: Option<Box<Rewrite>>,
    pub failure: Option<Failure>,
}

impl Run<'_> {
    /// Sets `hint` if the fallback to `strict` fails a skill that `agents` would pass.
    pub(super) fn check_file<'a>(&self, location: &'a Location, tree: &Tree, hint: &AtomicBool) -> Outcome<'a> {
        let (configured, policy) = self.config.for_skill(location);
        let chosen = [self.targets, configured].into_iter().find(|targets| !targets.is_empty());
        let chosen = chosen.or_else(|| Some(location.implied_targets()).filter(|targets| !targets.is_empty()));
        let targets = chosen.unwrap_or(Target::STRICT.into());
        let linter = Linter { location, tree, targets, policy: &policy, shared: &[] };
        let changed = self.changes.is_none_or(|changes| changes.touch(location));
        let (findings, summary, rewrite, failure) = (Vec::new(), None, None, None);
        let mut outcome = Outcome { location, is_skill: false, changed, targets, findings, summary, rewrite, failure };
        let wanted = changed || !self.only_changed;
        let done = guarded(|| {
            let mut source = Source::read(location)?;
            if let Some(fixing) = self.fixing.filter(|_| wanted) {
                source = self.fix(&linter, source, fixing, &mut outcome);
            }
            let skill = linter.skill(&source);
            outcome.findings = self.findings(&linter, &skill);
            outcome.summary = skill.is_readable().then(|| SkillSummary::new(&skill, location, &policy, changed));
            outcome.is_skill = location.entry == Entry::Skill;
            let failed = outcome.findings.iter().any(|finding| finding.severity == Severity::Error);
            if self.hints && wanted && failed && chosen.is_none() && !hint.load(Relaxed) {
                hint.fetch_or(Linter { targets: Targets::agents(), ..linter }.passes(&source), Relaxed);
            }
            Ok(())
        });
        outcome.note(done);
        outcome
    }

    /// Lints again, with what the comparison of all skills found.
    pub(super) fn recheck(&self, outcome: &mut Outcome<'_>, tree: &Tree, shared: &[(&'static Rule, Diagnostic)]) {
        let (location, policy) = (outcome.location, self.config.for_skill(outcome.location).1);
        let linter = Linter { location, tree, targets: outcome.targets, policy: &policy, shared };
        let done = guarded(|| {
            outcome.findings = self.findings(&linter, &linter.skill(&Source::read(location)?));
            Ok(())
        });
        outcome.note(done);
    }

    fn findings(&self, linter: &Linter<'_>, skill: &Skill<'_>) -> Vec<Finding> {
        let mut raised = linter.lint(skill);
        linter.prove(skill, &mut raised);
        Finding::all(skill, raised, self.excerpts)
    }
}

impl Outcome<'_> {
    fn note(&mut self, done: Result<(), String>) {
        if let Err(why) = done {
            self.failure = Some(Failure::new(&self.location.file, why));
        }
    }
}

impl Run<'_> {
    /// Returns the text that is on disk afterwards.
    fn fix(&self, linter: &Linter<'_>, old: Source, fixing: Fixing, outcome: &mut Outcome<'_>) -> Source {
        let spare = |skill: &Skill<'_>, raised: &mut [Raised]| {
            let findings = Finding::all(skill, raised.to_vec(), false);
            raised
                .iter_mut()
                .zip(&findings)
                .filter(|(_, finding)| (self.accepted)(finding))
                .for_each(|(raised, _)| raised.diagnostic.fix = None);
        };
        let Some(Fixed { source: new, findings }) = linter.fix(&old, fixing.guess, spare) else { return old };
        let Location { file, root, .. } = linter.location;
        let written = match fixing.write {
            false => Ok(()),
            true if file.starts_with(root) => {
                disk::replace(file, &old.text, &new.text).map_err(|error| error.to_string())
            }
            true => Err("it lies outside the repository".to_owned()),
        };
        if written.is_err() {
            outcome.note(written.map_err(|why| format!("not fixed, and left as it was: {why}")));
            return old;
        }
        let preview = (!fixing.write).then(|| (old.text.clone(), new.text.clone()));
        outcome.rewrite = Some(Box::new(Rewrite { file: file.clone(), findings, preview }));
        if fixing.write { new } else { old }
    }
}
