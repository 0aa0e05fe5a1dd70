use super::support::defects::{self, advise_quotes};
use crate::parse::defect::Cause;
use crate::parse::yaml;
use crate::rules::model::*;
use crate::skill::{Effect, Outcome};
use crate::text::words::quoted;

pub(super) const RULES: &[Rule] = &[Rule {
    id: "hash-in-description",
    level: DefaultLevel::Error,
    summary: "A ` #` starts a comment, which cuts the description short.",
    explanation: "The header is valid, so nothing complains: the model is shown only the text before the `#`. \
        ` #word` is an error. ` # words` may be meant as a comment, and is a warning.",
    basis: basis::STRICT_AND_LOADERS,
    example: Example::header("description: Posts to the #ops channel.", "description: \"Posts to the #ops channel.\""),
    check: Check::Document(FileKind::DEFINITIONS, check),
}];

const WHAT: &str = "This `#` starts a comment";
const TITLE: &str = "Quote the value";

fn check(skill: &Document<'_>, context: &mut LintContext<'_>) {
    let readers = skill.targets.yaml();
    let mut strict_cut = skill.strict_cut();
    let cut_by_strict = |kept: &str| Outcome::of(Target::Strict, Effect::Description(Some(kept.into())));
    let defects: &[_] = if readers.is_empty() { &[] } else { &skill.intended().defects };
    for defect in defects {
        if defect.cause == Cause::Hash {
            let mut outcome = skill.outcome_of(defect, readers);
            outcome.extend(strict_cut.take().map(|cut| cut_by_strict(cut.kept)));
            context.consider(defect.span, || {
                defects::diagnostic(skill, defect, &outcome, (WHAT.into(), advise_quotes(defect), TITLE))
            });
        } else if defect.cause == Cause::TrailingComment {
            let mut targets = readers;
            if strict_cut.take_if(|cut| !cut.loses_text()).is_some() {
                targets |= Target::Strict.into();
            }
            context.report(defect.span, || doubtful(skill.field_text("description").unwrap_or_default()).on(targets));
        }
    }
    let Some(cut) = strict_cut else { return };
    context.report(skill.span(cut.comment), || {
        if !cut.loses_text() {
            return doubtful(cut.kept).on(Target::Strict);
        }
        let whole = skill.span(cut.kept).union(skill.span(cut.comment));
        let fix = Fix::safe_edits(TITLE, [Edit::replace(whole, yaml::quote(&skill.text[whole]))]);
        Diagnostic::new(format!("{WHAT}.{}", cut_by_strict(cut.kept)), "Put the whole value in quotes.")
            .on(Target::Strict)
            .fix(fix)
    });
}

fn doubtful(kept: &str) -> Diagnostic {
    let help = "If it is part of the description, quote the value. If it is a comment, move it to a line of its own.";
    Diagnostic::new(format!("{WHAT}, so the description is {}.", quoted(kept)), help).warning_if(true)
}
