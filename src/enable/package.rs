//! A plugin as its author meant it, whichever agent it was made for.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::state::{SkillFile, State, marketplace_of};
use crate::installers::{PartKind, Plugin};
use crate::parse::json::Json;
use crate::repository::Manifest;
use crate::routes::Resolved;
use crate::text::Span;

#[derive(Clone)]
pub(super) struct Package {
    /// The `X` of `install X@Y`.
    pub name: String,
    pub root: Arc<Path>,
    pub skills: BTreeSet<SkillFile>,
    pub manifest: Option<Arc<Manifest>>,
    pub entry: Option<(Arc<Manifest>, Span)>,
    /// The kinds of its other parts.
    pub parts: BTreeSet<PartKind>,
    /// Whether its entry's `source` leads nowhere, so that `root` is a guess.
    pub is_guess: bool,
    /// Whether it is made for the skills that lie in no plugin.
    pub is_new: bool,
}

impl Package {
    /// One that has no manifest and no entry yet.
    pub(super) fn bare(name: String, root: Arc<Path>, skills: BTreeSet<SkillFile>) -> Self {
        Self { name, root, skills, manifest: None, entry: None, parts: BTreeSet::new(), is_guess: false, is_new: false }
    }

    pub(super) fn is_bare(&self) -> bool {
        self.manifest.is_none() && self.entry.is_none() && !self.is_guess
    }

    pub(super) fn entry_json(&self) -> Option<&Json> {
        self.entry.as_ref().and_then(|(marketplace, span)| marketplace.value_at(*span))
    }

    pub(super) fn skills_folder(&self, state: &State) -> PathBuf {
        if self.is_new { &state.root } else { &self.root }.join("skills")
    }

    /// The value of `key` in the plugin's manifest or else in its entry, with the file that has it.
    pub(super) fn get(&self, key: &str) -> Option<(&Manifest, &Json)> {
        let in_manifest = self.manifest.as_deref().and_then(|manifest| Some((manifest, manifest.get(key)?)));
        in_manifest.or_else(|| Some((&*self.entry.as_ref()?.0, self.entry_json()?.get(key)?)))
    }

    pub(super) fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.1.as_str().filter(|text| !text.is_empty())
    }
}

/// The name that the plugin has without its entry.
pub(super) fn own_name<'p>(state: &State, plugin: &'p Plugin) -> Option<&'p str> {
    let in_manifest = plugin.manifest.as_ref().and_then(|manifest| manifest.text("name"));
    in_manifest.or_else(|| plugin.root.file_name()?.to_str().filter(|_| plugin.root != state.root))
}

pub(super) fn package_of(route: Resolved<'_>, plugin: &Plugin, name: &str) -> Package {
    Package {
        name: name.to_owned(),
        root: plugin.root.clone(),
        skills: BTreeSet::new(),
        manifest: plugin.manifest.clone(),
        entry: plugin.entry.clone(),
        parts: plugin.parts.iter().filter(|part| part.blocked_by.is_empty()).map(|part| part.kind).collect(),
        is_guess: plugin.entry.is_none() && marketplace_of(route).is_some(),
        is_new: false,
    }
}
