//! One resolved route, and what it gives a user.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::summary::Deviation;
use super::{CauseId, CauseKind, Extent, Routes, SkillId, SkillSummary};
use crate::targets::model::plugins::Prefix;
use crate::targets::{Target, Targets};
use crate::text::paths::relative;
use crate::text::words::code;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Way {
    Project,
    Install,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Standing {
    /// The repository has nothing that this route reads.
    Absent,
    /// The target reads another's folder or manifest, or needs none.
    Borrowed,
    Offered,
}

pub(crate) struct Route {
    pub target: Target,
    pub way: Way,
    /// The folder that is opened or installed.
    pub site: Arc<Path>,
    /// Whether that is the repository's root.
    pub is_main: bool,
    pub standing: Standing,
    /// For each skill that the route leads to or was meant to, the way with the least against it.
    pub arrivals: BTreeMap<SkillId, Arrival>,
    /// The causes that count even where no skill is lost.
    pub objections: BTreeMap<CauseId, Extent>,
    /// Those of them for which the whole marketplace is refused. An arrival lists only the first.
    pub refusals: Vec<CauseId>,
    /// Why it does not reach a skill that has no arrival.
    pub(super) out_of_reach: String,
    /// Where to show a published skill that it misses.
    pub(super) list: Option<super::manifest::Anchor>,
}

pub(crate) struct Arrival {
    /// The `PLUGIN` of `PLUGIN:SKILL`.
    pub prefix: Option<Arc<str>>,
    /// The folder that was searched.
    pub folder: Arc<Path>,
    /// Empty if the skill is found.
    pub obstacles: Vec<CauseId>,
    /// A skill that was met earlier under the same name.
    pub namesake: Option<SkillId>,
    /// Whether that one is kept in its place.
    pub is_shadowed: bool,
}

impl Arrival {
    pub(crate) fn is_found(&self) -> bool {
        self.obstacles.is_empty() && !self.is_shadowed
    }
}

/// What becomes of one skill on one route. A `name` is what the user types.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Loads { name: String },
    Misread { name: String, reason: String },
    Skipped { reason: String },
    Shadowed { reason: String },
    Unreached { reason: String },
}

impl Status {
    pub(crate) fn word(&self) -> &'static str {
        match self {
            Self::Loads { .. } => "loads",
            Self::Misread { .. } => "misread",
            Self::Skipped { .. } => "skipped",
            Self::Shadowed { .. } => "shadowed",
            Self::Unreached { .. } => "unreached",
        }
    }

    pub(crate) fn name(&self) -> Option<&str> {
        match self {
            Self::Loads { name } | Self::Misread { name, .. } => Some(name),
            _ => None,
        }
    }

    pub(crate) fn reason(&self) -> Option<&str> {
        match self {
            Self::Loads { .. } => None,
            Self::Misread { reason, .. }
            | Self::Skipped { reason }
            | Self::Shadowed { reason }
            | Self::Unreached { reason } => Some(reason),
        }
    }
}

/// The skills that are meant for a route, by status.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    /// Such as `codex/install`.
    pub route: String,
    pub is_offered: bool,
    pub loads: usize,
    pub misread: usize,
    pub skipped: usize,
    pub shadowed: usize,
    pub unreached: usize,
}

impl Tally {
    pub(crate) fn lost(&self) -> usize {
        self.skipped + self.shadowed + self.unreached
    }

    pub(crate) fn total(&self) -> usize {
        self.loads + self.misread + self.lost()
    }

    pub(crate) fn add(&mut self, status: &Status) {
        *match status {
            Status::Loads { .. } => &mut self.loads,
            Status::Misread { .. } => &mut self.misread,
            Status::Skipped { .. } => &mut self.skipped,
            Status::Shadowed { .. } => &mut self.shadowed,
            Status::Unreached { .. } => &mut self.unreached,
        } += 1;
    }
}

impl Route {
    /// Such as `codex/install`.
    pub(crate) fn id(&self) -> String {
        format!("{}/{}", self.target.id, if self.way == Way::Project { "project" } else { "install" })
    }
}

