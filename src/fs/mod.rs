//! The one way to files: the disk, a git tree or index, or unsaved buffers and proposed changes over one of those.

mod binary;
mod change;
mod checkout;
mod disk;
pub(crate) mod git;
mod memory;
mod overlay;
#[cfg(test)]
mod tests;

use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

pub(crate) use change::{Content, FileChange};
pub(crate) use disk::Disk;
pub(crate) use memory::Memory;
pub(crate) use overlay::Overlay;

use crate::text::encoding;
use binary::is_binary;
use checkout::Checkout;

/// The files that a run checks, unless it is given others.
pub(crate) fn working_tree() -> Arc<dyn FileSystem> {
    Arc::new(Checkout::default())
}

/// Linux gives up on a path after this many links.
pub(crate) const MAX_LINKS: usize = 40;

/// The most bytes that a symlink holds.
const LONGEST_PATH: u64 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    File,
    Folder,
    Link,
    /// A FIFO, a device or a socket.
    Special,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Contents {
    Bytes(Vec<u8>),
    /// The file was not read, since it has this many bytes.
    TooLarge(u64),
}

/// Every path is absolute. Only `canonicalize` and the methods built on it follow links.
pub(crate) trait FileSystem: Send + Sync {
    /// A folder's entries, in any order.
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>>;

    fn kind(&self, path: &Path) -> io::Result<Kind>;

    fn read_link(&self, link: &Path) -> io::Result<PathBuf>;

    /// Reads a regular file, unless it has more than `limit` bytes.
    fn read(&self, file: &Path, limit: u64) -> io::Result<Contents>;

    /// As `read`, but `None` for a binary file, of which no more need be read than it takes to tell.
    fn read_unless_binary(&self, file: &Path, limit: u64) -> io::Result<Option<Contents>> {
        Ok(self.read(file, limit)?.unless_binary(file))
    }

    /// `None` where files have no such bit.
    fn is_executable(&self, file: &Path) -> Option<bool>;

    /// Writes a file that must still hold `old`.
    fn replace(&self, file: &Path, old: &str, new: &str) -> io::Result<()>;

    /// What the repository at `root` tracks. `None` if that is every file here.
    fn index(&self, root: &Path) -> Result<Option<git::Index>, git::Error>;

    /// The path without links, `.` or `..`.
    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        follow_links(self, path, &mut 0)
    }

    /// The real path, and what is there.
    fn resolve(&self, path: &Path) -> io::Result<(PathBuf, Kind)> {
        let real = self.canonicalize(path)?;
        let kind = self.kind(&real)?;
        Ok((real, kind))
    }

    /// The text of a regular file of at most `mebibytes`.
    fn read_text(&self, path: &Path, mebibytes: u64) -> io::Result<String> {
        let (real, kind) = self.resolve(path)?;
        if kind != Kind::File {
            return Err(io::Error::other("it is not a regular file"));
        }
        self.read_real_text(&real, mebibytes)
    }

    /// As `read_text`, for a path that is known to be a regular file and free of links.
    fn read_real_text(&self, file: &Path, mebibytes: u64) -> io::Result<String> {
        match self.read(file, mebibytes << 20)? {
            Contents::TooLarge(_) => Err(io::Error::other(format!("it is over {mebibytes} MiB"))),
            Contents::Bytes(bytes) => {
                encoding::decode(bytes).map_err(|why| io::Error::new(io::ErrorKind::InvalidData, why))
            }
        }
    }

    /// The root of the git repository that holds `path`.
    fn repository_root<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        path.ancestors().find(|folder| self.kind(&folder.join(".git")).is_ok())
    }

    /// Whether git matches the patterns of `.gitignore` and `.gitattributes` in any letter case in `folder`.
    fn ignores_case(&self, folder: &Path) -> bool {
        self.repository_root(folder).is_some_and(|root| git::Settings::read(self, root).ignores_case)
    }

    /// Whether a plain clone leaves `folder` empty, because git records only another repository's commit for it.
    ///
    /// This costs one listing. Git is asked only about a folder that is empty or holds a repository.
    fn is_submodule(&self, folder: &Path) -> bool {
        let is_repository = self.kind(&folder.join(".git")).is_ok();
        if !is_repository && !self.list(folder).is_ok_and(|entries| entries.is_empty()) {
            return false;
        }
        let Some(root) = folder.parent().and_then(|parent| self.repository_root(parent)) else { return false };
        match self.index(root) {
            // `git add` makes a submodule of a repository that it does not track yet.
            Ok(Some(index)) => index.is_submodule(folder).unwrap_or(is_repository),
            // A commit has no other empty folders.
            Ok(None) => true,
            Err(_) => is_repository,
        }
    }

    /// Whether git stores only a Git LFS pointer for `file`, a regular file whose path is free of links.
    fn is_in_lfs(&self, file: &Path) -> bool {
        git::lfs::is_pointer(self, file) || git::lfs::has_filter(self, file)
    }
}

fn follow_links<F: FileSystem + ?Sized>(files: &F, path: &Path, followed: &mut usize) -> io::Result<PathBuf> {
    follow_links_from(files, PathBuf::new(), path, followed)
}

/// `real` is the folder that `path` starts from, and is free of links.
fn follow_links_from<F: FileSystem + ?Sized>(
    files: &F,
    mut real: PathBuf,
    path: &Path,
    followed: &mut usize,
) -> io::Result<PathBuf> {
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => _ = real.pop(),
            Component::Prefix(_) | Component::RootDir => real.push(part),
            Component::Normal(name) => {
                let next = real.join(name);
                if files.kind(&next)? != Kind::Link {
                    real = next;
                    continue;
                }
                *followed += 1;
                if *followed > MAX_LINKS {
                    return Err(io::Error::other("the symlinks form a loop"));
                }
                real = follow_links_from(files, real, &files.read_link(&next)?, followed)?;
            }
        }
    }
    Ok(real)
}

impl Contents {
    /// The target of a symlink that git stores as these bytes.
    fn into_path(self) -> io::Result<PathBuf> {
        match self {
            Self::Bytes(bytes) => Ok(git::path_from(&bytes)),
            Self::TooLarge(_) => Err(io::ErrorKind::InvalidFilename.into()),
        }
    }

    fn unless_binary(self, file: &Path) -> Option<Self> {
        if matches!(&self, Self::Bytes(bytes) if is_binary(file, bytes)) { None } else { Some(self) }
    }

    fn within(bytes: &[u8], limit: u64) -> Self {
        let size = bytes.len() as u64;
        if size > limit { Self::TooLarge(size) } else { Self::Bytes(bytes.to_vec()) }
    }
}
