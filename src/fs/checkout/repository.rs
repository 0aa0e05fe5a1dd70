use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use crate::fs::Disk;
use crate::fs::git::{Blobs, Index, Settings, git_folder};

/// One repository on disk. Git is not started until its index or a blob is wanted.
pub(super) struct Repository {
    pub root: PathBuf,
    pub settings: Settings,
    pub blobs: Blobs,
    index_file: PathBuf,
    last_read: Mutex<Option<LastRead>>,
}

struct LastRead {
    /// When the index file had been written, and its size.
    stamp: Option<(SystemTime, u64)>,
    index: Option<Index>,
}

impl Repository {
    pub(super) fn open(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            settings: Settings::read(&Disk, root),
            blobs: Blobs::new(root),
            index_file: git_folder(&Disk, root).join("index"),
            last_read: Mutex::default(),
        }
    }

    /// `None` if git cannot list it. It is listed again after a change, since an editor's session outlasts commits.
    pub(super) fn index(&self) -> Option<Index> {
        let stamp = self.index_file.metadata().ok().and_then(|file| Some((file.modified().ok()?, file.len())));
        let mut last_read = self.last_read.lock().unwrap_or_else(PoisonError::into_inner);
        last_read.take_if(|last| last.stamp != stamp);
        last_read.get_or_insert_with(|| LastRead { stamp, index: Index::read(&self.root).ok() }).index.clone()
    }
}
