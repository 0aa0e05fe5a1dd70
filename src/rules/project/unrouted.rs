//! Skills that reach a target by no route: it is handed them, or a user copies their folder.

use std::path::Path;

use crate::installers::with_routes;
use crate::repository::{Location, Place};
use crate::rules::model::*;

/// For each skill, its targets for which no route says what it is loaded with. There are none for an unchecked skill.
pub(in crate::rules) fn unrouted_targets(project: &Project<'_>) -> Vec<Targets> {
    let mut routed = vec![Targets::NONE; project.skills.len()];
    for route in project.routes.existing() {
        for &id in route.deliveries.keys() {
            routed[id] |= route.target.into();
        }
    }
    let all_routed = with_routes(Targets::all());
    let unrouted = |(skill, routed): (&Skill, Targets)| {
        let is_placed = skill.location.places.iter().any(|place| place.home.is_some() || place.plugin.is_some());
        if skill.is_checked {
            skill.audience.targets - if is_placed { all_routed } else { routed }
        } else {
            Targets::NONE
        }
    };
    project.skills.iter().zip(routed).map(unrouted).collect()
}

/// The folder that is handed over as a whole: the nearest that is called `skills`, or else the skill's parent.
pub(super) fn skills_folder<'a>(location: &'a Location, place: &'a Place) -> &'a Path {
    if let Some(home) = &place.home {
        return &home.folder;
    }
    let limit = place.plugin.as_ref().unwrap_or(&location.root).as_os_str().len();
    let above = place.path.ancestors().skip(2);
    let parent = above.clone().next().unwrap_or(&place.path);
    let mut inside = above.take_while(|folder| folder.as_os_str().len() >= limit);
    inside
        .find(|&folder| folder.ends_with("skills") || location.outer_skill.as_deref() == Some(folder))
        .unwrap_or(parent)
}
