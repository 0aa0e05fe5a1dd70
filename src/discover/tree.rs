//! The files around the skills. Names are compared with directory entries, so letter case counts on every system.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, RwLock};
use std::{fs, io};

use globset::GlobSet;

use super::SKILL_FILE;
use super::context::Context;
use crate::text::glob;
use crate::text::paths::relative;
use crate::text::spelling::{Outline, nearest, usual_edits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    File,
    Folder,
    Link,
    Special,
}

impl From<fs::FileType> for Kind {
    fn from(kind: fs::FileType) -> Self {
        match kind {
            _ if kind.is_file() => Self::File,
            _ if kind.is_dir() => Self::Folder,
            _ if kind.is_symlink() => Self::Link,
            _ => Self::Special,
        }
    }
}

/// One folder's entries, sorted by name.
#[derive(Default)]
pub(super) struct Listing {
    entries: Vec<(OsString, Kind)>,
    by_lowercase: OnceLock<HashMap<String, usize>>,
    outlines: OnceLock<Vec<Outline>>,
}

impl Listing {
    pub(super) fn read(folder: &Path) -> io::Result<Self> {
        let entry = |entry: fs::DirEntry| Ok((entry.file_name(), entry.file_type()?.into()));
        let mut entries: Vec<(OsString, Kind)> =
            fs::read_dir(folder)?.map(|found| found.and_then(entry)).collect::<Result<_, _>>()?;
        entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        Ok(Self { entries, ..Self::default() })
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&OsStr, Kind)> {
        self.entries.iter().map(|(name, kind)| (name.as_os_str(), *kind))
    }

    pub(super) fn kind_of(&self, name: &str) -> Option<Kind> {
        self.entries
            .binary_search_by(|(entry, _)| entry.as_os_str().cmp(name.as_ref()))
            .ok()
            .map(|at| self.entries[at].1)
    }

    pub(super) fn skill_files(&self) -> impl Iterator<Item = (&OsStr, Kind)> {
        self.iter().filter(|&(name, kind)| name.eq_ignore_ascii_case(SKILL_FILE) && kind != Kind::Folder)
    }

    /// The entry called `name`, or else one that differs from it in letter case.
    fn find<'a>(&'a self, name: &'a str) -> Option<(&'a str, Kind)> {
        self.kind_of(name).map(|kind| (name, kind)).or_else(|| {
            if self.entries.len() < 16 && name.is_ascii() {
                return self
                    .iter()
                    .find(|(entry, _)| entry.eq_ignore_ascii_case(name))
                    .and_then(|(entry, kind)| Some((entry.to_str()?, kind)));
            }
            let lowercase =
                || self.iter().enumerate().map(|(at, (name, _))| (name.to_string_lossy().to_lowercase(), at)).collect();
            let (name, kind) = &self.entries[*self.by_lowercase.get_or_init(lowercase).get(&name.to_lowercase())?];
            Some((name.to_str()?, *kind))
        })
    }
}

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
    /// Of names that look alike at a glance, so many are compared in full.
    const MAX_COMPARED: usize = 64;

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
        let listing = (name.len() < 256).then(|| self.listing(folder))?;
        let outline = |(name, _): (&OsStr, _)| Outline::of(&name.to_string_lossy());
        let outlines =
            listing.outlines.get_or_init(|| listing.iter().take(Self::MAX_BUNDLED_FILES).map(outline).collect());
        let (ours, edits) = (Outline::of(name), usual_edits(name));
        let near = listing.iter().zip(outlines).filter(|&(_, &outline)| ours.may_be_within(edits, outline));
        nearest(name, near.filter_map(|((name, _), _)| name.to_str()).take(Self::MAX_COMPARED)).map(str::to_owned)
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
