use crate::rules::model::*;
use crate::skill::Effect;

pub(super) const RULES: &[Rule] = &[Rule {
    id: "misread-skill",
    level: DefaultLevel::Error,
    summary: "A selected target does not load the skill as written, and no other rule says why.",
    explanation: "Each target's reading is compared with the header as a person reads it. This is what makes a run \
        without errors mean that the skill loads.",
    basis: basis::LOADERS,
    example: Example::file("---\ndescription: Tidies notes.\n---\nSort them.").target("copilot").folder("_demo"),
    check: Check::Text(check),
}];

fn check(skill: &Skill<'_>, context: &mut LintContext<'_>) {
    // The two line-based parsers report their own losses in full.
    let unexplained = skill.targets.yaml() - context.explained;
    let outcome = if unexplained.is_empty() { return } else { skill.outcome().on(unexplained) };
    let Some((_, effect)) = outcome.iter().next() else { return };
    let value = |key| skill.field(key).map_or(skill.frame.opener, |value| value.span);
    let (span, why) = match effect {
        Effect::Name(_) => (value("name"), None),
        Effect::Description(_) => (value("description"), None),
        Effect::Field(key) => (value(key), None),
        Effect::Skips(why) => (skill.frame.opener, Some(why)),
        _ => (skill.frame.opener, None),
    };
    let what = why
        .map_or("This is not read as it is written".to_owned(), |why| format!("The skill does not load, since {why}"));
    let help = "`skillcomb show` on this file prints what each target makes of it.";
    context.report(span, || Diagnostic::new(format!("{what}.{outcome}"), help).on(outcome.targets()));
}
