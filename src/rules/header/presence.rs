//! Fields that are absent, empty or too long.

use super::support::fields::{is_blank, missed_by, misspelling_of};
use super::support::{faults, violations};
use crate::parse::strict::FaultKind;
use crate::rules::model::*;
use crate::targets::model::ViolationKind;
use crate::text::words::code;

pub(super) const RULES: &[Rule] = &[MISSING_FIELD, FIELD_LENGTH];

const MISSING_FIELD: Rule = Rule {
    id: "missing-field",
    level: DefaultLevel::Error,
    summary: "A required field is absent or empty.",
    explanation: "Every agent needs a `description`: without one it skips the skill, never offers it, or makes one \
        up from the body. Several need a `name`. `strict` also needs `version`, `author`, `license`, `tags` and `status`.",
    basis: basis::SPEC,
    example: Example::file("---\nname: demo\n---\nSort them."),
    check: Check::Document(FileKind::DEFINITIONS, missing),
};

fn missing(skill: &Document<'_>, context: &mut LintContext<'_>) {
    faults::report(skill, context, &[FaultKind::MissingFields]);
    if skill.targets.yaml().is_empty() || !skill.intended().complete {
        return;
    }
    for key in ["name", "description"] {
        let targets = missed_by(skill, key);
        if !targets.is_empty() {
            report_blank(skill, context, key, targets);
        }
    }
    violations::report(
        skill,
        context,
        |_, violation| violation.kind == ViolationKind::Blank && !is_blank(skill, &violation.key),
        |_, diagnostic| Diagnostic { help: "Give it a value, or remove the key.".into(), ..diagnostic },
    );
}

fn report_blank(skill: &Document<'_>, context: &mut LintContext<'_>, key: &str, targets: Targets) {
    let effect = violations::consequence(skill, targets, key);
    let line = match key {
        "name" => code(&format!("name: {}", skill.folder_name())),
        _ => "a `description` that says what the skill does and when to use it".to_owned(),
    };
    let (span, diagnostic) = match (skill.intended().fields.entry(key), misspelling_of(skill, key)) {
        (Some((name, _)), _) => {
            (name.span, Diagnostic::new(format!("`{key}` is empty.{effect}"), format!("Write {line}.")))
        }
        (None, Some(typed)) => {
            let message =
                format!("`{key}` is missing, and {} is not read in its place.{effect}", code(&skill.text[typed]));
            (
                typed,
                Diagnostic::new(message, format!("Write `{key}`."))
                    .fix(Fix::unsafe_edits("Correct the key", [Edit::replace(typed, key)])),
            )
        }
        (None, None) => {
            (skill.frame.opener, Diagnostic::new(format!("`{key}` is missing.{effect}"), format!("Add {line}.")))
        }
    };
    context.report(span, || diagnostic.on(targets).about(key));
}

const FIELD_LENGTH: Rule = Rule {
    id: "field-length",
    level: DefaultLevel::Error,
    summary: "A value is longer, or shorter, than a selected target accepts.",
    explanation: "The specification allows 64 characters for `name`, 1,024 for `description` and 500 for \
        `compatibility`. Copilot counts UTF-16 units, so an emoji is two. `strict` wants a description of 10 to 200.",
    basis: basis::SPEC,
    example: Example::header("description: <1025 letters>", "description: <1024 letters>"),
    check: Check::Document(FileKind::DEFINITIONS, length),
};

fn length(skill: &Document<'_>, context: &mut LintContext<'_>) {
    faults::report(skill, context, &[FaultKind::DescriptionLength]);
    violations::report(
        skill,
        context,
        |_, violation| matches!(violation.kind, ViolationKind::TooLong { .. }),
        |violation, diagnostic| {
            let ViolationKind::TooLong { length, max, .. } = violation.kind else { return diagnostic };
            let then =
                if violation.key == "name" { "give the folder the same name" } else { "move the detail into the body" };
            Diagnostic { help: format!("Cut {} or more, and {then}.", length - max), ..diagnostic }.detail(length)
        },
    );
}
