//! The few printable characters of a file that the text output shows.

use std::ops::Range;

use crate::text::words::{shorten_to, visible};
use crate::text::{BOM, Edit, Patched, Span, ceil_boundary, floor_boundary, line_at, lines};

/// Bytes shown on each side of the span, and of the span itself.
const CONTEXT: usize = 48;
const WIDTH: usize = 110;
const PREVIEW_LINES: usize = 8;
const MAX_PREVIEWED_BYTES: usize = 16 << 10;

#[derive(Clone)]
pub(crate) struct Excerpt {
    pub line: String,
    pub marked: Range<usize>,
}

impl Excerpt {
    pub(super) fn new(text: &str, span: Span) -> Self {
        let line = line_at(text, span.start).span();
        let span = Span::new(span.start.min(line.end), span.end.min(line.end));
        let context = CONTEXT.max(WIDTH.saturating_sub(span.len()) / 2);
        let start =
            if line.len() <= WIDTH { line.start } else { ceil_boundary(text, span.start.saturating_sub(context)) };
        let end = if line.len() <= WIDTH { line.end } else { floor_boundary(text, span.end + context) };
        let (before, after) = (&text[start.max(line.start)..span.start], &text[span.end..end.min(line.end)]);
        let before = if line.start == 0 { before.trim_start_matches(BOM) } else { before };
        let cut = |is_cut| if is_cut { "…" } else { "" };
        let before = format!("{}{}", cut(start > line.start), printable(before));
        let marked = shorten_to(&text[span].replace('\t', "    "), WIDTH - 2 * CONTEXT + 50);
        Self {
            line: format!("{before}{marked}{}{}", printable(after), cut(end < line.end)),
            marked: before.len()..before.len() + marked.len(),
        }
    }
}

fn printable(text: &str) -> String {
    visible(&text.replace('\t', "    ")).into_owned()
}

/// The lines that a fix takes away and puts in their place.
#[derive(Clone)]
pub(crate) struct Preview {
    pub removed: Vec<String>,
    pub added: Vec<String>,
}

impl Preview {
    /// `None` if the lines are too long to be worth showing.
    pub(super) fn new(text: &str, edits: &[Edit]) -> Option<Self> {
        let extent = edits.iter().map(|edit| edit.span).reduce(Span::union).unwrap_or_default();
        let whole = Span::new(line_at(text, extent.start).start, line_at(text, extent.end).next);
        if whole.len() > MAX_PREVIEWED_BYTES {
            return None;
        }
        let new = Patched::within(text, whole, edits);
        let [mut old, mut new] = [&text[whole], &new].map(|text| lines(text).map(|line| line.text).collect::<Vec<_>>());
        while !old.is_empty() && old.last() == new.last() {
            old.pop();
            new.pop();
        }
        let same = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
        let show = |lines: &[&str]| {
            let shown = lines.iter().take(PREVIEW_LINES).map(|line| shorten_to(line, WIDTH));
            shown.chain((lines.len() > PREVIEW_LINES).then(|| "…".to_owned())).collect()
        };
        Some(Self { removed: show(&old[same..]), added: show(&new[same..]) })
    }
}
