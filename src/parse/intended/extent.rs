//! Decides, in a header that is not valid YAML, how many of the lines below a key belong to its value.
//!
//! ```text
//! description: Tidies notes and
//! sorts lists.                      text that lacks its indentation
//! Triggers: "a", "b".               text too: as an entry it would be invalid
//! disable-model-invocation true     a key that lacks its colon
//! last updated: 2026-01-04          a key
//! ```

use super::header::Header;
use super::value;
use crate::parse::keys::{self, KeyLine, hash_word};
use crate::parse::prose::{self, ends_sentence};
use crate::parse::yaml::closing_quote;
use crate::text::Line;

/// A key, and the lines that follow the first one of its value.
pub(super) struct Extent<'a, 'h> {
    pub header: &'h Header<'a>,
    pub below: &'h [Line<'a>],
    /// Where the key starts on its line.
    pub column: usize,
    /// The value is meant as text.
    pub is_text: bool,
    /// The value holds sentences, which may have been wrapped.
    pub is_prose: bool,
}

impl Extent<'_, '_> {
    /// For a value that begins with `first`, and is not a block.
    pub(super) fn of_scalar(&self, first: &str) -> usize {
        if let Some(lines) = self.up_to_closing_quote(first) {
            return lines;
        }
        let quote = first.chars().next().filter(|c| matches!(c, '"' | '\''));
        let after_close = value::after_close(first);
        let is_finished = after_close.is_some_and(|after| keys::before_comment(after).is_empty());
        if is_finished && !self.is_text {
            return 0;
        }
        let may_wrap = self.is_prose && !(is_finished && quote.is_some());
        let mut is_open = first.starts_with(['"', '\'', '[', '{']) && after_close.is_none();
        let (mut taken, mut previous) = (if may_wrap && quote.is_none() { self.up_to_closing_tag() } else { 0 }, first);
        for (index, line) in self.below.iter().enumerate().skip(taken).filter(|(_, line)| !line.is_blank()) {
            let content = line.text.trim_start();
            let is_indented = line.indent().len() > self.column;
            let is_wrapped = may_wrap && index == taken;
            let continues = if line.is_comment() {
                (is_wrapped && self.prose_follows(index))
                    || (is_indented && (is_open || (self.is_text && hash_word(content).is_some())))
            } else if is_indented {
                let is_stray_item = is_finished && quote.is_some() && keys::is_list_item(content);
                is_open || (!is_stray_item && self.is_indented_text(index, previous))
            } else if content.bytes().all(|byte| !byte.is_ascii_alphanumeric() && byte.is_ascii()) {
                is_open && content.contains(['"', '\'', ']', '}'])
            } else {
                (is_open || is_wrapped) && self.is_unindented_text(index, previous)
            };
            if !continues {
                break;
            }
            (taken, previous) = (index + 1, content);
            is_open &= !quote.is_some_and(|quote| content.trim_end().ends_with(quote));
        }
        taken
    }

    pub(super) fn of_block(&self) -> usize {
        let mut previous = "";
        for (index, line) in self.below.iter().enumerate().filter(|(_, line)| !line.is_blank()) {
            let may_be_text = self.is_text && !line.text.starts_with(['#', '.', '-']);
            if line.indent().len() <= self.column && !(may_be_text && self.is_unindented_text(index, previous)) {
                return index;
            }
            previous = line.text;
        }
        self.below.len()
    }

