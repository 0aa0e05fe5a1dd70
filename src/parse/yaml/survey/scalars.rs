//! The features inside a scalar.

use super::Survey;
use crate::parse::yaml::Feature;
use crate::parse::yaml::schema::{Schema, Type, is_real_date};
use crate::text::Span;

impl Survey<'_> {
    pub(super) fn plain(&mut self, span: Span, is_key: bool) {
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
            // Libraries disagree on whether unquoted text goes on at the margin.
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

    pub(super) fn quoted(&mut self, span: Span) {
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

    pub(super) fn block(&mut self, span: Span) {
        if self.text[span].starts_with('\t') {
            self.note(Feature::LeadingTab, Span::at(span.start, 1));
        }
        if self.columns.is_empty() {
            self.note(Feature::Other, span);
        }
    }
}

fn is_huge_integer(text: &str) -> bool {
    text.len() > 18 && text.parse::<i128>().is_ok() && text.parse::<i64>().is_err() && text.parse::<u64>().is_err()
}

/// `escape` is what follows a backslash.
fn is_high_surrogate(escape: &str) -> bool {
    let hex = escape.strip_prefix('u').and_then(|rest| rest.get(..4));
    hex.and_then(|hex| u16::from_str_radix(hex, 16).ok()).is_some_and(|unit| (0xD800..0xDC00).contains(&unit))
}
