//! Turns a defect into a problem, by asking the targets what it costs.

use crate::parse::defect::{Applicability, Cause, Defect};
use crate::parse::forgiving::Parsed;
use crate::rules::model::*;
use crate::skill::Outcome;
use crate::text::words::code;

/// The cause as a clause, what to do, and the title of the fix.
pub(crate) type Words = (String, String, &'static str);

pub(crate) fn words(what: impl Into<String>, help: impl Into<String>, fix: &'static str) -> Option<Words> {
    Some((what.into(), help.into(), fix))
}

/// Reports each defect for which `describe` has words.
pub(crate) fn report(skill: &Document<'_>, context: &mut LintContext<'_>, describe: impl Fn(&Defect) -> Option<Words>) {
    // `strict` has messages of its own for whatever it minds.
    let selected = skill.targets - Target::Strict.into();
    if selected.is_empty() {
        return;
    }
    for defect in &skill.intended().defects {
        let Some(words) = describe(defect) else { continue };
        let targets = if concerns_forgiving(skill, defect) { selected } else { selected.yaml() };
        if !targets.is_empty() {
            context.consider(defect.span, || diagnostic(skill, defect, &skill.outcome_of(defect, targets), words));
        }
    }
}

/// To that parser a file without a header is a skill without fields, and it reports the forms that it does not read.
fn concerns_forgiving(skill: &Document<'_>, defect: &Defect) -> bool {
    let is_unread = |parsed: &Parsed| parsed.unread_fields.iter().any(|unread| unread.key == defect.key);
    defect.cause != Cause::NoHeader && !skill.forgiving().is_some_and(is_unread)
}

pub(crate) fn diagnostic(
    skill: &Document<'_>,
    defect: &Defect,
    outcome: &Outcome,
    (what, help, title): Words,
) -> Option<Diagnostic> {
    let coping = skill.targets.yaml();
    let diagnostic = if !outcome.targets().is_empty() {
        Diagnostic::new(outcome.because(what), help).on(outcome.targets())
    } else if coping.is_empty() || defect.cause.is_framing() || matches!(defect.cause, Cause::NotText(_)) {
        return None;
    } else {
        let others = skill.outcome_for_others(defect);
        if others.targets().is_empty() {
            return None;
        }
        let message = format!("{} {} it as written.", others.because(what), coping.doing("still read"));
        Diagnostic::new(message, help).on(coping).warning_if(true)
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
    usable.then(|| Fix {
        title,
        edits: defect.repair.clone(),
        safe: defect.applicability == Applicability::Safe,
        files: Vec::new(),
    })
}

/// "Quote the value: `...`", showing the repair if it is short.
pub(crate) fn advise_quotes(defect: &Defect) -> String {
    match defect.repair.first().filter(|edit| edit.text.len() <= 100 && edit.text.starts_with(['"', '\'', '['])) {
        Some(edit) => format!("Quote the value: {}.", code(&edit.text)),
        None => "Put the whole value in quotes.".to_owned(),
    }
}
