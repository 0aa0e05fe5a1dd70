//! Turns byte offsets into the protocol's positions, and back.

use serde_json::{Value, json};

use crate::text::{BOM, Position, Region, Span, floor_boundary};

/// What a position's `character` counts.
#[derive(Clone, Copy, Default)]
pub(super) enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    /// The first that the client offers.
    pub(super) fn agree(offered: &Value) -> Self {
        let known = |name: &Value| [Self::Utf8, Self::Utf16, Self::Utf32].into_iter().find(|one| *name == one.name());
        offered.as_array().into_iter().flatten().find_map(known).unwrap_or_default()
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "utf-8",
            Self::Utf16 => "utf-16",
            Self::Utf32 => "utf-32",
        }
    }

    fn width(self, c: char) -> usize {
        match self {
            Self::Utf8 => c.len_utf8(),
            Self::Utf16 => c.len_utf16(),
            Self::Utf32 => 1,
        }
    }
}

pub(super) struct Positions<'a> {
    text: &'a str,
    encoding: Encoding,
    /// Of each line as the protocol counts them, where a lone CR ends one too.
    starts: Vec<usize>,
    /// Of each line as a finding counts them.
    finding_starts: Vec<usize>,
}

impl<'a> Positions<'a> {
    pub(super) fn new(text: &'a str, encoding: Encoding) -> Self {
        let (mut starts, mut finding_starts) = (vec![0], vec![0]);
        for at in memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()) {
            if text.as_bytes()[at] == b'\n' {
                finding_starts.push(at + 1);
            }
            if !text[at..].starts_with("\r\n") {
                starts.push(at + 1);
            }
        }
        Self { text, encoding, starts, finding_starts }
    }

    /// For a file that is not open. An editor will not count its byte-order mark.
    pub(super) fn of_saved(text: &'a str, encoding: Encoding) -> Self {
        let mut positions = Self::new(text, encoding);
        if text.starts_with(BOM) {
            positions.starts[0] = BOM.len();
        }
        positions
    }

    /// A position past the end of its line, or of the text, means that end.
    pub(super) fn offset(&self, position: &Value) -> Option<usize> {
        let (line, character) = (position["line"].as_u64()? as usize, position["character"].as_u64()? as usize);
        let Some(&start) = self.starts.get(line) else { return Some(self.text.len()) };
        let mut counted = 0;
        for (at, c) in self.text[start..].char_indices() {
            if counted >= character || c == '\n' || c == '\r' {
                return Some(start + at);
            }
            counted += self.encoding.width(c);
        }
        Some(self.text.len())
    }

    pub(super) fn span(&self, range: &Value) -> Option<Span> {
        let (start, end) = (self.offset(&range["start"])?, self.offset(&range["end"])?);
        Some(Span::new(start, end.max(start)))
    }

    pub(super) fn span_of(&self, Region { start, end }: Region) -> Span {
        let offset = |at: Position| {
            let line_start = self.finding_starts.get(at.line - 1).copied().unwrap_or(self.text.len());
            floor_boundary(self.text, line_start + at.byte_column - 1)
        };
        Span::new(offset(start), offset(end))
    }

    pub(super) fn range(&self, span: Span) -> Value {
        json!({"start": self.position(span.start), "end": self.position(span.end)})
    }

    fn position(&self, offset: usize) -> Value {
        let line = self.starts.partition_point(|&start| start <= offset).saturating_sub(1);
        let before = self.text.get(self.starts[line]..offset).unwrap_or("");
        json!({"line": line, "character": before.chars().map(|c| self.encoding.width(c)).sum::<usize>()})
    }
}
