//! What each target makes of a skill, for `skillcomb show`.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Serialize;

use super::escape::{self, inline};
use crate::repository::Entry;
use crate::skill::{Document, SourceError};
use crate::targets::{Target, Targets};
use crate::text::secrets::redact;
use crate::text::words::{one_line, shorten};

#[derive(Serialize)]
pub(crate) struct Readings {
    path: String,
    #[serde(serialize_with = "by_target")]
    readings: Vec<Reading>,
    /// By route, why the skill's place keeps it from loading.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub unreached: BTreeMap<String, String>,
}

#[derive(Serialize)]
struct Reading {
    #[serde(skip)]
    target: Target,
    #[serde(skip)]
    as_written: bool,
    loaded: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    from_documentation: bool,
    #[serde(flatten)]
    outcome: Outcome,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Outcome {
    Skipped {
        reason: String,
    },
    Loaded {
        name: String,
        description: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        body_empty: Option<bool>,
        #[serde(skip_serializing_if = "Option::is_none")]
        model_visible: Option<bool>,
        #[serde(skip_serializing_if = "Option::is_none")]
        untested: Option<&'static str>,
    },
}

fn by_target<S: serde::Serializer>(readings: &[Reading], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(readings.iter().map(|reading| (reading.target.id, reading)))
}

impl Readings {
    pub(crate) fn new(skill: &Document<'_>, path: String) -> Self {
        let unread = match (skill.location.entry, skill.source_error) {
            (_, Some(SourceError::TooLarge { .. })) => Some("the file is over 8 MiB, and was not read"),
            (Entry::Skill, _) => skill.over_limit().map(|_| "the frontmatter is past a limit, and was not read"),
            _ => Some("this is not a readable SKILL.md"),
        };
        let safe = |text: &str| skill.masked(redact(text).into_owned());
        let read = |target| {
            let outcome = match unread.map_or_else(|| skill.reading(target), |why| Err(why.into())) {
                Err(reason) => Outcome::Skipped { reason: skill.masked(reason.into_owned()) },
                Ok(loaded) => Outcome::Loaded {
                    name: safe(&loaded.name),
                    description: loaded
                        .description
                        .map(|text| if loaded.one_line { one_line(&safe(&text)) } else { safe(&text) }),
                    body_empty: loaded.body_empty,
                    model_visible: loaded.manual_only.map(|manual| !manual),
                    untested: loaded.doubt,
                },
            };
            let loaded = matches!(outcome, Outcome::Loaded { .. });
            let as_written = loaded && !skill.outcome().targets().contains(target);
            Reading { target, as_written, loaded, from_documentation: Targets::untested().contains(target), outcome }
        };
        Self { path, readings: skill.targets.iter().map(read).collect(), unreached: BTreeMap::new() }
    }

    /// A row for each target.
    pub(crate) fn table(&self) -> String {
        let mut table = escape::line(&self.path) + "\n";
        let width = self.readings.iter().map(|reading| reading.target.id.len()).max().unwrap_or(0);
        for reading in &self.readings {
            let row = reading.row();
            _ = writeln!(table, "  {:width$}  {:8}  {}{}", reading.target.id, row.verb, row.detail(), row.notes);
        }
        table + &self.place_notes()
    }

    fn place_notes(&self) -> String {
        let mut by_reason: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for (route, reason) in &self.unreached {
            by_reason.entry(reason).or_default().push(route);
        }
        by_reason
            .iter()
            .map(|(reason, routes)| format!("  not on {}: {}\n", routes.join(", "), inline(reason)))
            .collect()
    }

    /// As `table`, with the targets that agree on one row, and no reading printed twice running.
    pub(crate) fn merged_table(&self) -> String {
        let mut groups: Vec<(Row, Targets)> = Vec::new();
        for reading in &self.readings {
            let row = reading.row();
            match groups.iter_mut().find(|(other, _)| *other == row) {
                Some((_, targets)) => *targets |= reading.target.into(),
                None => groups.push((row, reading.target.into())),
            }
        }
        groups.sort_by(|(a, _), (b, _)| (a.verb, &a.name, &a.text).cmp(&(b.verb, &b.name, &b.text)));
        let mut table = escape::line(&self.path) + "\n";
        for alike in groups.chunk_by(|(a, _), (b, _)| (&a.name, &a.text) == (&b.name, &b.text)) {
            for (row, targets) in alike {
                _ = writeln!(table, "  {:8}  {}{}", row.verb, targets.short_ids().join(", "), row.notes);
            }
            _ = writeln!(table, "{:12}{}", "", escape::line(&alike[0].0.detail()));
        }
        table + &self.place_notes()
    }
}

/// A reading, for people.
#[derive(PartialEq)]
struct Row {
    verb: &'static str,
    name: Option<String>,
    /// The description, or why the skill is skipped.
    text: String,
    notes: String,
}

impl Reading {
    fn row(&self) -> Row {
        let mut notes = String::from(if self.from_documentation { " (by its docs)" } else { "" });
        match &self.outcome {
            Outcome::Skipped { reason } => Row { verb: "skips", name: None, text: reason.clone(), notes },
            Outcome::Loaded { name, description, body_empty, model_visible, untested } => {
                if *body_empty == Some(true) {
                    notes += " (empty body)";
                }
                if *model_visible == Some(false) {
                    notes += " (hidden from the model)";
                }
                let mut verb = if self.as_written { "loads" } else { "misreads" };
                if let Some(untested) = untested {
                    verb = "may load";
                    _ = write!(notes, " (a guess: untested on {untested})");
                }
                Row { verb, name: Some(name.clone()), text: one_line(description.as_deref().unwrap_or("")), notes }
            }
        }
    }
}

impl Row {
    fn detail(&self) -> String {
        inline(&match &self.name {
            None => self.text.clone(),
            Some(name) if self.text.is_empty() => format!("{}: (no description)", shorten(name)),
            Some(name) => format!("{}: {}", shorten(name), shorten(&self.text)),
        })
    }
}
