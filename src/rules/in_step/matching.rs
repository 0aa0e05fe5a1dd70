//! The values that a repository wants to be the same wherever a plugin is described.

use std::collections::BTreeMap;
use std::path::Path;

use crate::parse::json::Json;
use crate::repository::Manifest;
use crate::rules::model::*;
use crate::text::paths::relative;
use crate::text::words::{code, one_line};
use crate::text::{line_at, newline};

pub(super) const RULES: &[Rule] = &[Rule {
    id: "value-mismatch",
    level: DefaultLevel::Error,
    summary: "A manifest or an entry differs from the plugin's main manifest in a key that your config wants to match.",
    explanation: "List the keys in `matching-keys`, under `[house.plugin]` for a plugin's other manifests, and under \
        `[house.entry]` for its marketplace entries. The main manifest is `.claude-plugin/plugin.json` or, without one, the \
        first by path. A key that either side lacks is not compared. The fix copies the main manifest's value, and is unsafe, \
        since the other may be the newer.",
    basis: basis::CONFIG,
    example: Example::tree(
        ".claude-plugin/plugin.json = {\"name\": \"kit\", \"description\": \"Notes\"}\n\
         gemini-extension.json = {\"name\": \"kit\", \"version\": \"1.0.0\", \"description\": \"Old\"}\nskills/demo/SKILL.md",
        ".claude-plugin/plugin.json = {\"name\": \"kit\", \"description\": \"Notes\"}\n\
         gemini-extension.json = {\"name\": \"kit\", \"version\": \"1.0.0\", \"description\": \"Notes\"}\nskills/demo/SKILL.md",
    )
    .config("[house.plugin]\nmatching-keys = [\"description\"]"),
    check: Check::Project(check),
}];

/// A plugin's manifest, or one of its entries.
#[derive(Clone, Copy)]
struct Description<'p> {
    manifest: &'p Manifest,
    object: &'p Json,
    is_entry: bool,
}

fn check(project: &Project<'_>) -> Vec<Diagnostic> {
    // For each plugin, its descriptions with the main manifest first.
    let mut plugins: BTreeMap<&Path, BTreeMap<_, Description<'_>>> = BTreeMap::new();
    for plugin in project.routes.existing().flat_map(|route| &route.route().plugins) {
        let own = plugin.manifest.as_deref().and_then(|manifest| Some((manifest, manifest.object()?, false)));
        let entry = plugin.entry.as_ref().and_then(|(file, _)| Some((&**file, plugin.entry_json()?, true)));
        for (manifest, object, is_entry) in own.into_iter().chain(entry) {
            let order = (is_entry, !manifest.file.ends_with(".claude-plugin/plugin.json"), &manifest.file, object.span);
            plugins.entry(&plugin.root).or_default().insert(order, Description { manifest, object, is_entry });
        }
    }
    let mut diagnostics = Vec::new();
    for descriptions in plugins.values() {
        let mut descriptions = descriptions.values().copied();
        let Some(main) = descriptions.next().filter(|main| !main.is_entry) else { continue };
        for other in descriptions.filter(|other| project.is_scanned(&other.manifest.file)) {
            let policy = (project.policy_for)(&other.manifest.file);
            let conventions = if other.is_entry { &policy.house.entry } else { &policy.house.plugin };
            diagnostics.extend(conventions.matching_keys.iter().filter_map(|key| mismatch(main, other, key)));
        }
    }
    diagnostics
}

fn mismatch(main: Description<'_>, other: Description<'_>, key: &str) -> Option<Diagnostic> {
    let (wanted, actual) = (main.object.get(key)?.span, other.object.get(key)?.span);
    let (main_text, text) = (main.manifest.source.text.as_str(), other.manifest.source.text.as_str());
    let parse = |json: &str| serde_json::from_str::<serde_json::Value>(json).ok();
    if parse(&main_text[wanted])? == parse(&text[actual])? {
        return None;
    }
    let (old_indent, indent) = (line_at(main_text, wanted.start).indent(), line_at(text, actual.start).indent());
    let lines: Vec<_> = main_text[wanted].lines().map(|line| line.strip_prefix(old_indent).unwrap_or(line)).collect();
    let edit = Edit::replace(actual, lines.join(&format!("{}{indent}", newline(text))));

    let shown = code(&relative(&main.manifest.file, other.manifest.file.parent()?));
    let value = one_line(&main_text[wanted]);
    let message = format!("This repository requires {} to be the same here as in {shown}, and it is not.", code(key));
    let diagnostic = Diagnostic::new(message, format!("Write {}, or change that file.", code(&value)))
        .about(format!("{} {key}", other.object.text("name").unwrap_or_default()))
        .detail(format!("{value} {}", one_line(&text[actual])))
        .fix(Fix::unsafe_edits("Copy the main manifest's value", [edit]));
    Some(diagnostic.at(&other.manifest.file, actual))
}
