//! What a rule is made of, and what it reports to.

mod context;
mod diagnostic;
mod example;
mod summary;

pub(crate) use context::{LintContext, Raised};
pub(crate) use diagnostic::{Diagnostic, Fix, Related, Severity};
pub(crate) use example::{Example, Fragment};
pub(crate) use summary::SkillSummary;

pub(super) use crate::skill::Skill;
pub(super) use crate::targets::{Target, Targets};
pub(super) use crate::text::{Edit, Span};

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

pub(crate) enum Check {
    /// Runs on whatever was found, readable or not.
    Entry(fn(&Skill<'_>, &mut LintContext<'_>)),
    /// Runs on a skill whose text could be read.
    Text(fn(&Skill<'_>, &mut LintContext<'_>)),
    /// Sees all skills, and returns problems with the name of the one at each index.
    Project(fn(&[SkillSummary<'_>]) -> Vec<(usize, Diagnostic)>),
}

impl Rule {
    pub(crate) fn default_severity(&self) -> Severity {
        if matches!(self.level, DefaultLevel::Error | DefaultLevel::Security(_)) {
            Severity::Error
        } else {
            Severity::Warning
        }
    }

    pub(crate) fn is_on(&self, policy: &Policy) -> bool {
        policy.levels.get(self.id).map_or(self.level != DefaultLevel::OptIn, |&level| level != Level::Off)
    }
}

/// The sources that several rules rest on.
pub(super) mod basis {
    pub(crate) const LOADERS: &str = "The recorded answers of the real loaders.";
    pub(crate) const STRICT: &str = "The registry's strict header format.";
    pub(crate) const STRICT_AND_LOADERS: &str =
        "The registry's strict header format, and the recorded answers of the real loaders.";
    pub(crate) const SPEC: &str = "The Agent Skills specification, the registry's strict header format, and the recorded answers of the real loaders.";
    pub(crate) const FORGIVING: &str = "The forgiving header format.";
    pub(crate) const DISCOVERY: &str = "Where each real loader was seen to find skills, and where not.";
    pub(crate) const CONFIG: &str = "Your own `skillcomb.toml`.";
    pub(crate) const LIMITS: &str = "skillcomb's own limits.";
}
