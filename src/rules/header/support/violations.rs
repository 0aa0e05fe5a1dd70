//! Turns what the targets have against a field into one problem.

use std::collections::BTreeMap;

use crate::parse::keys::DISABLE_MODEL_INVOCATION;
use crate::rules::model::*;
use crate::skill::Effect;
use crate::targets::model::{FieldViolation, Role};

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
            let effect = if violation.fatal {
                consequence(skill, targets, &violation.key)
            } else {
                advisory(skill, targets, &violation.key)
            };
            advise(
                violation,
                Diagnostic::new(format!("{violation}.{effect}"), "")
                    .on(targets)
                    .warning_if(!violation.fatal)
                    .about(&violation.key),
            )
        });
    }
}

/// What `targets` do about a fault in `key`, with a space before each sentence.
pub(crate) fn consequence(skill: &Document<'_>, targets: Targets, key: &str) -> String {
    let outcome = skill.outcome_if_repaired().on(targets).filter(|_, effect| match effect {
        Effect::Skips(_) => true,
        Effect::Description(_) => key == "description",
        Effect::Name(_) => key == "name",
        Effect::OffersToModel => key == DISABLE_MODEL_INVOCATION,
        _ => false,
    });
    match targets - outcome.targets() {
        rest if rest.is_empty() => outcome.to_string(),
        rest => format!("{outcome} {} it.", rest.doing("misread")),
    }
}

fn advisory(skill: &Document<'_>, targets: Targets, key: &str) -> String {
    let agents = targets.filter(|target| target.role == Role::Loader);
    if !agents.is_empty() {
        return format!(" {} the skill, but the key may have no effect.", agents.doing("load"));
    }
    let refuses =
        |target: Target| target.yaml().is_some_and(|format| format.refuses_value(&skill.intended().fields, key));
    match (Targets::everywhere() - skill.targets).filter(refuses) {
        others if others.is_empty() => " The skill loads, but the specification does not allow this.".to_owned(),
        others => format!(" No selected target minds, but {} the skill.", others.doing("refuse")),
    }
}
