//! The working tree as a clone will have it: the disk, corrected by git's index.
//!
//! Only a repository whose [`Settings`](git::Settings) call for it is corrected, so the others never start git here.

mod corrected;
mod repository;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};

use foldhash::HashMap;

use super::{Contents, Disk, FileSystem, Kind, follow_links, git};
use crate::text::paths::normalize;
use corrected::Corrected;
use repository::Repository;

#[derive(Default)]
pub(super) struct Checkout {
    /// The repository that each folder lies in.
    repositories: RwLock<HashMap<OsString, Option<Arc<Repository>>>>,
}

impl Checkout {
    fn repository(&self, folder: &Path) -> Option<Arc<Repository>> {
        self.repository_given(folder, || Disk.kind(&folder.join(".git")).is_ok())
    }

    fn repository_given(&self, folder: &Path, is_root: impl FnOnce() -> bool) -> Option<Arc<Repository>> {
        if let Some(known) = self.repositories.read().unwrap_or_else(PoisonError::into_inner).get(folder.as_os_str()) {
            return known.clone();
        }
        let found = match is_root() {
            true => Some(Arc::new(Repository::open(folder))),
            false => folder.parent().and_then(|parent| self.repository(parent)),
        };
        let mut repositories = self.repositories.write().unwrap_or_else(PoisonError::into_inner);
        repositories.entry(folder.into()).or_insert(found).clone()
    }

    /// `None` if the disk is right about `path`.
    fn corrected(&self, path: &Path) -> Option<Corrected> {
        Corrected::of(self.repository(path.parent()?)?)
    }

    /// Asks the disk. Only if it lacks `path` is the question put again, with corrections.
    fn or_corrected<T>(
        &self,
        path: &Path,
        answer: io::Result<T>,
        ask_again: impl FnOnce(Corrected) -> io::Result<T>,
    ) -> io::Result<T> {
        match answer {
            Err(error) if error.kind() == io::ErrorKind::NotFound => self.corrected(path).map_or(Err(error), ask_again),
            answer => answer,
        }
    }
}

impl FileSystem for Checkout {
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        let entries = Disk.list(folder);
        let is_root = || entries.iter().flatten().any(|(name, _)| name == ".git");
        match self.repository_given(folder, is_root).and_then(Corrected::of) {
            Some(corrected) => corrected.list(folder, entries),
            None => entries,
        }
    }

    fn kind(&self, path: &Path) -> io::Result<Kind> {
        let kind = Disk.kind(path);
        // Finding a repository, and reading its settings, needs no index.
        if matches!(kind, Ok(Kind::Folder | Kind::Link)) || path.iter().any(|part| part == ".git") {
            return kind;
        }
        self.corrected(path).map_or(kind, |corrected| corrected.kind(path))
    }

    fn read_link(&self, link: &Path) -> io::Result<PathBuf> {
        Disk.read_link(link).or_else(|error| self.corrected(link).map_or(Err(error), |files| files.read_link(link)))
    }

    fn read(&self, file: &Path, limit: u64) -> io::Result<Contents> {
        self.or_corrected(file, Disk.read(file, limit), |corrected| corrected.read(file, limit))
    }

    fn read_unless_binary(&self, file: &Path, limit: u64) -> io::Result<Option<Contents>> {
        let ask_again = |corrected: Corrected| Ok(corrected.read(file, limit)?.unless_binary(file));
        self.or_corrected(file, Disk.read_unless_binary(file, limit), ask_again)
    }

    fn is_executable(&self, file: &Path) -> Option<bool> {
        let on_disk = Disk.is_executable(file);
        let Some(repository) = file.parent().and_then(|folder| self.repository(folder)) else { return on_disk };
        if on_disk.is_some() && !repository.settings.ignores_mode {
            return on_disk;
        }
        let (real, _) = self.resolve(file).ok()?;
        // Where git ignores the bit, it adds a new file without it.
        repository.index()?.is_executable(&real).or(repository.settings.ignores_mode.then_some(false))
    }

    fn replace(&self, file: &Path, old: &str, new: &str) -> io::Result<()> {
        match self.corrected(file) {
            Some(corrected) => corrected.replace(file, old, new),
            None => Disk.replace(file, old, new),
        }
    }

    fn index(&self, root: &Path) -> Result<Option<git::Index>, git::Error> {
        match self.repository(root).filter(|repository| repository.root == root).and_then(|found| found.index()) {
            Some(index) => Ok(Some(index)),
            None => Disk.index(root),
        }
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        let real = Disk.canonicalize(path);
        let in_repository = real.as_ref().map_or_else(|_| normalize(path), PathBuf::clone);
        if in_repository.iter().any(|part| part == ".git") {
            return real;
        }
        match (self.corrected(&in_repository), real) {
            (Some(corrected), Ok(real)) => follow_links(self, &corrected.tracked_spelling(&real), &mut 0),
            (Some(_), Err(_)) => follow_links(self, path, &mut 0),
            (None, real) => real,
        }
    }
}
