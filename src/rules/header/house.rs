//! A repository's own conventions for frontmatter.

use crate::parse::yaml::{Node, Value};
use crate::rules::model::*;
use crate::text::words::{code, list, quoted};

pub(super) const RULES: &[Rule] = &[REQUIRED_KEY, VALUE_PATTERN, VALUE_NOT_ALLOWED];

const REQUIRED_KEY: Rule = Rule {
    id: "required-key",
    level: DefaultLevel::Error,
    summary: "The frontmatter lacks a key that your config requires.",
    explanation: "List the keys in `required-keys` under `[house]`. An empty value counts as missing.",
    basis: basis::CONFIG,
    example: Example::header("license: MIT", "metadata:\n  owner: docs")
        .config("[house]\nrequired-keys = [\"metadata.owner\"]"),
    check: Check::Text(required),
};

fn required(skill: &Document<'_>, context: &mut LintContext<'_>) {
    let is_empty = |value: &Node| {
        value.as_str().map_or(value.items().is_empty() && value.entries().is_empty(), |text| text.trim().is_empty())
    };
    let keys = &context.policy.house.required_keys;
    if keys.is_empty() || !skill.intended().complete {
        return;
    }
    for key in keys.iter().filter(|key| skill.field(key).is_none_or(is_empty)) {
        let span = skill.intended().fields.entry(key).map_or(skill.frame.opener, |(key, _)| key.span);
        context.report(span, || {
            Diagnostic::new(
                format!("This repository requires {}, which is missing or empty.", code(key)),
                "Add it to the frontmatter, with a value.",
            )
            .about(key)
        });
    }
}

/// The value at `key`, or each of its items.
fn values<'a>(skill: &'a Document<'_>, key: &str) -> &'a [Node] {
    match skill.field(key) {
        Some(Node { value: Value::List(items), .. }) => items,
        Some(node) => std::slice::from_ref(node),
        None => &[],
    }
}

const VALUE_PATTERN: Rule = Rule {
    id: "value-pattern",
    level: DefaultLevel::Error,
    summary: "A value does not match the pattern that your config gives for its key.",
    explanation: "A pattern matches anywhere in the value unless it has `^` and `$`. For a list, each item must match.",
    basis: basis::CONFIG,
    example: Example::header("description: Tidies notes.", "description: Use when notes are messy.")
        .config("[house.patterns]\ndescription = \"^Use when \""),
    check: Check::Text(patterns),
};

fn patterns(skill: &Document<'_>, context: &mut LintContext<'_>) {
    for (key, pattern) in &context.policy.house.patterns {
        for value in values(skill, key)
            .iter()
            .filter(|value| !value.as_str().is_some_and(|text| pattern.0.is_match(text.trim_end())))
        {
            let message = || {
                format!(
                    "This repository requires {} to match {}, and this value does not.",
                    code(key),
                    code(pattern.0.as_str())
                )
            };
            context.report(value.span, || Diagnostic::new(message(), "Reword it to fit this repository's pattern."));
        }
    }
}

const VALUE_NOT_ALLOWED: Rule = Rule {
    id: "value-not-allowed",
    level: DefaultLevel::Error,
    summary: "A value is not among those that your config allows for its key.",
    explanation: "For a list, each item must be allowed.",
    basis: basis::CONFIG,
    example: Example::header("license: ISC", "license: MIT")
        .config("[house.allowed-values]\nlicense = [\"MIT\", \"Apache-2.0\"]"),
    check: Check::Text(allowed),
};

fn allowed(skill: &Document<'_>, context: &mut LintContext<'_>) {
    for (key, allowed) in &context.policy.house.allowed_values {
        for value in values(skill, key)
            .iter()
            .filter(|value| !allowed.iter().any(|one| value.as_str().map(str::trim) == Some(one)))
        {
            context.report(value.span, || {
                let message = format!(
                    "This repository does not allow {} for {}.",
                    value.as_str().map_or("this value".into(), quoted),
                    code(key)
                );
                Diagnostic::new(message, format!("Write {}.", list(allowed.iter().take(20).map(|one| code(one)), "or")))
            });
        }
    }
}
