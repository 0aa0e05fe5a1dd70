//! Which files a clone has: those that no `.gitignore` matches, and those that git tracks all the same.

use std::path::Path;
use std::sync::Arc;

use super::tree::{Tracked, Tree};
use crate::fs::Kind;
use crate::text::paths::{parent, relative};

impl Tree {
    /// Whether a `.gitignore` matches `path` or a folder above it. A PATH that the user named never is.
    pub(super) fn is_ignored(&self, path: &Path, is_folder: bool) -> bool {
        let Some(folder) = parent(path) else { return false };
        if let Some(context) = self.walked_context(folder) {
            return context.ignores.matches(path, is_folder);
        }
        let context = self.context(folder);
        context.ignores.matches(path, is_folder) || (*context.boundary != *folder && self.is_ignored(folder, true))
    }

    /// Whether a clone will have `path`, which exists and whose folder is free of links.
    ///
    /// A file that is neither tracked nor ignored counts, since it is about to be added.
    pub(crate) fn is_in_clone(&self, path: &Path) -> bool {
        let walked = parent(path).and_then(|folder| self.walked_context(folder));
        if walked.is_some_and(|context| context.ignores.is_empty())
            || !self.is_ignored(path, self.kind(path) == Some(Kind::Folder))
        {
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
        self.files().is_executable(file).or_else(|| {
            let root = self.files().repository_root(file)?;
            let Tracked::Those(index) = &*self.tracked(root) else { return None };
            index.is_executable(file)
        })
    }

    pub(super) fn tracked(&self, root: &Path) -> Arc<Tracked> {
        let ask = || match self.files().index(root) {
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
        self.known.indexes.get(root, || Arc::new(ask()))
    }
}
