//! Cuts out the header as the registry does: between a first line of `---` and the next such line.
//!
//! Only after refusing a file does it look for the fields elsewhere, so that one run reports their faults too.

use super::{Fault, FaultKind, KEYS};
use crate::parse::MAX_HEADER_BYTES;
use crate::text::{BOM, Line, Span, lines_in};

/// How far down a refused file its header is looked for.
const LINES_BEFORE_HEADER: usize = 40;

pub(super) struct Fences {
    pub opener: Span,
    /// The opener's line, from 1.
    pub line: usize,
    pub header: Span,
    pub body_start: usize,
}

impl Fences {
    pub(super) fn find(text: &str, faults: &mut Vec<Fault>) -> Option<Self> {
        let mut refuse = |kind, span, line, message: &str, help: &str| {
            faults.push(Fault { kind, span, line, message: message.into(), help: help.into(), key: String::new() });
        };
        let content = Span::of(text, text.strip_prefix(BOM).unwrap_or(text));
        let mut opener = lines_in(text, content).next().filter(is_fence);
        if opener.is_none() {
            let has_lone_returns = text[content].starts_with("---\r");
            if !has_lone_returns {
                opener = misplaced_opener(text, content);
            }
            let help = if has_lone_returns {
                "The lines end in a lone CR. Save the file with LF or CRLF line endings."
            } else if opener.is_some() {
                "Make `---` alone the very first line: nothing may come before it, not even a blank line."
            } else {
                "Start the file with a `---` line, then one `key: value` line per field, then another `---` line."
            };
            let message = "missing frontmatter: file must start with a --- line";
            refuse(FaultKind::MissingFrontmatter, content.first_line(text), 1, message, help);
        }
        let opener = opener?;
        let line = text[..opener.start].matches('\n').count() + 1;
        let rest = Span::new(opener.next, text.len());
        let (end, body_start) = match lines_in(text, rest).find(is_fence) {
            Some(closer) => (closer.start, closer.next),
            None => {
                let message = "unterminated frontmatter: no closing --- line";
                let help = "Add a line of exactly `---` after the last field.";
                refuse(FaultKind::UnterminatedFrontmatter, opener.span(), line, message, help);
                end_of_fields(text, rest)
            }
        };
        if end - rest.start > MAX_HEADER_BYTES {
            let help = "Move the long content into the body.";
            refuse(FaultKind::TooLarge, opener.span(), line, "the frontmatter is over 256 KiB", help);
            return None;
        }
        Some(Self { opener: opener.span(), line, header: Span::new(rest.start, end), body_start })
    }
}

fn is_fence(line: &Line<'_>) -> bool {
    line.text.trim_end() == "---"
}

fn is_nearly_fence(line: &Line<'_>) -> bool {
    line.text.trim_start().starts_with("---")
}

fn key(line: Line<'_>) -> Option<&str> {
    let key = line.text.split_once(':')?.0.trim_end();
    (!key.is_empty() && !key.contains(' ')).then_some(key)
}

/// Dashes that have only blank lines above them, or else one of the registry's keys below.
fn misplaced_opener(text: &str, content: Span) -> Option<Line<'_>> {
    let mut lines = lines_in(text, content).filter(|line| !line.is_blank());
    let opener = lines.by_ref().take(LINES_BEFORE_HEADER).find(is_nearly_fence)?;
    let before = &text[content.start..opener.start];
    let has_field = lines.next().and_then(key).is_some_and(|key| KEYS.contains(&key));
    (before.trim().is_empty() || (has_field && !before.contains("```"))).then_some(opener)
}

/// Where a header without its closing line ends, and where its body starts.
fn end_of_fields(text: &str, rest: Span) -> (usize, usize) {
    let (mut end, mut after_gap) = (rest.start, false);
    for line in lines_in(text, rest) {
        if line.indent().len() < 2 && (is_nearly_fence(&line) || line.text.trim() == "...") {
            return (line.start, line.next);
        } else if line.is_blank() {
            after_gap = true;
        } else if line.is_comment() {
            continue;
        } else if line.is_indented() || key(line).is_some() || (line.text.starts_with("- ") && !after_gap) {
            (end, after_gap) = (line.next, false);
        } else if after_gap {
            break;
        }
    }
    (end, end)
}
