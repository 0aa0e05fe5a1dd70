//! The files that a repository tracks.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};

use super::command::{Error, git, output};
use super::{Mode, ObjectId, absolute, fields_and_path, records};
use crate::fs::Kind;
use crate::text::paths::relative_bytes;

/// The ids of the empty file and the empty tree, with SHA-1 and with SHA-256.
const EMPTY_OBJECTS: [(&str, &str); 2] = [
    ("e69de29bb2d1d6434b8b29ae775ad8c2e48c5391", "4b825dc642cb6eb9a060e54bf8d69288fbee4904"),
    (
        "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
        "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
    ),
];

#[derive(Clone)]
pub(crate) struct Index {
    pub(super) root: PathBuf,
    /// Sorted by path, as bytes.
    pub(super) entries: Arc<Vec<IndexEntry>>,
    /// Each tracked file and folder in lowercase, and the position of an entry at or below it.
    by_lowercase: Arc<OnceLock<HashMap<Vec<u8>, usize>>>,
}

pub(super) struct IndexEntry {
    pub path: Box<[u8]>,
    pub mode: Mode,
    pub id: ObjectId,
    /// Git does not look at the working tree's copy: it is outside a sparse checkout, or assumed unchanged.
    pub unwatched: bool,
    is_left_out: bool,
}

/// A tracked file, or a folder that holds some.
#[derive(Clone, Copy)]
pub(in crate::fs) struct Tracked<'a> {
    /// From the root.
    path: &'a [u8],
    /// Those at or below the path. There is at least one.
    entries: &'a [IndexEntry],
}

impl Index {
    pub(crate) fn read(root: &Path) -> Result<Self, Error> {
        Ok(Self::new(root, read_entries(root)?))
    }

    /// What `git commit` would record, which leaves out the files that `git add --intent-to-add` has only announced.
    pub(crate) fn read_staged(root: &Path) -> Result<Self, Error> {
        let mut entries = read_entries(root)?;
        // Such a file is listed as an empty one, and only a diff tells the two apart.
        let is_in_use = |(file, _): &(&str, &str)| entries.iter().any(|entry| *entry.id == **file);
        if let Some((empty_file, empty_tree)) = EMPTY_OBJECTS.into_iter().find(is_in_use) {
            let options = ["diff-index", "--cached", "--ita-invisible-in-index", "--name-only", "--no-renames", "-z"];
            let listing = output(git(root).args(options).args([empty_tree, "--"]))?;
            let staged: HashSet<_> = records(&listing).collect();
            entries.retain(|entry| *entry.id != *empty_file || staged.contains(&*entry.path));
        }
        Ok(Self::new(root, entries))
    }

    fn new(root: &Path, entries: Vec<IndexEntry>) -> Self {
        Self { root: root.to_owned(), entries: Arc::new(entries), by_lowercase: Arc::default() }
    }

    /// The tracked file at `path`, or those below it.
    pub(crate) fn files_at(&self, path: &Path) -> impl Iterator<Item = PathBuf> {
        let entries = self.find(path).map_or(&[][..], |tracked| tracked.entries);
        entries.iter().map(|entry| absolute(&self.root, &entry.path))
    }

    pub(crate) fn is_executable(&self, file: &Path) -> Option<bool> {
        Some(self.find(file)?.own_entry()?.mode == Mode::Executable)
    }

    /// `None` if nothing is tracked there.
    pub(in crate::fs) fn is_submodule(&self, folder: &Path) -> Option<bool> {
        Some(self.find(folder)?.own_entry().is_some_and(|entry| entry.mode == Mode::Submodule))
    }

