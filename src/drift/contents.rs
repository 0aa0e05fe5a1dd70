//! The files that a clone has below a folder, and the skills that they belong to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::fs::Kind;
use crate::repository::{Found, SKILL_FILE, Tree};

/// Symlinks can make the number of paths grow far beyond the number of files.
pub(super) const MAX_ENTRIES: usize = 1_000_000;

/// Each file by its path from the folder, with its real path.
pub(super) type Files = BTreeMap<PathBuf, PathBuf>;

/// Follows the symlinks that stay inside `root`. `None` if there are over `MAX_ENTRIES` entries.
pub(super) fn list(tree: &Tree, root: &Path, folder: &Path) -> Option<Files> {
    let (mut files, mut entries) = (Files::new(), 0);
    // Each folder comes with the folders that hold the symlinks on the way to it, so that a loop is seen.
    let mut pending = vec![(folder.to_owned(), PathBuf::new(), Vec::<PathBuf>::new())];
    while let Some((folder, seen_as, holders)) = pending.pop() {
        for (name, kind) in tree.listing(&folder).iter() {
            entries += 1;
            if entries > MAX_ENTRIES {
                return None;
            }
            let path = folder.join(name);
            if name == ".git" || !tree.is_in_clone(&path) {
                continue;
            }
            let mut holders = holders.clone();
            let (real, kind) = if kind == Kind::Link {
                let Some(Found { path: real, kind, .. }) = tree.portable_target(root, &path) else { continue };
                holders.push(folder.clone());
                if !tree.is_in_clone(&real) || holders.iter().any(|holder| holder.starts_with(&real)) {
                    continue;
                }
                (real, kind)
            } else {
                (path, kind)
            };
            match kind {
                Kind::Folder => pending.push((real, seen_as.join(name), holders)),
                Kind::File => _ = files.insert(seen_as.join(name), real),
                Kind::Link | Kind::Special => {}
            }
        }
    }
    Some(files)
}

/// The folder of each skill among `files`.
pub(super) fn skill_folders(files: &Files) -> BTreeSet<PathBuf> {
    files
        .keys()
        .filter(|path| path.ends_with(SKILL_FILE))
        .filter_map(|path| path.parent())
        .map(Path::to_owned)
        .collect()
}

/// The outermost of `skills` that holds `file`. A nested skill is among the files of the outer one.
pub(super) fn owner<'f>(skills: &BTreeSet<PathBuf>, file: &'f Path) -> Option<&'f Path> {
    file.ancestors().skip(1).filter(|folder| skills.contains(*folder)).last()
}
