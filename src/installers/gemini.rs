//! Gemini CLI: `gemini extensions install`, which takes the repository as one extension.

use super::fault::{Anchor, Scope};
use super::installer::{Installer, ManifestPath};
use super::keys::{check_keys, check_plain_json};
use super::parts::{Depth, Parts};
use super::paths::PathStyle;
use super::plugin::{self, PluginFolder};
use super::resolver::Resolver;
use super::route::{EntryPoint, PartKind, Support};
use super::schema::{Key, Shape, is_spelt_with};
use super::search::Request;
use super::skill_list::search_plugin;
use crate::parse::json::Json;
use crate::targets::gemini::SEARCH;
use crate::targets::model::Search;

const MANIFEST: &str = "gemini-extension.json";
/// Gemini CLI's copy of a symlink points into the clone, which it then deletes.
const INSTALLED: Search = Search { linked_folders: false, linked_files: false, ..SEARCH };

pub(super) struct Gemini;

impl Installer for Gemini {
    fn manifests(&self) -> &'static [ManifestPath] {
        const { &[ManifestPath::own(MANIFEST)] }
    }

    fn install(&self, resolver: &mut Resolver<'_>) {
        let root = resolver.root();
        let Some(manifest) = resolver.manifest(&root, MANIFEST) else {
            resolver.route.entry_point = EntryPoint::Missing(MANIFEST);
            return;
        };
        resolver.route.support = Support::Offered;
        resolver.route.entry_point = EntryPoint::Extension(manifest.clone());

        let mut blocked_by = check_plain_json(&mut resolver.route, &manifest, Scope::Extension);
        if let Some(top) = manifest.object() {
            blocked_by.extend(check_keys(&mut resolver.route, &manifest, top, KEYS, Scope::Extension));
        }
        let mut parts = Parts::new(&root, Depth::Flat, PathStyle::ANY);
        parts.add_usual(resolver, PartKind::Subagent);
        parts.add_usual(resolver, PartKind::Hooks);
        if let Some(servers) = manifest.get("mcpServers").filter(|servers| servers.is_object()) {
            parts.add_declared(resolver, PartKind::McpServers, &manifest, servers);
        }

        let anchor = Some(Anchor { file: manifest.file.clone(), span: manifest.key_span("name"), takes_list: false });
        let folder = PluginFolder {
            manifest: Some(manifest),
            is_offered: true,
            parts: parts.finish(),
            blocked_by,
            ..PluginFolder::new(&root)
        };
        let request = folder.install(resolver, None, folder.text("name"), INSTALLED);
        plugin::current(resolver).anchor.clone_from(&anchor);
        // An extension's skills have no prefix.
        search_plugin(resolver, &root, &Request { prefix: None, anchor, ..request }, &[], false);
    }
}

const KEYS: &[Key] = &[
    Key::new("name", Shape::name("must be letters, digits and `-`", |json| is_spelt_with(json, "-"))).required(),
    Key::new("version", Shape::new("must not be empty", is_filled).instead(|_| Some("\"1.0.0\"".into()))).required(),
];

fn is_filled(json: &Json) -> bool {
    !json.is_null() && !json.is_false() && json.as_str() != Some("")
}
