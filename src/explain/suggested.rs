//! The fix for a fault.

use std::path::Path;

use crate::fs::{Content, FileChange};
use crate::repository::{Manifest, Tree};
use crate::text::{Edit, Patched};

pub(crate) struct Suggested {
    pub title: &'static str,
    /// To the file of the fault.
    pub edits: Vec<Edit>,
    /// To other files.
    pub files: Vec<FileChange>,
    /// False if it guesses at what the author wants.
    pub is_safe: bool,
}

impl Suggested {
    pub(super) fn edits(title: &'static str, is_safe: bool, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self { title, edits: edits.into_iter().collect(), files: Vec::new(), is_safe }
    }

    /// For edits to `manifest`, which need not be the `file_of_fault`.
    pub(super) fn in_manifest(self, tree: &Tree, manifest: &Manifest, file_of_fault: &Path) -> Self {
        if *manifest.file == *file_of_fault {
            return self;
        }
        let (text, is_executable) = (&manifest.source.text, tree.files().is_executable(&manifest.file) == Some(true));
        let [old, new] = [text, &Patched::new(text, &self.edits).text]
            .map(|text| Content::File { bytes: text.as_bytes().into(), is_executable });
        Self { edits: Vec::new(), files: vec![FileChange { file: manifest.file.clone(), old, new }], ..self }
    }
}
