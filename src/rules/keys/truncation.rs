use std::path::Path;

use crate::discover::Lookup;
use crate::rules::model::*;
use crate::text::{floor_boundary, line_at};

/// Of the whole file, header included.
const LIMIT: usize = 8000;

pub(super) const RULES: &[Rule] = &[Rule {
    id: "body-truncated",
    level: DefaultLevel::Error,
    summary: "Codex sends only the first 8,000 bytes of a skill in an Agent Plugins package.",
    explanation: "It does so when the plugin's root `plugin.json` has the agent-plugins.org `$schema`. This is an error \
        where the repository has a marketplace or manifest for Codex, and a warning otherwise.",
    basis: basis::INVOKED,
    example: Example::body("<8000 letters>", "<7000 letters>")
        .files(&["../../plugin.json = {\"$schema\": \"https://agent-plugins.org/schemas/1.0.0/plugin.schema.json\", \"name\": \"kit\"}"])
        .target("codex"),
    check: Check::Text(check),
}];

fn check(skill: &Document<'_>, context: &mut LintContext<'_>) {
    let targets = skill.targets & Target::Codex.into();
    if skill.text.trim_end().len() <= LIMIT || targets.is_empty() {
        return;
    }
    let root = &skill.location.root;
    // Under that schema Codex reads `skills/*`, and nothing else.
    let skills = skill.location.folder().parent().filter(|folder| folder.ends_with("skills"));
    let Some(plugin) = skills.and_then(Path::parent).filter(|plugin| plugin.starts_with(root)) else { return };
    let Some(manifest) = skill.tree.json(root, plugin, "plugin.json") else { return };
    if !manifest["$schema"].as_str().is_some_and(|schema| schema.starts_with("https://agent-plugins.org/")) {
        return;
    }
    let has = |folder, path| skill.tree.lookup(root, folder, path) == Lookup::Found;
    let mut above = plugin.ancestors().take_while(|folder| folder.starts_with(root));
    let is_offered =
        has(plugin, ".codex-plugin") || above.any(|folder| has(folder, ".agents/plugins/marketplace.json"));
    context.report(line_at(skill.text, floor_boundary(skill.text, LIMIT)).span(), || {
        let message = "Codex cuts the skill here, at 8,000 bytes, since plugin.json has the Agent Plugins `$schema`.";
        let help = "Move the detail into files that the skill links to, or remove `$schema`.";
        Diagnostic::new(message, help).on(targets).warning_if(!is_offered).about("")
    });
}
