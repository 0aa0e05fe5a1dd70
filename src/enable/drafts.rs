//! The skills that their place marks as not meant for users.

use std::ffi::OsStr;
use std::path::Path;

use super::state::{State, folder_of};
use crate::installers::{HIDDEN_COLLECTIONS, is_draft};
use crate::repository::{SKILL_FILE, is_fixture};
use crate::routes::Skill;

/// Whether it is a draft, or a part of the skill around it.
pub(super) fn is_incidental(state: &State, file: &Path) -> bool {
    lies_among_drafts(folder_of(file), &state.root) || is_part_of_outer_skill(state, file)
}

/// Whether it lies in one of the hidden folders that `npx skills` offers, and is no draft there.
pub(super) fn is_in_hidden_collection(state: &State, file: &Path) -> bool {
    let mut collections = HIDDEN_COLLECTIONS.iter().map(|collection| state.root.join(collection));
    collections.any(|collection| file.starts_with(&collection) && !lies_among_drafts(folder_of(file), &collection))
        && !is_part_of_outer_skill(state, file)
}

/// Whether it is a sample inside another skill, or a page that the other skill links to.
pub(super) fn is_part_of_outer_skill(state: &State, file: &Path) -> bool {
    let Some(outer) = state.skill(file).and_then(|skill| skill.location.outer_skill.as_ref()) else { return false };
    let links_to_it = |outer: &Skill| outer.linked_skills.iter().any(|linked| linked == file);
    folder_of(file).strip_prefix(outer).is_ok_and(is_fixture)
        || *outer != state.root && state.skill(&outer.join(SKILL_FILE)).is_some_and(links_to_it)
}

/// The last folder may be called `draft` or `archive` for what it does, so only a `.` or `_` before its name counts.
pub(super) fn lies_among_drafts(folder: &Path, root: &Path) -> bool {
    let Ok(below) = folder.strip_prefix(root) else { return false };
    // `.claude-plugin/skills` is a wrong place, and not a hidden one.
    let is_kept_back = |name: &OsStr| is_draft(name) && !name.to_string_lossy().ends_with("-plugin");
    below.parent().is_some_and(|above| above.iter().any(is_kept_back))
        || below.file_name().is_some_and(|name| name.to_string_lossy().starts_with(['.', '_']))
}
