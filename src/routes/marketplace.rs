//! The route of a user who adds the repository as a marketplace, and installs every plugin in it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::delivery::Delivery;
use super::files::Found;
use super::manifest::{Manifest, opening};
use super::paths::written;
use super::plugin::{Entry, Plugin};
use super::{CauseId, CauseKind, Extent, Standing};
use crate::discover::is_agent_manifest;
use crate::parse::json::Json;
use crate::targets::model::plugins::{PathStyle, PluginRoot, PluginSystem, Source, Use, WithoutMarketplace};
use crate::text::words::{code, quoted};

struct Marketplace<'m> {
    system: &'static PluginSystem,
    manifest: &'m Manifest,
    source_paths: PathStyle,
    /// The local plugins by the names that an entry might give them.
    by_name: Option<HashMap<String, PathBuf>>,
}

impl Delivery<'_, '_> {
    pub(super) fn install_marketplace(&mut self, system: &'static PluginSystem) {
        let root = &self.site.folder;
        let tree = self.snapshot.files.tree;
        let first = system.marketplaces.iter().find(|file| self.snapshot.files.file(root, file.path).is_some());
        // A bare `marketplace.json` may be another tool's. It matters only if it hides a real one.
        let is_real = |path: &str| is_agent_manifest(tree, root, path);
        let first = first.filter(|_| system.marketplaces.iter().any(|file| is_real(file.path)));
        let Some((file, manifest)) = first.and_then(|file| Some((file, self.snapshot.manifest(root, file.path)?)))
        else {
            return self.install_alone(system);
        };
        self.route.standing =
            if file.use_ == Use::Own && is_real(file.path) { Standing::Offered } else { Standing::Borrowed };
        self.route.out_of_reach = format!("no plugin in {} delivers it", code(file.path));
        let anchor = manifest.anchor("plugins", false);
        self.route.list = Some(anchor.clone());
        let entries = manifest.get("plugins").and_then(Json::as_list).unwrap_or_default();
        self.route.refusals = self.check_marketplace(system, &manifest, entries);
        let refusals = Vec::from_iter(self.route.refusals.first().copied());
        let source_paths = PathStyle {
            needs_dot: system.source_paths.needs_dot && file.use_ != Use::BorrowedLoosely,
            ..system.source_paths
        };
        let mut market = Marketplace { system, manifest: &manifest, source_paths, by_name: None };
        let names: HashSet<_> = entries.iter().filter_map(|entry| entry.text("name")).collect();
        let (mut seen, mut listed, mut has_unseen) = (HashSet::new(), BTreeSet::new(), false);
        for json in entries.iter().filter(|entry| entry.is_object()) {
            let mut obstacles = refusals.clone();
            let source = json.get("source").and_then(system.source);
            if matches!(source, Some(Source::Remote)) {
                has_unseen = true;
                continue;
            }
            obstacles.extend(self.check_keys(&manifest, json, system.entry_keys, Extent::Plugin));
            if !system.repeated_entry_is_fatal {
                obstacles.extend(self.check_entry_name(&manifest, json, &mut seen, Extent::Plugin));
            }
            let Some((folder, is_guess)) = self.find_plugin(&mut market, json, &mut obstacles) else { continue };
            if self.snapshot.is_of_interest(&folder.path, &manifest.file) {
                let entry = Entry { manifest: &manifest, json, names: &names, is_guess };
                self.install_plugin(system, Plugin { root: &folder.path, entry: Some(entry), obstacles });
            } else {
                has_unseen |= self.snapshot.focus.is_none();
            }
            listed.insert(folder.path);
        }
        if manifest.get("plugins").is_some_and(|plugins| plugins.as_list().is_some()) {
            self.note_unlisted_plugins(system, &anchor, &listed, &names);
        } else {
            // A marketplace that is past reading was meant to list them all.
            for plugin in self.local_plugins(system, &listed) {
                let folder = Arc::from(plugin.join("skills"));
                for (skill, _) in self.snapshot.skills_below(&folder) {
                    self.arrive(skill, &folder, None, None, refusals.clone());
                }
                listed.insert(plugin);
            }
        }
        self.snapshot.installed.extend(listed.into_iter().map(PathBuf::into_os_string));
        // A plugin that was not looked into may deliver any skill. Even a remote one may well be this repository.
        if has_unseen {
            self.route.list = None;
        }
    }

