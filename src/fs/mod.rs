//! The one way to files: the disk, a git tree or index, or unsaved buffers over one of those.

mod disk;
pub(crate) mod git;
mod memory;
mod overlay;

use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

pub(crate) use disk::Disk;
pub(crate) use memory::Memory;
pub(crate) use overlay::Overlay;

use crate::text::encoding;

/// The files that a run checks, unless it is given others.
pub(crate) fn working_tree() -> Arc<dyn FileSystem> {
    Arc::new(Disk)
}

/// Linux gives up on a path after this many links.
pub(crate) const MAX_LINKS: usize = 40;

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
        let contents = self.read(file, limit)?;
        Ok(if matches!(&contents, Contents::Bytes(bytes) if is_binary(bytes)) { None } else { Some(contents) })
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
}

/// How much of a file is searched for a NUL. Git looks as far.
const SNIFFED_BYTES: usize = 8000;

/// UTF-16 has NULs too, and says so in its first two bytes.
fn is_binary(bytes: &[u8]) -> bool {
    memchr::memchr(0, &bytes[..bytes.len().min(SNIFFED_BYTES)]).is_some()
        && !matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..])
}

fn follow_links<F: FileSystem + ?Sized>(files: &F, path: &Path, followed: &mut usize) -> io::Result<PathBuf> {
    let mut real = PathBuf::new();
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
                    return Err(io::Error::other("the links form a loop"));
                }
                real = follow_links(files, &real.join(files.read_link(&next)?), followed)?;
            }
        }
    }
    Ok(real)
}

impl Contents {
    fn within(bytes: &[u8], limit: u64) -> Self {
        let size = bytes.len() as u64;
        if size > limit { Self::TooLarge(size) } else { Self::Bytes(bytes.to_vec()) }
    }
}
