//! What becomes of each skill on each route, once its text is known.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

use super::audience::{Audience, is_meant};
use super::installs::Installs;
use super::summary::{Deviation, SkillSummary};
use crate::explain::{describe, is_cured_by_enable, why_out_of_reach};
use crate::installers::{FaultKind, FoundSkill, Route};
use crate::repository::Tree;
use crate::text::paths::relative;
use crate::text::words::code;

/// An index into the skills of `Routes`.
pub(crate) type SkillId = usize;

/// A skill that the walk found, or that an agent meets.
pub(crate) struct Skill {
    pub summary: Arc<SkillSummary>,
    pub audience: Audience,
    /// False if the run does not report on it: it is a fixture, is excluded or ignored, or lies outside the run's paths.
    pub is_checked: bool,
    /// A finding that several skills share is best shown on one that has changed.
    pub is_changed: bool,
    /// The characters that the config allows for the list of skills which holds it.
    pub listing_budget: Option<usize>,
}

impl Deref for Skill {
    type Target = SkillSummary;

    fn deref(&self) -> &SkillSummary {
        &self.summary
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Loads,
    Misread,
    Skipped,
    Shadowed,
    Unreached,
}

impl Status {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Loads => "loads",
            Self::Misread => "misread",
            Self::Skipped => "skipped",
            Self::Shadowed => "shadowed",
            Self::Unreached => "unreached",
        }
    }

    pub(crate) fn is_delivered(self) -> bool {
        matches!(self, Self::Loads | Self::Misread)
    }
}

/// One skill on one route that leads to it, or was meant to.
pub(crate) struct Delivery {
    /// The index in the route's `found` of the path with the fewest faults.
    found: usize,
    pub status: Status,
    /// A skill that the agent met earlier under the same name.
    pub same_name: Option<SkillId>,
    /// A delivered skill with the same name, description and body, if this one is not delivered.
    pub copy_of: Option<SkillId>,
    /// Whether a user of the route should get it. False for a copy, a fixture, or a skill that opts out.
    pub is_meant: bool,
}

#[derive(Default)]
pub(crate) struct Routes {
    pub installs: Installs,
    /// The walked ones in the order of their paths, and then the others.
    pub skills: Vec<Skill>,
    /// One map for each route.
    deliveries: Vec<BTreeMap<SkillId, Delivery>>,
}

/// One route, with the status of each skill.
#[derive(Clone, Copy)]
pub(crate) struct Resolved<'r> {
    route: &'r Route,
    pub skills: &'r [Skill],
    pub deliveries: &'r BTreeMap<SkillId, Delivery>,
}

impl Deref for Resolved<'_> {
    type Target = Route;

    fn deref(&self) -> &Route {
        self.route
    }
}

impl Routes {
    pub(crate) fn new(installs: Installs, skills: Vec<Skill>) -> Self {
        let ids: HashMap<_, _> =
            skills.iter().enumerate().map(|(id, skill)| (skill.location.file.as_os_str(), id)).collect();
        let id_of = |skill: &FoundSkill| ids.get(skill.file.as_os_str()).copied();
        let deliveries = installs.routes.par_iter().map(|route| deliver(&installs, route, &skills, &id_of)).collect();
        Self { installs, skills, deliveries }
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = Resolved<'_>> + Clone {
        let routes = self.installs.routes.iter().zip(&self.deliveries);
        routes.map(|(route, deliveries)| Resolved { route, skills: &self.skills, deliveries })
    }

    /// The routes that the repository offers, or that an agent borrows.
    pub(crate) fn existing(&self) -> impl Iterator<Item = Resolved<'_>> + Clone {
        self.all().filter(|route| route.exists())
    }

    pub(crate) fn is_published(&self, id: SkillId) -> bool {
        self.installs.published.contains(self.skills[id].location.file.as_os_str())
    }
}

