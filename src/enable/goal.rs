//! What is to arrive: the author's plugins with their skills, and the project's skills.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::drafts::{is_incidental, is_part_of_outer_skill, lies_among_drafts};
use super::loose;
use super::names::Names;
use super::package::{Package, own_name, package_of};
use super::state::{SkillFile, State, marketplace_of};
use crate::installers::{EntryPoint, FaultKind, FoundSkill, Problem, RouteKind};
use crate::parse::json::Json;
use crate::repository::SKILL_FILE;
use crate::routes::Resolved;
use crate::text::paths::normalize;

#[derive(Clone, Default)]
pub(super) struct Goal {
    pub packages: Vec<Package>,
    /// The skills of all the packages.
    pub published: BTreeSet<SkillFile>,
    /// The skills that the author left off every list.
    pub withheld: BTreeSet<SkillFile>,
    /// One project skill of each name, with its folder in the project folder that holds it.
    pub project: BTreeMap<SkillFile, Arc<Path>>,
}

impl Goal {
    pub(super) fn of(state: &State, names: &Names) -> Self {
        let mut goal = Self { project: project_skills(state), ..Self::default() };
        let is_install = |route: &Resolved<'_>| route.kind == RouteKind::Install && route.exists() && !route.is_scan();
        let mut sources: Vec<_> = state.routes().filter(is_install).collect();
        let has_root_manifest = !sources.is_empty();
        if !has_root_manifest {
            // A plugin in a hidden folder belongs to the project.
            let is_hidden = |route: &Resolved<'_>| lies_among_drafts(&route.root.folder, &state.root);
            sources = state.analysis.routes.all().filter(is_install).filter(|route| !is_hidden(route)).collect();
        }
        sources.sort_by_key(|&route| (marketplace_of(route).is_none(), !route.is_offered()));

        goal.withheld = withheld_skills(&sources);
        for &route in &sources {
            goal.add_packages(state, route, names);
        }
        let loose = match has_root_manifest {
            true => loose::beside_marketplace(&goal.packages, state, &sources),
            false => loose::without_manifest(&goal.packages, state, &sources),
        };
        if !loose.is_empty() {
            goal.withheld.retain(|file| !loose.contains(file));
            goal.published.extend(loose.iter().cloned());
            goal.packages.push(loose::package(&goal.packages, state, names, loose));
        }
        let is_in_package = |file: &Path| goal.packages.iter().any(|it| file.starts_with(it.skills_folder(state)));
        let others = state.published().filter(|file| !goal.published.contains(*file) && !is_in_package(file));
        let others: Vec<_> = others.cloned().collect();
        goal.withheld.extend(others);
        goal
    }

    /// Adds what the route's plugins have, and no earlier route's do.
    fn add_packages(&mut self, state: &State, route: Resolved<'_>, names: &Names) {
        let known_names: HashSet<_> = self.published.iter().filter_map(|file| Some(&state.skill(file)?.name)).collect();
        let mut skills = vec![BTreeSet::new(); route.plugins.len()];
        for found in &route.found {
            let is_new = state.skill(&found.file).is_some_and(|skill| !known_names.contains(&skill.name));
            if let Some(plugin) = found.plugin.filter(|_| is_new && self.is_shipped(state, route, found)) {
                skills[plugin].insert(found.file.clone());
            }
        }

        let by_name: HashMap<_, _> = self.packages.iter().enumerate().map(|(at, it)| (it.name.clone(), at)).collect();
        let by_root: HashMap<_, _> = self.packages.iter().enumerate().map(|(at, it)| (it.root.clone(), at)).collect();
        let mut entry_names = HashSet::default();
        for (plugin, skills) in route.plugins.iter().zip(skills) {
            // An entry that repeats an earlier one's name is known by the name of its own manifest or folder.
            let in_entry = plugin.entry_name();
            let name = in_entry.filter(|&name| entry_names.insert(name)).or(own_name(state, plugin)).or(in_entry);
            let package = Package { skills, ..package_of(route, plugin, name.unwrap_or(&names.repository)) };
            self.published.extend(package.skills.iter().cloned());
            match by_name.get(&package.name).or(by_root.get(&package.root)) {
                Some(&known) => self.packages[known].skills.extend(package.skills),
                // A bundle of copies for another agent is no plugin of its own.
                None if package.skills.is_empty() && plugin.has_skills && !by_name.is_empty() => {}
                None => self.packages.push(package),
            }
        }
    }

    /// Whether the author means the plugin's users to get the skill.
    fn is_shipped(&self, state: &State, route: Resolved<'_>, found: &FoundSkill) -> bool {
        let is_excluded = |fault: usize| matches!(route.faults[fault].problem.kind(), FaultKind::Intended);
        if self.withheld.contains(&found.file) || route.blockers(found).any(is_excluded) {
            return false;
        }
        let Some(skill) = state.skill(&found.file) else { return false };
        match (route.offers(found), found.blocked_by.is_empty()) {
            (true, true) => return true,
            // What a borrowing agent fails to find says nothing of what the author meant.
            (false, false) => return false,
            _ => {}
        }
        let is_listed = !is_left_off(route, found) || lists_skills_folder(route, found);
        is_listed && state.is_published(&found.file) && !is_incidental(state, &skill.location.file)
    }

    pub(super) fn skills(&self, kind: RouteKind) -> Vec<&SkillFile> {
        match kind {
            RouteKind::Install => self.published.iter().collect(),
            RouteKind::Project => self.project.keys().collect(),
        }
    }

