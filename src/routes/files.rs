//! The repository as a clone has it. Nothing outside it is looked into.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::discover::Tree;
use crate::fs::{Kind, MAX_LINKS};
use crate::text::paths::normalize;

#[derive(Clone)]
pub(super) struct Files<'a> {
    pub tree: &'a Tree,
    pub boundary: Arc<Path>,
    /// If so, a link with an absolute path leads nowhere in a clone.
    pub in_git: bool,
}

/// Where a path leads.
#[derive(Clone)]
pub(super) struct Found {
    /// Free of links.
    pub path: PathBuf,
    pub kind: Kind,
    /// The first link on the way.
    pub link: Option<Arc<Path>>,
}

impl Found {
    pub(super) fn folder(path: &Path) -> Self {
        Self { path: path.to_owned(), kind: Kind::Folder, link: None }
    }
}

impl Files<'_> {
    /// The entry `name` of a real folder.
    pub(super) fn child(&self, folder: &Path, name: impl AsRef<OsStr>) -> Option<Found> {
        let name = name.as_ref();
        let kind = self.tree.listing(folder).kind_of(name).filter(|_| name != ".git")?;
        let path = folder.join(name);
        if kind != Kind::Link {
            return Some(Found { path, kind, link: None });
        }
        let (real, kind) = self.link_target(&path)?;
        Some(Found { path: real, kind, link: Some(path.into()) })
    }

    /// `None` if the link leads nowhere in a clone.
    pub(super) fn link_target(&self, link: &Path) -> Option<(PathBuf, Kind)> {
        let (real, kind) = self.tree.link(link).target.clone()?;
        let is_inside = real.strip_prefix(&self.boundary).is_ok_and(|rest| rest.iter().all(|part| part != ".git"));
        (is_inside && !self.is_outward(link)).then_some((real, kind))
    }

    /// Whether the path that `link` holds leads out of a clone, wherever it may lead here.
    pub(super) fn is_outward(&self, link: &Path) -> bool {
        let Some(target) = self.tree.link(link).text.clone() else { return false };
        let path = normalize(&link.parent().unwrap_or(link).join(&target));
        self.in_git && (target.has_root() || !path.starts_with(&self.boundary))
    }

    /// Follows `path`, whose segments are separated by `/`, from a real folder.
    pub(super) fn follow(&self, from: &Path, path: &str) -> Option<Found> {
        let (mut current, mut links) = (Found::folder(from), 0);
        for segment in path.split('/').filter(|segment| !matches!(*segment, "" | ".")) {
            if current.kind != Kind::Folder || links > MAX_LINKS {
                return None;
            }
            if segment != ".." {
                let next = self.child(&current.path, segment)?;
                links += usize::from(next.link.is_some());
                current = Found { link: current.link.or(next.link), ..next };
            } else if *current.path == *self.boundary || !current.path.pop() {
                return None;
            }
        }
        Some(current)
    }

    pub(super) fn folder(&self, from: &Path, path: &str) -> Option<Found> {
        self.follow(from, path).filter(|found| found.kind == Kind::Folder)
    }

    /// A regular file that a clone will have.
    pub(super) fn file(&self, from: &Path, path: &str) -> Option<Found> {
        self.follow(from, path).filter(|found| found.kind == Kind::File && self.tree.is_in_clone(&found.path))
    }

    /// The real folders in `folder`.
    pub(super) fn subfolders(&self, folder: &Path) -> Vec<PathBuf> {
        let listing = self.tree.listing(folder);
        let folders = listing.iter().filter(|&(name, kind)| kind == Kind::Folder && name != ".git");
        folders.map(|(name, _)| folder.join(name)).collect()
    }

    /// Git holds no empty folder, so this is a submodule that is not checked out.
    pub(super) fn is_empty(&self, folder: &Path) -> bool {
        self.tree.listing(folder).iter().next().is_none()
    }
}