impl Routes {
    /// `skills` are the summaries that were resolved.
    pub(crate) fn status(&self, route: &Route, skills: &[&SkillSummary], id: SkillId) -> Status {
        let skill = skills[id];
        let Some(arrival) = route.arrivals.get(&id) else {
            let is_misnamed =
                !skill.location.places.iter().any(|place| place.path.ends_with(crate::discover::SKILL_FILE));
            let reason = if is_misnamed { "the file is not called `SKILL.md`" } else { &route.out_of_reach };
            return Status::Unreached { reason: reason.to_owned() };
        };
        if let Some(cause) = arrival.obstacles.first().map(|&id| &self.causes[id]) {
            let reason = match cause.span {
                Some(_) => format!("{}: {}", relative(&cause.file, &route.site), cause.problem),
                None => cause.problem.clone(),
            };
            return if cause.kind == CauseKind::Command {
                Status::Shadowed { reason }
            } else {
                Status::Unreached { reason }
            };
        }
        if let Some(other) = arrival.namesake.filter(|_| arrival.is_shadowed) {
            return Status::Shadowed {
                reason: format!("{} has the same name", code(&relative(&self.files[other], &route.site))),
            };
        }
        let name = skill.name_in(route.target);
        let drops_own_name = route.target.discovery.plugins().is_some_and(|system| system.prefix == Prefix::Entry);
        let name = match arrival.prefix.as_deref().filter(|&prefix| !(drops_own_name && prefix == name)) {
            Some(prefix) => format!("{prefix}:{name}"),
            None => name.to_owned(),
        };
        match skill.deviation(route.target) {
            None => Status::Loads { name },
            Some(Deviation::Misread { how, .. }) => Status::Misread { name, reason: how.clone() },
            Some(Deviation::Skipped(why) | Deviation::OptedOut(why)) => Status::Skipped { reason: why.clone() },
        }
    }

    /// Whether the skill is one that a user of `route` should get.
    pub(crate) fn is_meant_for(&self, route: &Route, skills: &[&SkillSummary], id: SkillId) -> bool {
        let (Some(skill), Some(arrival)) = (skills.get(id), route.arrivals.get(&id)) else { return false };
        let is_intended = arrival.obstacles.iter().any(|&cause| self.causes[cause].kind == CauseKind::Intended);
        // An installer that searches everywhere also meets what nobody published.
        let is_bystander = || {
            let below = skill.location.folder().parent().and_then(|parent| parent.strip_prefix(&route.site).ok());
            let is_in_home = |place: &crate::discover::Place| place.home.is_some() && !place.is_shipped;
            let is_fixture =
                below.is_some_and(|below| !below.starts_with("skills") && super::published::is_fixture(below));
            skill.location.places.iter().all(is_in_home) || is_fixture
        };
        if !skill.targets.contains(route.target) || skill.opts_out_of(route.target) || is_intended {
            return false;
        }
        !(super::published::is_scan(route) && is_bystander())
    }

    /// The routes on which its place keeps a skill from loading, each with the reason.
    ///
    /// Those of the `asked` targets count even if the skill was not meant for them, unless the target has another way to it.
    pub(crate) fn misses(&self, skills: &[&SkillSummary], id: SkillId, asked: Targets) -> Vec<(String, String)> {
        let location = &skills[id].location;
        let is_misnamed = !location.places.iter().any(|place| place.path.ends_with(crate::discover::SKILL_FILE));
        let way = if location.places[0].home.is_some() { Way::Project } else { Way::Install };
        let is_placed = location.places[0].home.is_some() || location.places[0].plugin.is_some();
        let has_way =
            |target| self.routes.iter().any(|route| route.target == target && route.arrivals.contains_key(&id));
        let mut misses = Vec::new();
        for route in self.routes.iter().filter(|route| location.file.starts_with(&route.site)) {
            let is_meant = route.standing != Standing::Absent && self.is_meant_for(route, skills, id);
            let is_asked =
                (is_misnamed && route.standing != Standing::Absent) || (is_placed && asked.contains(route.target));
            if (is_meant || (is_asked && route.is_main && route.way == way && !has_way(route.target)))
                && let Status::Unreached { reason } | Status::Shadowed { reason } = self.status(route, skills, id)
            {
                misses.push((route.id(), reason));
            }
        }
        misses
    }

    /// One for each open route into a repository's root that some skill is meant for.
    pub(crate) fn tallies(&self, skills: &[&SkillSummary]) -> Vec<Tally> {
        let mut tallies: BTreeMap<_, Tally> = BTreeMap::new();
        for route in self.open().filter(|route| route.is_main) {
            for &id in route.arrivals.keys().filter(|&&id| self.is_meant_for(route, skills, id)) {
                let tally = tallies
                    .entry((route.target, route.way))
                    .or_insert_with(|| Tally { route: route.id(), ..Tally::default() });
                tally.is_offered |= route.standing == Standing::Offered;
                tally.add(&self.status(route, skills, id));
            }
        }
        tallies.into_values().collect()
    }
}
