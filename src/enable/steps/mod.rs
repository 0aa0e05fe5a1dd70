//! The ways to bring a skill to an agent. A step only proposes: whether its edits work is for the installers to say.

mod corrections;
mod links;
mod lists;
mod manifests;
mod marketplaces;
mod regroup;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::distances::Distances;
use super::edits::Edit;
use super::goal::Goal;
use super::hollow::Hollow;
use super::names::Names;
use super::package::Package;
use super::state::{RouteId, SkillFile, State, plugins_by_name};
use crate::installers::{Fault, FaultId, PathFault, Plugin, Problem, RouteKind};
use crate::routes::Resolved;
use crate::targets::Target;
use crate::text::words::slug;
use lists::Breadth;

pub(super) struct Step {
    pub kind: RouteKind,
    pub propose: fn(&Context<'_>) -> Vec<Proposal>,
}

const fn install(propose: fn(&Context<'_>) -> Vec<Proposal>) -> Step {
    Step { kind: RouteKind::Install, propose }
}

/// In order of preference: a corrected file before a new one, a shared file before an agent's own, a folder before a list.
pub(super) const STEPS: &[Step] = &[
    install(corrections::of_marketplace),
    install(corrections::of_sources),
    install(|context| marketplaces::add_shared(context, 0)),
    install(|context| marketplaces::add_shared(context, 1)),
    install(manifests::add_lone_plugin),
    install(|context| marketplaces::add_own(context, 0)),
    install(|context| marketplaces::add_own(context, 1)),
    install(|context| marketplaces::add_naming_skills(context, 0)),
    install(|context| marketplaces::add_naming_skills(context, 1)),
    install(marketplaces::copy_refused),
    install(marketplaces::add_entries),
    install(manifests::add_extension),
    install(corrections::of_plugins),
    install(|context| lists::extend(context, Breadth::Folders)),
    install(manifests::add_shared),
    install(|context| lists::add_to_entries(context, Breadth::Folders)),
    install(|context| lists::extend(context, Breadth::Skills)),
    install(|context| lists::add_to_entries(context, Breadth::Skills)),
    install(|context| manifests::add_own(context, Breadth::Folders)),
    install(|context| manifests::add_own(context, Breadth::Skills)),
    install(|context| lists::extend(context, Breadth::FoldersBelowRoot)),
    install(|context| lists::add_to_entries(context, Breadth::FoldersBelowRoot)),
    install(|context| manifests::add_own(context, Breadth::FoldersBelowRoot)),
    install(marketplaces::copy_corrected),
    install(regroup::give_own_folders),
    install(regroup::correct_and_give_own_folders),
    install(regroup::reach_past_symlinks),
    Step { kind: RouteKind::Project, propose: links::link_folder },
    Step { kind: RouteKind::Project, propose: links::link_skills },
];

/// Edits that stand or fall together.
#[derive(Clone)]
pub(super) struct Proposal {
    pub route: RouteId,
    /// The skills that it is to bring nearer.
    pub skills: Vec<SkillFile>,
    /// The folder of the plugin that it is for.
    pub plugin: Option<Arc<Path>>,
    pub edits: Vec<Edit>,
}

impl Proposal {
    /// Whether it brings no skill, and is kept only beside one that does: a new marketplace lists every plugin.
    pub(super) fn is_companion(&self) -> bool {
        self.skills.is_empty()
    }

    /// Whether a harm to `path` is likely to be its doing. Everything lies in a plugin at the `root`.
    pub(super) fn touches(&self, path: &Path, root: &Path) -> bool {
        self.plugin.as_deref().is_some_and(|plugin| plugin != root && path.starts_with(plugin))
            || self.edits.iter().any(|edit| **edit.file() == *path)
    }
}

/// One route that misses skills.
pub(super) struct Context<'a> {
    pub state: &'a State,
    pub goal: &'a Goal,
    pub names: &'a Names,
    pub route: Resolved<'a>,
    pub missing: &'a BTreeMap<SkillFile, usize>,
    pub hollow: Vec<Hollow<'a>>,
    /// What all the routes miss.
    pub distances: &'a Distances,
    /// The routes that were asked for.
    pub routes: &'a [RouteId],
}

/// A package, as the route installs it.
struct Gap<'a> {
    package: &'a Package,
    /// `None` if the agent does not find the package.
    plugin: Option<&'a Plugin>,
    /// Those of its skills that the route misses.
    skills: Vec<SkillFile>,
    /// If the plugin brings no skill at all: why not.
    own_faults: Vec<FaultId>,
    /// Whether other packages have the same folder, so that a manifest there would speak for them all.
    shares_folder: bool,
}

