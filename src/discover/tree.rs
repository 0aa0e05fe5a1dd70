//! The files around the skills. Names are compared with directory entries, so letter case counts on every system.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, RwLock};

use globset::GlobSet;

use super::SKILL_FILE;
use super::context::Context;
use super::listing::{Kind, Listing};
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

#[derive(Default)]
pub(crate) struct Tree {
    listings: RwLock<HashMap<OsString, Arc<Listing>>>,
    repositories: Mutex<HashMap<PathBuf, Arc<[String]>>>,
    /// Skills of one repository often share their globs.
    globs: Mutex<HashMap<(PathBuf, String), Option<bool>>>,
}

impl Tree {
    /// Walks of one skill's own files stop here.
    const MAX_BUNDLED_FILES: usize = 10_000;

    pub(super) fn remember(&self, folder: PathBuf, listing: Listing) -> Arc<Listing> {
        let listing = Arc::new(listing);
        self.listings.write().expect("no panic under this lock").insert(folder.into_os_string(), listing.clone());
        listing
    }

    fn listing(&self, folder: &Path) -> Arc<Listing> {
        let known = self.listings.read().expect("no panic under this lock").get(folder.as_os_str()).cloned();
        known.unwrap_or_else(|| self.remember(folder.to_owned(), Listing::read(folder).unwrap_or_default()))
    }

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
                        match dunce::canonicalize(&current) {
                            Ok(real) if real.starts_with(root) => (is_folder, current) = (real.is_dir(), real),
                            Ok(_) => return Lookup::Outside,
                            Err(_) => return Lookup::Missing { folder: current, segment: index },
                        }
                    }
                }
            }
        }
        if spelt.is_empty() {
            return Lookup::Found;
        }
        let mut segments: Vec<_> = path.split('/').collect();
        spelt.iter().for_each(|(index, name)| segments[*index] = name);
        Lookup::WrongCase(segments.join("/"))
    }

    /// The entry of `folder` that `name` most likely misspells.
    pub(crate) fn nearest(&self, folder: &Path, name: &str) -> Option<String> {
        (name.len() < 256).then(|| self.listing(folder))?.nearest(name).map(str::to_owned)
    }

    /// The files that belong to the skill in `folder`, relative to it. Hidden entries and other skills are left out.
    pub(crate) fn bundled_files(&self, folder: &Path) -> Vec<String> {
        let (mut files, mut pending) = (Vec::new(), vec![(folder.to_owned(), String::new())]);
        while let Some((current, prefix)) = pending.pop().filter(|_| files.len() < Self::MAX_BUNDLED_FILES) {
            let listing = self.listing(&current);
            if !prefix.is_empty() && listing.kind_of(SKILL_FILE).is_some() {
                continue;
            }
            for (name, kind) in
                listing.iter().filter(|(name, _)| !name.as_encoded_bytes().starts_with(b".") && *name != "node_modules")
            {
                match kind {
                    Kind::Folder => pending.push((current.join(name), format!("{prefix}{}/", name.display()))),
                    Kind::File => files.push(format!("{prefix}{}", name.display())),
                    Kind::Link | Kind::Special => {}
                }
            }
        }
        files.sort();
        files
    }

    /// The text of a file that `bundled_files` listed, unless it is large or binary.
    pub(crate) fn bundled_text(&self, folder: &Path, file: &str) -> Option<String> {
        let path = folder.join(file);
        fs::metadata(&path)
            .ok()
            .filter(|metadata| metadata.len() <= 1 << 20)
            .and_then(|_| fs::read_to_string(path).ok())
    }

    /// `None` if the pattern is not a valid glob.
    pub(crate) fn any_file_matches(&self, root: &Path, pattern: &str) -> Option<bool> {
        let key = (root.to_owned(), pattern.to_owned());
        if let Some(&known) = self.globs.lock().expect("no panic under this lock").get(&key) {
            return known;
        }
        let matcher = glob::compile(pattern).ok().and_then(|glob| GlobSet::new([glob]).ok());
        let found = matcher.map(|matcher| self.repository_files(root).iter().any(|file| matcher.is_match(file)));
        self.globs.lock().expect("no panic under this lock").insert(key, found);
        found
    }

    /// Every file under `root` that is not ignored, relative to it.
    fn repository_files(&self, root: &Path) -> Arc<[String]> {
        let list = || {
            let (mut files, mut pending) = (Vec::new(), vec![(root.to_owned(), Context::new(root, true))]);
            while let Some((folder, outer)) = pending.pop() {
                let listing = Listing::read(&folder).unwrap_or_default();
                let context = outer.enter(&folder, |name| listing.kind_of(name));
                for (path, kind) in
                    listing.iter().filter(|&(name, _)| name != ".git").map(|(name, kind)| (folder.join(name), kind))
                {
                    match kind {
                        _ if context.ignores(&path, kind == Kind::Folder) => {}
                        Kind::Folder => pending.push((path, context.clone())),
                        _ => files.push(relative(&path, root)),
                    }
                }
            }
            files.into()
        };
        self.repositories.lock().expect("no panic under this lock").entry(root.to_owned()).or_insert_with(list).clone()
    }
}
