//! Claude Code drops a project's subagent for several things that it lets pass in a plugin.

use super::{first_refused, is_list};
use crate::parse::yaml::Node;
use crate::targets::Target;
use crate::targets::definitions::read_as_skill;
use crate::targets::model::*;

pub(crate) const IN_PLUGIN: &[Field] = &[
    Field::new("name", Wanted::Scalar).nullable(),
    Field::new("description", Wanted::Scalar).required(),
    Field::new("tools", Wanted::TextOrList).advisory(),
    Field::new("disallowedTools", Wanted::TextOrList).advisory(),
    Field::new("model", Wanted::Text).advisory(),
    Field::new("maxTurns", Wanted::Anything),
];

pub(crate) const IN_PROJECT: &[Field] = &[
    Field::new("name", Wanted::Text).present().max(256, Unit::Utf16).check(name),
    Field::new("description", Wanted::Text).present().check(not_empty),
    Field::new("tools", Wanted::TextOrList).advisory(),
    Field::new("disallowedTools", Wanted::TextOrList).advisory(),
    Field::new("model", Wanted::Text).advisory(),
    Field::new("maxTurns", Wanted::Anything),
    Field::new("mcpServers", Wanted::Anything),
    Field::new("permissionMode", Wanted::Text).advisory(),
    Field::new("hooks", Wanted::Map).nullable().inspect(broken_guard),
];

fn name(name: &str, folder: Option<&str>) -> Option<ViolationKind> {
    if let Some(colon) = name.chars().find(|c| [':', '：'].contains(c)) {
        return Some(ViolationKind::Spelling("may not contain a colon, which marks a plugin's subagent", Some(colon)));
    }
    let hyphen = name.starts_with('-').then_some(ViolationKind::Spelling("may not start with a hyphen", Some('-')));
    hyphen.or_else(|| not_empty(name, folder))
}

/// It will not run a subagent without a hook that could have denied it a tool. Other hooks are only left out.
fn broken_guard(hooks: &Node) -> Option<Objection> {
    let is_handler = |handler: &Node| match handler.get("type").and_then(Node::as_str) {
        Some("command") => handler.get("command").is_some(),
        other => other.is_some(),
    };
    let is_group = |group: &Node| group.get("hooks").is_some_and(|it| is_list(it) && it.items().iter().all(is_handler));
    let is_broken = |event: &str, groups: &Node| {
        matches!(event, "PreToolUse" | "PermissionRequest") && !(is_list(groups) && groups.items().iter().all(is_group))
    };
    let help = "Write a list whose entries each have `hooks`: a list of handlers with a `type` and a `command`.";
    first_refused(hooks, is_broken, "has a malformed entry for this event", help)
}

/// Without a description of its own, it gets a stock one.
pub(crate) fn read(format: &YamlFormat, input: &Input<'_>) -> Reading {
    let loaded = read_as_skill(Target::ClaudeCode, format, input)?;
    let written = loaded.header.as_ref().and_then(|header| header.root.get("description")?.as_str());
    let description = loaded.description.clone().filter(|_| written.is_some_and(|text| !text.trim().is_empty()));
    Ok(Loaded { description, manual_only: None, in_menu: None, ..loaded })
}

pub(crate) fn read_in_project(format: &YamlFormat, input: &Input<'_>) -> Reading {
    let loaded = read(format, input)?;
    let header = loaded.header.clone().ok_or("the file has no valid frontmatter")?;
    format.admit(&header.root, input)?;
    let blank = || header.root.get("description")?.text().cloned();
    Ok(Loaded { description: loaded.description.clone().or_else(blank), ..loaded })
}
