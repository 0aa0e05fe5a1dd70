//! The comments that enclose a catalogue in a Markdown file.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::frame::Frame;
use super::markdown::{Markdown, covers, limits};
use crate::text::{BOM, Span, line_at};

pub(crate) const OPENING_MARKER: &str = "<!-- skillcomb: catalogue -->";
pub(crate) const CLOSING_MARKER: &str = "<!-- skillcomb: end -->";

static MARKER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"<!--[ \t]*skillcomb:[ \t]*(?:catalogue|catalog|(end))[ \t]*-->").expect("a fixed pattern")
});

/// One pair of markers.
pub(crate) struct Enclosure {
    pub opening: Span,
    /// The whole lines between the two.
    pub inside: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum MarkerFault {
    NeverClosed,
    NeverOpened,
    Nested,
    SharesLine,
    /// The file has more pairs than this.
    TooMany(usize),
    /// The file is past a limit, so that a marker cannot be told from an example of one.
    Unparsed,
}

/// Whether a file of this name can hold a catalogue.
pub(crate) fn is_markdown(file: &Path) -> bool {
    file.extension().is_some_and(|it| it.eq_ignore_ascii_case("md") || it.eq_ignore_ascii_case("markdown"))
}

/// A quick test, which also passes a marker that is only shown as code.
pub(crate) fn may_have_markers(text: impl AsRef<[u8]>) -> bool {
    memchr::memmem::find(text.as_ref(), b"skillcomb:").is_some()
        && MARKER.is_match(&String::from_utf8_lossy(text.as_ref()))
}

/// A marker in frontmatter is part of a value.
fn body_start(text: &str) -> usize {
    let content = text.strip_prefix(BOM).unwrap_or(text);
    let may_have_frontmatter = content.starts_with("---") && text.len() as u64 <= super::MAX_FILE_BYTES;
    if may_have_frontmatter { Frame::locate(text).body_start } else { text.len() - content.len() }
}

/// The pairs of markers outside code or, if they do not pair up, the first marker at fault.
pub(crate) fn enclosures(text: &str) -> Result<Vec<Enclosure>, (MarkerFault, Span)> {
    let Some(first) = MARKER.find(text) else { return Ok(Vec::new()) };
    let start = body_start(text);
    if text.len() as u64 > super::MAX_FILE_BYTES || limits::exceeded(text, start).is_some() {
        return Err((MarkerFault::Unparsed, first.range().into()));
    }
    let html = Markdown::parse(text, start).html;
    let (mut enclosures, mut open) = (Vec::new(), None::<Span>);
    for marker in MARKER.captures_iter(text) {
        let (span, is_closing) = (Span::from(marker.get_match().range()), marker.get(1).is_some());
        if !covers(&html, span.start) {
            continue;
        }
        let line = line_at(text, span.start);
        if line.text.trim_start_matches(BOM).trim() != &text[span] {
            return Err((MarkerFault::SharesLine, span));
        }
        match (open.take(), is_closing) {
            (None, false) => open = Some(span),
            (None, true) => return Err((MarkerFault::NeverOpened, span)),
            (Some(_), false) => return Err((MarkerFault::Nested, span)),
            (Some(opening), true) => {
                enclosures.push(Enclosure { opening, inside: Span::new(line_at(text, opening.start).next, line.start) })
            }
        }
    }
    open.map_or(Ok(enclosures), |opening| Err((MarkerFault::NeverClosed, opening)))
}
