//! Turns what the readers have against a field into one problem.

use std::collections::BTreeMap;

use crate::rules::model::*;
use crate::skill::Effect;
use crate::targets::model::{Objection, Standing};

/// Reports each wanted objection once, for all the targets that share it. `advise` adds the help and the fix.
pub(super) fn report(
    skill: &Skill<'_>,
    sink: &mut Sink<'_>,
    wanted: impl Fn(Target, &Objection) -> bool,
    advise: impl Fn(&Objection, Problem) -> Problem,
) {
    let mut groups: BTreeMap<_, (&Objection, Targets)> = BTreeMap::new();
    for (target, objection) in skill.objections().iter().filter(|(target, objection)| wanted(*target, objection)) {
        let group = groups.entry((objection.span, &objection.key)).or_insert((objection, Targets::NONE));
        if objection.fatal && !group.0.fatal {
            *group = (objection, Targets::NONE);
        }
        if objection.fatal == group.0.fatal {
            group.1 |= (*target).into();
        }
    }
    for (objection, targets) in groups.into_values() {
        sink.report(objection.shown(skill.text), || {
            let effect = if objection.fatal { consequence(skill, targets, &objection.key) } else { advisory(targets) };
            advise(
                objection,
                Problem::new(format!("{objection}.{effect}"), "")
                    .on(targets)
                    .harmless_if(!objection.fatal)
                    .about(&objection.key),
            )
        });
    }
}

/// What `targets` do about a fault in `key`, with a space before each sentence.
pub(super) fn consequence(skill: &Skill<'_>, targets: Targets, key: &str) -> String {
    let impact = skill.settled_impact().on(targets).filter(|_, effect| match effect {
        Effect::Skips(_) => true,
        Effect::Description(_) => key == "description",
        Effect::Name(_) => key == "name",
        _ => false,
    });
    match targets - impact.targets() {
        rest if rest.is_empty() => impact.to_string(),
        rest => format!("{impact} {} it.", rest.doing("misread")),
    }
}

fn advisory(targets: Targets) -> String {
    match targets.filter(|target| target.standing == Standing::Agent) {
        agents if agents.is_empty() => {
            " The skill loads, but tools that hold to the specification refuse it.".to_owned()
        }
        agents => format!(" {} the skill, but the key may have no effect.", agents.doing("load")),
    }
}
