//! A commit, or the index, as a file system. Nothing is checked out.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::command::{Error, git, output};
use super::{Blobs, Index, Mode, absolute, fields_and_path, records};
use crate::fs::memory::Content;
use crate::fs::{Disk, FileSystem, Kind, Memory};

/// The files of `commit`, but for those `left_out`. Those that are not in `differing` are read from the working tree.
pub(crate) fn commit_files(
    root: &Path,
    commit: &str,
    differing: &HashSet<PathBuf>,
    left_out: &HashSet<PathBuf>,
) -> Result<Memory, Error> {
    let mut files = Memory::new(root);
    add_commit(&mut files, root, commit, differing, left_out)?;
    Ok(files)
}

fn add_commit(
    files: &mut Memory,
    root: &Path,
    commit: &str,
    differing: &HashSet<PathBuf>,
    left_out: &HashSet<PathBuf>,
) -> Result<(), Error> {
    let listing = output(git(root).args(["ls-tree", "-r", "-z", "--full-tree", commit]))?;
    let blobs = Arc::new(Blobs::new(root));
    files.add_folder(&root.join(".git"));
    for (mut fields, path) in records(&listing).filter_map(fields_and_path) {
        let (Some(mode), Some(id)) = (fields.next().map(Mode::parse), fields.nth(1)) else { continue };
        let path = absolute(root, path);
        if left_out.contains(&path) {
            continue;
        }
        let content = if differing.contains(&path) { Content::Blob } else { Content::CheckedOut };
        files.add(&path, mode, content(blobs.clone(), id.into()));
        if mode == Mode::Submodule && is_repository(&path) {
            // A submodule that lacks the commit stays empty, so all that is in it now counts as new.
            _ = add_commit(files, &path, id, differing, left_out);
        }
    }
    Ok(())
}

/// The files that are tracked, and the `given` ones, with the working tree's text.
pub(crate) fn staged_files(index: &Index, given: &[PathBuf]) -> Memory {
    let mut files = Memory::new(&index.root);
    let blobs = Arc::new(Blobs::new(&index.root));
    files.add_folder(&index.root.join(".git"));
    for entry in &index.entries {
        let path = absolute(&index.root, &entry.path);
        if entry.mode == Mode::Submodule && is_repository(&path) {
            files.mount(&path);
        } else {
            files.add(&path, entry.mode, Content::CheckedOut(blobs.clone(), entry.id.clone()));
        }
    }
    for path in given.iter().filter(|path| path.starts_with(&index.root)) {
        if files.kind(path).is_ok() {
            continue;
        }
        let mode = match Disk.kind(path) {
            Ok(Kind::File) if Disk.is_executable(path) == Some(true) => Mode::Executable,
            Ok(Kind::File) => Mode::File,
            Ok(Kind::Link) => Mode::Link,
            _ => continue,
        };
        if path.parent().is_some_and(|folder| Disk.canonicalize(folder).is_ok_and(|real| real == folder)) {
            files.add(path, mode, Content::OnDisk);
        }
    }
    files
}

pub(super) fn is_repository(folder: &Path) -> bool {
    Disk.kind(folder).is_ok_and(|kind| kind == Kind::Folder) && Disk.kind(&folder.join(".git")).is_ok()
}
