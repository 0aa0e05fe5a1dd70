//! Where a plugin's skills are looked for: its `skills/` folder, and the `skills` of its manifest and its entry.
//!
//! Take a plugin with `skills/a`, `extra/b` and `"skills": "./extra"`. Claude Code searches both folders. Codex and
//! Copilot search `extra` alone, so for them `skills/` is searched behind the cause "`skills` replaces the folder".

use std::path::Path;

use super::delivery::{Delivery, Request};
use super::files::Found;
use super::manifest::{Anchor, Manifest};
use super::plugin::{Entry, PluginManifest};
use super::{CauseId, CauseKind, Extent};
use crate::discover::SKILL_FILE;
use crate::parse::json::Json;
use crate::targets::model::plugins::{BadPath, Lists, PluginSystem};

/// One `skills` value, as a target reads it.
pub(super) struct List {
    anchor: Anchor,
    items: Vec<Item>,
    /// Why none of it counts.
    void: Option<CauseId>,
    /// Whether it takes the place of `skills/`, where a list can.
    replaces: bool,
    /// Whether it picks from `skills/`.
    picks: bool,
    /// The first fault, if every path has one and none was meant to pick.
    dead_end: Option<CauseId>,
    /// The first fault that makes the target turn the plugin down.
    refusal: Option<CauseId>,
}

struct Item {
    folder: Option<Found>,
    fault: Option<CauseId>,
    is_malformed: bool,
    is_file: bool,
    /// It names `skills/`, as generated manifests do even for a plugin without skills.
    is_default: bool,
}

impl Delivery<'_, '_> {
    /// Returns whether any SKILL.md lies where it looked, or was meant to.
    pub(super) fn search_plugin(
        &mut self,
        system: &PluginSystem,
        root: &Path,
        own: &PluginManifest,
        entry: Option<Entry<'_>>,
        mut request: Request<'_>,
    ) -> bool {
        let own_list = self.own_list(system, root, own.used.as_deref());
        let entry_list = entry.and_then(|entry| self.read_list(system, root, entry.manifest, entry.json));
        let (own_list, entry_list) = (own_list.as_deref(), entry_list.as_ref());
        let is_shared_root = *root == *self.site.folder;
        let stands_alone = entry_list.filter(|list| {
            let exists = |item: &Item| item.fault.is_none();
            let is_root = |item: &Item| item.folder.as_ref().is_some_and(|folder| folder.path == root);
            is_shared_root && list.items.iter().any(exists) && !list.items.iter().any(is_root)
        });
        let (used, ignored) = match system.lists {
            _ if own.is_standard => ([None, None], [own_list, entry_list]),
            Lists::Add if stands_alone.is_some() => ([entry_list, None], [own_list, None]),
            Lists::Add => ([own_list, entry_list], [None, None]),
            Lists::ManifestOrEntry if own.used.is_none() => ([entry_list, None], [None, None]),
            Lists::ManifestOrEntry | Lists::ManifestOnly => ([own_list, None], [entry_list, None]),
        };
        let replacing = match system.lists {
            Lists::Add => stands_alone,
            _ => used[0].filter(|list| list.replaces),
        };
        for refusal in [own_list, entry_list].into_iter().flatten().filter_map(|list| list.refusal) {
            request = request.behind(refusal);
        }
        if let Some(list) = entry_list.filter(|_| system.lists == Lists::ManifestOnly) {
            for fault in
                list.items.iter().filter(|item| item.is_malformed || item.is_file).filter_map(|item| item.fault)
            {
                self.insist(fault, Extent::Plugin);
                request = request.behind(fault);
            }
        }

        let mut finds_skills = false;
        let default = self.snapshot.files.folder(root, "skills");
        if let Some(folder) = &default {
            let picking = used.into_iter().flatten().find(|list| list.picks);
            let left_off = picking.map(|list| self.left_off(list));
            let replaced = replacing.map(|list| self.replaced(list));
            finds_skills = self.search_folder(folder, &Request { left_off, ..request.behind(replaced) });
            if request.anchor.is_some() {
                self.note_strays(&folder.path);
            }
        }
        for list in used.into_iter().flatten() {
            let is_own = own_list.is_some_and(|own| std::ptr::eq(own, list));
            let extent = if replacing.is_some() { Extent::Skill } else { Extent::Path };
            finds_skills |= self.search_list(root, list, is_own, &request.behind(list.void), Some(extent));
        }
        for list in ignored.into_iter().flatten() {
            let is_own = own_list.is_some_and(|own| std::ptr::eq(own, list));
            let (problem, help) = match (own.is_standard, is_own) {
                (true, _) => {
                    ("Under the Agent Plugins schema, `skills` is not read", "Keep every skill directly in `skills/`.")
                }
                (false, true) => {
                    ("The entry's `skills` takes the place of this one", "List the skills in one of the two.")
                }
                (false, false) => (
                    "An entry's `skills` is not read by every agent",
                    "List the skills in the plugin's `plugin.json`, or keep them in its `skills/`.",
                ),
            };
            // All the entries of a marketplace have this one cause.
            let anchor = entry
                .filter(|_| !is_own && !own.is_standard)
                .map_or(list.anchor.clone(), |entry| entry.manifest.anchor("plugins", false));
            let cause = self.cause(anchor.cause(CauseKind::Undelivered, problem, help).about("ignored list"));
            finds_skills |= self.search_list(root, list, is_own, &request.behind(cause), None);
        }
        if let Some((manifest, fault)) = &own.broken
            && self.is_worth_doing("broken list", root, &request.obstacles)
            && let Some(list) = manifest.object().and_then(|json| self.read_list(system, root, manifest, json))
        {
            finds_skills |= self.search_list(root, &list, false, &request.behind(*fault), None);
        }
        let has_list = used.iter().any(Option::is_some);
        if system.takes_root_skill
            && !own.is_standard
            && default.is_none()
            && !has_list
            && self.snapshot.files.child(root, SKILL_FILE).is_some()
        {
            finds_skills |= self.search_folder(&Found::folder(root), &Request { expects_all: false, ..request });
        } else if !finds_skills && request.anchor.is_some() && self.is_worth_doing("misnamed", root, &[]) {
            self.note_misnamed(root);
        }
        finds_skills
    }

