//! How agents read subagents and commands. Each uses the fences and the YAML library of its skills, with other keys.

use super::Target;
use super::model::*;
use super::subagents::{claude_code, copilot, gemini, opencode};
use crate::parse::keys::{DISABLE_MODEL_INVOCATION, USER_INVOCABLE};
use crate::text::BOM;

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
    pub(crate) fn format(self, target: Target, in_project: impl Fn() -> bool) -> Option<YamlFormat> {
        let skills = target.model().yaml()?;
        let (fields, read): (&[Field], Read) = match (self, target) {
            (Self::Subagent, Target::ClaudeCode) if in_project() => {
                (claude_code::IN_PROJECT, claude_code::read_in_project)
            }
            (Self::Subagent, Target::ClaudeCode) => (claude_code::IN_PLUGIN, claude_code::read),
            (Self::Command, Target::ClaudeCode) => (CLAUDE_COMMAND, skills.read),
            (Self::Subagent, Target::Copilot) => (copilot::FIELDS, YamlFormat::read_plainly),
            (Self::Command, Target::Copilot) => (COPILOT_COMMAND, read_copilot_command),
            (Self::Subagent, Target::Gemini) => (gemini::FIELDS, gemini::read),
            (Self::Subagent, Target::OpenCode) => (opencode::FIELDS, read_opencode),
            (Self::Command, Target::OpenCode) => (OPENCODE_COMMAND, read_opencode),
            _ => return None,
        };
        Some(YamlFormat { fields, read, ..*skills })
    }
}

pub(super) fn read_as_skill(target: Target, format: &YamlFormat, input: &Input<'_>) -> Reading {
    let skills = target.model().yaml().expect("it reads YAML");
    (skills.read)(format, input)
}

const CLAUDE_COMMAND: &[Field] = &[
    Field::new("description", Wanted::Scalar).nullable(),
    Field::new(DISABLE_MODEL_INVOCATION, Wanted::BooleanWord).nullable(),
    Field::new(USER_INVOCABLE, Wanted::BooleanWord),
    Field::new("argument-hint", Wanted::Anything),
    Field::new("allowed-tools", Wanted::TextOrList).advisory(),
    Field::new("model", Wanted::Text).advisory(),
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

const OPENCODE_COMMAND: &[Field] = &[Field::new("description", Wanted::Text), Field::new("model", Wanted::Text)];

/// A header that does not parse is dropped. One that does must have the right types.
fn read_opencode(format: &YamlFormat, input: &Input<'_>) -> Reading {
    if read_as_skill(Target::OpenCode, &YamlFormat { fields: &[], ..*format }, input).is_err() {
        return Ok(Loaded { header_dropped: true, ..Loaded::new(input.folder.into(), None) });
    }
    read_as_skill(Target::OpenCode, format, input)
}
