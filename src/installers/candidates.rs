//! Every SKILL.md below a folder, with what lies on the path to it. Each agent then applies its own limits.

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;

use crate::fs::Kind;
use crate::repository::{Memo, Repository, SKILL_FILE, Submodule, link_as_text};
use crate::text::paths::{child, parent};

/// Symlinks can make every folder part of every plugin. Real repositories have a few thousand.
pub(super) const MAX_LINKED_FOLDERS: usize = 500_000;

pub(super) struct Candidate {
    /// Free of symlinks.
    pub file: Arc<Path>,
    /// The skill's folder, by the path that led to it.
    pub seen_as: Arc<Path>,
    pub trail: Trail,
    pub is_linked_file: bool,
    pub submodule: Option<Box<Submodule>>,
    pub is_in_lfs: bool,
}

/// What lies between the searched folder and one below it.
#[derive(Clone, Default)]
pub(super) struct Trail {
    pub depth: usize,
    /// The folder of the nearest skill above, other than the searched folder itself.
    pub outer: Option<Arc<Path>>,
    pub link: Option<Arc<Path>>,
    /// A symlink that was checked out as a text file.
    pub text_link: Option<Arc<Path>>,
    pub is_hidden: bool,
    pub is_ignored: bool,
}

impl Candidate {
    /// The names of the folders between the searched one and the skill's own.
    pub(super) fn categories(&self) -> impl Iterator<Item = &OsStr> {
        self.seen_as.iter().rev().take(self.trail.depth).skip(1)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Query {
    /// The repository's root.
    pub boundary: Arc<Path>,
    /// Free of symlinks.
    pub folder: PathBuf,
    pub max_depth: usize,
    pub follows_links: bool,
}

#[derive(Default)]
pub(super) struct Candidates {
    /// Sorted by path.
    pub skills: Vec<Candidate>,
    /// How many folders were entered through symlinks.
    pub linked_folders: usize,
}

/// The searches of one repository, which its routes share.
#[derive(Default)]
pub(crate) struct Searches(Memo<Query, Arc<Candidates>>);

struct Step {
    real: PathBuf,
    seen_as: PathBuf,
    trail: Trail,
}

impl Searches {
    pub(super) fn candidates(&self, repository: &Repository, query: &Query) -> Arc<Candidates> {
        self.0.get(query, || Arc::new(find(repository, query)))
    }
}

fn find(repository: &Repository, query: &Query) -> Candidates {
    let (mut skills, mut linked) = (Vec::new(), HashSet::default());
    // Breadth first, so that the shortest path through symlinks is the one that counts.
    let mut pending =
        VecDeque::from([Step { real: query.folder.clone(), seen_as: query.folder.clone(), trail: Trail::default() }]);
    while let Some(mut step) = pending.pop_front() {
        let is_linked = step.trail.link.is_some() || step.trail.text_link.is_some();
        if is_linked && !(query.follows_links && linked.insert(step.real.clone())) {
            continue;
        }
        if let Some(candidate) = skill_at(repository, query, &step) {
            if step.trail.depth > 0 {
                step.trail.outer = Some(candidate.seen_as.clone());
            }
            skills.push(candidate);
        }
        if step.trail.depth < query.max_depth && !step.trail.is_ignored {
            add_subfolders(repository, query, &step, &mut pending);
        }
    }
    skills.sort_by(|a, b| a.seen_as.as_os_str().cmp(b.seen_as.as_os_str()));
    skills.shrink_to_fit();
    Candidates { skills, linked_folders: linked.len() }
}

fn skill_at(repository: &Repository, query: &Query, step: &Step) -> Option<Candidate> {
    repository.tree.listing(&step.real).kind_of(SKILL_FILE)?;
    let found =
        repository.tree.portable(&query.boundary, &step.real, SKILL_FILE).filter(|file| file.kind == Kind::File)?;
    let walked = repository.position(&found.path).map(|index| repository.locations[index].file.clone());
    let mut trail = step.trail.clone();
    trail.is_ignored = walked.is_none() && (trail.is_ignored || !repository.tree.is_in_clone(&found.path));
    let file = walked.unwrap_or_else(|| found.path.into());
    Some(Candidate {
        submodule: parent(&file).and_then(|folder| repository.tree.submodule_at(&query.boundary, folder)).map(Box::new),
        // A file that is a pointer here too is simply read as it is.
        is_in_lfs: repository.tree.is_checked_out_from_lfs(&file),
        file,
        seen_as: step.seen_as.as_path().into(),
        trail,
        is_linked_file: found.link.is_some(),
    })
}

fn add_subfolders(repository: &Repository, query: &Query, step: &Step, pending: &mut VecDeque<Step>) {
    let tree = &repository.tree;
    for (name, kind) in tree.listing(&step.real).iter() {
        let may_be_text_link = kind == Kind::File && step.trail.depth == 0 && !name.as_encoded_bytes().contains(&b'.');
        if !(matches!(kind, Kind::Folder | Kind::Link) || may_be_text_link) || name == ".git" {
            continue;
        }
        let path = child(&step.real, name);
        let is_linked = step.seen_as.as_os_str() != step.real.as_os_str();
        let has_skills =
            repository.has_skills_in(&path) || is_linked && repository.has_skills_in(&child(&step.seen_as, name));
        // Most folders are a skill's own, and the walk would have found a skill among them.
        if !has_skills && step.trail.outer.is_some() {
            continue;
        }
        let mut trail = step.trail.clone();
        trail.depth += 1;
        trail.is_hidden |= name.as_encoded_bytes().starts_with(b".");
        let real = match kind {
            Kind::Folder if has_skills || tree.is_walked(&path) => path,
            // A worktree inside the repository is not walked, and is no part of a clone.
            Kind::Folder if tree.is_walked(&step.real) && tree.listing(&path).kind_of(".git").is_some() => continue,
            Kind::Folder => {
                trail.is_ignored = !tree.is_in_clone(&path);
                path
            }
            Kind::Link => {
                let target = tree.portable_target(&query.boundary, &path).filter(|target| target.kind == Kind::Folder);
                let Some(target) = target.filter(|target| !path.starts_with(&target.path) && tree.is_in_clone(&path))
                else {
                    continue;
                };
                trail.link.get_or_insert_with(|| path.into());
                target.path
            }
            _ if step.real.ends_with("skills") => {
                let Some(real) = link_as_text(tree, &path, &query.boundary) else { continue };
                trail.text_link = Some(path.into());
                real
            }
            _ => continue,
        };
        pending.push_back(Step { real, seen_as: child(&step.seen_as, name), trail });
    }
}
