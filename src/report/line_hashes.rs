//! Gives each finding the hash by which GitHub knows its line.

use rayon::prelude::*;

use super::Report;
use crate::fs::{Contents, FileSystem, Kind};
use crate::parse::MAX_FILE_BYTES;
use crate::text::line_hash::LineHash;

impl Report {
    /// It reads the files again, since a hash runs on into later lines, and only SARIF wants it.
    pub(crate) fn hash_lines(&mut self, files: &dyn FileSystem) {
        self.findings.par_chunk_by_mut(|a, b| a.file == b.file).for_each(|findings| {
            let file = &findings[0].file;
            if !matches!(files.kind(file), Ok(Kind::File)) {
                return;
            }
            let Ok(Contents::Bytes(bytes)) = files.read(file, MAX_FILE_BYTES) else { return };
            let last = findings.iter().map(|finding| finding.region.start.line).max().unwrap_or(0);
            let hashes = LineHash::of_lines(&String::from_utf8_lossy(&bytes), last);
            for finding in findings {
                finding.line_hash = hashes.get(finding.region.start.line - 1).copied();
            }
        });
    }
}
