//! The text of a new skill, for `skillcomb new`. Nothing here checks it: the caller runs the linter on the result.

mod sample;

use std::fmt::Write;
use std::time::{SystemTime, UNIX_EPOCH};

use crate::policy::{Heading, House};
use crate::targets::{Target, Targets};

pub(crate) const PLACEHOLDER_DESCRIPTION: &str = "Describe what this skill does, and when to use it.";
const REGISTRY_KEYS: [&str; 5] = ["version", "author", "license", "tags", "status"];

pub(crate) struct Scaffold<'a> {
    pub name: &'a str,
    pub targets: Targets,
    pub house: &'a House,
    /// The value that most of the repository's skills have for a key.
    pub usual: &'a dyn Fn(&str) -> Option<String>,
}

impl Scaffold<'_> {
    /// The header's keys, as dotted paths.
    pub(crate) fn keys(&self) -> Vec<&str> {
        let mut wanted = vec!["name", "description"];
        if self.targets.contains(Target::Strict) {
            wanted.extend(REGISTRY_KEYS);
        }
        wanted.extend(self.house.required_keys.iter().map(String::as_str));
        let has_children = |key: &str| wanted.iter().any(|other| other.starts_with(&format!("{key}.")));
        let mut keys = Vec::new();
        for &key in wanted.iter().filter(|key| !has_children(key)) {
            // It must be a mapping, and an empty one counts as missing.
            let key = if key == "metadata" { "metadata.version" } else { key };
            if !keys.contains(&key) {
                keys.push(key);
            }
        }
        // The children of one mapping must be neighbours.
        keys.sort_by_key(|key| key.contains('.').then_some(*key));
        keys
    }

    pub(crate) fn text(&self) -> String {
        let mut text = "---\n".to_owned();
        let mut open: Vec<&str> = Vec::new();
        for key in self.keys() {
            let mut parents: Vec<_> = key.split('.').collect();
            let last = parents.pop().unwrap_or(key);
            let shared = open.iter().zip(&parents).take_while(|(a, b)| a == b).count();
            for (depth, parent) in parents.iter().enumerate().skip(shared) {
                _ = writeln!(text, "{}{parent}:", "  ".repeat(depth));
            }
            _ = writeln!(text, "{}{last}:{}", "  ".repeat(parents.len()), spell(key, &self.value(key)));
            open = parents;
        }
        _ = writeln!(text, "---\n\n# {}\n\nWrite the instructions here.", self.name);
        for heading in &self.house.required_headings {
            let words = match heading {
                Heading::Words(words) => words.clone(),
                Heading::Pattern(pattern) => sample::matching(pattern.0.as_str()).unwrap_or_default(),
            };
            _ = writeln!(text, "\n## {}\n\nWrite this section.", words.trim_start_matches('#').trim());
        }
        text
    }

    /// The first candidate that the house rules accept, or else the plainest.
    fn value(&self, key: &str) -> String {
        let plainest = self.placeholder(key);
        let (allowed, pattern) = (self.house.allowed_values.get(key), self.house.patterns.get(key));
        if key == "name" || allowed.is_none() && pattern.is_none() {
            return plainest;
        }
        let mut candidates = vec![plainest.clone()];
        candidates.extend(allowed.into_iter().flatten().cloned());
        if let Some(sample) = pattern.and_then(|pattern| sample::matching(pattern.0.as_str())) {
            let (start, end) = (sample.trim_end(), sample.trim_start());
            candidates.extend([format!("{start} {plainest}"), format!("{plainest} {end}")]);
            if key != "description" {
                candidates.insert(1, sample.clone());
            }
            candidates.push(sample);
        }
        candidates.extend((self.usual)(key));
        let fits = |value: &String| {
            allowed.is_none_or(|allowed| allowed.contains(value)) && pattern.is_none_or(|it| it.0.is_match(value))
        };
        candidates.into_iter().find(fits).unwrap_or(plainest)
    }

    fn placeholder(&self, key: &str) -> String {
        let fixed = match key.strip_prefix("metadata.").unwrap_or(key) {
            "name" | "tags" => self.name,
            "description" => PLACEHOLDER_DESCRIPTION,
            "version" => "0.1.0",
            "status" => "beta",
            "license" => return (self.usual)(key).unwrap_or("MIT".to_owned()),
            "author" => return (self.usual)(key).unwrap_or("unknown".to_owned()),
            "created" | "updated" => return today(),
            "disable-model-invocation" | "alwaysApply" | "always_apply" => "false",
            "user-invocable" => "true",
            "allowed-tools" => "Read",
            "globs" => "**/SKILL.md",
            _ => "unknown",
        };
        fixed.to_owned()
    }
}

/// What follows the key's colon, in a form that YAML and both line-based parsers read alike.
fn spell(key: &str, value: &str) -> String {
    const NOT_TEXT: [&str; 9] = ["true", "false", "yes", "no", "on", "off", "y", "n", "null"];
    let is_boolean = key != "name" && !key.contains('.') && matches!(value, "true" | "false");
    let is_word = value.starts_with(char::is_alphabetic) && !NOT_TEXT.contains(&value.to_lowercase().as_str());
    let is_version = value.starts_with(|c: char| c.is_ascii_digit()) && value.matches('.').count() == 2;
    let is_tame = value.chars().all(|c| c.is_alphanumeric() || " .,_-/".contains(c));
    let scalar = if is_boolean || is_tame && (is_word || is_version) {
        value.to_owned()
    } else if value.contains(['"', '\\']) {
        format!("'{}'", value.replace('\'', "''"))
    } else {
        format!("\"{value}\"")
    };
    match key {
        "tags" => format!(" [{value}]"),
        "globs" => format!("\n  - {scalar}"),
        _ => format!(" {scalar}"),
    }
}

/// In UTC, as `YYYY-MM-DD`.
fn today() -> String {
    date(SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_secs() / 86_400))
}

fn date(mut days: u64) -> String {
    let (mut year, mut month) = (1970, 1);
    loop {
        let length = match month {
            2 => 28 + u64::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        if days < length {
            return format!("{year}-{month:02}-{:02}", days + 1);
        }
        days -= length;
        (year, month) = if month == 12 { (year + 1, 1) } else { (year, month + 1) };
    }
}

#[test]
fn dates_count_leap_days() {
    assert_eq!([0, 11_016, 20_453].map(date), ["1970-01-01", "2000-02-29", "2025-12-31"]);
}
