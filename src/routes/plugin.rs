//! Installs one plugin: chooses its manifest, and checks that against its entry.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::delivery::{Delivery, Request};
use super::manifest::{Anchor, Manifest, opening};
use super::obstacles::link_to_nowhere;
use super::{Cause, CauseId, CauseKind, Extent, Standing};
use crate::fs::Kind;
use crate::parse::json::Json;
use crate::targets::model::plugins::{BrokenManifest, Lists, PluginSystem, Prefix, Use};
use crate::text::Span;
use crate::text::words::{code, quoted};

/// A manifest can fail once for each item of a list, and every skill carries the plugin's obstacles.
const MAX_OBSTACLES: usize = 16;

pub(super) struct Plugin<'p> {
    pub root: &'p Path,
    pub entry: Option<Entry<'p>>,
    pub obstacles: Vec<CauseId>,
}

/// A plugin's entry in a marketplace.
#[derive(Clone, Copy)]
pub(super) struct Entry<'p> {
    pub manifest: &'p Manifest,
    pub json: &'p Json,
    /// Of all entries.
    pub names: &'p HashSet<&'p str>,
    /// Whether its `source` leads nowhere, so that it may be about another plugin.
    pub is_guess: bool,
}

/// What a target makes of a plugin's folder, whichever entry leads there.
#[derive(Default)]
pub(super) struct PluginManifest {
    pub used: Option<Rc<Manifest>>,
    pub is_standard: bool,
    /// One that was passed over for this cause.
    pub broken: Option<(Rc<Manifest>, CauseId)>,
    obstacles: Vec<CauseId>,
    commands: HashMap<OsString, PathBuf>,
}

impl Delivery<'_, '_> {
    pub(super) fn install_plugin(&mut self, system: &'static PluginSystem, plugin: Plugin<'_>) {
        let Plugin { root, entry, mut obstacles } = plugin;
        if self.snapshot.files.is_empty(root) {
            return;
        }
        let own = match self.plugins.get(root.as_os_str()) {
            Some(known) => known.clone(),
            None => {
                let own = Rc::new(self.read_plugin(system, root, entry));
                self.plugins.entry(root.into()).or_insert(own).clone()
            }
        };
        obstacles.extend(&own.obstacles);
        if let Some(entry) = entry.filter(|entry| !entry.is_guess) {
            obstacles.extend(self.check_entry(system, &own, entry));
            obstacles.extend(self.check_implied_name(system, root, &own, entry));
        }
        let mut seen = HashSet::new();
        obstacles.retain(|&cause| seen.insert(cause));
        obstacles.truncate(MAX_OBSTACLES);
        let anchor = match (&own.used, entry) {
            (Some(manifest), _) => Some(
                manifest.anchor(if manifest.get("skills").is_some() { "skills" } else { "name" }, !own.is_standard),
            ),
            (None, Some(entry)) => {
                let span = entry.json.get("source").map_or(opening(entry.json), |source| source.span);
                Some(Anchor { file: entry.manifest.file.clone(), span, takes_list: true })
            }
            (None, None) => None,
        };
        let standard = system.standard.as_ref().filter(|_| own.is_standard);
        let request = Request {
            obstacles,
            prefix: Some(prefix(system, root, &own, entry)),
            anchor: anchor.as_ref(),
            commands: system.keys_by_folder.then_some(&own.commands),
            ..Request::new(standard.map_or(system.search, |standard| standard.search))
        };
        let finds_skills = self.search_plugin(system, root, &own, entry, request.clone());
        self.note_held_skills(root, finds_skills, &request);
        self.compare_versions(root, entry);
    }

