//! Who may start a skill.

use crate::fs::{Content, FileChange};
use crate::parse::keys::{DISABLE_MODEL_INVOCATION, USER_INVOCABLE, meant_boolean};
use crate::repository::Lookup;
use crate::rules::model::*;
use crate::skill::OPENAI_YAML;
use crate::text::newline;
use crate::text::paths::normalize;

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
    summary: "One selected agent offers the skill to its model, and the frontmatter or another agent says not to.",
    explanation: "Codex ignores `disable-model-invocation`. It reads `policy.allow_implicit_invocation: false` from \
        `agents/openai.yaml` in the skill's folder. Gemini and OpenCode have \
        no such switch, which is reported only if no selected agent has one.",
    basis: basis::INVOKED,
    example: Example::header("disable-model-invocation: true", "user-invocable: true"),
    check: Check::Text(mismatch),
};

fn mismatch(skill: &Document<'_>, context: &mut LintContext<'_>) {
    let codex = skill.targets.only(Target::Codex);
    let yaml = codex.and_then(|_| skill.openai_yaml()).unwrap_or_default();
    let is_manual = flag(skill, DISABLE_MODEL_INVOCATION) == Some(true);
    // `invalid-openai-yaml` reports a policy that is lost, and `uninvocable-skill` a skill that nobody may start.
    if is_manual == yaml.is_manual_only()
        || yaml.loses_manual_only()
        || is_manual && flag(skill, USER_INVOCABLE) == Some(false)
    {
        return;
    }
    let obeying = acting_on(skill, DISABLE_MODEL_INVOCATION);
    let switchless = skill.targets & Targets::of(&[Target::Gemini, Target::OpenCode]);
    let (span, diagnostic) = match codex {
        Some(codex) if !is_manual && !obeying.is_empty() => {
            let message =
                format!("{} the model run this skill: `{OPENAI_YAML}` hides it in Codex alone.", obeying.doing("let"));
            let help =
                format!("Remove `allow_implicit_invocation` there, or add `{DISABLE_MODEL_INVOCATION}: true` here.");
            (skill.name_span(), Diagnostic::new(message, help).on(codex))
        }
        Some(codex) if is_manual => {
            let help =
                format!("Add `policy: {{allow_implicit_invocation: false}}` to `{OPENAI_YAML}` in the skill's folder.");
            let diagnostic = Diagnostic::new("Codex ignores this key, so its model may still run the skill.", help);
            (key_span(skill, DISABLE_MODEL_INVOCATION), diagnostic.on(codex).fix(add_policy_file(skill)))
        }
        None if obeying.is_empty() && !switchless.is_empty() => {
            let message = format!("{} this key, so the model may still run the skill.", switchless.doing("ignore"));
            let help = "Say in the description that it is only for an explicit request, or make it a command.";
            (key_span(skill, DISABLE_MODEL_INVOCATION), Diagnostic::new(message, help).on(switchless))
        }
        _ => return,
    };
    context.report(span, || diagnostic.about(""));
}

/// Creates the file. One that exists is the author's, and is left for them to add to.
fn add_policy_file(skill: &Document<'_>) -> Option<Fix> {
    let folder = skill.location.folder();
    let is_absent = matches!(skill.tree.lookup(&skill.location.root, folder, OPENAI_YAML), Lookup::Missing { .. });
    let text = "policy:\n  allow_implicit_invocation: false\n".replace('\n', newline(skill.text));
    let file = FileChange {
        file: normalize(&folder.join(OPENAI_YAML)).into(),
        old: Content::Absent,
        new: Content::text(&text),
    };
    is_absent.then(|| Fix { files: vec![file], ..Fix::safe_edits("Add Codex's policy file", []) })
}