    /// A quote that is closed at the end of a later line holds all up to there, unless a known key is in the way.
    fn up_to_closing_quote(&self, first: &str) -> Option<usize> {
        if !first.starts_with(['"', '\'']) {
            return None;
        }
        let start = self.header.span_of(first).start;
        let close = start + closing_quote(&self.header.text[start..])?;
        let lines = &self.below[..self.below.partition_point(|line| line.start <= close)];
        let after = self.header.text.get(close + 1..lines.last()?.span().end)?;
        let keys = self.header.keys;
        let has_known_key = |line: &Line<'_>| {
            line.indent().len() <= self.column
                && keys.key_line(line.text.trim_start()).is_some_and(|entry| keys.is_known(entry.key))
        };
        let opens_a_value = self.header.text[..close].ends_with(": ");
        (after.trim().is_empty() && !opens_a_value && !lines.iter().any(has_known_key)).then_some(lines.len())
    }

    /// Examples in tags, as subagents often have, hold blank lines and lines such as `user: ...`.
    fn up_to_closing_tag(&self) -> usize {
        let keys = self.header.keys;
        let has_known_key =
            |line: &Line<'_>| keys.key_line(line.text.trim_start()).is_some_and(|entry| keys.is_known(entry.key));
        let lines = &self.below[..self.below.iter().position(has_known_key).unwrap_or(self.below.len())];
        let is_end = |line: &Line<'_>| {
            line.indent().len() <= self.column
                && prose::ends_in_closing_tag(line.text)
                && KeyLine::parse(line.text).is_none()
        };
        lines.iter().rposition(is_end).map_or(0, |last| last + 1)
    }

    fn is_indented_text(&self, index: usize, previous: &str) -> bool {
        let keys = self.header.keys;
        let content = self.below[index].text.trim_start();
        // `origin: docs` is a key that has slipped, unless it stands in the middle of a wrapped sentence.
        let next = self.below.get(index + 1).filter(|next| next.indent().len() > self.column);
        let text_follows =
            next.is_some_and(|next| !next.is_blank() && KeyLine::parse(next.text.trim_start()).is_none());
        let is_apart = !text_follows && (index == 0 || ends_sentence(previous));
        let has_slipped = content.split_once(": ").is_some_and(|(key, value)| {
            let is_word = key.len() > 2 && prose::word_count(key) == 1 && !key.starts_with(char::is_uppercase);
            is_apart && is_word && !ends_sentence(value)
        });
        match keys.key_line(content) {
            Some(entry) => self.is_text && !keys.is_known(entry.key) && !has_slipped,
            None if self.is_prose => !has_slipped,
            // A name is not wrapped, so below one even `last updated: x` is a key.
            None => !(self.is_text && KeyLine::parse_any(content).is_some_and(|entry| prose::is_label(entry.key))),
        }
    }

    fn is_unindented_text(&self, index: usize, previous: &str) -> bool {
        let (keys, content) = (self.header.keys, self.below[index].text.trim());
        let is_fence = content.starts_with("---") || content == "...";
        let is_entry = keys::is_list_item(content) || keys::is_assignment(content);
        if is_fence || is_entry || self.is_key_without_colon(content, previous) {
            return false;
        }
        let Some(entry) = keys.key_line(content).or_else(|| KeyLine::parse_any(content)) else { return true };
        if keys.is_known(entry.key) {
            return false;
        } else if prose::continues_sentence(keys, previous, entry) || prose::is_sentence(keys, entry) {
            return true;
        }
        let is_capitalised = entry.key.starts_with(char::is_uppercase);
        if self.prose_follows(index) {
            return is_capitalised || prose::word_count(entry.key) > 1;
        }
        let has_words = ends_sentence(entry.rest) || prose::word_count(entry.rest) > 2;
        is_capitalised && has_words && !value::is_valid_alone(entry.rest) && !self.is_closed_below(index)
    }

    /// In mid-sentence, an ordinary word such as `model` is prose, unless one bare value follows it.
    fn is_key_without_colon(&self, content: &str, previous: &str) -> bool {
        let Some(entry) = self.header.keys.without_colon(content) else { return false };
        let is_bare_value = prose::word_count(entry.rest) <= 1 && !ends_sentence(entry.rest);
        !self.header.has_key(entry.key)
            && (self.header.stands_out(entry.key) || ends_sentence(previous) || is_bare_value)
    }

    /// Whether one of the next few lines is at the margin and cannot be an entry: then "Note: ..." above it is none.
    fn prose_follows(&self, index: usize) -> bool {
        let keys = self.header.keys;
        let is_prose = |line: &Line<'_>| {
            let entry = KeyLine::parse_any(line.text);
            line.text.starts_with(char::is_alphanumeric)
                && entry.is_none_or(|entry| !prose::is_label(entry.key) || prose::is_sentence(keys, entry))
                && !self.is_key_without_colon(line.text, "")
                && !keys::is_assignment(line.text)
        };
        let next = self.below[index + 1..].iter().take(3);
        self.is_prose && next.take_while(|line| !line.is_blank() && keys.key_line(line.text).is_none()).any(is_prose)
    }

    /// A quote or bracket that is open on its own line may be closed on the next.
    fn is_closed_below(&self, index: usize) -> bool {
        let is_open = |entry: KeyLine<'_>| {
            entry.rest.starts_with(['"', '\'', '[', '{']) && value::after_close(entry.rest).is_none()
        };
        KeyLine::parse_any(self.below[index].text).is_some_and(is_open)
            && self.below.get(index + 1).is_some_and(|next| next.is_indented())
    }
}
