//! Where Copilot finds a plugin's hooks and servers. For each kind it reads one place, the first that exists.

use std::sync::Arc;

use super::{hooks, servers};
use crate::installers::configs::{Configs, Format, Placed};
use crate::installers::fault::{ConfigProblem, Scope};
use crate::installers::keys::{check_keys, opening};
use crate::installers::marketplace::Entry;
use crate::installers::parts::{Depth, Parts};
use crate::installers::paths::PathStyle;
use crate::installers::plugin::{self, PluginFolder};
use crate::installers::resolver::Resolver;
use crate::installers::route::PartKind;
use crate::installers::schema::{Key, Shape};
use crate::installers::standard;
use crate::parse::json::Json;
use crate::repository::Manifest;

const HOOKS_FILES: &[&str] = &["hooks.json", "hooks/hooks.json"];
const STANDARD_HOOKS_FILE: &str = "com.github.copilot/hooks/hooks.json";
const MCP_FILES: &[&str] = &[".mcp.json", ".github/mcp.json"];
const LSP_FILES: &[&str] = &["lsp.json", ".github/lsp.json", ".lsp.json"];

type Holder<'h> = (&'h Arc<Manifest>, &'h Json);

pub(super) fn add_configs(resolver: &mut Resolver<'_>, parts: &mut Parts<'_>, folder: &PluginFolder) {
    let mut configs = Configs::new(&folder.root);
    let holder = folder.manifest.as_ref().and_then(|manifest| Some((manifest, manifest.object()?)));
    if let Some((manifest, _)) = holder.filter(|_| folder.is_standard) {
        configs.add_standard(resolver, &servers::MCP, manifest, standard::MCP_FILE);
        configs.add_standard(resolver, &hooks::FORMAT, manifest, STANDARD_HOOKS_FILE);
    } else {
        for (format, files) in [(&hooks::FORMAT, HOOKS_FILES), (&servers::LSP, LSP_FILES)] {
            if !holder.is_some_and(|holder| add_placed(resolver, &mut configs, format, holder)) {
                configs.add_first(resolver, format, files);
            }
        }
        add_servers(resolver, &mut configs, holder);
    }
    configs.add_to(parts);
}

/// Whether a manifest has hooks or servers that no usual file stands in for.
pub(super) fn places_any(manifest: &Manifest) -> bool {
    let is_usual = |value: &Json, files: &[&str]| {
        value.as_str().is_some_and(|path| files.contains(&path.trim_start_matches("./")))
    };
    [("hooks", HOOKS_FILES), ("mcpServers", MCP_FILES)]
        .iter()
        .any(|(key, files)| manifest.get(key).is_some_and(|value| !is_usual(value, files)))
}

/// For MCP servers, the usual file wins over the manifest.
fn add_servers(resolver: &mut Resolver<'_>, configs: &mut Configs<'_>, holder: Option<Holder<'_>>) {
    let usual = configs.add_first(resolver, &servers::MCP, MCP_FILES);
    let Some((manifest, top)) = holder else { return };
    let Some(path) = usual else {
        add_placed(resolver, configs, &servers::MCP, (manifest, top));
        return;
    };
    let is_lost = |value: &&Json| {
        !value.is_empty()
            && !configs.is_redundant(resolver, &servers::MCP, value)
            && !value.as_str().is_some_and(|it| it.ends_with(path))
    };
    if let Some(value) = top.get("mcpServers").filter(is_lost) {
        let span = if value.as_str().is_some() { value.span } else { opening(value) };
        let problem = servers::MCP.problem(ConfigProblem::ReadsInstead { path });
        resolver.route.add_fault(problem.at(&manifest.file, span), Scope::Part);
    }
}

/// Of an entry's keys for parts, Copilot uses only `mcpServers`.
pub(super) fn add_entry_servers(resolver: &mut Resolver<'_>, folder: &PluginFolder, entry: &Entry<'_>) {
    if entry.json.get("mcpServers").is_none() || folder.parts.iter().any(|part| part.kind == PartKind::McpServers) {
        return;
    }
    let (mut configs, mut parts) = (Configs::new(&folder.root), Parts::new(&folder.root, Depth::Flat, PathStyle::ANY));
    add_placed(resolver, &mut configs, &servers::MCP, (&entry.marketplace.manifest, entry.json));
    parts.found.extend(folder.parts.iter().cloned());
    configs.add_to(&mut parts);
    plugin::current(resolver).parts = parts.finish();
}

/// Returns whether Copilot gets something from the manifest's key.
fn add_placed(
    resolver: &mut Resolver<'_>,
    configs: &mut Configs<'_>,
    format: &Format,
    (manifest, holder): Holder<'_>,
) -> bool {
    let key = Key::new(format.kind.key(), Shape::PATH_OR_OBJECT);
    let value = configs.value_in(resolver, format, (manifest, holder));
    let is_used = |value: &&Json| {
        value.as_str().is_some_and(|path| !path.is_empty()) || !configs.is_redundant(resolver, format, value)
    };
    let Some(value) = value.filter(is_used) else { return false };
    check_keys(&mut resolver.route, manifest, holder, &[key], Scope::Part).is_empty()
        && configs.add_placed(resolver, format, (manifest, value), PathStyle::ANY) == Placed::Read
}
