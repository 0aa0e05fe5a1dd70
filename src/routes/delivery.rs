//! Builds one route: searches folders as its target does, and records how each skill arrives.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::files::Found;
use super::manifest::Anchor;
use super::plugin::PluginManifest;
use super::published::is_fixture;
use super::sites::Site;
use super::snapshot::Snapshot;
use super::{Arrival, Cause, CauseId, CauseKind, Extent, Route, SkillId, Standing, Way};
use crate::targets::Target;
use crate::targets::model::Search;

pub(super) struct Delivery<'s, 'a> {
    pub snapshot: &'s mut Snapshot<'a>,
    pub site: &'s Site,
    pub route: Route,
    /// By the plugin's root.
    pub(super) plugins: HashMap<OsString, Rc<PluginManifest>>,
    pub(super) lists: HashMap<OsString, Rc<super::lists::List>>,
    /// Skills that no search takes.
    pub(super) barred: HashMap<SkillId, CauseId>,
    /// For work that many entries may share: the least weight of obstacles with which it was done.
    done: HashMap<(&'static str, OsString), usize>,
    names: HashMap<(Option<Arc<str>>, String), SkillId>,
    folder_names: HashMap<(Option<Arc<str>>, OsString), SkillId>,
}

/// How one folder is to be searched, and what already stands in the way.
#[derive(Clone)]
pub(super) struct Request<'r> {
    pub search: Search,
    pub obstacles: Vec<CauseId>,
    pub prefix: Option<Arc<str>>,
    /// The manifest that ships the folder.
    pub anchor: Option<&'r Anchor>,
    /// What to blame, in place of its depth, for a skill that is not found.
    pub left_off: Option<CauseId>,
    /// The plugin's commands by name, if skills go by their folder's name.
    pub commands: Option<&'r HashMap<OsString, PathBuf>>,
    /// Whether a skill that the search misses was meant to be found. If not, it is not recorded.
    pub expects_all: bool,
}

impl Request<'_> {
    pub(super) fn new(search: Search) -> Self {
        Self {
            search,
            obstacles: Vec::new(),
            prefix: None,
            anchor: None,
            left_off: None,
            commands: None,
            expects_all: true,
        }
    }

    pub(super) fn behind(&self, cause: impl Into<Option<CauseId>>) -> Self {
        let mut request = self.clone();
        request.obstacles.extend(cause.into().filter(|cause| !self.obstacles.contains(cause)));
        request
    }
}

impl<'s, 'a> Delivery<'s, 'a> {
    pub(super) fn run(
        snapshot: &'s mut Snapshot<'a>,
        site: &'s Site,
        target: Target,
        way: Way,
        work: impl FnOnce(&mut Self),
    ) -> Route {
        let route = Route {
            target,
            way,
            site: site.folder.clone(),
            is_main: site.is_main,
            standing: Standing::Absent,
            arrivals: BTreeMap::new(),
            objections: BTreeMap::new(),
            refusals: Vec::new(),
            out_of_reach: String::new(),
            list: None,
        };
        let (plugins, lists, barred, done, names, folder_names) = Default::default();
        let mut delivery = Self { snapshot, site, route, plugins, lists, barred, done, names, folder_names };
        work(&mut delivery);
        delivery.route
    }

    /// A cause that counts only if a skill is lost to it.
    pub(super) fn cause(&mut self, cause: Cause) -> CauseId {
        self.snapshot.causes.add(cause)
    }

    /// A cause that counts in any case.
    pub(super) fn object(&mut self, cause: Cause, extent: Extent) -> CauseId {
        let id = self.cause(cause);
        self.insist(id, extent);
        id
    }

    pub(super) fn insist(&mut self, cause: CauseId, extent: Extent) {
        let known = self.route.objections.entry(cause).or_insert(extent);
        *known = extent.min(*known);
    }

    pub(super) fn raise_standing(&mut self, standing: Standing) {
        self.route.standing = self.route.standing.max(standing);
    }

