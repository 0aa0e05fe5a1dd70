use crate::rules::model::*;
use crate::text::{floor_boundary, line_at};

pub(super) const RULES: &[Rule] = &[Rule {
    id: "body-truncated",
    level: DefaultLevel::Error,
    summary: "Codex sends only the first 8,000 bytes of a skill in an Agent Plugins package.",
    explanation: "It does so when the plugin's root `plugin.json` has the agent-plugins.org `$schema`. The limit counts \
        the frontmatter too.",
    basis: basis::INVOKED,
    example: Example::body("<8000 letters>", "<7000 letters>")
        .files(&["../../plugin.json = {\"$schema\": \"https://agent-plugins.org/schemas/1.0.0/plugin.schema.json\", \"name\": \"kit\"}"]),
    check: Check::Text(check),
}];

fn check(skill: &Document<'_>, context: &mut LintContext<'_>) {
    let is_cut =
        |&(target, limit): &(Target, usize)| skill.targets.contains(target) && skill.text.trim_end().len() > limit;
    let Some((target, limit)) = skill.body_limit().filter(is_cut) else { return };
    context.report(line_at(skill.text, floor_boundary(skill.text, limit)).span(), || {
        let message = format!(
            "{} cuts the skill here, at {limit} bytes: `plugin.json` has the Agent Plugins `$schema`.",
            target.name
        );
        Diagnostic::new(message, "Move the detail into files that the skill links to, or remove `$schema`.")
            .on(target)
            .about("")
    });
}
