//! An editor's unsaved buffers, or proposed changes, laid over another file system.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::ops::Bound::{Excluded, Unbounded};
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::{Content, Contents, FileChange, FileSystem, Kind, follow_links, git};

/// A file here, and the folders above it, need not exist below.
pub(crate) struct Overlay {
    below: Arc<dyn FileSystem>,
    /// By real path.
    contents: RwLock<BTreeMap<PathBuf, Content>>,
}

impl Overlay {
    pub(crate) fn new(below: Arc<dyn FileSystem>) -> Self {
        Self { below, contents: RwLock::default() }
    }

    /// The files as they would be after `changes`.
    pub(crate) fn with_changes<'c>(
        below: Arc<dyn FileSystem>,
        changes: impl IntoIterator<Item = &'c FileChange>,
    ) -> Self {
        let contents = changes.into_iter().map(|change| (change.file.to_path_buf(), change.new.clone()));
        Self { below, contents: RwLock::new(contents.collect()) }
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
        let is_executable = self.below.is_executable(file) == Some(true);
        match bytes {
            Some(bytes) => {
                self.contents_mut().insert(file.to_owned(), Content::File { bytes: bytes.into(), is_executable })
            }
            None => self.contents_mut().remove(file),
        };
    }

    fn contents(&self) -> RwLockReadGuard<'_, BTreeMap<PathBuf, Content>> {
        self.contents.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn contents_mut(&self) -> RwLockWriteGuard<'_, BTreeMap<PathBuf, Content>> {
        self.contents.write().unwrap_or_else(PoisonError::into_inner)
    }

    fn content(&self, path: &Path) -> Option<Content> {
        self.contents().get(path).cloned()
    }

    /// The entries of `folder` that the overlay has something at or below. `None` stands for one that may be gone.
    fn entries(&self, folder: &Path) -> BTreeMap<OsString, Option<Kind>> {
        let (contents, mut entries) = (self.contents(), BTreeMap::new());
        let inside = contents.range::<Path, _>((Excluded(folder), Unbounded));
        for (below, content) in inside.map_while(|(path, content)| Some((path.strip_prefix(folder).ok()?, content))) {
            let mut names = below.iter();
            let Some(name) = names.next() else { continue };
            let kind = kind_of(content).map(|kind| if names.next().is_some() { Kind::Folder } else { kind });
            let known: &mut Option<Kind> = entries.entry(name.to_owned()).or_default();
            *known = known.or(kind);
        }
        entries
    }
}

fn kind_of(content: &Content) -> Option<Kind> {
    match content {
        Content::File { .. } => Some(Kind::File),
        Content::Link(_) => Some(Kind::Link),
        Content::Absent => None,
    }
}

impl FileSystem for Overlay {
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        let ours = self.entries(folder);
        let mut entries = match self.below.list(folder) {
            Err(error) if ours.is_empty() => return Err(error),
            saved => saved.unwrap_or_default(),
        };
        entries.retain(|(name, _)| {
            ours.get(name).is_none_or(|kind| kind.is_none() && self.kind(&folder.join(name)).is_ok())
        });
        entries.extend(ours.into_iter().filter_map(|(name, kind)| Some((name, kind?))));
        Ok(entries)
    }

    fn kind(&self, path: &Path) -> io::Result<Kind> {
        let (own, holds_content, holds_removal) = {
            let contents = self.contents();
            let inside = || {
                contents.range::<Path, _>((Excluded(path), Unbounded)).take_while(|(file, _)| file.starts_with(path))
            };
            (
                contents.get(path).map(kind_of),
                inside().any(|(_, content)| *content != Content::Absent),
                inside().next().is_some(),
            )
        };
        match own {
            _ if holds_content => Ok(Kind::Folder),
            Some(kind) => kind.ok_or_else(|| io::ErrorKind::NotFound.into()),
            // Git keeps no folder whose files are all gone.
            None if holds_removal && self.list(path)?.is_empty() => Err(io::ErrorKind::NotFound.into()),
            None => self.below.kind(path),
        }
    }

    fn read_link(&self, link: &Path) -> io::Result<PathBuf> {
        match self.content(link) {
            Some(Content::Link(target)) => Ok(target),
            Some(_) => Err(io::ErrorKind::InvalidInput.into()),
            None => self.below.read_link(link),
        }
    }

    fn read(&self, file: &Path, limit: u64) -> io::Result<Contents> {
        match self.content(file) {
            Some(Content::File { bytes, .. }) => Ok(Contents::within(&bytes, limit)),
            Some(_) => Err(io::ErrorKind::NotFound.into()),
            None => self.below.read(file, limit),
        }
    }

    fn read_unless_binary(&self, file: &Path, limit: u64) -> io::Result<Option<Contents>> {
        match self.content(file) {
            Some(_) => Ok(self.read(file, limit)?.unless_binary(file)),
            None => self.below.read_unless_binary(file, limit),
        }
    }

    fn is_executable(&self, file: &Path) -> Option<bool> {
        match self.content(file) {
            Some(Content::File { is_executable, .. }) if is_executable || cfg!(unix) => Some(is_executable),
            _ => self.below.is_executable(file),
        }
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
        let is_unchanged = |real: &PathBuf| {
            real.ancestors()
                .chain(path.ancestors())
                .all(|above| matches!(self.content(above), None | Some(Content::File { .. })))
        };
        self.below.canonicalize(path).ok().filter(is_unchanged).map_or_else(|| follow_links(self, path, &mut 0), Ok)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fs::Memory;
    use crate::text::paths::normalize;

    #[test]
    fn new_files_symlinks_and_removals_are_seen() {
        let mut below = Memory::empty();
        below.add_file("/repo/old/a.md", "A");
        below.add_file("/repo/kept.md", "K");
        let path = |path: &str| normalize(Path::new(path));
        let change = |file, new| FileChange { file: path(file).into(), old: Content::Absent, new };
        let changes = [
            change("/repo/old/a.md", Content::Absent),
            change("/repo/new/b.md", Content::text("B")),
            change("/repo/short", Content::Link("new".into())),
        ];
        let files = Overlay::with_changes(Arc::new(below), &changes);

        let mut entries = files.list(&path("/repo")).unwrap();
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        assert_eq!(
            entries,
            [("kept.md".into(), Kind::File), ("new".into(), Kind::Folder), ("short".into(), Kind::Link)]
        );
        assert_eq!(files.read_text(&path("/repo/short/b.md"), 1).unwrap(), "B");
        assert!(files.read_text(&path("/repo/old/a.md"), 1).is_err());
    }
}
