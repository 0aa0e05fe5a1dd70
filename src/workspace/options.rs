//! What a caller may ask of a workspace, and how that can fail.

use std::collections::BTreeSet;
use std::path::PathBuf;

use globset::Glob;

use crate::config::ConfigError;
use crate::finish::BaselineError;
use crate::fs::git;
use crate::targets::Targets;

#[derive(Clone, Default)]
pub(crate) struct Options {
    /// Relative to the working directory, which is checked if there is none.
    pub paths: Vec<PathBuf>,
    /// Empty if the config or each skill's place is to choose.
    pub targets: Targets,
    /// Those of `targets` that are named by themselves, and not through a group.
    pub named_alone: Targets,
    pub config: Option<PathBuf>,
    pub baseline_file: Option<PathBuf>,
    pub baseline: BaselineUse,
    pub exclude: Vec<Glob>,
    pub force_exclude: bool,
    pub no_ignore: bool,
    pub allow_empty: bool,
    /// The only rules to report, unless it is empty.
    pub select: BTreeSet<&'static str>,
    pub ignore: BTreeSet<&'static str>,
    pub selection: Selection,
    pub fixing: Option<Fixing>,
    /// Whether a person reads the report, and wants excerpts and hints.
    pub excerpts: bool,
    pub hints: bool,
    /// Whether the report shows no fix, so that none need be proven.
    pub hides_fixes: bool,
    /// The root of a checkout that has no `.git`.
    pub checkout: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum BaselineUse {
    #[default]
    Apply,
    Skip,
    /// Report everything, for a new baseline.
    Write,
}

/// Which findings are wanted.
#[derive(Clone, Default)]
pub(crate) enum Selection {
    #[default]
    All,
    /// All, ranked by how close they are to what changed since this reference.
    RankedSince(String),
    ChangedSince(String),
    /// Those in one file, by its real path, as a run on its repository would make them.
    File(PathBuf),
    /// Those of a commit. The paths are its changed files, and `range` is what a push holds.
    Commit {
        range: Option<(String, String)>,
    },
}

#[derive(Clone, Copy)]
pub(crate) struct Fixing {
    pub unsafe_fixes: bool,
    /// False for a preview.
    pub write: bool,
}

/// Why a run could not start.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error("cannot use the baseline {shown}: {source}{advice}")]
    Baseline { shown: String, source: BaselineError, advice: &'static str },
    #[error(transparent)]
    Git(#[from] git::Error),
    #[error("only a git repository has changes to look at")]
    NotInGit,
    #[error("--exclude: {0}")]
    Exclude(String),
}

impl Error {
    /// The file at fault, as seen from the working directory, and the line.
    pub(crate) fn place(&self) -> (&str, usize) {
        match self {
            Self::Config(ConfigError::Invalid { shown, mistake }) => (shown, mistake.line),
            Self::Config(ConfigError::Unreadable { shown, .. } | ConfigError::StrayLink { shown })
            | Self::Baseline { shown, .. } => (shown, 1),
            Self::Git(_) | Self::NotInGit | Self::Exclude(_) => (".", 1),
        }
    }
}
