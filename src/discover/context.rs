//! What a folder inherits from the ones above it.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::SKILL_FILE;
use super::listing::Kind;
use crate::text::BOM;

const PLUGIN_MARKERS: [&str; 4] = [".claude-plugin", ".codex-plugin", ".cursor-plugin", "gemini-extension.json"];

#[derive(Clone)]
pub(super) struct Context {
    /// The repository's root or, outside one, the folder that paths are relative to.
    pub root: Arc<Path>,
    /// Links may not leave it.
    pub boundary: Arc<Path>,
    pub in_git: bool,
    pub plugin: Option<Arc<Path>>,
    /// The nearest folder, this one included, that has a SKILL.md, and the next one above that.
    pub skills: [Option<Arc<Path>>; 2],
    honours_ignores: bool,
    ignores: Option<Arc<Ignores>>,
}

struct Ignores {
    file: Gitignore,
    outer: Option<Arc<Ignores>>,
}

impl Context {
    pub(super) fn new(root: &Path, honours_ignores: bool) -> Self {
        let root: Arc<Path> = root.into();
        Self {
            boundary: root.clone(),
            root,
            in_git: false,
            plugin: None,
            skills: [None, None],
            honours_ignores,
            ignores: None,
        }
    }

    /// The context inside `folder`, whose entries `kind_of` looks up.
    pub(super) fn enter(&self, folder: &Path, kind_of: impl Fn(&str) -> Option<Kind>) -> Self {
        let is_repository = kind_of(".git").is_some();
        let mut inner =
            if is_repository { Self { in_git: true, ..Self::new(folder, self.honours_ignores) } } else { self.clone() };
        if PLUGIN_MARKERS.iter().any(|marker| kind_of(marker).is_some()) {
            inner.plugin = Some(folder.into());
        }
        // A skill at the root does not make every other skill of the repository a nested one.
        if kind_of(SKILL_FILE).is_some() && !is_repository {
            inner.skills = [Some(folder.into()), inner.skills[0].take()];
        }
        // Like git, never follow a linked `.gitignore`: it could be a device that has no end.
        if inner.honours_ignores && kind_of(".gitignore") == Some(Kind::File) {
            let mut builder = GitignoreBuilder::new(folder);
            // Git skips a malformed pattern too. That only ever makes more files be checked.
            let bytes = fs::read(folder.join(".gitignore")).unwrap_or_default();
            for line in String::from_utf8_lossy(&bytes).trim_start_matches(BOM).lines() {
                // To git, unlike the library, braces are only braces.
                let literal = line.replace("\\{", "{").replace("\\}", "}").replace('{', "\\{").replace('}', "\\}");
                _ = builder.add_line(None, &literal);
            }
            if let Some(file) = builder.build().ok().filter(|file| !file.is_empty()) {
                inner.ignores = Some(Arc::new(Ignores { file, outer: inner.ignores.take() }));
            }
        }
        inner
    }

    pub(super) fn ignores(&self, path: &Path, is_folder: bool) -> bool {
        let innermost_first = std::iter::successors(self.ignores.as_deref(), |ignores| ignores.outer.as_deref());
        innermost_first
            .map(|ignores| ignores.file.matched(path, is_folder))
            .find(|found| !found.is_none())
            .is_some_and(|found| matches!(found, Match::Ignore(_)))
    }
}

/// Contexts of folders that no walk has passed through.
pub(super) struct Contexts<'a> {
    cwd: &'a Path,
    honours_ignores: bool,
    known: HashMap<PathBuf, Context>,
}

impl<'a> Contexts<'a> {
    pub(super) fn new(cwd: &'a Path, no_ignore: bool) -> Self {
        Self { cwd, honours_ignores: !no_ignore, known: HashMap::new() }
    }

    /// The context inside `folder`.
    pub(super) fn of(&mut self, folder: &Path) -> Context {
        let unknown: Vec<_> = folder.ancestors().take_while(|above| !self.known.contains_key(*above)).collect();
        for &folder in unknown.iter().rev() {
            let outer = folder.parent().and_then(|parent| self.known.get(parent)).cloned();
            let mut outer = outer.unwrap_or_else(|| Context::new(folder, self.honours_ignores));
            if !outer.in_git {
                // Outside a repository, ignore files above the scanned folder are somebody else's.
                outer.ignores = None;
                outer.root = super::root_for(folder, self.cwd).into();
                outer.boundary = folder.into();
            }
            let kind_of =
                |name: &str| fs::symlink_metadata(folder.join(name)).ok().map(|metadata| metadata.file_type().into());
            self.known.insert(folder.to_owned(), outer.enter(folder, kind_of));
        }
        self.known[folder].clone()
    }
}
