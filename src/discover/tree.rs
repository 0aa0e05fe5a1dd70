//! The snapshot: one view of a file system, in which each folder is listed once.
//!
//! The walk fills most of it. What lies outside the walk is listed when it is first asked for.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};

use super::context::Context;
use super::listing::Listing;
use super::location::{Entry, Location};
use crate::fs::git::Index;
use crate::fs::{FileSystem, Kind};
use crate::text::paths::relative;

#[derive(Clone)]
pub(crate) struct Tree {
    files: Arc<dyn FileSystem>,
    pub(super) known: Arc<Known>,
}

#[derive(Default)]
pub(super) struct Known {
    cwd: PathBuf,
    no_ignore: bool,
    folders: RwLock<HashMap<OsString, Folder>>,
    /// Of the folders at which a walk starts, and of others that no walk has passed through.
    contexts: Mutex<HashMap<PathBuf, Arc<Context>>>,
    indexes: Mutex<HashMap<PathBuf, Arc<Tracked>>>,
    links: Mutex<HashMap<OsString, Arc<Link>>>,
    notices: Mutex<BTreeSet<String>>,
    /// The skills of one plugin all ask about the same manifests.
    json: Mutex<HashMap<PathBuf, Option<Arc<serde_json::Value>>>>,
    pub(super) repositories: Mutex<HashMap<PathBuf, Arc<[String]>>>,
    /// Skills of one repository often share their globs.
    pub(super) globs: Mutex<HashMap<(PathBuf, String), Option<bool>>>,
}

#[derive(Clone)]
struct Folder {
    listing: Arc<Listing>,
    /// `None` if no walk entered it.
    context: Option<Arc<Context>>,
}

pub(crate) struct Link {
    /// The path that it holds.
    pub text: Option<PathBuf>,
    /// Where that leads in the end, and what is there. `None` if it dangles or loops.
    pub target: Option<(PathBuf, Kind)>,
}

/// Which files git tracks.
pub(super) enum Tracked {
    All,
    Those(Index),
    Unknown,
}

