use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::drift::Drift;
use crate::policy::{Level, Policy};
use crate::repository::Repository;
use crate::routes::{Cause, Routes, Skill, SkillId};
use crate::targets::{Target, Targets};
use crate::text::Span;

/// What a rule about the whole repository sees.
#[derive(Clone, Copy)]
pub(crate) struct Project<'a> {
    pub repository: &'a Repository,
    pub routes: &'a Routes,
    /// Those of `routes`. A rule reports only on the checked ones.
    pub skills: &'a [Skill],
    pub causes: &'a [Cause<'a>],
    /// Empty unless the run has a base.
    pub unreleased: &'a [Unreleased],
    /// The copies and catalogues that differ from their sources.
    pub drift: &'a Drift,
    /// The settings for a file that is no skill's.
    pub policy_for: &'a dyn Fn(&Path) -> Cow<'a, Policy>,
    /// Those that `--target` or the top of the config names. Empty if places choose them.
    pub named_targets: Targets,
    /// Those of them that are named by themselves, and not through a group.
    pub named_alone: Targets,
    /// The level that a skill's own comments and overrides give the rule that is running. A finding about several skills
    /// may stand on one of them only for those with the same level.
    pub level_for: &'a dyn Fn(SkillId) -> Option<Level>,
}

impl Project<'_> {
    /// Whether the run was given this file, or a folder above it.
    pub(crate) fn is_scanned(&self, file: &Path) -> bool {
        self.repository.scanned.above(file).is_some()
    }
}

/// A plugin whose contents have changed since the base, while its version has not.
pub(crate) struct Unreleased {
    pub target: Target,
    pub name: Arc<str>,
    pub root: Arc<Path>,
    pub version: String,
    /// Where the version is written.
    pub file: Arc<Path>,
    pub span: Span,
    /// Sorted, and never empty.
    pub changed: Vec<PathBuf>,
}
