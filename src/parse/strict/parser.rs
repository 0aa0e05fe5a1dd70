use foldhash::HashMap;

use super::fences::Fences;
use super::{Fault, FaultKind};
use crate::parse::yaml;
use crate::text::words::quoted;
use crate::text::{Span, lines_in};

/// A parsed value. Text borrows from the file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value<'a> {
    /// Plain text, or text whose quotes were removed.
    Text(&'a str),
    /// A plain integer or decimal.
    Number(f64),
    /// `true` or `false`.
    Boolean(bool),
    /// An inline list.
    List(Vec<&'a str>),
}

#[derive(Clone, Debug)]
pub(crate) struct Entry<'a> {
    pub key: &'a str,
    pub line: usize,
    /// `None` if it failed to parse.
    pub value: Option<Value<'a>>,
    /// The value as typed, without its comment.
    pub source: &'a str,
    pub comment: Option<&'a str>,
    /// Whether indented lines follow.
    pub wrapped: bool,
}

/// A header as far as it could be parsed, with every fault in its syntax.
#[derive(Clone, Debug)]
pub struct Document<'a> {
    pub(crate) text: &'a str,
    /// The opening fence and its line, if there is a header to validate.
    pub(crate) opener: Option<(Span, usize)>,
    pub(crate) entries: Vec<Entry<'a>>,
    faults: Vec<Fault>,
    body: &'a str,
}

/// Parses the header of a SKILL.md. It goes on after a fault, so check [`Document::faults`].
///
/// ```
/// use skillcomb::strict::{Value, parse};
///
/// let document = parse("---\ntags: [a, b]\nversion: 1.5\ntags: [c]\n---\nBody\n");
/// assert_eq!(document.get("version"), Some(&Value::Number(1.5)));
/// assert_eq!(document.faults()[0].message(), "line 4: duplicate key \"tags\"");
/// ```
pub fn parse(text: &str) -> Document<'_> {
    let mut document = Document { text, opener: None, entries: Vec::new(), faults: Vec::new(), body: text };
    if let Some(header) = document.find_header() {
        document.parse_lines(header);
    }
    document
}