/// A panic costs one file, and leaves nothing here half written.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Tree {
    /// `cwd` must be free of links.
    pub(crate) fn new(files: Arc<dyn FileSystem>, cwd: &Path, no_ignore: bool) -> Self {
        Self { files, known: Arc::new(Known { cwd: cwd.to_owned(), no_ignore, ..Known::default() }) }
    }

    /// The same folders, with the text of `file` changed.
    pub(crate) fn with_text(&self, file: &Path, text: &str) -> Self {
        let overlay = crate::fs::Overlay::new(self.files.clone());
        overlay.set(file, Some(text.into()));
        Self { files: Arc::new(overlay), known: self.known.clone() }
    }

    pub(crate) fn files(&self) -> &dyn FileSystem {
        &*self.files
    }

    pub(super) fn honours_ignores(&self) -> bool {
        !self.known.no_ignore
    }

    /// Tells the user of something that is no finding, and does not make the run incomplete.
    pub(crate) fn notice(&self, text: String) {
        lock(&self.known.notices).insert(text);
    }

    pub(crate) fn notices(&self) -> Vec<String> {
        lock(&self.known.notices).iter().cloned().collect()
    }

    pub(super) fn remember(&self, folder: PathBuf, listing: Arc<Listing>, context: Option<Arc<Context>>) {
        let mut folders = self.known.folders.write().unwrap_or_else(PoisonError::into_inner);
        folders.insert(folder.into_os_string(), Folder { listing, context });
    }

    fn remembered(&self, folder: &Path) -> Option<Folder> {
        self.known.folders.read().unwrap_or_else(PoisonError::into_inner).get(folder.as_os_str()).cloned()
    }

    /// The entries of a folder whose path is free of links. Empty if it cannot be listed.
    pub(crate) fn listing(&self, folder: &Path) -> Arc<Listing> {
        if let Some(known) = self.remembered(folder) {
            return known.listing;
        }
        let listing = Arc::new(Listing::read(self.files(), folder).unwrap_or_default());
        self.remember(folder.to_owned(), listing.clone(), None);
        listing
    }

    /// A JSON file as it was when first asked for. `None` if it is absent, outside `root`, or not valid.
    pub(crate) fn json(&self, root: &Path, folder: &Path, path: &str) -> Option<Arc<serde_json::Value>> {
        if self.lookup(root, folder, path) != super::Lookup::Found {
            return None;
        }
        let file = folder.join(path);
        if let Some(known) = lock(&self.known.json).get(&file) {
            return known.clone();
        }
        let text = self.files.read_text(&file, 8).unwrap_or_default();
        let value = serde_json::from_str(text.trim_start_matches(crate::text::BOM)).ok().map(Arc::new);
        lock(&self.known.json).entry(file).or_insert(value).clone()
    }

    /// The folders that the walk entered, and that have an entry with one of these `names`.
    pub(crate) fn walked_folders(&self, names: &[&str]) -> Vec<PathBuf> {
        let folders = self.known.folders.read().unwrap_or_else(PoisonError::into_inner);
        let is_wanted = |folder: &Folder| {
            folder.context.is_some() && names.iter().any(|name| folder.listing.kind_of(name).is_some())
        };
        folders.iter().filter(|(_, folder)| is_wanted(folder)).map(|(path, _)| path.into()).collect()
    }

    /// What is at `path`, in its exact letter case. Its folder must be free of links, and a link is not followed.
    pub(crate) fn kind(&self, path: &Path) -> Option<Kind> {
        self.listing(path.parent()?).kind_of(path.file_name()?)
    }

    /// False for a folder that is ignored, excluded, or outside what the run was given.
    pub(crate) fn is_walked(&self, folder: &Path) -> bool {
        self.remembered(folder).is_some_and(|known| known.context.is_some())
    }

    /// The links that a clone has in the walked folders below `folder`.
    pub(crate) fn links_below(&self, folder: &Path) -> Vec<PathBuf> {
        let (mut links, mut pending) = (Vec::new(), vec![folder.to_owned()]);
        while let Some(folder) = pending.pop() {
            let Some(Folder { listing, context: Some(_) }) = self.remembered(&folder) else { continue };
            for (name, kind) in listing.iter() {
                match kind {
                    Kind::Folder => pending.push(folder.join(name)),
                    Kind::Link => links.push(folder.join(name)),
                    Kind::File | Kind::Special => {}
                }
            }
        }
        links.retain(|link| self.is_in_clone(link));
        links.sort();
        links
    }

    /// A link in a folder whose path is free of links. Each is followed once, however many paths lead through it.
    pub(crate) fn link(&self, link: &Path) -> Arc<Link> {
        if let Some(known) = lock(&self.known.links).get(link.as_os_str()) {
            return known.clone();
        }
        let found = Arc::new(Link { text: self.files.read_link(link).ok(), target: self.files.resolve(link).ok() });
        lock(&self.known.links).insert(link.as_os_str().to_owned(), found.clone());
        found
    }

    /// The real path, and what is there. In a walked folder, the listing says so with no call to the system.
    pub(crate) fn resolve(&self, path: &Path) -> Option<(PathBuf, Kind)> {
        let (Some(folder), Some(name)) = (path.parent().filter(|folder| self.is_walked(folder)), path.file_name())
        else {
            return self.files.resolve(path).ok();
        };
        match self.kind(path)? {
            Kind::Link => self.link(&folder.join(name)).target.clone(),
            kind => Some((folder.join(name), kind)),
        }
    }

    /// Where `file` is, for one that the walk did not take for a skill.
    pub(crate) fn locate(&self, file: &Path, entry: Entry) -> Location {
        Location::new(file.to_owned(), entry, &self.context(file.parent().unwrap_or(file)))
    }

    /// The context inside `folder`.
    pub(super) fn context(&self, folder: &Path) -> Arc<Context> {
        if let Some(context) = self.remembered(folder).and_then(|known| known.context) {
            return context;
        }
        let mut contexts = lock(&self.known.contexts);
        let unknown: Vec<_> = folder.ancestors().take_while(|above| !contexts.contains_key(*above)).collect();
        for &folder in unknown.iter().rev() {
            let mut outer = match folder.parent().and_then(|parent| contexts.get(parent)) {
                Some(outer) => Context::clone(outer),
                None => Context::new(folder),
            };
            if !outer.in_git {
                // Outside a repository, ignore files above the scanned folder are somebody else's.
                outer.ignores = super::ignores::Ignores::default();
                outer.root = super::root_for(self.files(), folder, &self.known.cwd).into();
                outer.boundary = folder.into();
            }
            let inner = outer.enter(self, folder, |name| self.files.kind(&folder.join(name)).ok());
            contexts.insert(folder.to_owned(), Arc::new(inner));
        }
        contexts[folder].clone()
    }

    /// Whether a `.gitignore` matches `path` or a folder above it. A PATH that the user named never is.
    pub(super) fn is_ignored(&self, path: &Path, is_folder: bool) -> bool {
        let Some(folder) = path.parent() else { return false };
        if let Some(context) = self.remembered(folder).and_then(|known| known.context) {
            return context.ignores.matches(path, is_folder);
        }
        let context = self.context(folder);
        context.ignores.matches(path, is_folder) || (*context.boundary != *folder && self.is_ignored(folder, true))
    }

    /// Whether a clone will have `path`, which exists and whose folder is free of links.
    ///
    /// A file that is neither tracked nor ignored counts, since it is about to be added.
    pub(crate) fn is_in_clone(&self, path: &Path) -> bool {
        if !self.is_ignored(path, self.kind(path) == Some(Kind::Folder)) {
            return true;
        }
        let context = self.context(path.parent().unwrap_or(path));
        if !context.in_git {
            return false;
        }
        match &*self.tracked(&context.root) {
            Tracked::Those(index) => index.files_at(path).next().is_some(),
            Tracked::All | Tracked::Unknown => true,
        }
    }

    /// Whether a checkout can run `file` as a program. `None` if that cannot be told.
    pub(crate) fn is_executable(&self, file: &Path) -> Option<bool> {
        self.files.is_executable(file).or_else(|| {
            let root = self.files.repository_root(file)?;
            let Tracked::Those(index) = &*self.tracked(root) else { return None };
            index.is_executable(file)
        })
    }

    pub(super) fn tracked(&self, root: &Path) -> Arc<Tracked> {
        let ask = || match self.files.index(root) {
            Ok(Some(index)) => Tracked::Those(index),
            Ok(None) => Tracked::All,
            Err(why) => {
                let root = relative(root, &self.known.cwd);
                self.notice(format!(
                    "{root}: git cannot say which ignored files it tracks ({why}), so none is checked; \
                     --no-ignore checks them all"
                ));
                Tracked::Unknown
            }
        };
        lock(&self.known.indexes).entry(root.to_owned()).or_insert_with(|| Arc::new(ask())).clone()
    }
}
