//! Where to point an author to `skillcomb enable`.

use crate::installers::{Problem, installs_from_manifest};
use crate::targets::{Target, Targets};
use crate::text::words::code;

/// Whether `skillcomb enable` has a cure for the problem, short of moving a skill.
pub(crate) fn is_cured_by_enable(problem: &Problem, target: Target) -> bool {
    use Problem::*;
    let is_cured = match problem {
        ListsRoot | EntryListIgnored | PluginIsSkill | EmptyPlugin { .. } | MisplacedSkills { .. } => true,
        NoMarketplace { .. } | BareEntry | NameDiffers { .. } | PluginRoot { .. } => true,
        ListReplacesFolder { is_deliberate } => !is_deliberate,
        TooDeep { takes_list, is_draft, .. } => *takes_list && !is_draft,
        _ => false,
    };
    // An extension cannot say where its skills are.
    is_cured && installs_from_manifest(target) && target != Target::Gemini
}

/// The command, as code.
pub(crate) fn enable_command(targets: Targets) -> String {
    code(&format!("skillcomb enable {}", targets.ids().join(",")))
}
