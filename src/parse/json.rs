//! JSON with byte spans. A file with a slip still gives the tree that was meant, where that can be told.

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use crate::text::{BOM, Span, floor_boundary};

const STANDARD: ParseOptions = ParseOptions {
    allow_comments: false,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

#[derive(Debug)]
pub(crate) struct Json {
    pub value: Value,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum Value {
    Null,
    Boolean(bool),
    /// `None` for one that JSON has no syntax for, or that is past the range of a float.
    Number(Option<serde_json::Number>),
    Text(String),
    List(Vec<Json>),
    /// Sorted by key. Those of a repeated key are all there, in file order.
    Object(Vec<Member>),
}

#[derive(Debug)]
pub(crate) struct Member {
    pub key: String,
    pub key_span: Span,
    pub value: Json,
}

pub(crate) struct Document {
    pub root: Option<Json>,
    /// The first thing that is not JSON, a byte order mark aside.
    pub error: Option<SyntaxError>,
}

pub(crate) struct SyntaxError {
    pub span: Span,
    pub what: String,
    /// Every comma before a closing bracket, if the error is one.
    pub trailing_commas: Vec<Span>,
}

pub(crate) fn parse(file: &str) -> Document {
    let text = file.strip_prefix(BOM).unwrap_or(file);
    let offset = file.len() - text.len();
    let error = match parse_to_ast(text, &CollectOptions::default(), &STANDARD) {
        Ok(parsed) => {
            let root = parsed.value.map(|value| convert(value, offset));
            return Document { root, error: overlooked_error(text, offset) };
        }
        Err(error) => error,
    };
    let mut error = syntax_error(&error, text, offset);
    let with_tokens = CollectOptions { tokens: !error.trailing_commas.is_empty(), ..CollectOptions::default() };
    let Ok(parsed) = parse_to_ast(text, &with_tokens, &ParseOptions::default()) else {
        return Document { root: None, error: Some(error) };
    };
    if let Some(tokens) = parsed.tokens {
        let trailing = tokens.windows(2).filter(|pair| {
            pair[0].token == Token::Comma && matches!(pair[1].token, Token::CloseBrace | Token::CloseBracket)
        });
        error.trailing_commas = trailing.map(|pair| Span::at(pair[0].range.start + offset, 1)).collect();
    }
    Document { root: parsed.value.map(|value| convert(value, offset)), error: Some(error) }
}

fn syntax_error(error: &ParseError, text: &str, offset: usize) -> SyntaxError {
    let start = floor_boundary(text, error.range().start);
    let span = Span::new(start, floor_boundary(text, error.range().end).max(start)).shifted(offset);
    let (what, trailing_commas) = match error.kind() {
        ParseErrorKind::TrailingCommasNotAllowed => ("no comma may come before a closing bracket".into(), vec![span]),
        ParseErrorKind::ExpectedComma => ("a comma is missing".into(), Vec::new()),
        ParseErrorKind::CommentsNotAllowed => ("JSON has no comments".into(), Vec::new()),
        ParseErrorKind::NestingDepthExceeded => ("it is nested too deeply".into(), Vec::new()),
        other => (other.to_string().to_lowercase(), Vec::new()),
    };
    SyntaxError { span, what, trailing_commas }
}

/// `jsonc_parser` passes an empty file, a line break in a string and Unicode spaces.
fn overlooked_error(text: &str, offset: usize) -> Option<SyntaxError> {
    let error = serde_json::from_str::<serde::de::IgnoredAny>(text).err()?;
    let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let at = floor_boundary(text, (line_start + error.column()).saturating_sub(1));
    let what = if text.trim().is_empty() {
        "it is empty"
    } else {
        "this character is not allowed here; in a string, write it as an escape such as `\\n`"
    };
    Some(SyntaxError { span: Span::char_at(text, at).shifted(offset), what: what.into(), trailing_commas: Vec::new() })
}

fn convert(node: ast::Value<'_>, offset: usize) -> Json {
    let span = Span::new(node.start(), node.end()).shifted(offset);
    let member = |property: ast::ObjectProp<'_>| Member {
        key_span: Span::new(property.name.start(), property.name.end()).shifted(offset),
        key: property.name.into_string(),
        value: convert(property.value, offset),
    };
    let value = match node {
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::BooleanLit(boolean) => Value::Boolean(boolean.value),
        ast::Value::NumberLit(number) => Value::Number(number.value.parse().ok()),
        ast::Value::StringLit(text) => Value::Text(text.value.into_owned()),
        ast::Value::Array(list) => Value::List(list.elements.into_iter().map(|item| convert(item, offset)).collect()),
        ast::Value::Object(object) => {
            let mut members: Vec<_> = object.properties.into_iter().map(member).collect();
            members.sort_by(|a, b| a.key.cmp(&b.key));
            Value::Object(members)
        }
    };
    Json { value, span }
}

impl Json {
    pub(crate) fn as_str(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn as_number(&self) -> Option<f64> {
        match &self.value {
            Value::Number(number) => number.as_ref()?.as_f64(),
            _ => None,
        }
    }

    pub(crate) fn as_list(&self) -> Option<&[Json]> {
        match &self.value {
            Value::List(items) => Some(items),
            _ => None,
        }
    }

    /// A list's items, or else the value itself.
    pub(crate) fn one_or_many(&self) -> &[Json] {
        self.as_list().unwrap_or(std::slice::from_ref(self))
    }

    pub(crate) fn is_object(&self) -> bool {
        matches!(self.value, Value::Object(_))
    }

    /// Whether it is `{}` or `[]`.
    pub(crate) fn is_empty(&self) -> bool {
        self.is_object() && self.members().is_empty() || self.as_list().is_some_and(<[Json]>::is_empty)
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub(crate) fn is_false(&self) -> bool {
        matches!(self.value, Value::Boolean(false))
    }

    pub(crate) fn members(&self) -> &[Member] {
        match &self.value {
            Value::Object(members) => members,
            _ => &[],
        }
    }

    /// The members that count, since a repeated key replaces the earlier ones.
    pub(crate) fn last_members(&self) -> impl Iterator<Item = &Member> {
        self.members().chunk_by(|a, b| a.key == b.key).filter_map(<[Member]>::last)
    }

    /// Of a repeated key, the last.
    pub(crate) fn member(&self, key: &str) -> Option<&Member> {
        self.member_by_bytes(key.as_bytes())
    }

    fn member_by_bytes(&self, key: &[u8]) -> Option<&Member> {
        // Among a few keys, nearly all differ in length, which is quicker to see than their order.
        const FEW: usize = 32;
        let mut members = self.members();
        if members.len() > FEW {
            members = members[..members.partition_point(|member| member.key.as_bytes() <= key)].last_chunk::<1>()?;
        }
        members.iter().rfind(|member| member.key.as_bytes() == key)
    }

    /// The value at a dotted path.
    pub(crate) fn get(&self, path: &str) -> Option<&Json> {
        path.as_bytes()
            .split(|&byte| byte == b'.')
            .try_fold(self, |object, key| Some(&object.member_by_bytes(key)?.value))
    }

    pub(crate) fn text(&self, path: &str) -> Option<&str> {
        self.get(path)?.as_str()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_count_a_byte_order_mark() {
        let text = "\u{feff}{\"a\": {\"é\": \"x\"}}";
        let document = parse(text);
        assert!(document.error.is_none());
        assert_eq!(&text[document.root.unwrap().get("a.é").unwrap().span], "\"x\"");
    }

    #[test]
    fn a_slip_leaves_the_tree_that_was_meant() {
        let document = parse(r#"{"a": [",]",], "b": "x",}"#);
        assert_eq!(document.error.unwrap().trailing_commas, [Span::at(11, 1), Span::at(23, 1)]);
        assert_eq!(document.root.unwrap().text("b"), Some("x"));
    }

    #[test]
    fn what_only_a_lenient_parser_takes_is_an_error() {
        for text in ["", " \n", "{\"a\": \"x\ny\"}", "{\u{a0}}", "{a: 1}", "{} {}", "[01]", &"[".repeat(100_000)] {
            assert!(parse(text).error.is_some(), "{text:.20}");
        }
    }
}
