//! Which files, and which lines, differ from a commit.

use std::ops::Range;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::command::{Error, git, git_without_filters, output, text};
use super::snapshot::is_repository;
use super::{Blobs, Index, Mode, ObjectId, absolute, records};
use crate::fs::{Content, Contents, Disk, FileSystem, Kind};

/// The commit to compare with.
pub(crate) struct Base {
    pub commit: String,
    /// False if a shallow clone hides where the two parted, so that `commit` is the reference itself.
    pub is_merge_base: bool,
}

impl Base {
    /// Where `reference` and `head` part.
    pub(crate) fn find(root: &Path, reference: &str, head: &str) -> Result<Self, Error> {
        if let Ok(commit) = text(root, ["merge-base", "--end-of-options", reference, head]) {
            return Ok(Self { commit, is_merge_base: true });
        }
        let is_shallow = text(root, ["rev-parse", "--is-shallow-repository"])? == "true";
        let resolve =
            |name: &str| text(root, ["rev-parse", "--verify", "--end-of-options", &format!("{name}^{{commit}}")]);
        let head = resolve(head).map_err(|_| Error::Unborn)?;
        let commit = resolve(reference).map_err(|_| Error::UnknownCommit(reference.to_owned()))?;
        if !is_shallow {
            return Err(Error::NoMergeBase(reference.to_owned()));
        }
        // A shallow commit still names its parents, and a pull request's merge has the base for one.
        let object = text(root, ["cat-file", "commit", &head])?;
        let mut header = object.lines().take_while(|line| !line.is_empty());
        let is_merge_base = header.any(|line| line.strip_prefix("parent ") == Some(&commit));
        Ok(Self { commit, is_merge_base })
    }
}

#[derive(Default)]
pub(crate) struct Diff {
    /// Added, modified or deleted.
    pub changed: HashSet<PathBuf>,
    pub deleted: Vec<PathBuf>,
    /// Files that may differ, since git was told not to look at them.
    pub unwatched: Vec<PathBuf>,
    /// The plain files of which the index has only another text, each with the blob that the commit has.
    edited: HashMap<PathBuf, ObjectId>,
}

impl Diff {
    /// From `commit` to the index.
    pub(crate) fn staged(root: &Path, commit: &str) -> Result<Self, Error> {
        let mut diff = Self::default();
        diff.add_staged(root, commit)?;
        Ok(diff)
    }

    /// From `commit` to the working tree, with untracked files, and through submodules.
    pub(crate) fn working(root: &Path, commit: &str) -> Result<Self, Error> {
        let mut diff = Self::default();
        diff.add_working(root, commit)?;
        Ok(diff)
    }

