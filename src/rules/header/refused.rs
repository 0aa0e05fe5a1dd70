use super::support::violations;
use crate::rules::model::*;
use crate::targets::model::{FieldViolation, ViolationKind};

pub(super) const RULES: &[Rule] = &[Rule {
    id: "refused-field",
    level: DefaultLevel::Error,
    summary: "A selected agent has a rule of its own for this field, and the field breaks it.",
    explanation: "`gh skill publish` refuses a key under `metadata` that starts with `github-`. Hermes hides a skill whose \
        `platforms` names no operating system. Qwen Code skips one whose `paths` leave the project, and Agent Framework one \
        with a key such as `License`.",
    basis: basis::LOADERS,
    example: Example::header("metadata:\n  github-repo: docs", "metadata:\n  repo: docs").target("gh-skill"),
    check: Check::Text(check),
}];

fn check(skill: &Document<'_>, context: &mut LintContext<'_>) {
    let is_refused = |_, violation: &FieldViolation| matches!(violation.kind, ViolationKind::Refused { .. });
    violations::report(skill, context, is_refused, |violation, diagnostic| match violation.kind {
        ViolationKind::Refused { help, .. } => Diagnostic { help: help.into(), ..diagnostic },
        _ => diagnostic,
    });
}
