//! The recorded answers that are kept in one file for each target: those of the readers that `everywhere` adds.

use std::fs;
use std::path::Path;

use foldhash::HashMap;
use serde::Deserialize;

use super::recordings::{self, Case, DELIBERATE_ERRORS, Reading};
use super::with_linter;
use crate::parse::keys::{DISABLE_MODEL_INVOCATION, USER_INVOCABLE, before_comment, meant_boolean};
use crate::rules::Severity;
use crate::skill::Source;
use crate::targets::Targets;

#[derive(Deserialize)]
struct Answer {
    id: String,
    #[serde(flatten)]
    reading: Reading,
}

fn targets() -> Targets {
    Targets::everywhere() - Targets::agents() - Targets::untested()
}

/// A case that is newer than a target's file has no reading for that target.
pub(super) fn cases_with_every_reading() -> Vec<Case> {
    let mut cases: Vec<Case> = recordings::cases().collect();
    for id in targets().ids() {
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/recordings/by-target/{id}.jsonl"));
        let text = fs::read_to_string(file).unwrap();
        let answers = text.lines().map(|line| serde_json::from_str::<Answer>(line).unwrap());
        let mut answers: HashMap<_, _> = answers.map(|answer| (answer.id, answer.reading)).collect();
        for case in &mut cases {
            case.readings.extend(answers.remove(&case.id).map(|reading| (id.to_owned(), reading)));
        }
        assert!(answers.is_empty(), "{id} has answers to cases that are gone");
    }
    cases
}

/// Whether the reader ignored a switch, as the author typed it, that says the opposite of the default.
pub(super) fn loses_switch(case: &Case, target: &str) -> bool {
    let typed = |key: &str| {
        let value = case.text.as_ref()?.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(": "))?;
        meant_boolean(before_comment(value).trim_matches(['"', '\'']))
    };
    let reading = &case.readings[target];
    typed(DISABLE_MODEL_INVOCATION) == Some(true) && reading.model_visible == Some(true)
        || typed(USER_INVOCABLE) == Some(false) && reading.in_menu == Some(true)
}

#[test]
fn a_reader_has_an_error_exactly_if_it_skipped_or_misread() {
    // These are errors even where the reader takes the skill as it stands.
    const ALWAYS_WRONG: [&str; 3] = ["missing-field", "missing-frontmatter", "invalid-yaml"];
    // No probe shows `compatibility`, which Deep Agents cuts. Dashes glued to a description may be its text or a fence.
    const UNDECIDED: [&str; 2] = ["compat-501", "close-glued"];
    // go-yaml and libyaml take these two cases, but not all such YAML, so it stays in doubt.
    const IN_DOUBT: [&str; 2] = ["list-entry-ends-in-colon", "anchor-with-dot"];
    let mut wrong = Vec::new();
    for case in cases_with_every_reading().into_iter().filter(|case| !UNDECIDED.contains(&case.id.as_str())) {
        let Some(source) = case.text.clone().map(Source::from) else { continue };
        for target in targets().iter() {
            if case.readings.get(target.id).is_none_or(|reading| reading.loaded.is_none()) {
                continue;
            }
            let errors: Vec<_> = with_linter(&case.folder, target.into(), |linter| {
                let raised = linter.lint(&linter.skill(&source));
                raised.iter().filter(|raised| raised.severity == Severity::Error).map(|raised| raised.rule.id).collect()
            });
            let is_right = if case.fault(target.id).is_some() || loses_switch(&case, target.id) {
                !errors.is_empty()
            } else {
                let mut deliberate = DELIBERATE_ERRORS.iter().flat_map(|(_, cases)| *cases).chain(&IN_DOUBT);
                let is_deliberate = deliberate.any(|id| *id == case.kind());
                case.meant.is_none() || is_deliberate || errors.iter().all(|rule| ALWAYS_WRONG.contains(rule))
            };
            wrong.extend((!is_right).then(|| format!("{} in {}: {errors:?}", case.id, target.id)));
        }
    }
    assert_eq!(wrong, [""; 0]);
}
