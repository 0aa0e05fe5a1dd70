use super::{BOM, Span};

/// One line, without its LF or CRLF.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    pub text: &'a str,
    pub start: usize,
    /// Where the following line starts.
    pub next: usize,
}

impl<'a> Line<'a> {
    pub(crate) fn span(self) -> Span {
        Span::at(self.start, self.text.len())
    }

    /// The span with the line break.
    pub(crate) fn whole(self) -> Span {
        Span::new(self.start, self.next)
    }

    pub(crate) fn is_blank(self) -> bool {
        self.text.trim_start().is_empty()
    }

    pub(crate) fn indent(self) -> &'a str {
        &self.text[..self.text.len() - self.text.trim_start().len()]
    }

    pub(crate) fn is_indented(self) -> bool {
        self.text.starts_with(char::is_whitespace)
    }

    pub(crate) fn is_comment(self) -> bool {
        self.text.trim_start().starts_with('#')
    }
}

pub(crate) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    lines_in(text, Span::new(0, text.len()))
}

pub(crate) fn lines_in(text: &str, span: Span) -> impl Iterator<Item = Line<'_>> + Clone {
    let mut start = span.start;
    std::iter::from_fn(move || {
        let rest = text.get(start..span.end).filter(|rest| !rest.is_empty())?;
        let (line, used) = match memchr::memchr(b'\n', rest.as_bytes()) {
            Some(end) => (rest[..end].strip_suffix('\r').unwrap_or(&rest[..end]), end + 1),
            None => (rest, rest.len()),
        };
        start += used;
        Some(Line { text: line, start: start - used, next: start })
    })
}

/// The line that holds `offset`.
pub(crate) fn line_at(text: &str, offset: usize) -> Line<'_> {
    let start = memchr::memrchr(b'\n', &text.as_bytes()[..offset]).map_or(0, |at| at + 1);
    lines_in(text, Span::new(start, text.len())).next().unwrap_or(Line { text: &text[start..], start, next: start })
}

/// The line break that new lines in `text` should use.
pub(crate) fn newline(text: &str) -> &'static str {
    if text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r')) { "\r\n" } else { "\n" }
}

/// A place in a file. All three count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position {
    pub line: usize,
    /// In code points, without the BOM, as editors and SARIF count.
    pub column: usize,
    pub byte_column: usize,
}

/// The end is exclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Region {
    pub start: Position,
    pub end: Position,
}

pub(crate) struct LineIndex<'a> {
    text: &'a str,
    breaks: Vec<usize>,
}

impl<'a> LineIndex<'a> {
    /// Indexes as much of `text` as is needed for offsets up to `last`.
    pub(crate) fn new(text: &'a str, last: usize) -> Self {
        Self { text, breaks: memchr::memchr_iter(b'\n', &text.as_bytes()[..last]).collect() }
    }

    pub(crate) fn region(&self, span: Span) -> Region {
        Region { start: self.position(span.start), end: self.position(span.end) }
    }

    pub(crate) fn line(&self, offset: usize) -> usize {
        self.breaks.partition_point(|&at| at < offset) + 1
    }

    fn position(&self, offset: usize) -> Position {
        let earlier_lines = self.line(offset) - 1;
        let start = earlier_lines.checked_sub(1).map_or(0, |line| self.breaks[line] + 1);
        let before = &self.text[start..offset];
        let bom = usize::from(start == 0 && before.starts_with(BOM));
        Position { line: earlier_lines + 1, column: before.chars().count() + 1 - bom, byte_column: before.len() + 1 }
    }
}
