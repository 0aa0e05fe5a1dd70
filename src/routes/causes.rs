//! Each fault once, however many agents find it, with what it costs on each route.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::status::{Resolved, Routes, SkillId};
use crate::explain::{Wording, add_listing_fix, describe};
use crate::installers::{Fault, FaultId, FaultKind, RouteKind, Scope, Support};
use crate::repository::Tree;
use crate::text::paths::ancestors;

pub(crate) struct Cause<'r> {
    pub fault: &'r Fault,
    pub wording: Wording,
    pub losses: Vec<Loss<'r>>,
}

pub(crate) struct Loss<'r> {
    pub route: Resolved<'r>,
    /// `None` if the fault counts only for its skills.
    pub scope: Option<Scope>,
    /// Those that it blocks, and that the route's user should get.
    pub skills: Vec<SkillId>,
    /// Whether the repository offers the route for the plugin or the marketplace in which the fault lies.
    pub is_offered: bool,
}

pub(crate) fn causes<'r>(tree: &Tree, routes: &'r Routes) -> Vec<Cause<'r>> {
    let (mut causes, mut by_identity) = (Vec::<Cause<'_>>::new(), HashMap::default());
    for route in routes.all() {
        for (id, loss) in losses(route) {
            let fault = &route.route().faults[id];
            // A manifest in the wrong place is why its route does not exist. A project may have subagents and no skills.
            let counts_anyway = fault.problem.kind() == FaultKind::Misplaced || is_of_project(route, fault);
            if !route.exists() && !counts_anyway {
                continue;
            }
            let index = *by_identity.entry(fault.identity()).or_insert_with(|| {
                causes.push(Cause { fault, wording: describe(tree, &route.root.boundary, fault), losses: Vec::new() });
                causes.len() - 1
            });
            causes[index].losses.push(loss);
        }
    }
    for cause in causes.iter_mut().filter(|cause| cause.wording.fix.is_none()) {
        if matches!(cause.fault.problem.kind(), FaultKind::UnlistedPlugin | FaultKind::UnlistedSkill) {
            let lost = cause.losses.iter().flat_map(|loss| &loss.skills).map(|&id| routes.skills[id].location.folder());
            add_listing_fix(&mut cause.wording, tree, &cause.losses[0].route, cause.fault, &lost.collect());
        }
    }
    causes
}

/// Whether the fault is about a subagent in the agent's own project folder.
fn is_of_project(route: Resolved<'_>, fault: &Fault) -> bool {
    route.kind == RouteKind::Project && fault.problem.kind() == FaultKind::Subagent
}

fn losses(route: Resolved<'_>) -> BTreeMap<FaultId, Loss<'_>> {
    let mut skills: BTreeMap<FaultId, Vec<SkillId>> = route.scopes.keys().map(|&fault| (fault, Vec::new())).collect();
    for (&id, delivery) in route.deliveries.iter().filter(|(_, delivery)| delivery.is_meant) {
        for fault in route.route().blockers(route.found(delivery)) {
            let lost = skills.entry(fault).or_default();
            if lost.last() != Some(&id) {
                lost.push(id);
            }
        }
    }
    let offered_plugins: HashMap<_, _> =
        route.plugins.iter().map(|plugin| (plugin.root.as_os_str(), plugin.is_offered)).collect();
    let is_route_offered = route.is_offered();
    let loss = |(fault, skills): (FaultId, Vec<SkillId>)| {
        let scope = route.scopes.get(&fault).copied();
        let in_plugin =
            ancestors(&route.faults[fault].file).find_map(|it| offered_plugins.get(it.as_os_str()).copied());
        let is_offered = match scope {
            Some(Scope::Marketplace) => is_route_offered,
            _ if is_of_project(route, &route.faults[fault]) => true,
            _ => route.support == Support::Offered || in_plugin == Some(true),
        };
        (fault, Loss { route, scope, skills, is_offered })
    };
    skills.into_iter().map(loss).collect()
}
