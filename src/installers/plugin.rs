//! The steps that all agents take to install a plugin.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;

use super::fault::{Anchor, FaultId, Problem};
use super::keys::opening;
use super::marketplace::Entry;
use super::resolver::Resolver;
use super::route::{MAX_BLOCKERS, Part, Plugin};
use super::search::Request;
use super::skill_list::{SkillList, search_plugin};
use crate::repository::Manifest;
use crate::targets::model::Search;

/// What an agent makes of a plugin's folder, whichever entry leads there. It is worked out once for each folder.
pub(super) struct PluginFolder {
    pub root: Arc<Path>,
    /// The manifest that the agent uses.
    pub manifest: Option<Arc<Manifest>>,
    /// Whether the folder has one of the agent's own manifests.
    pub is_offered: bool,
    /// Whether the agent reads the manifest by the Agent Plugins standard, under which only `skills/` is searched.
    pub is_standard: bool,
    pub skills: Option<SkillList>,
    pub parts: Arc<[Part]>,
    /// The faults for which the agent refuses the plugin.
    pub blocked_by: Vec<FaultId>,
}

impl PluginFolder {
    pub(super) fn new(root: &Arc<Path>) -> Self {
        Self {
            root: root.clone(),
            manifest: None,
            is_offered: false,
            is_standard: false,
            skills: None,
            parts: Arc::default(),
            blocked_by: Vec::new(),
        }
    }

    /// A string in the manifest.
    pub(super) fn text(&self, key: &str) -> Option<&str> {
        self.manifest.as_ref()?.text(key)
    }

    /// Adds the plugin to the route, and returns the request with which to search it. Without a `name`, it has its folder's.
    pub(super) fn install(
        &self,
        resolver: &mut Resolver<'_>,
        entry: Option<&Entry<'_>>,
        name: Option<&str>,
        search: Search,
    ) -> Request {
        let anchor = match (&self.manifest, entry) {
            (Some(manifest), _) => {
                let span = manifest.key_span(if manifest.get("skills").is_some() { "skills" } else { "name" });
                Some(Anchor { file: manifest.file.clone(), span, takes_list: !self.is_standard })
            }
            (None, Some(entry)) => {
                let span = entry.json.get("source").map_or(opening(entry.json), |source| source.span);
                Some(Anchor { file: entry.marketplace.manifest.file.clone(), span, takes_list: true })
            }
            (None, None) => None,
        };
        let name: Arc<str> =
            name.map_or_else(|| self.root.file_name().unwrap_or_default().to_string_lossy().into(), Arc::from);
        let mut seen = HashSet::default();
        let blockers =
            entry.iter().flat_map(|entry| &entry.blocked_by).chain(self.blocked_by.iter().take(MAX_BLOCKERS));
        resolver.route.plugins.push(Plugin {
            name: name.clone(),
            root: self.root.clone(),
            manifest: self.manifest.clone(),
            entry: entry
                .filter(|entry| !entry.is_guess)
                .map(|entry| (entry.marketplace.manifest.clone(), entry.json.span)),
            anchor: anchor.clone(),
            is_offered: self.is_offered,
            parts: self.parts.clone(),
            blocked_by: blockers.copied().filter(|&fault| seen.insert(fault)).collect(),
            has_skills: false,
            body_limit: None,
        });
        let plugin = Some(resolver.route.plugins.len() - 1);
        Request { plugin, prefix: Some(name), is_offered: self.is_offered, anchor, ..Request::new(search) }
    }
}

/// The plugin that `install` added last.
pub(super) fn current<'r>(resolver: &'r mut Resolver<'_>) -> &'r mut Plugin {
    resolver.route.plugins.last_mut().expect("a plugin is being installed")
}

/// Under the Agent Plugins standard only `skills/` is searched, whatever the manifest or the entry lists.
pub(super) fn search_standard(
    resolver: &mut Resolver<'_>,
    folder: &PluginFolder,
    request: &Request,
    entry_list: Option<&SkillList>,
) {
    search_plugin(resolver, &folder.root, request, &[], false);
    for list in folder.skills.iter().chain(entry_list) {
        let fault = resolver.route.add_blocker(list.anchor.fault(Problem::ListUnderStandard));
        list.search_ignored(resolver, &folder.root, request, fault);
    }
}

/// Finds what an entry's `skills` would deliver, for an agent that ignores it. All entries of a marketplace share this fault.
pub(super) fn search_ignored_entry_list(
    resolver: &mut Resolver<'_>,
    request: &Request,
    listed: Option<(&Entry<'_>, &SkillList)>,
) {
    let Some((entry, list)) = listed else { return };
    let marketplace = &entry.marketplace.manifest;
    let fault =
        resolver.route.add_blocker(Problem::EntryListIgnored.at(&marketplace.file, marketplace.key_span("plugins")));
    list.search_ignored(resolver, &entry.root, request, fault);
}
