//! Replays the recorded answers of the real loaders against the models.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::with_linter;
use crate::rules::Severity;
use crate::skill::Source;
use crate::targets::Targets;
use crate::text::words::same_words;

const FILES: [&str; 4] = [
    include_str!("../../tests/recordings/cases.jsonl"),
    include_str!("../../tests/recordings/disagreements.jsonl"),
    include_str!("../../tests/recordings/fields.jsonl"),
    include_str!("../../tests/recordings/invalid-yaml.jsonl"),
];

#[derive(Deserialize)]
pub(super) struct Case {
    pub id: String,
    pub folder: String,
    /// Absent if the file is not UTF-8, which is an error for every target before any model is asked.
    pub text: Option<String>,
    pub meant: Option<Reading>,
    pub readings: BTreeMap<String, Reading>,
}

#[derive(Deserialize)]
pub(super) struct Reading {
    /// `None` if the loader gave no way to tell.
    pub loaded: Option<bool>,
    name: Option<String>,
    pub description: Option<String>,
    body_empty: Option<bool>,
    pub model_visible: Option<bool>,
    pub in_menu: Option<bool>,
    #[serde(default, rename = "disable-model-invocation")]
    manual_only: bool,
}

pub(super) fn cases() -> impl Iterator<Item = Case> {
    FILES.into_iter().flat_map(str::lines).map(|line| serde_json::from_str(line).unwrap())
}

impl Case {
    /// Its id, without the line ending of a case that is recorded with both.
    pub(super) fn kind(&self) -> &str {
        self.id.strip_suffix("-lf").or(self.id.strip_suffix("-crlf")).unwrap_or(&self.id)
    }

    /// What the real loader got wrong, if anything.
    pub(super) fn fault(&self, target: &str) -> Option<&'static str> {
        let read = &self.readings[target];
        if !read.loaded? {
            return Some("skips");
        }
        let meant = self.meant.as_ref()?;
        let differs = |read: &Option<String>, meant: &Option<String>| {
            !same_words(read.as_deref().unwrap_or(""), meant.as_deref().unwrap_or(""))
        };
        let faults = [
            (meant.manual_only && read.model_visible == Some(true), "runs it"),
            (read.name.is_some() && differs(&read.name, &meant.name), "name"),
            (read.name.is_some() && differs(&read.description, &meant.description), "description"),
            (read.body_empty == Some(true) && has_body(self.text.as_ref()?), "body"),
        ];
        faults.into_iter().find(|(found, _)| *found).map(|(_, fault)| fault)
    }
}

fn has_body(text: &str) -> bool {
    let after_closer = text.split_once("\n---").and_then(|(_, rest)| rest.split_once('\n'));
    after_closer.is_some_and(|(_, body)| !body.trim().is_empty())
}

#[test]
fn each_model_reads_what_its_loader_read() {
    let mut wrong = Vec::new();
    for case in super::by_target::cases_with_every_reading() {
        let Some(source) = case.text.clone().map(Source::from) else { continue };
        for (id, theirs) in case.readings.iter().filter(|(_, reading)| reading.loaded.is_some()) {
            let target = id.parse::<Targets>().unwrap().iter().next().unwrap();
            let ours = with_linter(&case.folder, target.into(), |linter| linter.skill(&source).reading(target));
            let same = |theirs: &Option<String>, ours: Option<&str>| {
                theirs.as_ref().is_none_or(|text| same_words(text, ours.unwrap_or("")))
            };
            let agrees = match &ours {
                Err(_) => theirs.loaded == Some(false),
                Ok(ours) => {
                    theirs.loaded == Some(true)
                        && same(&theirs.name, Some(&ours.name))
                        && same(&theirs.description, ours.description.as_deref())
                        && theirs.body_empty.is_none_or(|empty| ours.body_empty == Some(empty))
                        && theirs.model_visible.is_none_or(|visible| ours.manual_only == Some(!visible))
                }
            };
            wrong.extend((!agrees).then(|| format!("{} in {id}", case.id)));
        }
    }
    assert_eq!(wrong, [""; 0]);
}

/// Each recorded pair of a case and a loader, with the rules that give that loader an error.
fn for_each_pair(mut visit: impl FnMut(&Case, &str, Vec<&'static str>)) {
    for case in cases() {
        let Some(source) = case.text.clone().map(Source::from) else { continue };
        for id in case.readings.keys() {
            let errors = with_linter(&case.folder, id.parse().unwrap(), |linter| {
                let diagnostics = linter.lint(&linter.skill(&source));
                diagnostics
                    .iter()
                    .filter(|found| found.severity == Severity::Error)
                    .map(|found| found.rule.id)
                    .collect()
            });
            visit(&case, id, errors);
        }
    }
}

#[test]
fn a_loader_that_skipped_or_misread_has_an_error() {
    let mut missed = Vec::new();
    for_each_pair(|case, id, errors| {
        if case.fault(id).is_some() && errors.is_empty() {
            missed.push(format!("{} in {id}", case.id));
        }
    });
    assert_eq!(missed, [""; 0]);
}

/// The cases in which a loader gets the recorded fields right, and an error is right all the same.
pub(super) const DELIBERATE_ERRORS: &[(&str, &[&str])] = &[
    (
        "a switch is misread, which its recording does not show",
        &[
            "ui-garbage",
            "ui-null",
            "dmi-garbage",
            "repair-with-bool-comment",
            "dmi-underscore",
            "dmi-camel",
            "dmi-in-metadata",
        ],
    ),
    ("no header can be told from the text", &["cr-only", "close-glued"]),
    ("the control character is text that most loaders drop", &["control-char", "bad-control"]),
    ("the repair makes a comment part of `model`, which the recording does not show", &["bad-coloncommentother"]),
    ("a stray line may be text or a key", &["bad-stray", "bad-strayitem", "bad-directive", "bad-wrapcolon"]),
    (
        "the model is not tested on such YAML",
        &[
            "tab-on-blank-line",
            "space-and-tab-on-blank-line",
            "question-mark-and-colon",
            "escaped-emoji",
            "line-separator",
            "mistyped-tag",
            "bad-ampcolon",
            "bad-bangcolon",
            "bad-colonanchor",
            "bad-dots",
            "bad-gluedcomment",
            "bad-q",
            "bad-tagother",
        ],
    ),
];

#[test]
fn a_loader_that_loaded_as_meant_has_no_error() {
    let deliberate: BTreeSet<_> = DELIBERATE_ERRORS.iter().flat_map(|(_, cases)| *cases).copied().collect();
    let (mut unneeded, mut false_errors) = (deliberate.clone(), Vec::new());
    for_each_pair(|case, id, errors| {
        // A skill without a description is never offered, so that is an error even if it is what was meant.
        let description = case.meant.as_ref().and_then(|meant| meant.description.as_deref()).unwrap_or("");
        let as_meant =
            !description.trim().is_empty() && case.readings[id].loaded == Some(true) && case.fault(id).is_none();
        if as_meant && !errors.is_empty() {
            unneeded.remove(case.kind());
            if !deliberate.contains(case.kind()) {
                false_errors.push(format!("{} in {id}: {}", case.id, errors.join(", ")));
            }
        }
    });
    assert_eq!((false_errors, unneeded), (Vec::new(), BTreeSet::new()));
}
