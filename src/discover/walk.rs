//! The parallel walk. Each folder is listed once, and that listing serves ignore files, markers and links alike.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::context::Context;
use super::listing::{Kind, Listing};
use super::location::{self, Entry, Location};
use super::tree::Tree;
use super::{Failure, Options, SKILL_FILE};

#[derive(Default)]
pub(super) struct Found {
    pub locations: Vec<Location>,
    /// A link to a folder, and that folder.
    pub folder_links: Vec<(PathBuf, PathBuf)>,
    /// A SKILL.md that is a link, and its file.
    pub file_links: Vec<(Location, PathBuf)>,
    /// A repository, and a path in it that an ignore pattern hid.
    pub ignored: Vec<(Arc<Path>, PathBuf)>,
    pub failures: Vec<Failure>,
}

impl Found {
    pub(super) fn absorb(&mut self, mut other: Self) {
        self.locations.append(&mut other.locations);
        self.folder_links.append(&mut other.folder_links);
        self.file_links.append(&mut other.file_links);
        self.ignored.append(&mut other.ignored);
        self.failures.append(&mut other.failures);
    }

    /// Takes in a file or link that may be, or lead to, a skill.
    pub(super) fn entry(&mut self, path: PathBuf, kind: Kind, context: &Context) {
        if location::is_skill_file(&path) || kind == Kind::File {
            return self.file(path, kind, context, false);
        }
        let Some(real) = dunce::canonicalize(&path).ok().filter(|real| real.is_dir() && !path.starts_with(real)) else {
            return;
        };
        let is_skills = |part: &Path| part.ends_with("skills");
        if real.starts_with(&context.boundary) {
            self.folder_links.push((path, real));
        } else if is_skills(&path) || path.parent().is_some_and(is_skills) || real.join(SKILL_FILE).exists() {
            self.locations.push(Location::new(path, Entry::LeavesRoot, context));
        }
    }

    /// `given` is true of a PATH, which is followed even out of the repository.
    pub(super) fn file(&mut self, path: PathBuf, kind: Kind, context: &Context, given: bool) {
        let entry = match kind {
            Kind::Folder => return,
            Kind::File if location::is_skill_file(&path) => Entry::Skill,
            Kind::File => Entry::Flat,
            Kind::Special => Entry::Special,
            Kind::Link => match dunce::canonicalize(&path) {
                Err(_) => Entry::Dangling,
                Ok(real) if !given && !real.starts_with(&context.boundary) => Entry::LeavesRoot,
                // Git's own files may hold credentials, and are no part of the repository's content.
                Ok(real) if !given && real.components().any(|part| part.as_os_str() == ".git") => Entry::LeavesRoot,
                Ok(real) if real.is_file() => {
                    return self.file_links.push((Location::new(path, Entry::Skill, context), real));
                }
                Ok(_) => Entry::Special,
            },
        };
        self.locations.push(Location::new(path, entry, context));
    }
}

pub(super) struct Walk<'a> {
    pub options: &'a Options<'a>,
    tree: &'a Tree,
    found_so_far: Mutex<Found>,
}

impl<'a> Walk<'a> {
    pub(super) fn new(options: &'a Options<'a>, tree: &'a Tree) -> Self {
        Self { options, tree, found_so_far: Mutex::default() }
    }

    /// Each folder comes with the context inside it.
    pub(super) fn run(&self, folders: Vec<(PathBuf, Context)>) -> Found {
        rayon::scope(|scope| {
            for (folder, context) in folders {
                scope.spawn(move |scope| self.visit(scope, folder, &context, true));
            }
        });
        std::mem::take(&mut self.found_so_far.lock().expect("no walker panics"))
    }

    fn visit<'s>(&'s self, scope: &rayon::Scope<'s>, folder: PathBuf, context: &Context, entered: bool) {
        let mut found = Found::default();
        let listing = Listing::read(&folder).unwrap_or_else(|error| {
            found.failures.push(Failure::new(&folder, error));
            Listing::default()
        });
        let context =
            Arc::new(if entered { context.clone() } else { context.enter(&folder, |name| listing.kind_of(name)) });
        let holds_skills = location::home_name(&folder).is_some();
        for (name, kind) in listing.iter() {
            let wanted = match kind {
                Kind::Folder => name != ".git",
                Kind::Link => true,
                _ => {
                    name.eq_ignore_ascii_case(SKILL_FILE)
                        || holds_skills && kind == Kind::File && location::is_flat_file(&folder.join(name))
                }
            };
            if !wanted {
                continue;
            }
            let path = folder.join(name);
            if (self.options.excluded)(&path) {
            } else if context.ignores(&path, kind == Kind::Folder) {
                found.ignored.extend(context.in_git.then(|| (context.root.clone(), path)));
            } else if kind == Kind::Folder {
                let context = context.clone();
                scope.spawn(move |scope| self.visit(scope, path, &context, false));
            } else {
                found.entry(path, kind, &context);
            }
        }
        if context.skills[0].is_some() {
            self.tree.remember(folder, listing);
        }
        self.found_so_far.lock().expect("no walker panics").absorb(found);
    }
}
