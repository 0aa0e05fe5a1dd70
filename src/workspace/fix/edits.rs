//! Turns a set of fixes into changes to files.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;

use crate::fs::{Content, FileChange, FileSystem};
use crate::text::{Edit, Patched};
use crate::workspace::unit::Candidate;

/// Splits candidates into those that can be applied together, and the rest. Two findings may share one fix.
pub(super) fn compatible<'c>(candidates: &[&'c Candidate]) -> (Vec<&'c Candidate>, Vec<&'c Candidate>) {
    let mut edits: HashMap<&Path, BTreeMap<usize, &Edit>> = HashMap::default();
    let mut files: HashMap<&Path, &FileChange> = HashMap::default();
    candidates.iter().partition(|candidate| {
        let overlaps = |edit: &Edit| {
            let earlier = edits.get(&*candidate.file).and_then(|taken| taken.range(..=edit.span.end).next_back());
            earlier.is_some_and(|(_, &other)| other != edit && other.span.end >= edit.span.start)
                || files.contains_key(&*candidate.file)
        };
        let clashes = |change: &FileChange| {
            files.get(&*change.file).is_some_and(|&other| other != change) || edits.contains_key(&*change.file)
        };
        if candidate.fix.edits.iter().any(overlaps) || candidate.fix.files.iter().any(clashes) {
            return false;
        }
        for edit in &candidate.fix.edits {
            edits.entry(&candidate.file).or_default().insert(edit.span.start, edit);
        }
        files.extend(candidate.fix.files.iter().map(|change| (&*change.file, change)));
        true
    })
}

/// The result of compatible fixes.
pub(super) struct Applied {
    pub changes: BTreeMap<Arc<Path>, FileChange>,
    /// For each file whose text was edited, the way back to its offsets before.
    pub patches: HashMap<Arc<Path>, Patched>,
}

pub(super) fn apply(files: &dyn FileSystem, candidates: &[&Candidate]) -> Applied {
    let (mut changes, mut patches) = (BTreeMap::new(), HashMap::default());
    let mut by_file: HashMap<&Arc<Path>, (&str, Vec<&Edit>)> = HashMap::default();
    for candidate in candidates {
        changes.extend(candidate.fix.files.iter().map(|change| (change.file.clone(), change.clone())));
        if !candidate.fix.edits.is_empty() {
            by_file.entry(&candidate.file).or_insert((&candidate.text, Vec::new())).1.extend(&candidate.fix.edits);
        }
    }
    for (file, (text, mut edits)) in by_file {
        edits.sort_by_key(|edit| edit.span);
        edits.dedup();
        let patched = Patched::new(text, edits);
        let is_executable = files.is_executable(file) == Some(true);
        let [old, new] =
            [text, &patched.text].map(|text| Content::File { bytes: text.as_bytes().into(), is_executable });
        changes.insert(file.clone(), FileChange { file: file.clone(), old, new });
        patches.insert(file.clone(), patched);
    }
    Applied { changes, patches }
}
