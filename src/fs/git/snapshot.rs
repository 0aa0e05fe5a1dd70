//! A commit, or the index, as a file system. Nothing is checked out.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;

use super::command::{Error, git, output};
use super::{Blobs, Index, Mode, absolute, fields_and_path, records};
use crate::fs::memory::Content;
use crate::fs::{Checkout, Disk, FileSystem, Kind, Memory};

/// The files of `commit`. Those that cannot differ from the working tree's are read from there, which is quicker.
pub(crate) fn commit_files(root: &Path, commit: &str, changed: &HashSet<PathBuf>) -> Result<Memory, Error> {
    // Attributes decide a checked-out file's line endings, encoding and filter.
    let attributes = changed.iter().filter(|file| file.ends_with(".gitattributes"));
    let converted: HashSet<_> = attributes.filter_map(|file| file.parent()).collect();
    let may_differ = |file: &Path| {
        changed.contains(file) || !converted.is_empty() && file.ancestors().any(|above| converted.contains(above))
    };
    let mut files = Memory::new(root);
    add_commit(&mut files, root, commit, &may_differ)?;
    Ok(files)
}

fn add_commit(files: &mut Memory, root: &Path, commit: &str, may_differ: &dyn Fn(&Path) -> bool) -> Result<(), Error> {
    let listing = output(git(root).args(["ls-tree", "-r", "-z", "--full-tree", commit]))?;
    let blobs = Arc::new(Blobs::new(root));
    files.mount(&root.join(".git"));
    for (mut fields, path) in records(&listing).filter_map(fields_and_path) {
        let (Some(mode), Some(id)) = (fields.next().map(Mode::parse), fields.nth(1)) else { continue };
        let path = absolute(root, path);
        let content = if may_differ(&path) { Content::Blob } else { Content::CheckedOut };
        files.add(&path, mode, content(blobs.clone(), id.into()));
        if mode == Mode::Submodule && is_repository(&path) {
            // A submodule that lacks the commit stays empty, so all that is in it now counts as new.
            _ = add_commit(files, &path, id, may_differ);
        }
    }
    Ok(())
}

/// The files that are tracked, and the `given` ones, with the working tree's text.
///
/// The `ignored` files are there too, as untracked ones, since `git add` passes over them without a word.
pub(crate) fn staged_files(index: Index, given: &[PathBuf], ignored: &[PathBuf]) -> Memory {
    let mut files = Memory::new(&index.root);
    let blobs = Arc::new(Blobs::new(&index.root));
    files.mount(&index.root.join(".git"));
    for entry in index.entries.iter() {
        let path = absolute(&index.root, &entry.path);
        if entry.mode == Mode::Submodule && is_repository(&path) {
            files.mount(&path);
        } else {
            files.add(&path, entry.mode, Content::CheckedOut(blobs.clone(), entry.id.clone()));
        }
    }
    let checkout = Checkout::default();
    for path in given.iter().chain(ignored).filter(|path| path.starts_with(&index.root)) {
        if files.kind(path).is_ok() {
            continue;
        }
        let mode = match Disk.kind(path) {
            Ok(Kind::File) if checkout.is_executable(path) == Some(true) => Mode::Executable,
            Ok(Kind::File) => Mode::File,
            Ok(Kind::Link) => Mode::Link,
            _ => continue,
        };
        if path.parent().is_some_and(|folder| Disk.canonicalize(folder).is_ok_and(|real| real == folder)) {
            files.add(path, mode, Content::OnDisk);
        }
    }
    if !ignored.is_empty() {
        files.track_only(index);
    }
    files
}

/// The untracked files called `skill_file` that a `.gitignore` hides, by their own name, their folder or its `skills`.
///
/// Other ignored folders, such as `node_modules`, are not searched.
pub(crate) fn ignored_skills(root: &Path, skill_file: &str) -> Result<Vec<PathBuf>, Error> {
    let options = ["ls-files", "-z", "--others", "--ignored", "--directory", "--exclude-per-directory=.gitignore"];
    let listing = output(git(root).args(options))?;
    let mut files = Vec::new();
    for record in records(&listing) {
        let path = absolute(root, record);
        if !record.ends_with(b"/") {
            files.extend(path.ends_with(skill_file).then_some(path));
            continue;
        }
        if path.ends_with("skills") {
            files.extend(Disk.list(&path).into_iter().flatten().map(|(name, _)| path.join(name).join(skill_file)));
        }
        files.push(path.join(skill_file));
    }
    files.retain(|file| matches!(Disk.kind(file), Ok(Kind::File)));
    Ok(files)
}

pub(super) fn is_repository(folder: &Path) -> bool {
    Disk.kind(folder).is_ok_and(|kind| kind == Kind::Folder) && Disk.kind(&folder.join(".git")).is_ok()
}
