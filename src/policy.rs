//! The settings that rules take from the config file.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use regex::{Regex, RegexBuilder};
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::text::words::code;

/// What a rule's findings count as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Level {
    #[serde(alias = "allow")]
    Off,
    #[serde(alias = "warn")]
    Warning,
    #[serde(alias = "deny")]
    Error,
}

/// Your own conventions. A key may be a dotted path, such as `metadata.owner`.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct House {
    /// Keys that every header must have.
    pub required_keys: Vec<String>,
    /// Headings that every body must have, at any level and in any letter case: the words, or `{ pattern = "..." }`.
    #[serde(deserialize_with = "headings")]
    #[cfg_attr(test, schemars(with = "Vec<WrittenHeading>"))]
    pub required_headings: Vec<Heading>,
    /// For each key, a regular expression that its value, or each of its items, must match.
    #[serde(deserialize_with = "patterns")]
    #[cfg_attr(test, schemars(with = "BTreeMap<String, String>"))]
    pub patterns: BTreeMap<String, Pattern>,
    /// For each key, the values that it, or each of its items, may have.
    pub allowed_values: BTreeMap<String, Vec<String>>,
    /// The same for each plugin's manifest.
    pub plugin: Conventions,
    /// The same for each entry of a marketplace.
    pub entry: Conventions,
}

/// Your own conventions for an object in a manifest. A key may be a dotted path, such as `author.name`.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Conventions {
    /// Keys that it must have.
    pub required_keys: Vec<String>,
    /// Keys whose values must be those of the plugin's main manifest.
    pub matching_keys: Vec<String>,
    /// For each key, a regular expression that its value, or each of its items, must match.
    #[serde(deserialize_with = "patterns")]
    #[cfg_attr(test, schemars(with = "BTreeMap<String, String>"))]
    pub patterns: BTreeMap<String, Pattern>,
    /// For each key, the values that it, or each of its items, may have.
    pub allowed_values: BTreeMap<String, Vec<String>>,
}

/// Each skill under `from` has an identical copy under `to`. All three paths are free of symlinks.
pub(crate) struct Copies {
    /// The root of the repository, which holds the other two.
    pub root: PathBuf,
    pub from: PathBuf,
    pub to: PathBuf,
}

impl Copies {
    /// Where the source of `copy` is, or would be. `None` if it is not under `to`.
    pub(crate) fn source_of(&self, copy: &Path) -> Option<PathBuf> {
        Some(self.from.join(copy.strip_prefix(&self.to).ok()?))
    }
}

/// Size budgets.
#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Budgets {
    /// Lines in a body, for `too-many-lines`.
    pub lines: usize,
    /// Estimated tokens in a body, for `too-many-tokens`.
    pub tokens: usize,
    /// Characters of names and descriptions that are listed together, for `listing-budget`. Defaults to the target's own.
    pub listing: Option<usize>,
}

impl Default for Budgets {
    fn default() -> Self {
        Self { lines: 500, tokens: 5000, listing: None }
    }
}

/// Each compiled pattern may take 256 KiB, so their number is capped too.
const MAX_PATTERNS: usize = 4096;

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Pattern(pub Regex);

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(pattern: String) -> Result<Self, String> {
        compile(&pattern, false)
    }
}

#[derive(Clone)]
pub(crate) enum Heading {
    Words(String),
    /// Matches any part of a heading, in any letter case.
    Pattern(Pattern),
}

/// A heading's words, or a regular expression that some part of a heading must match.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(untagged, deny_unknown_fields, expecting = "expected a heading in quotes, or `{ pattern = \"...\" }`")]
enum WrittenHeading {
    Words(String),
    Pattern { pattern: String },
}

fn headings<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Heading>, D::Error> {
    let written = Vec::<WrittenHeading>::deserialize(from)?;
    check_count(written.iter().filter(|heading| matches!(heading, WrittenHeading::Pattern { .. })).count())?;
    let compiled = written.into_iter().map(|heading| match heading {
        WrittenHeading::Words(words) => Ok(Heading::Words(words)),
        WrittenHeading::Pattern { pattern } => compile(&pattern, true).map(Heading::Pattern).map_err(D::Error::custom),
    });
    compiled.collect()
}

/// Entry by entry, so that a bad pattern is reported at its own place and none past the limit is compiled.
fn patterns<'de, D: Deserializer<'de>>(from: D) -> Result<BTreeMap<String, Pattern>, D::Error> {
    struct Patterns;
    impl<'de> Visitor<'de> for Patterns {
        type Value = BTreeMap<String, Pattern>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a table of keys and patterns")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
            let mut patterns = BTreeMap::new();
            while let Some((key, pattern)) = entries.next_entry()? {
                patterns.insert(key, pattern);
                check_count(patterns.len())?;
            }
            Ok(patterns)
        }
    }
    from.deserialize_map(Patterns)
}

fn check_count<E: Error>(patterns: usize) -> Result<(), E> {
    if patterns > MAX_PATTERNS {
        return Err(E::custom(format!("there are over {MAX_PATTERNS} patterns here")));
    }
    Ok(())
}

fn compile(pattern: &str, any_case: bool) -> Result<Pattern, String> {
    // Matching costs the size of the pattern times that of the text, so the size is capped.
    let regex = RegexBuilder::new(pattern).case_insensitive(any_case).size_limit(256 << 10).build();
    regex.map(Pattern).map_err(|error| match error {
        regex::Error::CompiledTooBig(_) => {
            format!("the pattern {} is too large; use smaller repeat counts, or `[a-z0-9]` for `\\w`", code(pattern))
        }
        error => {
            let error = error.to_string();
            let why = error.lines().last().unwrap_or("").trim_start_matches("error: ");
            format!("invalid pattern {}: {why}", code(pattern))
        }
    })
}

/// All that applies to one skill.
#[derive(Clone, Default)]
pub(crate) struct Policy {
    /// By rule id. A rule that is not here has its default level.
    pub levels: BTreeMap<&'static str, Level>,
    /// The rules that the command line turns on or off, whatever their level.
    pub chosen: BTreeMap<&'static str, bool>,
    pub house: House,
    pub budgets: Budgets,
}
