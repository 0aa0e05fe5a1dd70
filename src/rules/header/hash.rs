use super::support::defects::{self, advise_quotes};
use crate::parse::defect::Cause;
use crate::parse::hash::LoneHash;
use crate::parse::yaml;
use crate::rules::model::*;
use crate::skill::{Effect, Outcome};
use crate::text::words::quoted;

pub(super) const RULES: &[Rule] = &[Rule {
    id: "hash-in-description",
    level: DefaultLevel::Error,
    summary: "A ` #` starts a comment, which cuts the description short.",
    explanation: "The frontmatter is valid, so nothing complains: the model is shown only the text before the `#`. \
        ` #word` is an error, and so is a `#` in mid-sentence, as in `the # of tickets`. A comment after a full stop or \
        after two spaces passes. What could be either is a warning. Claude Code's `when_to_use` is checked too.",
    basis: basis::STRICT_AND_LOADERS,
    example: Example::header("description: Posts to the #ops channel.", "description: \"Posts to the #ops channel.\""),
    check: Check::Document(FileKind::DEFINITIONS, check),
}];

const CAUSE: &str = "this unquoted `#` starts a YAML comment";
const TITLE: &str = "Quote the value";

fn check(skill: &Document<'_>, context: &mut LintContext<'_>) {
    let readers = skill.targets.yaml();
    let mut strict_cut = skill.strict_cut();
    let cut_by_strict = |kept: &str| Outcome::of(Target::Strict, Effect::Description(Some(kept.into())));
    let defects: &[_] = if readers.is_empty() { &[] } else { &skill.intended().defects };
    for defect in defects {
        if defect.cause == Cause::Hash {
            let mut outcome = skill.outcome_of(defect, readers);
            outcome.extend(strict_cut.take_if(|_| defect.key == "description").map(|cut| cut_by_strict(cut.kept)));
            context.consider(defect.span, || {
                let words = (CAUSE.into(), advise_quotes(defect), TITLE);
                defects::diagnostic(skill, defect, &outcome, words)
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
    let comment = skill.span(cut.comment);
    context.report(comment, || {
        if !cut.loses_text() {
            return doubtful(cut.kept).on(Target::Strict);
        }
        let whole = skill.span(cut.kept).union(comment);
        let edits = vec![Edit::replace(whole, yaml::quote(&skill.text[whole]))];
        let message = cut_by_strict(cut.kept).because("this unquoted `#` starts a comment");
        let fix = Fix { title: TITLE, edits, safe: cut.meaning == LoneHash::Text, files: Vec::new() };
        Diagnostic::new(message, "Put the whole value in quotes.").on(Target::Strict).fix(fix)
    });
}

fn doubtful(kept: &str) -> Diagnostic {
    let help = "If it is part of the description, quote the value. If it is a comment, move it to a line of its own.";
    Diagnostic::new(format!("The model sees only {}: {CAUSE}.", quoted(kept)), help).warning_if(true)
}
