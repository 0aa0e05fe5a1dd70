//! Where a skill is, and which targets that implies.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::context::Context;
use super::listing::SKILL_FILE;
use crate::targets::{Target, Targets};
use crate::text::paths::{ancestors, parent};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Entry {
    Skill,
    /// `NAME.md`, directly in an agent's skills folder.
    Flat,
    Dangling,
    LeavesRoot,
    /// A FIFO, a device or a socket.
    Special,
    /// A file that is not meant as a skill, such as a manifest.
    Other,
}

#[derive(Clone)]
pub(crate) struct Location {
    /// Absolute, and free of links unless it cannot be followed.
    pub file: Arc<Path>,
    pub entry: Entry,
    pub root: Arc<Path>,
    pub in_git: bool,
    /// The folder of the skill that this one is inside.
    pub outer_skill: Option<Arc<Path>>,
    /// Every path by which a target may reach it. The first is in its own folder.
    pub places: Vec<Place>,
}

#[derive(Clone)]
pub(crate) struct Place {
    pub path: Arc<Path>,
    pub is_linked_file: bool,
    pub home: Option<SkillsFolder>,
    /// The nearest plugin, marketplace or extension.
    pub plugin: Option<Arc<Path>>,
}

/// An agent's `.NAME/skills` folder.
#[derive(Clone)]
pub(crate) struct SkillsFolder {
    pub name: String,
    pub folder: PathBuf,
}

impl Location {
    pub(super) fn new(file: PathBuf, entry: Entry, context: &Context) -> Self {
        let file: Arc<Path> = file.into();
        let outer_skill = context.skills.iter().flatten().find(|&folder| Some(&**folder) != parent(&file)).cloned();
        let place = Place::new(file.clone(), context.in_git.then_some(&*context.root), context.plugin.clone());
        Self { file, entry, root: context.root.clone(), in_git: context.in_git, outer_skill, places: vec![place] }
    }

    /// A skill at `path` with nothing around it, for text that is not on disk.
    #[cfg(any(test, fuzzing))]
    pub(crate) fn detached(path: &Path) -> Self {
        Self::new(path.to_owned(), Entry::Skill, &Context::new(path.parent().unwrap_or(path)))
    }

    pub(crate) fn folder(&self) -> &Path {
        parent(&self.places[0].path).unwrap_or(&self.root)
    }

    pub(crate) fn folder_name(&self) -> Cow<'_, str> {
        self.folder().file_name().unwrap_or_default().to_string_lossy()
    }

    pub(crate) fn is_repository_root(&self) -> bool {
        self.in_git && self.folder().as_os_str() == self.root.as_os_str()
    }

    pub(crate) fn is_only_in_plugin(&self) -> bool {
        self.places.iter().all(|place| place.home.is_none()) && self.places.iter().any(|place| place.plugin.is_some())
    }

    /// The targets that own the agents' folders in which it lies. A folder that no target owns is held to `spec`.
    pub(crate) fn folder_owners(&self) -> Targets {
        let owners = |home: &SkillsFolder| Some(home.owners()).filter(|owners| !owners.is_empty());
        let homes = self.places.iter().filter_map(|place| place.home.as_ref());
        homes.map(|home| owners(home).unwrap_or(Target::Spec.into())).collect()
    }

    /// Whether some path to it ends in exactly `SKILL.md`.
    pub(crate) fn is_named_rightly(&self) -> bool {
        self.places.iter().any(|place| place.path.file_name().is_some_and(|name| name == SKILL_FILE))
    }
}

impl Place {
    /// Only folders inside `repository` count.
    pub(super) fn new(path: Arc<Path>, repository: Option<&Path>, plugin: Option<Arc<Path>>) -> Self {
        let home = ancestors(&path).skip(1).find_map(|folder| {
            let name = home_name(folder)?;
            let inside = repository
                .is_none_or(|root| folder.ancestors().nth(2).is_some_and(|project| project.starts_with(root)));
            inside.then(|| SkillsFolder { name: name.to_owned(), folder: folder.to_owned() })
        });
        Self { path, is_linked_file: false, home, plugin }
    }
}

impl SkillsFolder {
    /// The targets whose own folder this is.
    pub(crate) fn owners(&self) -> Targets {
        Targets::all().filter(|target| target.discovery.homes.contains(&self.name.as_str()))
    }

    pub(crate) fn readers(&self) -> Targets {
        Targets::all().filter(|target| target.discovery.project.iter().any(|root| root.home() == Some(&self.name)))
    }
}

/// The `NAME`, if `folder` is `.NAME/skills`.
pub(super) fn home_name(folder: &Path) -> Option<&str> {
    if !matches!(folder.as_os_str().as_encoded_bytes().last(), Some(b's' | b'l')) {
        return None;
    }
    let last = folder.file_name().filter(|&last| last == "skills" || last == "skill")?;
    let name = folder.parent()?.file_name()?.to_str()?.strip_prefix('.')?;
    // That is where a manifest lies, and no agent's folder.
    if name == "plugin" || name.ends_with("-plugin") {
        return None;
    }
    let is_read = |target: Target| {
        target.discovery.project.iter().any(|root| folder.ends_with(root.folder) && root.home() == Some(name))
    };
    (last == "skills" || Targets::all().iter().any(is_read)).then_some(name)
}

pub(crate) fn is_skill_file(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(SKILL_FILE))
}

pub(super) fn is_flat_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "md") && path.parent().and_then(home_name).is_some()
}
