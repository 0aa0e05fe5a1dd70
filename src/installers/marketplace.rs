//! Opens a marketplace, and finds the folder of each entry's plugin.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::fault::{FaultId, PathFault, Problem, Scope};
use super::installer::{Installer, ManifestPath};
use super::keys::{check_keys, opening};
use super::paths::{self, PathStyle, written};
use super::resolver::Resolver;
use super::route::{EntryPoint, Route, Support};
use super::schema::Key;
use crate::fs::Kind;
use crate::parse::json::Json;
use crate::repository::{Found, Manifest, Tree, is_fixture};

pub(super) struct Marketplace {
    pub manifest: Arc<Manifest>,
    pub path: &'static str,
    plugin_manifests: &'static [ManifestPath],
    /// The local plugins, by the names that an entry might give them.
    plugins_by_name: OnceCell<HashMap<String, PathBuf>>,
}

/// What an agent makes of an entry's `source`.
#[derive(Clone, Copy)]
pub(super) enum Source<'m> {
    /// The string that holds the path.
    Local(&'m Json),
    Remote,
    /// The key is missing, or has a form that the agent does not know.
    Unknown,
}

/// An entry whose plugin lies in this repository.
pub(super) struct Entry<'m> {
    pub marketplace: &'m Marketplace,
    pub json: &'m Json,
    /// The plugin's folder.
    pub root: Arc<Path>,
    /// Whether the `source` leads nowhere, so that the entry may be about another plugin.
    pub is_guess: bool,
    /// The faults of the entry for which the agent refuses the plugin.
    pub blocked_by: Vec<FaultId>,
}

impl Marketplace {
    /// Reads the first of the agent's marketplaces that exists.
    pub(super) fn open(resolver: &mut Resolver<'_>, installer: &dyn Installer) -> Option<Self> {
        let (root, tree, places) = (resolver.root(), resolver.tree, installer.marketplaces());
        // A bare `marketplace.json` may be another tool's. It matters only if it hides a real one.
        let is_real = |place: &ManifestPath| tree.is_agent_manifest(&root, place.path);
        if !places.iter().any(is_real) {
            return None;
        }
        let (place, manifest) = places.iter().find_map(|place| Some((place, resolver.manifest(&root, place.path)?)))?;
        resolver.route.support = if place.is_own && is_real(place) { Support::Offered } else { Support::Borrowed };
        resolver.route.entry_point = EntryPoint::Marketplace(manifest.clone());
        Some(Self {
            manifest,
            path: place.path,
            plugin_manifests: installer.manifests(),
            plugins_by_name: OnceCell::new(),
        })
    }

    /// The entries that are objects. Each of the others is a fault that costs `scope`.
    pub(super) fn entries(&self, route: &mut Route, scope: Scope) -> Vec<&Json> {
        let items = self.manifest.get("plugins").and_then(Json::as_list).unwrap_or_default();
        for item in items.iter().filter(|item| !item.is_object()) {
            route.add_fault(Problem::EntryNotObject.at(&self.manifest.file, item.span), scope);
        }
        items.iter().filter(|item| item.is_object()).collect()
    }

    /// Refuses the marketplace if its name `is_reserved`.
    pub(super) fn check_name(&self, route: &mut Route, is_reserved: impl FnOnce(&str) -> bool) {
        if let Some(name) = self.manifest.get("name").filter(|name| name.as_str().is_some_and(is_reserved)) {
            route.add_fault(Problem::ReservedName.at(&self.manifest.file, name.span), Scope::Marketplace);
        }
    }

    /// Whether the repository belongs to this organisation on GitHub. Agents go by the URL that they clone, so the
    /// marketplace's `owner` counts only where git knows no remote.
    pub(super) fn belongs_to(&self, tree: &Tree, route: &Route, organisation: &str, vendor: &str) -> bool {
        let remotes = tree.remotes(&route.root.boundary);
        if remotes.is_empty() {
            let owner = self.manifest.text("owner.name").unwrap_or_default().to_ascii_lowercase();
            return owner.split([' ', ',']).next() == Some(vendor);
        }
        remotes.iter().any(|remote| remote.starts_with(&format!("github.com/{organisation}/")))
    }