    fn read_plugin(&mut self, system: &PluginSystem, root: &Path, entry: Option<Entry<'_>>) -> PluginManifest {
        let mut own = PluginManifest::default();
        for file in system.manifests {
            let Some(found) = self.snapshot.files.follow(root, file.path) else { continue };
            let is_dropped = found.link.is_some() && !system.search.linked_files;
            if is_dropped || (file.use_ == Use::Validated && entry.is_none()) {
                continue;
            }
            let Some(manifest) = self.snapshot.manifest(root, file.path) else { continue };
            if file.use_ == Use::IfStandard && !(manifest.is_standard() && manifest.is_plain_json()) {
                continue;
            }
            let is_passed_over = system.broken_manifest == BrokenManifest::TriesNext && entry.is_some();
            let faults = self.check_syntax(
                &manifest,
                system.takes_bom,
                if is_passed_over { Extent::Manifest } else { Extent::Plugin },
            );
            let is_own = system.manifests.iter().any(|other| other.path == file.path && other.use_ == Use::Own);
            if is_own && self.route.standing != Standing::Absent {
                self.raise_standing(Standing::Offered);
            }
            if let Some(&fault) = faults.first().filter(|_| is_passed_over) {
                own.broken.get_or_insert((manifest, fault));
                continue;
            }
            own.obstacles = faults;
            let standard = system
                .standard
                .as_ref()
                .filter(|standard| manifest.is_standard() && (standard.anywhere || file.use_ == Use::IfStandard));
            if let Some(json) = manifest.object() {
                for keys in standard.map_or(&[system.manifest_keys][..], |standard| standard.keys) {
                    own.obstacles.extend(self.check_keys(&manifest, json, keys, Extent::Plugin));
                }
                if !system.takes_repeated_keys && standard.is_none() {
                    own.obstacles.extend(self.check_repeats(&manifest, json, system.manifest_keys, Extent::Plugin));
                }
            }
            if file.use_ == Use::Validated {
                own.obstacles.extend(self.malformed_paths(system, root, &manifest));
            } else {
                (own.is_standard, own.used) = (standard.is_some(), Some(manifest));
            }
            break;
        }
        if system.needs_sound_links && self.snapshot.holders.contains(root.as_os_str()) {
            own.obstacles.extend(self.unsound_links(root));
        }
        if let (Some(manifest), Some(entry), true) = (&own.used, entry, system.needs_dependencies) {
            own.obstacles.extend(self.missing_dependencies(manifest, entry));
        }
        if system.keys_by_folder {
            own.commands = self.commands(root, own.used.as_deref());
        }
        own.obstacles.truncate(MAX_OBSTACLES);
        own
    }

    /// What is wrong between an entry and the plugin's own manifest.
    fn check_entry(&mut self, system: &PluginSystem, own: &PluginManifest, entry: Entry<'_>) -> Vec<CauseId> {
        let Entry { manifest: market, json, .. } = entry;
        let field = |span, problem: String, help: String| market.cause(CauseKind::Field, span, problem, help);
        let mut causes = Vec::new();
        let Some(manifest) = &own.used else {
            if system.lists == Lists::ManifestOrEntry {
                if json.members().iter().all(|member| ["name", "source", "policy"].contains(&member.key.as_str())) {
                    let problem = "The plugin has no `plugin.json`, and its entry has nothing to stand in for one";
                    let help = "Add a `description` to the entry, or a manifest to the plugin.";
                    causes.push(self.object(
                        field(opening(json), problem.into(), help.into()).about("plugin.json"),
                        Extent::Plugin,
                    ));
                }
                causes.extend(self.check_keys(market, json, system.manifest_keys, Extent::Plugin));
            }
            return causes;
        };
        let own_name = manifest.get("name").and_then(Json::as_str);
        if let (Prefix::Both, Some(own_name), Some(name)) = (system.prefix, own_name, json.get("name"))
            && name.as_str() != Some(own_name)
            && own.obstacles.is_empty()
        {
            let problem = format!(
                "The name differs from {}, the one in {}",
                quoted(own_name),
                self.snapshot.show(&manifest.file)
            );
            causes.push(
                self.object(
                    field(name.span, problem, "Use one name in both files.".into()).about("name"),
                    Extent::Plugin,
                ),
            );
        }
        let listed =
            ["skills", "commands", "agents", "hooks", "outputStyles"].into_iter().find(|key| json.get(key).is_some());
        if let (Lists::Add, Some(strict), Some(key)) =
            (system.lists, json.get("strict").filter(|strict| strict.is_false()), listed)
        {
            let problem = format!(
                "With `\"strict\": false`, the entry's `{key}` conflicts with {}",
                self.snapshot.show(&manifest.file)
            );
            causes.push(self.object(
                field(strict.span, problem, format!("Remove `strict`, or the entry's `{key}`.")),
                Extent::Plugin,
            ));
        }
        causes
    }

