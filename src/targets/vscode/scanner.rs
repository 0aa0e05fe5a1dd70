//! Splits a header into tokens as VS Code does: line by line, without knowing whether a line continues a value.
//!
//! That is the root of its misreadings. In
//!
//! ```yaml
//! description: Use when asked to
//!   "tidy up" some notes.
//! ```
//!
//! the second line becomes a quoted scalar and then a plain one, where YAML has one value.

use std::borrow::Cow;

use super::scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Plain,
    /// In quotes, or a block.
    Delimited,
    Colon,
    Dash,
    Comma,
    OpenMap,
    CloseMap,
    OpenList,
    CloseList,
    Newline,
    Indent(usize),
    Comment,
    DocumentStart,
    DocumentEnd,
    End,
}

impl Kind {
    pub(super) fn is_scalar(self) -> bool {
        matches!(self, Self::Plain | Self::Delimited)
    }

    pub(super) fn is_trivia(self) -> bool {
        matches!(self, Self::Newline | Self::Indent(_) | Self::Comment)
    }
}

pub(super) struct Token<'a> {
    pub kind: Kind,
    pub start: usize,
    pub column: usize,
    pub text: Cow<'a, str>,
}

pub(super) struct Scanned<'a> {
    /// The last is `End`.
    pub tokens: Vec<Token<'a>>,
    /// Where each indented line that it dropped for starting with `%` is.
    pub directives: Vec<usize>,
}

pub(super) fn scan(text: &str) -> Scanned<'_> {
    let mut scanner = Scanner { text, tokens: Vec::with_capacity(32), ..Scanner::default() };
    while scanner.at < text.len() {
        scanner.line();
    }
    scanner.push(Kind::End, 0);
    Scanned { tokens: scanner.tokens, directives: scanner.directives }
}

#[derive(Default)]
struct Scanner<'a> {
    text: &'a str,
    at: usize,
    line_start: usize,
    open_brackets: usize,
    /// Outside brackets, only a line's first colon ends a key.
    has_key: bool,
    tokens: Vec<Token<'a>>,
    directives: Vec<usize>,
}

impl<'a> Scanner<'a> {
    fn line(&mut self) {
        (self.has_key, self.line_start) = (false, self.at);
        let indent = scalar::blanks(self.rest());
        if indent > 0 {
            self.push(Kind::Indent(indent), indent);
        }
        if indent == 0 && scalar::is_document_marker(self.rest()) {
            self.push(if self.rest().starts_with('-') { Kind::DocumentStart } else { Kind::DocumentEnd }, 3);
        } else if self.rest().starts_with('%') {
            self.directives.extend((indent > 0).then_some(self.at));
            self.at += scalar::line_length(self.rest());
        }
        self.content();
        let line_break = scalar::line_break(self.rest());
        if line_break > 0 {
            self.push(Kind::Newline, line_break);
        }
    }

    fn content(&mut self) {
        loop {
            self.at += scalar::blanks(self.rest());
            let rest = self.rest();
            let in_brackets = self.open_brackets > 0;
            match rest.as_bytes().first() {
                None | Some(b'\r' | b'\n') => return,
                Some(b'#') => self.push(Kind::Comment, scalar::line_length(rest)),
                Some(b'{') => self.bracket(Kind::OpenMap, self.open_brackets + 1),
                Some(b'[') => self.bracket(Kind::OpenList, self.open_brackets + 1),
                Some(b'}') if in_brackets => self.bracket(Kind::CloseMap, self.open_brackets - 1),
                Some(b']') if in_brackets => self.bracket(Kind::CloseList, self.open_brackets - 1),
                Some(b',') if in_brackets => self.push(Kind::Comma, 1),
                Some(b'-') if scalar::is_separated(&rest[1..]) => self.push(Kind::Dash, 1),
                Some(b':') if self.ends_key(&rest[1..]) || in_brackets && self.follows_delimiter() => {
                    self.has_key |= !in_brackets;
                    self.push(Kind::Colon, 1);
                }
                Some(b'"' | b'\'') => self.delimited(scalar::quoted(rest)),
                Some(b'|' | b'>') if !in_brackets && scalar::starts_block(rest) => {
                    return self.delimited(scalar::block(rest, self.block_owner()));
                }
                Some(_) => self.plain(),
            }
        }
    }

    fn plain(&mut self) {
        let rest = self.rest();
        let line = &rest[..self.plain_length(rest)];
        let text = line.trim_end_matches([' ', '\t']);
        self.push_text(Kind::Plain, line.len(), text.into());
    }

    fn plain_length(&self, rest: &str) -> usize {
        let bytes = rest.as_bytes();
        let ends = |at: usize| match bytes[at] {
            b'\r' | b'\n' => true,
            b',' | b'[' | b']' | b'{' | b'}' => self.open_brackets > 0,
            b':' => self.ends_key(&rest[at + 1..]),
            b'#' => matches!(bytes[at - 1], b' ' | b'\t'),
            _ => false,
        };
        (1..bytes.len()).find(|&at| ends(at)).unwrap_or(bytes.len())
    }

    /// Whether a colon with this text after it ends a key.
    fn ends_key(&self, after: &str) -> bool {
        if self.open_brackets == 0 {
            return !self.has_key && scalar::is_separated(after);
        }
        scalar::is_separated(after) || after.starts_with([',', '}', ']'])
    }

    fn follows_delimiter(&self) -> bool {
        let last = self.earlier().next();
        last.is_some_and(|token| matches!(token.kind, Kind::Delimited | Kind::CloseMap | Kind::CloseList))
    }

    /// The column of the key or dash that a block here belongs to. `None` right after `---`.
    fn block_owner(&self) -> Option<usize> {
        let mut earlier = self.earlier();
        match earlier.next().map(|token| (token.kind, token.column)) {
            Some((Kind::Colon, _)) => Some(earlier.next().map_or(0, |key| key.column)),
            Some((Kind::Dash, column)) => Some(column),
            Some((Kind::DocumentStart, _)) => None,
            _ => Some(0),
        }
    }

    fn earlier(&self) -> impl Iterator<Item = &Token<'a>> {
        self.tokens.iter().rev().filter(|token| !token.kind.is_trivia())
    }

    fn bracket(&mut self, kind: Kind, open_brackets: usize) {
        self.open_brackets = open_brackets;
        self.push(kind, 1);
    }

    fn delimited(&mut self, (text, length): (String, usize)) {
        let start = self.at;
        self.push_text(Kind::Delimited, length, text.into());
        if let Some(last_break) = self.text[start..self.at].rfind(['\r', '\n']) {
            self.line_start = start + last_break + 1;
        }
    }

    fn push(&mut self, kind: Kind, length: usize) {
        self.push_text(kind, length, "".into());
    }

    fn push_text(&mut self, kind: Kind, length: usize, text: Cow<'a, str>) {
        self.tokens.push(Token { kind, start: self.at, column: self.at - self.line_start, text });
        self.at += length;
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }
}
