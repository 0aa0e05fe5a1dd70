//! What each cause costs on each route.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{CauseId, Extent, Route, SkillId, Standing};

pub(crate) struct Loss {
    /// An index into the routes.
    pub route: usize,
    /// `None` if the cause counts only for its skills.
    pub extent: Option<Extent>,
    pub skills: Arc<[SkillId]>,
}

/// By cause, for the open routes.
pub(super) fn of_each_cause(routes: &[Route], causes: usize) -> Vec<Vec<Loss>> {
    let mut losses: Vec<Vec<Loss>> = std::iter::repeat_with(Vec::new).take(causes).collect();
    for (index, route) in routes.iter().enumerate().filter(|(_, route)| route.standing != Standing::Absent) {
        let mut lost: BTreeMap<CauseId, Vec<SkillId>> =
            route.objections.keys().map(|&cause| (cause, Vec::new())).collect();
        for (&skill, arrival) in &route.arrivals {
            for &cause in &arrival.obstacles {
                lost.entry(cause).or_default().push(skill);
            }
        }
        let mut lost: BTreeMap<_, Arc<[SkillId]>> =
            lost.into_iter().map(|(cause, skills)| (cause, skills.into())).collect();
        if let Some(all) = route.refusals.first().and_then(|first| lost.get(first)).cloned() {
            lost.extend(route.refusals.iter().map(|&cause| (cause, all.clone())));
        }
        for (cause, skills) in lost {
            losses[cause].push(Loss { route: index, extent: route.objections.get(&cause).copied(), skills });
        }
    }
    losses
}