    fn search_folder(&mut self, folder: &Found, request: &Request<'_>) -> bool {
        self.search(folder, request);
        let depth = if request.expects_all { usize::MAX } else { request.search.depth };
        !self.snapshot.candidates(&folder.path, depth).is_empty()
    }

    /// `extent` is what a faulty path costs, if the list is read at all.
    fn search_list(
        &mut self,
        root: &Path,
        list: &List,
        is_own: bool,
        request: &Request<'_>,
        extent: Option<Extent>,
    ) -> bool {
        if is_own && !self.is_worth_doing("own list", root, &request.obstacles) {
            return true;
        }
        let mut finds_skills = false;
        for item in &list.items {
            let path_fault = item.fault.filter(|&fault| self.snapshot.causes.get(fault).kind == CauseKind::Path);
            if let Some((fault, extent)) = path_fault.zip(extent).filter(|_| !item.is_default) {
                // A path whose folder is plain to see counts by the skills that it costs.
                self.insist(fault, if item.folder.is_some() { Extent::Path } else { extent });
            }
            let Some(folder) = &item.folder else { continue };
            // The root holds much that is not meant as a skill.
            let expects_all = folder.path != root && extent.is_some();
            let search = if extent.is_some() {
                request.search
            } else {
                crate::targets::model::Search { depth: 1, ..request.search }
            };
            finds_skills |= self.search_folder(folder, &Request { expects_all, search, ..request.behind(item.fault) });
            if expects_all
                && self.is_worth_doing("misnamed", &folder.path, &[])
                && self.snapshot.files.child(&folder.path, SKILL_FILE).is_none()
                && !self.note_misnamed(&folder.path)
            {
                self.note_strays(&folder.path);
            }
        }
        finds_skills
    }

    fn left_off(&mut self, list: &List) -> CauseId {
        let problem = "`skills` leaves out some of the skills in `skills/`";
        self.cause(list.anchor.cause(
            CauseKind::UnlistedSkill,
            problem,
            "Add each skill that is meant to be installed.",
        ))
    }

    /// Why `skills/` is not searched.
    fn replaced(&mut self, list: &List) -> CauseId {
        if let Some(fault) = list.void.or(list.dead_end) {
            return fault;
        }
        if list.picks {
            return self.left_off(list);
        }
        let problem = "`skills` takes the place of the `skills/` folder, and does not add to it";
        let cause = list.anchor.cause(CauseKind::Undelivered, problem, "Add `\"./skills\"` to it.");
        self.cause(cause.about("replaces").deliberate_if(!list.anchor.takes_list))
    }

