//! The three ways in which a working tree's entries differ from a clone's: files that a sparse checkout leaves out,
//! names that have changed only in letter case, and symlinks that are checked out as text.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use super::repository::Repository;
use crate::fs::git::Index;
use crate::fs::{Contents, Disk, FileSystem, Kind, LONGEST_PATH};

type Entries = Vec<(OsString, Kind)>;

/// The files of one repository. Each path is spelt as git tracks it.
pub(super) struct Corrected {
    repository: Arc<Repository>,
    index: Index,
}

impl Corrected {
    /// `None` if the disk needs no correction, or git cannot give one.
    pub(super) fn of(repository: Arc<Repository>) -> Option<Self> {
        let index = repository.settings.changes_entries().then(|| repository.index())??;
        Some(Self { repository, index })
    }

    /// `listed` is what the disk has under this very spelling of `folder`.
    pub(super) fn list(&self, folder: &Path, listed: io::Result<Entries>) -> io::Result<Entries> {
        let on_disk = match listed.or_else(|_| Disk.list(&self.disk_spelling(folder))) {
            Err(error) if self.left_out_kind(folder, &error) == Some(Kind::Folder) => Vec::new(),
            listed => listed?,
        };
        let mut entries: HashMap<_, _> = on_disk.into_iter().collect();
        let mut by_lowercase = HashMap::default();
        if self.repository.settings.ignores_case {
            by_lowercase.extend(entries.iter().map(|(name, &kind)| (name.to_ascii_lowercase(), kind)));
            entries.retain(|name, _| self.index.other_spelling(&folder.join(name)).is_none());
        }
        for tracked in self.index.children(folder) {
            let name = tracked.name();
            match entries.get(&name).or_else(|| by_lowercase.get(&name.to_ascii_lowercase())) {
                Some(&kind) => entries.insert(name, self.kind_in_clone(kind, Some(tracked.kind()))),
                None if tracked.is_left_out() => entries.insert(name, tracked.kind()),
                None => None,
            };
        }
        Ok(entries.into_iter().collect())
    }

    pub(super) fn kind(&self, path: &Path) -> io::Result<Kind> {
        match Disk.kind(&self.disk_spelling(path)) {
            Ok(kind) => Ok(self.kind_in_clone(kind, self.index.find(path).map(|tracked| tracked.kind()))),
            Err(error) => self.left_out_kind(path, &error).ok_or(error),
        }
    }

    pub(super) fn read(&self, file: &Path, limit: u64) -> io::Result<Contents> {
        match Disk.read(&self.disk_spelling(file), limit) {
            Err(error) if self.left_out_kind(file, &error).is_some() => {
                let id = self.index.find(file).and_then(|tracked| tracked.id()).ok_or(error)?;
                self.repository.blobs.read(id, limit)
            }
            read => read,
        }
    }

    pub(super) fn read_link(&self, link: &Path) -> io::Result<PathBuf> {
        Disk.read_link(&self.disk_spelling(link)).or_else(|error| match self.kind(link)? {
            Kind::Link => self.read(link, LONGEST_PATH)?.into_path(),
            _ => Err(error),
        })
    }

    pub(super) fn replace(&self, file: &Path, old: &str, new: &str) -> io::Result<()> {
        let on_disk = self.disk_spelling(file);
        if Disk.kind(&on_disk).is_err_and(|error| self.left_out_kind(file, &error).is_some()) {
            return Err(io::Error::other("the sparse checkout leaves it out; add it with `git sparse-checkout add`"));
        }
        Disk.replace(&on_disk, old, new)
    }

    /// How git spells a path that is on disk. A new file in a tracked folder gets that folder's spelling.
    pub(super) fn tracked_spelling(&self, path: &Path) -> PathBuf {
        match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) if self.may_be_respelt(path) && self.index.find(path).is_none() => {
                self.index.other_spelling(path).unwrap_or_else(|| self.tracked_spelling(folder).join(name))
            }
            _ => path.to_owned(),
        }
    }

    /// The reverse. It matters only on a disk that minds letter case, where git was told that it does not.
    fn disk_spelling(&self, path: &Path) -> PathBuf {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { return path.to_owned() };
        if !self.may_be_respelt(path) || Disk.kind(path).is_ok() {
            return path.to_owned();
        }
        let folder = self.disk_spelling(folder);
        let is_lost = self.index.find(path).is_some_and(|tracked| !tracked.is_left_out())
            && Disk.kind(&folder.join(name)).is_err();
        let entries = if is_lost { Disk.list(&folder).unwrap_or_default() } else { Vec::new() };
        let spellings = entries.iter().map(|(other, _)| other.as_os_str());
        folder.join(spellings.filter(|other| other.eq_ignore_ascii_case(name)).min().unwrap_or(name))
    }

    fn may_be_respelt(&self, path: &Path) -> bool {
        self.repository.settings.ignores_case && path.parent().is_some_and(|it| it.starts_with(&self.repository.root))
    }

    fn kind_in_clone(&self, on_disk: Kind, tracked: Option<Kind>) -> Kind {
        match (on_disk, tracked) {
            (Kind::File, Some(Kind::Link)) if self.repository.settings.has_symlinks_as_text => Kind::Link,
            _ => on_disk,
        }
    }

    /// What a clone has at `path`, if the sparse checkout explains the disk's `error`.
    fn left_out_kind(&self, path: &Path, error: &io::Error) -> Option<Kind> {
        let tracked = self.index.find(path).filter(|_| error.kind() == io::ErrorKind::NotFound)?;
        tracked.is_left_out().then(|| tracked.kind())
    }
}
