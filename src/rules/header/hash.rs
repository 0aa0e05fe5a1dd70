use super::slips::{self, advise_quotes};
use crate::parse::slip::Cause;
use crate::parse::yaml;
use crate::rules::model::*;
use crate::skill::{Effect, Impact};
use crate::text::words::quoted;

pub(super) const RULES: &[Rule] = &[Rule {
    id: "hash-in-description",
    tier: Tier::Error,
    summary: "A ` #` starts a comment, which cuts the description short.",
    explanation: "The header is valid, so nothing complains: the model is shown only the text before the `#`. \
        ` #word` is an error. ` # words` may be meant as a comment, and is a warning.",
    basis: basis::STRICT_AND_LOADERS,
    example: Example::header("description: Posts to the #ops channel.", "description: \"Posts to the #ops channel.\""),
    check: Check::Text(check),
}];

const WHAT: &str = "This `#` starts a comment";
const TITLE: &str = "Quote the value";

fn check(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    let readers = skill.targets.yaml();
    let strict =
        skill.strict().and_then(|(document, _)| document.entry("description")).filter(|entry| !entry.source.is_empty());
    let mut strict_cut = strict
        .and_then(|entry| Some((entry.source, entry.comment?)))
        .filter(|(_, comment)| !comment[1..].trim_start().starts_with("skillcomb:"));
    let cut_by_strict = |kept: &str| Impact::of(Target::STRICT, Effect::Description(Some(kept.into())));
    for slip in skill.written().slips.iter().filter(|_| !readers.is_empty()) {
        if slip.cause == Cause::Hash {
            let mut impact = skill.impact_of(slip, readers);
            impact.extend(strict_cut.take().map(|(kept, _)| cut_by_strict(kept)));
            sink.consider(slip.span, || {
                slips::problem(skill, slip, readers, &impact, (WHAT.into(), advise_quotes(slip), TITLE))
            });
        } else if slip.cause == Cause::TrailingComment {
            let targets = readers | strict_cut.take().map_or(Targets::NONE, |_| Target::STRICT.into());
            sink.report(slip.span, || doubtful(skill.field_text("description").unwrap_or_default()).on(targets));
        }
    }
    let Some((kept, comment)) = strict_cut else { return };
    let comment = comment.split(" # skillcomb:").next().unwrap_or(comment);
    let words = comment.split(" #").enumerate().map(|(index, part)| if index == 0 { &part[1..] } else { part });
    sink.report(skill.span(comment), || {
        if !words.into_iter().any(|after| after.starts_with(|c: char| !c.is_whitespace())) {
            return doubtful(kept).on(Target::STRICT);
        }
        let whole = Span::new(skill.span(kept).start, skill.span(comment).end);
        let fix = Fix::safe(TITLE, [Edit::replace(whole, yaml::quote(&skill.text[whole]))]);
        Problem::new(format!("{WHAT}.{}", cut_by_strict(kept)), "Put the whole value in quotes.")
            .on(Target::STRICT)
            .fix(fix)
    });
}

fn doubtful(kept: &str) -> Problem {
    let help = "If it is part of the description, quote the value. If it is a comment, move it to a line of its own.";
    Problem::new(format!("{WHAT}, so the description is {}.", quoted(kept)), help).harmless_if(true)
}
