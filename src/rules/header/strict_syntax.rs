//! What the strict parser rejects, and how to say the same in its subset.

use super::support::faults;
use crate::parse::keys::hashes;
use crate::parse::strict::{Fault, FaultKind};
use crate::parse::yaml::{self, Node, Value};
use crate::rules::model::*;
use crate::text::line_at;
use crate::text::words::one_line;

pub(super) const RULES: &[Rule] = &[MULTI_LINE_VALUE, MALFORMED_LINE, MALFORMED_LIST, COMMENT_AFTER_QUOTE];

const MULTI_LINE_VALUE: Rule = Rule {
    id: "multi-line-value",
    level: DefaultLevel::Error,
    summary: "A value is not on its key's line, as `strict` requires.",
    explanation: "The strict parser has no indentation: no nested mappings, no block lists, no `|` or `>` blocks, \
        and no wrapped lines.",
    basis: basis::STRICT,
    example: Example::strict("tags:\n  - notes\n  - lists", "tags: [notes, lists]"),
    check: Check::Text(multi_line),
};

fn multi_line(skill: &Document<'_>, context: &mut LintContext<'_>) {
    let kinds = [FaultKind::NeedsInlineValue, FaultKind::Indentation];
    faults::report_with(skill, context, &kinds, |fault| on_one_line(skill, fault));
}

const MALFORMED_LINE: Rule = Rule {
    id: "malformed-line",
    level: DefaultLevel::Error,
    summary: "A frontmatter line is not `key: value`, as `strict` requires.",
    explanation: "A key starts with a letter, and has only letters, digits, `_` and `-`.",
    basis: basis::STRICT,
    example: Example::strict("Tidies notes", "# Tidies notes"),
    check: Check::Text(malformed_line),
};

fn malformed_line(skill: &Document<'_>, context: &mut LintContext<'_>) {
    let kinds = [FaultKind::ExpectedKeyValue, FaultKind::InvalidKey];
    faults::report_with(skill, context, &kinds, |fault| faults::fix_of_defect(skill, fault, "Write `key: value`"));
}

const MALFORMED_LIST: Rule = Rule {
    id: "malformed-list",
    level: DefaultLevel::Error,
    summary: "An inline list is not closed, or has a quoted or empty entry.",
    explanation: "The strict parser splits a list at every comma, so it accepts neither quotes nor spare commas.",
    basis: basis::STRICT,
    example: Example::strict("tags: [notes, \"lists\",]", "tags: [notes, lists]"),
    check: Check::Text(malformed_list),
};

fn malformed_list(skill: &Document<'_>, context: &mut LintContext<'_>) {
    let kinds = [FaultKind::UnterminatedList, FaultKind::QuotedListEntry, FaultKind::EmptyListEntry];
    faults::report_with(skill, context, &kinds, |fault| fix_list(skill, fault));
}

const COMMENT_AFTER_QUOTE: Rule = Rule {
    id: "comment-after-quote",
    level: DefaultLevel::Warning,
    summary: "A comment after a quoted value becomes part of the value.",
    explanation: "The strict parser strips no comment from a value that starts with a quote, so the quotes stay too.",
    basis: basis::STRICT,
    example: Example::strict("description: \"Tidies notes.\" # short", "# short\ndescription: \"Tidies notes.\""),
    check: Check::Text(comment_after_quote),
};

fn comment_after_quote(skill: &Document<'_>, context: &mut LintContext<'_>) {
    faults::report(skill, context, &[FaultKind::CommentAfterQuote]);
}

