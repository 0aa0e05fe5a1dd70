//! What each agent's file implements.

use super::project;
use super::resolver::Resolver;

/// A place where an agent looks for a manifest.
pub(crate) struct ManifestPath {
    pub path: &'static str,
    /// False for another agent's manifest, which this one borrows.
    pub is_own: bool,
}

impl ManifestPath {
    pub(super) const fn own(path: &'static str) -> Self {
        Self { path, is_own: true }
    }

    pub(super) const fn borrowed(path: &'static str) -> Self {
        Self { path, is_own: false }
    }
}

pub(crate) trait Installer: Sync {
    /// Where the agent looks for a marketplace. It reads the first that exists, and no other.
    fn marketplaces(&self) -> &'static [ManifestPath] {
        &[]
    }

    /// Where it looks for the manifest of a plugin or an extension.
    fn manifests(&self) -> &'static [ManifestPath] {
        &[]
    }

    /// Installs everything that the resolver's root offers.
    fn install(&self, resolver: &mut Resolver<'_>);

    /// Opens the resolver's root as a project.
    fn open_project(&self, resolver: &mut Resolver<'_>) {
        project::open(resolver, None);
    }
}
