//! The `.gitignore` files above a folder.

use std::path::Path;
use std::sync::Arc;

use ignore::Match;
use ignore::gitignore::Gitignore;

use crate::fs::git::Patterns;
use crate::fs::{Contents, FileSystem};
use crate::text::BOM;

/// Patterns can take 500 times their size once compiled. Real files have a few kilobytes.
pub(super) const MAX_IGNORE_BYTES: u64 = 256 << 10;

/// Innermost first.
#[derive(Clone, Default)]
pub(super) struct Ignores(Option<Arc<Level>>);

struct Level {
    file: Gitignore,
    ignores_case: bool,
    outer: Ignores,
}

/// The file is over the limit, and its patterns are not used.
pub(super) struct TooLarge;

impl Ignores {
    /// With the patterns of the `.gitignore` in `folder`.
    pub(super) fn with_file(&self, files: &dyn FileSystem, folder: &Path) -> Result<Self, TooLarge> {
        // Git skips an unreadable file or a malformed pattern too. That only ever makes more files be checked.
        let bytes = match files.read(&folder.join(".gitignore"), MAX_IGNORE_BYTES) {
            Ok(Contents::Bytes(bytes)) => bytes,
            Ok(Contents::TooLarge(_)) => return Err(TooLarge),
            Err(_) => Vec::new(),
        };
        let ignores_case = self.0.as_ref().map_or_else(|| files.ignores_case(folder), |level| level.ignores_case);
        let mut patterns = Patterns::new(folder, ignores_case);
        for line in String::from_utf8_lossy(&bytes).trim_start_matches(BOM).lines() {
            patterns.add(line);
        }
        match patterns.build() {
            Ok(file) if file.is_empty() => Ok(self.clone()),
            Ok(file) => Ok(Self(Some(Arc::new(Level { file, ignores_case, outer: self.clone() })))),
            Err(_) => Err(TooLarge),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Whether a pattern matches `path` itself. The folders above it are the caller's to ask about.
    pub(super) fn matches(&self, path: &Path, is_folder: bool) -> bool {
        let mut current = self;
        while let Some(Level { file, outer, .. }) = current.0.as_deref() {
            match file.matched(path, is_folder) {
                Match::None => current = outer,
                decision => return decision.is_ignore(),
            }
        }
        false
    }
}
