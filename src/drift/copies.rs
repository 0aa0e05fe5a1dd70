//! Compares each skill under a `[[copies]]` table's `from` with its copy under `to`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::contents::{self, Files, MAX_ENTRIES};
use crate::fs::git::History;
use crate::fs::{Content, FileChange, FileSystem, Kind};
use crate::policy::Copies;
use crate::repository::{MAX_SEARCHED_BYTES, SKILL_FILE, Tree};

/// One skill whose copy is not as it should be.
pub(crate) struct StaleCopy {
    pub state: CopyState,
    /// The repository's root.
    pub root: PathBuf,
    /// The skill's folder under `from`, which does not exist if the copy is left over.
    pub source: PathBuf,
    /// Its folder under `to`.
    pub copy: PathBuf,
    /// A real SKILL.md on which a finding can be shown: the copy's, or else the source's.
    pub skill_file: Arc<Path>,
    /// What brings the copy into line, sorted by path.
    pub changes: Vec<FileChange>,
    pub obstacle: Option<Obstacle>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CopyState {
    Missing,
    Differs,
    LeftOver,
}

/// Why a copy cannot simply be refreshed.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Obstacle {
    /// This file or folder cannot be compared, for this reason.
    Unreadable(PathBuf, String),
    /// This is a symlink or a file where a folder is needed, or a folder where a file is.
    InTheWay(PathBuf),
    /// The working tree is in step, and the commit that is being made lacks this change.
    Unstaged(PathBuf),
    /// The changes would destroy this file's text, which git does not hold.
    Uncommitted(PathBuf),
}

pub(crate) struct Comparer<'a> {
    pub tree: &'a Tree,
    /// The files that a fix would overwrite. The tree's may be the index's, or have fixes laid over them.
    pub working_tree: &'a dyn FileSystem,
    /// Whether to ask git what it holds. If not, no change counts as destructive.
    pub asks_git: bool,
    /// Whether the tree is that of a commit which is being made.
    pub is_commit: bool,
    /// Whether the run covers a skill, given its folders under `from` and `to`.
    pub is_wanted: &'a (dyn Fn(&Path, &Path) -> bool + Sync),
}

/// One `[[copies]]` table, with the files on both sides.
struct Sides<'a> {
    copies: &'a Copies,
    sources: &'a Files,
    present: &'a Files,
    history: Option<History>,
}

