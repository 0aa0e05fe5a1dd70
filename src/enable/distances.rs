//! How far each skill is from arriving. The search keeps only the edits that shorten this.

use std::collections::BTreeMap;

use super::goal::{Goal, opts_out};
use super::hollow::{Hollow, hollow_plugins};
use super::state::{RouteId, SkillFile, State};
use crate::installers::EntryPoint;
use crate::routes::{Resolved, Status};

/// The distance of a skill to which the route has no path at all, and of one that needs a clone. Each fault on a path adds 1.
const NO_PATH: usize = 200;
const NEEDS_CLONE: usize = 100;

/// For each route, how far each skill that it misses is from arriving.
pub(super) type Distances = BTreeMap<RouteId, BTreeMap<SkillFile, usize>>;

pub(super) fn distances(goal: &Goal, state: &State, routes: &[RouteId]) -> Distances {
    routes.iter().filter_map(|&id| Some((id, of_route(goal, state, state.route(id)?)))).collect()
}

/// A skill that the agent finds and then skips has no distance left, since no manifest can help it.
fn of_route(goal: &Goal, state: &State, route: Resolved<'_>) -> BTreeMap<SkillFile, usize> {
    let mut distances = BTreeMap::new();
    for file in goal.missing(route, state) {
        let delivery = state.id(&file).and_then(|id| route.deliveries.get(&id));
        let distance = match delivery.map(|delivery| (delivery.status, route.found(delivery))) {
            _ if !route.exists() || !route.refusals().is_empty() => NO_PATH,
            Some((Status::Skipped, _)) => continue,
            Some((_, found)) if found.plugin.is_some() => route.blockers(found).count().max(1),
            _ => NO_PATH,
        };
        distances.insert(file, distance);
    }
    // A skill that arrives with a bundle must also arrive with its own plugin.
    for Hollow { package, faults } in hollow_plugins(goal, state, route) {
        for file in package.skills.iter().filter(|file| state.is_delivered(route, file)) {
            *distances.entry(file.clone()).or_default() += faults.len().max(1);
        }
    }
    if matches!(route.entry_point, EntryPoint::Clone) {
        for file in goal.published.iter().filter(|file| !opts_out(route, state, file)) {
            *distances.entry(file.clone()).or_default() += NEEDS_CLONE;
        }
    }
    distances
}
