//! Searches a folder for skills as one agent does, and records what keeps it from each.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::candidates::Candidate;
use super::clone;
use super::fault::{Anchor, Fault, FaultId, FaultKind, Problem};
use super::resolver::{Resolver, Task};
use super::route::{FoundSkill, RouteKind};
use crate::repository::{Found, is_fixture};
use crate::targets::model::Search;
use crate::targets::model::discovery::Top;
use crate::text::Span;

const DRAFT_FOLDERS: [&str; 9] =
    ["archive", "archived", "deprecated", "disabled", "draft", "drafts", "experimental", "in-progress", "wip"];

/// How one folder is to be searched, and what already blocks its skills.
#[derive(Clone)]
pub(super) struct Request {
    pub search: Search,
    pub blocked_by: Vec<FaultId>,
    pub plugin: Option<usize>,
    pub prefix: Option<Arc<str>>,
    pub is_offered: bool,
    /// The manifest that ships the folder.
    pub anchor: Option<Anchor>,
    /// What to blame, in place of its depth, for a skill that is not found.
    pub unlisted: Option<FaultId>,
    /// Whether a skill that the search misses was meant to be found. If not, it is not recorded.
    pub expects_all: bool,
}

impl Request {
    pub(super) fn new(search: Search) -> Self {
        Self {
            search,
            blocked_by: Vec::new(),
            plugin: None,
            prefix: None,
            is_offered: false,
            anchor: None,
            unlisted: None,
            expects_all: true,
        }
    }

    /// For a folder that holds much else beside skills.
    pub(super) fn probe(self) -> Self {
        Self { expects_all: false, ..self }
    }

    pub(super) fn blocked_by(&self, fault: impl Into<Option<FaultId>>) -> Self {
        let mut request = self.clone();
        request.blocked_by.extend(fault.into().filter(|fault| !self.blocked_by.contains(fault)));
        request
    }

    pub(super) fn weight(&self, resolver: &Resolver<'_>) -> usize {
        resolver.route.weight(resolver.route.plugin_blockers(self.plugin).chain(self.blocked_by.iter().copied()))
    }
}

/// Whether a folder's name says that what is in it is kept back.
pub(crate) fn is_draft(name: &OsStr) -> bool {
    name.to_str().is_some_and(|name| name.starts_with(['.', '_']) || DRAFT_FOLDERS.contains(&name))
}

pub(super) fn search(resolver: &mut Resolver<'_>, folder: &Found, request: &Request) {
    let (task, depth) = match request.expects_all {
        true => (Task::Search { is_through_link: folder.link.is_some() }, usize::MAX),
        false => (Task::Probe { depth: request.search.depth }, request.search.depth),
    };
    let candidates = resolver.candidates(&folder.path, depth);
    if let Some(plugin) = request.plugin {
        resolver.route.plugins[plugin].has_skills |= !candidates.skills.is_empty();
    }
    if !resolver.visit(task, &folder.path, request.weight(resolver)) {
        return;
    }
    resolver.count_linked_folders(&candidates);

    let is_install = resolver.route.kind == RouteKind::Install;
    let top = candidates.skills.first().filter(|first| first.trail.depth == 0 && !first.trail.is_ignored);
    let (searched, limit): (Arc<Path>, _) = (folder.path.as_path().into(), request.search.max_skills);
    let mut taken = 0;
    // A submodule that only a search of the whole repository meets is somebody else's project, and publishes nothing here.
    let skips_submodules =
        !request.expects_all && *folder.path == *resolver.root() && !resolver.tree.has_manifest(&folder.path);
    for candidate in candidates.skills.iter().filter(|candidate| !skips_submodules || candidate.submodule.is_none()) {
        let mut fault = blocker(folder, candidate, top, request, is_install);
        if fault.is_none() && candidates.skills.len() > limit {
            fault = (taken >= limit).then(|| Problem::TooMany { limit }.of_skills_in(&folder.path));
            taken += usize::from(resolver.loaded_name(&candidate.file).is_some());
        }
        let mut blocked_by = request.blocked_by.clone();
        if let Some(fault) = fault {
            let is_sample = candidate.trail.outer.is_some() && is_in_fixture_folder(candidate);
            if !request.expects_all || is_sample || (candidate.trail.is_ignored && request.anchor.is_none()) {
                continue;
            }
            let is_out_of_sight = matches!(fault.problem.kind(), FaultKind::TooDeep | FaultKind::DotFolder);
            let fault =
                request.unlisted.filter(|_| is_out_of_sight).unwrap_or_else(|| resolver.route.add_blocker(fault));
            if !blocked_by.contains(&fault) {
                blocked_by.push(fault);
            }
        }
        blocked_by.extend(clone::blocker(resolver, candidate.submodule.as_deref(), candidate.is_in_lfs));
        resolver.route.record(FoundSkill {
            file: candidate.file.clone(),
            seen_as: candidate.seen_as.clone(),
            searched: searched.clone(),
            plugin: request.plugin,
            prefix: request.prefix.clone(),
            is_offered: request.is_offered,
            is_keyed_by_folder: false,
            blocked_by,
        });
    }
}

