//! How to write text so that it stays text, and where a quoted or bracketed value ends.

use super::{Schema, Type};

/// Whether every target takes `text`, unquoted, as itself.
pub(crate) fn is_plain_text(text: &str) -> bool {
    text.starts_with(|c: char| !"-?:,[]{}#&*!|>'\"%@`".contains(c))
        && text.trim() == text
        && !(text.contains(": ") || text.contains(" #") || text.ends_with(':') || text.contains(char::is_control))
        && [Schema::Timestamps, Schema::Legacy].iter().all(|schema| schema.resolve(text) == Type::Text)
}

/// Quotes `text`, without escapes where it can, since the line-based targets have none.
pub(crate) fn quote(text: &str) -> String {
    let printable = !text.contains(|c: char| c.is_control() && c != '\t');
    if printable && !text.contains(['"', '\\']) {
        format!("\"{text}\"")
    } else if printable && (!text.contains('\'') || text.contains('\\')) {
        format!("'{}'", text.replace('\'', "''"))
    } else {
        serde_json::Value::from(text).to_string()
    }
}

pub(crate) fn write_scalar(text: &str) -> String {
    if is_plain_text(text) { text.to_owned() } else { quote(text) }
}

/// Whether `marks`, after a `|` or `>`, are only chomping and indentation marks.
pub(crate) fn is_block_marks(marks: &str) -> bool {
    marks.bytes().all(|byte| matches!(byte, b'+' | b'-' | b'1'..=b'9'))
}

/// The offset of the quote that ends the scalar at the start of `text`.
pub(crate) fn closing_quote(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut at = 1;
    loop {
        at += memchr::memchr2(bytes[0], b'\\', bytes.get(at..)?)?;
        at += match (bytes[0], bytes[at], bytes.get(at + 1)) {
            (b'"', b'\\', _) | (b'\'', b'\'', Some(b'\'')) => 2,
            (_, b'\\', _) => 1,
            _ => return Some(at),
        };
    }
}

/// The offset of the bracket that closes the one at the start of `text`.
pub(crate) fn closing_bracket(text: &str) -> Option<usize> {
    let mut depth = 0;
    text.bytes().position(|byte| {
        depth += i32::from(b"[{".contains(&byte)) - i32::from(b"]}".contains(&byte));
        depth == 0
    })
}
