use crate::discover::Location;
use crate::parse::keys::{DISABLE_MODEL_INVOCATION, meant_boolean};
use crate::policy::Policy;
use crate::skill::Skill;
use crate::targets::Targets;
use crate::text::{LineIndex, Region, Span};

/// Claude Code cuts an entry's text here.
const MAX_LISTED: usize = 1536;

/// The little that is kept of a skill, once its text is dropped, to compare it with the others.
pub(crate) struct SkillSummary {
    pub location: Location,
    pub targets: Targets,
    /// Whether the user named the targets, and not the skill's place.
    #[allow(dead_code, reason = "for routes")]
    pub targets_are_named: bool,
    pub name: String,
    pub name_span: Span,
    pub name_region: Region,
    /// The characters that it adds to the list of skills that a model is shown.
    pub listed: usize,
    pub listing_budget: Option<usize>,
    /// A problem that several skills share is best shown on one that has changed.
    pub changed: bool,
}

impl SkillSummary {
    pub(crate) fn new(skill: &Skill<'_>, policy: &Policy, changed: bool, targets_are_named: bool) -> Self {
        let name = skill.name().chars().take(256).collect::<String>();
        let length = |key| skill.field_text(key).map_or(0, |text| text.trim().chars().count());
        let unlisted = skill.field_text(DISABLE_MODEL_INVOCATION).and_then(meant_boolean) == Some(true)
            || skill.field("paths").is_some();
        let span = skill.name_span();
        Self {
            location: skill.location.clone(),
            targets_are_named,
            name_span: span,
            targets: skill.targets,
            listed: if unlisted {
                0
            } else {
                name.chars().count() + (length("description") + length("when_to_use")).min(MAX_LISTED)
            },
            name,
            name_region: LineIndex::new(skill.text, span.end).region(span),
            listing_budget: policy.budgets.listing,
            changed,
        }
    }
}
