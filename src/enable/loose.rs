//! The published skills that lie in no plugin.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::drafts::{is_in_hidden_collection, is_incidental};
use super::names::Names;
use super::package::Package;
use super::state::{SkillFile, State, marketplace_of};
use crate::installers::{Problem, installer_of};
use crate::parse::json::Json;
use crate::repository::{Location, SKILL_FILE};
use crate::routes::Resolved;
use crate::targets::Targets;

/// In a repository without a manifest: what `npx skills` was to find there. A marketplace further down chooses
/// among the skills below it.
pub(super) fn without_manifest(packages: &[Package], state: &State, sources: &[Resolved<'_>]) -> BTreeSet<SkillFile> {
    let scans = state.routes().filter(|route| route.is_scan() && route.is_offered());
    let found = scans.flat_map(|route| {
        let meant = route.deliveries.iter().filter(|(_, delivery)| delivery.is_meant);
        meant.map(move |(&id, _)| &route.skills[id].location.file)
    });
    let marketplaces: HashSet<_> =
        sources.iter().filter(|route| marketplace_of(**route).is_some()).map(|route| &*route.root.folder).collect();
    let is_loose = |file: &&SkillFile| {
        !packages.iter().any(|package| file.starts_with(&package.root))
            && !file.ancestors().any(|above| marketplaces.contains(above))
            && (!is_incidental(state, file) || is_in_hidden_collection(state, file))
    };
    with_inner_skills(state, found.chain(state.published()).filter(is_loose).cloned().collect())
}

/// In a repository whose marketplaces are the `sources`: the top-level `skills/`, unless the author has chosen among those.
pub(super) fn beside_marketplace(packages: &[Package], state: &State, sources: &[Resolved<'_>]) -> BTreeSet<SkillFile> {
    let top = state.root.join("skills");
    let takes_some = |route: &Resolved<'_>| {
        route.found.iter().any(|found| found.plugin.is_some() && found.file.starts_with(&top))
            // A `source` that leads nowhere may have been meant for them.
            || route.faults.iter().any(|it| matches!(it.problem, Problem::BadPath { is_source: true, meant: None, .. }))
    };
    // A remote entry may point at this very repository, under an address that the checkout does not know.
    let is_remote = |entry: &&Json| entry.get("source.repo").or(entry.get("source.url")).is_some();
    let lists = entries(state).filter(is_remote).filter_map(|entry| entry.get("skills"));
    let mut listed = lists.flat_map(Json::one_or_many).filter_map(|path| state.folder(&state.root, path.as_str()?));
    if listed.any(|folder| folder.starts_with(&top) && *folder != top) {
        return BTreeSet::new();
    }
    let mut manifests = Targets::all().iter().filter_map(installer_of).flat_map(|installer| installer.manifests());
    if sources.iter().any(takes_some) || manifests.any(|place| state.tree().is_agent_manifest(&state.root, place.path))
    {
        return BTreeSet::new();
    }
    let is_linked = |skill: &&Location| {
        let mut links = skill.places.iter().map(|place| &place.path).filter(|&path| *path != skill.file);
        links.any(|path| path.starts_with(&top) && !is_incidental(state, path))
            && !packages.iter().any(|package| package.skills.contains(&skill.file))
    };
    let linked = state.analysis.repository.skills_below(&state.root).filter(is_linked).map(|skill| &skill.file);
    let published = state.published().filter(|file| file.starts_with(&top) && !is_incidental(state, file));
    let skills: BTreeSet<_> = published.chain(linked).cloned().collect();
    // Plugins that hold copies of most of them are the author's choice too.
    let name = |file: &SkillFile| state.skill(file).map(|skill| &skill.name);
    let in_plugins: HashSet<_> = packages.iter().flat_map(|package| &package.skills).filter_map(name).collect();
    let copied = skills.iter().filter_map(name).filter(|name| in_plugins.contains(name)).count();
    if 2 * copied < skills.len() { with_inner_skills(state, skills) } else { BTreeSet::new() }
}

/// Codex delivers a skill that lies inside another, so the other agents should too.
fn with_inner_skills(state: &State, mut skills: BTreeSet<SkillFile>) -> BTreeSet<SkillFile> {
    let below = state.analysis.repository.skills_below(&state.root.join("skills"));
    let inner = below.filter(|skill| {
        skill
            .outer_skill
            .as_ref()
            .is_some_and(|outer| *outer != state.root && skills.contains(&*outer.join(SKILL_FILE)))
            && state.skill(&skill.file).is_some()
            && !is_incidental(state, &skill.file)
    });
    let mut inner = inner.map(|skill| skill.file.clone()).collect();
    skills.append(&mut inner);
    skills
}

/// The whole repository as one plugin. It has the repository's name or, if an entry has taken that, the folder's.
pub(super) fn package(packages: &[Package], state: &State, names: &Names, skills: BTreeSet<SkillFile>) -> Package {
    let mut taken = entries(state).filter_map(|entry| entry.text("name")).chain(packages.iter().map(|it| &*it.name));
    let name = if taken.any(|name| name == names.repository) { "skills" } else { &names.repository }.to_owned();
    Package { is_new: true, ..Package::bare(name, state.root.clone(), skills) }
}

/// Those of every marketplace at the root.
fn entries(state: &State) -> impl Iterator<Item = &Json> {
    state.routes().filter_map(marketplace_of).filter_map(|it| it.get("plugins")?.as_list()).flatten()
}
