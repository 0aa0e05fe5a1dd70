//! The settings that rules take from the config file.

use std::collections::BTreeMap;

use regex::{Regex, RegexBuilder};

use serde::Deserialize;

/// What a rule's findings count as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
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
    /// Headings that every body must have, at any level and in any letter case.
    pub required_headings: Vec<String>,
    /// For each key, a regular expression that its value, or each of its items, must match.
    #[cfg_attr(test, schemars(with = "BTreeMap<String, String>"))]
    pub patterns: BTreeMap<String, Pattern>,
    /// For each key, the values that it, or each of its items, may have.
    pub allowed_values: BTreeMap<String, Vec<String>>,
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

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Pattern(pub Regex);

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(pattern: String) -> Result<Self, String> {
        // Matching costs the size of the pattern times that of the text, so the size is capped.
        RegexBuilder::new(&pattern).size_limit(256 << 10).build().map(Self).map_err(|error| match error {
            regex::Error::CompiledTooBig(_) => {
                "this pattern is too large; use smaller repeat counts, or `[a-z0-9]` for `\\w`".to_owned()
            }
            error => format!(
                "invalid pattern: {}",
                error.to_string().lines().last().unwrap_or("").trim_start_matches("error: ")
            ),
        })
    }
}

/// All that applies to one skill.
#[derive(Clone, Default)]
pub(crate) struct Policy {
    /// By rule id. A rule that is not here has its default level.
    pub levels: BTreeMap<&'static str, Level>,
    pub house: House,
    pub budgets: Budgets,
}
