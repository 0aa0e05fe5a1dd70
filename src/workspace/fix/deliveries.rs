//! What each route delivers, in a form that two analyses can be compared by.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;

use crate::installers::{PartKind, RouteKind};
use crate::routes::{Status, clashing_subagents};
use crate::targets::Target;
use crate::text::paths::PathKey;
use crate::workspace::analysis::Analysis;
use crate::workspace::documents::definition_summaries;

/// A route, and the folder that it leads into.
type Way = (Target, RouteKind, Arc<Path>);

#[derive(Default)]
pub(crate) struct Deliveries {
    by_route: HashMap<Way, Delivered>,
    digests: HashMap<PathKey, u64>,
}

/// What a user of one route gets.
#[derive(Default)]
struct Delivered {
    /// Each skill's file and each part's, with whether it arrives as written.
    files: HashMap<(Option<PartKind>, PathKey), bool>,
    /// The same for each skill's content, by its digest. A skill is not lost while a copy of it is delivered.
    contents: HashMap<u64, bool>,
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
    pub(crate) fn of(analysis: &Analysis) -> Self {
        let (routes, definitions) = (&analysis.routes, definition_summaries(&analysis.documents));
        let digests =
            routes.skills.iter().filter_map(|skill| Some((PathKey(skill.location.file.clone()), skill.digest?)));
        let mut all = Self { digests: digests.collect(), ..Self::default() };
        // A project with subagents and no skill has no route, and its subagents load all the same.
        for route in routes.all().filter(|route| route.exists() || route.kind == RouteKind::Project) {
            let delivered = all.by_route.entry((route.target, route.kind, route.root.folder.clone())).or_default();
            for (&id, delivery) in route.deliveries.iter().filter(|(_, delivery)| delivery.status.is_delivered()) {
                let (skill, as_written) = (&route.skills[id], delivery.status == Status::Loads);
                if delivery.is_meant {
                    delivered.files.insert((None, PathKey(skill.location.file.clone())), as_written);
                }
                if let Some(digest) = skill.digest {
                    *delivered.contents.entry(digest).or_default() |= as_written;
                }
            }
            let clashing = clashing_subagents(&route, &definitions);
            for (plugin, part) in route.all_parts() {
                if part.blocked_by.is_empty() && route.plugin_blockers(plugin).next().is_none() {
                    delivered
                        .files
                        .insert((Some(part.kind), PathKey(part.file.clone())), !clashing.contains(&part.file));
                }
            }
        }
        all
    }

    /// What these routes deliver and `after` does not. Sorted.
    pub(crate) fn lost_in(&self, after: &Self) -> Vec<Lost> {
        let (mut lost, nothing) = (Vec::new(), Delivered::default());
        for (way, before) in &self.by_route {
            let now = after.by_route.get(way).unwrap_or(&nothing);
            for (key @ (_, file), &as_written) in &before.files {
                let copy = || now.contents.get(after.digests.get(file)?);
                if now.files.get(key).or_else(copy).is_none_or(|&still| as_written && !still) {
                    lost.push(Lost { file: file.0.clone(), target: way.0, root: way.2.clone() });
                }
            }
        }
        lost.sort();
        lost
    }
}
