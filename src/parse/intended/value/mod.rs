//! Names the defect in one value, and works out the text that was meant.

mod bracketed;
mod plain;
mod quoted;
mod raw;

pub(super) use raw::RawValue;

use crate::parse::defect::Defect;
use crate::parse::yaml::{closing_bracket, closing_quote};

pub(super) fn defect(raw: &RawValue<'_, '_>) -> Option<Defect> {
    match raw.source.as_bytes().first()? {
        b'"' | b'\'' => quoted::defect(raw),
        b'[' | b'{' => bracketed::defect(raw),
        _ => plain::defect(raw),
    }
}

/// What follows the quote or bracket that closes the one at the start of `line`.
pub(super) fn after_close(line: &str) -> Option<&str> {
    let close = match line.as_bytes().first()? {
        b'"' | b'\'' => closing_quote(line)?,
        b'[' | b'{' => closing_bracket(line)?,
        _ => return None,
    };
    Some(&line[close + 1..])
}

pub(super) fn is_valid_alone(source: &str) -> bool {
    raw::parse_alone(source).is_some()
}
