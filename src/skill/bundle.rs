//! The files that ship with a skill. A file that rules ask about is read once and kept while the skill is checked.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use foldhash::HashSet;

use super::{OpenAiYaml, Source, SourceFile, is_markdown_name};
use crate::fs::Kind;
use crate::parse::markdown::anchors::Anchors;
use crate::repository::{Entry, Location, SKILL_FILE, Tree, is_skill_file};
use crate::text::paths::child;

/// Each name is relative to the skill's folder, with `/` on every platform.
pub(crate) struct Bundle {
    /// The SKILL.md.
    pub(super) main: BundledFile,
    /// Sorted by name, and without SKILL.md.
    pub files: Vec<BundledFile>,
    /// The files and folders that git ignores.
    pub ignored: Vec<String>,
    pub symlinks: Vec<Symlink>,
    pub(super) openai_yaml: OnceLock<Option<Arc<OpenAiYaml>>>,
}

pub(crate) struct BundledFile {
    pub name: String,
    /// Free of links.
    pub path: Arc<Path>,
    /// Whether it lies elsewhere in the repository, behind a link.
    pub is_linked: bool,
    source: OnceLock<io::Result<Option<Source>>>,
    pub(super) skimmed_anchors: OnceLock<Anchors>,
    pub(super) anchors: OnceLock<Option<Anchors>>,
}

pub(crate) struct Symlink {
    pub name: String,
    /// Whether a clone has what it leads to.
    pub resolves: bool,
}

impl Bundle {
    /// Other skills inside this one, are left out, and so is `node_modules` where no git says whether it ships.
    pub(crate) fn list(tree: &Tree, location: &Location) -> Self {
        let main = BundledFile::new(SKILL_FILE.to_owned(), location.file.to_path_buf(), false);
        let mut bundle =
            Self { main, files: Vec::new(), ignored: Vec::new(), symlinks: Vec::new(), openai_yaml: OnceLock::new() };
        if location.entry != Entry::Skill {
            return bundle;
        }
        let home = location.folder();
        let mut pending = vec![(home.to_owned(), String::new(), false)];
        let mut linked_folders = HashSet::default();
        while let Some((folder, prefix, is_linked)) = pending.pop() {
            let listing = tree.listing(&folder);
            if !prefix.is_empty() && listing.kind_of(SKILL_FILE).is_some() {
                continue;
            }
            for (entry, kind) in listing.iter() {
                let path = child(&folder, entry);
                if entry == ".git"
                    || entry == "node_modules" && !location.in_git
                    || kind != Kind::Folder && is_skill_file(&path)
                {
                    continue;
                }
                let name = [&prefix, &*entry.to_string_lossy()].concat();
                if !tree.is_in_clone(&path) {
                    bundle.ignored.push(name);
                    continue;
                }
                let (path, kind, is_linked) = if kind == Kind::Link {
                    let target = tree
                        .cloned(&location.root, &folder, &entry.to_string_lossy())
                        .map(|found| (found.path, found.kind));
                    bundle.symlinks.push(Symlink { name: name.clone(), resolves: target.is_some() });
                    match target {
                        Some((real, kind)) if !real.starts_with(home) && !home.starts_with(&real) => (real, kind, true),
                        _ => continue,
                    }
                } else {
                    (path, kind, is_linked)
                };
                if kind == Kind::File {
                    bundle.files.push(BundledFile::new(name, path, is_linked));
                } else if kind == Kind::Folder && (!is_linked || linked_folders.insert(path.clone())) {
                    pending.push((path, name + "/", is_linked));
                }
            }
        }
        bundle.files.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        bundle
    }

    /// Saves reading SKILL.md again for the links that lead back to it.
    pub(crate) fn keep_main(&self, skill: &SourceFile<'_>) {
        _ = self.main.source.set(Ok(Some(Source { text: skill.text.to_owned(), source_error: skill.source_error })));
    }

    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.files.binary_search_by(|file| file.name.as_str().cmp(name)).ok()
    }

    pub(crate) fn file(&self, name: &str) -> Option<&BundledFile> {
        self.position(name).map(|index| &self.files[index])
    }

    /// Whether there is a file below `folder`, which ends in `/`.
    pub(crate) fn has_folder(&self, folder: &str) -> bool {
        let first = self.files.partition_point(|file| file.name.as_str() < folder);
        self.files.get(first).is_some_and(|file| file.name.starts_with(folder))
    }
}

/// Whether `name` is Markdown whose links are meant to be followed where it lies. Those of a template or an example hold
/// where it is used, and those of a changelog held once.
pub(crate) fn is_page_name(name: &str) -> bool {
    const FOLDERS: [&str; 6] = ["assets", "templates", "template", "examples", "fixtures", "samples"];
    if !is_markdown_name(name) {
        return false;
    }
    let name = name.to_ascii_lowercase();
    let (folders, file) = name.rsplit_once('/').unwrap_or(("", &name));
    !folders.split('/').any(|folder| FOLDERS.contains(&folder))
        && !file.contains("template")
        && !file.contains("changelog")
}

impl BundledFile {
    fn new(name: String, path: PathBuf, is_linked: bool) -> Self {
        Self {
            name,
            path: path.into(),
            is_linked,
            source: OnceLock::new(),
            skimmed_anchors: OnceLock::new(),
            anchors: OnceLock::new(),
        }
    }

    pub(crate) fn file_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or(&self.name)
    }

    pub(crate) fn is_page(&self) -> bool {
        !self.is_linked && is_page_name(&self.name)
    }

    /// Reads and keeps it. `None` for a file that is binary, too large or unreadable.
    pub(crate) fn source(&self, tree: &Tree) -> Option<&Source> {
        let read = self.source.get_or_init(|| Source::read_bundled(tree.files(), &self.path));
        read.as_ref().ok()?.as_ref().filter(|source| !source.is_too_large())
    }

    /// Lends its text, and keeps it only if it is kept already. `None` stands for a binary file.
    pub(crate) fn with_source<T>(&self, tree: &Tree, work: impl FnOnce(&io::Result<Option<Source>>) -> T) -> T {
        match self.source.get() {
            Some(kept) => work(kept),
            None => work(&Source::read_bundled(tree.files(), &self.path)),
        }
    }
}
