//! How many skills each route, and each agent, gets.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::audience::Choice;
use super::status::{Routes, Skill, SkillId, Status};
use crate::explain::why_out_of_reach;
use crate::installers::{EntryPoint, RouteKind, can_be_enabled, installer_of, installs_from_manifest, with_routes};
use crate::targets::{Target, Targets};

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

    pub(super) fn add(&mut self, status: Status) {
        *match status {
            Status::Loads => &mut self.loads,
            Status::Misread => &mut self.misread,
            Status::Skipped => &mut self.skipped,
            Status::Shadowed => &mut self.shadowed,
            Status::Unreached => &mut self.unreached,
        } += 1;
    }
}

/// How many of a repository's skills one agent gets, by any of its routes.
pub(crate) struct Reach {
    pub target: Target,
    pub gets: usize,
    /// Copies and variants of one skill count once.
    pub of: usize,
    /// Whether those are the published skills. A repository that publishes none has its project skills counted.
    pub are_published: bool,
    /// Why the agent has no route to any of them, if it has none.
    pub no_route: Option<String>,
    /// Whether `skillcomb enable` would bring it more of them.
    pub can_get_more: bool,
    /// The first of them that the run reports on.
    pub first: Option<SkillId>,
}

/// What one agent's routes, taken together, do with a skill.
#[derive(Default)]
struct Ways {
    delivers: bool,
    is_meant: bool,
    is_cured_by_enable: bool,
}

impl Routes {
    /// One for each existing route into a repository's root that some checked skill is meant for.
    pub(crate) fn tallies(&self) -> Vec<Tally> {
        let mut tallies: BTreeMap<_, Tally> = BTreeMap::new();
        for route in self.existing().filter(|route| route.root.is_main) {
            for (_, delivery) in
                route.deliveries.iter().filter(|&(&id, _)| self.skills[id].is_checked && route.is_meant_for(id))
            {
                let new = || Tally { route: route.id(), is_offered: route.is_offered(), ..Tally::default() };
                tallies.entry((route.target, route.kind)).or_insert_with(new).add(delivery.status);
            }
        }
        tallies.into_values().collect()
    }

    /// One for each agent that the checked skills are selected for. The skills of a plugin select every agent that can install.
    pub(crate) fn reaches(&self) -> Vec<Reach> {
        let checked: Vec<_> = (0..self.skills.len()).filter(|&id| self.skills[id].is_checked).collect();
        let published: Vec<_> = checked.iter().copied().filter(|&id| self.is_published(id)).collect();
        let are_published = !published.is_empty();
        let counted = if are_published { published } else { checked };
        let installing = Targets::agents().filter(|target| installer_of(target).is_some());
        let has_plugins = self.existing().any(|route| !route.plugins.is_empty());
        let is_plugins = |skill: &Skill| {
            (has_plugins || skill.location.places.iter().any(|place| place.plugin.is_some()))
                && skill.audience.borrowed.contains(Target::Spec)
        };
        let selected = |skill: &Skill| match skill.audience {
            audience if audience.choice == Choice::Implied && is_plugins(skill) => audience.targets | installing,
            audience => audience.targets,
        };
        let all: Targets = counted.iter().map(|&id| selected(&self.skills[id])).collect();
        let reach = |target| {
            let is_for_target =
                |&id: &SkillId| selected(&self.skills[id]).contains(target) && !self.skills[id].opts_out_of(target);
            self.reach(target, &counted.iter().copied().filter(is_for_target).collect::<Vec<_>>(), are_published)
        };
        with_routes(all).iter().map(reach).collect()
    }

    fn reach(&self, target: Target, skills: &[SkillId], are_published: bool) -> Reach {
        // For each skill that some route leads to, what any of those does with it.
        let (mut ways, mut names) = (HashMap::<_, Ways>::default(), HashSet::default());
        for route in self.existing().filter(|route| route.target == target) {
            for (&id, delivery) in route.deliveries {
                let known = ways.entry(id).or_default();
                known.delivers |= delivery.status.is_delivered();
                known.is_meant |= delivery.is_meant;
                known.is_cured_by_enable |= route.is_cured_by_enable(id);
                // Two plugins may each have a skill of one name, so a name counts as often as some route delivers it.
                names.extend(delivery.status.is_delivered().then_some(&self.skills[id].name));
            }
        }
        let delivered = |id: SkillId| ways.get(&id).is_some_and(|it| it.delivers);
        let is_lost = |id: SkillId| ways.get(&id).is_some_and(|it| it.is_meant);
        let (mut seen, mut gets, mut of) = (HashSet::default(), 0, 0);
        for &id in skills {
            let skill = &self.skills[id];
            if skill.digest.is_none_or(|digest| seen.insert(digest)) {
                of += 1;
                gets += usize::from(delivered(id) || !is_lost(id) && names.contains(&skill.name));
            }
        }
        let has_route = gets > 0 || skills.iter().any(|id| ways.contains_key(id));
        let kind =
            if are_published && installer_of(target).is_some() { RouteKind::Install } else { RouteKind::Project };
        let own = self
            .all()
            .filter(|route| route.target == target && route.root.is_main)
            .min_by_key(|route| route.kind != kind);
        let no_route = own.filter(|_| !has_route && of > 0).map(|route| match route.entry_point {
            EntryPoint::Clone if !route.exists() => "there is no `.claude-plugin/marketplace.json`".into(),
            _ => why_out_of_reach(route.route())
                .replacen("it is not", "none is", 1)
                .replacen("it is", "they are", 1)
                .replace("delivers it", "delivers them"),
        });
        let is_curable = |id: &SkillId| ways.get(id).is_some_and(|it| !it.delivers && it.is_cured_by_enable);
        let has_way = if are_published { installs_from_manifest(target) } else { can_be_enabled(target) };
        // Gemini CLI's extension holds only a top-level `skills/`.
        let is_within_reach = |&id: &SkillId| {
            let location = &self.skills[id].location;
            match (are_published, target) {
                (true, Target::Gemini) => location.folder().parent() == Some(&location.root.join("skills")),
                (true, _) => true,
                (false, _) => location.places.iter().any(|place| place.home.is_some()),
            }
        };
        let can_get_more =
            no_route.is_some() && has_way && skills.iter().any(is_within_reach) || skills.iter().any(is_curable);
        Reach { target, gets, of, are_published, no_route, can_get_more, first: skills.first().copied() }
    }
}
