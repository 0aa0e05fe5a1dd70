//! A table of files: a git tree, the index, or a test's fixture.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use super::git::{self, Blobs, Mode, ObjectId};
use super::{Checkout, Contents, Disk, FileSystem, Kind, LONGEST_PATH, follow_links_from};
#[cfg(any(test, fuzzing))]
use crate::text::paths::normalize;
use crate::text::paths::{is_within, parent};

/// Everything under `root` is in the table. All else, and each mounted folder, is the disk's.
pub(crate) struct Memory {
    root: PathBuf,
    folders: HashMap<OsString, BTreeMap<OsString, Node>>,
    mounted: Vec<PathBuf>,
    disk: Checkout,
    /// `None` if every file in the table is tracked.
    index: Option<git::Index>,
}

enum Node {
    Folder,
    File { content: Content, executable: bool },
    Link(Content),
}

pub(super) enum Content {
    #[cfg(any(test, fuzzing))]
    Bytes(Vec<u8>),
    Blob(Arc<Blobs>, ObjectId),
    /// The working tree's copy, which is quicker to read, or else the blob.
    CheckedOut(Arc<Blobs>, ObjectId),
    OnDisk,
}

impl Memory {
    pub(super) fn new(root: &Path) -> Self {
        let folders = HashMap::from_iter([(root.as_os_str().to_owned(), BTreeMap::new())]);
        Self { root: root.to_owned(), folders, mounted: Vec::new(), disk: Checkout::default(), index: None }
    }

    pub(super) fn add(&mut self, path: &Path, mode: Mode, content: Content) {
        match mode {
            Mode::File => self.insert(path, Node::File { content, executable: false }),
            Mode::Executable => self.insert(path, Node::File { content, executable: true }),
            Mode::Link => self.insert(path, Node::Link(content)),
            Mode::Submodule => self.add_folder(path),
        }
    }

    fn add_folder(&mut self, folder: &Path) {
        if !self.folders.contains_key(folder.as_os_str()) {
            self.insert(folder, Node::Folder);
            self.folders.insert(folder.as_os_str().to_owned(), BTreeMap::new());
        }
    }

    pub(super) fn mount(&mut self, folder: &Path) {
        self.add_folder(folder);
        self.mounted.push(folder.to_owned());
    }

    pub(super) fn track_only(&mut self, index: git::Index) {
        self.index = Some(index);
    }

    fn insert(&mut self, path: &Path, node: Node) {
        let (Some(folder), Some(name)) = (parent(path), path.file_name()) else { return };
        if let Some(siblings) = self.folders.get_mut(folder.as_os_str()) {
            siblings.insert(name.to_owned(), node);
        } else {
            self.insert(folder, Node::Folder);
            self.folders.insert(folder.as_os_str().to_owned(), BTreeMap::from([(name.to_owned(), node)]));
        }
    }

    fn is_on_disk(&self, path: &Path) -> bool {
        !is_within(path, &self.root) || self.mounted.iter().any(|folder| is_within(path, folder))
    }

    fn is_checked_out(&self, file: &Path) -> bool {
        matches!(self.node(file), Ok(Node::File { content, .. }) if content.is_on_disk())
    }

    fn entries(&self, folder: &Path) -> Option<&BTreeMap<OsString, Node>> {
        if cfg!(windows) {
            // The keys have `\`, and a path that was joined with `a/b` has both separators.
            return self.folders.get(folder.components().collect::<PathBuf>().as_os_str());
        }
        self.folders.get(folder.as_os_str())
    }

