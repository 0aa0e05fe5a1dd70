use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use crate::targets::Targets;
use crate::text::{Edit, Region};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    Error,
    Warning,
}

impl Severity {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

/// What a rule has to say about one span.
#[derive(Clone, Default)]
pub(crate) struct Diagnostic {
    pub message: String,
    pub help: String,
    /// Empty if it is not tied to any target.
    pub targets: Targets,
    /// The skill loads as written, so this is no error whatever the rule's tier.
    pub harmless: bool,
    pub fix: Option<Fix>,
    pub related: Option<Related>,
    /// What identifies it in a baseline, in place of its line's text.
    pub subject: Option<String>,
    /// Its parts, if a baseline should accept each one apart, so that mending one does not make the rest new.
    pub facets: Vec<String>,
    /// The path that a baseline knows it by, if it may be shown on one of several files.
    pub filed_under: Option<Arc<Path>>,
    /// Another file whose change or removal can bring it about.
    pub involves: Option<PathBuf>,
}

#[derive(Clone)]
pub(crate) struct Related {
    pub label: &'static str,
    pub file: Arc<Path>,
    pub region: Region,
}

#[derive(Clone)]
pub(crate) struct Fix {
    pub title: &'static str,
    pub edits: Vec<Edit>,
    /// False if it guesses at what the author wants.
    pub safe: bool,
}

impl Fix {
    pub(crate) fn safe_edits(title: &'static str, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self { title, edits: edits.into_iter().collect(), safe: true }
    }

    pub(crate) fn unsafe_edits(title: &'static str, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self { safe: false, ..Self::safe_edits(title, edits) }
    }
}

impl Diagnostic {
    pub(crate) fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { message: message.into(), help: help.into(), ..Self::default() }
    }

    pub(crate) fn on(self, targets: impl Into<Targets>) -> Self {
        Self { targets: targets.into(), ..self }
    }

    pub(crate) fn warning_if(self, harmless: bool) -> Self {
        Self { harmless, ..self }
    }

    pub(crate) fn fix(self, fix: impl Into<Option<Fix>>) -> Self {
        Self { fix: fix.into(), ..self }
    }

    pub(crate) fn about(self, subject: impl Into<String>) -> Self {
        Self { subject: Some(subject.into()), ..self }
    }
}
