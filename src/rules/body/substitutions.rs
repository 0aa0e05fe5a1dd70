//! Text that Claude Code replaces before the model sees it.

use crate::rules::model::*;

pub(super) const RULES: &[Rule] = &[
    Rule {
        id: "dollar-digit",
        level: DefaultLevel::OptIn,
        summary: "Claude Code replaces a `$` and a digit with an argument.",
        explanation: "It does so in prices and in code blocks too. A skill with `argument-hint` or `arguments` is taken to \
            mean it, except in an amount such as `$1.50`.",
        basis: "Claude Code's documentation, and public reports against it.",
        example: Example::body("Each page costs $1.50.", "Each page costs \\$1.50."),
        check: Check::Text(dollar),
    },
    Rule {
        id: "bang-backtick",
        level: DefaultLevel::OptIn,
        summary: "Claude Code may take a `!` before a backtick for a shell command.",
        explanation: "Some versions ran the text up to the next backtick, and failed to load the skill. A `!` after \
            whitespace is taken to be meant as a command.",
        basis: "Public reports against Claude Code, up to May 2026.",
        example: Example::body("Prefer `todo!` over `panic`.", "Prefer `todo!()` over `panic`."),
        check: Check::Document(&[FileKind::Skill, FileKind::Command], bang),
    },
];

fn claude(skill: &Document<'_>) -> Option<Targets> {
    Some(skill.targets.filter(|target| target.discovery.expands_body)).filter(|targets| !targets.is_empty())
}

/// Only a single backslash escapes.
fn is_escaped(before: &str) -> bool {
    before.ends_with('\\') && !before.ends_with("\\\\")
}

fn dollar(skill: &Document<'_>, context: &mut LintContext<'_>) {
    let (Some(targets), body) = (claude(skill), skill.body()) else { return };
    let takes_arguments = skill.field("argument-hint").or(skill.field("arguments")).is_some();
    for (at, _) in body.match_indices('$').filter(|&(at, _)| !is_escaped(&body[..at])) {
        let end = at + 1 + body[at + 1..].bytes().take_while(u8::is_ascii_digit).count();
        let is_amount = end > at + 2 || matches!(body.as_bytes()[end..], [b'.' | b',', b'0'..=b'9', ..]);
        if end > at + 1 && (is_amount || !takes_arguments) {
            let diagnostic = || {
                Diagnostic::new(
                    "Claude Code will not show this as written: it puts the argument of that number here, if there is one.",
                    "Put one backslash before the `$`.",
                )
                .on(targets)
            };
            context.report(skill.span(&body[at..end]), diagnostic);
        }
    }
}

fn bang(skill: &Document<'_>, context: &mut LintContext<'_>) {
    let (Some(targets), body) = (claude(skill), skill.body()) else { return };
    for (_, found) in body.match_indices("!`").filter(|&(at, _)| body[..at].ends_with(|c: char| !c.is_whitespace())) {
        let message = "Claude Code may not load the skill: it can take the text after this `!` for a shell command.";
        context.report(skill.span(found), || {
            Diagnostic::new(message, "Reword it, so that no backtick follows the `!`.").on(targets)
        });
    }
}
