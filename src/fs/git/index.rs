use std::path::{Path, PathBuf};

use super::command::{Error, git, output};
use super::{Mode, ObjectId, absolute, fields_and_path, records};
use crate::text::paths::relative_bytes;

/// The files that a repository tracks.
pub(crate) struct Index {
    pub(super) root: PathBuf,
    /// Sorted by path, as bytes.
    pub(super) entries: Vec<IndexEntry>,
}

pub(super) struct IndexEntry {
    pub path: Box<[u8]>,
    pub mode: Mode,
    pub id: ObjectId,
    /// Git does not look at the working tree's copy: it is outside a sparse checkout, or assumed unchanged.
    pub unwatched: bool,
}

impl Index {
    pub(crate) fn read(root: &Path) -> Result<Self, Error> {
        let repository = root.join(".git");
        let mut entries = Vec::new();
        if !repository.is_dir() || repository.join("index").exists() {
            let listing = output(git(root).args(["ls-files", "--stage", "-v", "-z"]))?;
            entries.extend(records(&listing).filter_map(IndexEntry::parse));
        }
        Ok(Self { root: root.to_owned(), entries })
    }

    /// The tracked file at `path`, or those below it.
    pub(crate) fn files_at(&self, path: &Path) -> impl Iterator<Item = PathBuf> {
        let mut prefix = relative_bytes(path, &self.root);
        let itself = self.entry(&prefix);
        prefix.push(b'/');
        let first = self.entries.partition_point(|entry| *entry.path < *prefix);
        let below = self.entries[first..].iter().take_while(move |entry| entry.path.starts_with(&prefix));
        itself.into_iter().chain(below).map(|entry| absolute(&self.root, &entry.path))
    }

    pub(crate) fn is_executable(&self, file: &Path) -> Option<bool> {
        self.entry(&relative_bytes(file, &self.root)).map(|entry| entry.mode == Mode::Executable)
    }

    fn entry(&self, path: &[u8]) -> Option<&IndexEntry> {
        self.entries.binary_search_by(|entry| (*entry.path).cmp(path)).ok().map(|at| &self.entries[at])
    }
}

impl IndexEntry {
    /// From `TAG MODE ID STAGE<tab>PATH`.
    fn parse(record: &[u8]) -> Option<Self> {
        let (mut fields, path) = fields_and_path(record)?;
        let unwatched = matches!(fields.next()?, "S" | "s" | "h");
        Some(Self { unwatched, mode: Mode::parse(fields.next()?), id: fields.next()?.into(), path: path.into() })
    }
}
