//! The parallel walk. Each folder is listed once, and that listing serves ignore files, markers, links and rules alike.
//!
//! The `ignore` crate's walker reads only the disk, and this one must also walk a git tree, the index and an
//! editor's buffers. The crate still matches the `.gitignore` patterns.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::context::Context;
use super::listing::SKILL_FILE;
use super::location::{self, Entry, Location};
use super::tree::{Tree, lock};
use crate::fs::Kind;
use crate::text::paths::child;

pub(crate) struct WalkOptions<'a> {
    pub excluded: &'a (dyn Fn(&Path) -> bool + Sync),
    /// Apply `excluded` to the given paths too.
    pub force_exclude: bool,
}

impl WalkOptions<'_> {
    /// Whether `path` or a folder above it is excluded, looking no higher than the `scanned` folder that holds it.
    pub(super) fn hides(&self, path: &Path, scanned: &[PathBuf]) -> bool {
        path.ancestors().take_while(|above| !scanned.iter().any(|folder| folder == above)).any(self.excluded)
    }
}

/// Something that could not be read, which makes the run incomplete.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Failure {
    pub path: PathBuf,
    pub why: String,
}

impl Failure {
    pub(crate) fn new(path: &Path, why: impl ToString) -> Self {
        Self { path: path.to_owned(), why: why.to_string() }
    }
}

#[derive(Default)]
pub(super) struct Walked {
    pub locations: Vec<Location>,
    /// A link to a folder, and that folder.
    pub folder_links: Vec<(PathBuf, PathBuf)>,
    /// A SKILL.md that is a link, and its file.
    pub file_links: Vec<(Location, PathBuf)>,
    /// A repository, and a path in it that an ignore pattern hid.
    pub ignored: Vec<(Arc<Path>, PathBuf)>,
    pub failures: Vec<Failure>,
}

impl Walked {
    pub(super) fn absorb(&mut self, mut other: Self) {
        self.locations.append(&mut other.locations);
        self.folder_links.append(&mut other.folder_links);
        self.file_links.append(&mut other.file_links);
        self.ignored.append(&mut other.ignored);
        self.failures.append(&mut other.failures);
    }

    /// Takes in a file or link that may be, or lead to, a skill.
    pub(super) fn entry(&mut self, tree: &Tree, path: PathBuf, kind: Kind, context: &Context) {
        if location::is_skill_file(&path) || kind == Kind::File {
            return self.file(tree, path, kind, context, false);
        }
        let Some((real, Kind::Folder)) = tree.link(&path).target.clone() else { return };
        if path.starts_with(&real) {
            return;
        }
        let is_skills = |part: &Path| part.ends_with("skills");
        if real.starts_with(&context.boundary) {
            self.folder_links.push((path, real));
        } else if is_skills(&path)
            || path.parent().is_some_and(is_skills)
            || tree.files().kind(&real.join(SKILL_FILE)).is_ok()
        {
            self.locations.push(Location::new(path, Entry::LeavesRoot, context));
        }
    }

    /// `given` is true of a PATH, which is followed even out of the repository.
    pub(super) fn file(&mut self, tree: &Tree, path: PathBuf, kind: Kind, context: &Context, given: bool) {
        let entry = match kind {
            Kind::Folder => return,
            Kind::File if location::is_skill_file(&path) => Entry::Skill,
            Kind::File => Entry::Flat,
            Kind::Special => Entry::Special,
            Kind::Link => match tree.link(&path).target.clone() {
                None => Entry::Dangling,
                Some((real, _)) if !given && !real.starts_with(&context.boundary) => Entry::LeavesRoot,
                // Git's own files may hold credentials, and are no part of the repository's content.
                Some((real, _)) if !given && real.iter().any(|part| part == ".git") => Entry::LeavesRoot,
                Some((real, Kind::File)) => {
                    return self.file_links.push((Location::new(path, Entry::Skill, context), real));
                }
                Some(_) => Entry::Special,
            },
        };
        self.locations.push(Location::new(path, entry, context));
    }
}

pub(super) struct Walk<'a> {
    options: &'a WalkOptions<'a>,
    tree: &'a Tree,
    found: Mutex<Walked>,
    has_asked_git: AtomicBool,
}

impl<'a> Walk<'a> {
    pub(super) fn run(tree: &'a Tree, options: &'a WalkOptions<'a>, folders: &[PathBuf]) -> Walked {
        let walk = &Self { options, tree, found: Mutex::default(), has_asked_git: AtomicBool::new(false) };
        let starts: Vec<_> = folders.iter().map(|folder| (folder.clone(), tree.context(folder))).collect();
        rayon::scope(|scope| {
            for (folder, context) in starts {
                scope.spawn(move |scope| walk.visit(scope, folder, context, true));
            }
        });
        std::mem::take(&mut lock(&walk.found))
    }

    /// `context` is the one inside `folder` if it is `entered` already, and else its parent's.
    fn visit<'s>(&'s self, scope: &rayon::Scope<'s>, folder: PathBuf, mut context: Arc<Context>, entered: bool) {
        let mut found = Walked::default();
        let listing = self.tree.read_listing(&folder).unwrap_or_else(|error| {
            found.failures.push(Failure::new(&folder, error));
            Arc::default()
        });
        if !entered {
            if listing.kind_of(".git") == Some(Kind::File) && is_linked_worktree(self.tree, &folder) {
                return;
            }
            context = self.tree.enter(&context, &folder, |name| listing.kind_of(name)).map_or(context, Arc::new);
        }
        let holds_skills = location::home_name(&folder).is_some();
        for (name, kind) in listing.iter() {
            let wanted = match kind {
                Kind::Folder => name != ".git",
                Kind::Link => true,
                _ if name.eq_ignore_ascii_case(SKILL_FILE) => true,
                _ => holds_skills && kind == Kind::File && location::is_flat_file(&child(&folder, name)),
            };
            if !wanted {
                continue;
            }
            let path = child(&folder, name);
            if (self.options.excluded)(&path) {
                continue;
            }
            if context.ignores.matches(&path, kind == Kind::Folder) {
                if context.in_git {
                    found.ignored.push((context.root.clone(), path));
                    // Git will be asked which ignored files it tracks, and can answer while the walk goes on.
                    if !self.has_asked_git.swap(true, Relaxed) {
                        let root = context.root.clone();
                        scope.spawn(move |_| _ = self.tree.tracked(&root));
                    }
                }
            } else if kind == Kind::Folder {
                let context = context.clone();
                scope.spawn(move |scope| self.visit(scope, path, context, false));
            } else {
                found.entry(self.tree, path, kind, &context);
            }
        }
        self.tree.remember(folder, listing, Some(context));
        lock(&self.found).absorb(found);
    }
}

/// A worktree inside a repository is another branch's checkout, which no clone has. Its `.git` file says
/// `gitdir: .../worktrees/NAME`, where a submodule's says `gitdir: .../modules/NAME`.
fn is_linked_worktree(tree: &Tree, folder: &Path) -> bool {
    let text = tree.files().read_real_text(&folder.join(".git"), 1).unwrap_or_default();
    Path::new(text.trim_end()).parent().is_some_and(|parent| parent.ends_with("worktrees"))
        && !text.contains("/modules/")
}
