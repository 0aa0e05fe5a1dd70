//! What a folder inherits from the ones above it.

use std::path::Path;
use std::sync::Arc;

use super::ignores::Ignores;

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
    /// The folders that have a `.gitattributes`, from the root down to this one.
    pub with_attributes: Arc<[Arc<Path>]>,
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
            with_attributes: Arc::default(),
        }
    }
}
