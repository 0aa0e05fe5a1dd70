//! The one function that follows a path. Names are compared with a folder's entries, so letter case counts on every system.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::GlobSet;

use super::manifest::Manifest;
use super::tree::Tree;
use crate::fs::{Kind, MAX_LINKS};
use crate::text::glob;
use crate::text::paths::{child, normalize, parent, relative};

/// Where a path leads.
#[derive(Clone)]
pub(crate) struct Found {
    /// Free of symlinks.
    pub path: PathBuf,
    pub kind: Kind,
    /// The first symlink on the way.
    pub link: Option<Arc<Path>>,
    /// False if a symlink on the way works only on this machine.
    is_portable: bool,
}

impl Found {
    pub(crate) fn folder(real_path: &Path) -> Self {
        Self { path: real_path.to_owned(), kind: Kind::Folder, link: None, is_portable: true }
    }
}

/// Whether a path leads somewhere and, if not, why.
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
    /// Follows `path`, whose segments are separated by `/`, from the real folder `from`. Nothing outside `root` is looked at.
    pub(crate) fn resolve(&self, root: &Path, from: &Path, path: &str) -> Result<Found, Lookup> {
        let (mut current, mut respelt, mut links) = (Found::folder(Path::new("")), Vec::new(), 0);
        current.path.reserve_exact(from.as_os_str().len() + 1 + path.len());
        current.path.push(from);
        for (index, segment) in path.split('/').enumerate() {
            match segment {
                "" | "." => continue,
                ".git" => return Err(Lookup::Outside),
                ".." if current.path == root || !current.path.pop() => return Err(Lookup::Outside),
                ".." => {
                    current.kind = Kind::Folder;
                    continue;
                }
                _ => {}
            }
            let listing = if current.kind == Kind::Folder { self.listing(&current.path) } else { Arc::default() };
            let Some((name, kind)) = listing.find(segment) else {
                return Err(Lookup::Missing { folder: current.path, segment: index });
            };
            if name != segment {
                respelt.push((index, name.to_owned()));
            }
            current.path.push(name);
            current.kind = kind;
            if kind == Kind::Link {
                links += 1;
                let Some((real, kind)) = self.link(&current.path).target.clone().filter(|_| links <= MAX_LINKS) else {
                    return Err(Lookup::Missing { folder: current.path, segment: index });
                };
                if !real.strip_prefix(root).is_ok_and(|rest| rest.iter().all(|part| part != ".git")) {
                    return Err(Lookup::Outside);
                }
                current.is_portable &= !self.leaves_clone(root, &current.path);
                current.link.get_or_insert_with(|| current.path.as_path().into());
                (current.path, current.kind) = (real, kind);
            }
        }
        if respelt.is_empty() {
            return Ok(current);
        }
        let mut segments: Vec<_> = path.split('/').collect();
        for (index, name) in &respelt {
            segments[*index] = name;
        }
        Err(Lookup::WrongCase(segments.join("/")))
    }

    /// Whether `path` leads somewhere in this checkout.
    pub(crate) fn lookup(&self, root: &Path, from: &Path, path: &str) -> Lookup {
        self.resolve(root, from, path).err().unwrap_or(Lookup::Found)
    }

    /// Where `path` leads on any machine, though git may ignore what is there.
    pub(crate) fn portable(&self, root: &Path, from: &Path, path: &str) -> Option<Found> {
        self.resolve(root, from, path).ok().filter(|found| found.is_portable)
    }

    /// Where `path` leads in a clone.
    pub(crate) fn cloned(&self, root: &Path, from: &Path, path: &str) -> Option<Found> {
        let is_cloned = |path: &Path| path == root || self.is_in_clone(path);
        self.portable(root, from, path)
            .filter(|found| is_cloned(&found.path) && found.link.as_deref().is_none_or(is_cloned))
    }

    /// Where a symlink in a real folder leads on any machine.
    pub(crate) fn portable_target(&self, root: &Path, link: &Path) -> Option<Found> {
        self.portable(root, parent(link)?, link.file_name()?.to_str()?)
    }

    /// The JSON file that a clone has at `path`.
    pub(crate) fn manifest(&self, root: &Path, from: &Path, path: &str) -> Option<Arc<Manifest>> {
        // Most places of a manifest are empty, and `resolve` would go on to look for another letter case.
        let first = path.split('/').next().filter(|first| !matches!(*first, "" | "." | ".."));
        if first.is_some_and(|first| self.listing(from).kind_of(first).is_none()) {
            return None;
        }
        let file = self.cloned(root, from, path).filter(|found| found.kind == Kind::File)?;
        Some(self.read_manifest(&file.path))
    }

    /// Whether the path that `link` holds leads out of a clone, wherever it may lead here.
    pub(crate) fn leaves_clone(&self, root: &Path, link: &Path) -> bool {
        let (Some(target), Some(folder)) = (self.link(link).text.clone(), link.parent()) else { return false };
        (target.has_root() || !normalize(&folder.join(&target)).starts_with(root)) && self.context(folder).in_git
    }

    /// The real folders in `folder`.
    pub(crate) fn subfolders(&self, folder: &Path) -> Vec<PathBuf> {
        let listing = self.listing(folder);
        let folders = listing.iter().filter(|&(name, kind)| kind == Kind::Folder && name != ".git");
        folders.map(|(name, _)| child(folder, name)).collect()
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
        self.known.globs.get(&(root.to_owned(), pattern.to_owned()), || {
            let matcher = GlobSet::new([glob::compile(pattern).ok()?]).ok()?;
            Some(self.repository_files(root).iter().any(|file| matcher.is_match(file)))
        })
    }

    /// Every file under `root` that is not ignored, relative to it.
    fn repository_files(&self, root: &Path) -> Arc<[String]> {
        let list = || {
            let files = self.files_below(root, |path, kind| !self.is_ignored(path, kind == Kind::Folder));
            files.iter().map(|file| relative(file, root)).collect()
        };
        self.known.repositories.get(root, list)
    }
}
