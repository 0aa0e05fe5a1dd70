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

/// How many deliveries are missing, on all routes together. The first count matters more.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Missing {
    pub skills: usize,
    /// The skills that arrive, for each plugin that should bring them too and does not.
    in_plugins: usize,
}

pub(super) fn distances(goal: &Goal, state: &State, routes: &[RouteId]) -> (Distances, Missing) {
    let mut missing = Missing::default();
    let of_route = |&id: &RouteId| Some((id, of_route(goal, state, state.route(id)?, &mut missing)));
    (routes.iter().filter_map(of_route).collect(), missing)
}

/// A skill that the agent finds and then skips has no distance left, since no manifest can help it.
fn of_route(goal: &Goal, state: &State, route: Resolved<'_>, missing: &mut Missing) -> BTreeMap<SkillFile, usize> {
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
    if matches!(route.entry_point, EntryPoint::Clone) {
        for file in goal.published.iter().filter(|file| !opts_out(route, state, file)) {
            *distances.entry(file.clone()).or_default() += NEEDS_CLONE;
        }
    }
    missing.skills += distances.len();
    // A skill must arrive with each plugin that is meant to have it, such as its own and a bundle.
    for Hollow { package, faults } in hollow_plugins(goal, state, route) {
        for file in &package.skills {
            if distances.contains_key(file) || state.is_delivered(route, file) {
                *distances.entry(file.clone()).or_default() += faults.len().max(1);
                missing.in_plugins += usize::from(state.is_delivered(route, file));
            }
        }
    }
    distances
}
