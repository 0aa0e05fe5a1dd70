//! Which skills a repository publishes, and the routes that miss them altogether.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;

use super::unlisted::in_marketplace;
use crate::installers::{EntryPoint, Fault, FaultKind, FoundSkill, InstallRoot, Problem, Route, RouteKind, is_draft};
use crate::parse::json::Json;
use crate::repository::{Location, Repository, is_fixture};
use crate::text::paths::{PathKey, is_within, parent};

/// Each published skill, with the fault that would also keep it from an installer which takes its places from the manifests.
type Published<'r> = BTreeMap<&'r OsStr, (&'r Arc<Path>, Option<Fault>)>;

/// Gives each install route a blocked path to every published skill that it has none to. Returns the published skills.
pub(super) fn add_missing(repository: &Repository, routes: &mut [Route]) -> HashSet<PathKey> {
    let Some(root) = routes.first().map(|route| route.root.clone()) else { return HashSet::default() };
    let (published, top) = (published(repository, &root, routes), root.folder.join("skills"));
    let installs = routes.iter().filter(|route| is_install(route));
    let delivered: HashSet<_> = installs
        .flat_map(|route| route.found.iter().filter(|skill| !route.is_blocked(skill)))
        .map(|skill| PathKey(skill.file.clone()))
        .collect();

    for route in routes.iter_mut().filter(|route| is_install(route)) {
        let may_be_remote = has_remote_plugin(route);
        for (file, shared) in published.values() {
            let is_wanted = || delivered.contains(file.as_os_str()) || is_within(file, &top);
            if !route.reaches(file)
                && let Some(fault) = why_missing(route, shared.as_ref(), is_wanted(), may_be_remote)
            {
                let fault = route.add_blocker(fault);
                route.record_missing(file, None, fault);
            }
        }
        forget_variants(route);
    }
    if root.is_main && repository.scanned.above(&root.folder).is_some() {
        add_unreached(repository, &root, routes);
    }
    published.into_values().map(|(file, _)| PathKey(file.clone())).collect()
}

fn is_install(route: &Route) -> bool {
    route.kind == RouteKind::Install && route.exists()
}

fn published<'r>(repository: &'r Repository, root: &InstallRoot, routes: &[Route]) -> Published<'r> {
    let mut published = Published::new();
    for route in routes.iter().filter(|route| is_install(route) && !route.is_scan()) {
        for skill in route.best_paths() {
            let file = &skill.file;
            if published.contains_key(file.as_os_str()) {
                continue;
            }
            let Some(location) = repository.position(file).map(|index| &repository.locations[index]) else { continue };
            let faults = route.blockers(skill).map(|fault| &route.faults[fault]);
            if is_sample(location) || faults.clone().any(|fault| fault.problem.kind() == FaultKind::Intended) {
                continue;
            }
            let is_shared = |fault: &&Fault| !matches!(fault.problem.kind(), FaultKind::Field | FaultKind::Command);
            let fault = faults.clone().rfind(is_shared).or(faults.clone().next_back()).cloned();
            published.insert(location.file.as_os_str(), (&location.file, fault));
        }
    }
    let top = root.folder.join("skills");
    for skill in repository.skills_below(&top).filter(|skill| skill.outer_skill.is_none()) {
        let below = skill.folder().strip_prefix(&top).unwrap_or(&top);
        if !below.parent().is_some_and(is_fixture) && !below.iter().any(is_draft) {
            published.entry(skill.file.as_os_str()).or_insert((&skill.file, None));
        }
    }
    published
}

/// Whether it is an example or a template inside another skill.
fn is_sample(skill: &Location) -> bool {
    skill.outer_skill.as_ref().is_some_and(|outer| skill.folder().strip_prefix(outer).is_ok_and(is_fixture))
}

