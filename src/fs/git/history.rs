//! Says whether git holds a text, so that overwriting it loses nothing.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use super::blobs::Blobs;
use crate::fs::Contents;

/// Git starts at the first question. The answer is no whenever git cannot say.
pub(crate) struct History {
    root: PathBuf,
    blobs: Blobs,
}

impl History {
    pub(crate) fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), blobs: Blobs::new(root) }
    }

    /// Whether `HEAD` has these bytes at `file`.
    pub(crate) fn has_committed(&self, file: &Path, bytes: &[u8]) -> bool {
        self.has("HEAD", file, bytes)
    }

    /// Whether the index has these bytes at `file`.
    pub(crate) fn has_staged(&self, file: &Path, bytes: &[u8]) -> bool {
        self.has(":0", file, bytes)
    }

    fn has(&self, revision: &str, file: &Path, bytes: &[u8]) -> bool {
        let path = file.strip_prefix(&self.root).ok().and_then(Path::to_str);
        // A line break would end the question.
        let Some(path) = path.filter(|path| !path.contains(['\n', '\r'])) else { return false };
        let name = format!("{revision}:{}", path.replace(MAIN_SEPARATOR, "/"));
        let Ok(Contents::Bytes(held)) = self.blobs.read(&name, 2 * bytes.len() as u64) else { return false };
        // A checkout may have other line endings than git stores.
        let is_text = |byte: &&u8| **byte != b'\r';
        held.iter().filter(is_text).eq(bytes.iter().filter(is_text))
    }
}
