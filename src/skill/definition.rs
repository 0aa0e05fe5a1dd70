//! Where the frontmatter of a subagent or a command differs from a skill's.

use super::{Document, FileKind};
use crate::parse::keys::{self, KeyTable};
use crate::targets::definitions::Definition;
use crate::targets::model::{Loaded, YamlFormat};
use crate::targets::{Target, Targets};

static SUBAGENT_KEYS: KeyTable = KeyTable {
    known: &[
        "name",
        "description",
        "tools",
        "disallowedTools",
        "allowed-tools",
        "model",
        "color",
        "permissionMode",
        "maxTurns",
        "skills",
        "mcpServers",
        "hooks",
        "memory",
        "background",
        "effort",
        "isolation",
        "mode",
        "temperature",
    ],
    text: &["name", "description"],
    prose: &["description"],
};

impl FileKind {
    pub(super) fn definition(self) -> Option<Definition> {
        match self {
            Self::Subagent => Some(Definition::Subagent),
            Self::Command => Some(Definition::Command),
            _ => None,
        }
    }

    pub(super) fn keys(self) -> &'static KeyTable {
        if self == Self::Subagent { &SUBAGENT_KEYS } else { &keys::SKILL }
    }

    /// `text`, which speaks of a skill, as it reads for this kind of file. What it quotes is left alone.
    pub(crate) fn reword(self, text: String) -> String {
        let noun = match self.definition() {
            Some(Definition::Subagent) => "subagent",
            Some(Definition::Command) => "command",
            None => return text,
        };
        let (mut reworded, mut quote) = (String::new(), None);
        for piece in text.split_inclusive(['"', '`']) {
            let reword = |text: String, lead| text.replace(&format!("{lead} skill"), &format!("{lead} {noun}"));
            let leads: &[&str] = if quote.is_none() { &["he", "his"] } else { &[] };
            reworded += &leads.iter().fold(piece.to_owned(), reword);
            let mark = piece.chars().next_back();
            if quote.is_none() {
                quote = mark;
            } else if quote == mark {
                quote = None;
            }
        }
        reworded
    }
}

impl Document<'_> {
    /// How `target` reads the frontmatter of this kind of file, if it does so as YAML.
    pub(crate) fn format(&self, target: Target) -> Option<YamlFormat> {
        match self.kind.definition() {
            Some(definition) => definition.format(target, || self.claude_project().is_some()),
            None => target.yaml().map(|format| YamlFormat { ..*format }),
        }
    }

    /// The agents that may read this file, selected or not. Only Claude Code and Copilot share folders of subagents.
    pub(crate) fn possible_readers(&self) -> Targets {
        let sharing = Targets::of(&[Target::ClaudeCode, Target::Copilot]);
        match self.kind.definition() {
            None => Targets::everywhere(),
            Some(_) if (self.targets & sharing).is_empty() => self.targets,
            Some(_) => self.targets | sharing,
        }
    }

    pub(super) fn is_read_by(&self, target: Target) -> bool {
        match self.kind {
            FileKind::Skill => true,
            FileKind::Subagent | FileKind::Command => self.format(target).is_some(),
            FileKind::Reference | FileKind::Bundled | FileKind::Manifest => false,
        }
    }

    /// A command is typed by its name, and OpenCode's subagents may be too.
    pub(crate) fn needs_description(&self, target: Target) -> bool {
        match self.kind {
            FileKind::Skill => target != Target::Forgiving,
            FileKind::Subagent => target != Target::OpenCode,
            _ => false,
        }
    }

    /// What else `targets` lose when they refuse a value in this file, as a sentence with a space before it.
    pub(crate) fn collateral(&self, targets: Targets) -> &'static str {
        match self.kind.definition() {
            Some(_) if targets.contains(Target::OpenCode) => " OpenCode then rejects its whole configuration.",
            _ => "",
        }
    }

    pub(super) fn loses_tools(&self, loaded: &Loaded) -> bool {
        let is_lost =
            || loaded.header_dropped || loaded.header.as_ref().is_some_and(|it| it.root.get("tools").is_none());
        self.kind == FileKind::Subagent && self.field("tools").is_some() && is_lost()
    }
}
