//! What an installer returns: one way in which a user gets skills, what it delivers, and why not the rest.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::fault::{Anchor, Fault, FaultId, FaultKind, Identity, Problem, Scope};
use crate::parse::json::Json;
use crate::repository::Manifest;
use crate::targets::Target;
use crate::text::Span;
use crate::text::paths::PathKey;

/// Past this many faults of one kind in one file, the last stands for the rest.
const MAX_FAULTS_IN_FILE: usize = 10_000;
/// A manifest can fail once for each item of a list, and each fault would be counted against each skill.
pub(super) const MAX_BLOCKERS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum RouteKind {
    Project,
    Install,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Support {
    /// The repository has nothing that the route reads.
    Absent,
    /// The agent reads another agent's folder or manifest, or needs none.
    Borrowed,
    /// The repository has the agent's own folder or manifest.
    Offered,
}

/// A folder that a user opens or installs.
#[derive(Clone)]
pub(crate) struct InstallRoot {
    pub folder: Arc<Path>,
    /// The repository's root, which no path may leave.
    pub boundary: Arc<Path>,
    /// False for a package or a plugin inside the repository.
    pub is_main: bool,
}

/// What the agent starts from.
#[derive(Clone)]
pub(crate) enum EntryPoint {
    /// The agent needs this file, and the repository lacks it.
    Missing(&'static str),
    ProjectFolders,
    Marketplace(Arc<Manifest>),
    /// The repository is one plugin, which is installed from its URL.
    Plugin,
    /// The same, but the user has to clone it and point the agent at the folder.
    Clone,
    Extension(Arc<Manifest>),
    /// The installer needs no manifest, and searches the usual places.
    Scan,
}

pub(crate) struct Route {
    pub target: Target,
    pub kind: RouteKind,
    pub root: InstallRoot,
    pub entry_point: EntryPoint,
    /// For the route as a whole. A plugin with the agent's own manifest is offered even on a borrowed route.
    pub support: Support,
    pub plugins: Vec<Plugin>,
    /// The subagents and commands of a project.
    pub parts: Vec<Part>,
    /// In the order in which the agent meets them. Several paths may lead to one skill.
    pub found: Vec<FoundSkill>,
    pub faults: Vec<Fault>,
    /// The faults that count even where no skill is lost.
    pub scopes: BTreeMap<FaultId, Scope>,
    /// The folders of the marketplace's local plugins.
    pub listed: BTreeSet<OsString>,
    /// The folders that were searched as holding nothing but skills, each with whether it may itself be one skill.
    pub skill_folders: BTreeMap<OsString, bool>,
    /// The JSON files that the agent reads.
    pub manifests: HashSet<PathKey>,
    /// Whether a user types only `NAME` for the skill `NAME` of the plugin `NAME`.
    pub omits_repeated_prefix: bool,
    /// What the installer was told of each skill whose frontmatter decided where it went on to look.
    pub assumed_names: Vec<(Arc<Path>, Option<String>)>,
    refusals: Vec<FaultId>,
    reached: HashSet<PathKey>,
    fault_ids: HashMap<Identity, FaultId>,
    faults_in_file: HashMap<(FaultKind, Arc<Path>), (usize, FaultId)>,
}

/// A plugin or an extension, as one agent installs it.
pub(crate) struct Plugin {
    /// The `PLUGIN` of `PLUGIN:SKILL`.
    pub name: Arc<str>,
    pub root: Arc<Path>,
    pub manifest: Option<Arc<Manifest>>,
    /// Its marketplace, and the span of its entry there. `None` too if the entry's `source` was only guessed to mean it.
    pub entry: Option<(Arc<Manifest>, Span)>,
    /// `None` if neither a manifest nor an entry makes the folder a plugin.
    pub anchor: Option<Anchor>,
    /// Whether it has the agent's own manifest.
    pub is_offered: bool,
    /// All but its skills, which are in the route's `found`.
    pub parts: Arc<[Part]>,
    /// The faults for which the agent refuses it.
    pub blocked_by: Vec<FaultId>,
    /// Whether some SKILL.md lies where the agent looks, or was meant to.
    pub has_skills: bool,
    /// How many bytes of a SKILL.md the agent sends to its model, if it has a limit.
    pub body_limit: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum PartKind {
    Subagent,
    Command,
    OutputStyle,
    Hooks,
    McpServers,
    LspServers,
    /// A file in `bin/`, which the agent puts on the shell's path.
    Program,
}

/// Something other than a skill that an agent loads.
#[derive(Clone)]
pub(crate) struct Part {
    pub kind: PartKind,
    /// Free of symlinks.
    pub file: Arc<Path>,
    /// The path by which the agent reaches the file.
    pub seen_as: Arc<Path>,
    /// That path from the folder of such parts, without `.md`.
    pub name: String,
    /// For hooks and servers: the parsed file.
    pub source: Option<Arc<Manifest>>,
    /// The span of the value, if the part is written inside a manifest.
    pub inline: Option<Span>,
    pub blocked_by: Vec<FaultId>,
}

/// One path by which a route leads to a skill, or was meant to.
#[derive(Clone)]
pub(crate) struct FoundSkill {
    /// Free of symlinks.
    pub file: Arc<Path>,
    /// The skill's folder, by the path that led to it.
    pub seen_as: Arc<Path>,
    /// The folder that was searched.
    pub searched: Arc<Path>,
    /// An index into the route's plugins.
    pub plugin: Option<usize>,
    pub prefix: Option<Arc<str>>,
    /// Whether it lies in the agent's own project folder, or in a plugin with the agent's own manifest.
    pub is_offered: bool,
    /// Whether the agent keeps one skill for each folder name in the plugin.
    pub is_keyed_by_folder: bool,
    /// Beside the faults of its marketplace and its plugin.
    pub blocked_by: Vec<FaultId>,
}

impl Part {
    /// The hooks or the servers, as they were written or meant.
    pub(crate) fn json(&self) -> Option<&Json> {
        let source = self.source.as_ref()?;
        self.inline.map_or(source.object(), |span| source.value_at(span))
    }
}

impl Plugin {
    pub(crate) fn entry_json(&self) -> Option<&Json> {
        let (marketplace, span) = self.entry.as_ref()?;
        marketplace.value_at(*span)
    }

    /// What the marketplace calls the plugin, which may differ from the name in its own manifest.
    pub(crate) fn entry_name(&self) -> Option<&str> {
        self.entry_json()?.text("name")
    }
}

impl Route {
    pub(super) fn new(target: Target, kind: RouteKind, root: InstallRoot) -> Self {
        Self {
            target,
            kind,
            root,
            entry_point: EntryPoint::ProjectFolders,
            support: Support::Absent,
            plugins: Vec::new(),
            parts: Vec::new(),
            found: Vec::new(),
            faults: Vec::new(),
            scopes: BTreeMap::new(),
            listed: BTreeSet::new(),
            skill_folders: BTreeMap::new(),
            manifests: HashSet::default(),
            omits_repeated_prefix: false,
            assumed_names: Vec::new(),
            refusals: Vec::new(),
            reached: Default::default(),
            fault_ids: HashMap::default(),
            faults_in_file: HashMap::default(),
        }
    }

    /// Such as `codex/install`.
    pub(crate) fn id(&self) -> String {
        format!("{}/{}", self.target.id, if self.kind == RouteKind::Project { "project" } else { "install" })
    }

    /// Whether the repository has anything that the route reads.
    pub(crate) fn exists(&self) -> bool {
        self.support != Support::Absent
    }

    pub(crate) fn is_scan(&self) -> bool {
        matches!(self.entry_point, EntryPoint::Scan)
    }

    /// Whether the repository offers the route for anything at all.
    pub(crate) fn is_offered(&self) -> bool {
        self.support == Support::Offered || self.exists() && self.plugins.iter().any(|plugin| plugin.is_offered)
    }

    /// Whether the repository offers this skill on the route.
    pub(crate) fn offers(&self, skill: &FoundSkill) -> bool {
        skill.is_offered || self.kind == RouteKind::Install && self.support == Support::Offered
    }

    /// Records a fault that counts only if something is lost to it.
    pub(crate) fn add_blocker(&mut self, fault: Fault) -> FaultId {
        let identity = fault.identity();
        if let Some(&known) = self.fault_ids.get(&identity) {
            return known;
        }
        let (count, last) = self.faults_in_file.entry((identity.0, fault.file.clone())).or_default();
        if *count < MAX_FAULTS_IN_FILE {
            (*count, *last) = (*count + 1, self.faults.len());
            self.fault_ids.insert(identity, *last);
            self.faults.push(fault);
        }
        *last
    }

    /// Records a fault that counts in any case. One that costs the marketplace blocks all that the route finds.
    pub(crate) fn add_fault(&mut self, fault: Fault, scope: Scope) -> FaultId {
        let id = self.add_blocker(fault);
        self.set_scope(id, scope);
        id
    }

    /// Widens what a fault costs.
    pub(crate) fn set_scope(&mut self, fault: FaultId, scope: Scope) {
        let known = self.scopes.entry(fault).or_insert(Scope::Nothing);
        if scope == Scope::Marketplace && *known != scope {
            self.refusals.push(fault);
        }
        *known = scope.min(*known);
    }

    /// The faults for which the whole marketplace is refused.
    pub(crate) fn refusals(&self) -> &[FaultId] {
        &self.refusals
    }

    pub(crate) fn record(&mut self, skill: FoundSkill) {
        self.reached.insert(PathKey(skill.file.clone()));
        self.found.push(skill);
    }

    /// Records a skill that no search meets, with the fault to blame.
    pub(crate) fn record_missing(&mut self, file: &Arc<Path>, plugin: Option<usize>, fault: FaultId) {
        self.record(FoundSkill {
            file: file.clone(),
            seen_as: file.parent().unwrap_or(file).into(),
            searched: self.root.folder.clone(),
            plugin,
            prefix: None,
            is_offered: plugin.is_some_and(|plugin| self.plugins[plugin].is_offered),
            is_keyed_by_folder: false,
            blocked_by: vec![fault],
        });
    }

    /// Forgets every path to these skills.
    pub(crate) fn forget(&mut self, files: &HashSet<Arc<Path>>) {
        self.found.retain(|skill| !files.contains(&skill.file));
        files.iter().for_each(|file| _ = self.reached.remove(file.as_os_str()));
    }

    /// Whether the route leads to the skill, or was meant to.
    pub(crate) fn reaches(&self, file: &Path) -> bool {
        self.reached.contains(file.as_os_str())
    }

    /// The faults for which nothing of a plugin, or of the route, is delivered.
    pub(crate) fn plugin_blockers(&self, plugin: Option<usize>) -> impl DoubleEndedIterator<Item = FaultId> + Clone {
        let own = plugin.map_or(&[][..], |plugin| &self.plugins[plugin].blocked_by);
        self.refusals.iter().take(MAX_BLOCKERS).chain(own.iter().take(MAX_BLOCKERS)).copied()
    }

    /// The faults that keep a skill from being delivered, the widest first.
    pub(crate) fn blockers<'r>(&'r self, skill: &'r FoundSkill) -> impl DoubleEndedIterator<Item = FaultId> + Clone {
        self.plugin_blockers(skill.plugin).chain(skill.blocked_by.iter().copied())
    }

    pub(crate) fn is_blocked(&self, skill: &FoundSkill) -> bool {
        self.blockers(skill).next().is_some()
    }

    /// The plugins that are sure to bring no skill, by index, each with the faults that block it or its paths.
    ///
    /// A folder is searched for only one of the plugins that share it, so a plugin without a path may still have skills.
    pub(crate) fn hollow_plugins(&self) -> BTreeMap<usize, BTreeSet<FaultId>> {
        let is_hollow = |(_, plugin): &(usize, &Plugin)| !plugin.has_skills || !plugin.blocked_by.is_empty();
        let plugins = self.plugins.iter().enumerate().filter(is_hollow);
        let mut hollow: BTreeMap<_, _> = plugins
            .map(|(index, plugin)| (index, plugin.blocked_by.iter().copied().collect::<BTreeSet<_>>()))
            .collect();
        let drops_root = |&fault: &FaultId| matches!(self.faults[fault].problem, Problem::ListsRoot);
        for skill in self.found.iter().filter(|skill| skill.blocked_by.iter().any(drops_root)) {
            skill.plugin.into_iter().for_each(|plugin| hollow.entry(plugin).or_default().extend(&skill.blocked_by));
        }
        if !hollow.is_empty() {
            let delivered = self.found.iter().filter(|skill| !self.is_blocked(skill));
            delivered.filter_map(|skill| skill.plugin).for_each(|plugin| _ = hollow.remove(&plugin));
        }
        hollow
    }

    pub(crate) fn weight(&self, blockers: impl Iterator<Item = FaultId>) -> usize {
        blockers.map(|fault| self.faults[fault].problem.weight()).sum()
    }

    /// For each skill, the path to it that has the fewest faults.
    pub(crate) fn best_paths(&self) -> impl Iterator<Item = &FoundSkill> {
        let mut best = BTreeMap::new();
        for skill in &self.found {
            let known = best.entry(skill.file.as_os_str()).or_insert(skill);
            if self.weight(self.blockers(skill)) < self.weight(self.blockers(known)) {
                *known = skill;
            }
        }
        best.into_values()
    }

    /// The parts of the project and of each plugin, with the plugin's index. Entries that share their parts count once.
    pub(crate) fn all_parts(&self) -> Vec<(Option<usize>, &Part)> {
        let mut seen = HashSet::default();
        let mut parts: Vec<_> = self.parts.iter().map(|part| (None, part)).collect();
        for (index, plugin) in self.plugins.iter().enumerate() {
            if seen.insert((plugin.parts.as_ptr(), plugin.blocked_by.is_empty())) {
                parts.extend(plugin.parts.iter().map(|part| (Some(index), part)));
            }
        }
        parts
    }
}
