//! Turns what the targets have against a field into one problem.

use std::collections::BTreeMap;
use std::fmt::Display;

use crate::parse::keys::DISABLE_MODEL_INVOCATION;
use crate::rules::model::*;
use crate::skill::Effect;
use crate::targets::model::{FieldViolation, Role, ViolationKind};
use crate::text::words::code;

/// Reports each wanted violation once, for all the targets that share it. `advise` adds the help and the fix.
pub(crate) fn report(
    skill: &Document<'_>,
    context: &mut LintContext<'_>,
    wanted: impl Fn(Target, &FieldViolation) -> bool,
    advise: impl Fn(&FieldViolation, Diagnostic) -> Diagnostic,
) {
    let mut groups: BTreeMap<_, (&FieldViolation, Targets)> = BTreeMap::new();
    for (target, violation) in skill.violations().iter().filter(|(target, violation)| wanted(*target, violation)) {
        let group = groups.entry((violation.span, &violation.key)).or_insert((violation, Targets::NONE));
        if violation.fatal && !group.0.fatal {
            *group = (violation, Targets::NONE);
        }
        if violation.fatal == group.0.fatal {
            group.1 |= (*target).into();
        }
    }
    for (violation, targets) in groups.into_values() {
        context.report(violation.shown(skill.text), || {
            let message = if violation.fatal {
                loss(skill, targets, &violation.key, violation)
            } else {
                advisory(skill, targets, violation)
            };
            advise(
                violation,
                Diagnostic::new(message, "").on(targets).warning_if(!violation.fatal).about(&violation.key),
            )
        });
    }
}

/// A message that says what `targets` lose by this `cause`, which is in `key`.
pub(crate) fn loss(skill: &Document<'_>, targets: Targets, key: &str, cause: impl Display) -> String {
    let outcome = skill.outcome_if_repaired().on(targets).filter(|_, effect| match effect {
        Effect::Skips(_) => true,
        Effect::Description(_) => key == "description",
        Effect::Name(_) => key == "name",
        Effect::OffersToModel => key == DISABLE_MODEL_INVOCATION,
        _ => false,
    });
    let misreading = format!("{} {}", (targets - outcome.targets()).doing("misread"), code(key));
    match outcome.targets() {
        Targets::NONE => format!("{misreading}: {cause}."),
        all if all == targets => outcome.because(cause) + skill.collateral(targets),
        _ => format!("{} {misreading}.", outcome.because(cause)),
    }
}

/// A message for a violation that does not cost `targets` the skill.
pub(crate) fn advisory(skill: &Document<'_>, targets: Targets, violation: &FieldViolation) -> String {
    let agents = targets.filter(|target| target.role == Role::Loader);
    if !agents.is_empty() {
        return match violation.kind {
            ViolationKind::Spelling(..) | ViolationKind::NotFolder | ViolationKind::TooLong { .. } => {
                format!("{} this skill with a warning: {violation}.", agents.doing("load"))
            }
            _ => format!("{} may ignore this key: {violation}.", agents.subject()),
        };
    }
    let fields = &skill.intended().fields;
    let refuses = |target: Target| target.yaml().is_some_and(|format| format.refuses_value(fields, &violation.key));
    match (Targets::everywhere() - skill.targets).filter(refuses) {
        Targets::NONE => format!("The skill loads, but the specification does not allow this: {violation}."),
        others => format!("{} this skill: {violation}. The selected agents accept it.", others.doing("reject")),
    }
}
