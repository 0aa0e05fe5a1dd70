//! Every SKILL.md below a folder, with what lies on the way to it. Each target then applies its own limits.

use std::collections::{HashSet, VecDeque};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::SkillId;
use super::snapshot::Snapshot;
use crate::discover::{SKILL_FILE, link_as_text};
use crate::fs::Kind;

/// Links can make every folder part of every plugin. Real repositories have a few thousand.
pub(super) const MAX_LINKED_FOLDERS: usize = 500_000;

#[derive(Clone)]
pub(super) struct Candidate {
    pub skill: SkillId,
    /// The skill's folder, by the path that led to it.
    pub folder: PathBuf,
    pub way: Way,
    pub is_linked_file: bool,
}

/// What lies between the searched folder and one below it.
#[derive(Clone, Default)]
pub(super) struct Way {
    pub depth: usize,
    /// The folder of the nearest skill above, other than the searched folder itself.
    pub outer: Option<Arc<Path>>,
    pub link: Option<Arc<Path>>,
    /// A link that was checked out as a text file.
    pub text_link: Option<Arc<Path>>,
    pub is_hidden: bool,
    pub is_ignored: bool,
}

struct Step {
    real: PathBuf,
    seen_as: PathBuf,
    way: Way,
}

impl Candidate {
    pub(super) fn name(&self) -> &OsStr {
        self.folder.file_name().unwrap_or_default()
    }

    /// The names of the folders between the searched one and the skill's own.
    pub(super) fn categories(&self) -> impl Iterator<Item = &OsStr> {
        self.folder.iter().rev().take(self.way.depth).skip(1)
    }
}

impl Snapshot<'_> {
    /// Sorted by path. `start` is a real folder.
    pub(super) fn candidates(&mut self, start: &Path, max_depth: usize) -> Rc<[Candidate]> {
        let key = (start.as_os_str().to_owned(), max_depth);
        if let Some(known) = self.candidates.get(&key) {
            return known.clone();
        }
        let mut found = Vec::new();
        let mut linked = HashSet::new();
        // Breadth first, so that the shortest way through links is the one that counts.
        let mut pending =
            VecDeque::from([Step { real: start.to_owned(), seen_as: start.to_owned(), way: Way::default() }]);
        while let Some(mut step) = pending.pop_front() {
            if step.way.link.is_some() || step.way.text_link.is_some() {
                if self.link_budget == 0 || !linked.insert(step.real.clone()) {
                    continue;
                }
                self.link_budget -= 1;
            }
            if let Some(candidate) = self.candidate(&step) {
                found.push(candidate);
                if step.way.depth > 0 {
                    step.way.outer = Some(step.seen_as.as_path().into());
                }
            }
            if step.way.depth < max_depth && !step.way.is_ignored {
                self.add_steps(&step, &mut pending);
            }
        }
        if self.link_budget == 0 {
            self.files
                .tree
                .notice(format!("links lead to over {MAX_LINKED_FOLDERS} folders; routes follow no more of them"));
        }
        found.sort_by(|a, b| a.folder.as_os_str().cmp(b.folder.as_os_str()));
        self.candidates.entry(key).or_insert(found.into()).clone()
    }

    fn candidate(&mut self, step: &Step) -> Option<Candidate> {
        let file = self.files.child(&step.real, SKILL_FILE).filter(|file| file.kind == Kind::File)?;
        let skill = self.skill_id(&file.path);
        let mut way = step.way.clone();
        way.is_ignored = self.summary(skill).is_none() && (way.is_ignored || !self.files.tree.is_in_clone(&file.path));
        Some(Candidate { skill, folder: step.seen_as.clone(), way, is_linked_file: file.link.is_some() })
    }

    fn add_steps(&self, step: &Step, pending: &mut VecDeque<Step>) {
        let tree = self.files.tree;
        // A run on one skill of many has no use for the others.
        let is_partly_given = step.real.ends_with("skills")
            && self.holders.contains(step.real.as_os_str())
            && !tree.is_walked(&step.real);
        for (name, kind) in tree.listing(&step.real).iter() {
            let may_be_text_link =
                kind == Kind::File && step.way.depth == 0 && !name.as_encoded_bytes().contains(&b'.');
            if !(matches!(kind, Kind::Folder | Kind::Link) || may_be_text_link) || name == ".git" {
                continue;
            }
            let (path, seen_as) = (step.real.join(name), step.seen_as.join(name));
            let holds_skill = self.holders.contains(path.as_os_str()) || self.holders.contains(seen_as.as_os_str());
            // Most folders are a skill's own, and the walk would have found a skill among them.
            if !holds_skill && (step.way.outer.is_some() || (is_partly_given && kind == Kind::Folder)) {
                continue;
            }
            let mut way = step.way.clone();
            way.depth += 1;
            way.is_hidden |= name.as_encoded_bytes().starts_with(b".");
            let real = match kind {
                Kind::Folder => {
                    way.is_ignored = !holds_skill && !tree.is_in_clone(&path);
                    path
                }
                Kind::Link => {
                    let Some((real, Kind::Folder)) = self.files.link_target(&path) else { continue };
                    if path.starts_with(&real) || !tree.is_in_clone(&path) {
                        continue;
                    }
                    way.link.get_or_insert_with(|| path.into());
                    real
                }
                _ if step.real.ends_with("skills") => {
                    let Some(real) = link_as_text(tree, &path, &self.files.boundary) else { continue };
                    way.text_link = Some(path.into());
                    real
                }
                _ => continue,
            };
            pending.push_back(Step { real, seen_as, way });
        }
    }
}