    pub(in crate::fs) fn find(&self, path: &Path) -> Option<Tracked<'_>> {
        self.find_relative(&relative_bytes(path, &self.root))
    }

    fn find_relative(&self, path: &[u8]) -> Option<Tracked<'_>> {
        let entries = match self.entries.binary_search_by(|entry| (*entry.path).cmp(path)) {
            Ok(at) => &self.entries[at..=at],
            Err(_) => self.starting_with(&[path, b"/"].concat()),
        };
        Some(Tracked { path: &entries.first()?.path[..path.len()], entries })
    }

    fn starting_with(&self, prefix: &[u8]) -> &[IndexEntry] {
        let rest = &self.entries[self.entries.partition_point(|entry| *entry.path < *prefix)..];
        &rest[..rest.partition_point(|entry| entry.path.starts_with(prefix))]
    }

    /// What is tracked directly in `folder`.
    pub(in crate::fs) fn children(&self, folder: &Path) -> Vec<Tracked<'_>> {
        let prefix =
            if folder == self.root { Vec::new() } else { [&relative_bytes(folder, &self.root), &b"/"[..]].concat() };
        let (mut rest, mut children) = (self.starting_with(&prefix), Vec::new());
        while let Some(first) = rest.first() {
            let (path, length) = match memchr::memchr(b'/', &first.path[prefix.len()..]) {
                Some(slash) => {
                    let below = &first.path[..=prefix.len() + slash];
                    (&below[..below.len() - 1], rest.partition_point(|entry| entry.path.starts_with(below)))
                }
                // A file with a merge conflict has several entries.
                None => (&*first.path, rest.iter().take_while(|entry| entry.path == first.path).count()),
            };
            children.push(Tracked { path, entries: &rest[..length] });
            rest = &rest[length..];
        }
        children
    }

    /// The tracked path that differs from `path` only in letter case, if `path` itself is not tracked.
    pub(in crate::fs) fn other_spelling(&self, path: &Path) -> Option<PathBuf> {
        let relative = relative_bytes(path, &self.root);
        if self.find_relative(&relative).is_some() {
            return None;
        }
        let at = self.by_lowercase.get_or_init(|| self.lowercase_paths()).get(&relative.to_ascii_lowercase())?;
        Some(absolute(&self.root, &self.entries[*at].path[..relative.len()]))
    }

    /// Git folds only ASCII letters.
    fn lowercase_paths(&self) -> HashMap<Vec<u8>, usize> {
        let mut paths = HashMap::default();
        for (at, entry) in self.entries.iter().enumerate() {
            let path = entry.path.to_ascii_lowercase();
            for end in memchr::memrchr_iter(b'/', &path) {
                if paths.contains_key(&path[..end]) {
                    break;
                }
                paths.insert(path[..end].to_vec(), at);
            }
            paths.entry(path).or_insert(at);
        }
        paths
    }
}

fn read_entries(root: &Path) -> Result<Vec<IndexEntry>, Error> {
    let repository = root.join(".git");
    if repository.is_dir() && !repository.join("index").exists() {
        return Ok(Vec::new());
    }
    let listing = output(git(root).args(["ls-files", "--stage", "-v", "-z"]))?;
    Ok(records(&listing).filter_map(IndexEntry::parse).collect())
}

impl<'a> Tracked<'a> {
    pub(in crate::fs) fn name(self) -> OsString {
        super::path_from(self.path.rsplit(|&byte| byte == b'/').next().unwrap_or(self.path)).into()
    }

    pub(in crate::fs) fn kind(self) -> Kind {
        match self.own_entry().map(|entry| entry.mode) {
            Some(Mode::File | Mode::Executable) => Kind::File,
            Some(Mode::Link) => Kind::Link,
            Some(Mode::Submodule) | None => Kind::Folder,
        }
    }

    /// The blob of a file or symlink.
    pub(in crate::fs) fn id(self) -> Option<&'a str> {
        self.own_entry().filter(|entry| entry.mode != Mode::Submodule).map(|entry| &*entry.id)
    }

    /// Whether a sparse checkout leaves out the file, or some of the folder.
    pub(in crate::fs) fn is_left_out(self) -> bool {
        self.entries.iter().any(|entry| entry.is_left_out)
    }

    fn own_entry(self) -> Option<&'a IndexEntry> {
        self.entries.first().filter(|entry| *entry.path == *self.path)
    }
}

impl IndexEntry {
    /// From `TAG MODE ID STAGE<tab>PATH`.
    fn parse(record: &[u8]) -> Option<Self> {
        let (mut fields, path) = fields_and_path(record)?;
        let tag = fields.next()?;
        Some(Self {
            unwatched: matches!(tag, "S" | "s" | "h"),
            is_left_out: matches!(tag, "S" | "s"),
            mode: Mode::parse(fields.next()?),
            id: fields.next()?.into(),
            path: path.into(),
        })
    }
}
