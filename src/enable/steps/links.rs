//! Relative symlinks between the agents' project folders. Each links a folder, since Codex does not follow a linked SKILL.md.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Context, Proposal};
use crate::enable::edits::Edit;
use crate::enable::state::{SkillFile, folder_of};
use crate::fs::Kind;
use crate::installers::RouteKind;
use crate::repository::SKILL_FILE;
use crate::targets::{Target, Targets};
use crate::text::paths::relative;

/// Most agents read this one.
const SHARED_FOLDER: &str = ".agents/skills";

/// If the agent has no folder yet and all that it misses lies directly in one other, one symlink also brings later skills.
pub(super) fn link_folder(context: &Context<'_>) -> Vec<Proposal> {
    let Some(link) = folder_for_links(context, context.target()) else { return Vec::new() };
    // The symlink takes the place of a folder in which other agents may need links of their own.
    let sharing = context.distances.iter().filter(|&(&(target, kind), _)| {
        kind == RouteKind::Project && folder_for_links(context, target).as_ref() == Some(&link)
    });
    let missing: Vec<_> = sharing.flat_map(|(_, missing)| missing.keys()).collect();
    let holders: BTreeSet<_> = missing.iter().filter_map(|file| context.goal.project[*file].parent()).collect();
    let [holder] = Vec::from_iter(holders)[..] else { return Vec::new() };
    let is_linked_file = |file: &&SkillFile| {
        context.state.tree().kind(&context.goal.project[*file].join(SKILL_FILE)) == Some(Kind::Link)
    };
    let is_taken = context.state.tree().kind(&link).is_some();
    if is_taken || !is_project_folder(context, holder) || missing.iter().any(is_linked_file) {
        return Vec::new();
    }
    vec![context.proposal(context.all_missing(), vec![symlink(&link, holder)])]
}

pub(super) fn link_skills(context: &Context<'_>) -> Vec<Proposal> {
    let (state, root) = (context.state, &context.state.root);
    let Some(named) = folder_for_links(context, context.target()) else { return Vec::new() };
    // Nothing is written through a symlink. The folder behind it will do, unless it is one from which skills are published.
    let real = state.folder(root, &relative(&named, root)).filter(|real| names_project_folder(real));
    let holder = real.as_deref().unwrap_or(&named);
    let propose = |file: &SkillFile| {
        let link = holder.join(context.goal.project[file].file_name()?);
        Some(context.proposal(vec![file.clone()], vec![symlink(&link, folder_of(file))]))
    };
    context.missing.keys().filter_map(propose).collect()
}

fn folder_for_links(context: &Context<'_>, target: Target) -> Option<PathBuf> {
    let discovery = &target.model().discovery;
    let shared = discovery.project.iter().find(|place| place.folder == SHARED_FOLDER);
    let place = shared.or(discovery.project.iter().find(|place| discovery.owns(place)))?;
    Some(context.state.root.join(place.folder))
}

fn project_folders() -> impl Iterator<Item = &'static str> {
    Targets::all().iter().flat_map(|target| target.model().discovery.project).map(|place| place.folder)
}

/// Whether some agent's project folder is, or leads to, the real `folder`.
fn is_project_folder(context: &Context<'_>, folder: &Path) -> bool {
    project_folders().any(|path| context.state.folder(&context.state.root, path).as_deref() == Some(folder))
}

fn names_project_folder(folder: &Path) -> bool {
    project_folders().any(|path| path.starts_with('.') && folder.ends_with(path))
}

fn symlink(link: &Path, target: &Path) -> Edit {
    Edit::Link(link.into(), relative(target, folder_of(link)).into())
}
