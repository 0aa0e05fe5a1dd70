use crate::rules::model::*;

pub(super) const RULES: &[Rule] = &[Rule {
    id: "unused-suppression",
    level: DefaultLevel::Warning,
    summary: "A `skillcomb: ignore` comment hides nothing, or names no rule.",
    explanation: "Left in place, it would hide a later, real finding. A comment for a rule that is switched off is not \
        reported, nor is one for a rule that compares skills, since a run may see only some of them.",
    basis: "The suppression comments in the file.",
    example: Example::header("# skillcomb: ignore broken-link", "# No broken links here."),
    check: Check::Meta(check),
}];

fn check(_: &Document<'_>, ledger: &Ledger<'_>, context: &mut LintContext<'_>) {
    let is_judged =
        |rule: &Rule, policy| rule.is_on(policy) && !matches!(rule.check, Check::Project(_) | Check::Meta(_));
    for suppression in ledger.unused_suppressions {
        let message = match crate::rules::find(&suppression.rule) {
            Ok(rule) if !is_judged(rule, context.policy) => continue,
            Ok(rule) if !rule.takes_comments() => {
                format!("This suppresses nothing: only `skillcomb.toml` can turn `{}` off.", rule.id)
            }
            Ok(rule) => format!("There is no `{}` finding here to suppress.", rule.id),
            Err(why) => format!("This suppresses nothing: {why}"),
        };
        context
            .report(suppression.span, || Diagnostic::new(message, "Correct or remove it. A reason goes after `--`."));
    }
}