    /// Whether an install may come to deliver the skill. Some agents cannot be kept from what lies inside a skill or in `skills/`.
    pub(super) fn may_publish(&self, state: &State, file: &Path) -> bool {
        let is_inside_skill = || {
            let outer = state.skill(file).and_then(|skill| skill.location.outer_skill.as_ref());
            outer.is_some_and(|outer| **outer != *state.root && !self.withheld.contains(&*outer.join(SKILL_FILE)))
        };
        let is_in_skills_folder = || self.packages.iter().any(|package| file.starts_with(package.skills_folder(state)));
        self.published.contains(file) || is_inside_skill() || !self.withheld.contains(file) && is_in_skills_folder()
    }

    /// The skills that the route should deliver and does not. One that opts out of the agent is not among them.
    pub(super) fn missing(&self, route: Resolved<'_>, state: &State) -> Vec<SkillFile> {
        let delivered = route.deliveries.iter().filter(|(_, it)| it.status.is_delivered() && route.exists());
        let delivered: Vec<_> = delivered.map(|(&id, _)| &route.skills[id]).collect();
        let digests: HashSet<_> = delivered.iter().filter_map(|skill| skill.digest).collect();
        // A skill of the same name that is not in the goal is a variant, which was made for this agent.
        let variants = delivered.iter().filter(|skill| match route.kind {
            RouteKind::Install => !self.published.contains(&skill.location.file),
            RouteKind::Project => true,
        });
        let variants: HashSet<_> = variants.map(|skill| &skill.name).collect();
        let is_missing = |file: &&SkillFile| {
            let Some(id) = state.id(file).filter(|_| !opts_out(route, state, file)) else { return false };
            let skill = &route.skills[id];
            !(route.exists() && route.status(id).is_delivered()
                || skill.digest.is_some_and(|digest| digests.contains(&digest))
                || variants.contains(&skill.name))
        };
        self.skills(route.kind).into_iter().filter(is_missing).cloned().collect()
    }
}

/// Whether the skill, or its plugin's entry, asks the route's agent to leave it out.
pub(super) fn opts_out(route: Resolved<'_>, state: &State, file: &Path) -> bool {
    let Some(id) = state.id(file) else { return false };
    let is_intended = |fault: usize| route.faults[fault].problem.kind() == FaultKind::Intended;
    route.skills[id].opts_out_of(route.target)
        || route
            .deliveries
            .get(&id)
            .is_some_and(|delivery| route.route().blockers(route.found(delivery)).any(is_intended))
}

fn is_left_off(route: Resolved<'_>, found: &FoundSkill) -> bool {
    found.blocked_by.iter().map(|&fault| &route.faults[fault].problem).any(|problem| {
        matches!(problem.kind(), FaultKind::UnlistedSkill | FaultKind::UnlistedPlugin | FaultKind::Unreached)
            || matches!(problem, Problem::ListReplacesFolder { is_deliberate: true })
    })
}

/// Whether a list of the skill's plugin names `skills/` as a whole, and so takes in each new category there.
fn lists_skills_folder(route: Resolved<'_>, found: &FoundSkill) -> bool {
    let Some(plugin) = found.plugin.map(|plugin| &route.route().plugins[plugin]) else { return false };
    let (folder, manifest) = (plugin.root.join("skills"), plugin.manifest.as_ref().and_then(|it| it.object()));
    let lists = manifest.into_iter().chain(plugin.entry_json()).filter_map(|holder| holder.get("skills"));
    let mut paths = lists.flat_map(Json::one_or_many).filter_map(Json::as_str);
    found.file.starts_with(&folder) && paths.any(|path| normalize(&plugin.root.join(path)) == folder)
}

/// The skills that each of the author's own lists leaves off, though an agent that ignores the list may deliver them.
fn withheld_skills(sources: &[Resolved<'_>]) -> BTreeSet<SkillFile> {
    let (mut left_off, mut listed) = (BTreeSet::new(), HashSet::default());
    for &route in sources {
        // An extension cannot list a skill, so it vouches only for those that it delivers.
        let has_lists = !matches!(route.entry_point, EntryPoint::Extension(_));
        for found in route.route().best_paths().filter(|found| route.offers(found)) {
            let file = &found.file;
            if is_left_off(route, found) && !lists_skills_folder(route, found) {
                left_off.insert(file.clone());
            } else if found.plugin.is_some() && (has_lists || found.blocked_by.is_empty()) {
                listed.insert(file);
            }
        }
    }
    left_off.retain(|file| !listed.contains(file));
    left_off
}

fn project_skills(state: &State) -> BTreeMap<SkillFile, Arc<Path>> {
    let (mut skills, mut names) = (BTreeMap::new(), HashSet::default());
    for route in state.routes().filter(|route| route.kind == RouteKind::Project) {
        // An agent that also opens a top-level `skills/` does not make project skills of what is published there.
        let own = route.target.discovery.project.iter().filter(|place| place.home().is_some());
        let folders: Vec<_> = own.filter_map(|place| state.folder(&state.root, place.folder)).collect();
        for found in route.found.iter().filter(|found| found.plugin.is_none() && folders.contains(&found.searched)) {
            let file = &found.file;
            // Somebody's own skill, which git ignores, is not the project's.
            let is_shared = state.analysis.repository.position(file).is_some() && state.tree().is_in_clone(file);
            let is_kept_back = lies_among_drafts(&found.seen_as, &found.searched) && route.is_blocked(found);
            let is_skill = file.ends_with(SKILL_FILE) && !is_part_of_outer_skill(state, file);
            if is_shared && is_skill && !is_kept_back && state.skill(file).is_some_and(|it| names.insert(&it.name)) {
                skills.insert(file.clone(), found.seen_as.clone());
            }
        }
    }
    skills
}
