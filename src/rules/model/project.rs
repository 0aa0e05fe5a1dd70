use super::SkillSummary;
use crate::discover::Tree;
use crate::policy::Policy;
use crate::skill::Manifests;
use crate::targets::Targets;

/// What a rule about the whole repository sees.
#[allow(dead_code, reason = "for routes")]
pub(crate) struct Project<'a> {
    /// Sorted by path.
    pub skills: &'a [&'a SkillSummary],
    pub tree: &'a Tree,
    pub manifests: &'a Manifests,
    /// Those that `--target` or the top of the config names. Empty if places choose them.
    pub named_targets: Targets,
    /// Without any override.
    pub policy: &'a Policy,
}
