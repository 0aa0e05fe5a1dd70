//! Walks the tokens as VS Code's parser does, and keeps the top-level values.
//!
//! Nested values are only stepped over, but they must be: where one ends decides which later keys are read. A mapping
//! ends, without an error, at the first token that does not start a `key:`.

use std::borrow::Cow;

use super::scanner::{self, Kind, Token};

/// Deeper than this, the rest of the header is left unread. The shared parser refuses such a header long before.
const MAX_DEPTH: usize = 200;

/// The text of a scalar, or `None` for a list or mapping.
type Value<'a> = Option<Cow<'a, str>>;

pub(super) struct Parsed<'a> {
    entries: Vec<(Cow<'a, str>, Value<'a>)>,
    /// Where a line that may continue an unquoted value was taken for something else.
    pub misread_lines: Vec<usize>,
}

impl Parsed<'_> {
    /// Of a repeated key, the first.
    pub(super) fn get(&self, key: &str) -> Option<&str> {
        self.entries.iter().find(|(name, _)| name == key)?.1.as_deref()
    }
}

pub(super) fn parse(header: &str) -> Parsed<'_> {
    let scanned = scanner::scan(header);
    let parsed = Parsed { entries: Vec::new(), misread_lines: scanned.directives };
    let mut parser = Parser { tokens: scanned.tokens, at: 0, depth: 0, parsed };
    parser.skip_empty_lines();
    if parser.take(Kind::DocumentStart) {
        parser.skip_empty_lines();
    }
    parser.value(None);
    parser.parsed
}

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    at: usize,
    /// How many lists and mappings are open.
    depth: usize,
    parsed: Parsed<'a>,
}

