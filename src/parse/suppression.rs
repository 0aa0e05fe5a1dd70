//! `skillcomb: ignore RULE`, in a comment of the header, the body or a script.

use super::frame::Frame;
use super::markdown::{Markdown, covers};
use crate::text::{Span, line_at};

const MARKER: &str = "skillcomb:";
/// Past this many in one file, the rest suppress nothing.
const MAX_SUPPRESSIONS: usize = 1000;
const WHOLE_FILE: Span = Span::new(0, usize::MAX);
const COMMENT_STARTS: [&str; 6] = ["#", "//", "/*", "<!--", "--", ";"];

/// One rule id in a comment.
#[derive(Clone, Debug)]
pub(crate) struct Suppression {
    pub rule: String,
    pub span: Span,
    /// Where the findings that it hides start.
    pub scope: Span,
}

/// A comment in the header covers the file. One in the body covers its line and, if it is alone, the block below.
pub(crate) fn in_markdown<'a>(
    text: &str,
    frame: &Frame,
    in_value: impl Fn(usize) -> bool,
    markdown: impl Fn() -> &'a Markdown,
    is_rule: fn(&str) -> bool,
) -> Vec<Suppression> {
    find(text, is_rule, |at| {
        let before = text[..at].trim_end_matches([' ', '\t']);
        if frame.header.is_some_and(|header| header.contains(at)) {
            let is_comment = before.strip_suffix('#').is_some_and(|code| code.ends_with(char::is_whitespace));
            return (is_comment && !in_value(at)).then_some(WHOLE_FILE);
        }
        let is_comment = before.trim_end().ends_with("<!--") && covers(&markdown().html, at);
        is_comment.then(|| with_block_below(text, at, markdown()))
    })
}

/// A comment covers its line and, if it is alone there, the next.
pub(crate) fn in_plain_text(text: &str, is_rule: fn(&str) -> bool) -> Vec<Suppression> {
    find(text, is_rule, |at| {
        let line = line_at(text, at);
        let before = text[line.start..at].trim_end();
        let code = COMMENT_STARTS.iter().find_map(|start| before.strip_suffix(start))?;
        if code.trim().is_empty() {
            Some(line.whole().union(line_at(text, line.next).whole()))
        } else {
            code.ends_with(char::is_whitespace).then(|| line.whole())
        }
    })
}

/// `scope_of` says what the marker at an offset covers, if it is in a comment.
fn find(text: &str, is_rule: fn(&str) -> bool, scope_of: impl Fn(usize) -> Option<Span>) -> Vec<Suppression> {
    let mut found = Vec::new();
    for at in memchr::memmem::find_iter(text.as_bytes(), MARKER).take(MAX_SUPPRESSIONS) {
        if let Some(rest) = text[at + MARKER.len()..].trim_start_matches(' ').strip_prefix("ignore")
            && rest.starts_with([' ', '\t'])
            && let Some(scope) = scope_of(at)
        {
            let ids = ids(rest, is_rule).into_iter().take(MAX_SUPPRESSIONS - found.len());
            found.extend(ids.map(|id| Suppression { rule: id.to_owned(), span: Span::of(text, id), scope }));
        }
    }
    found
}

/// The ids at the start of `text`. A reason may follow them, after `--` or any other punctuation.
fn ids(text: &str, is_rule: fn(&str) -> bool) -> Vec<&str> {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && !"-_, \t".contains(c)).unwrap_or(text.len());
    let list = text[..end].split("--").next().unwrap_or_default();
    let mut ids = Vec::new();
    for item in list.split(',').take(MAX_SUPPRESSIONS) {
        let words: Vec<_> = item.split_whitespace().take(MAX_SUPPRESSIONS).collect();
        let Some(stray) = words.iter().skip(1).find(|word| !is_rule(word)) else {
            ids.extend(words);
            continue;
        };
        // A reason without its `--` may mention a rule, and must not switch that one off. One word is enough to report it.
        ids.extend([words[0], stray]);
        break;
    }
    ids
}

fn with_block_below(text: &str, comment: usize, markdown: &Markdown) -> Span {
    let html = markdown.html[markdown.html.partition_point(|span| span.end <= comment)];
    let (first, last) = (line_at(text, html.start), line_at(text, html.start + text[html].trim_end().len()));
    let is_alone =
        first.text.trim_start_matches([' ', '\t', '>']).starts_with("<!--") && last.text.trim_end().ends_with("-->");
    if !is_alone {
        return line_at(text, comment).whole();
    }
    let own = first.whole().union(last.whole());
    markdown.block_after(comment).map_or(own, |block| own.union(block))
}