    /// False if `task` was done for `path` with no more against it. That keeps entries which share a folder linear.
    pub(super) fn is_worth_doing(&mut self, task: &'static str, path: &Path, obstacles: &[CauseId]) -> bool {
        let weight = self.snapshot.causes.weight(obstacles);
        let least = self.done.entry((task, path.into())).or_insert(usize::MAX);
        let is_better = weight < *least;
        *least = weight.min(*least);
        is_better
    }

    pub(super) fn search(&mut self, folder: &Found, request: &Request<'_>) {
        let task = match (request.expects_all, folder.link.is_some()) {
            (true, false) => "search",
            (true, true) => "search through a link",
            (false, _) if request.search.depth == 1 => "glance",
            (false, _) => "look deep",
        };
        if !self.is_worth_doing(task, &folder.path, &request.obstacles) {
            return;
        }
        let depth = if request.expects_all { usize::MAX } else { request.search.depth };
        let candidates = self.snapshot.candidates(&folder.path, depth);
        let top = candidates.first().filter(|first| first.way.depth == 0 && !first.way.is_ignored);
        let searched: Arc<Path> = folder.path.as_path().into();
        let mut taken = 0;
        for candidate in candidates.iter() {
            let mut obstacles = request.obstacles.clone();
            let mut obstacle = self.obstacle(folder, candidate, top, request);
            if obstacle.is_none() {
                obstacle =
                    (taken >= request.search.max_skills).then(|| self.too_many(folder, request.search.max_skills));
                taken += usize::from(
                    self.snapshot.summary(candidate.skill).is_none_or(|skill| skill.loads_in(self.route.target)),
                );
            }
            if let Some(cause) = obstacle {
                let is_sample =
                    is_fixture(&candidate.categories().collect::<PathBuf>()) && self.route.way == Way::Install;
                if !request.expects_all || is_sample || (candidate.way.is_ignored && request.anchor.is_none()) {
                    continue;
                }
                let is_out_of_sight = matches!(cause.kind, CauseKind::TooDeep | CauseKind::DotFolder);
                let cause = request.left_off.filter(|_| is_out_of_sight).unwrap_or_else(|| self.cause(cause));
                if !obstacles.contains(&cause) {
                    obstacles.push(cause);
                }
            }
            obstacles.extend(self.barred.get(&candidate.skill));
            obstacles.extend(self.command_in_the_way(candidate, request));
            let folder_name = request.commands.map(|_| candidate.name().to_owned());
            self.arrive(candidate.skill, &searched, request.prefix.clone(), folder_name, obstacles);
        }
    }

    /// Records one way to `skill`. `folder_name` is given if the target has one skill for each.
    pub(super) fn arrive(
        &mut self,
        skill: SkillId,
        folder: &Arc<Path>,
        prefix: Option<Arc<str>>,
        folder_name: Option<OsString>,
        obstacles: Vec<CauseId>,
    ) {
        let target = self.route.target;
        let mut arrival =
            Arrival { prefix: prefix.clone(), folder: folder.clone(), obstacles, namesake: None, is_shadowed: false };
        if let Some(summary) = self.snapshot.summary(skill)
            && arrival.obstacles.is_empty()
            && summary.loads_in(target)
        {
            let by_folder =
                folder_name.map_or(skill, |name| *self.folder_names.entry((prefix.clone(), name)).or_insert(skill));
            if by_folder != skill {
                (arrival.namesake, arrival.is_shadowed) = (Some(by_folder), true);
            } else {
                let first = *self.names.entry((prefix, summary.name_in(target).to_owned())).or_insert(skill);
                arrival.namesake = (first != skill).then_some(first);
                arrival.is_shadowed = first != skill && !target.discovery.keeps_namesakes;
            }
        }
        let weight =
            |arrival: &Arrival| self.snapshot.causes.weight(&arrival.obstacles) + usize::from(arrival.is_shadowed);
        if self.route.arrivals.get(&skill).is_none_or(|known| weight(&arrival) < weight(known)) {
            self.route.arrivals.insert(skill, arrival);
        }
    }
}
