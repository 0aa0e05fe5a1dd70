//! What a folder inherits from the ones above it.

use std::path::Path;
use std::sync::Arc;

use super::ignores::{Ignores, MAX_IGNORE_BYTES, TooLarge};
use super::{SKILL_FILE, Tree};
use crate::fs::Kind;
use crate::text::paths::relative;

#[derive(Clone)]
pub(super) struct Context {
    /// The repository's root or, outside one, the folder that paths are relative to.
    pub root: Arc<Path>,
    /// Links may not leave it.
    pub boundary: Arc<Path>,
    pub in_git: bool,
    /// The nearest plugin, marketplace or extension.
    pub plugin: Option<Arc<Path>>,
    /// The nearest folder, this one included, that has a SKILL.md, and the next one above that.
    pub skills: [Option<Arc<Path>>; 2],
    pub ignores: Ignores,
}

impl Context {
    pub(super) fn new(root: &Path) -> Self {
        let root: Arc<Path> = root.into();
        Self {
            boundary: root.clone(),
            root,
            in_git: false,
            plugin: None,
            skills: [None, None],
            ignores: Ignores::default(),
        }
    }

    /// The context inside `folder`, whose entries `kind_of` looks up.
    pub(super) fn enter(&self, tree: &Tree, folder: &Path, kind_of: impl Fn(&str) -> Option<Kind>) -> Self {
        let is_repository = kind_of(".git").is_some();
        let mut inner = if is_repository { Self { in_git: true, ..Self::new(folder) } } else { self.clone() };
        if super::markers::has_manifest_among(tree, folder, &kind_of) {
            inner.plugin = Some(folder.into());
        }
        // A skill at the root does not make every other skill of the repository a nested one.
        if kind_of(SKILL_FILE).is_some() && !is_repository {
            inner.skills = [Some(folder.into()), inner.skills[0].take()];
        }
        // Like git, never follow a linked `.gitignore`: it could be a device that has no end.
        if tree.honours_ignores() && kind_of(".gitignore") == Some(Kind::File) {
            match inner.ignores.with_file(tree.files(), folder) {
                Ok(ignores) => inner.ignores = ignores,
                Err(TooLarge) => tree.notice(format!(
                    "{} is over {} KiB, or too complex, so what it ignores is checked too",
                    relative(&folder.join(".gitignore"), &inner.root),
                    MAX_IGNORE_BYTES >> 10
                )),
            }
        }
        inner
    }
}
