//! The paths that a run was given.

use std::ffi::OsString;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use foldhash::HashSet;

use crate::text::paths::ancestors;

/// Free of symlinks, and sorted.
pub(crate) struct Scanned {
    paths: Vec<PathBuf>,
    set: HashSet<OsString>,
}

impl Scanned {
    pub(crate) fn new(mut real_paths: Vec<PathBuf>) -> Self {
        real_paths.sort();
        Self { set: real_paths.iter().map(OsString::from).collect(), paths: real_paths }
    }

    pub(crate) fn is_given(&self, path: &Path) -> bool {
        self.set.contains(path.as_os_str())
    }

    /// The innermost one that is, or holds, `path`.
    pub(crate) fn above<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        ancestors(path).find(|above| self.is_given(above))
    }
}

impl Deref for Scanned {
    type Target = [PathBuf];

    fn deref(&self) -> &[PathBuf] {
        &self.paths
    }
}
