//! What a target demands of each key. One table decides both whether it loads a skill and what rules report.

use super::{FieldViolation, Objection, ViolationKind, YamlFormat};
use crate::parse::keys::meant_boolean;
use crate::parse::yaml::{Node, Schema, Type};
use crate::text::Span;
use crate::text::words::list;

#[derive(Clone, Copy)]
pub(crate) struct Field {
    /// A dotted path.
    pub key: &'static str,
    pub wanted: Wanted,
    required: bool,
    may_be_blank: bool,
    nullable: bool,
    exact_case: bool,
    cost: Cost,
    /// For a switch, what the target takes it to be if it cannot read the value.
    default: Option<bool>,
    max: Option<(usize, Unit)>,
    check: Option<Check>,
    inspect: Option<fn(&Node) -> Option<Objection>>,
}

/// What it costs to break a field's rule.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cost {
    Skipped,
    Misread,
    /// At most the key has no effect.
    Advisory,
}

/// Takes the value's text and the folder's name.
type Check = fn(&str, Option<&str>) -> Option<ViolationKind>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wanted {
    Anything,
    Text,
    /// Any scalar, taken as text.
    Scalar,
    /// Anything but a list.
    NotList,
    Boolean,
    /// The word `true` or `false` in lowercase, quoted or not.
    Lowercase,
    BooleanOrLowercase,
    /// Also `yes`, `off`, `1` and the like.
    BooleanWord,
    TextOrList,
    List,
    ListOfText,
    Number,
    /// A whole number above zero.
    Count,
    Map,
    MapOfText,
    OneOf(&'static [&'static str]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    CodePoints,
    TrimmedCodePoints,
    Utf16,
    TrimmedUtf16,
}

impl Field {
    pub(crate) const fn new(key: &'static str, wanted: Wanted) -> Self {
        Self {
            key,
            wanted,
            required: false,
            may_be_blank: true,
            nullable: false,
            exact_case: false,
            cost: Cost::Skipped,
            default: None,
            max: None,
            check: None,
            inspect: None,
        }
    }

    /// A boolean that stays at `default` unless it is spelt as `wanted`. That is a fault only if the opposite was meant.
    pub(crate) const fn switch(key: &'static str, wanted: Wanted, default: bool) -> Self {
        Self { default: Some(default), ..Self::new(key, wanted).misread() }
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
        Self { cost: Cost::Advisory, nullable: true, ..self }
    }

    /// The skill loads, but not as written.
    pub(crate) const fn misread(self) -> Self {
        Self { cost: Cost::Misread, ..self }
    }

    /// The key with other capitals is refused, not ignored.
    pub(crate) const fn exact_case(self) -> Self {
        Self { exact_case: true, ..self }
    }

    pub(crate) const fn max(self, max: usize, unit: Unit) -> Self {
        Self { max: Some((max, unit)), ..self }
    }

    pub(crate) const fn check(self, check: Check) -> Self {
        Self { check: Some(check), ..self }
    }

    /// Adds a test of the whole value, for a list or mapping.
    pub(crate) const fn inspect(self, inspect: fn(&Node) -> Option<Objection>) -> Self {
        Self { inspect: Some(inspect), ..self }
    }

    fn judge(&self, format: &YamlFormat, root: &Node, folder: Option<&str>, found: &mut Vec<FieldViolation>) {
        let (fatal, skips) = (self.cost != Cost::Advisory, self.cost == Cost::Skipped);
        let mut object =
            |key: &str, span, kind| found.push(FieldViolation { key: key.into(), span, kind, fatal, skips });
        let entry = root.entry(self.key);
        if entry.is_none() && self.required {
            return object(self.key, Span::default(), ViolationKind::Missing);
        }
        if self.exact_case
            && let Some((typed, span)) = self.in_other_capitals(root)
        {
            let what = "is a key of the specification in other capitals";
            object(typed, span, ViolationKind::Refused { what, help: "Write it in lowercase, or remove it." });
        }
        let Some((key, value)) = entry else { return };
        for kind in self.violation_kinds(format, value, folder).into_iter().flatten() {
            object(self.key, shown(key, value), kind);
        }
        if let Some(Objection { span, what, help }) = self.inspect.and_then(|inspect| inspect(value)) {
            object(self.key, span, ViolationKind::Refused { what, help });
        }
        if self.wanted != Wanted::MapOfText {
            return;
        }
        for (key, value) in value.entries() {
            let found = value.kind(format.dialect.schema);
            if found != Type::Text {
                let path = format!("{}.{}", self.key, key.as_str().unwrap_or("?"));
                object(&path, shown(key, value), ViolationKind::Type { found, wanted: Wanted::Text });
            }
        }
    }

