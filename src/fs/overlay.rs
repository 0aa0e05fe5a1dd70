use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

use super::{Contents, FileSystem, Kind, follow_links, git};

/// Unsaved buffers over another file system. A buffer's file, and the folders above it, need not exist below.
pub(crate) struct Overlay {
    below: Arc<dyn FileSystem>,
    buffers: RwLock<BTreeMap<PathBuf, Vec<u8>>>,
}

impl Overlay {
    pub(crate) fn new(below: Arc<dyn FileSystem>) -> Self {
        Self { below, buffers: RwLock::default() }
    }

    /// The name under which a buffer for `path` is kept: without links, as far as the path exists.
    pub(crate) fn real_path(&self, path: &Path) -> PathBuf {
        if let Ok(real) = self.below.canonicalize(path) {
            return real;
        }
        match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) => self.real_path(folder).join(name),
            _ => crate::text::paths::normalize(path),
        }
    }

    /// Opens, changes or, with `None`, closes the buffer of a real path.
    pub(crate) fn set(&self, file: &Path, bytes: Option<Vec<u8>>) {
        let mut buffers = self.buffers.write().unwrap_or_else(PoisonError::into_inner);
        match bytes {
            Some(bytes) => buffers.insert(file.to_owned(), bytes),
            None => buffers.remove(file),
        };
    }

    fn buffers(&self) -> RwLockReadGuard<'_, BTreeMap<PathBuf, Vec<u8>>> {
        self.buffers.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// The entries of `folder` that are buffers, or hold one.
    fn entries(&self, folder: &Path) -> Vec<(OsString, Kind)> {
        let mut entries = Vec::new();
        for file in self.buffers().keys() {
            let mut below = file.strip_prefix(folder).into_iter().flatten();
            if let Some(name) = below.next() {
                entries.push((name.to_owned(), if below.next().is_some() { Kind::Folder } else { Kind::File }));
            }
        }
        entries.dedup();
        entries
    }
}

impl FileSystem for Overlay {
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        let mut entries = self.entries(folder);
        match self.below.list(folder) {
            Ok(mut saved) => {
                saved.retain(|(name, _)| entries.iter().all(|(open, _)| open != name));
                entries.append(&mut saved);
            }
            Err(error) if entries.is_empty() => return Err(error),
            Err(_) => {}
        }
        Ok(entries)
    }

    fn kind(&self, path: &Path) -> io::Result<Kind> {
        match self.buffers().keys().find(|file| file.starts_with(path)) {
            Some(file) if file == path => Ok(Kind::File),
            Some(_) => Ok(Kind::Folder),
            None => self.below.kind(path),
        }
    }

    fn read_link(&self, link: &Path) -> io::Result<PathBuf> {
        self.below.read_link(link)
    }

    fn read(&self, file: &Path, limit: u64) -> io::Result<Contents> {
        match self.buffers().get(file) {
            Some(bytes) => Ok(Contents::within(bytes, limit)),
            None => self.below.read(file, limit),
        }
    }

    fn is_executable(&self, file: &Path) -> Option<bool> {
        self.below.is_executable(file)
    }

    /// The new text becomes a buffer. Nothing below is written.
    fn replace(&self, file: &Path, _old: &str, new: &str) -> io::Result<()> {
        self.set(file, Some(new.into()));
        Ok(())
    }

    fn index(&self, root: &Path) -> Result<Option<git::Index>, git::Error> {
        self.below.index(root)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.below.canonicalize(path).or_else(|_| follow_links(self, path, &mut 0))
    }
}
