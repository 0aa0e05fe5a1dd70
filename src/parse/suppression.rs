//! `# skillcomb: ignore RULE` in the header, and `<!-- skillcomb: ignore RULE -->` in the body.

use super::frame::Frame;
use super::markdown::{Markdown, covers};
use crate::text::{Span, line_at, lines_in};

const MARKER: &str = "skillcomb:";
/// Past this many in one file, the rest suppress nothing.
const MAX_SUPPRESSIONS: usize = 1000;

/// One rule id in a comment.
#[derive(Clone, Debug)]
pub(crate) struct Suppression {
    pub rule: String,
    pub span: Span,
    /// Where the findings that it hides start.
    pub scope: Span,
}

pub(crate) fn find<'a>(
    text: &str,
    frame: &Frame,
    in_value: impl Fn(usize) -> bool,
    markdown: impl Fn() -> &'a Markdown,
) -> Vec<Suppression> {
    let in_comments = memchr::memmem::find_iter(text.as_bytes(), MARKER).take(MAX_SUPPRESSIONS).filter_map(|at| {
        let before = text[..at].trim_end_matches([' ', '\t']);
        let rest = text[at + MARKER.len()..]
            .trim_start_matches(' ')
            .strip_prefix("ignore")
            .filter(|rest| rest.starts_with([' ', '\t']))?;
        let in_header = frame.header.is_some_and(|header| header.contains(at));
        let is_comment = match in_header {
            true => before.strip_suffix('#').is_some_and(|code| code.ends_with(char::is_whitespace)) && !in_value(at),
            false => before.trim_end().ends_with("<!--") && covers(&markdown().html, at),
        };
        is_comment.then_some((at, rest, in_header))
    });
    let each_rule = in_comments.flat_map(|(at, rest, in_header)| {
        let scope = if in_header { Span::new(0, usize::MAX) } else { next_block(text, at, markdown()) };
        // A reason may follow the ids, after `--` or any other punctuation.
        let ids =
            &rest[..rest.find(|c: char| !c.is_ascii_alphanumeric() && !"-_, \t".contains(c)).unwrap_or(rest.len())];
        let ids = ids.split("--").next().unwrap_or(ids).split([',', ' ', '\t']).filter(|id| !id.is_empty());
        ids.map(move |id| Suppression { rule: id.to_owned(), span: Span::of(text, id), scope })
    });
    each_rule.take(MAX_SUPPRESSIONS).collect()
}

/// The comment's own line and, if it stands alone there, the paragraph, list or code block below.
fn next_block(text: &str, comment: usize, markdown: &Markdown) -> Span {
    let html = markdown.html[markdown.html.partition_point(|span| span.end <= comment)];
    let (first, own) = (line_at(text, html.start), line_at(text, html.start + text[html].trim_end().len()));
    if !(first.text.trim_start().starts_with("<!--") && own.text.trim_end().ends_with("-->")) {
        return line_at(text, comment).whole();
    }
    let below = lines_in(text, Span::new(own.next, text.len())).skip_while(|line| line.is_blank());
    let block = below.take_while(|line| !line.is_blank() || markdown.in_fenced_block(line.start)).take(1000);
    Span::new(first.start, block.last().unwrap_or(own).next)
}
