//! The shape of `skillcomb.toml`. The doc comments here become the descriptions in its JSON Schema.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use globset::Glob;
use serde::Deserialize;
use serde::de::{self, Visitor};

use crate::policy::{Budgets, House, Level};
use crate::rules::{self, Severity};
use crate::targets::Targets;
use crate::text::glob::PathFilter;
use crate::text::secrets::redact;
use crate::text::spelling::nearest;
use crate::text::words::{code, visible};
use crate::text::{LineIndex, Span, floor_boundary, line_at};

/// Settings for skillcomb.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(title = "skillcomb.toml"))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct File {
    /// The targets to check every skill for. Without this, a skill's location chooses them.
    pub targets: Vec<TargetName>,
    /// Further targets for the skills that `targets` applies to. What only these object to is a warning.
    pub warning_targets: Vec<TargetName>,
    /// Files and folders to leave out, as globs relative to this file.
    pub exclude: Vec<PathGlob>,
    /// The lowest severity that makes a run fail.
    pub fail_on: Option<FailOn>,
    /// The baseline file, relative to this file.
    pub baseline: Option<PathBuf>,
    /// A level for each rule id.
    pub rules: BTreeMap<RuleId, Level>,
    pub budgets: Budgets,
    pub house: House,
    /// Folders of skills that are copies of others. `--fix` refreshes them.
    pub copies: Vec<WrittenCopies>,
    /// Other settings for some paths. Of several that match, the last wins.
    pub overrides: Vec<Override>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct Override {
    /// The files and folders that this applies to, as globs relative to this file.
    pub paths: Vec<PathGlob>,
    /// Replaces `targets`.
    #[serde(default)]
    pub targets: Vec<TargetName>,
    /// Added to `rules`.
    #[serde(default)]
    pub rules: BTreeMap<RuleId, Level>,
    /// Replaces `budgets`.
    pub budgets: Option<Budgets>,
    /// Replaces `house`.
    pub house: Option<House>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Copies"))]
#[serde(deny_unknown_fields)]
pub(crate) struct WrittenCopies {
    /// The folder of the skills that you edit, or of one skill, relative to this file.
    #[cfg_attr(test, schemars(with = "String"))]
    pub from: toml::Spanned<String>,
    /// The folder that holds an identical copy of each, relative to this file.
    #[cfg_attr(test, schemars(with = "String"))]
    pub to: toml::Spanned<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum FailOn {
    Error,
    Warning,
    Never,
}

impl FailOn {
    pub(crate) fn is_met_by(self, severity: Severity) -> bool {
        self == Self::Warning || self == Self::Error && severity == Severity::Error
    }
}

pub(crate) struct TargetName(pub Targets);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RuleId(pub &'static str);

pub(crate) struct PathGlob(pub Glob);

/// Fails while the string is being read, since a later error would point at the whole array.
struct Parsed<T>(fn(&str) -> Result<T, String>);

impl<T> Visitor<'_> for Parsed<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        self.0(text).map_err(E::custom)
    }
}

macro_rules! parsed_by {
    ($type:ident, $parse:expr) => {
        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_str(Parsed($parse)).map(Self)
            }
        }
    };
}

parsed_by!(TargetName, str::parse);
parsed_by!(RuleId, |id| rules::find(id).map(|rule| rule.id));
parsed_by!(PathGlob, PathFilter::glob);

/// The line and the column, in code points, count from 1.
#[derive(Debug, thiserror::Error)]
#[error("{line}:{column}: {message}")]
pub(crate) struct Mistake {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

impl Mistake {
    pub(super) fn at(text: &str, offset: usize, message: &str) -> Self {
        let at = LineIndex::new(text, offset).region(Span::at(offset, 0)).start;
        Self { line: at.line, column: at.column, message: visible(&redact(message)).into_owned() }
    }
}

impl File {
    pub(crate) fn parse(text: &str) -> Result<Self, Mistake> {
        toml::from_str(text).map_err(|error| {
            let span = error.span().unwrap_or_default();
            let offset = floor_boundary(text, span.start);
            let message = in_our_terms(error.message(), line_at(text, offset).text, text.get(span).unwrap_or(""));
            Mistake::at(text, offset, &message)
        })
    }
}

/// Says what to write, where serde names only the Rust type. `value` is the text at fault, on `line`.
fn in_our_terms(message: &str, line: &str, value: &str) -> String {
    let line = line.trim();
    let key = line.trim_start_matches('[').split(['=', ']']).next().unwrap_or("").trim();
    let is_table = message.starts_with("invalid type: map,");
    if message.starts_with("wanted string or table") {
        let words =
            if key == "fail-on" { r#""error", "warning" or "never""# } else { r#""off", "warning" or "error""# };
        format!("expected {words}, not {}", code(value))
    } else if ["overrides", "copies"].contains(&key) && is_table {
        format!("expected a list of tables; write `[[{key}]]`, with two brackets")
    } else if let Some(path) = dotted_key(line, value).filter(|_| is_table) {
        format!("a key with a dot needs quotes here; write {}", code(&format!("\"{path}\" = ...")))
    } else if message.starts_with("invalid type: string") && message.ends_with("expected a sequence") {
        format!("expected a list; write {}", code(&format!("[{value}]")))
    } else {
        with_suggestion(&message.replace("a sequence", r#"a list, such as ["a", "b"]"#))
    }
}

/// The key on `line` that starts with `first` and a dot.
fn dotted_key<'a>(line: &'a str, first: &str) -> Option<&'a str> {
    let rest = &line[line.find(&format!("{first}."))?..];
    Some(rest.split_once('=')?.0.trim_end())
}

/// Serde says "unknown field `a`, expected one of `b`, `c`", and the same of variants.
fn with_suggestion(message: &str) -> String {
    let message = message
        .replace("unknown field", "unknown key")
        .replace("unknown variant", "unknown value")
        .replace("expected usize", "expected a whole number");
    let Some((unknown, expected)) = message.split_once("`, expected ") else { return message };
    let typed = unknown.split_once('`').map_or("", |(_, typed)| typed);
    match nearest(typed, expected.split('`').skip(1).step_by(2)) {
        Some(near) => format!("{unknown}`; did you mean `{near}`?"),
        None => message,
    }
}

#[cfg(test)]
mod schema {
    use std::borrow::Cow;

    use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

    use super::*;

    macro_rules! described_by {
        ($type:ident, $schema:tt) => {
            impl JsonSchema for $type {
                fn schema_name() -> Cow<'static, str> {
                    stringify!($type).into()
                }

                fn json_schema(_: &mut SchemaGenerator) -> Schema {
                    json_schema!($schema)
                }
            }
        };
    }

    described_by!(TargetName, {"type": "string", "enum": Targets::vocabulary()});
    described_by!(RuleId, {"type": "string", "enum": rules::all().map(|rule| rule.id).collect::<Vec<_>>()});
    described_by!(PathGlob, {"type": "string"});
}
