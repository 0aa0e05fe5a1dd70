//! The plugins that install by their name and bring none of their skills, though another plugin may bring those.

use super::goal::{Goal, opts_out};
use super::package::Package;
use super::state::{State, plugins_by_name};
use crate::installers::{FaultId, FaultKind};
use crate::routes::Resolved;
use crate::text::words::slug;

/// More are not kept for one plugin. The others have their turn once these are corrected.
const MAX_FAULTS: usize = 16;

pub(super) struct Hollow<'g> {
    pub package: &'g Package,
    /// What blocks the plugin, or a path from it to a skill.
    pub faults: Vec<FaultId>,
}

pub(super) fn hollow_plugins<'g>(goal: &'g Goal, state: &State, route: Resolved<'_>) -> Vec<Hollow<'g>> {
    let faults_of = route.hollow_plugins();
    if faults_of.is_empty() {
        return Vec::new();
    }
    let by_name = plugins_by_name(route);
    let hollow = |package: &'g Package| {
        let faults: Vec<_> =
            faults_of.get(by_name.get(&slug(&package.name))?)?.iter().copied().take(MAX_FAULTS).collect();
        let is_intended = faults.iter().any(|&fault| route.faults[fault].problem.kind() == FaultKind::Intended);
        let is_wanted = !is_intended && package.skills.iter().any(|file| !opts_out(route, state, file));
        is_wanted.then_some(Hollow { package, faults })
    };
    goal.packages.iter().filter_map(hollow).collect()
}
