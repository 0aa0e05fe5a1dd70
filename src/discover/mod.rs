//! Finds the skills under some paths, and answers questions about the files around them.

mod context;
pub(crate) mod git;
mod links;
mod listing;
mod location;
mod tree;
mod walk;

use std::fs;
use std::path::{Path, PathBuf};

pub(crate) use location::{Entry, Location, Place};
pub(crate) use tree::{Lookup, Tree};

use context::Contexts;
use listing::{Kind, Listing};
use walk::{Found, Walk};

pub(crate) const SKILL_FILE: &str = "SKILL.md";

pub(crate) struct Options<'a> {
    pub excluded: &'a (dyn Fn(&Path) -> bool + Sync),
    /// Apply `excluded` to the given paths too.
    pub force_exclude: bool,
    pub no_ignore: bool,
}

impl Options<'_> {
    /// Whether `path` or a folder above it is excluded, looking no higher than the `scanned` folder that holds it.
    fn hides(&self, path: &Path, scanned: &[PathBuf]) -> bool {
        path.ancestors().take_while(|above| !scanned.iter().any(|folder| folder == above)).any(self.excluded)
    }
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self { excluded: &|_| false, force_exclude: false, no_ignore: false }
    }
}

/// Something that could not be read, which makes the run incomplete.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Failure {
    pub path: PathBuf,
    pub why: String,
}

impl Failure {
    pub(crate) fn new(path: &Path, why: impl ToString) -> Self {
        Self { path: path.to_owned(), why: why.to_string() }
    }
}

pub(crate) struct Discovered {
    /// Sorted, and each file once.
    pub locations: Vec<Location>,
    pub failures: Vec<Failure>,
    pub tree: Tree,
}

/// The root of the git repository that holds `path`.
pub(crate) fn repository_root(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// What paths are relative to outside a repository: the working directory if it holds `folder`.
pub(crate) fn root_for<'a>(folder: &'a Path, cwd: &'a Path) -> &'a Path {
    repository_root(folder).unwrap_or(if folder.starts_with(cwd) && cwd.parent().is_some() { cwd } else { folder })
}

/// `cwd` must be free of links.
pub(crate) fn discover(paths: &[PathBuf], cwd: &Path, options: &Options<'_>) -> Discovered {
    let tree = Tree::default();
    let walk = Walk::new(options, &tree);
    let mut contexts = Contexts::new(cwd, options.no_ignore);
    let mut found_so_far = Found::default();
    let mut folders = Vec::new();
    for path in paths {
        let given: PathBuf = cwd.join(path).components().collect();
        match take_path(&given, options, &mut contexts, &mut found_so_far) {
            Ok(folder) => folders.extend(folder),
            Err(error) => found_so_far.failures.push(Failure::new(&given, error)),
        }
    }
    folders.sort();
    folders.dedup();
    let mut pending: Vec<_> = folders.iter().map(|folder| (folder.clone(), contexts.of(folder))).collect();
    while !pending.is_empty() {
        found_so_far.absorb(walk.run(pending));
        pending = links::unwalked(&found_so_far, &mut folders, options, &mut contexts);
    }
    add_tracked_but_ignored(&folders, &walk, &mut contexts, &mut found_so_far);
    let mut failures = std::mem::take(&mut found_so_far.failures);
    failures.sort();
    failures.dedup();
    let locations = links::resolve(found_so_far, &folders, options, &mut contexts);
    Discovered { locations, failures, tree }
}

/// Takes in one PATH. Returns it, without links, if it is a folder to walk.
fn take_path(
    given: &Path,
    options: &Options<'_>,
    contexts: &mut Contexts,
    found_so_far: &mut Found,
) -> std::io::Result<Option<PathBuf>> {
    let kind = Kind::from(fs::symlink_metadata(given)?.file_type());
    let is_folder = given.is_dir();
    let given_folder = if is_folder { given } else { given.parent().unwrap_or(given) };
    let folder = dunce::canonicalize(given_folder)?;
    let path = if is_folder { folder.clone() } else { folder.join(given.file_name().unwrap_or_default()) };
    if options.force_exclude && options.hides(&path, &[]) {
        return Ok(None);
    }
    if folder != given_folder && !given.components().any(|part| part.as_os_str() == "..") {
        found_so_far.folder_links.push((given_folder.to_owned(), folder.clone()));
    }
    if is_folder {
        return Ok(Some(folder));
    }
    let context = contexts.of(&folder);
    if location::is_skill_file(&path) || location::is_flat_file(&path) {
        found_so_far.file(path, kind, &context, true);
        return Ok(None);
    }
    // Any other file means the skill that it is in.
    for owner in folder.ancestors().take_while(|owner| !context.in_git || owner.starts_with(&context.root)) {
        let listing = Listing::read(owner).unwrap_or_default();
        if let Some((name, kind)) = listing.skill_files().next() {
            found_so_far.file(owner.join(name), kind, &contexts.of(owner), false);
            break;
        }
    }
    Ok(None)
}

/// An ignore pattern does not hide a file that git tracks, so neither does it here.
fn add_tracked_but_ignored(folders: &[PathBuf], walk: &Walk<'_>, contexts: &mut Contexts, found_so_far: &mut Found) {
    let mut ignored = std::mem::take(&mut found_so_far.ignored);
    ignored.sort();
    ignored.dedup();
    for group in ignored.chunk_by(|a, b| a.0 == b.0) {
        let root = &group[0].0;
        let tracked = git::tracked_skills(root).unwrap_or_else(|why| {
            found_so_far.failures.push(Failure::new(
                root,
                format!("cannot ask git which ignored files it tracks ({why}); pass --no-ignore to do without"),
            ));
            Vec::new()
        });
        let is_ignored = |path: &Path| {
            path.ancestors().any(|above| group.binary_search_by(|(_, hidden)| hidden.as_path().cmp(above)).is_ok())
        };
        for path in tracked.into_iter().filter(|path| is_ignored(path) && !walk.options.hides(path, folders)) {
            let folder = path.parent().unwrap_or(root);
            let reachable = dunce::canonicalize(folder).is_ok_and(|real| real == folder)
                && folders.iter().any(|scanned| path.starts_with(scanned));
            if let (true, Ok(metadata)) = (reachable, fs::symlink_metadata(&path)) {
                found_so_far.entry(path.clone(), metadata.file_type().into(), &contexts.of(folder));
            }
        }
    }
}
