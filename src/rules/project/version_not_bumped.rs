use crate::rules::model::*;
use crate::text::paths::relative;
use crate::text::words::{code, count, quoted};

pub(super) const RULES: &[Rule] = &[Rule {
    id: "version-not-bumped",
    level: DefaultLevel::Warning,
    summary: "A plugin's content has changed, and its pinned `version` has not.",
    explanation: "Claude Code updates an installed plugin only when its version differs, so today's users never get the \
        change. A plugin without a version is updated with every commit. It is reported with `--changed-since` and \
        `--prefer-changed`, and so by the Action on a pull request. The hook does not, since one commit is not a release.",
    basis: "Public reports, and what Claude Code was seen to send after an update.",
    example: Example::tree(
        "skills/demo/SKILL.md (description: Sorts notes.)",
        "skills/demo/SKILL.md (description: Sorts notes.)\n.claude-plugin/plugin.json = {\"name\": \"kit\", \"version\": \"1.0.1\"}",
    )
    .since("skills/demo/SKILL.md\n.claude-plugin/plugin.json = {\"name\": \"kit\", \"version\": \"1.0.0\"}")
    .target("claude-code"),
    check: Check::Project(|project| project.unreleased.iter().map(diagnostic).collect()),
}];

fn diagnostic(plugin: &Unreleased) -> Diagnostic {
    let first = code(&relative(&plugin.changed[0], &plugin.root));
    let what = match plugin.changed.len() - 1 {
        0 => format!("{first} has"),
        more => format!("{first} and {} have", count(more, "more file")),
    };
    let message = format!(
        "Those who have {} installed never get this update: {what} changed, and its version is still {}.",
        code(&plugin.name),
        quoted(&plugin.version)
    );
    let help = "Raise the version, or remove it so that every commit is an update.";
    Diagnostic::new(message, help)
        .on(plugin.target)
        .about(format!("{} {}", plugin.name, plugin.version))
        .at(&plugin.file, plugin.span)
}
