//! What every agent gets from one version of the repository: the one on disk, or that one with edits.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;

use crate::installers::{EntryPoint, RouteKind};
use crate::repository::{Manifest, Tree};
use crate::routes::{Resolved, Skill, SkillId};
use crate::targets::Target;
use crate::text::words::slug;
use crate::workspace::Analysis;

/// Names a route into the repository's root.
pub(super) type RouteId = (Target, RouteKind);
/// A skill's SKILL.md. Unlike a `SkillId`, it is the same in every state.
pub(super) type SkillFile = Arc<Path>;

pub(super) struct State {
    pub analysis: Analysis,
    /// The folder that users open or install.
    pub root: Arc<Path>,
    boundary: Arc<Path>,
    ids: HashMap<SkillFile, SkillId>,
}

impl State {
    /// `folder` stands for the root if the analysis has no route.
    pub(super) fn new(analysis: Analysis, folder: &Path) -> Self {
        let main = analysis.routes.all().find(|route| route.root.is_main).map(|route| route.root.clone());
        let (root, boundary) = main.map_or((folder.into(), folder.into()), |main| (main.folder, main.boundary));
        let ids = analysis.routes.skills.iter().enumerate().map(|(id, skill)| (skill.location.file.clone(), id));
        Self { ids: ids.collect(), root, boundary, analysis }
    }

    pub(super) fn tree(&self) -> &Tree {
        self.analysis.tree()
    }

    /// The routes into the root, whether or not the repository has anything that they read.
    pub(super) fn routes(&self) -> impl Iterator<Item = Resolved<'_>> {
        self.analysis.routes.all().filter(|route| route.root.folder == self.root)
    }

    pub(super) fn route(&self, id: RouteId) -> Option<Resolved<'_>> {
        self.routes().find(|route| (route.target, route.kind) == id)
    }

    /// The skills that count as published by their place or by a manifest.
    pub(super) fn published(&self) -> impl Iterator<Item = &SkillFile> {
        self.analysis.routes.installs.published.iter().map(|file| &file.0)
    }

    pub(super) fn is_published(&self, file: &Path) -> bool {
        self.analysis.routes.installs.published.contains(file.as_os_str())
    }

    pub(super) fn id(&self, file: &Path) -> Option<SkillId> {
        self.ids.get(file).copied()
    }

    pub(super) fn skill(&self, file: &Path) -> Option<&Skill> {
        Some(&self.analysis.routes.skills[self.id(file)?])
    }

    pub(super) fn is_delivered(&self, route: Resolved<'_>, file: &Path) -> bool {
        route.exists() && self.id(file).is_some_and(|id| route.status(id).is_delivered())
    }

    /// The JSON file that a clone has at `path` in `folder`.
    pub(super) fn manifest(&self, folder: &Path, path: &str) -> Option<Arc<Manifest>> {
        self.tree().manifest(&self.boundary, folder, path)
    }

    /// The real path of the folder at `path` in `folder`.
    pub(super) fn folder(&self, folder: &Path, path: &str) -> Option<Arc<Path>> {
        let found = self.tree().portable(&self.boundary, folder, path)?;
        (found.kind == crate::fs::Kind::Folder).then(|| found.path.into())
    }
}

/// The marketplace that the route starts from.
pub(super) fn marketplace_of(route: Resolved<'_>) -> Option<&Arc<Manifest>> {
    match &route.route().entry_point {
        EntryPoint::Marketplace(manifest) => Some(manifest),
        _ => None,
    }
}

pub(super) fn folder_of(skill: &Path) -> &Path {
    skill.parent().unwrap_or(skill)
}

/// The index of the first of the route's plugins for each entry's name, as a slug.
pub(super) fn plugins_by_name(route: Resolved<'_>) -> HashMap<String, usize> {
    let plugins = route.plugins.iter().enumerate().rev();
    plugins.filter_map(|(index, plugin)| Some((slug(plugin.entry_name()?), index))).collect()
}