fn fix_list(skill: &Document<'_>, fault: &Fault) -> Option<Fix> {
    match fault.kind {
        FaultKind::EmptyListEntry => {
            let before = skill.text[..fault.span.start].trim_end_matches(' ');
            let spaces_after =
                skill.text[fault.span.end..].bytes().take_while(|&byte| byte == b' ' && before.ends_with('[')).count();
            Some(Fix::safe_edits(
                "Remove the comma",
                [Edit::delete(Span::new(before.len(), fault.span.end + spaces_after))],
            ))
        }
        FaultKind::QuotedListEntry => {
            let entry = &skill.text[fault.span];
            let inner = entry[1..]
                .strip_suffix(&entry[..1])
                .filter(|inner| is_bare_item(inner) || is_number(inner) && skill.targets.yaml().is_empty())?;
            Some(Fix::safe_edits("Remove the quotes", [Edit::replace(fault.span, inner)]))
        }
        _ => {
            let keeps_list = |fix: &Fix| {
                fault.key != "tags" || fix.edits.iter().all(|edit| !edit.text.trim_start().starts_with(['"', '\'']))
            };
            faults::fix_of_defect(skill, fault, "Finish the value")
                .or_else(|| on_one_line(skill, fault))
                .filter(keeps_list)
        }
    }
}

fn is_number(text: &str) -> bool {
    yaml::Schema::Core.resolve(text) == yaml::Type::Number
}

fn is_bare_item(text: &str) -> bool {
    yaml::is_plain_text(text) && !text.contains([',', '[', ']', '{', '}', '\\', '"', '\''])
}

/// Rewrites a value in a form that the strict parser and YAML read alike.
fn on_one_line(skill: &Document<'_>, fault: &Fault) -> Option<Fix> {
    let line = line_at(skill.text, fault.span.start);
    if line.is_comment() {
        let in_value = skill.field(&fault.key).is_some_and(|value| value.span.contains(line.span().end - 1));
        return (!in_value)
            .then(|| Fix::safe_edits("Remove the indentation", [Edit::delete(skill.span(line.indent()))]));
    }
    inlined(skill, &fault.key, line.start).or_else(|| faults::fix_of_defect(skill, fault, "Remove the indentation"))
}

/// The value of `key` on one line, if it reaches past `offset`.
fn inlined(skill: &Document<'_>, key: &str, offset: usize) -> Option<Fix> {
    let (key, value) = skill.intended().fields.entry(key)?;
    if !skill.intended().complete || value.span.end <= offset {
        return None;
    }
    let (inline, safe) = inline_form(value)?;
    let start = key.span.end + skill.text[key.span.end..].find(':')? + 1;
    let old = skill.text.get(start..value.span.end)?.trim_end();
    // A comment has no place on the one line, and after quotes the strict parser would keep it.
    let drops_comment = old.matches('#').count() != inline.matches('#').count();
    let comment_follows = hashes(line_at(skill.text, start + old.len()).text).next().is_some() && !inline.contains('#');
    if drops_comment || (comment_follows && inline.starts_with(['"', '\''])) {
        return None;
    }
    let edits = vec![Edit::replace(skill.span(old), format!(" {inline}"))];
    Some(Fix { title: "Write the value on one line", edits, safe, files: Vec::new() })
}

/// With whether it keeps every line break that the value has.
fn inline_form(value: &Node) -> Option<(String, bool)> {
    match &value.value {
        Value::List(items) => {
            let items: Option<Vec<_>> = items
                .iter()
                .map(|item| {
                    item.as_str()
                        .filter(|text| is_bare_item(text) || item.kind(yaml::Schema::Core) == yaml::Type::Number)
                })
                .collect();
            Some((format!("[{}]", items?.join(", ")), true))
        }
        Value::Scalar(text, style) if !text.trim().is_empty() => {
            let whole = !text.trim().contains('\n');
            let text = if whole { text.trim().to_owned() } else { one_line(text) };
            let typed = *style == yaml::Style::Plain && value.kind(yaml::Schema::Legacy) != yaml::Type::Text;
            let scalar = if typed { text.clone() } else { yaml::write_scalar(&text) };
            // The strict parser knows no escapes.
            (scalar == text || scalar.len() == text.len() + 2).then_some((scalar, whole))
        }
        _ => None,
    }
}