    /// The causes for which the whole marketplace is refused.
    fn check_marketplace(&mut self, system: &PluginSystem, manifest: &Manifest, entries: &[Json]) -> Vec<CauseId> {
        const ALL: Extent = Extent::Marketplace;
        let mut causes = self.check_syntax(manifest, system.takes_bom, ALL);
        let Some(root) = manifest.object() else { return causes };
        causes.extend(self.check_keys(manifest, root, system.marketplace_keys, ALL));
        if !system.takes_repeated_keys {
            causes.extend(self.check_repeats(manifest, root, system.marketplace_keys, ALL));
        }
        let owner = root.get("owner").map_or("", |owner| manifest.text(owner.span));
        if let Some((name, span)) = root.get("name").and_then(|name| Some((name.as_str()?, name.span)))
            && (system.is_reserved)(name, owner)
        {
            let problem = format!("The name {} is reserved", quoted(name));
            let help = "Choose one that starts with your own or your team's name.";
            causes.push(self.object(manifest.cause(CauseKind::Field, span, problem, help).about("name"), ALL));
        }
        let mut seen = HashSet::new();
        for entry in entries {
            if !entry.is_object() {
                let cause = manifest.cause(
                    CauseKind::Field,
                    entry.span,
                    "An entry must be an object",
                    "Give it a `name` and a `source`.",
                );
                let is_fatal = !system.fatal_entry_keys.is_empty();
                let cause = self.object(cause, if is_fatal { ALL } else { Extent::Plugin });
                causes.extend(is_fatal.then_some(cause));
                continue;
            }
            causes.extend(self.check_keys(manifest, entry, system.fatal_entry_keys, ALL));
            if !system.takes_repeated_keys {
                causes.extend(self.check_repeats(manifest, entry, system.fatal_entry_keys, ALL));
            }
            if system.repeated_entry_is_fatal {
                causes.extend(self.check_entry_name(manifest, entry, &mut seen, ALL));
            }
            if system.unread_source_is_fatal {
                causes.extend(self.check_source_form(system, manifest, entry, ALL));
            }
        }
        causes
    }

