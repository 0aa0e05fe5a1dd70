//! Where a plugin's skills are looked for: its `skills/` folder, and the `skills` of its manifest and its entry.
//!
//! Take a plugin with `skills/a`, `extra/b` and `"skills": "./extra"`. Claude Code searches both folders. Codex and
//! Copilot search `extra` alone, so for them `skills/` is searched too, and blocked by "the list replaces the folder".

use std::path::Path;

use super::fault::{Anchor, FaultId, PathFault, Problem, Scope};
use super::paths::{self, PathStyle};
use super::resolver::{Resolver, Task};
use super::search::{Request, search};
use crate::parse::json::{Json, Member};
use crate::repository::{Found, Manifest, SKILL_FILE};
use crate::targets::model::Search;
use crate::text::Span;

/// One `skills` value, with each path followed.
pub(super) struct SkillList {
    pub anchor: Anchor,
    pub paths: Vec<ListedPath>,
    /// The fault for which the agent searches none of the paths.
    pub ignored_because: Option<FaultId>,
    /// Whether the list takes the place of `skills/`, in an agent where a list can.
    pub replaces_folder: bool,
    is_in_entry: bool,
    /// Whether it names some of the folders inside `skills/`.
    selects_subset: bool,
}

pub(super) struct ListedPath {
    pub span: Span,
    pub folder: Option<Found>,
    pub fault: Option<FaultId>,
    /// Whether the agent refuses the text without looking where it leads.
    pub is_malformed: bool,
    pub is_file: bool,
    /// It names `skills/`, as generated manifests do even for a plugin without skills.
    is_default: bool,
}

impl ListedPath {
    pub(super) fn leads_to(&self, folder: &Path) -> bool {
        self.folder.as_ref().is_some_and(|found| found.path == folder)
    }
}

impl SkillList {
    /// Reads the `skills` of `holder`, which is the manifest's root or an entry, for the plugin in `root`.
    pub(super) fn read(
        resolver: &mut Resolver<'_>,
        root: &Path,
        manifest: &Manifest,
        holder: &Json,
        style: PathStyle,
    ) -> Option<Self> {
        let member = holder.member("skills")?;
        Some(Self::of_paths(resolver, root, manifest, (holder, member), member.value.one_or_many(), style))
    }

    /// As `read`, for an agent that finds the `paths` inside the member's value by rules of its own.
    pub(super) fn of_paths(
        resolver: &mut Resolver<'_>,
        root: &Path,
        manifest: &Manifest,
        (holder, member): (&Json, &Member),
        paths: &[Json],
        style: PathStyle,
    ) -> Self {
        let is_in_entry = manifest.object().is_none_or(|top| top.span != holder.span);
        let is_mistyped = paths.iter().any(|path| path.as_str().is_none());
        let ignored_because = is_mistyped
            .then(|| resolver.route.add_blocker(Problem::SkillsNotPaths.at(&manifest.file, member.value.span)));
        let follow = |item: &Json| {
            let item = listed_path(item);
            let text = item.as_str()?;
            let followed = paths::follow_to_folder(resolver, root, text, style);
            let problem = followed.problem(root, false, None);
            Some(ListedPath {
                span: item.span,
                fault: problem.map(|problem| resolver.route.add_blocker(problem.at(&manifest.file, item.span))),
                is_malformed: style.refuses(text),
                is_file: followed.fault == Some(PathFault::IsFile),
                is_default: matches!(text, "./skills" | "./skills/" | "skills" | "skills/"),
                folder: followed.found,
            })
        };
        let paths: Vec<_> = paths.iter().filter_map(follow).collect();
        let default = root.join("skills");
        let is_inside_default = |found: &Found| found.path.starts_with(&default) && found.path != default;
        Self {
            anchor: Anchor { file: manifest.file.clone(), span: member.key_span, takes_list: !is_in_entry },
            selects_subset: paths.iter().filter_map(|path| path.folder.as_ref()).any(is_inside_default),
            paths,
            ignored_because,
            replaces_folder: true,
            is_in_entry,
        }
    }

    /// The faults of the paths whose text the agent refuses.
    pub(super) fn malformed(&self) -> impl Iterator<Item = FaultId> {
        self.paths.iter().filter(|path| path.is_malformed).filter_map(|path| path.fault)
    }

