//! The list of installers.

use std::sync::LazyLock;

use foldhash::HashSet;

use super::candidates::Searches;
use super::installer::Installer;
use super::resolver::{LoadedName, Resolver};
use super::route::{InstallRoot, Route, RouteKind};
use super::{claude_code, clone, codex, copilot, cursor, gemini, gh_skill, npx_skills, project, subagents};
use crate::repository::Repository;
use crate::targets::{Target, Targets};

pub(crate) fn installer_of(target: Target) -> Option<&'static dyn Installer> {
    match target {
        Target::ClaudeCode => Some(&claude_code::ClaudeCode),
        Target::Codex => Some(&codex::Codex),
        Target::Gemini => Some(&gemini::Gemini),
        Target::Copilot => Some(&copilot::Copilot),
        Target::NpxSkills => Some(&npx_skills::NpxSkills),
        Target::GhSkill => Some(&gh_skill::GhSkill),
        Target::Cursor => Some(&cursor::Cursor),
        _ => None,
    }
}

/// Those of `targets` that open or install a repository. The others are handed their files.
pub(crate) fn with_routes(targets: Targets) -> Targets {
    targets.filter(|target| !target.discovery.project.is_empty() || installer_of(target).is_some())
}

/// Whether the agent installs what a marketplace or a manifest names.
pub(crate) fn installs_from_manifest(target: Target) -> bool {
    installer_of(target).is_some_and(|installer| !installer.manifests().is_empty())
}

/// Whether a manifest or a symlink can bring skills to the target.
pub(crate) fn can_be_enabled(target: Target) -> bool {
    installs_from_manifest(target) || !target.discovery.project.is_empty()
}

/// Every path at which some agent reads a marketplace or a manifest, in the order of the agents.
pub(crate) fn manifest_paths() -> &'static [&'static str] {
    static PATHS: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let installers = Targets::all().iter().filter_map(installer_of);
        let places = installers.flat_map(|installer| installer.marketplaces().iter().chain(installer.manifests()));
        let mut seen = HashSet::default();
        places.map(|place| place.path).filter(|&path| seen.insert(path)).collect()
    });
    &PATHS
}

/// `None` if the target has no route of this kind.
pub(crate) fn resolve_route(
    repository: &Repository,
    searches: &Searches,
    loaded_name: LoadedName<'_>,
    root: &InstallRoot,
    (target, kind): (Target, RouteKind),
) -> Option<Route> {
    let mut resolver = Resolver::new(repository, searches, loaded_name, Route::new(target, kind, root.clone()));
    match (kind, installer_of(target)) {
        (RouteKind::Install, installer) => {
            installer?.install(&mut resolver);
            clone::add_submodules(&mut resolver);
        }
        (RouteKind::Project, _) if target.discovery.project.is_empty() => return None,
        (RouteKind::Project, Some(installer)) => installer.open_project(&mut resolver),
        (RouteKind::Project, None) => project::open(&mut resolver, None),
    }
    subagents::add_passed_over(&mut resolver);
    Some(resolver.route)
}
