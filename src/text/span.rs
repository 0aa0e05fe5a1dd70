use std::ops::{Index, Range};

/// A range of bytes in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub(crate) const fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub(crate) const fn at(start: usize, len: usize) -> Self {
        Self::new(start, start + len)
    }

    /// Where `part`, which must be a slice of `text`, lies in it.
    pub(crate) fn of(text: &str, part: &str) -> Self {
        Self::at(part.as_ptr() as usize - text.as_ptr() as usize, part.len())
    }

    /// The one character at `offset`.
    pub(crate) fn char_at(text: &str, offset: usize) -> Self {
        Self::at(offset, text[offset..].chars().next().map_or(0, char::len_utf8))
    }

    pub(crate) const fn len(self) -> usize {
        self.end - self.start
    }

    pub(crate) const fn shifted(self, by: usize) -> Self {
        Self::new(self.start + by, self.end + by)
    }

    pub(crate) const fn contains(self, offset: usize) -> bool {
        self.start <= offset && offset < self.end
    }

    /// The shortest span that holds both.
    pub(crate) fn union(self, other: Self) -> Self {
        Self::new(self.start.min(other.start), self.end.max(other.end))
    }

    /// Two insertions at one place overlap too.
    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end || self.start == other.start
    }

    /// Cut at the first line break, since a pull request shows an alert only if all its lines are in the diff.
    pub(crate) fn first_line(self, text: &str) -> Self {
        Self::at(self.start, memchr::memchr2(b'\n', b'\r', text[self].as_bytes()).unwrap_or(self.len()))
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self::new(range.start, range.end)
    }
}

impl Index<Span> for str {
    type Output = str;

    fn index(&self, span: Span) -> &str {
        &self[span.start..span.end]
    }
}

pub(crate) fn floor_boundary(text: &str, offset: usize) -> usize {
    (0..=offset.min(text.len())).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0)
}

pub(crate) fn ceil_boundary(text: &str, offset: usize) -> usize {
    (offset..text.len()).find(|&at| text.is_char_boundary(at)).unwrap_or(text.len())
}
