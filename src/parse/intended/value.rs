//! Names the defect in one value, and works out the text that was meant.

use std::collections::HashSet;

use super::quoted;
use crate::parse::defect::{Applicability, Cause, Defect};
use crate::parse::keys::{self, hashes};
use crate::parse::yaml::{self, Feature, Schema, Type};
use crate::text::{Edit, Span};

/// A value as typed, with its continuation lines and trailing comment.
pub(super) struct RawValue<'a> {
    pub file: &'a str,
    /// The header's words that start with `&` or `*`.
    pub marked_words: &'a HashSet<&'a str>,
    pub key: &'a str,
    pub top_level: bool,
    pub source: &'a str,
    /// The first continuation line that lacks indentation.
    pub unindented: Option<Span>,
    pub header_is_valid: bool,
}

impl RawValue<'_> {
    pub(super) fn defect(&self) -> Option<Defect> {
        if self.source.starts_with(['"', '\'']) {
            return quoted::defect(self);
        }
        let text = self.meant_source();
        let at = |offset, len| Span::at(self.span(text).start + offset, len);
        let hash = hash_word(text);
        let cut = hash.filter(|_| self.is_description());
        let (cause, span) = match text.chars().next()? {
            '[' | '{' => return self.bracketed(text),
            '&' | '*' | '!' if self.is_deliberate_property(text) => return None,
            '#' => (Cause::Hash, at(0, word_length(text))),
            '&' | '*' | '!' | '@' | '`' | '%' | ',' | ']' | '}' | '|' | '>' => (Cause::Indicator, at(0, 1)),
            '-' | '?' | ':' if text[1..].chars().next().is_none_or(char::is_whitespace) => (Cause::Indicator, at(0, 1)),
            _ => match (mapping_colon(text), cut, self.unindented) {
                (_, _, Some(line)) => (Cause::UnindentedLine, line),
                (Some(colon), _, _) if hash.is_none_or(|hash| colon < hash) => (Cause::Colon, at(colon, 1)),
                (_, Some(cut), _) => (Cause::Hash, at(cut, word_length(&text[cut..]))),
                _ => return self.valid_plain(text),
            },
        };
        // "Use when: x" on a line of its own is also a valid key.
        let sure = !(cause == Cause::UnindentedLine && self.header_is_valid || self.has_doubtful_comment(text));
        Some(self.requote(cause, span, text, &fold(text), Applicability::safe_if(sure)))
    }

    pub(super) fn span(&self, part: &str) -> Span {
        Span::of(self.file, part)
    }

    pub(super) fn is_text(&self) -> bool {
        self.top_level && keys::is_text(self.key)
    }

    fn is_free_text(&self) -> bool {
        self.top_level && (keys::is_prose(self.key) || self.key == "argument-hint")
    }

    fn is_description(&self) -> bool {
        self.top_level && self.key == "description"
    }

    /// The source without its trailing comment. In prose and in a hint, ` #word` is text.
    pub(super) fn meant_source(&self) -> &str {
        let last_line = self.source.rfind('\n').map_or(0, |at| at + 1);
        let is_comment = |&at: &usize| at >= last_line && !(self.is_free_text() && starts_word(&self.source[at + 1..]));
        self.source[..hashes(self.source).find(is_comment).unwrap_or(self.source.len())].trim_end()
    }

    fn has_doubtful_comment(&self, text: &str) -> bool {
        let comment = self.source[text.len()..].trim();
        (self.is_description() && !comment.is_empty() || hash_word(comment) == Some(0))
            && !comment.contains("skillcomb:")
    }

    pub(super) fn requote(
        &self,
        cause: Cause,
        span: Span,
        source: &str,
        meant: &str,
        applicability: Applicability,
    ) -> Defect {
        let keep_quotes = source.starts_with(['"', '\'']) || matches!(cause, Cause::NotText(_));
        let scalar = if keep_quotes { yaml::quote(meant) } else { yaml::write_scalar(meant) };
        Defect::new(cause, span.first_line(self.file), [Edit::replace(self.span(source), scalar)], applicability)
    }

    fn valid_plain(&self, text: &str) -> Option<Defect> {
        if !self.is_text() {
            return None;
        }
        if let Some(kind) = [Schema::Timestamps, Schema::Legacy]
            .iter()
            .map(|schema| schema.resolve(text))
            .find(|&kind| kind != Type::Text)
        {
            return Some(self.requote(
                Cause::NotText(kind.noun()),
                self.span(text),
                text,
                text,
                Applicability::safe_if(kind != Type::Null),
            ));
        }
        let comment = self.span(self.source[text.len()..].trim_start());
        let inner = self.is_description().then(|| hashes(text).next()).flatten();
        match inner {
            Some(at) => {
                Some(self.requote(Cause::Hash, self.span(&text[at..=at]), text, &fold(text), Applicability::Unsafe))
            }
            None => (self.is_description() && self.has_doubtful_comment(text))
                .then(|| Defect::new(Cause::TrailingComment, comment, [], Applicability::Unsafe)),
        }
    }

    fn is_deliberate_property(&self, text: &str) -> bool {
        let name = &text[1..word_length(text)];
        let has = |sigil: char| !name.is_empty() && self.marked_words.contains(&*format!("{sigil}{name}"));
        match text.as_bytes()[0] {
            b'*' => name.len() + 1 == text.len() && (self.header_is_valid || has('&')),
            _ if !self.is_text() => self.header_is_valid || parse_alone(text).is_some(),
            b'&' => has('*'),
            _ => name == "!str",
        }
    }

    /// An inline list whose entries need quotes, or that has a spare comma.
    fn broken_list(&self, text: &str) -> Defect {
        let inner = &text[1..text.len() - 1];
        let entries = inner.split(',').map(str::trim).filter(|entry| !entry.is_empty());
        let repair = Edit::replace(
            self.span(text),
            format!("[{}]", entries.map(yaml::write_scalar).collect::<Vec<_>>().join(", ")),
        );
        // A comma inside quotes or brackets does not end an entry.
        let applicability = if inner.contains(['"', '\'', '[', '{', '#', '\n']) {
            Applicability::RecoveryOnly
        } else {
            Applicability::Safe
        };
        Defect::new(Cause::BrokenList, self.span(text), [repair], applicability)
    }

    fn bracketed(&self, text: &str) -> Option<Defect> {
        let whole = self.span(text);
        let quote =
            |cause, span, sure| Some(self.requote(cause, span, text, &fold(text), Applicability::safe_if(sure)));
        if self.header_is_valid && !self.is_text() {
            return None;
        } else if let Some(document) = parse_alone(self.source) {
            let kind = document.root.get("k")?.kind(Schema::Core);
            // Quoted items show that a list was meant.
            let sure = !text[1..].trim_start().starts_with(['"', '\'']) && text.len() > 2;
            return if self.is_text() { quote(Cause::NotText(kind.noun()), whole, sure) } else { None };
        }
        let is_text = self.is_text() || keys::is_prose(self.key);
        match yaml::closing_bracket(text).map(|end| text[end + 1..].trim_start()) {
            Some(after) if after.starts_with(['[', '{']) => {
                quote(Cause::TwoBracketGroups, self.span(&after[..1]), true)
            }
            Some("") if !is_text && text.starts_with('[') => Some(self.broken_list(text)),
            // After a comma, more entries of a list were meant.
            Some(after) => {
                quote(Cause::Indicator, Span::at(whole.start, 1), is_text || after.starts_with(|c| c != ','))
            }
            None if is_text => quote(Cause::Indicator, Span::at(whole.start, 1), true),
            None => {
                let repair = Edit::insert(whole.end, if text.starts_with('[') { "]" } else { "}" });
                Some(Defect::new(Cause::UnclosedBracket, Span::at(whole.start, 1), [repair], Applicability::Unsafe))
            }
        }
    }
}

