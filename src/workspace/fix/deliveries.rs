//! What each route delivers, in a form that two analyses can be compared by.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use crate::installers::{PartKind, RouteKind};
use crate::routes::{Routes, Status};
use crate::targets::Target;

/// A route, and the folder that it leads into.
type Way = (Target, RouteKind, Arc<Path>);

#[derive(Default)]
pub(crate) struct Deliveries {
    /// Each skill's file and each part's that a user of a route gets, with whether it arrives as written.
    files: HashMap<(Way, Option<PartKind>, Arc<Path>), bool>,
    /// The same for each skill's content, by its digest. A skill is not lost while a copy of it is delivered.
    contents: HashMap<(Way, u64), bool>,
    digests: HashMap<Arc<Path>, u64>,
}

/// Something that a route delivered, and no longer does or no longer does as written.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Lost {
    pub file: Arc<Path>,
    pub target: Target,
    /// The folder that the route leads into.
    pub root: Arc<Path>,
}

impl Deliveries {
    pub(crate) fn of(routes: &Routes) -> Self {
        let digests = routes.skills.iter().filter_map(|skill| Some((skill.location.file.clone(), skill.digest?)));
        let mut all = Self { digests: digests.collect(), ..Self::default() };
        for route in routes.existing() {
            let way = (route.target, route.kind, route.root.folder.clone());
            for (&id, delivery) in route.deliveries.iter().filter(|(_, delivery)| delivery.status.is_delivered()) {
                let (skill, as_written) = (&route.skills[id], delivery.status == Status::Loads);
                if delivery.is_meant {
                    all.files.insert((way.clone(), None, skill.location.file.clone()), as_written);
                }
                if let Some(digest) = skill.digest {
                    *all.contents.entry((way.clone(), digest)).or_default() |= as_written;
                }
            }
            for (plugin, part) in route.all_parts() {
                if part.blocked_by.is_empty() && route.plugin_blockers(plugin).next().is_none() {
                    all.files.insert((way.clone(), Some(part.kind), part.file.clone()), true);
                }
            }
        }
        all
    }

    /// What these routes deliver and `after` does not. Sorted.
    pub(crate) fn lost_in(&self, after: &Self) -> Vec<Lost> {
        let mut lost = Vec::new();
        for (key @ (way, _, file), &as_written) in &self.files {
            let copy = || after.contents.get(&(way.clone(), *after.digests.get(file)?));
            if after.files.get(key).or_else(copy).is_none_or(|&still| as_written && !still) {
                lost.push(Lost { file: file.clone(), target: way.0, root: way.2.clone() });
            }
        }
        lost.sort();
        lost
    }
}
