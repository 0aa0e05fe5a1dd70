//! How large a skill is.

use super::{BundledFile, SourceFile};
use crate::fs::Contents;

impl SourceFile<'_> {
    /// The size of this SKILL.md and the files that ship with it. None of those is read.
    pub(crate) fn bundle_bytes(&self) -> u64 {
        let size = |file: &BundledFile| match self.tree.files().read(&file.path, 0) {
            Ok(Contents::TooLarge(bytes)) => bytes,
            // An unreadable file is reported when it is searched.
            Ok(Contents::Bytes(_)) | Err(_) => 0,
        };
        self.text.len() as u64 + self.bundle().files.iter().map(size).sum::<u64>()
    }
}
