use crate::rules::model::*;

pub(super) const RULES: &[Rule] = &[Rule {
    id: "internal-skill",
    level: DefaultLevel::Error,
    summary: "`metadata.internal` hides the skill from `npx skills`.",
    explanation: "That is what the key is for. If you mean it, switch this rule off or suppress it in the frontmatter.",
    basis: basis::LOADERS,
    example: Example::header("metadata:\n  internal: true", "metadata:\n  internal: false").target("npx-skills"),
    check: Check::Text(check),
}];

fn check(skill: &Document<'_>, context: &mut LintContext<'_>) {
    for target in skill.targets.iter() {
        let Some((key, value)) = target.discovery.hidden_by.and_then(|key| Some((key, skill.field(key)?))) else {
            continue;
        };
        if value.is_true() {
            let help = "Remove it to publish the skill. If you mean it, add `# skillcomb: ignore internal-skill` to the frontmatter.";
            context.report(value.span, || {
                Diagnostic::new(format!("{} will not install this skill: `{key}` is true.", target.name), help)
                    .on(target)
            });
        }
    }
}