/// A plugin in another repository may deliver its own copy of any skill.
fn has_remote_plugin(route: &Route) -> bool {
    let EntryPoint::Marketplace(marketplace) = &route.entry_point else { return false };
    let local: HashSet<_> = route.plugins.iter().filter_map(|plugin| Some(plugin.entry.as_ref()?.1)).collect();
    let is_remote =
        |entry: &Json| !local.contains(&entry.span) && entry.text("source.source").is_some_and(|kind| kind != "local");
    marketplace.get("plugins").and_then(Json::as_list).unwrap_or_default().iter().any(is_remote)
}

/// `is_wanted` is false for a skill that only lies in a plugin, and that nobody gets.
fn why_missing(route: &Route, shared: Option<&Fault>, is_wanted: bool, may_be_remote: bool) -> Option<Fault> {
    match &route.entry_point {
        // Such an installer does not mind the keys for which an agent refuses a manifest.
        EntryPoint::Scan => match shared {
            Some(fault) if fault.problem.kind() != FaultKind::Field => Some(fault.clone()),
            _ => Some(Problem::NotSearched.of_skills_in(&route.root.folder)),
        },
        // A marketplace that is past reading was meant to deliver everything.
        _ if route.plugins.is_empty() && !route.refusals().is_empty() => {
            Some(route.faults[route.refusals()[0]].clone())
        }
        _ if !is_wanted || may_be_remote => None,
        EntryPoint::Extension(manifest) => Some(Problem::NotInExtension.at(&manifest.file, manifest.key_span("name"))),
        _ => in_marketplace(route, Problem::NotInMarketplace),
    }
}

/// A skill that was left out is no loss if the user gets another of its name: it is a variant for another agent or language.
fn forget_variants(route: &mut Route) {
    let is_left_out = |skill: &FoundSkill| {
        let Some(problem) = skill.blocked_by.last().map(|&fault| &route.faults[fault].problem) else { return false };
        match problem.kind() {
            FaultKind::UnlistedSkill => true,
            FaultKind::UnlistedPlugin => route.is_scan(),
            FaultKind::Undelivered => skill.prefix.is_none() && !matches!(problem, Problem::HidesSkills),
            _ => false,
        }
    };
    if !route.found.iter().any(is_left_out) {
        return;
    }
    let name = |skill: &FoundSkill| parent(&skill.file).and_then(Path::file_name).map(ToOwned::to_owned);
    let (left_out, others): (Vec<_>, Vec<_>) = route.best_paths().partition(|skill| is_left_out(skill));
    let names: HashSet<_> = others.into_iter().map(name).collect();
    let variants =
        left_out.into_iter().filter(|skill| names.contains(&name(skill))).map(|skill| skill.file.clone()).collect();
    route.forget(&variants);
}

/// Adds a fault if no route leads to most of the repository's skills.
fn add_unreached(repository: &Repository, root: &InstallRoot, routes: &mut [Route]) {
    let found = routes.iter().filter(|route| route.exists()).flat_map(|route| &route.found);
    let reached: HashSet<_> = found.map(|skill| skill.file.as_os_str()).collect();
    if repository.locations.len() <= reached.len() {
        return;
    }
    let names: HashSet<_> = reached.iter().filter_map(|file| parent(file.as_ref())?.file_name()).collect();
    let is_unreached = |skill: &&Location| {
        let place = &skill.places[0];
        let belongs_elsewhere = place.home.is_some()
            || skill.outer_skill.is_some()
            || skill.root != root.boundary
            || place.plugin.as_ref().is_some_and(|plugin| *plugin != root.folder);
        !belongs_elsewhere
            && !skill.folder().file_name().is_some_and(|name| names.contains(name))
            && !skill.folder().strip_prefix(&root.folder).is_ok_and(is_fixture)
    };
    let unreached: Vec<_> = repository.skills_below(&root.folder).filter(is_unreached).collect();
    if unreached.len() <= reached.len() {
        return;
    }
    for route in routes.iter_mut().filter(|route| is_install(route)) {
        let fault = route.add_blocker(Problem::MostUnreached.of_skills_in(&root.folder));
        unreached.iter().for_each(|skill| route.record_missing(&skill.file, None, fault));
    }
}
