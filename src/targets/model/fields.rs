//! What a target demands of each key. One table decides both whether it loads a skill and what rules report.

use std::fmt;

use super::YamlFormat;
use crate::parse::keys::meant_boolean;
use crate::parse::yaml::{Node, Schema, Type};
use crate::text::Span;
use crate::text::words::{code, list};

#[derive(Clone, Copy)]
pub(crate) struct Field {
    /// A dotted path.
    pub key: &'static str,
    pub wanted: Wanted,
    required: bool,
    may_be_blank: bool,
    nullable: bool,
    /// Whether breaking this rule stops the skill, or the key, from working.
    fatal: bool,
    max: Option<(usize, Unit)>,
    check: Option<Check>,
}

/// Takes the value's text and the folder's name.
type Check = fn(&str, Option<&str>) -> Option<ViolationKind>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wanted {
    Anything,
    Text,
    /// Any scalar, taken as text.
    Scalar,
    Boolean,
    /// Also `yes`, `off`, `1` and the like.
    BooleanWord,
    TextOrList,
    Map,
    MapOfText,
    OneOf(&'static [&'static str]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    CodePoints,
    TrimmedCodePoints,
    Utf16,
}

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
    Unknown,
}

#[derive(Clone, Debug)]
pub(crate) struct FieldViolation {
    pub key: String,
    /// The value or, if there is none to show, the key. Empty if the key is missing.
    pub span: Span,
    pub kind: ViolationKind,
    pub fatal: bool,
}

impl Field {
    pub(crate) const fn new(key: &'static str, wanted: Wanted) -> Self {
        Self { key, wanted, required: false, may_be_blank: true, nullable: false, fatal: true, max: None, check: None }
    }

    /// Present, and not blank.
    pub(crate) const fn required(self) -> Self {
        Self { may_be_blank: false, ..self.present() }
    }

    pub(crate) const fn present(self) -> Self {
        Self { required: true, ..self }
    }

    pub(crate) const fn nullable(self) -> Self {
        Self { nullable: true, ..self }
    }

    /// The skill loads all the same.
    pub(crate) const fn advisory(self) -> Self {
        Self { fatal: false, nullable: true, ..self }
    }

    pub(crate) const fn max(self, max: usize, unit: Unit) -> Self {
        Self { max: Some((max, unit)), ..self }
    }

    pub(crate) const fn check(self, check: Check) -> Self {
        Self { check: Some(check), ..self }
    }

    fn violation_kinds(&self, format: &YamlFormat, value: &Node, folder: Option<&str>) -> [Option<ViolationKind>; 2] {
        let found = value.kind(format.dialect.schema);
        let text = format.dialect.text(value);
        if !self.may_be_blank && text.as_ref().is_some_and(|text| text.trim().is_empty()) {
            return [Some(ViolationKind::Blank), None];
        } else if found == Type::Null && self.nullable {
            return [None, None];
        } else if !self.wanted.admits(value, format.dialect.schema) {
            return [Some(ViolationKind::Type { found, wanted: self.wanted }), None];
        }
        let Some(text) = text else { return [None, None] };
        let too_long = self.max.filter(|&(max, _)| text.len() > max).and_then(|(max, unit)| {
            let length = match unit {
                Unit::CodePoints => text.chars().count(),
                Unit::TrimmedCodePoints => text.trim().chars().count(),
                Unit::Utf16 => text.encode_utf16().count(),
            };
            (length > max).then_some(ViolationKind::TooLong { length, max, unit })
        });
        [too_long, self.check.and_then(|check| check(&text, folder))]
    }
}

impl Wanted {
    fn admits(self, value: &Node, schema: Schema) -> bool {
        let kind = value.kind(schema);
        match self {
            Self::Anything => true,
            Self::Text => kind == Type::Text,
            Self::Scalar => !matches!(kind, Type::List | Type::Map | Type::Null),
            Self::Boolean => kind == Type::Boolean,
            Self::BooleanWord => value.as_str().and_then(meant_boolean).is_some(),
            Self::TextOrList => {
                kind == Type::Text
                    || kind == Type::List && value.items().iter().all(|item| item.kind(schema) == Type::Text)
            }
            Self::Map | Self::MapOfText => kind == Type::Map,
            Self::OneOf(allowed) => value.as_str().is_some_and(|text| allowed.contains(&text)),
        }
    }

