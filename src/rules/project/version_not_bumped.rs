use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::parse::json::{self, Json};
use crate::routes::{Route, Way};
use crate::rules::model::*;
use crate::text::paths::{normalize, relative};
use crate::text::words::{code, count, quoted};

pub(super) const RULES: &[Rule] = &[Rule {
    id: "version-not-bumped",
    level: DefaultLevel::Warning,
    summary: "A plugin's content has changed, and its pinned `version` has not.",
    explanation: "Claude Code updates an installed plugin only when its version differs, so today's users never get the \
        change. A plugin without a version is updated with every commit. Only `--changed-since` reports this, and not the \
        hook, since one commit is not a release.",
    basis: "Public reports, and what Claude Code was seen to send after an update.",
    example: Example::tree(
        "skills/demo/SKILL.md (description: Sorts notes.)",
        "skills/demo/SKILL.md (description: Sorts notes.)\n.claude-plugin/plugin.json = {\"name\": \"kit\", \"version\": \"1.0.1\"}",
    )
    .since("skills/demo/SKILL.md\n.claude-plugin/plugin.json = {\"name\": \"kit\", \"version\": \"1.0.0\"}")
    .target("claude-code"),
    check: Check::Project(check),
}];

const MANIFEST: &str = ".claude-plugin/plugin.json";
const MARKETPLACE: &str = ".claude-plugin/marketplace.json";
/// What an agent takes from a plugin's folder. A README or a test is no change to its users.
const CONTENT: [&str; 8] = ["skills", "commands", "agents", "hooks", "output-styles", "bin", ".mcp.json", ".lsp.json"];

/// A plugin's version, and where it is written.
struct Pin {
    plugin: String,
    folder: PathBuf,
    /// False for an entry that takes only some skills from its folder.
    takes_folder: bool,
    version: String,
    span: Span,
}

fn check(project: &Project<'_>) -> Vec<Diagnostic> {
    let Some(since) = project.since else { return Vec::new() };
    let pins_version = |route: &&Route| route.way == Way::Install && route.target.discovery.updates_by_version;
    let Some(target) = project.routes.open().find(pins_version).map(|route| route.target) else { return Vec::new() };
    let mut by_folder: HashMap<&Path, Vec<&Path>> = HashMap::new();
    for file in since.changed {
        for folder in file.ancestors().skip(1) {
            by_folder.entry(folder).or_default().push(file);
        }
    }
    let mut skill_folders: HashMap<&str, Vec<&Path>> = HashMap::new();
    for (&id, arrival) in project.routes.open().filter(pins_version).flat_map(|route| &route.arrivals) {
        if let (Some(plugin), Some(skill)) = (&arrival.prefix, project.skills.get(id).filter(|skill| skill.changed)) {
            skill_folders.entry(plugin).or_default().push(skill.location.folder());
        }
    }
    let manifests = project.manifests.opened();
    let all_pins: Vec<_> = manifests.iter().map(|(file, source)| (file, pins(file, &source.text))).collect();
    let own_pins = all_pins.iter().filter(|(file, _)| file.ends_with(MANIFEST)).flat_map(|(_, pins)| pins);
    let has_own_pin: HashSet<_> = own_pins.map(|pin| &pin.folder).collect();

    let mut diagnostics = Vec::new();
    for (file, pins_now) in &all_pins {
        let old_versions = LazyCell::new(|| {
            let old = pins(file, &(since.text_at_base)(file).unwrap_or_default());
            old.into_iter().map(|pin| (pin.plugin, pin.version)).collect::<HashMap<_, _>>()
        });
        // The plugin's own version wins over its entry's.
        for pin in pins_now.iter().filter(|pin| file.ends_with(MANIFEST) || !has_own_pin.contains(&pin.folder)) {
            let parts: Vec<_> = CONTENT.iter().filter(|_| pin.takes_folder).map(|part| pin.folder.join(part)).collect();
            let folders =
                parts.iter().map(AsRef::as_ref).chain(skill_folders.get(&*pin.plugin).into_iter().flatten().copied());
            let mut changed: Vec<_> = folders.filter_map(|folder| by_folder.get(folder)).flatten().copied().collect();
            changed.extend(parts.iter().filter(|part| since.changed.contains(*part)).map(|part| part.as_path()));
            changed.sort();
            changed.dedup();
            if !changed.is_empty() && old_versions.get(&pin.plugin) == Some(&pin.version) {
                diagnostics.push(diagnostic(file, pin, &changed).on(target));
            }
        }
    }
    diagnostics
}

fn diagnostic(file: &Arc<Path>, pin: &Pin, changed: &[&Path]) -> Diagnostic {
    let first = code(&relative(changed[0], &pin.folder));
    let what = if changed.len() == 1 {
        format!("{first} has")
    } else {
        format!("{first} and {} have", count(changed.len() - 1, "more file"))
    };
    let message = format!(
        "{what} changed, and the version of {} is still {}. Those who have it installed never get the change.",
        code(&pin.plugin),
        quoted(&pin.version)
    );
    let help = "Raise the version, or remove it so that every commit is an update.";
    Diagnostic::new(message, help).about(format!("{} {}", pin.plugin, pin.version)).at(file, pin.span)
}

fn pins(file: &Path, text: &str) -> Vec<Pin> {
    let (Some(home), true) = (file.ancestors().nth(2), file.ends_with(MANIFEST) || file.ends_with(MARKETPLACE)) else {
        return Vec::new();
    };
    let Some(root) = json::parse(text).root else { return Vec::new() };
    let pin = |json: &Json, folder, takes_folder| {
        let (plugin, version) = (json.text("name")?.to_owned(), json.text("version")?.to_owned());
        Some(Pin { plugin, folder, takes_folder, version, span: json.get("version")?.span })
    };
    if file.ends_with(MANIFEST) {
        return pin(&root, home.to_owned(), true).into_iter().collect();
    }
    let of_entry = |entry: &Json| {
        let source = entry.text("source")?;
        let base = if source.starts_with("./") { "" } else { root.text("metadata.pluginRoot").unwrap_or("") };
        let folder = normalize(&home.join(base).join(source));
        let takes_folder = folder != home || entry.get("skills").is_none();
        pin(entry, folder, takes_folder)
    };
    root.get("plugins").and_then(Json::as_list).unwrap_or_default().iter().filter_map(of_entry).collect()
}