    /// The list in the plugin's manifest, which is read once however many entries share it.
    fn own_list(
        &mut self,
        system: &PluginSystem,
        root: &Path,
        manifest: Option<&Manifest>,
    ) -> Option<std::rc::Rc<List>> {
        if let Some(known) = self.lists.get(root.as_os_str()) {
            return Some(known.clone());
        }
        let list = self.read_list(system, root, manifest?, manifest?.object()?)?;
        Some(self.lists.entry(root.into()).or_insert(list.into()).clone())
    }

    /// For a manifest that must be valid, and is then ignored.
    pub(super) fn malformed_paths(
        &mut self,
        system: &PluginSystem,
        root: &Path,
        manifest: &Manifest,
    ) -> Option<CauseId> {
        self.read_list(system, root, manifest, manifest.object()?)?.refusal
    }

    /// `holder` is the manifest's root, or an entry.
    fn read_list(&mut self, system: &PluginSystem, root: &Path, manifest: &Manifest, holder: &Json) -> Option<List> {
        let member = holder.member("skills")?;
        let is_entry = manifest.object().is_none_or(|top| !std::ptr::eq(top, holder));
        let anchor = Anchor { file: manifest.file.clone(), span: member.key_span, takes_list: !is_entry };
        let mut list =
            List { anchor, items: Vec::new(), void: None, replaces: true, picks: false, dead_end: None, refusal: None };
        let mut value = &member.value;
        if system.bad_path == BadPath::VoidsList {
            if value.is_null() || value.as_str() == Some("") {
                return None;
            }
            if let Some(paths) = value.get("paths") {
                list.replaces = value.get("exclusive").is_some_and(|exclusive| !exclusive.is_false());
                value = paths;
            }
        }
        let paths = value.one_or_many();
        let is_mistyped = paths.iter().any(|path| path.as_str().is_none());
        if is_mistyped {
            let cause = manifest.cause(
                CauseKind::Field,
                member.value.span,
                "`skills` must be a path or a list of paths",
                "Correct the value, or remove the key.",
            );
            list.void = Some(self.cause(cause.about("skills")));
        }
        let default = root.join("skills");
        let mut counted = 0;
        for path in paths.iter().map(|path| path.get("path").unwrap_or(path)).filter(|path| path.as_str().is_some()) {
            let mut followed = self.snapshot.follow_path(manifest, path, root, "plugin", system.skill_paths);
            let is_root =
                followed.fault.is_none() && followed.folder.as_ref().is_some_and(|folder| folder.path == root);
            if is_root && system.bad_path == BadPath::Dropped {
                let problem = "Not every agent searches a plugin's root for skills";
                let cause =
                    manifest.cause(CauseKind::Undelivered, path.span, problem, "Move the skills into `skills/`.");
                let fault = Some(self.cause(cause));
                if let Some(folder) = &followed.folder {
                    list.items.push(Item {
                        folder: Some(folder.clone()),
                        fault,
                        is_malformed: false,
                        is_file: false,
                        is_default: false,
                    });
                }
                continue;
            }
            let fault = followed.fault.take().map(|fault| self.cause(fault));
            match fault.filter(|_| followed.is_malformed).map(|fault| (fault, system.bad_path)) {
                Some((fault, BadPath::RefusesPlugin)) => {
                    self.insist(fault, Extent::Plugin);
                    list.refusal.get_or_insert(fault);
                }
                Some((fault, BadPath::VoidsList)) => _ = list.void.get_or_insert(fault),
                Some((_, BadPath::Dropped)) => {}
                None => counted += 1,
            }
            let is_default = matches!(path.as_str(), Some("./skills" | "./skills/" | "skills" | "skills/"));
            list.picks |= followed
                .folder
                .as_ref()
                .is_some_and(|folder| folder.path.starts_with(&default) && folder.path != default);
            list.items.push(Item {
                folder: followed.folder,
                fault,
                is_malformed: followed.is_malformed,
                is_file: followed.is_file,
                is_default,
            });
        }
        if system.bad_path == BadPath::Dropped {
            list.replaces = counted > 0 && !is_mistyped;
        }
        if !list.picks && list.items.iter().all(|item| item.fault.is_some()) {
            list.dead_end = list.items.first().and_then(|item| item.fault);
        }
        Some(list)
    }
}
