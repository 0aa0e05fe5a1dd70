use crate::rules::model::*;

pub(super) const RULES: &[Rule] = &[Rule {
    id: "unused-suppression",
    level: DefaultLevel::Warning,
    summary: "A `skillcomb: ignore` comment hides nothing, or names no rule.",
    explanation: "Left in place, it would hide a later, real finding. A comment for a rule that is switched off is not \
        reported, nor is one for a rule that compares skills, since a run may see only some of them.",
    basis: "The suppression comments in the file.",
    example: Example::header("# skillcomb: ignore broken-link", "# No broken links here."),
    check: Check::Text(check),
}];

fn check(_: &Skill<'_>, context: &mut LintContext<'_>) {
    let unused: Vec<_> =
        context.suppressions.iter().filter(|(_, used)| !used).map(|(suppression, _)| suppression.clone()).collect();
    for suppression in unused {
        let message = match crate::rules::find(&suppression.rule) {
            Ok(rule)
                if !rule.is_on(context.policy) || matches!(rule.check, Check::Project(_)) || rule.id == RULES[0].id =>
            {
                continue;
            }
            Ok(rule) => format!("There is no `{}` finding here to suppress.", rule.id),
            Err(why) => format!("This suppresses nothing: {why}"),
        };
        context
            .report(suppression.span, || Diagnostic::new(message, "Correct or remove it. A reason goes after `--`."));
    }
}
