use crate::discover::Tree;
use crate::routes::{Routes, SkillSummary};
use crate::targets::Targets;

/// What a rule about the whole repository sees.
pub(crate) struct Project<'a> {
    /// Sorted by path.
    pub skills: &'a [&'a SkillSummary],
    pub tree: &'a Tree,
    pub routes: &'a Routes,
    /// Those that `--target` or the top of the config names. Empty if places choose them.
    pub named_targets: Targets,
}