    fn node(&self, path: &Path) -> io::Result<&Node> {
        if is_within(&self.root, path) && path == self.root {
            return Ok(&Node::Folder);
        }
        let siblings = parent(path).and_then(|folder| self.entries(folder));
        siblings.and_then(|siblings| siblings.get(path.file_name()?)).ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

#[cfg(any(test, fuzzing))]
impl Memory {
    /// A file system with nothing in it, which never looks at the disk.
    pub(crate) fn empty() -> Self {
        Self::new(Path::new(std::path::MAIN_SEPARATOR_STR))
    }

    pub(crate) fn add_file(&mut self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) {
        self.add(&normalize(path.as_ref()), Mode::File, Content::Bytes(bytes.into()));
    }

    pub(crate) fn add_link(&mut self, path: impl AsRef<Path>, target: &str) {
        self.add(&normalize(path.as_ref()), Mode::Link, Content::Bytes(target.into()));
    }
}

impl Node {
    fn kind(&self) -> Kind {
        match self {
            Self::Folder => Kind::Folder,
            Self::File { .. } => Kind::File,
            Self::Link(_) => Kind::Link,
        }
    }
}

impl Content {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Contents> {
        match self {
            #[cfg(any(test, fuzzing))]
            Self::Bytes(bytes) => Ok(Contents::within(bytes, limit)),
            Self::CheckedOut(..) if Disk.kind(path).is_ok_and(|kind| kind == Kind::File) => Disk.read(path, limit),
            Self::Blob(blobs, id) | Self::CheckedOut(blobs, id) => blobs.read(id, limit),
            Self::OnDisk => Disk.read(path, limit),
        }
    }

    fn is_on_disk(&self) -> bool {
        matches!(self, Self::CheckedOut(..) | Self::OnDisk)
    }
}

impl FileSystem for Memory {
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        if self.is_on_disk(folder) {
            return self.disk.list(folder);
        }
        let entries = self.entries(folder).ok_or(io::ErrorKind::NotFound)?;
        Ok(entries.iter().map(|(name, node)| (name.clone(), node.kind())).collect())
    }

    fn kind(&self, path: &Path) -> io::Result<Kind> {
        if self.is_on_disk(path) { self.disk.kind(path) } else { self.node(path).map(Node::kind) }
    }

    fn read_link(&self, link: &Path) -> io::Result<PathBuf> {
        if self.is_on_disk(link) {
            return self.disk.read_link(link);
        }
        let Node::Link(content) = self.node(link)? else { return Err(io::ErrorKind::InvalidInput.into()) };
        if content.is_on_disk()
            && let Ok(target) = Disk.read_link(link)
        {
            return Ok(target);
        }
        content.read(link, LONGEST_PATH)?.into_path()
    }

    fn read(&self, file: &Path, limit: u64) -> io::Result<Contents> {
        if self.is_on_disk(file) {
            return self.disk.read(file, limit);
        }
        match self.node(file)? {
            Node::File { content, .. } => content.read(file, limit),
            _ => Err(io::Error::other("it is not a regular file")),
        }
    }

    fn read_unless_binary(&self, file: &Path, limit: u64) -> io::Result<Option<Contents>> {
        if self.is_on_disk(file) {
            return self.disk.read_unless_binary(file, limit);
        }
        if self.is_checked_out(file) && matches!(Disk.kind(file), Ok(Kind::File)) {
            return Disk.read_unless_binary(file, limit);
        }
        Ok(self.read(file, limit)?.unless_binary(file))
    }

    fn is_executable(&self, file: &Path) -> Option<bool> {
        if self.is_on_disk(file) {
            return self.disk.is_executable(file);
        }
        Some(matches!(self.node(file).ok()?, Node::File { executable: true, .. }))
    }

    fn replace(&self, file: &Path, old: &str, new: &str) -> io::Result<()> {
        // The working tree may have a link where the table has a folder.
        if (self.is_checked_out(file) || self.is_on_disk(file)) && Disk.canonicalize(file)? == file {
            return Disk.replace(file, old, new);
        }
        Err(io::Error::other("it is not in the working tree"))
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        match path.strip_prefix(&self.root) {
            Ok(below) => follow_links_from(self, self.root.clone(), below, &mut 0),
            Err(_) => follow_links_from(self, PathBuf::new(), path, &mut 0),
        }
    }

    fn index(&self, root: &Path) -> Result<Option<git::Index>, git::Error> {
        if self.is_on_disk(root) { self.disk.index(root) } else { Ok(self.index.clone()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_are_followed_as_on_disk() {
        let mut files = Memory::empty();
        files.add_file("/repo/docs/deep/a.md", "A");
        files.add_link("/repo/short", "docs/deep");
        files.add_link("/repo/loop", "loop");
        let real = files.canonicalize(Path::new("/repo/short/../deep/a.md")).unwrap();
        assert_eq!(real, Path::new("/repo/docs/deep/a.md"));
        assert_eq!(files.read_text(Path::new("/repo/short/a.md"), 1).unwrap(), "A");
        assert_eq!(files.read(&real, 0).unwrap(), Contents::TooLarge(1));
        assert!(files.canonicalize(Path::new("/repo/loop")).is_err());
    }
}