impl<'a> Document<'a> {
    /// The value of `key`, unless it is absent or failed to parse.
    pub fn get(&self, key: &str) -> Option<&Value<'a>> {
        self.entry(key)?.value.as_ref()
    }

    /// Every key that parsed, with its value, in file order.
    pub fn entries(&self) -> impl Iterator<Item = (&'a str, &Value<'a>)> {
        self.entries.iter().filter_map(|entry| Some((entry.key, entry.value.as_ref()?)))
    }

    /// The faults in the syntax. [`validate`](crate::strict::validate) finds those in the fields.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// The text after the header.
    pub fn body(&self) -> &'a str {
        self.body
    }

    pub(crate) fn entry(&self, key: &str) -> Option<&Entry<'a>> {
        self.entries.iter().find(|entry| entry.key == key)
    }

    fn find_header(&mut self) -> Option<Span> {
        let fences = Fences::find(self.text, &mut self.faults)?;
        self.body = &self.text[fences.body_start..];
        self.opener = Some((fences.opener, fences.line));
        Some(fences.header)
    }

    fn parse_lines(&mut self, header: Span) {
        let first = self.opener.map_or(1, |(_, line)| line + 1);
        let mut seen = HashMap::default();
        // Indented lines join the fault above them, if there is one.
        let mut after_fault = false;
        for (number, line) in (first..).zip(lines_in(self.text, header)).filter(|(_, line)| !line.is_blank()) {
            let faults = self.faults.len();
            if line.is_indented() {
                let key = self.entries.last_mut().map_or("", |entry| {
                    entry.wrapped |= !line.is_comment();
                    entry.key
                });
                if !after_fault {
                    let help = match line.is_comment() {
                        true => "Start the comment in column 1.",
                        false => "Keep each value on its key's line: `key: text` or `key: [a, b]`.",
                    };
                    let message = "indentation is not supported (no nested maps or block sequences)";
                    self.reject(FaultKind::Indentation, (number, key), line.text.trim_end(), message, help);
                }
                after_fault = true;
                continue;
            } else if !line.is_comment() {
                self.parse_line(number, line.text.trim_end(), &mut seen);
            }
            after_fault = self.faults[faults..].iter().any(Fault::is_error);
        }
    }

    fn parse_line(&mut self, line: usize, text: &'a str, seen: &mut HashMap<&'a str, usize>) {
        let Some((key, rest)) = text.split_once(':').filter(|(key, _)| !key.is_empty()) else {
            let help = match text.starts_with("- ") {
                true => "Write the list on its key's line: `key: [a, b]`.",
                false => "Write `key: value`, join this line to the one above, or start it with `#`.",
            };
            let message = format!("expected \"key: value\", got {}", quoted(text));
            return self.reject(FaultKind::ExpectedKeyValue, (line, ""), text, &message, help);
        };
        let key = key.trim_end();
        if !key.starts_with(|c: char| c.is_ascii_alphabetic())
            || !key.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
        {
            let help = "Start the key with a letter, and use only letters, digits, `_` and `-`.";
            return self.reject(FaultKind::InvalidKey, (line, key), key, &format!("invalid key {}", quoted(key)), help);
        }
        let first = *seen.entry(key).or_insert(line);
        if first != line {
            let help = format!("Keep one of the two. The first is on line {first}.");
            self.reject(FaultKind::DuplicateKey, (line, key), key, &format!("duplicate key {}", quoted(key)), &help);
        }
        let comment = rest.find(" #").filter(|_| !rest.trim_start().starts_with(['"', '\'']));
        let source = rest[..comment.unwrap_or(rest.len())].trim();
        let value = self.parse_value((line, key), source);
        if first == line {
            self.entries.push(Entry {
                key,
                line,
                value,
                source,
                comment: comment.map(|at| &rest[at + 1..]),
                wrapped: false,
            });
        }
    }

    fn parse_value(&mut self, at: (usize, &'a str), source: &'a str) -> Option<Value<'a>> {
        if source.is_empty() || source.strip_prefix(['|', '>']).is_some_and(yaml::is_block_marks) {
            let message = format!("{} needs an inline value (multi-line scalars are not supported)", quoted(at.1));
            let help = "Write the whole value on this line, as `key: text` or `key: [a, b]`, or remove the key.";
            self.reject(FaultKind::NeedsInlineValue, at, if source.is_empty() { at.1 } else { source }, &message, help);
            return None;
        }
        let digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        Some(match source.as_bytes()[0] {
            b'[' => Value::List(self.parse_list(at, source)?),
            b'"' | b'\'' => Value::Text(self.unquote(at, source)),
            _ if source == "true" || source == "false" => Value::Boolean(source == "true"),
            _ if source.strip_prefix('-').unwrap_or(source).splitn(2, '.').all(digits) => {
                Value::Number(source.parse().ok()?)
            }
            _ => Value::Text(source),
        })
    }

    fn unquote(&mut self, at: (usize, &'a str), source: &'a str) -> &'a str {
        let (quote, rest) = source.split_at(1);
        if let Some(inner) = rest.strip_suffix(quote) {
            return inner;
        }
        let mut after_quotes = rest.match_indices(quote).map(|(close, _)| &rest[close + 1..]);
        if let Some(comment) = after_quotes.find(|after| after.starts_with(' ') && after.trim_start().starts_with('#'))
        {
            let message = format!(
                "a comment after a quoted value is not stripped, so the value is {}",
                crate::text::words::code(source)
            );
            self.reject(
                FaultKind::CommentAfterQuote,
                at,
                comment.trim_start(),
                &message,
                "Move the comment to a line of its own.",
            );
        }
        source
    }

    fn parse_list(&mut self, at: (usize, &'a str), source: &'a str) -> Option<Vec<&'a str>> {
        let Some(inner) = source[1..].strip_suffix(']') else {
            let help = "End the list with `]` on this line. If this is text, put it in quotes.";
            self.reject(FaultKind::UnterminatedList, at, source, "unterminated list - expected a closing ]", help);
            return None;
        };
        if inner.trim().is_empty() {
            return Some(Vec::new());
        }
        let faults = self.faults.len();
        let (mut items, mut open_quote) = (Vec::new(), None);
        for (index, piece) in inner.split(',').enumerate() {
            let item = piece.trim();
            if let Some(quote) = open_quote {
                // The rest of a quoted entry that the commas tore apart.
                open_quote = (!item.ends_with(quote)).then_some(quote);
            } else if let Some(quote) = item.chars().next().filter(|c| "\"'".contains(*c)) {
                let rest = &inner[Span::of(inner, item).start..];
                let entry = rest[1..].find(quote).map_or(item, |close| &rest[..close + 2]);
                open_quote = (entry.len() > item.len()).then_some(quote);
                let help = "Remove the quotes. An entry cannot contain a comma.";
                self.reject(FaultKind::QuotedListEntry, at, entry, "quoted entries are not supported in a list", help);
            } else if item.is_empty() {
                let piece = Span::of(inner, piece);
                let comma = if piece.end < inner.len() { piece.end } else { piece.start - 1 };
                let message = format!("empty entry at position {} of the list", index + 1);
                self.reject(FaultKind::EmptyListEntry, at, &inner[comma..=comma], &message, "Remove this comma.");
            } else {
                items.push(item);
            }
        }
        (self.faults.len() == faults).then_some(items)
    }

    fn reject(&mut self, kind: FaultKind, (line, key): (usize, &str), part: &str, message: &str, help: &str) {
        let (span, message) = (Span::of(self.text, part), format!("line {line}: {message}"));
        self.faults.push(Fault { kind, span, line, message, help: help.into(), key: key.chars().take(256).collect() });
    }
}
