//! A repository's own conventions for plugin manifests and marketplace entries.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;

use crate::installers::EntryPoint;
use crate::parse::json::{Json, Value};
use crate::policy::Conventions;
use crate::repository::Manifest;
use crate::rules::model::*;
use crate::text::words::{code, list, quoted};

pub(super) const RULES: &[Rule] = &[Rule {
    id: "manifest-convention",
    level: DefaultLevel::Error,
    summary: "A plugin's manifest or a marketplace entry lacks a key, or has a value, against what your config requires.",
    explanation: "`[house.plugin]` is for each `plugin.json` that an agent reads, and `[house.entry]` for each entry of a \
        marketplace. Both take `required-keys`, `patterns` and `allowed-values`, as `[house]` does for frontmatter. A plugin \
        without a manifest is judged by its entry.",
    basis: basis::CONFIG,
    example: Example::tree(
        ".claude-plugin/plugin.json = {\"name\": \"kit\"}\nskills/demo/SKILL.md",
        ".claude-plugin/plugin.json = {\"name\": \"kit\", \"license\": \"MIT\"}\nskills/demo/SKILL.md",
    )
    .config("[house.plugin]\nrequired-keys = [\"license\"]"),
    check: Check::Project(check),
}];

/// The objects of one file that conventions apply to.
struct Holders<'p> {
    manifest: &'p Manifest,
    /// The file's root, or the entries that stand in for a manifest. Each is filed under its offset.
    plugins: BTreeMap<usize, &'p Json>,
    entries: &'p [Json],
}

fn check(project: &Project<'_>) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for (file, Holders { manifest, plugins, entries }) in holders(project) {
        // A syntax error has its own finding, and may hide keys.
        if !project.is_scanned(file) || manifest.document.as_ref().is_none_or(|document| document.error.is_some()) {
            continue;
        }
        let policy = (project.policy_for)(file);
        let plugins = plugins.into_values().map(|object| (object, &policy.house.plugin, "plugin"));
        let entries = entries.iter().filter(|it| it.is_object()).map(|object| (object, &policy.house.entry, "entry"));
        for (object, conventions, noun) in plugins.chain(entries) {
            diagnostics.extend(breaches(manifest, object, conventions, noun));
        }
    }
    diagnostics
}

fn holders<'p>(project: &Project<'p>) -> BTreeMap<&'p Arc<Path>, Holders<'p>> {
    fn of<'m, 'p>(all: &'m mut BTreeMap<&'p Arc<Path>, Holders<'p>>, manifest: &'p Manifest) -> &'m mut Holders<'p> {
        all.entry(&manifest.file).or_insert(Holders { manifest, plugins: BTreeMap::new(), entries: &[] })
    }
    // An extension's manifest has no keys for an author, a licence and the like.
    let routes = project.routes.existing().map(|route| route.route());
    let routes = routes.filter(|route| !matches!(route.entry_point, EntryPoint::Extension(_)));
    let plugins = routes.clone().flat_map(|route| &route.plugins);
    let with_manifest: HashSet<_> = plugins.clone().filter(|it| it.manifest.is_some()).map(|it| &it.root).collect();

    let mut all = BTreeMap::new();
    for plugin in plugins {
        let (manifest, object) = match (&plugin.manifest, &plugin.entry) {
            (Some(manifest), _) => (manifest, manifest.object()),
            (None, Some((marketplace, _))) if !with_manifest.contains(&plugin.root) => {
                (marketplace, plugin.entry_json())
            }
            _ => continue,
        };
        of(&mut all, manifest).plugins.extend(object.map(|object| (object.span.start, object)));
    }
    for route in routes {
        if let EntryPoint::Marketplace(marketplace) = &route.entry_point {
            of(&mut all, marketplace).entries = marketplace.get("plugins").and_then(Json::as_list).unwrap_or_default();
        }
    }
    all
}

fn breaches(manifest: &Manifest, object: &Json, conventions: &Conventions, noun: &str) -> Vec<Diagnostic> {
    let name = object.text("name").unwrap_or_default();
    let written = |value: &'_ Json| value.as_str().unwrap_or(&manifest.source.text.as_str()[value.span]).to_owned();
    let values = |key: &str| object.get(key).map_or(&[][..], Json::one_or_many);
    let mut found = Vec::new();

    for key in conventions.required_keys.iter().filter(|key| object.get(key).is_none_or(is_empty)) {
        let span = object.get(key).or(object.get("name")).map_or(Span::at(object.span.start, 1), |value| value.span);
        let message =
            format!("This repository requires {} of every {noun}, and it is missing or empty here.", code(key));
        let diagnostic = Diagnostic::new(message, "Add it, with a value.").about(format!("{noun} {name} {key}"));
        found.push(diagnostic.at(&manifest.file, span));
    }
    let mut refuse = |key: &str, value: &Json, message: String, help: String| {
        let diagnostic = Diagnostic::new(message, help).about(format!("{noun} {name} {key} {}", written(value)));
        found.push(diagnostic.at(&manifest.file, value.span));
    };
    for (key, pattern) in &conventions.patterns {
        for value in values(key).iter().filter(|value| !pattern.0.is_match(&written(value))) {
            let (shown, pattern) = (code(key), code(pattern.0.as_str()));
            let message = format!("This repository requires {shown} to match {pattern}, and this value does not.");
            refuse(key, value, message, "Change it to fit this repository's pattern.".into());
        }
    }
    for (key, allowed) in &conventions.allowed_values {
        for value in values(key).iter().filter(|value| !allowed.contains(&written(value))) {
            let message = format!("This repository does not allow {} for {}.", quoted(&written(value)), code(key));
            refuse(key, value, message, format!("Write {}.", list(allowed.iter().take(20).map(|one| code(one)), "or")));
        }
    }
    found
}

fn is_empty(json: &Json) -> bool {
    match &json.value {
        Value::Null => true,
        Value::Text(text) => text.trim().is_empty(),
        Value::List(items) => items.is_empty(),
        Value::Object(members) => members.is_empty(),
        Value::Boolean(_) | Value::Number(_) => false,
    }
}