    fn in_other_capitals<'a>(&self, root: &'a Node) -> Option<(&'a str, Span)> {
        let mut keys = root.entries().iter().filter_map(|(key, _)| Some((key.as_str()?, key.span)));
        keys.find(|(typed, _)| typed.eq_ignore_ascii_case(self.key) && *typed != self.key)
    }

    fn violation_kinds(&self, format: &YamlFormat, value: &Node, folder: Option<&str>) -> [Option<ViolationKind>; 2] {
        if self.default.is_some_and(|default| value.as_str().and_then(meant_boolean) != Some(!default)) {
            return [None, None];
        }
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
        [self.too_long(&text), self.check.and_then(|check| check(&text, folder))]
    }

    fn too_long(&self, text: &str) -> Option<ViolationKind> {
        let (max, unit) = self.max.filter(|&(max, _)| text.len() > max)?;
        let length = match unit {
            Unit::CodePoints => text.chars().count(),
            Unit::TrimmedCodePoints => text.trim().chars().count(),
            Unit::Utf16 => text.encode_utf16().count(),
            Unit::TrimmedUtf16 => text.trim_end().encode_utf16().count(),
        };
        (length > max).then_some(ViolationKind::TooLong { length, max, unit })
    }
}

/// The value or, if there is none to show, the key.
fn shown(key: &Node, value: &Node) -> Span {
    if value.span.len() == 0 || value.text().is_none() { key.span } else { value.span }
}

impl Wanted {
    fn admits(self, value: &Node, schema: Schema) -> bool {
        let kind = value.kind(schema);
        match self {
            Self::Anything => true,
            Self::Text => kind == Type::Text,
            Self::Scalar => !matches!(kind, Type::List | Type::Map | Type::Null),
            Self::NotList => kind != Type::List,
            Self::List => kind == Type::List,
            Self::Boolean => kind == Type::Boolean,
            Self::Lowercase => matches!(value.as_str(), Some("true" | "false")),
            Self::BooleanOrLowercase => kind == Type::Boolean || Self::Lowercase.admits(value, schema),
            Self::BooleanWord => value.as_str().and_then(meant_boolean).is_some(),
            Self::TextOrList => kind == Type::Text || Self::ListOfText.admits(value, schema),
            Self::ListOfText => kind == Type::List && value.items().iter().all(|item| item.kind(schema) == Type::Text),
            Self::Number => kind == Type::Number,
            Self::Count => {
                // A number in a form that Rust does not parse, such as `0x10`, is whole.
                let number = value.as_str().and_then(|text| text.parse::<f64>().ok());
                kind == Type::Number && number.is_none_or(|number| number > 0.0 && number.fract() == 0.0)
            }
            Self::Map | Self::MapOfText => kind == Type::Map,
            Self::OneOf(allowed) => value.as_str().is_some_and(|text| allowed.contains(&text)),
        }
    }

    pub(crate) fn noun(self) -> String {
        match self {
            Self::Anything | Self::Text | Self::Scalar | Self::NotList => "text".into(),
            Self::List => "a list".into(),
            Self::ListOfText => "a list of text".into(),
            Self::Number => "a number".into(),
            Self::Count => "a whole number above zero".into(),
            Self::Boolean | Self::Lowercase | Self::BooleanOrLowercase | Self::BooleanWord => {
                "`true` or `false`".into()
            }
            Self::TextOrList => "text or a list of text".into(),
            Self::Map | Self::MapOfText => "a mapping".into(),
            Self::OneOf(allowed) => list(allowed.iter().map(|value| format!("`{value}`")), "or"),
        }
    }
}

impl YamlFormat {
    pub(crate) fn reads(&self, key: &str) -> bool {
        self.fields.iter().any(|field| field.key == key)
    }

    pub(crate) fn violations(&self, root: &Node, folder: Option<&str>) -> Vec<FieldViolation> {
        let mut found = Vec::new();
        for field in self.fields {
            field.judge(self, root, folder, &mut found);
        }
        if !self.rejects_unknown_keys {
            return found;
        }
        for (key, _) in root.entries() {
            if let Some(name) = key.as_str().filter(|&name| self.fields.iter().all(|field| field.key != name)) {
                let kind = ViolationKind::Unknown;
                found.push(FieldViolation { key: name.into(), span: key.span, kind, fatal: true, skips: true });
            }
        }
        found
    }

    /// Whether the target skips a skill because of the value at `key`.
    pub(crate) fn refuses_value(&self, root: &Node, key: &str) -> bool {
        let mut found = Vec::new();
        for field in self.fields.iter().filter(|field| field.key == key) {
            field.judge(self, root, None, &mut found);
        }
        found.iter().any(|violation| violation.skips && matches!(violation.kind, ViolationKind::Type { .. }))
    }
}
