//! The punctuation, blanks and comments between two tokens.

use super::Survey;
use crate::parse::yaml::{Feature, is_block_marks};
use crate::text::{BOM, Span};

impl Survey<'_> {
    pub(super) fn gap_until(&mut self, end: usize) {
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
                    if self.open_brackets > 0 {
                        self.line_in_brackets(at + 1);
                    }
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
}

fn starts_with_word(text: &str) -> bool {
    text.starts_with(char::is_alphanumeric)
}