impl Comparer<'_> {
    pub(crate) fn compare(&self, copies: &Copies) -> Vec<StaleCopy> {
        let list = |folder: &Path| contents::list(self.tree, &copies.root, folder);
        let (Some(sources), Some(present)) = rayon::join(|| list(&copies.from), || list(&copies.to)) else {
            return vec![too_many_entries(copies)];
        };
        let (in_source, in_copy) = (contents::skill_folders(&sources), contents::skill_folders(&present));
        let mut skills: BTreeMap<&Path, BTreeSet<&Path>> = BTreeMap::new();
        for file in sources.keys().chain(present.keys()) {
            let left_over = || contents::owner(&in_copy, file).filter(|_| !sources.contains_key(file));
            if let Some(skill) = contents::owner(&in_source, file).or_else(left_over) {
                skills.entry(skill).or_default().insert(file);
            }
        }
        let history = self.asks_git.then(|| History::new(&copies.root));
        let sides = Sides { copies, sources: &sources, present: &present, history };
        skills.into_par_iter().filter_map(|(skill, files)| self.compare_skill(&sides, skill, &files)).collect()
    }

    /// `skill` and `files` are paths from both `from` and `to`.
    fn compare_skill(&self, sides: &Sides<'_>, skill: &Path, files: &BTreeSet<&Path>) -> Option<StaleCopy> {
        let below = |folder: &Path| folder.join(skill).components().collect::<PathBuf>();
        let (source, copy) = (below(&sides.copies.from), below(&sides.copies.to));
        if !(self.is_wanted)(&source, &copy) {
            return None;
        }
        let (mut changes, mut obstacles) = (Vec::new(), Vec::new());
        for file in files {
            match self.compare_file(sides, file) {
                Ok(None) => {}
                Ok(Some(change)) => {
                    obstacles.extend(self.objection(sides, file, &change));
                    changes.push(change);
                }
                Err(obstacle) => obstacles.push(obstacle),
            }
        }
        if changes.is_empty() && obstacles.is_empty() {
            return None;
        }
        let main_file = skill.join(SKILL_FILE);
        let (original, copied) = (sides.sources.get(&main_file), sides.present.get(&main_file));
        let state = match (original, copied) {
            (None, _) => CopyState::LeftOver,
            (_, None) => CopyState::Missing,
            _ => CopyState::Differs,
        };
        let skill_file = copied.filter(|real| real.starts_with(&copy)).or(original).or(copied)?.as_path().into();
        // Where only some changes are unstaged, the others are still to be made.
        let is_unstaged = |obstacle: &Obstacle| matches!(obstacle, Obstacle::Unstaged(_));
        if obstacles.iter().filter(|obstacle| is_unstaged(obstacle)).count() < changes.len() {
            let unstaged: BTreeSet<_> = obstacles.extract_if(.., |obstacle| is_unstaged(obstacle)).collect();
            changes.retain(|change| !unstaged.contains(&Obstacle::Unstaged(change.file.to_path_buf())));
        }
        let root = sides.copies.root.clone();
        Some(StaleCopy { state, root, source, copy, skill_file, changes, obstacle: obstacles.into_iter().min() })
    }

    /// The change that makes one file of the copy what its source is, if it needs any.
    fn compare_file(&self, sides: &Sides<'_>, file: &Path) -> Result<Option<FileChange>, Obstacle> {
        let (source, present) = (sides.sources.get(file), sides.present.get(file));
        // Symlinks may lead both paths to one file.
        if source == present {
            return Ok(None);
        }
        let read = |path: &Path| {
            Content::read(self.tree.files(), path, MAX_SEARCHED_BYTES)
                .map_err(|why| Obstacle::Unreadable(path.to_owned(), why.to_string()))
        };
        let new = source.map_or(Ok(Content::Absent), |source| read(source))?;
        let path = sides.copies.to.join(file);
        if let Some(linked) = present.filter(|&real| *real != path)
            && is_same(&read(linked)?, &new)
        {
            return Ok(None);
        }
        if let Some(obstacle) = self.in_the_way(&sides.copies.to, &path) {
            return Err(Obstacle::InTheWay(obstacle.to_owned()));
        }
        let old = read(&path)?;
        Ok((!is_same(&old, &new)).then(|| FileChange { file: path.into(), old, new }))
    }

    /// What keeps a file from being written at `path`, which lies below the real folder `to`.
    fn in_the_way<'p>(&self, to: &Path, path: &'p Path) -> Option<&'p Path> {
        let folders: Vec<_> = path.ancestors().skip(1).take_while(|&above| above != to).collect();
        for folder in folders.into_iter().rev() {
            if self.tree.kind(folder)? != Kind::Folder {
                return Some(folder);
            }
        }
        matches!(self.tree.kind(path)?, Kind::Folder | Kind::Special).then_some(path)
    }

    /// Why `change` should not be made unasked.
    fn objection(&self, sides: &Sides<'_>, file: &Path, change: &FileChange) -> Option<Obstacle> {
        let history = sides.history.as_ref()?;
        let read = |path: &Path| Content::read(self.working_tree, path, MAX_SEARCHED_BYTES).ok();
        let uncommitted = Some(Obstacle::Uncommitted(change.file.to_path_buf()));
        let Some(overwritten) = read(&change.file) else { return uncommitted };
        let adds_or_deletes = change.old == Content::Absent || change.new == Content::Absent;
        if self.is_commit && adds_or_deletes && is_same(&overwritten, &change.new) {
            return Some(Obstacle::Unstaged(change.file.to_path_buf()));
        }
        // A symlink has no text of its own to lose.
        let Content::File { bytes, .. } = &overwritten else { return None };
        let source = sides.sources.get(file).cloned().unwrap_or_else(|| sides.copies.from.join(file));
        // A staged edit of the copy does not count, since the next `git add` would drop it.
        let is_kept = matches!(read(&source), Some(Content::File { bytes: same, .. }) if same == *bytes)
            || history.has_committed(&change.file, bytes)
            || history.has_committed(&source, bytes)
            || history.has_staged(&source, bytes);
        uncommitted.filter(|_| !is_kept)
    }
}

/// Modes count only where a fix can set them.
fn is_same(a: &Content, b: &Content) -> bool {
    match (a, b) {
        (Content::File { bytes: a, .. }, Content::File { bytes: b, .. }) if !cfg!(unix) => a == b,
        _ => a == b,
    }
}

fn too_many_entries(copies: &Copies) -> StaleCopy {
    let why = format!("it or its copy has over {MAX_ENTRIES} files and folders");
    StaleCopy {
        state: CopyState::Differs,
        root: copies.root.clone(),
        source: copies.from.clone(),
        copy: copies.to.clone(),
        skill_file: copies.from.as_path().into(),
        changes: Vec::new(),
        obstacle: Some(Obstacle::Unreadable(copies.from.clone(), why)),
    }
}
