//! What a manifest or an entry places in a plugin, beside skills, subagents and commands.

use std::path::Path;
use std::sync::Arc;

use super::keys::PLUGIN_KEYS;
use super::{dependencies, hooks, options, servers};
use crate::installers::configs::{Configs, Format};
use crate::installers::fault::{FaultId, PathFault, Scope};
use crate::installers::keys::{add_faults, check_keys};
use crate::installers::parts::Parts;
use crate::installers::paths::{self, Followed, PathStyle};
use crate::installers::resolver::Resolver;
use crate::installers::route::{PartKind, Route};
use crate::installers::schema::{Key, Shape};
use crate::parse::json::Json;
use crate::repository::Manifest;

const CONFIG_KEYS: [&str; 3] = ["hooks", "mcpServers", "lspServers"];
/// The parts that these name are looked for, and not read.
const OTHER_PATH_KEYS: [&str; 3] = ["workflows", "themes", "monitors"];
const ENTRY_HOOKS: Key = Key::new(
    "hooks",
    Shape::new("must be an object in a marketplace entry, where no hooks file is read", Json::is_object),
);

/// Which object Claude Code is reading.
#[derive(Clone, Copy)]
pub(super) enum Reading<'o> {
    Manifest,
    /// A root `plugin.json`, which must be valid and is then not used.
    OnlyValidated,
    /// `options` is the `userConfig` of the plugin's manifest.
    Entry {
        options: Option<&'o Json>,
    },
}

/// The faults in the keys that a manifest and an entry share. Each costs the plugin.
pub(super) fn check_shapes(route: &mut Route, manifest: &Manifest, holder: &Json) -> Vec<FaultId> {
    let mut faults = check_keys(route, manifest, holder, PLUGIN_KEYS, Scope::Plugin);
    if holder.get("dependencies").and_then(Json::as_list).is_some() {
        faults.extend(check_keys(route, manifest, holder, &[dependencies::KEY], Scope::Plugin));
    }
    faults.extend(add_faults(route, manifest, options::problems(holder), Scope::Plugin));
    faults
}

pub(super) fn places_any(holder: &Json) -> bool {
    CONFIG_KEYS.iter().chain(&OTHER_PATH_KEYS).any(|key| holder.get(key).is_some())
}

/// Adds the hooks and servers that `holder` places. A manifest's add to those in the usual files.
pub(super) fn add_configs(
    resolver: &mut Resolver<'_>,
    parts: &mut Parts<'_>,
    root: &Path,
    holder: Option<(&Arc<Manifest>, &Json)>,
    reading: Reading<'_>,
) {
    let mut configs = Configs::new(root);
    let (hooks, inherited) = match reading {
        Reading::Entry { options } => (&hooks::IN_ENTRY, options),
        Reading::Manifest | Reading::OnlyValidated => (&hooks::IN_PLUGIN, None),
    };
    configs.options = inherited.or(holder.and_then(|(_, holder)| holder.get("userConfig")));
    for format in [hooks, &servers::MCP, &servers::LSP] {
        if !matches!(reading, Reading::Entry { .. }) {
            configs.add_first(resolver, format, &[format.kind.usual_path()]);
        }
        let Some((manifest, holder)) = holder else { continue };
        for item in configs.value_in(resolver, format, (manifest, holder)).map_or(&[][..], Json::one_or_many) {
            // The key's shape already refuses an empty path.
            let refusal = (item.as_str() != Some("")).then(|| check_dot(resolver, root, manifest, item)).flatten();
            parts.refusals.extend(refusal);
            if refusal.is_none() && is_read(format, item, reading) {
                let style =
                    PathStyle { needs_dot: true, takes_parent_steps: format.kind == PartKind::Hooks, ..PathStyle::ANY };
                configs.add_placed(resolver, format, (manifest, item), style);
            }
        }
    }
    configs.add_to(parts);
    if let Some((manifest, holder)) = holder {
        check_other_keys(resolver, parts, root, (manifest, holder), reading);
    }
}

fn items<'j>(holder: &'j Json, key: &str) -> &'j [Json] {
    holder.get(key).map_or(&[], Json::one_or_many)
}

fn is_read(format: &Format, item: &Json, reading: Reading<'_>) -> bool {
    let is_file = item.as_str().is_some_and(|path| path.ends_with(".json"));
    match reading {
        Reading::Manifest => item.is_object() || is_file,
        Reading::OnlyValidated => item.is_object() && format.kind != PartKind::Hooks,
        Reading::Entry { .. } => item.is_object() || is_file && format.kind != PartKind::Hooks,
    }
}

fn check_other_keys(
    resolver: &mut Resolver<'_>,
    parts: &mut Parts<'_>,
    root: &Path,
    (manifest, holder): (&Arc<Manifest>, &Json),
    reading: Reading<'_>,
) {
    if matches!(reading, Reading::Entry { .. }) && !items(holder, "hooks").is_empty() {
        // An object in a list is taken for a matcher group.
        let holds_object = items(holder, "hooks").iter().any(Json::is_object);
        let faults = check_keys(
            &mut resolver.route,
            manifest,
            holder,
            &[ENTRY_HOOKS],
            if holds_object { Scope::Plugin } else { Scope::Part },
        );
        parts.refusals.extend(faults.into_iter().filter(|_| holds_object));
    }
    for item in OTHER_PATH_KEYS.iter().flat_map(|key| items(holder, key)) {
        let refusal = check_dot(resolver, root, manifest, item);
        parts.refusals.extend(refusal);
        if let Some(path) = item.as_str().filter(|_| refusal.is_none() && !matches!(reading, Reading::OnlyValidated))
            && let Some(problem) = paths::follow(resolver, root, path, PathStyle::ANY).problem(root, false, None)
        {
            resolver.route.add_fault(problem.at(&manifest.file, item.span), Scope::Part);
        }
    }
}

/// A path that does not start with `./` costs the plugin. Only a bundled server may be a URL.
fn check_dot(resolver: &mut Resolver<'_>, root: &Path, manifest: &Manifest, item: &Json) -> Option<FaultId> {
    let is_bundle_url = |path: &str| path.contains("://") && !path.ends_with(".json");
    let path = item.as_str().filter(|path| !path.starts_with("./") && !is_bundle_url(path))?;
    let followed = paths::follow(resolver, root, path, PathStyle::ANY);
    let problem =
        Followed { fault: followed.fault.or(Some(PathFault::NoDot)), ..followed }.problem(root, false, None)?;
    Some(resolver.route.add_fault(problem.at(&manifest.file, item.span), Scope::Plugin))
}
