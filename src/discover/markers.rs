//! The files that make a folder a plugin, a marketplace or an extension, and links that are only text.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Location, Tree};
use crate::fs::{Contents, Kind};
use crate::parse::json::{self, Json};
use crate::text::paths::normalize;

const MAX_BYTES: u64 = 4 << 20;
/// These say so by their name alone.
const MARKERS: [&str; 4] = [".claude-plugin", ".codex-plugin", ".cursor-plugin", "gemini-extension.json"];
const MANIFESTS: [&str; 7] = [
    ".agents/plugins/marketplace.json",
    ".github/plugin/marketplace.json",
    ".github/plugin/plugin.json",
    ".plugin/marketplace.json",
    ".plugin/plugin.json",
    "marketplace.json",
    "plugin.json",
];

pub(crate) fn has_manifest(tree: &Tree, folder: &Path) -> bool {
    let listing = tree.listing(folder);
    has_manifest_among(tree, folder, |name| listing.kind_of(name))
}

/// `kind_of` looks up the entries of `folder`.
pub(super) fn has_manifest_among(tree: &Tree, folder: &Path, kind_of: impl Fn(&str) -> Option<Kind>) -> bool {
    let may_exist = |path: &str| kind_of(path.split('/').next().unwrap_or(path)).is_some();
    // The manifests in such a folder speak for the one above.
    let mut manifest_folders = MARKERS.iter().chain(&[".plugin", ".github/plugin", ".agents/plugins"]);
    let has_one = MARKERS.iter().any(|marker| kind_of(marker).is_some())
        || MANIFESTS.iter().any(|path| may_exist(path) && is_agent_manifest(tree, folder, path));
    has_one && !manifest_folders.any(|path| folder.ends_with(path))
}

/// Whether `folder` has a file at `path` that is meant for an agent. Other tools have a `plugin.json` too.
pub(crate) fn is_agent_manifest(tree: &Tree, folder: &Path, path: &str) -> bool {
    let files = tree.files();
    let file = folder.join(path);
    let Ok(kind @ (Kind::File | Kind::Link)) = files.kind(&file) else { return false };
    if path.contains('/') || MARKERS.contains(&path) || kind == Kind::Link {
        return true;
    }
    let bytes = match files.read(&file, MAX_BYTES) {
        Ok(Contents::Bytes(bytes)) => bytes,
        _ => Vec::new(),
    };
    let has = |text: &str| memchr::memmem::find(&bytes, text.as_bytes()).is_some();
    if path == "marketplace.json" {
        return has("\"plugins\"") && has("\"source\"");
    }
    has("agent-plugins.org") || has("\"skills\"") || files.kind(&folder.join("skills")).is_ok()
}

/// Marks the places in an agent's own folder that a manifest above them names.
pub(super) fn mark_shipped(tree: &Tree, locations: &mut [Location]) {
    let mut shipped: HashMap<Arc<Path>, HashSet<PathBuf>> = HashMap::new();
    for place in locations.iter_mut().flat_map(|location| &mut location.places) {
        let (Some(home), Some(plugin)) = (&place.home, &place.plugin) else { continue };
        let folders = shipped.entry(plugin.clone()).or_insert_with(|| skill_folders(tree, plugin));
        let mut in_home = place.path.ancestors().take_while(|folder| folder.starts_with(&home.folder));
        place.is_shipped = in_home.any(|folder| folders.contains(folder));
    }
}

/// The folders in which the manifests of `root` say that skills lie.
fn skill_folders(tree: &Tree, root: &Path) -> HashSet<PathBuf> {
    let mut folders = HashSet::from([root.join("skills")]);
    let own = [".claude-plugin/marketplace.json", ".claude-plugin/plugin.json", ".codex-plugin/plugin.json"];
    for file in own.iter().chain(&MANIFESTS).map(|path| root.join(path)) {
        if !tree.files().canonicalize(&file).is_ok_and(|real| real == file) {
            continue;
        }
        let text = tree.files().read_text(&file, MAX_BYTES >> 20).unwrap_or_default();
        // Few manifests name a hidden folder, and the others need no parsing.
        let Some(manifest) = ["\"./.", "\".a", "\".c", "\".g"]
            .iter()
            .any(|start| text.contains(start))
            .then(|| json::parse(&text).root)
            .flatten()
        else {
            continue;
        };
        for plugin in manifest.get("plugins").and_then(Json::as_list).unwrap_or(std::slice::from_ref(&manifest)) {
            let base = normalize(&root.join(plugin.text("source").or(plugin.text("source.path")).unwrap_or_default()));
            let listed = plugin.get("skills").map_or(&[][..], Json::one_or_many).iter().filter_map(Json::as_str);
            folders.extend(listed.chain(["skills", ""]).map(|path| normalize(&base.join(path))));
        }
    }
    folders
}

/// The folder that `file` names, if it is a link that git checked out as text, as it does on Windows by default.
pub(crate) fn link_as_text(tree: &Tree, file: &Path, boundary: &Path) -> Option<PathBuf> {
    const LONGEST_PATH: u64 = 1024;
    let Ok(Contents::Bytes(bytes)) = tree.files().read(file, LONGEST_PATH) else { return None };
    let target = str::from_utf8(&bytes).ok()?.trim();
    let path = normalize(&file.parent()?.join(target));
    if target.contains('\n') || !path.starts_with(boundary) {
        return None;
    }
    let (real, kind) = tree.files().resolve(&path).ok()?;
    (kind == Kind::Folder && real.starts_with(boundary) && !file.starts_with(&real)).then_some(real)
}
