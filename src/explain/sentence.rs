//! What is said about a fault.

use super::suggested::Suggested;
use crate::text::Edit;

pub(crate) struct Wording {
    /// A clause that follows "Codex loses the plugin: ", without a full stop.
    pub problem: String,
    pub help: String,
    pub fix: Option<Suggested>,
    /// Whether the author may well have meant it, which makes it a warning.
    pub may_be_deliberate: bool,
}

pub(super) fn say(problem: impl Into<String>, help: impl Into<String>) -> Wording {
    Wording { problem: problem.into(), help: help.into(), fix: None, may_be_deliberate: false }
}

impl Wording {
    pub(super) fn fix(self, title: &'static str, is_safe: bool, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self { fix: Some(Suggested::edits(title, is_safe, edits)), ..self }
    }

    pub(super) fn fix_if_any(self, title: &'static str, is_safe: bool, edit: Option<Edit>) -> Self {
        match edit {
            Some(edit) => self.fix(title, is_safe, [edit]),
            None => self,
        }
    }

    pub(super) fn deliberate_if(self, may_be_deliberate: bool) -> Self {
        Self { may_be_deliberate, ..self }
    }
}
