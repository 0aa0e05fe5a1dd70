use crate::parse::yaml::{self, Node, Style, Value};
use crate::rules::model::*;
use crate::text::words::code;
use crate::text::{line_at, newline};

pub(super) const RULES: &[Rule] = &[Rule {
    id: "wrapped-value",
    level: DefaultLevel::Error,
    summary: "A later line of an unquoted value starts with a quote or a bracket, which VS Code misreads.",
    explanation: "This is valid YAML, but VS Code takes the quote or bracket as the start of a new value. It cuts the text \
        there, and often loses every later key, `disable-model-invocation` included. A `>-` block is read by every agent.",
    basis: basis::LOADERS,
    example: Example::header(
        "description: Use when asked to\n  \"tidy up\" some notes.",
        "description: >-\n  Use when asked to\n  \"tidy up\" some notes.",
    )
    .target("vscode"),
    check: Check::Text(check),
}];

fn check(skill: &Document<'_>, context: &mut LintContext<'_>) {
    if skill.targets.yaml().is_empty() {
        return;
    }
    for target in skill.outcome_if_repaired().targets().iter() {
        let Ok(loaded) = skill.reading(target) else { continue };
        let mut lines = loaded.misread_lines;
        lines.sort_unstable();
        let mut values = Vec::new();
        wrapped_values(&skill.intended().fields, None, skill.text, &mut values);
        for (key, value) in values {
            let next = lines.get(lines.partition_point(|&offset| offset <= value.span.start));
            let Some(&offset) = next.filter(|&&offset| offset < value.span.end) else { continue };
            // A value with a defect is rewritten by that defect's own fix.
            if skill.intended().defects.iter().any(|defect| defect.span.overlaps(value.span)) {
                continue;
            }
            let span = Span::char_at(skill.text, offset);
            context.report(span, || {
                let outcome = skill.outcome_if_repaired().on(target.into());
                let cause = format!("this line of an unquoted value starts with {}", code(&skill.text[span]));
                let message = outcome.because(cause);
                Diagnostic::new(message, "Write the value as a `>-` block, or put all of it in quotes.")
                    .on(target)
                    .fix(rewrite(skill.text, key, value))
            });
        }
    }
}

/// Each unquoted value of several lines at or below `node`, with its key if it has one.
fn wrapped_values<'a>(
    node: &'a Node,
    key: Option<&'a Node>,
    text: &str,
    found: &mut Vec<(Option<&'a Node>, &'a Node)>,
) {
    match &node.value {
        Value::Scalar(_, Style::Plain) if text[node.span].contains('\n') => found.push((key, node)),
        Value::Scalar(..) => {}
        Value::List(items) => items.iter().for_each(|item| wrapped_values(item, None, text, found)),
        Value::Map(entries) => entries.iter().for_each(|(key, value)| wrapped_values(value, Some(key), text, found)),
    }
}

/// A block keeps the lines as they are. Where one cannot stand, as before a comment, the value is quoted on one line.
fn rewrite(text: &str, key: Option<&Node>, value: &Node) -> Option<Fix> {
    let last_line = line_at(text, value.span.end);
    let ends_line = text[value.span.end..last_line.next].trim().is_empty();
    let follows = |key: &&Node| text.get(key.span.end..value.span.start).is_some_and(|gap| gap.trim() == ":");
    let Some(key) = key.filter(follows).filter(|_| ends_line && last_line.is_indented()) else {
        return Some(Fix::safe_edits("Quote the value", [Edit::replace(value.span, yaml::quote(value.as_str()?))]));
    };
    let mut block = ": >-".to_owned();
    for line in text[value.span].lines().map(|line| line.trim_matches([' ', '\t'])) {
        block.extend([newline(text), if line.is_empty() { "" } else { last_line.indent() }, line]);
    }
    let span = Span::new(key.span.end, last_line.span().end);
    Some(Fix::safe_edits("Write the value as a block", [Edit::replace(span, block)]))
}
