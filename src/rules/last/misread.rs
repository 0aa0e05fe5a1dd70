use crate::rules::model::*;
use crate::skill::Effect;

pub(super) const RULES: &[Rule] = &[Rule {
    id: "misread-skill",
    tier: Tier::Error,
    summary: "A selected target does not load the skill as written, and no other rule says why.",
    explanation: "Each target's reading is compared with the header as a person reads it. This is what makes a run \
        without errors mean that the skill loads.",
    basis: basis::LOADERS,
    example: Example::file("---\ndescription: Tidies notes.\n---\nSort them.").target("copilot").folder("_demo"),
    check: Check::Text(check),
}];

fn check(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    // The two line-based parsers report their own losses in full.
    let unexplained = skill.targets.yaml() - sink.explained;
    let impact = if unexplained.is_empty() { return } else { skill.impact().on(unexplained) };
    let Some((_, effect)) = impact.iter().next() else { return };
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
    sink.report(span, || Problem::new(format!("{what}.{impact}"), help).on(impact.targets()));
}