/// Parses `source` as the value of the key `k`.
pub(super) fn parse_alone(source: &str) -> Option<yaml::Document> {
    let document = yaml::parse(&format!("k: {source}")).ok()?;
    (document.root.entries().len() == 1 && document.features.iter().all(|&(used, _)| used != Feature::SecondDocument))
        .then_some(document)
}

/// Whether a value that opens with a quote or bracket also ends on its first line.
pub(super) fn looks_closed(line: &str) -> bool {
    if line.starts_with(['[', '{']) {
        yaml::closing_bracket(line).is_some()
    } else {
        yaml::closing_quote(line).is_some()
    }
}

fn starts_word(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_whitespace())
}

pub(super) fn hash_word(text: &str) -> Option<usize> {
    hashes(text).find(|&at| starts_word(&text[at + 1..]))
}

fn mapping_colon(text: &str) -> Option<usize> {
    memchr::memchr_iter(b':', text.as_bytes())
        .find(|&at| text.as_bytes().get(at + 1).is_none_or(u8::is_ascii_whitespace))
}

fn word_length(text: &str) -> usize {
    text.find(char::is_whitespace).unwrap_or(text.len())
}

/// Joins lines as YAML does: a break becomes a space, and an empty line a break.
pub(super) fn fold(text: &str) -> String {
    let mut folded = String::new();
    for line in text.lines().map(|line| line.trim_matches([' ', '\t'])) {
        if line.is_empty() {
            folded.push('\n');
        } else if !folded.is_empty() && !folded.ends_with('\n') {
            folded.push(' ');
        }
        folded.push_str(line);
    }
    folded
}
