//! What a manifest's path was most likely meant to name. An installer asks so that it can count what a typo costs.

use std::path::{Path, PathBuf};

use super::listing::SKILL_FILE;
use super::resolve::{Found, Lookup};
use super::tree::Tree;

const MAX_SEGMENTS: usize = 32;

impl Tree {
    /// The file or folder below `base` that `text`, which leads nowhere, comes nearest to.
    pub(crate) fn likely_path(&self, root: &Path, base: &Path, text: &str) -> Option<Found> {
        let guess = || self.guess_path(root, base, text).map(PathBuf::from);
        let path = self.known.likely_paths.get(&(base.to_owned(), text.to_owned()), guess)?;
        self.portable(root, base, path.to_str()?)
    }

    fn guess_path(&self, root: &Path, base: &Path, text: &str) -> Option<String> {
        let text = text.trim().replace('\\', "/");
        let is_noise = |segment: &&str| matches!(*segment, "" | "." | ".." | SKILL_FILE) || segment.starts_with('$');
        let segments =
            text.split('/').filter(|segment| !is_noise(segment)).take_while(|segment| !segment.contains('*'));
        let mut segments: Vec<String> = segments.take(MAX_SEGMENTS).map(str::to_owned).collect();
        let last = segments.last().cloned();
        for _ in 0..=segments.len() {
            match self.lookup(root, base, &segments.join("/")) {
                Lookup::Found if segments.is_empty() && !text.contains('*') => return None,
                Lookup::Found => return Some(segments.join("/")),
                Lookup::WrongCase(spelt) => return Some(spelt),
                Lookup::Missing { folder, segment } => match self.nearest(&folder, &segments[segment]) {
                    Some(near) => segments[segment] = near,
                    None => break,
                },
                Lookup::Outside => break,
            }
        }
        let last = last?;
        let mut in_usual_folders = ["skills", "plugins"].into_iter().map(|parent| format!("{parent}/{last}"));
        in_usual_folders.find(|path| self.lookup(root, base, path) == Lookup::Found)
    }
}
