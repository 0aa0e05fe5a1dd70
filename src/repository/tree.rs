//! One view of a file system, in which each folder is listed once and each JSON file is parsed once.
//!
//! The walk fills most of it. What lies outside the walk is read when it is first asked for, which gives the same answer
//! at any time, since nothing is written during an analysis.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};

use foldhash::{HashMap, HashSet};

use super::context::Context;
use super::ignores::{Ignores, MAX_IGNORE_BYTES, TooLarge};
use super::listing::{Listing, SKILL_FILE};
use super::location::{Entry, Location};
use super::manifest::{Manifest, Manifests};
use super::memo::Memo;
use crate::fs::git::Index;
use crate::fs::{FileSystem, Kind};
use crate::parse::frame::Frame;
use crate::text::Span;
use crate::text::paths::{ancestors, child, parent, relative};

pub(crate) struct Tree {
    files: Arc<dyn FileSystem>,
    pub(super) known: Arc<Layout>,
    pub(super) manifests: Manifests,
    /// For each root, the `repository` of its manifests.
    pub(super) declared_addresses: Memo<PathBuf, Arc<[String]>>,
    pub(super) clone_facts: CloneFacts,
}

/// What depends on the names of files, and not on their text.
#[derive(Default)]
pub(super) struct Layout {
    pub(super) cwd: PathBuf,
    no_ignore: bool,
    folders: RwLock<HashMap<OsString, Folder>>,
    /// The listings of an earlier view, which still hold.
    lent: HashMap<OsString, Arc<Listing>>,
    /// Of the folders at which a walk starts, and of others that no walk has passed through.
    contexts: Mutex<HashMap<PathBuf, Arc<Context>>>,
    notices: Mutex<BTreeSet<String>>,
    pub(super) indexes: Memo<PathBuf, Arc<Tracked>>,
    links: Memo<OsString, Arc<Link>>,
    pub(super) remotes: Memo<PathBuf, Arc<[String]>>,
    pub(super) repositories: Memo<PathBuf, Arc<[String]>>,
    /// Skills of one repository often share their globs.
    pub(super) globs: Memo<(PathBuf, String), Option<bool>>,
    /// Several agents meet the same wrong path.
    pub(super) likely_paths: Memo<(PathBuf, String), Option<PathBuf>>,
}

/// What is known of submodules and Git LFS.
#[derive(Default)]
pub(super) struct CloneFacts {
    /// Whether the `.gitattributes` of a folder mentions LFS.
    pub mentions_lfs: Memo<OsString, bool>,
    pub declared: Memo<OsString, Arc<HashMap<PathBuf, Span>>>,
    pub is_submodule: Memo<OsString, bool>,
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

/// What paths are relative to: the repository's root or, outside one, the working directory if it holds `folder`.
pub(crate) fn root_for<'a>(files: &dyn FileSystem, folder: &'a Path, cwd: &'a Path) -> &'a Path {
    let fallback = if folder.starts_with(cwd) && cwd.parent().is_some() { cwd } else { folder };
    files.repository_root(folder).unwrap_or(fallback)
}

impl Tree {
    /// `cwd` must be free of symlinks. `manifest_paths` are the files that make a folder a plugin or a marketplace.
    pub(crate) fn new(
        files: Arc<dyn FileSystem>,
        cwd: &Path,
        no_ignore: bool,
        manifest_paths: &'static [&'static str],
    ) -> Self {
        let known = Arc::new(Layout { cwd: cwd.to_owned(), no_ignore, ..Layout::default() });
        Self {
            files,
            known,
            manifests: Manifests::new(manifest_paths),
            declared_addresses: Memo::default(),
            clone_facts: CloneFacts::default(),
        }
    }

    /// A view of `files`, which differ from these only in the text of the `edited` ones.
    pub(super) fn with_edited_text(&self, files: Arc<dyn FileSystem>, edited: impl Fn(&Path) -> bool) -> Self {
        Self {
            files,
            known: self.known.clone(),
            manifests: self.manifests.without(edited),
            declared_addresses: Memo::default(),
            clone_facts: CloneFacts::default(),
        }
    }

    /// A view of `files`, in which only the `changed` files differ from these. It is yet to be walked.
    pub(crate) fn with_changed_files(&self, files: Arc<dyn FileSystem>, changed: &[&Path]) -> Self {
        let outdated: HashSet<_> = changed.iter().flat_map(|file| ancestors(file)).map(Path::as_os_str).collect();
        let folders = self.known.folders.read().unwrap_or_else(PoisonError::into_inner);
        let lent = folders.iter().filter(|(folder, _)| !outdated.contains(folder.as_os_str()));
        let known = Layout {
            cwd: self.known.cwd.clone(),
            no_ignore: self.known.no_ignore,
            lent: lent.map(|(path, folder)| (path.clone(), folder.listing.clone())).collect(),
            indexes: self.known.indexes.without(|_| false),
            remotes: self.known.remotes.without(|_| false),
            ..Layout::default()
        };
        Self { known: Arc::new(known), ..self.with_edited_text(files, |file| outdated.contains(file.as_os_str())) }
    }

