//! Which skills a repository publishes, and the routes that miss them altogether.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use super::sites::Site;
use super::snapshot::Snapshot;
use super::{Arrival, Cause, CauseId, CauseKind, Route, SkillId, Standing, Way};
use crate::targets::model::discovery::Install;

const FIXTURES: [&str; 20] = [
    "test",
    "tests",
    "testdata",
    "fixture",
    "fixtures",
    "mocks",
    "e2e",
    "evals",
    "example",
    "examples",
    "sample",
    "samples",
    "template",
    "templates",
    "assets",
    "references",
    "node_modules",
    "vendor",
    "third_party",
    "scaffold",
];
const DRAFTS: [&str; 9] =
    ["archive", "archived", "deprecated", "disabled", "draft", "drafts", "experimental", "in-progress", "wip"];

/// Whether a relative path leads through a folder of test data, examples or templates.
pub(super) fn is_fixture(path: &Path) -> bool {
    path.iter().filter_map(OsStr::to_str).any(|name| {
        let name = name.trim_matches(['_', '.']).to_ascii_lowercase();
        let name = name.trim_end_matches("-plugin").trim_end_matches("-skill");
        FIXTURES.contains(&name)
            || ["-template", "-templates", "-fixtures", "_fixtures"].iter().any(|end| name.ends_with(end))
    })
}

/// Whether a folder's name says that what is in it is kept back.
pub(super) fn is_draft(name: &OsStr) -> bool {
    name.to_str().is_some_and(|name| name.starts_with(['.', '_']) || DRAFTS.contains(&name))
}

pub(super) fn is_scan(route: &Route) -> bool {
    route.way == Way::Install && matches!(route.target.discovery.install, Some(Install::Scan(_)))
}

/// Gives each open install route an arrival, behind a cause, for every published skill that it has none for.
pub(super) fn add_missing(snapshot: &mut Snapshot<'_>, site: &Site, routes: &mut [Route]) {
    let is_open = |route: &Route| route.way == Way::Install && route.standing != Standing::Absent;
    // With the fault, if any, that also keeps a skill from an installer that takes its places from those manifests.
    let mut published: BTreeMap<SkillId, Option<CauseId>> = BTreeMap::new();
    for route in routes.iter().filter(|route| is_open(route) && !is_scan(route)) {
        for (&id, arrival) in route.arrivals.range(..snapshot.skills.len()) {
            let kind = |cause: CauseId| snapshot.causes.get(cause).kind;
            let location = &snapshot.skills[id].location;
            let is_sample = location
                .outer_skill
                .as_ref()
                .is_some_and(|outer| location.folder().strip_prefix(outer).is_ok_and(is_fixture));
            if is_sample || arrival.obstacles.iter().any(|&cause| kind(cause) == CauseKind::Intended) {
                continue;
            }
            let is_shared = |cause: &CauseId| !matches!(kind(*cause), CauseKind::Field | CauseKind::Command);
            let shared = arrival.obstacles.iter().copied().rfind(is_shared).or(arrival.obstacles.last().copied());
            published.entry(id).or_insert(shared);
        }
    }
    let top = site.folder.join("skills");
    for (id, skill) in snapshot.skills_below(&top) {
        let below = skill.location.folder().strip_prefix(&top).unwrap_or(&top);
        let is_in_focus = snapshot.focus.is_none_or(|focus| focus.contains(skill.location.folder()));
        if is_in_focus && skill.location.outer_skill.is_none() && !is_fixture(below) && !below.iter().any(is_draft) {
            published.entry(id).or_insert(None);
        }
    }
    let delivered: HashSet<SkillId> = routes.iter().filter(|route| is_open(route)).flat_map(found).collect();
    for route in routes.iter_mut().filter(|route| is_open(route)) {
        let mut missing = published.iter().filter(|(id, _)| !route.arrivals.contains_key(id)).peekable();
        if missing.peek().is_none() && route.arrivals.values().all(Arrival::is_found) {
            continue;
        }
        let missing: Vec<_> = missing.map(|(&id, &shared)| (id, shared)).collect();
        for (id, shared) in missing {
            let Some(cause) = missing_cause(
                snapshot,
                site,
                route,
                shared,
                delivered.contains(&id) || snapshot.skill_files[id].starts_with(&top),
            ) else {
                continue;
            };
            route.arrivals.insert(id, blocked(&site.folder, cause));
        }
        forget_copies(snapshot, route);
    }
    if site.is_whole {
        add_unreached(snapshot, site, routes);
    }
}

fn found(route: &Route) -> impl Iterator<Item = SkillId> {
    route.arrivals.iter().filter(|(_, arrival)| arrival.is_found()).map(|(&id, _)| id)
}

