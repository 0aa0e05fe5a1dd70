//! What a target has against one field.

use std::fmt;

use super::{Unit, Wanted};
use crate::parse::yaml::Type;
use crate::text::Span;
use crate::text::words::code;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ViolationKind {
    Missing,
    Blank,
    Type {
        found: Type,
        wanted: Wanted,
    },
    TooLong {
        length: usize,
        max: usize,
        unit: Unit,
    },
    /// A name that breaks this rule, perhaps at this character.
    Spelling(&'static str, Option<char>),
    NotFolder,
    Reserved(&'static str),
    Markup(String),
    /// What a target's own test has against the value, and what to do about it.
    Refused {
        what: &'static str,
        help: &'static str,
    },
    Unknown,
}

#[derive(Clone, Debug)]
pub(crate) struct FieldViolation {
    pub key: String,
    /// The value or, if there is none to show, the key. Empty if the key is missing.
    pub span: Span,
    pub kind: ViolationKind,
    /// The target skips or misreads the skill because of it.
    pub fatal: bool,
    pub skips: bool,
}

/// A part of a value that a target will not have.
pub(crate) struct Objection {
    pub span: Span,
    /// Follows the key in a sentence: "has a key that…".
    pub what: &'static str,
    pub help: &'static str,
}

impl FieldViolation {
    /// The very characters at fault, where they can be found in the file's `text`.
    pub(crate) fn shown(&self, text: &str) -> Span {
        let typed = &text[self.span];
        let part = match &self.kind {
            ViolationKind::Spelling(_, Some(bad)) => typed.matches(*bad).next(),
            ViolationKind::Markup(tag) => typed.matches(tag.as_str()).next(),
            _ => None,
        };
        part.map_or(self.span, |part| Span::of(text, part))
    }
}

impl fmt::Display for FieldViolation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", code(&self.key))?;
        match &self.kind {
            ViolationKind::Missing => write!(f, "is missing"),
            ViolationKind::Blank => write!(f, "is empty"),
            ViolationKind::Type {
                wanted: wanted @ (Wanted::OneOf(_) | Wanted::BooleanWord | Wanted::Count), ..
            } => {
                write!(f, "must be {}", wanted.noun())
            }
            ViolationKind::Type { found: Type::Boolean, wanted: Wanted::Lowercase } => {
                write!(f, "must be in lowercase")
            }
            ViolationKind::Type { found, wanted } => {
                write!(f, "must be {}, but YAML reads it as {}", wanted.noun(), found.noun())
            }
            ViolationKind::TooLong { length, max, unit } => {
                write!(
                    f,
                    "is {length} {} long, over the limit of {max}",
                    if matches!(unit, Unit::Utf16 | Unit::TrimmedUtf16) { "UTF-16 units" } else { "characters" }
                )
            }
            ViolationKind::Spelling(rule, _) => write!(f, "{rule}"),
            ViolationKind::NotFolder => write!(f, "differs from the folder's name"),
            ViolationKind::Reserved(word) => write!(f, "uses the reserved word `{word}`"),
            ViolationKind::Markup(_) => write!(f, "contains something shaped like an XML tag"),
            ViolationKind::Refused { what, .. } => write!(f, "{what}"),
            ViolationKind::Unknown => write!(f, "is not one of the six keys of the specification"),
        }
    }
}