    /// Searches each path. `scope` is what a path that leads nowhere costs.
    pub(super) fn search(&self, resolver: &mut Resolver<'_>, root: &Path, request: &Request, scope: Scope) {
        let request = request.blocked_by(self.ignored_because);
        if !self.is_due(resolver, root, &request) {
            return;
        }
        for path in &self.paths {
            let is_bad_path =
                |fault: &FaultId| matches!(resolver.route.faults[*fault].problem, Problem::BadPath { .. });
            if let Some(fault) = path.fault.filter(is_bad_path).filter(|_| !path.is_default) {
                // A path whose folder is plain to see counts by the skills that it costs.
                resolver.route.set_scope(fault, if path.folder.is_some() { Scope::Path } else { scope });
            }
            let Some(folder) = &path.folder else { continue };
            // The plugin's root holds much that is not meant as a skill.
            let expects_all = folder.path != root;
            search(resolver, folder, &Request { expects_all, ..request.blocked_by(path.fault) });
            if expects_all {
                resolver.route.skill_folders.entry(folder.path.clone().into()).or_insert(true);
            }
        }
    }

    /// Finds what the list would deliver, for an agent that does not read it because of `fault`.
    pub(super) fn search_ignored(&self, resolver: &mut Resolver<'_>, root: &Path, request: &Request, fault: FaultId) {
        let request = Request { search: Search { depth: 1, ..request.search }, ..request.blocked_by(fault).probe() };
        if self.is_due(resolver, root, &request) {
            for path in &self.paths {
                let Some(folder) = &path.folder else { continue };
                search(resolver, folder, &request.blocked_by(path.fault));
            }
        }
    }

    /// The list in a plugin's manifest is searched once, however many entries share the plugin.
    fn is_due(&self, resolver: &mut Resolver<'_>, root: &Path, request: &Request) -> bool {
        let is_due = self.is_in_entry || resolver.visit(Task::OwnList, root, request.weight(resolver));
        if let Some(plugin) = request.plugin.filter(|_| !is_due) {
            resolver.route.plugins[plugin].has_skills = true;
        }
        is_due
    }

    /// The fault for which `skills/` is not searched, when this list takes its place.
    fn replacing_fault(&self, resolver: &mut Resolver<'_>) -> FaultId {
        let all_paths_fail = !self.selects_subset && self.paths.iter().all(|path| path.fault.is_some());
        let first_failure = self.paths.first().and_then(|path| path.fault).filter(|_| all_paths_fail);
        let problem = match self.selects_subset {
            true => Problem::LeftOffList,
            false => Problem::ListReplacesFolder { is_deliberate: self.is_in_entry },
        };
        self.ignored_because.or(first_failure).unwrap_or_else(|| resolver.route.add_blocker(self.anchor.fault(problem)))
    }
}

/// The path that an item of `skills` means, even if it is wrapped in an object, as a marketplace entry's is.
pub(crate) fn listed_path(item: &Json) -> &Json {
    ["path", "source.path", "source"].into_iter().find_map(|key| item.get(key)).unwrap_or(item)
}

/// Searches the plugin's `skills/` and the `lists` that the agent reads. If they `replace` the folder, its skills are blocked.
pub(super) fn search_plugin(
    resolver: &mut Resolver<'_>,
    root: &Path,
    request: &Request,
    lists: &[&SkillList],
    replace: bool,
) {
    let replacing = lists.first().filter(|list| replace && list.replaces_folder);
    if let Some(folder) = resolver.folder(root, "skills") {
        let selecting = lists.iter().find(|list| list.selects_subset);
        let unlisted = selecting.map(|list| resolver.route.add_blocker(list.anchor.fault(Problem::LeftOffList)));
        let replaced = replacing.map(|list| list.replacing_fault(resolver));
        search(resolver, &folder, &Request { unlisted, ..request.blocked_by(replaced) });
        if request.anchor.is_some() {
            resolver.route.skill_folders.insert(folder.path.into(), false);
        }
    }
    for list in lists {
        list.search(resolver, root, request, if replacing.is_some() { Scope::Part } else { Scope::Path });
    }
}

/// For an agent that takes a plugin with no list and no `skills/` for one skill.
pub(super) fn search_root_skill(resolver: &mut Resolver<'_>, root: &Path, request: &Request) {
    if resolver.follow(root, SKILL_FILE).is_some() && resolver.folder(root, "skills").is_none() {
        search(resolver, &Found::folder(root), &request.clone().probe());
    }
}
