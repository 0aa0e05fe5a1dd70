//! Finds where valid YAML leaves the common core.
//!
//! This is an allow-list. The parser hands over each scalar and bracket, and every character between them must then be
//! accounted for. In
//!
//! ```yaml
//! tags: [a] # note
//! ? model
//! ```
//!
//! the first gap is `: `, which the core allows after a key. `[` is a `Flow`. The gap after `]` has a comment and a line
//! break, which are core, and then a `?`, which is an `ExplicitKey`. What has no name of its own is `Other`.

use std::collections::HashSet;

use granit_parser::{ErrorKind, ScalarStyle};

use super::schema::{Schema, Type, is_real_date};
use super::{Error, Feature, UNICODE_BREAKS, is_block_marks};
use crate::text::{BOM, Span};

#[derive(Default)]
pub(super) struct Survey<'a> {
    text: &'a str,
    features: Vec<(Feature, Span)>,
    /// Everything before this offset is accounted for.
    done: usize,
    /// The column of each open block list or mapping.
    columns: Vec<usize>,
    open_brackets: usize,
    /// While in unquoted text or the blanks after it, the column of its key.
    plain_under: Option<usize>,
    /// A comment in the gap after a colon or dash.
    comment_after_colon: Option<Span>,
    anchors: HashSet<&'a str>,
    /// Invalid YAML that the parser lets through.
    error: Option<Error>,
}