    /// A fault if the entry's name is among the `earlier` ones, which it then joins.
    pub(super) fn check_unique<'m>(
        &self,
        route: &mut Route,
        entry: &'m Json,
        earlier: &mut HashSet<&'m str>,
        scope: Scope,
    ) -> Option<FaultId> {
        let name = entry.get("name")?;
        let is_repeat = !earlier.insert(name.as_str()?);
        is_repeat.then(|| route.add_fault(Problem::RepeatedEntry.at(&self.manifest.file, name.span), scope))
    }

    /// A fault if the entry has a `source` of a form that the agent does not know.
    pub(super) fn check_source(
        &self,
        route: &mut Route,
        entry: &Json,
        source: Source<'_>,
        scope: Scope,
    ) -> Option<FaultId> {
        let written = entry.get("source").filter(|_| matches!(source, Source::Unknown))?;
        Some(route.add_fault(Problem::UnknownSource.at(&self.manifest.file, opening(written)), scope))
    }

    /// The faults of a remote `source`. `kinds` has each kind that the agent knows, with the keys of the entry for it.
    pub(super) fn check_remote(
        &self,
        route: &mut Route,
        entry: &Json,
        kinds: &[(&str, &[Key])],
        scope: Scope,
    ) -> Vec<FaultId> {
        const KINDS_OF_ANY_AGENT: [&str; 6] = ["github", "url", "git-subdir", "npm", "archive", "command"];
        let (Some(source), Some(kind)) = (entry.get("source"), entry.text("source.source")) else { return Vec::new() };
        let problem = match kinds.iter().find(|(known, _)| *known == kind) {
            Some((_, keys)) => return check_keys(route, &self.manifest, entry, keys, scope),
            None if KINDS_OF_ANY_AGENT.contains(&kind) => Problem::ForeignSource,
            None => Problem::UnknownSource,
        };
        vec![route.add_fault(problem.at(&self.manifest.file, opening(source)), scope)]
    }

    /// Finds the entry's plugin. `None` if it lies in another repository, or nowhere that can be told.
    ///
    /// `joins_plugin_root` says whether the agent starts a `source` with this text from `metadata.pluginRoot`.
    pub(super) fn locate<'m>(
        &'m self,
        resolver: &mut Resolver<'_>,
        json: &'m Json,
        source: Source<'m>,
        style: PathStyle,
        joins_plugin_root: fn(&str) -> bool,
    ) -> Option<Entry<'m>> {
        let is_remote = json.get("source.url").is_some() || json.get("source.repo").is_some();
        let path = match source {
            Source::Local(path) => Some(path),
            Source::Remote | Source::Unknown => json.get("source.path").filter(|_| !is_remote),
        };
        let (folder, fault, is_guess) = match (source, path.and_then(|path| Some((path, path.as_str()?)))) {
            (Source::Local(_) | Source::Unknown, Some((path, text))) => {
                self.follow_source(resolver, json, path, style, joins_plugin_root(text))?
            }
            _ if json.get("source").is_none() => (self.plugin_named(resolver, json)?, None, true),
            _ => (own_folder(resolver, json.get("source")?)?, None, false),
        };
        resolver.route.listed.insert(folder.path.clone().into());
        // Git holds no empty folder, so an empty one is a submodule that is not checked out.
        resolver.tree.listing(&folder.path).iter().next()?;
        Some(Entry { marketplace: self, json, root: folder.path.into(), is_guess, blocked_by: Vec::from_iter(fault) })
    }

    /// The folder that a local `source` means, its fault, and whether the folder is only a guess.
    fn follow_source(
        &self,
        resolver: &mut Resolver<'_>,
        entry: &Json,
        path: &Json,
        mut style: PathStyle,
        is_joined: bool,
    ) -> Option<(Found, Option<FaultId>, bool)> {
        let (root, text) = (resolver.root(), path.as_str()?);
        let mut base = root.to_path_buf();
        if let Some(setting) = self.manifest.get("metadata.pluginRoot") {
            let parent = setting.as_str().and_then(|parent| resolver.folder(&root, parent));
            let joined = parent.as_ref().and_then(|parent| resolver.folder(&parent.path, text));
            let alone = resolver.folder(&root, text);
            let (used, other) =
                if is_joined { (joined, alone) } else { (alone.filter(|_| !style.lacks_dot(text)), joined) };
            if let (None, Some(meant)) = (used, other) {
                let problem = Problem::PluginRoot { is_joined, meant: written(&meant, &root) };
                let fault = resolver.route.add_fault(problem.at(&self.manifest.file, setting.span), Scope::Plugin);
                return Some((meant, Some(fault), false));
            }
            if let Some(parent) = parent.filter(|_| is_joined) {
                (base, style.needs_dot) = (parent.path, false);
            }
        }
        let mut followed = paths::follow_to_folder(resolver, &base, text, style);
        let mut is_guess = followed.fault.is_some() && resolver.folder(&base, text).is_none();
        if let Some(meant) = is_guess.then(|| from_own_folder(resolver.tree, &root, &self.manifest, text)).flatten() {
            (followed.found, is_guess) = (Some(meant), false);
        } else if is_guess && followed.fault != Some(PathFault::IsFile) {
            followed.found = self.plugin_named(resolver, entry).or(followed.found);
        }
        let problem = followed.problem(&base, true, None);
        let fault =
            problem.map(|problem| resolver.route.add_fault(problem.at(&self.manifest.file, path.span), Scope::Plugin));
        Some((followed.found?, fault, is_guess))
    }

    /// The local plugin whose folder or manifest has the entry's name.
    fn plugin_named(&self, resolver: &Resolver<'_>, entry: &Json) -> Option<Found> {
        let by_name = self.plugins_by_name.get_or_init(|| {
            let (root, tree) = (resolver.root(), resolver.tree);
            let in_usual_folder = resolver.folder(&root, "plugins").map(|folder| tree.subfolders(&folder.path));
            let mut by_name = HashMap::default();
            for folder in resolver.repository.plugin_folders.iter().chain(in_usual_folder.iter().flatten()) {
                let Some(below) = folder.strip_prefix(&root).ok().filter(|below| !is_fixture(below)) else { continue };
                let boundary = &resolver.route.root.boundary;
                let manifests =
                    self.plugin_manifests.iter().filter_map(|place| tree.manifest(boundary, folder, place.path));
                let names = manifests.filter_map(|manifest| Some(manifest.text("name")?.to_owned()));
                let folder_name = below.file_name().map(|name| name.to_string_lossy().into_owned());
                by_name.extend(names.chain(folder_name).map(|name| (name, folder.clone())));
            }
            by_name
        });
        by_name.get(entry.text("name")?).map(|folder| Found::folder(folder))
    }
}