    pub(crate) fn noun(self) -> String {
        match self {
            Self::Anything | Self::Text | Self::Scalar => "text".into(),
            Self::Boolean | Self::BooleanWord => "`true` or `false`".into(),
            Self::TextOrList => "text or a list of text".into(),
            Self::Map | Self::MapOfText => "a mapping".into(),
            Self::OneOf(allowed) => list(allowed.iter().map(|value| format!("`{value}`")), "or"),
        }
    }
}

impl YamlFormat {
    pub(crate) fn violations(&self, root: &Node, folder: Option<&str>) -> Vec<FieldViolation> {
        let mut violations = Vec::new();
        let mut object =
            |key: &str, span, kind, fatal| violations.push(FieldViolation { key: key.into(), span, kind, fatal });
        for field in self.fields {
            let Some((key, value)) = root.entry(field.key) else {
                if field.required {
                    object(field.key, Span::default(), ViolationKind::Missing, field.fatal);
                }
                continue;
            };
            let shown = |key: &Node, value: &Node| {
                if value.span.len() == 0 || value.text().is_none() { key.span } else { value.span }
            };
            for kind in field.violation_kinds(self, value, folder).into_iter().flatten() {
                object(field.key, shown(key, value), kind, field.fatal);
            }
            for (key, value) in value.entries().iter().filter(|_| field.wanted == Wanted::MapOfText) {
                let found = value.kind(self.dialect.schema);
                if found != Type::Text {
                    let path = format!("{}.{}", field.key, key.as_str().unwrap_or("?"));
                    object(&path, shown(key, value), ViolationKind::Type { found, wanted: Wanted::Text }, field.fatal);
                }
            }
        }
        for (key, _) in root.entries().iter().filter(|_| self.rejects_unknown_keys) {
            if let Some(name) = key.as_str().filter(|&name| self.fields.iter().all(|field| field.key != name)) {
                object(name, key.span, ViolationKind::Unknown, true);
            }
        }
        violations
    }
}

/// The specification's rule for names, given which letters count.
pub(crate) fn portable_name(name: &str, is_letter: fn(&char) -> bool) -> Option<ViolationKind> {
    if let Some(bad) = name.chars().find(|c| !(is_letter(c) || *c == '-') || c.is_uppercase()) {
        Some(ViolationKind::Spelling("may hold only lowercase letters, digits and hyphens", Some(bad)))
    } else if name.starts_with('-') || name.ends_with('-') || name.contains("--") {
        Some(ViolationKind::Spelling("may not start or end with a hyphen, or have two in a row", None))
    } else {
        None
    }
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
            ViolationKind::Type { wanted: wanted @ (Wanted::OneOf(_) | Wanted::BooleanWord), .. } => {
                write!(f, "must be {}", wanted.noun())
            }
            ViolationKind::Type { found, wanted } => {
                write!(f, "must be {}, but is read as {}", wanted.noun(), found.noun())
            }
            ViolationKind::TooLong { length, max, unit } => {
                write!(
                    f,
                    "is {length} {} long, over the limit of {max}",
                    if *unit == Unit::Utf16 { "UTF-16 units" } else { "characters" }
                )
            }
            ViolationKind::Spelling(rule, _) => write!(f, "{rule}"),
            ViolationKind::NotFolder => write!(f, "differs from the folder's name"),
            ViolationKind::Reserved(word) => write!(f, "uses the reserved word `{word}`"),
            ViolationKind::Markup(_) => write!(f, "holds something shaped like an XML tag"),
            ViolationKind::Unknown => write!(f, "is not one of the six keys of the specification"),
        }
    }
}
