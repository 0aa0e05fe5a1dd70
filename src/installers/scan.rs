//! The steps that the installers which need no manifest share.

use super::fault::{FaultId, Problem};
use super::resolver::Resolver;
use super::route::{EntryPoint, Support};
use super::search::{Request, search};
use crate::repository::{Found, SKILL_FILE};
use crate::targets::model::Search;
use crate::targets::model::discovery::Top;
use crate::text::Span;

/// Returns false if there is nothing to install.
pub(super) fn start(resolver: &mut Resolver<'_>) -> bool {
    let root = resolver.root();
    resolver.route.entry_point = EntryPoint::Scan;
    if resolver.route.root.is_main && resolver.repository.has_skills_in(&root) {
        resolver.route.support = Support::Borrowed;
    }
    resolver.route.exists()
}

/// Delivers a SKILL.md at the root. If it loads, it is the only skill, and the fault that blocks the others is returned.
pub(super) fn take_root_skill(resolver: &mut Resolver<'_>) -> Option<FaultId> {
    let root = resolver.root();
    resolver.cloned(&root, SKILL_FILE)?;
    search(
        resolver,
        &Found::folder(&root),
        &Request::new(Search { depth: 0, top: Top::Loads, ..Search::ONE_LEVEL }).probe(),
    );
    let file = resolver.route.found.first()?.file.clone();
    resolver.loaded_name(&file)?;
    Some(resolver.route.add_blocker(Problem::HidesSkills.at(&file, Span::default())))
}

/// Searches the top-level `skills/`, in which everything is meant to be found.
pub(super) fn search_skills_folder(resolver: &mut Resolver<'_>, request: &Request) {
    if let Some(folder) = resolver.folder(&resolver.root(), "skills") {
        search(resolver, &folder, request);
        resolver.route.skill_folders.insert(folder.path.into(), false);
    }
}
