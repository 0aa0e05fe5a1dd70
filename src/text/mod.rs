//! Spans, lines, edits and the wording of messages. Everything else builds on this.

mod digest;
mod edit;
pub(crate) mod encoding;
pub(crate) mod glob;
pub(crate) mod line_hash;
mod lines;
pub(crate) mod paths;
pub(crate) mod secrets;
mod span;
pub(crate) mod spelling;
pub(crate) mod words;

pub(crate) use digest::digest;
pub(crate) use edit::{Edit, Patched};
pub(crate) use lines::{Line, LineIndex, Position, Region, line_at, lines, lines_in, newline};
pub(crate) use span::{Span, ceil_boundary, floor_boundary};

pub(crate) const BOM: &str = "\u{feff}";
