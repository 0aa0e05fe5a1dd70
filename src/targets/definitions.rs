//! How agents read subagents and commands. Each uses the fences and the YAML library of its skills, with other keys.

use super::Target;
use super::model::*;
use crate::parse::keys::{DISABLE_MODEL_INVOCATION, USER_INVOCABLE};
use crate::parse::yaml::{Node, Schema};
use crate::text::words::code;
use crate::text::{BOM, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Definition {
    Subagent,
    Command,
}

/// A project's folder of definitions. The first target owns it, and the others read it too.
pub(crate) const PROJECT_FOLDERS: &[(&str, Definition, &[Target])] = &[
    (".claude/agents", Definition::Subagent, &[Target::ClaudeCode, Target::Copilot]),
    (".claude/commands", Definition::Command, &[Target::ClaudeCode, Target::Copilot]),
    (".github/agents", Definition::Subagent, &[Target::Copilot]),
    (".gemini/agents", Definition::Subagent, &[Target::Gemini]),
    (".opencode/agent", Definition::Subagent, &[Target::OpenCode]),
    (".opencode/agents", Definition::Subagent, &[Target::OpenCode]),
    (".opencode/command", Definition::Command, &[Target::OpenCode]),
    (".opencode/commands", Definition::Command, &[Target::OpenCode]),
];

type Read = fn(&YamlFormat, &Input<'_>) -> Reading;

impl Definition {
    /// `None` if `target` has no such files. Claude Code is stricter `in_project` than in a plugin.
    pub(crate) fn format(self, target: Target, in_project: bool) -> Option<YamlFormat> {
        let skills = target.model().yaml()?;
        let (fields, read): (&[Field], Read) = match (self, target) {
            (Self::Subagent, Target::ClaudeCode) if in_project => {
                (CLAUDE_PROJECT_SUBAGENT, read_claude_project_subagent)
            }
            (Self::Subagent, Target::ClaudeCode) => (CLAUDE_PLUGIN_SUBAGENT, read_claude_subagent),
            (Self::Command, Target::ClaudeCode) => (CLAUDE_COMMAND, skills.read),
            (Self::Subagent, Target::Copilot) => (COPILOT_SUBAGENT, YamlFormat::read_plainly),
            (Self::Command, Target::Copilot) => (COPILOT_COMMAND, read_copilot_command),
            (Self::Subagent, Target::Gemini) => (GEMINI_SUBAGENT, read_gemini_subagent),
            (Self::Subagent, Target::OpenCode) => (OPENCODE_SUBAGENT, read_opencode),
            (Self::Command, Target::OpenCode) => (OPENCODE_COMMAND, read_opencode),
            _ => return None,
        };
        Some(YamlFormat { fields, read, ..*skills })
    }
}

fn read_as_skill(target: Target, format: &YamlFormat, input: &Input<'_>) -> Reading {
    let skills = target.model().yaml().expect("it reads YAML");
    (skills.read)(format, input)
}

const CLAUDE_PLUGIN_SUBAGENT: &[Field] = &[
    Field::new("name", Wanted::Scalar).nullable(),
    Field::new("description", Wanted::Scalar).required(),
    Field::new("tools", Wanted::TextOrList).advisory(),
    Field::new("disallowedTools", Wanted::TextOrList).advisory(),
    Field::new("model", Wanted::Text).advisory(),
];
const CLAUDE_PROJECT_SUBAGENT: &[Field] = &[
    Field::new("name", Wanted::Text).required(),
    Field::new("description", Wanted::Text).required(),
    Field::new("tools", Wanted::TextOrList).advisory(),
    Field::new("disallowedTools", Wanted::TextOrList).advisory(),
    Field::new("model", Wanted::Text).advisory(),
    Field::new("permissionMode", Wanted::Text).advisory(),
];
const CLAUDE_COMMAND: &[Field] = &[
    Field::new("description", Wanted::Scalar).nullable(),
    Field::new(DISABLE_MODEL_INVOCATION, Wanted::BooleanWord).nullable(),
    Field::new(USER_INVOCABLE, Wanted::BooleanWord),
    Field::new("argument-hint", Wanted::Anything),
    Field::new("allowed-tools", Wanted::TextOrList).advisory(),
    Field::new("model", Wanted::Text).advisory(),
];

/// Without a description of its own, it gets a stock one.
fn read_claude_subagent(format: &YamlFormat, input: &Input<'_>) -> Reading {
    let loaded = read_as_skill(Target::ClaudeCode, format, input)?;
    let written = loaded.header.as_ref().and_then(|header| header.root.get("description")?.as_str());
    let description = loaded.description.clone().filter(|_| written.is_some_and(|text| !text.trim().is_empty()));
    Ok(Loaded { description, manual_only: None, in_menu: None, ..loaded })
}

fn read_claude_project_subagent(format: &YamlFormat, input: &Input<'_>) -> Reading {
    let loaded = read_claude_subagent(format, input)?;
    let has = |key| {
        let text = loaded.header.as_ref().and_then(|header| header.root.string(key, Schema::Core));
        text.is_some_and(|text| !text.trim().is_empty())
    };
    if has("name") && has("description") { Ok(loaded) } else { Err("`name` or `description` is missing".into()) }
}

const COPILOT_SUBAGENT: &[Field] = &[
    Field::new("name", Wanted::Text).nullable(),
    Field::new("description", Wanted::Text).required(),
    Field::new("tools", Wanted::TextOrList),
    Field::new(DISABLE_MODEL_INVOCATION, Wanted::Boolean),
    Field::new(USER_INVOCABLE, Wanted::Boolean),
];
const COPILOT_COMMAND: &[Field] = &[
    Field::new("description", Wanted::Text).max(1024, Unit::Utf16),
    Field::new("argument-hint", Wanted::Text).nullable(),
    Field::new("allowed-tools", Wanted::TextOrList),
    Field::new(DISABLE_MODEL_INVOCATION, Wanted::Boolean),
    Field::new(USER_INVOCABLE, Wanted::Boolean),
];

/// Unlike a skill, a command needs no header.
fn read_copilot_command(format: &YamlFormat, input: &Input<'_>) -> Reading {
    if input.text.trim_start_matches(BOM).trim_start().starts_with("---") {
        return format.read_plainly(input);
    }
    Ok(Loaded::new(input.folder.into(), None))
}

const GEMINI_SUBAGENT: &[Field] = &[
    Field::new("name", Wanted::Text).required().check(|name, _| {
        let bad = name.chars().find(|&c| !c.is_ascii_lowercase() && !c.is_ascii_digit() && !"-_".contains(c))?;
        Some(ViolationKind::Spelling("may hold only lowercase letters, digits, `-` and `_`", Some(bad)))
    }),
    Field::new("description", Wanted::Text).required(),
    Field::new("display_name", Wanted::Text),
    Field::new("model", Wanted::Text),
    Field::new("mcp_servers", Wanted::Map),
];
const GEMINI_OTHER_KEYS: [&str; 5] = ["kind", "tools", "temperature", "max_turns", "timeout_mins"];

fn read_gemini_subagent(format: &YamlFormat, input: &Input<'_>) -> Reading {
    let document = format.parse(format.fence.split(input.text)?.header, input.parses)?;
    if is_remote(&document.root) {
        return Ok(format.name_and_description(&document.root, input));
    }
    match gemini_objections(&document.root).into_iter().next() {
        Some((_, why)) => Err(why.into()),
        None => format.read_plainly(input),
    }
}

/// A remote subagent has keys of its own, which are not modelled.
fn is_remote(root: &Node) -> bool {
    ["agent_card_url", "agent_card_json"].iter().any(|key| root.get(key).is_some())
}

/// What Gemini refuses in a subagent's header beyond its fields' types: other keys, and other agents' tools.
pub(crate) fn gemini_objections(root: &Node) -> Vec<(Span, String)> {
    let mut objections = Vec::new();
    for (key, value) in root.entries().iter().filter(|_| !is_remote(root)) {
        let name = key.as_str().unwrap_or_default();
        if !GEMINI_SUBAGENT.iter().any(|field| field.key == name) && !GEMINI_OTHER_KEYS.contains(&name) {
            objections.push((key.span, format!("{} is not one of Gemini's keys", code(name))));
        } else if name == "tools" && (value.text().is_some() || !value.entries().is_empty()) {
            objections.push((key.span, "`tools` is not a list".to_owned()));
        } else if name == "tools" {
            // Its own tools come and go, and all are in lower case.
            let is_foreign = |tool: &&Node| tool.as_str().is_none_or(|name| name.starts_with(char::is_uppercase));
            let foreign = value.items().iter().find(is_foreign);
            let why = |tool: &Node| format!("{} is not one of Gemini's tools", code(tool.as_str().unwrap_or_default()));
            objections.extend(foreign.map(|tool| (tool.span, why(tool))));
        }
    }
    objections
}

const OPENCODE_SUBAGENT: &[Field] = &[
    Field::new("description", Wanted::Text),
    Field::new("model", Wanted::Text),
    Field::new("tools", Wanted::Map),
    Field::new("mode", Wanted::OneOf(&["subagent", "primary", "all"])),
    Field::new("color", Wanted::Text).check(|color, _| {
        const THEME: [&str; 7] = ["primary", "secondary", "accent", "success", "warning", "error", "info"];
        let is_hex =
            color.strip_prefix('#').is_some_and(|hex| hex.len() == 6 && hex.bytes().all(|b| b.is_ascii_hexdigit()));
        (!is_hex && !THEME.contains(&color))
            .then_some(ViolationKind::Spelling("must be `#RRGGBB` or a theme's colour", None))
    }),
];
const OPENCODE_COMMAND: &[Field] = &[Field::new("description", Wanted::Text), Field::new("model", Wanted::Text)];

/// A header that does not parse is dropped. One that does must have the right types.
fn read_opencode(format: &YamlFormat, input: &Input<'_>) -> Reading {
    if read_as_skill(Target::OpenCode, &YamlFormat { fields: &[], ..*format }, input).is_err() {
        return Ok(Loaded { header_dropped: true, ..Loaded::new(input.folder.into(), None) });
    }
    read_as_skill(Target::OpenCode, format, input)
}
