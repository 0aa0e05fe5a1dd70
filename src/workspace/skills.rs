//! All that happens to one skill: it is read, linted and summed up, and then its text is let go.

use std::cell::LazyCell;
use std::sync::Arc;

use super::bundle::check_bundle;
use super::checker::Checker;
use super::guard::guarded;
use super::unit::Unit;
use crate::lint::Linter;
use crate::repository::{Entry, Location, Source};
use crate::routes::{Audience, Choice, SkillSummary};
use crate::rules::Severity;
use crate::skill::{Bundle, Document, Subject};
use crate::targets::{Target, Targets};

pub(super) fn check_skill(checker: &Checker<'_>, location: &Location, audience: Audience) -> Unit {
    let Checker { workspace, repository, scope, .. } = *checker;
    let mut unit = checker.unit(location, audience);
    let is_linted = !audience.is_fixture && (scope.is_linted)(location);
    if let Some((earlier, is_outdated)) = scope.earlier
        && !is_linted
        && !is_outdated(location)
        && let Some(known) = earlier.repository.position(&location.file).and_then(|index| earlier.units.get(index))
    {
        return Unit { summary: known.summary.clone(), head: known.head.clone(), ..unit };
    }

    let done = guarded(|| {
        let (_, policy) = workspace.config.for_skill(location);
        let bundle = is_linted.then(|| Bundle::list(&repository.tree, location));
        let subject = Subject { bundle: bundle.as_ref(), ..checker.subject(location, audience) };
        let linter = Linter { subject, finish: workspace.finish(&policy) };
        let source = Source::of_skill(repository.tree.files(), location)?;
        let skill = linter.skill(&source);
        if location.entry == Entry::Skill {
            unit.summary = Some(Arc::new(match scope.has_every_route {
                true => SkillSummary::new(&linter.with_targets(Targets::all()).skill(&source), Targets::all()),
                false if is_linted || scope.reads_all => SkillSummary::new(&skill, readers(checker, audience)),
                false => SkillSummary::new(&skill, Targets::NONE),
            }));
        }
        unit.note_markers(&location.file, &source.text);
        if skill.is_readable() {
            unit.head = skill.head().into();
            if !audience.is_fixture && (is_linted || scope.is_reported) {
                unit.reached_outside = skill.reached_outside();
            }
        }
        if is_linted {
            let has_fix = checker.lint(&linter, &skill, &mut unit);
            add_fixes_and_hints(checker, &linter, &source, has_fix, &mut unit);
            check_bundle(checker, &linter, &skill, &mut unit);
        }
        Ok(())
    });
    if let Err(why) = done {
        unit.fail(&location.file, why);
    }
    unit.findings.shrink_to_fit();
    unit
}

/// The summary of a skill that an agent meets, and that the run does not report on.
pub(super) fn summarise_unwalked(checker: &Checker<'_>, location: &Location, audience: Audience) -> Arc<SkillSummary> {
    if let Some(known) = checker.scope.earlier.and_then(|(earlier, _)| earlier.unwalked.get(&location.file)) {
        return known.clone();
    }
    let tree = &checker.repository.tree;
    let is_wanted = !checker.workspace.is_left_out(&location.file) && tree.is_in_clone(&location.file);
    let read = || {
        let source = Source::of_skill(tree.files(), location)?;
        Ok(SkillSummary::new(&Document::new(&source, checker.subject(location, audience)), audience.targets))
    };
    Arc::new(is_wanted.then(|| guarded(read).ok()).flatten().unwrap_or_else(|| SkillSummary::unread(location)))
}

/// `no-route` also asks whether the installers that need no manifest could bring the skill to a named agent.
fn readers(checker: &Checker<'_>, audience: Audience) -> Targets {
    match checker.workspace.config.named_alone {
        Targets::NONE => audience.targets,
        _ => audience.targets | Targets::of(&[Target::NpxSkills, Target::GhSkill]),
    }
}

/// A skill that is fine for agents is not rewritten for the fallback to `strict`, if it still would not meet that.
fn add_fixes_and_hints(checker: &Checker<'_>, linter: &Linter<'_>, source: &Source, has_fix: bool, unit: &mut Unit) {
    let is_fallback = unit.audience.choice == Choice::Fallback;
    let is_for_agents = LazyCell::new(|| is_fallback && linter.with_targets(Targets::agents()).passes(source));
    if has_fix {
        checker.propose(linter, source, unit, |fixed| !*is_for_agents || linter.passes(fixed));
    }
    let mut errors = unit.findings.iter().filter(|finding| finding.severity == Severity::Error).peekable();
    if checker.workspace.options.hints && checker.scope.is_reported && errors.peek().is_some() && *is_for_agents {
        let fixes_may_do = errors.all(|finding| finding.fixable.is_some());
        for finding in &mut unit.findings {
            finding.fallback_only = true;
            finding.fixable = finding.fixable.filter(|_| fixes_may_do);
        }
    }
}