    /// A manifest without a name goes by its folder's. The marketplace's own folder is called after the marketplace.
    fn check_implied_name(
        &mut self,
        system: &PluginSystem,
        root: &Path,
        own: &PluginManifest,
        entry: Entry<'_>,
    ) -> Option<CauseId> {
        let manifest = own.used.as_ref().filter(|_| system.prefix == Prefix::Both && own.obstacles.is_empty())?;
        let json = manifest.object().filter(|json| json.get("name").is_none())?;
        let implied = if *root == *self.site.folder {
            entry.manifest.get("name")?.as_str()?
        } else {
            root.file_name()?.to_str()?
        };
        let wanted = entry.json.text("name").filter(|&wanted| wanted != implied)?;
        let problem = format!("With no `name`, the plugin is called {}, and its entry is not", quoted(implied));
        let help = format!("Add {}.", code(&format!("\"name\": \"{wanted}\"")));
        let cause = manifest.cause(CauseKind::Field, opening(json), problem, help);
        Some(self.object(cause.about("name"), Extent::Plugin))
    }

    fn missing_dependencies(&mut self, manifest: &Manifest, entry: Entry<'_>) -> Vec<CauseId> {
        let mut causes = Vec::new();
        for item in manifest.get("dependencies").and_then(Json::as_list).unwrap_or_default() {
            let name = item
                .as_str()
                .or(item.text("name"))
                .filter(|name| !name.contains('@') && item.get("marketplace").is_none());
            if let Some(name) = name.filter(|name| !entry.names.contains(name)) {
                let problem = format!("The marketplace has no plugin {}, on which this one depends", quoted(name));
                let cause = manifest.cause(
                    CauseKind::Field,
                    item.span,
                    problem,
                    "Add an entry for it, or remove the dependency.",
                );
                causes.push(self.object(cause, Extent::Plugin));
            }
        }
        causes
    }

    /// The links in the plugin that cannot be copied. Only folders that the run has walked are looked at.
    fn unsound_links(&mut self, root: &Path) -> Vec<CauseId> {
        let files = self.snapshot.files.clone();
        let mut causes = Vec::new();
        for link in files.tree.links_below(root) {
            let cause = match files.link_target(&link) {
                Some((real, _)) if link.starts_with(&real) => {
                    let problem = "This link leads to a folder above itself, so copying the plugin has no end";
                    Cause::new(CauseKind::Undelivered, &link, problem, "Remove the link.").at(Span::default())
                }
                Some(_) => continue,
                None => link_to_nowhere(&link),
            };
            causes.push(self.object(cause, Extent::Plugin));
        }
        causes
    }

    /// The plugin's command files, by name.
    fn commands(&self, root: &Path, manifest: Option<&Manifest>) -> HashMap<OsString, PathBuf> {
        let files = &self.snapshot.files;
        let paths: HashSet<&str> = match manifest.and_then(|manifest| manifest.get("commands")) {
            Some(listed) => listed.one_or_many().iter().filter_map(Json::as_str).collect(),
            None => HashSet::from(["commands"]),
        };
        let places: HashMap<_, _> = paths
            .into_iter()
            .filter_map(|path| files.follow(root, path))
            .map(|found| (found.path, found.kind))
            .collect();
        let mut commands = Vec::new();
        for (path, kind) in places {
            if kind == Kind::Folder {
                commands.extend(files.tree.listing(&path).iter().map(|(name, _)| path.join(name)));
            } else {
                commands.push(path);
            }
        }
        commands
            .retain(|file| file.extension().is_some_and(|extension| extension == "md") && files.tree.is_in_clone(file));
        commands.sort();
        commands.into_iter().filter_map(|file| Some((file.file_stem()?.to_owned(), file))).collect()
    }
}

fn prefix(system: &PluginSystem, root: &Path, own: &PluginManifest, entry: Option<Entry<'_>>) -> Arc<str> {
    let text = |key| own.used.as_ref()?.get(key)?.as_str();
    let entry_name = entry.and_then(|entry| entry.json.text("name"));
    let name = match system.prefix {
        Prefix::Manifest => text("name").or(entry_name),
        Prefix::Entry => entry_name.or(text("name")),
        Prefix::Both if own.used.is_some() => text("name").or(text("version")).or(Some("local")),
        Prefix::Both => entry_name,
    };
    name.map_or_else(|| root.file_name().unwrap_or_default().to_string_lossy().into(), Arc::from)
}