/// The folder in `root` that a `source` such as `../kit` names, if it starts from the folder of the marketplace's file.
pub(crate) fn from_own_folder(tree: &Tree, root: &Path, marketplace: &Manifest, text: &str) -> Option<Found> {
    let found = tree.portable(root, marketplace.file.parent()?, text).filter(|_| text.starts_with(".."))?;
    // From `.agents/plugins`, one step up leads only into the agent's own folder.
    let is_hidden = found.path.strip_prefix(root).ok()?.to_string_lossy().starts_with('.');
    (found.kind == Kind::Folder && !is_hidden && tree.is_in_clone(&found.path)).then_some(found)
}

/// The plugin's folder, if a remote `source` points at this very repository.
fn own_folder(resolver: &Resolver<'_>, source: &Json) -> Option<Found> {
    let (url, boundary) = (source.text("repo").or(source.text("url"))?, &resolver.route.root.boundary);
    let folder = resolver.folder(boundary, source.text("path").unwrap_or_default())?;
    // A pinned commit or another branch may be laid out differently, unless this one has a plugin in that place too.
    let is_pinned =
        source.get("sha").is_some() || source.text("ref").is_some_and(|name| !["main", "master"].contains(&name));
    let is_plugin = || resolver.follow(&folder.path, "skills").is_some() && resolver.tree.has_manifest(&folder.path);
    (resolver.tree.is_own_address(boundary, url) && (!is_pinned || is_plugin())).then_some(folder)
}
