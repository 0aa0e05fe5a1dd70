//! Who may start a skill.

use crate::parse::keys::{DISABLE_MODEL_INVOCATION, USER_INVOCABLE, meant_boolean};
use crate::parse::yaml::{self, Schema, Type};
use crate::rules::model::*;
use crate::text::BOM;

const POLICY_FILE: &str = "agents/openai.yaml";
const POLICY_KEY: &str = "policy.allow_implicit_invocation";

pub(super) const RULES: &[Rule] = &[UNINVOCABLE, MISMATCH];

fn flag(skill: &Document<'_>, key: &str) -> Option<bool> {
    skill.field_text(key).and_then(meant_boolean)
}

fn key_span(skill: &Document<'_>, key: &str) -> Span {
    skill.intended().fields.entry(key).map_or(skill.frame.opener, |(key, value)| key.span.union(value.span))
}

/// The selected targets that act on `key`.
fn acting_on(skill: &Document<'_>, key: &str) -> Targets {
    let reads =
        |target: Target| skill.format(target).is_some_and(|format| format.fields.iter().any(|field| field.key == key));
    (skill.targets & Targets::loaders()).filter(reads)
}

const UNINVOCABLE: Rule = Rule {
    id: "uninvocable-skill",
    level: DefaultLevel::Error,
    summary: "Neither the model nor the user may start the skill.",
    explanation: "With `disable-model-invocation: true` and `user-invocable: false`, the user is told to ask the model, \
        and the model is told to ask the user.",
    basis: basis::INVOKED,
    example: Example::header("disable-model-invocation: true\nuser-invocable: false", "user-invocable: false")
        .target("claude-code"),
    check: Check::Document(&[FileKind::Skill, FileKind::Command], uninvocable),
};

fn uninvocable(skill: &Document<'_>, context: &mut LintContext<'_>) {
    if flag(skill, DISABLE_MODEL_INVOCATION) != Some(true) || flag(skill, USER_INVOCABLE) != Some(false) {
        return;
    }
    let targets = acting_on(skill, DISABLE_MODEL_INVOCATION) & acting_on(skill, USER_INVOCABLE);
    if !targets.is_empty() {
        context.report(key_span(skill, USER_INVOCABLE), || {
            let message = format!("With `{DISABLE_MODEL_INVOCATION}` too, {} nobody start this.", targets.doing("let"));
            Diagnostic::new(message, "Remove one of the two keys.").on(targets).about("")
        });
    }
}

const MISMATCH: Rule = Rule {
    id: "invocation-mismatch",
    level: DefaultLevel::Warning,
    summary: "One selected agent offers the skill to its model, and the header or another agent says not to.",
    explanation: "Codex ignores `disable-model-invocation`. It reads `policy.allow_implicit_invocation: false` from \
        `agents/openai.yaml` in the skill's folder. Gemini and OpenCode have \
        no such switch, which is reported only if no selected agent has one.",
    basis: basis::INVOKED,
    example: Example::header("disable-model-invocation: true", "user-invocable: true"),
    check: Check::Text(mismatch),
};

fn mismatch(skill: &Document<'_>, context: &mut LintContext<'_>) {
    let codex = skill.targets & Target::Codex.into();
    let policy = if codex.is_empty() { Policy::Absent } else { Policy::of(skill) };
    let is_manual = flag(skill, DISABLE_MODEL_INVOCATION) == Some(true);
    if !is_manual && policy != Policy::ManualOnly || flag(skill, USER_INVOCABLE) == Some(false) && is_manual {
        return;
    }
    let obeying = acting_on(skill, DISABLE_MODEL_INVOCATION);
    let switchless = skill.targets & Targets::of(&[Target::Gemini, Target::OpenCode]);
    let (span, targets, message, help) = match policy {
        Policy::ManualOnly if is_manual || obeying.is_empty() => return,
        Policy::ManualOnly => (
            skill.name_span(),
            codex,
            format!("`{POLICY_FILE}` hides this skill from the model in Codex alone."),
            format!("Remove `allow_implicit_invocation` there, or add `{DISABLE_MODEL_INVOCATION}: true` here."),
        ),
        // `invalid-openai-yaml` says that the policy is lost.
        Policy::Invalid => return,
        Policy::Absent if !codex.is_empty() => (
            key_span(skill, DISABLE_MODEL_INVOCATION),
            codex,
            "Codex ignores this key, so its model may still run the skill.".to_owned(),
            format!("Add `policy: {{allow_implicit_invocation: false}}` to `{POLICY_FILE}` in the skill's folder."),
        ),
        Policy::Absent if obeying.is_empty() && !switchless.is_empty() => (
            key_span(skill, DISABLE_MODEL_INVOCATION),
            switchless,
            format!("{} this key, so the model may still run the skill.", switchless.doing("ignore")),
            "Say in the description that it is only for an explicit request, or make it a command.".to_owned(),
        ),
        Policy::Absent => return,
    };
    context.report(span, || Diagnostic::new(message, help).on(targets).about(""));
}

/// What `agents/openai.yaml` tells Codex.
#[derive(PartialEq, Eq)]
enum Policy {
    /// Nothing, so the model may start the skill.
    Absent,
    Invalid,
    ManualOnly,
}

impl Policy {
    fn of(skill: &Document<'_>) -> Self {
        let Some(source) = skill.bundle().file(POLICY_FILE).and_then(|file| file.source(skill.tree)) else {
            return Self::Absent;
        };
        if !source.text.contains("allow_implicit_invocation") || source.text.len() > crate::parse::MAX_HEADER_BYTES {
            return Self::Absent;
        }
        let Ok(document) = yaml::parse(source.text.trim_start_matches(BOM)) else { return Self::Invalid };
        match document.root.get(POLICY_KEY) {
            None => Self::Absent,
            Some(value) if value.kind(Schema::Core) != Type::Boolean => Self::Invalid,
            Some(value) if value.is_true() => Self::Absent,
            Some(_) => Self::ManualOnly,
        }
    }
}
