use crate::rules::model::*;
use crate::text::lines_in;

pub(super) const RULES: &[Rule] = &[
    Rule {
        id: "too-many-lines",
        level: DefaultLevel::OptIn,
        summary: "The body has more lines than its budget.",
        explanation: "The budget is `lines` under `[budgets]`, 500 by default.",
        basis: "Advice in the Agent Skills specification.",
        example: Example::body("One.\nTwo.\nThree.", "One.\nTwo.").config("[budgets]\nlines = 2"),
        check: Check::Text(lines),
    },
    Rule {
        id: "too-many-tokens",
        level: DefaultLevel::OptIn,
        summary: "The body has more tokens than its budget, by estimate.",
        explanation: "The budget is `tokens` under `[budgets]`, 5,000 by default. The estimate is one token for four bytes, \
            and no tokenizer is run.",
        basis: "Advice in the Agent Skills specification, and what Claude Code keeps of a skill after compaction.",
        example: Example::body("<24000 letters>", "<12000 letters>"),
        check: Check::Text(tokens),
    },
];

const HELP: &str = "Move the detail into other files, and link to them.";

fn lines(skill: &Document<'_>, context: &mut LintContext<'_>) {
    let budget = context.policy.budgets.lines;
    let mut over = lines_in(skill.text, skill.span(skill.body())).skip(budget);
    if let Some(first) = over.next() {
        let message =
            format!("The body has {} lines, and passes its budget of {budget} here.", budget + 1 + over.count());
        context.report(first.span(), || Diagnostic::new(message, HELP).about(""));
    }
}

fn tokens(skill: &Document<'_>, context: &mut LintContext<'_>) {
    let budget = context.policy.budgets.tokens;
    let mut bytes = 0;
    let mut totals = lines_in(skill.text, skill.span(skill.body())).map(|line| {
        bytes += line.text.len() + 1;
        (line, bytes / 4)
    });
    if let Some((first, tokens)) = totals.find(|&(_, tokens)| tokens > budget) {
        let total = totals.last().map_or(tokens, |(_, total)| total);
        context.report(first.span(), || {
            Diagnostic::new(format!("The body has about {total} tokens, and passes its budget of {budget} here."), HELP)
                .about("")
        });
    }
}
