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
    check: Check::Text(check),
}];

const WHAT: &str = "This `#` starts a comment";
const TITLE: &str = "Quote the value";

fn check(skill: &Skill<'_>, context: &mut LintContext<'_>) {
    let readers = skill.targets.yaml();
    let strict =
        skill.strict().and_then(|(document, _)| document.entry("description")).filter(|entry| !entry.source.is_empty());
    let mut strict_cut = strict
        .and_then(|entry| Some((entry.source, entry.comment?)))
        .filter(|(_, comment)| !comment[1..].trim_start().starts_with("skillcomb:"));
    let cut_by_strict = |kept: &str| Outcome::of(Target::STRICT, Effect::Description(Some(kept.into())));
    for defect in skill.intended().defects.iter().filter(|_| !readers.is_empty()) {
        if defect.cause == Cause::Hash {
            let mut outcome = skill.outcome_of(defect, readers);
            outcome.extend(strict_cut.take().map(|(kept, _)| cut_by_strict(kept)));
            context.consider(defect.span, || {
                defects::diagnostic(skill, defect, readers, &outcome, (WHAT.into(), advise_quotes(defect), TITLE))
            });
        } else if defect.cause == Cause::TrailingComment {
            let targets = readers | strict_cut.take().map_or(Targets::NONE, |_| Target::STRICT.into());
            context.report(defect.span, || doubtful(skill.field_text("description").unwrap_or_default()).on(targets));
        }
    }
    let Some((kept, comment)) = strict_cut else { return };
    let comment = comment.split(" # skillcomb:").next().unwrap_or(comment);
    let words = comment.split(" #").enumerate().map(|(index, part)| if index == 0 { &part[1..] } else { part });
    context.report(skill.span(comment), || {
        if !words.into_iter().any(|after| after.starts_with(|c: char| !c.is_whitespace())) {
            return doubtful(kept).on(Target::STRICT);
        }
        let whole = Span::new(skill.span(kept).start, skill.span(comment).end);
        let fix = Fix::safe_edits(TITLE, [Edit::replace(whole, yaml::quote(&skill.text[whole]))]);
        Diagnostic::new(format!("{WHAT}.{}", cut_by_strict(kept)), "Put the whole value in quotes.")
            .on(Target::STRICT)
            .fix(fix)
    });
}

fn doubtful(kept: &str) -> Diagnostic {
    let help = "If it is part of the description, quote the value. If it is a comment, move it to a line of its own.";
    Diagnostic::new(format!("{WHAT}, so the description is {}.", quoted(kept)), help).warning_if(true)
}
