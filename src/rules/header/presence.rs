//! Fields that are absent, empty or too long.

use super::unknown_keys::misspelling_of;
use super::{faults, objections};
use crate::parse::strict::FaultKind;
use crate::rules::model::*;
use crate::targets::model::Complaint;
use crate::text::words::code;

pub(super) const RULES: &[Rule] = &[
    Rule {
        id: "missing-field",
        tier: Tier::Error,
        summary: "A required field is absent or empty.",
        explanation: "Every agent needs a `description`: without one it skips the skill, never offers it, or makes one \
            up from the body. Several need a `name`. `strict` also needs `version`, `author`, `license`, `tags` and `status`.",
        basis: basis::SPEC,
        example: Example::file("---\nname: demo\n---\nSort them."),
        check: Check::Text(missing),
    },
    Rule {
        id: "field-length",
        tier: Tier::Error,
        summary: "A value is longer, or shorter, than a selected target accepts.",
        explanation: "The specification allows 64 characters for `name`, 1,024 for `description` and 500 for \
            `compatibility`. Copilot counts UTF-16 units, so an emoji is two. `strict` wants a description of 10 to 200.",
        basis: basis::SPEC,
        example: Example::header("description: <1025 letters>", "description: <1024 letters>"),
        check: Check::Text(length),
    },
];

/// Whether `missing-field` speaks for this key.
pub(super) fn is_blank(skill: &Skill<'_>, key: &str) -> bool {
    matches!(key, "name" | "description")
        && skill.field(key).is_none_or(|value| value.as_str().is_some_and(|text| text.trim().is_empty()))
}

fn missing(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    faults::report(skill, sink, &[FaultKind::MissingFields]);
    if skill.targets.yaml().is_empty() || !skill.written().complete {
        return;
    }
    for key in ["name", "description"].into_iter().filter(|key| is_blank(skill, key)) {
        let objecting = skill
            .objections()
            .iter()
            .filter(|(_, objection)| objection.key == key)
            .map(|&(target, _)| target)
            .collect();
        let targets = if key == "description" { skill.targets.yaml() } else { objecting };
        if !targets.is_empty() {
            report_blank(skill, sink, key, targets);
        }
    }
    objections::report(
        skill,
        sink,
        |_, objection| objection.complaint == Complaint::Blank && !is_blank(skill, &objection.key),
        |_, problem| Problem { help: "Give it a value, or remove the key.".into(), ..problem },
    );
}

fn report_blank(skill: &Skill<'_>, sink: &mut Sink<'_>, key: &str, targets: Targets) {
    let effect = objections::consequence(skill, targets, key);
    let line = match key {
        "name" => code(&format!("name: {}", skill.folder_name())),
        _ => "a `description` that says what the skill does and when to use it".to_owned(),
    };
    let (span, problem) = match (skill.written().fields.entry(key), misspelling_of(skill, key)) {
        (Some((name, _)), _) => {
            (name.span, Problem::new(format!("`{key}` is empty.{effect}"), format!("Write {line}.")))
        }
        (None, Some(typed)) => {
            let message =
                format!("`{key}` is missing, and {} is not read in its place.{effect}", code(&skill.text[typed]));
            (
                typed,
                Problem::new(message, format!("Write `{key}`."))
                    .fix(Fix::guess("Correct the key", [Edit::replace(typed, key)])),
            )
        }
        (None, None) => {
            (skill.frame.opener, Problem::new(format!("`{key}` is missing.{effect}"), format!("Add {line}.")))
        }
    };
    sink.report(span, || problem.on(targets).about(key));
}

fn length(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    faults::report(skill, sink, &[FaultKind::DescriptionLength]);
    objections::report(
        skill,
        sink,
        |_, objection| matches!(objection.complaint, Complaint::TooLong { .. }),
        |objection, problem| {
            let Complaint::TooLong { length, max, .. } = objection.complaint else { return problem };
            let then =
                if objection.key == "name" { "give the folder the same name" } else { "move the detail into the body" };
            Problem { help: format!("Cut {} or more, and {then}.", length - max), ..problem }
        },
    );
}