    pub(super) fn read_listing(&self, folder: &Path) -> io::Result<Arc<Listing>> {
        match self.known.lent.get(folder.as_os_str()) {
            Some(listing) => Ok(listing.clone()),
            None => Listing::read(self.files(), folder).map(Arc::new),
        }
    }

    pub(crate) fn files(&self) -> &dyn FileSystem {
        &*self.files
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

    pub(super) fn walked_context(&self, folder: &Path) -> Option<Arc<Context>> {
        self.known.folders.read().unwrap_or_else(PoisonError::into_inner).get(folder.as_os_str())?.context.clone()
    }

    /// The entries of a folder whose path is free of links. Empty if it cannot be listed.
    pub(crate) fn listing(&self, folder: &Path) -> Arc<Listing> {
        if let Some(known) = self.known.folders.read().unwrap_or_else(PoisonError::into_inner).get(folder.as_os_str()) {
            return known.listing.clone();
        }
        let listing = self.read_listing(folder).unwrap_or_default();
        self.remember(folder.to_owned(), listing.clone(), None);
        listing
    }

    /// The JSON file at a path that is free of symlinks.
    pub(crate) fn read_manifest(&self, real_file: &Path) -> Arc<Manifest> {
        self.manifests.read(self.files(), real_file)
    }

    /// Whether a Markdown file has frontmatter with a description, as a skill or a subagent does.
    pub(crate) fn has_description(&self, file: &Path) -> bool {
        let text = self.files.read_text(file, 1).unwrap_or_default();
        let frontmatter = Frame::locate(&text).header.unwrap_or_default();
        text.as_str()[frontmatter].lines().any(|line| line.starts_with("description:"))
    }

    /// Whether `folder` is a plugin, a marketplace or an extension for some agent.
    pub(crate) fn has_manifest(&self, folder: &Path) -> bool {
        self.context(folder).plugin.as_deref() == Some(folder)
    }

    /// Whether `folder` has a file at `path` that is meant for an agent, and not for another tool.
    pub(crate) fn is_agent_manifest(&self, folder: &Path, path: &str) -> bool {
        self.manifests.is_for_agents(self.files(), folder, path, self.kind_below(folder, path))
    }

    /// What is at `path`, whose segments are separated by `/`. Only a link at its end is not followed.
    fn kind_below(&self, folder: &Path, path: &str) -> Option<Kind> {
        let Some((first, rest)) = path.split_once('/') else { return self.listing(folder).kind_of(path) };
        match self.listing(folder).kind_of(first)? {
            Kind::Folder => self.kind_below(&child(folder, first), rest),
            _ => self.files.kind(&child(folder, path)).ok(),
        }
    }

    /// The folders that the walk entered, and that are plugins. Sorted.
    pub(super) fn plugins(&self) -> Vec<PathBuf> {
        let folders = self.known.folders.read().unwrap_or_else(PoisonError::into_inner);
        let walked = folders.iter().filter_map(|(path, folder)| Some((path, folder.context.as_ref()?)));
        let is_plugin = |(path, context): &(&OsString, &Arc<Context>)| {
            context.plugin.as_ref().is_some_and(|it| it.as_os_str() == *path)
        };
        let mut plugins: Vec<PathBuf> = walked.filter(is_plugin).map(|(path, _)| path.into()).collect();
        plugins.sort();
        plugins
    }

    /// The folders that the walk entered, that have one of the `own_names`, and that are plugins or have an
    /// entry with one of the `names`.
    pub(crate) fn folders_with(&self, own_names: &[&str], names: &[&str]) -> Vec<PathBuf> {
        let folders = self.known.folders.read().unwrap_or_else(PoisonError::into_inner);
        let is_wanted = |(path, folder): &(&OsString, &Folder)| {
            let Some(context) = &folder.context else { return false };
            Path::new(path).file_name().is_some_and(|own| own_names.iter().any(|name| own == *name))
                && (context.plugin.as_ref().is_some_and(|plugin| plugin.as_os_str() == *path)
                    || names.iter().any(|name| folder.listing.kind_of(name).is_some()))
        };
        folders.iter().filter(is_wanted).map(|(path, _)| path.into()).collect()
    }

    /// What is at `path`, in its exact letter case. Its folder must be free of links, and a link is not followed.
    pub(crate) fn kind(&self, path: &Path) -> Option<Kind> {
        self.listing(parent(path)?).kind_of(path.file_name()?)
    }

    /// False for a folder that is ignored, excluded, or outside what the run was given.
    pub(crate) fn is_walked(&self, folder: &Path) -> bool {
        self.walked_context(folder).is_some()
    }

    /// The files and links below `folder`, through the entries that `keep` accepts. No link is followed.
    pub(crate) fn files_below(&self, folder: &Path, keep: impl Fn(&Path, Kind) -> bool) -> Vec<PathBuf> {
        let (mut files, mut pending) = (Vec::new(), vec![folder.to_owned()]);
        while let Some(folder) = pending.pop() {
            for (name, kind) in self.listing(&folder).iter() {
                let path = child(&folder, name);
                if name == ".git" || !keep(&path, kind) {
                    continue;
                }
                if kind == Kind::Folder { pending.push(path) } else { files.push(path) }
            }
        }
        files
    }

    /// The links that a clone has in the walked folders below `folder`.
    pub(crate) fn links_below(&self, folder: &Path) -> Vec<PathBuf> {
        let (mut links, mut pending) = (Vec::new(), vec![folder.to_owned()]);
        while let Some(folder) = pending.pop() {
            let Some(Folder { listing, context: Some(_) }) = self.remembered(&folder) else { continue };
            for (name, kind) in listing.iter() {
                match kind {
                    Kind::Folder => pending.push(child(&folder, name)),
                    Kind::Link => links.push(child(&folder, name)),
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
        let follow = || Arc::new(Link { text: self.files.read_link(link).ok(), target: self.files.resolve(link).ok() });
        self.known.links.get(link.as_os_str(), follow)
    }

    /// Where `file` is, for one that the walk did not take for a skill.
    pub(crate) fn locate(&self, file: &Path, entry: Entry) -> Location {
        Location::new(file.to_owned(), entry, &self.context(parent(file).unwrap_or(file)))
    }

    /// The context inside `folder`.
    pub(super) fn context(&self, folder: &Path) -> Arc<Context> {
        if let Some(context) = self.walked_context(folder) {
            return context;
        }
        let mut contexts = lock(&self.known.contexts);
        let unknown: Vec<_> = folder.ancestors().take_while(|above| !contexts.contains_key(*above)).collect();
        for &folder in unknown.iter().rev() {
            let mut outer = match folder.parent().and_then(|above| contexts.get(above)) {
                Some(outer) => Context::clone(outer),
                None => Context::new(folder),
            };
            if !outer.in_git {
                // Outside a repository, ignore files above the scanned folder are somebody else's.
                outer.ignores = Ignores::default();
                outer.root = root_for(self.files(), folder, &self.known.cwd).into();
                outer.boundary = folder.into();
            }
            let inner = self.enter(&outer, folder, |name| self.files.kind(&child(folder, name)).ok());
            contexts.insert(folder.to_owned(), Arc::new(inner.unwrap_or(outer)));
        }
        contexts[folder].clone()
    }

    /// The context inside `folder`, if it differs from that of its parent. `kind_of` looks up the folder's entries.
    pub(super) fn enter(
        &self,
        outer: &Context,
        folder: &Path,
        kind_of: impl Fn(&str) -> Option<Kind>,
    ) -> Option<Context> {
        let is_repository = kind_of(".git").is_some();
        let mut inner = match is_repository {
            true => Cow::Owned(Context { in_git: true, ..Context::new(folder) }),
            false => Cow::Borrowed(outer),
        };
        if self.manifests.mark(self.files(), folder, &kind_of) {
            inner.to_mut().plugin = Some(folder.into());
        }
        // A skill at the root does not make every other skill of the repository a nested one.
        if kind_of(SKILL_FILE).is_some() && !is_repository {
            inner.to_mut().skills = [Some(folder.into()), inner.skills[0].clone()];
        }
        if kind_of(".gitattributes") == Some(Kind::File) {
            inner.to_mut().with_attributes = inner.with_attributes.iter().cloned().chain([folder.into()]).collect();
        }
        // Like git, never follow a symlinked `.gitignore`: it could be a device that has no end.
        if !self.known.no_ignore && kind_of(".gitignore") == Some(Kind::File) {
            match inner.ignores.with_file(self.files(), folder) {
                Ok(ignores) => inner.to_mut().ignores = ignores,
                Err(TooLarge) => self.notice(format!(
                    "{} is over {} KiB, or too complex, so what it ignores is checked too",
                    relative(&folder.join(".gitignore"), &inner.root),
                    MAX_IGNORE_BYTES >> 10
                )),
            }
        }
        matches!(inner, Cow::Owned(_)).then(|| inner.into_owned())
    }
}