fn is_in_fixture_folder(candidate: &Candidate) -> bool {
    is_fixture(&candidate.categories().collect::<PathBuf>())
}

/// What keeps the search from `candidate`. `top` is the skill in the searched folder itself.
fn blocker(
    folder: &Found,
    candidate: &Candidate,
    top: Option<&Candidate>,
    request: &Request,
    is_install: bool,
) -> Option<Fault> {
    let (search, trail, file) = (&request.search, &candidate.trail, &candidate.file);
    let seen_as = || candidate.seen_as.to_path_buf();
    if let Some(link) = &trail.text_link {
        return Some(Problem::LinkAsText.at(link, Span::default()));
    }
    if trail.is_ignored {
        let problem = Problem::GitIgnored { seen_as: seen_as() };
        return Some(match &request.anchor {
            Some(anchor) => anchor.fault(problem),
            None => problem.of_skills_in(file),
        });
    }
    if trail.depth == 0 && search.top == Top::Ignored {
        return Some(Problem::DirectlyInFolder { seen_as: seen_as() }.of_skills_in(file));
    }
    let top = top.filter(|_| search.top == Top::HidesOthers && trail.depth > 0);
    if let Some(top) = top.filter(|top| top.seen_as.ends_with("skills")) {
        return Some(Problem::HidesSkills.at(&top.file, Span::default()));
    }
    if let Some(outer) = trail.outer.as_ref().or(top.map(|top| &top.seen_as)).filter(|_| !search.nested) {
        return Some(Problem::Nested { seen_as: seen_as(), outer: outer.clone() }.of_skills_in(file));
    }

    // The author of a plugin has one thing to change for all the skills of a folder.
    let (one_skill, place) = if is_install { (None, &*folder.path) } else { (Some(seen_as()), &**file) };
    let is_draft = || candidate.seen_as.iter().rev().take(trail.depth).any(is_draft) || is_in_fixture_folder(candidate);
    if trail.depth > search.depth {
        let takes_list = request.anchor.as_ref().is_some_and(|anchor| anchor.takes_list);
        let is_draft = is_install && is_draft();
        return Some(
            Problem::TooDeep { seen_as: one_skill, depth: search.depth, is_draft, takes_list }.of_skills_in(place),
        );
    }
    if trail.is_hidden && !search.dot_folders {
        return Some(Problem::DotFolder { seen_as: one_skill, is_draft: is_install }.of_skills_in(place));
    }
    if let Some(name) = candidate.categories().find(|name| search.prunes(name)) {
        return Some(
            Problem::Pruned { name: name.to_string_lossy().into(), is_draft: is_draft() }.of_skills_in(&folder.path),
        );
    }

    // An installer that ignores symlinked folders in a search still follows one that it is pointed at.
    let outer_link = folder.link.as_deref().filter(|_| request.anchor.is_some());
    if (outer_link.is_some() || trail.link.is_some()) && !search.linked_folders {
        return Some(Problem::LinkedFolders.of_skills_in(outer_link.unwrap_or(&folder.path)));
    }
    if trail.link.is_some() && !candidate.is_linked_file && !file.starts_with(&folder.path) && !search.links_may_leave {
        return Some(Problem::LinksLeaveFolder.of_skills_in(&folder.path));
    }
    (candidate.is_linked_file && !search.linked_files)
        .then(|| Problem::LinkedFile { seen_as: seen_as() }.of_skills_in(file))
}
