//! Gemini CLI: `gemini extensions install`, which takes the repository as one extension.

mod configs;

use std::path::Path;

use crate::fs::Kind;
use crate::installers::configs::Configs;
use crate::installers::fault::{Anchor, Problem, Scope};
use crate::installers::installer::{Installer, ManifestPath};
use crate::installers::keys::{check_keys, check_plain_json};
use crate::installers::parts::{Depth, Parts};
use crate::installers::paths::PathStyle;
use crate::installers::plugin::{self, PluginFolder};
use crate::installers::project;
use crate::installers::resolver::Resolver;
use crate::installers::route::{EntryPoint, PartKind, Support};
use crate::installers::schema::{Key, Shape, is_spelt_with};
use crate::installers::search::Request;
use crate::installers::skill_list::search_plugin;
use crate::parse::json::Json;
use crate::parse::toml_command::{self, CommandFault};
use crate::repository::Source;
use crate::targets::gemini::SEARCH;
use crate::targets::model::Search;
use crate::text::Span;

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
        let mut found = Configs::new(&root);
        found.add_first(resolver, &configs::HOOKS, &[PartKind::Hooks.usual_path()]);
        if let Some(servers) = manifest.get("mcpServers").filter(|servers| servers.is_object()) {
            found.add_placed(resolver, &configs::MCP, (&manifest, servers), PathStyle::ANY);
        }
        found.add_to(&mut parts);
        check_commands(resolver, &root, "commands");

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

    fn open_project(&self, resolver: &mut Resolver<'_>) {
        project::open(resolver, None);
        check_commands(resolver, &resolver.root(), ".gemini/commands");
    }
}

/// Each TOML file below the folder at `path` is a command, and a fault in one costs only that.
fn check_commands(resolver: &mut Resolver<'_>, root: &Path, path: &str) {
    let (tree, Some(folder)) = (resolver.tree, resolver.folder(root, path)) else { return };
    let is_wanted = |path: &Path, kind| {
        (kind == Kind::Folder || kind == Kind::File && path.extension().is_some_and(|it| it == "toml"))
            && tree.is_in_clone(path)
    };
    for file in tree.files_below(&folder.path, is_wanted) {
        let fault = match Source::read(tree.files(), &file).ok().filter(|source| source.source_error.is_none()) {
            Some(source) => toml_command::check(&source.text),
            None => Some((CommandFault::Unreadable, Span::default())),
        };
        if let Some((fault, span)) = fault {
            resolver.route.add_fault(Problem::TomlCommand(fault).at(&file, span), Scope::Part);
        }
    }
}

const KEYS: &[Key] = &[
    Key::new("name", Shape::name("must be letters, digits and `-`", |json| is_spelt_with(json, "-"))).required(),
    Key::new("version", Shape::new("must not be empty", is_filled).instead(|_| Some("\"1.0.0\"".into()))).required(),
];

fn is_filled(json: &Json) -> bool {
    !json.is_null() && !json.is_false() && json.as_str() != Some("")
}
