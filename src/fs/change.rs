//! A change to one file, as a fix or `enable` proposes it.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Contents, FileSystem, Kind};

/// What is at a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    File {
        bytes: Arc<[u8]>,
        is_executable: bool,
    },
    /// The path that a symlink holds.
    Link(PathBuf),
    Absent,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FileChange {
    /// Its folder is free of symlinks.
    pub file: Arc<Path>,
    /// What must still be there when the change is written.
    pub old: Content,
    pub new: Content,
}

impl Content {
    pub(crate) fn text(text: &str) -> Self {
        Self::File { bytes: text.as_bytes().into(), is_executable: false }
    }

    /// Fails for a folder, and for a file of over `limit` bytes.
    pub(crate) fn read(files: &dyn FileSystem, path: &Path, limit: u64) -> io::Result<Self> {
        match files.kind(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Self::Absent),
            Ok(Kind::Link) => files.read_link(path).map(Self::Link),
            Ok(Kind::File) => match files.read(path, limit)? {
                Contents::Bytes(bytes) => {
                    Ok(Self::File { bytes: bytes.into(), is_executable: files.is_executable(path) == Some(true) })
                }
                Contents::TooLarge(_) => Err(io::ErrorKind::FileTooLarge.into()),
            },
            kind => Err(kind.err().unwrap_or_else(|| io::Error::other("it is not a regular file"))),
        }
    }
}

impl FileChange {
    /// The text before and after, if nothing else about the file changes.
    pub(crate) fn as_text_edit(&self) -> Option<(&str, &str)> {
        match (&self.old, &self.new) {
            (Content::File { bytes: old, is_executable: was }, Content::File { bytes: new, is_executable })
                if was == is_executable =>
            {
                str::from_utf8(old).ok().zip(str::from_utf8(new).ok())
            }
            _ => None,
        }
    }

    /// Makes the change. An edit of text goes through `files`, which may keep it in memory. Any other goes to the disk.
    pub(crate) fn write(&self, files: &dyn FileSystem) -> io::Result<()> {
        if let Some((old, new)) = self.as_text_edit() {
            return files.replace(&self.file, old, new);
        }
        let folder = self.file.parent().unwrap_or(&self.file);
        if crate::disk::real_path(folder) != folder {
            return Err(io::Error::other("it is behind a symlink"));
        } else if Content::read(files, &self.file, u64::MAX)? != self.old {
            return Err(io::Error::other("it changed after it was read"));
        }
        match &self.new {
            Content::File { bytes, is_executable } => crate::disk::put_file(&self.file, bytes, *is_executable),
            Content::Link(target) => crate::disk::put_link(&self.file, target),
            Content::Absent => crate::disk::remove(&self.file),
        }
    }
}
