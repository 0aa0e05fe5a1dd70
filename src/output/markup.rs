//! A user's text in GitHub's Markdown, where it can make no markup, link or mention.

use super::escape::{self, inline};
use crate::text::words::visible;

/// A code span.
pub(crate) fn code(text: &str) -> String {
    let text = inline(text);
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let pad = if longest_run > 0 || text.is_empty() { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// Keeps a message's code spans, and makes the rest plain.
pub(crate) fn prose(text: &str) -> String {
    let parts: Vec<_> = text.split('`').collect();
    if parts.len() % 2 == 0 || text.contains("``") {
        return plain(text);
    }
    parts.iter().enumerate().map(|(index, part)| if index % 2 == 1 { code(part) } else { plain(part) }).collect()
}

pub(crate) fn plain(text: &str) -> String {
    let mut escaped = String::new();
    let text = visible(&escape::masked(text)).into_owned();
    for (at, c) in text.char_indices() {
        match c {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            // GitHub finds mentions and references after it has undone backslashes.
            '@' | '#' => escaped.extend([c.encode_utf8(&mut [0; 4]), "<!-- -->"]),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => escaped.extend(['\\', c]),
            ':' if text[at + 1..].starts_with(|next: char| !next.is_whitespace()) => escaped.push_str("\\:"),
            '.' if text[..at].ends_with("www") => escaped.push_str("\\."),
            _ => escaped.push(c),
        }
    }
    escaped
}
