//! Fields that are absent, empty or too long.

use super::support::fields::{is_blank, missed_by, misspelling_of, usable_folder};
use super::support::{faults, violations};
use crate::parse::strict::FaultKind;
use crate::parse::yaml;
use crate::rules::model::*;
use crate::targets::model::ViolationKind;
use crate::text::newline;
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
    faults::report_with(skill, context, &[FaultKind::MissingFields], |fault| {
        add_name(skill).filter(|_| fault.key == "name" && misspelling_of(skill, "name").is_none())
    });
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

fn report_blank(skill: &Document<'_>, context: &mut LintContext<'_>, key: &str, mut targets: Targets) {
    let line = match key {
        "name" => code(&format!("name: {}", skill.folder_name())),
        _ => "a `description` that says what the skill does and when to use it".to_owned(),
    };
    let fix = if key == "name" { add_name(skill) } else { None };
    let (span, cause, help, fix) = match (skill.intended().fields.entry(key), misspelling_of(skill, key)) {
        (Some((name, _)), _) => (name.span, format!("`{key}` is empty"), format!("Write {line}."), fix),
        (None, Some(typed)) => (
            typed,
            format!("`{key}` is missing, and {} is not read in its place", code(&skill.text[typed])),
            format!("Write `{key}`."),
            Some(Fix::unsafe_edits("Correct the key", [Edit::replace(typed, key)])),
        ),
        (None, None) => (skill.frame.opener, format!("`{key}` is missing"), format!("Add {line}."), fix),
    };
    if skill.kind == FileKind::Subagent && key == "description" {
        let losing = skill.outcome_if_repaired().on(targets).targets();
        if losing.is_empty() {
            let message = format!("{} cannot tell when to use this subagent: {cause}.", targets.subject());
            let diagnostic = Diagnostic::new(message, help).on(targets).about(key);
            return context.report(span, || diagnostic.warning_if(true));
        }
        targets = losing;
    }
    let message = violations::loss(skill, targets, key, cause);
    context.report(span, || Diagnostic::new(message, help).on(targets).about(key).fix(fix));
}

/// The agents that do without `name` use the folder's. It is unsafe all the same, since the others then gain a skill.
fn add_name(skill: &Document<'_>) -> Option<Fix> {
    let entry = format!("name: {}", yaml::write_scalar(usable_folder(skill)?));
    let edit = match skill.intended().fields.entry("name") {
        None => Edit::insert(skill.frame.header?.start, entry + newline(skill.text)),
        Some((key, value)) if value.span.len() > 0 => Edit::replace(key.span.union(value.span), entry),
        Some((key, _)) => {
            let colon = key.span.end + skill.text[key.span.end..].find(':')?;
            Edit::replace(Span::new(key.span.start, colon + 1), entry)
        }
    };
    Some(Fix::unsafe_edits("Add the `name`", [edit]))
}

const FIELD_LENGTH: Rule = Rule {
    id: "field-length",
    level: DefaultLevel::Error,
    summary: "A value is longer, or shorter, than a selected agent accepts.",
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
            let then = match (&*violation.key, skill.kind) {
                ("name", FileKind::Skill) => ", and give the folder the same name",
                ("name", _) => "",
                _ => ", and move the detail into the body",
            };
            Diagnostic { help: format!("Cut {} or more{then}.", length - max), ..diagnostic }.detail(length)
        },
    );
}