    fn check_entry_name<'j>(
        &mut self,
        manifest: &Manifest,
        entry: &'j Json,
        seen: &mut HashSet<&'j str>,
        extent: Extent,
    ) -> Option<CauseId> {
        let name = entry.get("name")?;
        if seen.insert(name.as_str()?) {
            return None;
        }
        let problem = format!("An earlier entry is called {} too", quoted(name.as_str()?));
        Some(self.object(
            manifest.cause(CauseKind::Field, name.span, problem, "Rename or remove one of them.").about("name"),
            extent,
        ))
    }

    fn check_source_form(
        &mut self,
        system: &PluginSystem,
        manifest: &Manifest,
        entry: &Json,
        extent: Extent,
    ) -> Option<CauseId> {
        let source = entry.get("source").filter(|source| (system.source)(source).is_none())?;
        let help = match source.text("path").filter(|_| source.get("url").is_none() && source.get("repo").is_none()) {
            Some(path) => format!("Write the path alone: {}.", code(&format!("\"source\": \"{path}\""))),
            None => "Write a path such as `\"./plugins/NAME\"`, or a `github`, `url` or `git-subdir` source.".into(),
        };
        let cause = manifest.cause(CauseKind::Field, opening(source), "This form of `source` is not understood", help);
        Some(self.object(cause.about("source"), extent))
    }

    /// The folder of an entry's plugin, and whether that is only a guess at what was meant.
    fn find_plugin(
        &mut self,
        market: &mut Marketplace<'_>,
        entry: &Json,
        obstacles: &mut Vec<CauseId>,
    ) -> Option<(Found, bool)> {
        let (system, manifest) = (market.system, market.manifest);
        let path = match entry.get("source").and_then(system.source) {
            Some(Source::Local(path)) => Some(path),
            _ => {
                if !system.unread_source_is_fatal {
                    obstacles.extend(self.check_source_form(system, manifest, entry, Extent::Plugin));
                }
                entry
                    .get("source.path")
                    .filter(|_| entry.get("source.url").is_none() && entry.get("source.repo").is_none())
            }
        };
        let Some((path, text)) = path.and_then(|path| Some((path, path.as_str()?))) else {
            return entry.get("source").is_none().then(|| Some((self.plugin_named(market, entry)?, true)))?;
        };
        let (root, files) = (&self.site.folder, self.snapshot.files.clone());
        let (mut base, mut style) = (root.to_path_buf(), market.source_paths);
        if let Some(setting) = manifest.get("metadata.pluginRoot") {
            let is_bare = !text.starts_with("./") && text != ".";
            let is_joined =
                system.plugin_root == PluginRoot::All || (system.plugin_root == PluginRoot::BareNames && is_bare);
            let parent = setting.as_str().and_then(|parent| files.folder(root, parent));
            let joined = parent.as_ref().and_then(|parent| files.folder(&parent.path, text));
            let alone = files.folder(root, text);
            let (used, other) =
                if is_joined { (joined, alone) } else { (alone.filter(|_| !(is_bare && style.needs_dot)), joined) };
            if let (None, Some(meant)) = (used, other) {
                let problem = "Agents differ on which `source` paths start from `pluginRoot`";
                let help =
                    format!("Remove it, and write each `source` in full, such as {}.", code(&written(&meant, root)));
                obstacles
                    .push(self.object(manifest.cause(CauseKind::Path, setting.span, problem, help), Extent::Plugin));
                return Some((meant, false));
            }
            if let Some(parent) = parent.filter(|_| is_joined) {
                (base, style.needs_dot) = (parent.path, false);
            }
        }
        let mut followed = self.snapshot.follow_path(manifest, path, &base, "marketplace", style);
        let Some(mut fault) = followed.fault else { return Some((followed.folder?, false)) };
        let is_guess = files.folder(&base, text).is_none();
        if let Some(named) = is_guess.then(|| self.plugin_named(market, entry)).flatten() {
            fault.help = format!("Did you mean {}?", code(&written(&named, &base)));
            followed.folder = Some(named);
        }
        obstacles.push(self.object(fault, Extent::Plugin));
        Some((followed.folder?, is_guess))
    }

    /// The local plugin whose folder or manifest has the entry's name.
    fn plugin_named(&mut self, market: &mut Marketplace<'_>, entry: &Json) -> Option<Found> {
        if market.by_name.is_none() {
            let plugins = BTreeSet::from([self.site.folder.join("plugins").join("any")]);
            let mut by_name = HashMap::new();
            for folder in self.local_plugins(market.system, &plugins) {
                by_name.extend(self.names_of(market.system, &folder).into_iter().map(|name| (name, folder.clone())));
            }
            market.by_name = Some(by_name);
        }
        market.by_name.as_ref()?.get(entry.text("name")?).map(|folder| Found::folder(folder))
    }

    /// For a repository without a marketplace.
    fn install_alone(&mut self, system: &'static PluginSystem) {
        let (root, tree) = (&self.site.folder, self.snapshot.files.tree);
        let is_read = |use_| !matches!(use_, Use::Validated | Use::IfStandard);
        let file = system.manifests.iter().find(|file| is_read(file.use_) && is_agent_manifest(tree, root, file.path));
        let mut obstacles = Vec::new();
        match (system.without_marketplace, file) {
            (WithoutMarketplace::Nothing, Some(file)) if file.use_ == Use::Own => {
                // An inner plugin is there for a marketplace in another repository.
                if let Some(manifest) = self.snapshot.manifest(root, file.path).filter(|_| self.site.is_main) {
                    let problem = "No marketplace lists this plugin, and it cannot be installed without one";
                    let help =
                        format!("Add {}, unless another repository's lists it.", code(system.marketplaces[0].path));
                    let cause = manifest.anchor("name", false).cause(CauseKind::UnlistedPlugin, problem, help);
                    obstacles.push(self.object(cause, Extent::Nothing));
                }
            }
            (WithoutMarketplace::Nothing, _) => {
                self.route.out_of_reach = "there is no marketplace".into();
                return;
            }
            (WithoutMarketplace::Plugin, None) => {
                self.route.out_of_reach = "there is no marketplace or `plugin.json`".into();
                return;
            }
            _ => {}
        }
        if file.is_some() {
            self.route.standing = Standing::Borrowed;
        }
        self.route.out_of_reach = "it is not among the skills of the plugin at the root".into();
        self.install_plugin(system, Plugin { root, entry: None, obstacles });
    }
}
