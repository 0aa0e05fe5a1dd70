//! What an installer works with: the repository, and the route that it is building.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use super::candidates::{Candidates, MAX_LINKED_FOLDERS, Query, Searches};
use super::fault::FaultId;
use super::route::{PartKind, Route};
use crate::fs::Kind;
use crate::repository::{Found, Manifest, Repository, Tree};
use crate::targets::Target;
use crate::text::paths::PathKey;

/// The name under which a target loads the skill in a file, or `None` if it skips the skill.
pub(crate) type LoadedName<'a> = &'a (dyn Fn(&Path, Target) -> Option<String> + Sync);

/// Before a skill is read, it is taken to load under its folder's name.
pub(crate) fn assumed_name(file: &Path, _: Target) -> Option<String> {
    Some(file.parent()?.file_name().unwrap_or_default().to_string_lossy().into_owned())
}

/// Work that many entries of a marketplace may share.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Task {
    Search { is_through_link: bool },
    Probe { depth: usize },
    OwnList,
    BrokenList,
}

pub(crate) struct Resolver<'a> {
    pub(super) repository: &'a Repository,
    pub(super) tree: &'a Tree,
    pub(super) route: Route,
    searches: &'a Searches,
    loaded_name: LoadedName<'a>,
    /// The least weight of blockers with which each task was done.
    visited: HashMap<(Task, PathBuf), usize>,
    /// What blocks each file of hooks or servers that was read, by its kind, its plugin's folder and its path.
    pub(super) configs: HashMap<(PartKind, PathBuf, Arc<Path>), Vec<FaultId>>,
    linked_folders: usize,
}

impl<'a> Resolver<'a> {
    pub(super) fn new(
        repository: &'a Repository,
        searches: &'a Searches,
        loaded_name: LoadedName<'a>,
        route: Route,
    ) -> Self {
        Self {
            repository,
            tree: &repository.tree,
            route,
            searches,
            loaded_name,
            visited: HashMap::default(),
            configs: HashMap::default(),
            linked_folders: 0,
        }
    }

    /// The folder that is opened or installed.
    pub(super) fn root(&self) -> Arc<Path> {
        self.route.root.folder.clone()
    }

    /// Where `path` leads on any machine, though git may ignore what is there.
    pub(super) fn follow(&self, from: &Path, path: &str) -> Option<Found> {
        self.tree.portable(&self.route.root.boundary, from, path)
    }

    pub(super) fn folder(&self, from: &Path, path: &str) -> Option<Found> {
        self.follow(from, path).filter(|found| found.kind == Kind::Folder)
    }

    /// Where `path` leads in a clone.
    pub(super) fn cloned(&self, from: &Path, path: &str) -> Option<Found> {
        self.tree.cloned(&self.route.root.boundary, from, path)
    }

    /// The JSON file that a clone has at `path`. The route records that its agent reads the file.
    pub(super) fn manifest(&mut self, from: &Path, path: &str) -> Option<Arc<Manifest>> {
        let manifest = self.tree.manifest(&self.route.root.boundary, from, path)?;
        self.route.manifests.insert(PathKey(manifest.file.clone()));
        Some(manifest)
    }

    /// The name under which the agent loads a skill, or `None` if it skips the skill.
    ///
    /// Routes are first resolved before any skill is read, and again only if an answer here turns out to be wrong.
    pub(super) fn loaded_name(&mut self, file: &Arc<Path>) -> Option<String> {
        let name = (self.loaded_name)(file, self.route.target);
        self.route.assumed_names.push((file.clone(), name.clone()));
        name
    }

    pub(super) fn candidates(&mut self, folder: &Path, max_depth: usize) -> Arc<Candidates> {
        let follows_links = self.linked_folders < MAX_LINKED_FOLDERS;
        if !follows_links {
            self.tree
                .notice(format!("symlinks lead to over {MAX_LINKED_FOLDERS} folders; routes follow no more of them"));
        }
        let query =
            Query { boundary: self.route.root.boundary.clone(), folder: folder.to_owned(), max_depth, follows_links };
        self.searches.candidates(self.repository, &query)
    }

    pub(super) fn count_linked_folders(&mut self, candidates: &Candidates) {
        self.linked_folders += candidates.linked_folders;
    }

    /// Returns false for a task that was already done with blockers of no more `weight`. That keeps a marketplace whose
    /// entries share one folder linear.
    pub(super) fn visit(&mut self, task: Task, path: &Path, weight: usize) -> bool {
        let least = self.visited.entry((task, path.to_owned())).or_insert(usize::MAX);
        let is_better = weight < *least;
        *least = weight.min(*least);
        is_better
    }
}
