//! Paths and globs, looked up in the snapshot. Names are compared with entries, so letter case counts on every system.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::GlobSet;

use super::tree::{Tree, lock};
use crate::fs::Kind;
use crate::text::glob;
use crate::text::paths::relative;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Lookup {
    Found,
    /// It exists when spelt like this.
    WrongCase(String),
    /// The segment at this index is not in that folder.
    Missing {
        folder: PathBuf,
        segment: usize,
    },
    /// It leaves the root, where nothing is looked at.
    Outside,
}

impl Tree {
    /// Follows `path`, whose segments are separated by `/`, from the folder `from`.
    pub(crate) fn lookup(&self, root: &Path, from: &Path, path: &str) -> Lookup {
        let (mut current, mut spelt) = (from.to_owned(), Vec::new());
        let mut is_folder = true;
        for (index, segment) in path.split('/').enumerate() {
            match segment {
                "" | "." => {}
                ".." if current == root || !current.pop() => return Lookup::Outside,
                ".." => is_folder = true,
                _ => {
                    let listing = if is_folder { self.listing(&current) } else { Arc::default() };
                    let Some((name, kind)) = listing.find(segment) else {
                        return Lookup::Missing { folder: current, segment: index };
                    };
                    if name != segment {
                        spelt.push((index, name.to_owned()));
                    }
                    current.push(name);
                    is_folder = kind == Kind::Folder;
                    if kind == Kind::Link {
                        match self.link(&current).target.clone() {
                            Some((real, kind)) if real.starts_with(root) => {
                                (is_folder, current) = (kind == Kind::Folder, real);
                            }
                            Some(_) => return Lookup::Outside,
                            None => return Lookup::Missing { folder: current, segment: index },
                        }
                    }
                }
            }
        }
        if spelt.is_empty() {
            return Lookup::Found;
        }
        let mut segments: Vec<_> = path.split('/').collect();
        for (index, name) in &spelt {
            segments[*index] = name;
        }
        Lookup::WrongCase(segments.join("/"))
    }

    /// The entry of `folder` that `name` most likely misspells.
    pub(crate) fn nearest(&self, folder: &Path, name: &str) -> Option<String> {
        const LONGEST_NAME: usize = 255;
        if name.len() > LONGEST_NAME {
            return None;
        }
        self.listing(folder).nearest(name).map(str::to_owned)
    }

    /// `None` if the pattern is not a valid glob.
    pub(crate) fn any_file_matches(&self, root: &Path, pattern: &str) -> Option<bool> {
        let key = (root.to_owned(), pattern.to_owned());
        if let Some(&known) = lock(&self.known.globs).get(&key) {
            return known;
        }
        let matcher = glob::compile(pattern).ok().and_then(|glob| GlobSet::new([glob]).ok());
        let found = matcher.map(|matcher| self.repository_files(root).iter().any(|file| matcher.is_match(file)));
        lock(&self.known.globs).insert(key, found);
        found
    }

    /// Every file under `root` that is not ignored, relative to it.
    fn repository_files(&self, root: &Path) -> Arc<[String]> {
        let list = || {
            let files = self.files_below(root, |path, kind| !self.is_ignored(path, kind == Kind::Folder));
            files.iter().map(|file| relative(file, root)).collect()
        };
        lock(&self.known.repositories).entry(root.to_owned()).or_insert_with(list).clone()
    }

    /// The files and links below `folder`, through the entries that `keep` accepts. No link is followed.
    pub(crate) fn files_below(&self, folder: &Path, keep: impl Fn(&Path, Kind) -> bool) -> Vec<PathBuf> {
        let (mut files, mut pending) = (Vec::new(), vec![folder.to_owned()]);
        while let Some(folder) = pending.pop() {
            for (name, kind) in self.listing(&folder).iter() {
                let path = folder.join(name);
                if name == ".git" || !keep(&path, kind) {
                    continue;
                }
                if kind == Kind::Folder { pending.push(path) } else { files.push(path) }
            }
        }
        files
    }
}
