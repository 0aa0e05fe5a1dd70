//! The text of one header, and what every part of the guess needs to know about it.

use std::cell::OnceCell;

use foldhash::HashSet;

use crate::parse::keys::KeyTable;
use crate::text::{Line, Span, lines_in};

/// Keys further down than this do not count as present, which keeps a look-up cheap.
const MAX_KEYS: usize = 100;

pub(super) struct Header<'a> {
    /// The file, up to the end of the header.
    pub text: &'a str,
    pub span: Span,
    pub keys: &'static KeyTable,
    present: OnceCell<Vec<&'a str>>,
    marked_words: OnceCell<HashSet<&'a str>>,
}

impl<'a> Header<'a> {
    pub(super) fn new(text: &'a str, span: Span, keys: &'static KeyTable) -> Self {
        Self { text: &text[..span.end], span, keys, present: OnceCell::new(), marked_words: OnceCell::new() }
    }

    pub(super) fn span_of(&self, part: &str) -> Span {
        Span::of(self.text, part)
    }

    /// The lines of `span` as YAML counts them: a lone CR ends one too.
    pub(super) fn lines(&self, span: Span) -> impl Iterator<Item = Line<'a>> + use<'a> {
        let file = self.text;
        lines_in(file, span).flat_map(move |line| {
            line.text.split('\r').map(move |text| {
                let part = Span::of(file, text);
                let next = if part.end == line.span().end { line.next } else { part.end + 1 };
                Line { text, start: part.start, next }
            })
        })
    }

    /// Whether some line at the margin starts with `key` and a colon.
    pub(super) fn has_key(&self, key: &str) -> bool {
        let all = || self.lines(self.span).filter_map(|line| self.keys.key_line(line.text)).map(|found| found.key);
        self.present.get_or_init(|| all().take(MAX_KEYS).collect()).contains(&key)
    }

    /// Whether the known `key` could hardly be a word of prose, or is one that the header needs and lacks.
    pub(super) fn stands_out(&self, key: &str) -> bool {
        key.contains(['-', '_']) || (matches!(key, "name" | "description") && !self.has_key(key))
    }

    /// Whether the header has this anchor (`&name`) or alias (`*name`).
    pub(super) fn has_marked_word(&self, word: &str) -> bool {
        let all = || {
            let words = self.text[self.span].split([' ', '\t', '\r', '\n', ',', '[', ']']);
            words.filter(|word| word.starts_with(['&', '*'])).collect()
        };
        self.marked_words.get_or_init(all).contains(word)
    }
}
