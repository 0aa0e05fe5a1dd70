//! Which files have changed since a base, and the files as they were there.

use std::collections::BTreeSet;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use foldhash::HashSet;

use super::options::{Error, Selection};
use super::settings::Workspace;
use crate::fs::git::{self, Base, Diff, Index};
use crate::fs::{Content, FileChange, FileSystem};
use crate::parse::MAX_FILE_BYTES;
use crate::parse::markers::is_markdown;
use crate::repository::{Entry, Location, SKILL_FILE};
use crate::text::paths::normalize;
use crate::text::words::quoted;

pub(crate) struct Changes {
    pub root: PathBuf,
    /// `None` before the first commit.
    pub base: Option<String>,
    pub diff: Diff,
    /// The changes that this run answers for. A hook may be given only some.
    pub(super) ours: FileSet,
    /// The files as the change leaves them.
    pub head: Arc<dyn FileSystem>,
    /// The index, if `head` has no ignored file beside those in it.
    index: Option<Index>,
    base_files: OnceLock<Arc<dyn FileSystem>>,
}

pub(super) struct FileSet {
    pub files: HashSet<PathBuf>,
    /// The same, and every folder above one, as bytes: those hash several times faster than a path.
    names: HashSet<Vec<u8>>,
    folders: HashSet<Vec<u8>>,
}

impl FileSet {
    pub(super) fn new(files: impl IntoIterator<Item = PathBuf>) -> Self {
        let files: HashSet<_> = files.into_iter().collect();
        let folders: HashSet<_> = files.iter().flat_map(|file| file.ancestors().skip(1)).collect();
        let folders = folders.into_iter().map(|folder| bytes(folder).to_vec()).collect();
        Self { names: files.iter().map(|file| bytes(file).to_vec()).collect(), folders, files }
    }

    /// Whether `path` is among them, or lies behind a link or in a submodule that is.
    pub(super) fn holds(&self, path: &Path) -> bool {
        let path = bytes(path);
        let mut ends = memchr::memchr_iter(MAIN_SEPARATOR as u8, path).chain([path.len()]);
        ends.any(|end| self.names.contains(&path[..end]))
    }

    pub(super) fn holds_file_of(&self, location: &Location) -> bool {
        self.holds(&location.file)
            || location
                .places
                .iter()
                .any(|place| bytes(&place.path) != bytes(&location.file) && self.holds(&place.path))
    }

    pub(super) fn touches(&self, location: &Location) -> bool {
        // The folder of a skill at the root is the whole repository.
        let has_folder =
            matches!(location.entry, Entry::Skill | Entry::Dangling | Entry::Special) && !location.is_repository_root();
        has_folder && self.folders.contains(bytes(location.folder())) || self.holds_file_of(location)
    }
}

