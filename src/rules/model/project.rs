use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::discover::Tree;
use crate::routes::{Routes, SkillSummary};
use crate::skill::Manifests;
use crate::targets::Targets;

/// What a rule about the whole repository sees.
pub(crate) struct Project<'a> {
    /// Sorted by path.
    pub skills: &'a [&'a SkillSummary],
    pub tree: &'a Tree,
    pub routes: &'a Routes,
    pub manifests: &'a Manifests,
    /// Only under `--changed-since`.
    pub since: Option<&'a Since<'a>>,
    /// Those that `--target` or the top of the config names. Empty if places choose them.
    pub named_targets: Targets,
}

/// What has changed since a base.
pub(crate) struct Since<'a> {
    /// Added, modified or deleted.
    pub changed: &'a HashSet<PathBuf>,
    pub text_at_base: &'a (dyn Fn(&Path) -> Option<String> + Sync),
}