impl<'a> Survey<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let mut survey = Self { text, ..Self::default() };
        survey.characters();
        survey
    }

    pub(super) fn note(&mut self, feature: Feature, span: Span) {
        self.features.push((feature, span));
    }

    pub(super) fn fail(&mut self, kind: ErrorKind, offset: usize) {
        self.error.get_or_insert(Error::Syntax { kind, offset });
    }

    pub(super) fn open_block(&mut self, start: usize, is_list: bool) {
        let mut before = &self.text[self.line_start(start)..start];
        // A list that is level with its key is said to start after its dash.
        if is_list && !starts_with_dash(&self.text[start..]) {
            before = before.rfind('-').map_or(before, |dash| &before[..dash]);
        }
        self.columns.push(before.trim_start_matches(BOM).len());
    }

    pub(super) fn close_block(&mut self) {
        self.columns.pop();
    }

    pub(super) fn open_bracket(&mut self, bracket: Span) {
        self.token(bracket);
        if self.open_brackets == 0 {
            self.note(Feature::Flow, bracket);
        }
        self.open_brackets += 1;
    }

    pub(super) fn close_bracket(&mut self, bracket: Span) {
        self.token(bracket);
        self.open_brackets = self.open_brackets.saturating_sub(1);
    }

    /// Accounts for the gap before `span`, and for `span` itself.
    pub(super) fn token(&mut self, span: Span) {
        self.gap_until(span.start);
        self.done = self.done.max(span.end);
        self.plain_under = None;
    }

    pub(super) fn scalar(&mut self, span: Span, style: ScalarStyle, is_key: bool) {
        if span.len() == 0 {
            return;
        }
        self.token(span);
        if let Some(comment) = self.comment_after_colon.filter(|_| !is_key) {
            self.note(Feature::CommentBeforeText, comment);
        }
        if is_key && self.text[span].contains(['\r', '\n']) {
            self.note(Feature::Other, span);
        }
        match style {
            ScalarStyle::Plain { .. } => self.plain(span, is_key),
            ScalarStyle::SingleQuoted { .. } | ScalarStyle::DoubleQuoted { .. } => self.quoted(span),
            _ => self.block(span),
        }
    }

    pub(super) fn finish(mut self) -> Result<Vec<(Feature, Span)>, Error> {
        self.gap_until(self.text.len());
        self.features.sort_by_key(|(_, span)| span.start);
        self.error.map_or(Ok(self.features), Err)
    }

    /// What is odd wherever it stands.
    fn characters(&mut self) {
        let text = self.text;
        for at in memchr::memchr_iter(b'\r', text.as_bytes()) {
            if text.as_bytes().get(at + 1) != Some(&b'\n') {
                self.note(Feature::LoneCarriageReturn, Span::at(at, 1));
            }
        }
        if text.is_ascii() && !text.contains('\x7f') {
            return;
        }
        let first = text.len() - text.trim_start_matches(['\r', '\n']).len();
        for (at, c) in text.char_indices() {
            let feature = match c {
                '\u{feff}' if at == first => Feature::InnerBom,
                '\u{feff}' if text[..at].ends_with(['\r', '\n']) => Feature::BomAtMargin,
                _ if UNICODE_BREAKS.contains(&c) => Feature::UnicodeBreak,
                '\x7f'..='\u{9f}' | '\u{fffe}' | '\u{ffff}' => Feature::Unprintable,
                _ => continue,
            };
            self.note(feature, Span::char_at(text, at));
        }
    }

    fn plain(&mut self, span: Span, is_key: bool) {
        let typed = &self.text[span];
        let after = &self.text[span.end..];
        self.plain_under = self.columns.last().copied();
        if is_huge_integer(typed) {
            self.note(Feature::HugeInteger, span);
        } else if Schema::Timestamps.resolve(typed) == Type::Date && !is_real_date(typed) {
            self.note(Feature::ImpossibleDate, span);
        } else if matches!(typed, "=" | "<<") && !is_key {
            self.note(Feature::ReservedValue, span);
        } else if typed.starts_with("---") && self.columns.len() <= 1 && !self.text[..span.start].ends_with(' ') {
            self.note(Feature::Other, span);
        }
        if self.open_brackets > 0 {
            if self.continuation_lines(span) {
                self.note(Feature::Other, span);
            }
            if after.starts_with(":,") || after.starts_with(":]") || after.starts_with(":}") {
                self.note(Feature::ColonBeforeComma, span);
            } else if typed.starts_with(['?', ':']) || typed == "-" {
                self.note(Feature::Other, span);
            } else if typed.contains('?') {
                self.note(Feature::QuestionInFlow, span);
            }
        }
        for at in memchr::memchr_iter(b'\t', typed.as_bytes()) {
            self.tab(span.start + at);
        }
    }

    fn quoted(&mut self, span: Span) {
        self.continuation_lines(span);
        let typed = &self.text[span];
        if !typed.starts_with('"') || !typed.contains('\\') {
            return;
        }
        let mut escapes = typed.split("\\\\").flat_map(|part| part.split('\\').skip(1));
        if escapes.clone().any(is_high_surrogate) {
            self.note(Feature::SurrogatePair, span);
        }
        if escapes.clone().any(|escape| escape.starts_with('/')) {
            self.note(Feature::EscapedSlash, span);
        }
        // Bun keeps an escaped CRLF as a blank, which shows only inside a word.
        let splits_word = |(at, _)| !typed[..at].ends_with(' ') && !typed[at + 1..].trim_start().starts_with("\\ ");
        if typed.match_indices("\\\r").any(splits_word)
            || escapes.any(|escape| !escape.starts_with(|c| "\"0abefnrtvxuUNLP_/ \r\n".contains(c)))
        {
            self.note(Feature::Other, span);
        }
    }

    fn block(&mut self, span: Span) {
        if self.text[span].starts_with('\t') {
            self.note(Feature::LeadingTab, Span::at(span.start, 1));
        }
        if self.columns.is_empty() {
            self.note(Feature::Other, span);
        }
    }

    /// Returns whether one of them lacks indentation.
    fn continuation_lines(&mut self, span: Span) -> bool {
        let noted = self.features.len();
        for at in memchr::memchr2_iter(b'\r', b'\n', self.text[span].as_bytes()) {
            self.indentation(span.start + at + 1, Feature::LooseIndent);
        }
        self.features.len() > noted
    }

    /// Notes `feature` if the line at `start` is not indented past the key or dash that it belongs to.
    fn indentation(&mut self, start: usize, feature: Feature) {
        let Some(&column) = self.columns.last() else { return };
        let content = self.text[start..].trim_start_matches(' ');
        let at = self.text.len() - content.len();
        if at - start <= column && !content.starts_with(['\r', '\n']) {
            self.note(feature, Span::char_at(self.text, at));
            if feature != Feature::LooseIndent {
                return;
            }
            if content.starts_with('\t')
                && content.trim_start_matches([' ', '\t']).starts_with(|c| !"\r\n,]}#".contains(c))
            {
                self.note(Feature::LooseTab, Span::at(at, 1));
            } else if content.starts_with('\t') || self.open_brackets > 0 && content.starts_with([',', ']', '}']) {
                self.note(Feature::Other, Span::at(at, 1));
            }
        }
    }

    fn gap_until(&mut self, end: usize) {
        let mut follows_token = self.done > 0;
        self.comment_after_colon = None;
        while self.done < end {
            let (at, rest) = (self.done, &self.text[self.done..end]);
            let word = rest.split([' ', '\t', '\r', '\n']).next().unwrap_or(rest);
            let mut length = 1;
            match rest.as_bytes()[0] {
                b' ' => {}
                b'\t' => self.tab(at),
                b'\r' | b'\n' => {
                    follows_token = false;
                    self.line_in_brackets(at + 1);
                }
                b'#' => {
                    length = rest.find(['\r', '\n']).unwrap_or(rest.len());
                    self.plain_under = None;
                    if self.text[..at].trim_end().ends_with([':', '-']) {
                        self.comment_after_colon = Some(Span::at(at, length));
                    }
                }
                b':' if follows_token => self.plain_under = None,
                b',' if self.open_brackets > 0 => (follows_token, self.plain_under) = (false, None),
                b'-' if word == "-" => self.plain_under = None,
                _ => {
                    length = word.len();
                    self.plain_under = None;
                    self.word(Span::at(at, length));
                }
            }
            self.done += length;
        }
    }

    /// Something between two tokens that is not plain punctuation.
    fn word(&mut self, span: Span) {
        let word = &self.text[span.start..span.end];
        let is_name = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        match word.as_bytes()[0] {
            b'|' | b'>' if is_block_marks(&word[1..]) => {}
            b'&' if !self.anchors.insert(word) => self.note(Feature::Other, span),
            b'&' if self.text[span.end..].starts_with(|c| !" \t\r\n".contains(c)) => self.note(Feature::Other, span),
            b'&' if is_name(&word[1..]) => {}
            b'&' => self.note(Feature::OddAnchor, Span::new(span.start + 1, span.end)),
            // The builder notes a tag, on the value that has it.
            b'!' if word.len() > 1 && is_name(word.strip_prefix("!!").unwrap_or(&word[1..])) => {}
            b'?' if self.open_brackets == 0
                && self.text[span.end..].strip_prefix(' ').is_some_and(starts_with_word) =>
            {
                self.note(Feature::ExplicitKey, span)
            }
            // Its key is explicit or empty, and is noted as that.
            b':' if word == ":" && self.open_brackets == 0 => {}
            _ if word == BOM => {}
            _ => self.note(Feature::Other, span),
        }
    }

    fn line_in_brackets(&mut self, start: usize) {
        if self.open_brackets == 0 {
            return;
        }
        let content = self.text[start..].trim_start_matches(' ');
        let indent = self.text.len() - content.len() - start;
        match content.chars().next() {
            Some('#') => self.indentation(start, Feature::Other),
            Some(']' | '}')
                if self.open_brackets == 1 && self.columns.last().is_some_and(|&column| indent >= column) =>
            {
                self.indentation(start, Feature::BracketAtMargin)
            }
            _ => self.indentation(start, Feature::LooseIndent),
        }
    }

    /// Notes the first of a run of tabs outside quotes, blocks and comments.
    fn tab(&mut self, at: usize) {
        let before = self.text[..at].trim_end_matches(' ');
        if before.ends_with('\t') {
            return;
        }
        let starts_line = before.is_empty() || before.ends_with(['\r', '\n']);
        let is_within = |column: Option<usize>| starts_line && column.is_some_and(|column| at - before.len() <= column);
        let has_content = self.text[at..].trim_start_matches([' ', '\t']).starts_with(|c| !"#\r\n".contains(c));
        if has_content && self.open_brackets == 0 && is_within(self.columns.last().copied()) {
            self.fail(ErrorKind::TabInIndentation, at);
        }
        let follows_mark =
            before.strip_suffix(['-', '?', ':']).is_some_and(|rest| rest.is_empty() || rest.ends_with([' ', '\n']))
                && !before.ends_with(" :");
        let is_leading = match self.plain_under {
            Some(column) => is_within(Some(column)),
            None => self.open_brackets == 0 && (starts_line || follows_mark),
        };
        if is_leading {
            self.note(if has_content { Feature::LeadingTab } else { Feature::TabOnBlankLine }, Span::at(at, 1));
        }
        self.note(Feature::BareTab, Span::at(at, 1));
    }

    pub(super) fn column(&self, offset: usize) -> usize {
        offset - self.line_start(offset)
    }

    fn line_start(&self, offset: usize) -> usize {
        memchr::memrchr2(b'\n', b'\r', &self.text.as_bytes()[..offset]).map_or(0, |at| at + 1)
    }
}

fn starts_with_dash(text: &str) -> bool {
    text.strip_prefix('-').is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t', '\r', '\n']))
}

fn starts_with_word(text: &str) -> bool {
    text.starts_with(char::is_alphanumeric)
}

fn is_huge_integer(text: &str) -> bool {
    text.len() > 18 && text.parse::<i128>().is_ok() && text.parse::<i64>().is_err() && text.parse::<u64>().is_err()
}

/// `escape` is what follows a backslash.
fn is_high_surrogate(escape: &str) -> bool {
    let hex = escape.strip_prefix('u').and_then(|rest| rest.get(..4));
    hex.and_then(|hex| u16::from_str_radix(hex, 16).ok()).is_some_and(|unit| (0xD800..0xDC00).contains(&unit))
}