fn bytes(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

impl Changes {
    pub(super) fn is_empty(&self) -> bool {
        self.diff.changed.is_empty() && self.diff.unwatched.is_empty() && self.ours.files.is_empty()
    }

    pub(super) fn files(&self) -> impl Iterator<Item = &Path> {
        self.ours.files.iter().map(PathBuf::as_path)
    }

    /// Whether some file in its folder has changed, even if that folder is the whole repository.
    pub(super) fn may_affect(&self, location: &Location) -> bool {
        self.ours.touches(location) || location.is_repository_root()
    }

    /// What turns `head` into the base, if they differ at most in the text of some Markdown. Git need not list the base then.
    pub(super) fn undo_edits(&self) -> Option<Vec<FileChange>> {
        let files: BTreeSet<_> = self.diff.changed.iter().chain(&self.ours.files).collect();
        let index = self.index.as_ref().filter(|_| files.iter().all(|file| is_markdown(file)))?;
        let undo = |(file, new): (&PathBuf, Content)| {
            Some(FileChange {
                file: file.as_path().into(),
                old: Content::read(&*self.head, file, MAX_FILE_BYTES).ok()?,
                new,
            })
        };
        let texts = self.diff.texts_before(index, files.iter().map(|file| file.as_path()), MAX_FILE_BYTES)?;
        let mut undone: Vec<_> = files.into_iter().zip(texts).map(undo).collect::<Option<_>>()?;
        undone.retain(|change| change.old != change.new);
        Some(undone)
    }

    /// The files at the base.
    pub(super) fn base_files(&self) -> Result<Arc<dyn FileSystem>, git::Error> {
        if let Some(files) = self.base_files.get() {
            return Ok(files.clone());
        }
        let base = self.base.as_ref().ok_or(git::Error::Unborn)?;
        let differing = self.diff.changed.iter().chain(&self.diff.unwatched).chain(&self.ours.files).cloned().collect();
        let files = git::commit_files(&self.root, base, &differing)?;
        Ok(self.base_files.get_or_init(|| Arc::new(files)).clone())
    }
}

impl Workspace {
    pub(super) fn changes(&self, notices: &mut Vec<String>) -> Result<Option<Changes>, Error> {
        match &self.options.selection {
            Selection::All | Selection::File(_) => Ok(None),
            Selection::ChangedSince(reference) => self.changes_since(reference, notices).map(Some),
            Selection::Commit { range } => self.changes_of_commit(range.as_ref()).map(Some),
            Selection::RankedSince(reference) => {
                let changes = self.changes_since(reference, notices);
                Ok(changes.inspect_err(|why| notices.push(format!("annotations are not ranked by change: {why}"))).ok())
            }
        }
    }

    fn repository(&self) -> Result<&Path, Error> {
        self.files.repository_root(&self.folder).ok_or(Error::NotInGit)
    }

    /// From where `reference` and `HEAD` part, to the working tree.
    pub(super) fn changes_since(&self, reference: &str, notices: &mut Vec<String>) -> Result<Changes, Error> {
        let root = self.repository()?;
        let Base { commit, is_merge_base } = Base::find(root, reference, "HEAD")?;
        if !is_merge_base {
            notices.push(format!(
                "this shallow clone does not show where {} and HEAD part, so what changed only there counts as \
                 changed too; fetch more history to tell them apart",
                quoted(reference)
            ));
        }
        let diff = Diff::working(root, &commit)?;
        let ours = FileSet::new(diff.changed.iter().cloned());
        Ok(Changes {
            root: root.to_owned(),
            base: Some(commit),
            diff,
            ours,
            head: self.files.clone(),
            index: None,
            base_files: OnceLock::new(),
        })
    }

    /// The files that pre-commit passes, and the deletions, which it does not. An untracked file is absent.
    fn changes_of_commit(&self, range: Option<&(String, String)>) -> Result<Changes, Error> {
        let root = self.repository()?;
        let compare = || -> Result<_, git::Error> {
            let base = match range {
                Some((from, to)) => Base::find(root, from, to)?.commit,
                None => "HEAD".to_owned(),
            };
            Ok((Diff::staged(root, &base)?, base))
        };
        // The search for ignored files takes as long as the other two together.
        let (ignored, (index, compared)) =
            rayon::join(|| git::ignored_skills(root, SKILL_FILE), || rayon::join(|| Index::read_staged(root), compare));
        let (index, ignored) = (index?, ignored?);
        let (diff, base) = match compared {
            Ok((diff, base)) => (diff, Some(base)),
            Err(_) if matches!(Base::find(root, "HEAD", "HEAD"), Err(git::Error::Unborn)) => (Diff::default(), None),
            Err(error) => return Err(error.into()),
        };
        let given: Vec<_> = self.options.paths.iter().map(|path| normalize(&self.cwd.join(path))).collect();
        let head = Arc::new(git::staged_files(index.clone(), &given, &ignored));
        let index = ignored.is_empty().then_some(index);
        let ours = FileSet::new(given.into_iter().chain(diff.deleted.iter().cloned()));
        Ok(Changes { root: root.to_owned(), base, diff, ours, head, index, base_files: OnceLock::new() })
    }
}