fn blocked(folder: &Arc<Path>, cause: CauseId) -> Arrival {
    Arrival { prefix: None, folder: folder.clone(), obstacles: vec![cause], namesake: None, is_shadowed: false }
}

/// `is_wanted` is false for a skill that only lies in a plugin, and that nobody gets.
fn missing_cause(
    snapshot: &mut Snapshot<'_>,
    site: &Site,
    route: &Route,
    shared: Option<CauseId>,
    is_wanted: bool,
) -> Option<CauseId> {
    if is_scan(route) {
        let is_fault = |cause: &CauseId| !is_wanted || snapshot.causes.get(*cause).kind != CauseKind::Field;
        let problem = "Published skills lie where an installer that reads no `plugin.json` does not look";
        let help = "Keep them directly in a top-level `skills/`, or in the `skills/` of a plugin that `.claude-plugin/marketplace.json` lists.";
        let own = Cause::new(CauseKind::Undelivered, &site.folder, problem, help).about("not searched");
        return Some(shared.filter(is_fault).unwrap_or_else(|| snapshot.causes.add(own)));
    }
    // A marketplace that is past reading was meant to deliver everything.
    let is_unread = route.arrivals.values().all(|arrival| arrival.prefix.is_none());
    if let Some(&refusal) = route.refusals.first().filter(|_| is_unread) {
        return Some(refusal);
    }
    let anchor = route.list.as_ref().filter(|_| is_wanted)?;
    let cause = match route.target.discovery.install {
        Some(Install::Extension(_)) => {
            let problem =
                "An extension has only the skills in the `skills/` beside this file, and others are published";
            anchor.cause(CauseKind::Undelivered, problem, "Move or copy them there.")
        }
        _ => anchor.cause(
            CauseKind::UnlistedSkill,
            "No plugin in this marketplace delivers some of the published skills",
            "Add each that is meant to be installed to a plugin.",
        ),
    };
    Some(snapshot.causes.add(cause))
}

/// A skill that was left out is no loss if the user gets another of its name: it is a copy, for another agent or language.
fn forget_copies(snapshot: &Snapshot<'_>, route: &mut Route) {
    let name = |id: SkillId| snapshot.skill_files[id].parent().and_then(Path::file_name);
    let is_scan = is_scan(route);
    let is_left_out = |arrival: &Arrival| {
        arrival.obstacles.last().map(|&cause| snapshot.causes.get(cause)).is_some_and(|cause| {
            matches!(cause.kind, CauseKind::UnlistedSkill)
                || (cause.kind == CauseKind::UnlistedPlugin && is_scan)
                || (cause.kind == CauseKind::Undelivered && arrival.prefix.is_none() && cause.subject != "hides")
        })
    };
    let names: HashSet<_> =
        route.arrivals.iter().filter(|(_, arrival)| !is_left_out(arrival)).map(|(&id, _)| name(id)).collect();
    route.arrivals.retain(|&id, arrival| !is_left_out(arrival) || !names.contains(&name(id)));
}

/// Notes it if no route leads to most of the repository's skills.
fn add_unreached(snapshot: &mut Snapshot<'_>, site: &Site, routes: &mut [Route]) {
    let open = || routes.iter().filter(|route| route.standing != Standing::Absent);
    let reached: HashSet<SkillId> = open().flat_map(|route| route.arrivals.keys().copied()).collect();
    let names: HashSet<&str> = reached.iter().filter_map(|&id| Some(snapshot.summary(id)?.name.as_str())).collect();
    let mut unreached = snapshot.skills_below(&site.folder);
    unreached.retain(|(id, skill)| {
        let (location, place) = (&skill.location, &skill.location.places[0]);
        let below = location.folder().strip_prefix(&site.folder).unwrap_or(Path::new(""));
        let belongs_elsewhere = place.home.is_some()
            || location.outer_skill.is_some()
            || location.root != site.boundary
            || place.plugin.as_ref().is_some_and(|plugin| *plugin != site.folder);
        !reached.contains(id) && !names.contains(skill.name.as_str()) && !belongs_elsewhere && !is_fixture(below)
    });
    if unreached.len() <= reached.len() {
        return;
    }
    let problem = "Most of the repository's skills are where no agent or installer looks";
    let help = "Move them below a top-level `skills/`, or list them in a `.claude-plugin/marketplace.json`.";
    let cause = snapshot.causes.add(Cause::new(CauseKind::Unreached, &site.folder, problem, help).about("unreached"));
    for route in routes.iter_mut().filter(|route| route.way == Way::Install && route.standing != Standing::Absent) {
        route.arrivals.extend(unreached.iter().map(|&(id, _)| (id, blocked(&site.folder, cause))));
    }
}