    /// For a diff to `index`: what the commit has in each of `files`. `None` unless each is a plain file in both, of at most
    /// `limit` bytes.
    pub(crate) fn texts_before<'f>(
        &self,
        index: &Index,
        files: impl Iterator<Item = &'f Path>,
        limit: u64,
    ) -> Option<Vec<Content>> {
        let id = |file: &Path| match self.changed.contains(file) {
            true => self.edited.get(file).map(|id| &**id),
            false => {
                index.find(file).filter(|it| it.kind() == Kind::File && index.is_executable(file) == Some(false))?.id()
            }
        };
        let (ids, blobs) = (files.map(id).collect::<Option<Vec<_>>>()?, Blobs::new(&index.root));
        let read = |id| match blobs.read(id, limit).ok()? {
            Contents::Bytes(bytes) => Some(Content::File { bytes: bytes.into(), is_executable: false }),
            Contents::TooLarge(_) => None,
        };
        ids.into_iter().map(read).collect()
    }

    /// Returns the commit that each changed submodule had.
    fn add_staged(&mut self, root: &Path, commit: &str) -> Result<HashMap<PathBuf, String>, Error> {
        let options = ["diff-index", "--cached", "--raw", "-z", "--no-renames", "--ignore-submodules=none"];
        let raw = output(git(root).args(options).args(["--ita-invisible-in-index", commit, "--"]))?;
        let (mut records, mut submodules) = (records(&raw), HashMap::default());
        while let (Some(summary), Some(path)) = (records.next(), records.next()) {
            let (summary, path) = (String::from_utf8_lossy(summary), absolute(root, path));
            let [old_mode, new_mode, old_id, _, status] = summary.split(' ').collect::<Vec<_>>()[..] else { continue };
            if status == "D" {
                self.deleted.push(path.clone());
            }
            if (old_mode, new_mode, status) == (":100644", "100644", "M") {
                self.edited.insert(path.clone(), old_id.into());
            }
            if (old_mode, new_mode) == (":160000", "160000") {
                submodules.insert(path, old_id.to_owned());
            } else {
                self.changed.insert(path);
            }
        }
        self.changed.extend(submodules.keys().cloned());
        Ok(submodules)
    }

    fn add_working(&mut self, root: &Path, commit: &str) -> Result<(), Error> {
        let ((edited, index), (untracked, bumped)) =
            rayon::join(|| (edited(root), Index::read(root)), || (untracked(root), self.add_staged(root, commit)));
        let bumped = bumped?;
        self.changed.extend(edited?.into_iter().chain(untracked?));
        for entry in index?.entries.iter().filter(|entry| entry.unwatched || entry.mode == Mode::Submodule) {
            let path = absolute(root, &entry.path);
            if entry.mode == Mode::Submodule && is_repository(&path) {
                let is_new = !bumped.contains_key(&path) && self.changed.contains(&path);
                let old = bumped.get(&path).map_or(&*entry.id, String::as_str);
                // If it cannot be compared file by file, all of it counts as changed.
                if is_new || self.add_working(&path, old).is_err() {
                    self.changed.insert(path);
                } else {
                    self.changed.remove(&path);
                }
            } else if entry.unwatched && Disk.kind(&path).is_ok() {
                self.unwatched.push(path);
            }
        }
        Ok(())
    }
}

/// The tracked files that differ from `HEAD`. Unlike `git diff`, this does not refresh the index on disk.
fn edited(root: &Path) -> Result<Vec<PathBuf>, Error> {
    // Git would look into a submodule with that one's own filters on.
    let options = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=no", "--ignore-submodules=all"];
    let status = output(git_without_filters(root)?.args(options))?;
    Ok(records(&status).filter_map(|record| Some(absolute(root, record.get("XY ".len()..)?))).collect())
}

/// Personal ignore files do not count, as in the walk.
fn untracked(root: &Path) -> Result<Vec<PathBuf>, Error> {
    let listing = output(git(root).args(["ls-files", "-z", "--others", "--exclude-per-directory=.gitignore"]))?;
    Ok(records(&listing).map(|path| absolute(root, path)).collect())
}

/// The new side of each hunk in `files`. An untracked file, or one whose name git quotes, is left out.
pub(crate) fn changed_lines(
    root: &Path,
    commit: &str,
    files: &[&Path],
) -> Result<HashMap<PathBuf, Vec<Range<usize>>>, Error> {
    // Keeps the repository's attributes from bending the diff, or from choosing a program for it.
    const PLAIN: [&str; 5] = ["--no-ext-diff", "--no-textconv", "--no-renames", "--text", "--ignore-submodules=all"];
    let mut command = git_without_filters(root)?;
    command.args(["diff-index", "-U0", "--no-prefix"]).args(PLAIN).args([commit, "--"]);
    let patch = output(command.args(files.iter().filter_map(|file| file.strip_prefix(root).ok())))?;
    let mut lines = HashMap::default();
    for section in String::from_utf8_lossy(&patch).split("\ndiff --git ") {
        if let Some(name) = section.lines().find_map(|line| line.strip_prefix("+++ ")) {
            let file = absolute(root, name.trim_end_matches('\t').as_bytes());
            lines.insert(file, section.lines().filter_map(new_side).collect());
        }
    }
    Ok(lines)
}

/// From `@@ -1,2 +3,4 @@`.
fn new_side(line: &str) -> Option<Range<usize>> {
    let new = line.strip_prefix("@@ ")?.split(' ').nth(1)?.strip_prefix('+')?;
    let (start, count) = new.split_once(',').unwrap_or((new, "1"));
    let start: usize = start.parse().ok()?;
    Some(start..start + count.parse::<usize>().ok()?)
}