impl<'a> Context<'a> {
    fn target(&self) -> Target {
        self.route.target
    }

    fn proposal(&self, skills: Vec<SkillFile>, edits: Vec<Edit>) -> Proposal {
        Proposal { route: (self.route.target, self.route.kind), skills, plugin: None, edits }
    }

    fn proposal_for(&self, gap: &Gap<'_>, edits: Vec<Edit>) -> Proposal {
        Proposal { plugin: Some(gap.package.root.clone()), ..self.proposal(gap.skills.clone(), edits) }
    }

    fn all_missing(&self) -> Vec<SkillFile> {
        self.missing.keys().cloned().collect()
    }

    /// Every package whose folder is known.
    fn packages(&self) -> Vec<Gap<'a>> {
        let plugins = &self.route.route().plugins;
        let by_root: HashMap<_, _> = plugins.iter().rev().map(|plugin| (&plugin.root, plugin)).collect();
        let by_name = plugins_by_name(self.route);
        let mut sharing: HashMap<_, usize> = HashMap::default();
        for package in self.goal.packages.iter().filter(|package| !package.skills.is_empty()) {
            *sharing.entry(&package.root).or_default() += 1;
        }
        let hollow: HashMap<_, _> = self.hollow.iter().map(|it| (&it.package.name, &it.faults)).collect();
        let gap = |package: &'a Package| {
            let shares_folder = sharing.get(&package.root).is_some_and(|&packages| packages > 1);
            let in_folder = by_root.get(&package.root).filter(|_| !shares_folder);
            let plugin = in_folder.copied().or(by_name.get(&slug(&package.name)).map(|&index| &plugins[index]));
            let own_faults = hollow.get(&package.name).map(|&faults| faults.clone());
            // A skill may arrive with this plugin, and be missing only from another.
            let is_missing = |file: &&SkillFile| {
                self.missing.contains_key(*file)
                    && (own_faults.is_some() || self.hollow.is_empty() || !self.state.is_delivered(self.route, file))
            };
            let skills = package.skills.iter().filter(is_missing).cloned().collect();
            Gap { package, plugin, skills, own_faults: own_faults.unwrap_or_default(), shares_folder }
        };
        // A guess is settled once a corrected entry leads there.
        let listed = self.state.routes().flat_map(|route| &route.route().plugins).filter(|it| it.entry.is_some());
        let listed: HashSet<_> = listed.map(|plugin| &plugin.root).collect();
        self.goal.packages.iter().filter(|it| !it.is_guess || listed.contains(&it.root)).map(gap).collect()
    }

    /// The packages that the agent finds, and that lack skills for a reason other than a mistake of their author's.
    fn gaps(&self) -> Vec<(Gap<'a>, &'a Plugin)> {
        let is_mistake = |fault: &Fault| match fault.problem {
            Problem::BadPath { fault, .. } => matches!(fault, PathFault::Missing | PathFault::Leaves),
            Problem::SkillsNotPaths | Problem::GitIgnored { .. } => true,
            _ => false,
        };
        let is_open = |gap: &Gap<'_>| {
            !gap.skills.is_empty()
                && !gap.skills.iter().flat_map(|file| self.faults(file)).any(|(_, it)| is_mistake(it))
        };
        let gaps = self.packages().into_iter().filter(|gap| self.route.refusals().is_empty() && is_open(gap));
        gaps.filter_map(|gap| gap.plugin.map(|plugin| (gap, plugin))).collect()
    }

    /// What blocks the gap's skill, by id. The best path to a skill may be that of another plugin.
    fn faults_in(&self, gap: &Gap<'_>, file: &Path) -> BTreeMap<FaultId, &'a Fault> {
        let own = gap.own_faults.iter().map(|&id| (id, &self.route.route().faults[id]));
        self.faults(file).into_iter().chain(own).collect()
    }

    /// What blocks the best path to the skill.
    fn faults(&self, file: &Path) -> Vec<(usize, &'a Fault)> {
        let (route, delivery) = (self.route.route(), self.state.id(file).and_then(|id| self.route.deliveries.get(&id)));
        let blockers = delivery.into_iter().flat_map(|delivery| route.blockers(self.route.found(delivery)));
        blockers.map(|fault| (fault, &route.faults[fault])).collect()
    }
}

/// `path` as a manifest in `folder` names it.
fn spelled(path: &Path, folder: &Path) -> String {
    if path == folder { "./".to_owned() } else { format!("./{}", crate::text::paths::relative(path, folder)) }
}
