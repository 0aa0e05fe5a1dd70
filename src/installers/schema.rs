//! What a target demands of a manifest's values.

use crate::parse::json::{Json, Value};
use crate::text::words::slug;

/// One demand. A manifest that fails it is refused.
#[derive(Clone, Copy)]
pub(crate) struct Key {
    /// Dotted. A final `*` stands for each item of a list, or for a lone value.
    pub path: &'static str,
    pub shape: Shape,
    /// Whether it must be there, given that what holds it is.
    pub required: bool,
    pub nullable: bool,
    /// Failing it is how an author opts out, and so no fault.
    pub is_switch: bool,
}

impl Key {
    pub(crate) const fn new(path: &'static str, shape: Shape) -> Self {
        Self { path, shape, required: false, nullable: false, is_switch: false }
    }

    /// The path without a final `.*`.
    pub(crate) fn name(&self) -> &'static str {
        self.path.strip_suffix(".*").unwrap_or(self.path)
    }

    pub(crate) const fn required(self) -> Self {
        Self { required: true, ..self }
    }

    pub(crate) const fn nullable(self) -> Self {
        Self { nullable: true, ..self }
    }

    pub(crate) const fn switch(self) -> Self {
        Self { is_switch: true, ..self }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Shape {
    /// Follows the key's name in a message.
    pub demand: &'static str,
    pub accepts: fn(&Json) -> bool,
    /// What to write, given the value's text in the file. That is empty if the key is missing.
    pub instead: fn(&str) -> Option<String>,
    pub certainty: Certainty,
}

/// How sure it is that the author meant what `instead` gives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Certainty {
    /// It is only shown.
    Example,
    /// It is an unsafe fix.
    Guess,
    /// It is a safe fix.
    Certain,
}

impl Shape {
    pub(crate) const TEXT: Self = Self::new("must be a string", |json| json.as_str().is_some())
        .fixed_by(|old| old.starts_with(|c: char| c.is_ascii_digit()).then(|| format!("\"{old}\"")));
    pub(crate) const FILLED_TEXT: Self =
        Self::new("must be a string that is not empty", |json| json.as_str().is_some_and(|text| !text.is_empty()));
    pub(crate) const BOOLEAN: Self =
        Self::new("must be `true` or `false`, without quotes", |json| matches!(json.value, Value::Boolean(_)))
            .fixed_by(|old| ["\"true\"", "\"false\""].contains(&old).then(|| old.trim_matches('"').to_owned()));
    pub(crate) const OBJECT: Self = Self::new("must be an object", Json::is_object);
    pub(crate) const PERSON: Self = Self::OBJECT
        .instead(|old| Some(format!("{{\"name\": {}}}", if old.starts_with('"') { old } else { "\"NAME\"" })));
    pub(crate) const LIST: Self = Self::new("must be a list", |json| json.as_list().is_some());
    pub(crate) const TEXTS: Self = Self::new("must be a list of strings", |json| json.as_list().is_some_and(are_texts))
        .guessed_by(|old| (old.starts_with('"') && !old.contains([' ', ','])).then(|| format!("[{old}]")));
    pub(crate) const PATHS: Self = Self::new("must be a path or a list of paths", |json| are_texts(json.one_or_many()));
    pub(crate) const ANYTHING: Self = Self::new("", |_| true);

    pub(crate) const fn new(demand: &'static str, accepts: fn(&Json) -> bool) -> Self {
        Self { demand, accepts, instead: |_| None, certainty: Certainty::Example }
    }

    /// For a name. Lower-case words joined by hyphens suit every target.
    pub(crate) const fn name(demand: &'static str, accepts: fn(&Json) -> bool) -> Self {
        Self::new(demand, accepts).instead(|old| {
            let name = format!("\"{}\"", slug(old));
            (name.len() > 2 && name != old).then_some(name)
        })
    }

    pub(crate) const fn instead(self, instead: fn(&str) -> Option<String>) -> Self {
        Self { instead, certainty: Certainty::Example, ..self }
    }

    pub(crate) const fn guessed_by(self, instead: fn(&str) -> Option<String>) -> Self {
        Self { instead, certainty: Certainty::Guess, ..self }
    }

    pub(crate) const fn fixed_by(self, instead: fn(&str) -> Option<String>) -> Self {
        Self { instead, certainty: Certainty::Certain, ..self }
    }
}

fn are_texts(items: &[Json]) -> bool {
    items.iter().all(|item| item.as_str().is_some())
}

/// Whether `json` is a string, not empty, of ASCII letters, digits and `others`.
pub(crate) fn is_spelt_with(json: &Json, others: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || others.contains(c);
    json.as_str().is_some_and(|text| !text.is_empty() && text.chars().all(is_allowed))
}

pub(crate) fn is_one_of(json: &Json, words: &[&str]) -> bool {
    json.as_str().is_some_and(|text| words.contains(&text))
}

/// Whether `source` is an object of this `kind` that has the string `key`.
pub(super) fn is_source_of_kind(source: &Json, kind: &str, key: &str) -> bool {
    source.text("source") == Some(kind) && source.text(key).is_some()
}
