//! What a checkout has and a plain clone lacks: the contents of submodules, and of files in Git LFS.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use super::tree::Tree;
use crate::fs::Kind;
use crate::fs::git::is_lfs_pointer;
use crate::text::paths::{ancestors, is_within, normalize, parent};
use crate::text::{Span, lines};

/// A folder for which git records only another repository's commit.
pub(crate) struct Submodule {
    pub folder: Arc<Path>,
    /// Where `.gitmodules` has its path. Without that, nothing says where to fetch it from.
    pub declaration: Option<(PathBuf, Span)>,
}

impl Tree {
    /// The outermost submodule of the repository in `root` that is, or holds, the real folder `folder`.
    pub(crate) fn submodule_at(&self, root: &Path, folder: &Path) -> Option<Submodule> {
        // A folder with entries is in a submodule only if it belongs to another repository.
        if *self.context(folder).root == *root && self.listing(folder).iter().next().is_some() {
            return None;
        }
        let is_submodule = |folder: &&Path| {
            let listing = self.listing(folder);
            (listing.kind_of(".git").is_some() || listing.iter().next().is_none())
                && self.clone_facts.is_submodule.get(folder.as_os_str(), || self.files().is_submodule(folder))
        };
        let inside = ancestors(folder).take_while(|above| is_within(above, root) && !is_within(root, above));
        let folder = inside.filter(is_submodule).last()?;
        let declaration = self.declared_submodules(root).get(folder).map(|&span| (root.join(".gitmodules"), span));
        Some(Submodule { folder: folder.into(), declaration })
    }

    /// The folders that `.gitmodules` lists, each with the span of its path.
    pub(crate) fn declared_submodules(&self, root: &Path) -> Arc<HashMap<PathBuf, Span>> {
        self.clone_facts.declared.get(root.as_os_str(), || {
            let text = self.git_file(root, ".gitmodules");
            let settings = lines(&text).filter_map(|line| line.text.split_once('='));
            let paths = settings.filter(|(key, _)| key.trim() == "path").map(|(_, path)| path.trim().trim_matches('"'));
            Arc::new(paths.map(|path| (normalize(&root.join(path)), Span::of(&text, path))).collect())
        })
    }

    /// Whether git stores only a Git LFS pointer for a regular file whose path is free of links.
    pub(crate) fn is_in_lfs(&self, file: &Path) -> bool {
        parent(file).is_some_and(|folder| self.mentions_lfs(folder)) && self.files().is_in_lfs(file)
    }

    /// Whether the file has its own text here, and a pointer in git.
    pub(crate) fn is_checked_out_from_lfs(&self, file: &Path) -> bool {
        self.is_in_lfs(file) && !is_lfs_pointer(self.files().read_text(file, 1).unwrap_or_default().as_bytes())
    }

    /// Whether a file directly in `folder` may be in Git LFS. This saves reading each file of most repositories.
    pub(crate) fn mentions_lfs(&self, folder: &Path) -> bool {
        let context = self.context(folder);
        let mentions = |folder: &Path| {
            let read = || self.git_file(folder, ".gitattributes").contains("filter=lfs");
            self.clone_facts.mentions_lfs.get(folder.as_os_str(), read)
        };
        context.in_git && context.with_attributes.iter().any(|folder| mentions(folder))
    }

    /// Empty unless it is a regular file, since git follows no symlink to one of these.
    fn git_file(&self, folder: &Path, name: &str) -> String {
        let is_file = self.listing(folder).kind_of(name) == Some(Kind::File);
        is_file.then(|| self.files().read_text(&folder.join(name), 1).ok()).flatten().unwrap_or_default()
    }
}
