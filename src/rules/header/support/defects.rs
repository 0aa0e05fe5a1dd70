//! Turns a defect into a problem, by asking the targets what it costs.

use crate::parse::defect::{Applicability, Cause, Defect};
use crate::rules::model::*;
use crate::skill::Outcome;
use crate::text::words::code;

/// What is wrong, what to do, and the title of the fix.
pub(crate) type Words = (String, String, &'static str);

pub(crate) fn words(what: impl Into<String>, help: impl Into<String>, fix: &'static str) -> Option<Words> {
    Some((what.into(), help.into(), fix))
}

/// Reports each defect for which `describe` has words.
pub(crate) fn report(skill: &Skill<'_>, context: &mut LintContext<'_>, describe: impl Fn(&Defect) -> Option<Words>) {
    if (skill.targets - Target::STRICT.into()).is_empty() {
        return;
    }
    for defect in &skill.intended().defects {
        let readers = match defect.cause {
            // To the forgiving parser, a file without a header is a skill without fields.
            Cause::NoHeader => skill.targets.yaml(),
            _ if defect.cause.is_framing() => skill.targets - Target::STRICT.into(),
            _ => skill.targets.yaml(),
        };
        if let Some(words) = describe(defect).filter(|_| !readers.is_empty()) {
            context.consider(defect.span, || {
                diagnostic(skill, defect, readers, &skill.outcome_of(defect, readers), words)
            });
        }
    }
}

pub(crate) fn diagnostic(
    skill: &Skill<'_>,
    defect: &Defect,
    readers: Targets,
    outcome: &Outcome,
    (what, help, title): Words,
) -> Option<Diagnostic> {
    let diagnostic = if !outcome.targets().is_empty() {
        Diagnostic::new(format!("{what}.{outcome}"), help).on(outcome.targets())
    } else if defect.cause.is_framing() || matches!(defect.cause, Cause::NotText(_)) {
        return None;
    } else {
        let others = skill.outcome_of(defect, Targets::agents() - readers);
        let message = format!("{what}. {} with it, but others do not:{others}", readers.doing("cope"));
        Diagnostic::new((!others.targets().is_empty()).then_some(message)?, help).on(readers).warning_if(true)
    };
    let related = match defect.cause {
        Cause::Duplicate { first } => {
            Some(Related { label: "the first", file: skill.location.file.clone(), region: skill.region(first) })
        }
        _ => None,
    };
    Some(Diagnostic { related, ..diagnostic.fix(fix(defect, title)) })
}

pub(crate) fn fix(defect: &Defect, title: &'static str) -> Option<Fix> {
    let usable = defect.applicability != Applicability::RecoveryOnly && !defect.repair.is_empty();
    usable.then(|| Fix { title, edits: defect.repair.clone(), safe: defect.applicability == Applicability::Safe })
}

/// "Quote the value: `...`", showing the repair if it is short.
pub(crate) fn advise_quotes(defect: &Defect) -> String {
    match defect.repair.first().filter(|edit| edit.text.len() <= 100 && edit.text.starts_with(['"', '\'', '['])) {
        Some(edit) => format!("Quote the value: {}.", code(&edit.text)),
        None => "Put the whole value in quotes.".to_owned(),
    }
}
