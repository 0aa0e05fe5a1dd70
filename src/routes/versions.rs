//! Versions of one plugin that disagree between its manifests.

use std::path::Path;

use super::delivery::Delivery;
use super::manifest::Manifest;
use super::plugin::Entry;
use super::{CauseKind, Extent};
use crate::discover::is_agent_manifest;
use crate::parse::json::Json;
use crate::text::words::quoted;

/// The first that has a version is the one that the others are held to.
const MANIFESTS: [&str; 7] = [
    ".claude-plugin/plugin.json",
    ".codex-plugin/plugin.json",
    ".github/plugin/plugin.json",
    ".plugin/plugin.json",
    "plugin.json",
    ".cursor-plugin/plugin.json",
    "gemini-extension.json",
];

impl Delivery<'_, '_> {
    pub(super) fn compare_versions(&mut self, root: &Path, entry: Option<Entry<'_>>) {
        let tree = self.snapshot.files.tree;
        let paths = MANIFESTS.iter().filter(|&&path| {
            let is_another_tools =
                || tree.listing(root).kind_of(path).is_some() && !is_agent_manifest(tree, root, path);
            path != "plugin.json" || !is_another_tools()
        });
        let mut manifests: Vec<_> = paths.filter_map(|path| self.snapshot.manifest(root, path)).collect();
        manifests.retain(|manifest| manifest.get("version").and_then(Json::as_str).is_some());
        let Some((first, others)) = manifests.split_first() else { return };
        for other in others {
            if let Some(json) = other.object() {
                self.compare_version(first, other, json);
            }
        }
        if let Some(entry) = entry.filter(|entry| !entry.is_guess) {
            self.compare_version(first, entry.manifest, entry.json);
        }
    }

    /// `json` is the root of `manifest`, or an entry in it.
    fn compare_version(&mut self, first: &Manifest, manifest: &Manifest, json: &Json) {
        let text = |key| first.get(key).and_then(Json::as_str);
        let Some((version, (written, expected))) = json.get("version").zip(json.text("version").zip(text("version")))
        else {
            return;
        };
        // What follows a `+` is build metadata, and no part of the version.
        let core = |version: &str| version.split('+').next().unwrap_or_default().to_owned();
        if core(written) == core(expected) || json.text("name") != text("name") {
            return;
        }
        let problem = format!(
            "The version is {} here, and {} in {}",
            quoted(written),
            quoted(expected),
            self.snapshot.show(&first.file)
        );
        let help = "Use one version in both. An entry needs none if the plugin's manifest has one.";
        self.object(manifest.cause(CauseKind::Version, version.span, problem, help), Extent::Nothing);
    }
}
