//! The `agents/openai.yaml` beside a SKILL.md, which only Codex reads.

use crate::rules::model::*;
use crate::skill::OPENAI_YAML;

pub(super) const RULES: &[Rule] = &[Rule {
    id: "invalid-openai-yaml",
    level: DefaultLevel::Error,
    summary: "Codex cannot read a skill's `agents/openai.yaml`, and ignores all of it.",
    explanation: "The skill still loads, without its policy: one that was to run only when asked for is offered to the \
        model. If the file has no `policy`, only the skill's looks and tools are lost, and this is a warning.",
    basis: "Codex's source, and what it was seen to list.",
    example: Example::tree(
        ".agents/skills/demo/SKILL.md\n.agents/skills/demo/agents/openai.yaml = policy: {allow_implicit_invocation: \"no\"}",
        ".agents/skills/demo/SKILL.md\n.agents/skills/demo/agents/openai.yaml = policy: {products: [codex]}",
    ),
    check: Check::File(&[FileKind::Bundled], check),
}];

fn check(file: &SourceFile<'_>, context: &mut LintContext<'_>) {
    let targets = file.targets.filter(|target| target.discovery.reads_openai_yaml);
    if targets.is_empty() || file.bundle().file(OPENAI_YAML).is_none_or(|own| own.path != *file.path) {
        return;
    }
    let Some(yaml) = file.openai_yaml() else { return };
    let Some((span, what, help)) =
        yaml.fault.as_ref().filter(|(span, ..)| file.text.get(span.start..span.end).is_some())
    else {
        return;
    };
    let with_policy = if yaml.loses_policy() { ", and with it the policy" } else { "" };
    let message = format!("{} the file{with_policy}: {what}.", targets.doing("ignore"));
    context.report(*span, || Diagnostic::new(message, *help).on(targets).warning_if(!yaml.loses_policy()));
}