impl<'a> Parser<'a> {
    /// A value that starts on a line of its own, under a key or dash in the column `owner`.
    fn value(&mut self, owner: Option<usize>) -> Value<'a> {
        let indent = self.indent();
        match self.past_indent(0) {
            Kind::OpenMap | Kind::OpenList => {
                self.skip_indent();
                self.flow_value()
            }
            Kind::Dash => self.nested(|parser| parser.list(indent)),
            _ if self.at_key() => self.nested(|parser| parser.mapping(indent, false)),
            Kind::Plain | Kind::Delimited => {
                self.skip_indent();
                self.scalar(owner)
            }
            _ => {
                self.skip_indent();
                Some("".into())
            }
        }
    }

    fn mapping(&mut self, column: usize, follows_dash: bool) {
        if follows_dash {
            self.entry(column);
        }
        loop {
            self.skip_empty_lines();
            if self.indent() < column || !self.at_key() {
                return;
            }
            self.entry(column);
        }
    }

    fn entry(&mut self, column: usize) {
        self.skip_indent();
        let key = self.take_text();
        self.take(Kind::Colon);
        let value = match self.kind(0) {
            Kind::OpenMap | Kind::OpenList => self.flow_value(),
            Kind::Plain | Kind::Delimited => self.scalar(Some(column)),
            _ => {
                self.skip_empty_lines();
                let is_level_list = self.indent() == column && self.past_indent(0) == Kind::Dash;
                if self.indent() > column || is_level_list { self.value(Some(column)) } else { Some("".into()) }
            }
        };
        self.keep(key, value);
    }

    fn list(&mut self, column: usize) {
        let mut is_first = true;
        loop {
            self.skip_empty_lines();
            let indent =
                if is_first && self.kind(0) == Kind::Dash { self.tokens[self.at].column } else { self.indent() };
            if indent < column || self.past_indent(0) != Kind::Dash {
                return;
            }
            is_first = false;
            self.skip_indent();
            self.take(Kind::Dash);
            self.item(column);
        }
    }

    fn item(&mut self, column: usize) {
        let own_column = self.tokens[self.at].column;
        match self.kind(0) {
            Kind::OpenMap | Kind::OpenList => self.flow_value(),
            Kind::Dash => self.nested(|parser| parser.list(own_column)),
            Kind::Plain | Kind::Delimited if self.at_key() => self.nested(|parser| parser.mapping(own_column, true)),
            Kind::Plain | Kind::Delimited => self.scalar(Some(column)),
            _ => {
                self.skip_empty_lines();
                if self.indent() > column { self.value(Some(column)) } else { None }
            }
        };
    }

    /// An unquoted scalar takes in the first token of each later line that is indented past `owner`.
    fn scalar(&mut self, owner: Option<usize>) -> Value<'a> {
        let is_plain = self.kind(0) == Kind::Plain;
        let mut text = self.take_text();
        while is_plain && let Some((next, empty_lines)) = self.continuation(owner) {
            let has_dash = self.tokens[next].kind == Kind::Dash;
            let first = &self.tokens[next + usize::from(has_dash)];
            let is_key = !has_dash && first.kind.is_scalar() && self.tokens[next + 1].kind == Kind::Colon;
            if !is_key && !matches!(first.kind, Kind::Plain | Kind::Newline | Kind::End) {
                self.parsed.misread_lines.push(first.start);
            }
            if is_key || !has_dash && !first.kind.is_scalar() {
                break;
            }
            self.at = next + usize::from(has_dash);
            let text = text.to_mut();
            *text += &if empty_lines == 0 { " ".to_owned() } else { "\n".repeat(empty_lines) };
            if has_dash {
                *text += if self.kind(0).is_scalar() { "- " } else { "-" };
            }
            if self.kind(0).is_scalar() {
                *text += &self.take_text();
            }
        }
        Some(text)
    }

    /// The first token of the next line with text, if that is indented past `owner`, and how many empty lines precede it.
    fn continuation(&self, owner: Option<usize>) -> Option<(usize, usize)> {
        let (mut ahead, mut empty_lines) = (0, 0);
        while self.kind(ahead) == Kind::Newline {
            ahead += 1;
            let mut indent = 0;
            if let Kind::Indent(width) = self.kind(ahead) {
                (indent, ahead) = (width, ahead + 1);
            }
            match self.kind(ahead) {
                Kind::Newline => empty_lines += 1,
                Kind::Comment | Kind::End | Kind::DocumentStart | Kind::DocumentEnd => return None,
                _ => return owner.is_none_or(|owner| indent > owner).then_some((self.at + ahead, empty_lines)),
            }
        }
        None
    }

    fn flow_value(&mut self) -> Value<'a> {
        match self.kind(0) {
            Kind::OpenMap => self.nested(Self::flow_mapping),
            Kind::OpenList => self.nested(Self::flow_list),
            Kind::Plain | Kind::Delimited => Some(self.flow_scalar()),
            _ => Some("".into()),
        }
    }

    fn flow_mapping(&mut self) {
        self.take_in_flow(Kind::OpenMap);
        while self.kind(0).is_scalar() {
            let key = self.flow_scalar();
            let value = if self.take_in_flow(Kind::Colon) { self.flow_value() } else { Some("".into()) };
            self.keep(key, value);
            self.take_in_flow(Kind::Comma);
        }
        self.take(Kind::CloseMap);
    }

    fn flow_list(&mut self) {
        self.take(Kind::OpenList);
        while !self.take(Kind::CloseList) && self.kind(0) != Kind::End {
            match self.kind(0) {
                Kind::OpenMap | Kind::OpenList => _ = self.flow_value(),
                _ => self.at += 1,
            }
        }
    }

    fn flow_scalar(&mut self) -> Cow<'a, str> {
        let is_plain = self.kind(0) == Kind::Plain;
        let mut text = self.take_text();
        loop {
            let gap = (0..).take_while(|&ahead| self.kind(ahead).is_trivia()).count();
            if !is_plain || gap == 0 || self.kind(gap) != Kind::Plain {
                return text;
            }
            self.at += gap;
            text.to_mut().push(' ');
            text.to_mut().push_str(&self.take_text());
        }
    }

    fn nested(&mut self, walk: impl FnOnce(&mut Self)) -> Value<'a> {
        if self.depth == MAX_DEPTH {
            self.at = self.tokens.len() - 1;
            return None;
        }
        self.depth += 1;
        walk(self);
        self.depth -= 1;
        None
    }

    fn keep(&mut self, key: Cow<'a, str>, value: Value<'a>) {
        if self.depth == 1 {
            self.parsed.entries.push((key, value));
        }
    }

    fn kind(&self, ahead: usize) -> Kind {
        self.tokens.get(self.at + ahead).map_or(Kind::End, |token| token.kind)
    }

    fn indent(&self) -> usize {
        if let Kind::Indent(width) = self.kind(0) { width } else { 0 }
    }

    fn past_indent(&self, ahead: usize) -> Kind {
        self.kind(usize::from(self.indent() > 0) + ahead)
    }

    fn at_key(&self) -> bool {
        self.past_indent(0).is_scalar() && self.past_indent(1) == Kind::Colon
    }

    fn skip_indent(&mut self) {
        self.at += usize::from(self.indent() > 0);
    }

    fn skip_empty_lines(&mut self) {
        while matches!(self.past_indent(0), Kind::Newline | Kind::Comment) {
            self.at += 1;
        }
    }

    fn take(&mut self, kind: Kind) -> bool {
        let found = self.kind(0) == kind;
        self.at += usize::from(found);
        found
    }

    /// As `take`, and passes over line breaks and comments on both sides.
    fn take_in_flow(&mut self, kind: Kind) -> bool {
        let skip_trivia = |parser: &mut Self| {
            while parser.kind(0).is_trivia() {
                parser.at += 1;
            }
        };
        skip_trivia(self);
        let found = self.take(kind);
        skip_trivia(self);
        found
    }

    fn take_text(&mut self) -> Cow<'a, str> {
        self.at += 1;
        std::mem::take(&mut self.tokens[self.at - 1].text)
    }
}