fn deliver(
    installs: &Installs,
    route: &Route,
    skills: &[Skill],
    id_of: &(dyn Fn(&FoundSkill) -> Option<SkillId> + Sync),
) -> BTreeMap<SkillId, Delivery> {
    let target = route.target;
    let (mut by_name, mut by_folder) = (HashMap::default(), HashMap::default());
    let mut best: BTreeMap<SkillId, (usize, Delivery)> = BTreeMap::new();
    for (index, found) in route.found.iter().enumerate() {
        let Some(id) = id_of(found) else { continue };
        let (skill, blocker) = (&skills[id], route.blockers(found).next());
        let mut same_name = None;
        let status = match blocker.map(|fault| route.faults[fault].problem.kind()) {
            Some(FaultKind::Command) => Status::Shadowed,
            Some(_) => Status::Unreached,
            None if !skill.loads_in(target) => Status::Skipped,
            None if skill.digest.is_none() => Status::Loads,
            None => {
                let first_in_folder = found
                    .is_keyed_by_folder
                    .then(|| *by_folder.entry((&found.prefix, found.seen_as.file_name())).or_insert(id));
                let first_in_folder = first_in_folder.filter(|&first| first != id);
                same_name = first_in_folder
                    .or_else(|| Some(*by_name.entry((&found.prefix, skill.name_in(target))).or_insert(id)))
                    .filter(|&first| first != id);
                if first_in_folder.is_some() || same_name.is_some() && !target.discovery.keeps_namesakes {
                    Status::Shadowed
                } else if skill.deviation(target).is_some() || cut_at(route, found, skill).is_some() {
                    Status::Misread
                } else {
                    Status::Loads
                }
            }
        };
        let weight = route.weight(route.blockers(found)) + usize::from(status == Status::Shadowed);
        if best.get(&id).is_none_or(|(known, _)| weight < *known) {
            let is_meant = !skill.opts_out_of(target) && is_meant(installs, route, found);
            best.insert(id, (weight, Delivery { found: index, status, same_name, copy_of: None, is_meant }));
        }
    }

    let delivered = best.iter().filter(|(_, (_, delivery))| delivery.status.is_delivered());
    let mut by_digest = HashMap::default();
    for (&id, (_, delivery)) in delivered.rev() {
        let plugins = [None, route.found[delivery.found].plugin];
        by_digest.extend(plugins.into_iter().filter_map(|plugin| Some(((plugin, skills[id].digest?), id))));
    }
    // Users install plugins one by one, so a copy in another plugin makes up for nothing.
    let is_installed_alone =
        |&plugin: &usize| route.plugins[plugin].entry.is_some() && route.plugins[plugin].root != route.root.folder;
    let with_copies = |(id, (_, mut delivery)): (SkillId, (usize, Delivery))| {
        if matches!(delivery.status, Status::Shadowed | Status::Unreached) {
            let plugin = route.found[delivery.found].plugin.filter(is_installed_alone);
            delivery.copy_of = skills[id].digest.and_then(|digest| by_digest.get(&(plugin, digest))).copied();
            delivery.is_meant &= delivery.copy_of.is_none();
        }
        (id, delivery)
    };
    best.into_iter().map(with_copies).collect()
}

/// The agent's limit on a SKILL.md, if the skill is over it.
fn cut_at(route: &Route, found: &FoundSkill, skill: &Skill) -> Option<usize> {
    route.plugins[found.plugin?].body_limit.filter(|&limit| skill.bytes > limit)
}

impl<'r> Resolved<'r> {
    pub(crate) fn route(self) -> &'r Route {
        self.route
    }

    pub(crate) fn found(self, delivery: &Delivery) -> &'r FoundSkill {
        &self.route.found[delivery.found]
    }

    pub(crate) fn status(self, id: SkillId) -> Status {
        self.deliveries.get(&id).map_or(Status::Unreached, |delivery| delivery.status)
    }

    /// Whether a user of the route should get the skill, and the skill is checked for the route's agent.
    pub(crate) fn is_meant_for(self, id: SkillId) -> bool {
        self.deliveries.get(&id).is_some_and(|delivery| delivery.is_meant)
            && self.skills[id].audience.targets.contains(self.target)
    }

    /// Whether the skill is meant for the route, and `skillcomb enable` has a cure for all that blocks it.
    pub(crate) fn is_cured_by_enable(self, id: SkillId) -> bool {
        let Some(delivery) = self.deliveries.get(&id).filter(|delivery| delivery.is_meant) else { return false };
        let mut problems =
            self.route.blockers(self.found(delivery)).map(|fault| &self.route.faults[fault].problem).peekable();
        problems.peek().is_some() && problems.all(|problem| is_cured_by_enable(problem, self.target))
    }

    /// What the user types for a skill that is delivered.
    pub(crate) fn typed_name(self, id: SkillId) -> Option<String> {
        let found = self.found(self.deliveries.get(&id).filter(|delivery| delivery.status.is_delivered())?);
        let name = self.skills[id].name_in(self.target);
        let prefix = found.prefix.as_deref().filter(|&prefix| !(self.omits_repeated_prefix && prefix == name));
        Some(prefix.map_or_else(|| name.to_owned(), |prefix| format!("{prefix}:{name}")))
    }

    /// Why a skill does not load as written.
    pub(crate) fn reason(self, tree: &Tree, id: SkillId) -> Option<String> {
        let skill = &self.skills[id];
        let show = |file: &Path| relative(file, &self.root.folder);
        let Some(delivery) = self.deliveries.get(&id) else {
            return Some(if skill.location.is_named_rightly() {
                why_out_of_reach(self.route)
            } else {
                "the file is not called `SKILL.md`".into()
            });
        };
        let found = self.found(delivery);
        if let Some(original) = delivery.copy_of {
            return Some(format!("it is a copy of {}", code(&show(&self.skills[original].location.file))));
        }
        if let Some(fault) = self.route.blockers(found).next().map(|fault| &self.route.faults[fault]) {
            let problem = describe(tree, &self.root.boundary, fault).problem;
            return Some(if fault.span.is_some() { format!("{}: {problem}", show(&fault.file)) } else { problem });
        }
        match (delivery.same_name.filter(|_| delivery.status == Status::Shadowed), skill.deviation(self.target)) {
            (Some(other), _) => Some(format!("{} has the same name", code(&show(&self.skills[other].location.file)))),
            (_, Some(Deviation::Skipped(why) | Deviation::OptedOut(why) | Deviation::Misread { how: why, .. })) => {
                Some(why.clone())
            }
            (_, None) => {
                cut_at(self.route, found, skill).map(|limit| format!("only its first {limit} bytes reach the model"))
            }
        }
    }
}
