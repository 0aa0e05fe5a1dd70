//! Turns a slip into a problem, by asking the targets what it costs.

use crate::parse::slip::{Cause, Certainty, Slip};
use crate::rules::model::*;
use crate::skill::Impact;
use crate::text::words::code;

/// What is wrong, what to do, and the title of the fix.
pub(super) type Words = (String, String, &'static str);

pub(super) fn words(what: impl Into<String>, help: impl Into<String>, fix: &'static str) -> Option<Words> {
    Some((what.into(), help.into(), fix))
}

/// Reports each slip for which `describe` has words.
pub(super) fn report(skill: &Skill<'_>, sink: &mut Sink<'_>, describe: impl Fn(&Slip) -> Option<Words>) {
    if (skill.targets - Target::STRICT.into()).is_empty() {
        return;
    }
    for slip in &skill.written().slips {
        let readers = match slip.cause {
            // To the forgiving parser, a file without a header is a skill without fields.
            Cause::NoHeader => skill.targets.yaml(),
            _ if slip.cause.is_framing() => skill.targets - Target::STRICT.into(),
            _ => skill.targets.yaml(),
        };
        if let Some(words) = describe(slip).filter(|_| !readers.is_empty()) {
            sink.consider(slip.span, || problem(skill, slip, readers, &skill.impact_of(slip, readers), words));
        }
    }
}

pub(super) fn problem(
    skill: &Skill<'_>,
    slip: &Slip,
    readers: Targets,
    impact: &Impact,
    (what, help, title): Words,
) -> Option<Problem> {
    let problem = if !impact.targets().is_empty() {
        Problem::new(format!("{what}.{impact}"), help).on(impact.targets())
    } else if slip.cause.is_framing() || matches!(slip.cause, Cause::NotText(_)) {
        return None;
    } else {
        let others = skill.impact_of(slip, Targets::agents() - readers);
        let message = format!("{what}. {} with it, but others do not:{others}", readers.doing("cope"));
        Problem::new((!others.targets().is_empty()).then_some(message)?, help).on(readers).harmless_if(true)
    };
    let related = match slip.cause {
        Cause::Duplicate { first } => {
            Some(Related { label: "the first", file: skill.location.file.clone(), region: skill.region(first) })
        }
        _ => None,
    };
    Some(Problem { related, ..problem.fix(fix(slip, title)) })
}

pub(super) fn fix(slip: &Slip, title: &'static str) -> Option<Fix> {
    let usable = slip.certainty != Certainty::Bypass && !slip.repair.is_empty();
    usable.then(|| Fix { title, edits: slip.repair.clone(), safe: slip.certainty == Certainty::Sure })
}

/// "Quote the value: `...`", showing the repair if it is short.
pub(super) fn advise_quotes(slip: &Slip) -> String {
    match slip.repair.first().filter(|edit| edit.text.len() <= 100 && edit.text.starts_with(['"', '\'', '['])) {
        Some(edit) => format!("Quote the value: {}.", code(&edit.text)),
        None => "Put the whole value in quotes.".to_owned(),
    }
}
