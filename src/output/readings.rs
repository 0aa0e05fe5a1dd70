//! What each target makes of a skill, for `skillcomb show`.

use std::fmt::Write;

use serde::Serialize;

use super::escape::{self, inline};
use crate::discover::Entry;
use crate::skill::{Skill, SourceError};
use crate::targets::Target;
use crate::text::secrets::redact;
use crate::text::words::{one_line, shorten};

#[derive(Serialize)]
pub(crate) struct Readings {
    path: String,
    #[serde(serialize_with = "by_target")]
    readings: Vec<Reading>,
}

#[derive(Serialize)]
struct Reading {
    #[serde(skip)]
    target: Target,
    #[serde(skip)]
    as_written: bool,
    loaded: bool,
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
    },
}

fn by_target<S: serde::Serializer>(readings: &[Reading], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(readings.iter().map(|reading| (reading.target.id, reading)))
}

impl Readings {
    pub(crate) fn new(skill: &Skill<'_>, path: String) -> Self {
        let unread = match (skill.location.entry, skill.source_error) {
            (_, Some(SourceError::TooLarge { .. })) => Some("the file is over 8 MiB, and was not read"),
            (Entry::Skill, _) => skill.over_limit().map(|_| "the header is past a limit, and was not read"),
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
                },
            };
            let loaded = matches!(outcome, Outcome::Loaded { .. });
            Reading { target, as_written: loaded && !skill.outcome().targets().contains(target), loaded, outcome }
        };
        Self { path, readings: skill.targets.iter().map(read).collect() }
    }

    pub(crate) fn table(&self) -> String {
        let mut table = escape::line(&self.path) + "\n";
        let width = self.readings.iter().map(|reading| reading.target.id.len()).max().unwrap_or(0);
        for reading in &self.readings {
            let (verb, detail) = match &reading.outcome {
                Outcome::Skipped { reason } => ("skips", reason.clone()),
                Outcome::Loaded { name, description, body_empty, model_visible } => {
                    let description = description.as_deref().map(str::trim).filter(|text| !text.is_empty());
                    let notes = [
                        (*body_empty == Some(true), " (empty body)"),
                        (*model_visible == Some(false), " (hidden from the model)"),
                    ];
                    let notes: String = notes.iter().filter(|(applies, _)| *applies).map(|(_, note)| *note).collect();
                    let detail =
                        format!("{}: {}{notes}", shorten(name), shorten(description.unwrap_or("(no description)")));
                    (if reading.as_written { "loads" } else { "misreads" }, detail)
                }
            };
            _ = writeln!(table, "  {:width$}  {verb:8}  {}", reading.target.id, inline(&detail));
        }
        table
    }
}
