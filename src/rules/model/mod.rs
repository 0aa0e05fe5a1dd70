//! What a rule is made of, and what it reports to.

mod context;
mod diagnostic;
mod example;
mod fingerprint;
mod project;

pub(crate) use context::{Collected, LintContext};
pub(crate) use diagnostic::{Diagnostic, Fix, Related, Severity, Visibility};
pub(crate) use example::{Example, Fragment};
pub(crate) use fingerprint::Fingerprint;
pub(crate) use project::{Project, Unreleased};

pub(super) use crate::routes::{Skill, SkillId};
pub(super) use crate::skill::{Document, FileKind, SourceFile};
pub(super) use crate::targets::{Target, Targets};
pub(super) use crate::text::{Edit, Span};

use crate::parse::suppression::Suppression;
use crate::policy::{Level, Policy};

pub(crate) struct Rule {
    pub id: &'static str,
    pub level: DefaultLevel,
    /// One sentence, without Markdown links.
    pub summary: &'static str,
    /// Markdown.
    pub explanation: &'static str,
    /// What the rule rests on.
    pub basis: &'static str,
    pub example: Example,
    pub check: Check,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum DefaultLevel {
    /// An error, or a warning where the selected targets load the skill all the same.
    Error,
    Warning,
    /// Off, until the config file gives it a level.
    OptIn,
    /// An error, with this score in code scanning.
    Security(&'static str),
}

/// What a rule looks at.
pub(crate) enum Check {
    /// Whatever lies in the place of a skill, readable or not.
    Entry(fn(&Document<'_>, &mut LintContext<'_>)),
    /// A SKILL.md whose header could be read.
    Text(fn(&Document<'_>, &mut LintContext<'_>)),
    /// The same, in each of these kinds of Markdown file.
    Document(&'static [FileKind], fn(&Document<'_>, &mut LintContext<'_>)),
    /// The text of these kinds of file, whatever is wrong with its header or its encoding.
    File(&'static [FileKind], fn(&SourceFile<'_>, &mut LintContext<'_>)),
    /// All skills and manifests. Each diagnostic is placed with [`Diagnostic::at`].
    Project(fn(&Project<'_>) -> Vec<Diagnostic>),
    /// What the other rules found in a file. It is a step of the finishing pass.
    Meta(fn(&Document<'_>, &Ledger<'_>, &mut LintContext<'_>)),
}

/// A file's diagnostics, the hidden ones included.
pub(crate) struct Ledger<'a> {
    pub diagnostics: &'a [Diagnostic],
    pub unused_suppressions: &'a [Suppression],
}

impl Check {
    pub(crate) fn runs_on(&self, kind: FileKind) -> bool {
        match self {
            Self::Entry(_) | Self::Text(_) => kind == FileKind::Skill,
            Self::Document(kinds, _) | Self::File(kinds, _) => kinds.contains(&kind),
            Self::Project(_) | Self::Meta(_) => false,
        }
    }
}

impl Rule {
    pub(crate) fn default_severity(&self) -> Severity {
        if matches!(self.level, DefaultLevel::Error | DefaultLevel::Security(_)) {
            Severity::Error
        } else {
            Severity::Warning
        }
    }

    pub(crate) fn configured_severity(&self, policy: &Policy) -> Option<Severity> {
        match policy.levels.get(self.id)? {
            Level::Off => None,
            Level::Warning => Some(Severity::Warning),
            Level::Error => Some(Severity::Error),
        }
    }

    /// Whether a comment may suppress it. Whoever can hide text in a file could hide such a comment there too.
    pub(crate) fn takes_comments(&self) -> bool {
        self.id != "hidden-text"
    }

    /// Whether it guards the user's machine or the author's secrets.
    pub(crate) fn is_about_safety(&self) -> bool {
        matches!(self.level, DefaultLevel::Security(_))
    }

    pub(crate) fn is_on(&self, policy: &Policy) -> bool {
        if let Some(&chosen) = policy.chosen.get(self.id) {
            return chosen;
        }
        policy.levels.get(self.id).map_or(self.level != DefaultLevel::OptIn, |&level| level != Level::Off)
    }
}

/// The sources that several rules rest on.
pub(super) mod basis {
    pub(crate) const LOADERS: &str = "The recorded answers of the real agents.";
    pub(crate) const INVOKED: &str = "What the real agents were seen to send to a mock model when a skill was used.";
    pub(crate) const STRICT: &str = "The registry's strict frontmatter format.";
    pub(crate) const STRICT_AND_LOADERS: &str =
        "The registry's strict frontmatter format, and the recorded answers of the real agents.";
    pub(crate) const SPEC: &str = "The Agent Skills specification, the registry's strict frontmatter format, and the recorded answers of the real agents.";
    pub(crate) const FORGIVING: &str = "The forgiving frontmatter format.";
    pub(crate) const DISCOVERY: &str = "Where each real agent was seen to find skills, and where not.";
    pub(crate) const CONFIG: &str = "Your own `skillcomb.toml`.";
    pub(crate) const LIMITS: &str = "skillcomb's own limits.";
}
