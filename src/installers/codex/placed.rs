//! Where Codex finds a plugin's hooks and MCP servers: in the place that the manifest names, or else in the usual file.

use std::path::Path;
use std::sync::Arc;

use super::{hooks, servers};
use crate::installers::configs::{Configs, Format, Placed};
use crate::installers::fault::Scope;
use crate::installers::keys::check_keys;
use crate::installers::parts::{Depth, Parts};
use crate::installers::paths::PathStyle;
use crate::installers::resolver::Resolver;
use crate::installers::route::{Part, PartKind};
use crate::installers::schema::{Key, Shape};
use crate::installers::standard;
use crate::parse::json::Json;
use crate::repository::Manifest;

const PATHS: PathStyle = PathStyle { needs_dot: true, takes_parent_steps: false, ..PathStyle::ANY };

const HOOKS: Shape = Shape::new("must be a path, an object, or a list of either", |json| {
    (Shape::PATHS.accepts)(json) || json.one_or_many().iter().all(Json::is_object)
});

/// `holder` is the manifest's root, or the entry that stands in for a manifest.
pub(super) fn read(
    resolver: &mut Resolver<'_>,
    root: &Path,
    holder: Option<(&Arc<Manifest>, &Json)>,
    is_standard: bool,
) -> Arc<[Part]> {
    let mut configs = Configs::new(root);
    if let Some((manifest, _)) = holder.filter(|_| is_standard) {
        configs.add_standard(resolver, &servers::STANDARD, manifest, standard::MCP_FILE);
    } else {
        for format in [&hooks::FORMAT, &servers::FORMAT] {
            if !holder.is_some_and(|holder| add_placed(resolver, &mut configs, format, holder)) {
                configs.add_first(resolver, format, &[format.kind.usual_path()]);
            }
        }
    }
    let mut parts = Parts::new(root, Depth::Flat, PATHS);
    configs.add_to(&mut parts);
    parts.finish()
}

/// Returns whether the manifest's key takes the place of the usual file. A value that Codex cannot use does not.
fn add_placed(
    resolver: &mut Resolver<'_>,
    configs: &mut Configs<'_>,
    format: &Format,
    (manifest, holder): (&Arc<Manifest>, &Json),
) -> bool {
    let key = Key::new(format.kind.key(), if format.kind == PartKind::Hooks { HOOKS } else { Shape::PATH_OR_OBJECT });
    let Some(value) = configs
        .value_in(resolver, format, (manifest, holder))
        .filter(|value| !configs.is_redundant(resolver, format, value))
    else {
        return false;
    };
    if !check_keys(&mut resolver.route, manifest, holder, &[key], Scope::Part).is_empty() {
        return false;
    }
    let placed: Vec<_> =
        value.one_or_many().iter().map(|item| configs.add_placed(resolver, format, (manifest, item), PATHS)).collect();
    placed.iter().any(|&placed| placed != Placed::Malformed)
}
