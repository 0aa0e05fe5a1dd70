//! What a skill or a plugin can now do on the user's machine, and could not before.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use serde_json::Value;

use super::pairs::Item;
use crate::discover::{Entry, Tree, has_manifest};
use crate::fs::Contents;
use crate::parse::yaml::Node;
use crate::parse::{MAX_FILE_BYTES, load_time, shell};
use crate::report::{Change, ChangeKind};
use crate::skill::{Document, FileKind, Tool};
use crate::text::words::{code, list, shorten};

const MAX_LISTED: usize = 8;
/// Of the tools that were allowed before, for one that covers a new one.
const MAX_COMPARED: usize = 256;

#[derive(Default)]
struct Powers {
    /// Those that run without asking or, for a subagent, those that it has.
    tools: BTreeSet<String>,
    has_every_tool: bool,
    denied_tools: BTreeSet<String>,
    hooks: BTreeSet<String>,
    load_time: BTreeSet<String>,
    /// The hash of each.
    scripts: BTreeMap<String, u64>,
}

impl Powers {
    fn of(document: &Document<'_>) -> Self {
        let is_subagent = document.kind == FileKind::Subagent;
        let (allowed, denied) =
            if is_subagent { ("tools", "disallowedTools") } else { ("allowed-tools", "disallowed-tools") };
        let tools = |key| document.tools(key).iter().map(|tool| document.masked(whole(tool))).collect();
        let mut hooks = BTreeSet::new();
        if let Some(node) = document.field("hooks") {
            hook_actions(node, &mut hooks);
        }
        let commands = if is_subagent { Vec::new() } else { load_time::commands(document.text, document.body_start) };
        Self {
            tools: tools(allowed),
            has_every_tool: is_subagent && document.field(allowed).is_none(),
            denied_tools: tools(denied),
            hooks: hooks.into_iter().map(|hook| document.masked(hook)).collect(),
            load_time: commands
                .into_iter()
                .map(|span| document.masked(document.text[span].trim().replace("\r\n", "\n")))
                .collect(),
            scripts: scripts(document),
        }
    }
}

/// `old` is `None` for a new skill.
pub(super) fn gained(old: Option<&Item<'_>>, new: &Item<'_>) -> Vec<Change> {
    let Some(after) = new.with_document(Powers::of) else { return Vec::new() };
    let before = old.and_then(|old| old.with_document(Powers::of)).unwrap_or_default();
    let is_new_tool = |tool: &&String| {
        !before.has_every_tool
            && !before.tools.contains(*tool)
            && !before.tools.iter().take(MAX_COMPARED).any(|known| covers(known, tool))
    };
    let is_changed = |(name, hash): &(&String, &u64)| before.scripts.get(*name).is_some_and(|old| old != *hash);
    let details = [
        (after.has_every_tool && !before.has_every_tool && old.is_some()).then(|| "may now use every tool".to_owned()),
        listed("may now use", after.tools.iter().filter(is_new_tool), shorten),
        listed("is no longer kept from", before.denied_tools.difference(&after.denied_tools), code),
        listed("has a hook that now runs", after.hooks.difference(&before.hooks), code),
        listed("now runs, as it loads,", after.load_time.difference(&before.load_time), code),
        listed("has new scripts:", after.scripts.keys().filter(|name| !before.scripts.contains_key(*name)), code),
        listed("has changed scripts:", after.scripts.iter().filter(is_changed).map(|(name, _)| name), code),
    ];
    details.into_iter().flatten().map(|detail| new.change(ChangeKind::Powers, Vec::new(), detail)).collect()
}

/// The commands that a plugin's own hooks and servers now run, going by the `changed` files.
pub(super) fn of_plugins<'a>(
    base: &Tree,
    head: &Tree,
    changed: impl Iterator<Item = &'a Path>,
    within: &Path,
) -> Vec<Change> {
    const FILES: [(&str, &str); 3] = [
        ("hooks/hooks.json", "the plugin has a hook that now runs"),
        (".mcp.json", "the plugin has an MCP server that is now"),
        (".claude-plugin/plugin.json", "the plugin now runs"),
    ];
    let mut changes = Vec::new();
    for file in changed.filter(|file| file.starts_with(within)) {
        let Some((name, lead)) = FILES.into_iter().find(|(name, _)| file.ends_with(name)) else { continue };
        let Some(plugin) = file.ancestors().nth(name.split('/').count()).filter(|folder| has_manifest(head, folder))
        else {
            continue;
        };
        let root = head.locate(file, Entry::Other).root;
        let [before, after] = [base, head].map(|tree| {
            let mut commands = BTreeSet::new();
            json_commands(&tree.json(&root, plugin, name).unwrap_or_default(), &mut commands);
            commands
        });
        let change = |detail| Change { file: file.into(), kind: ChangeKind::Powers, routes: Vec::new(), detail };
        changes.extend(listed(lead, after.difference(&before), code).map(change));
    }
    changes
}

fn listed<'a>(lead: &str, items: impl Iterator<Item = &'a String>, show: fn(&str) -> String) -> Option<String> {
    let items: Vec<_> = items.collect();
    let mut shown: Vec<_> = items.iter().take(MAX_LISTED).map(|item| show(item)).collect();
    if items.len() > MAX_LISTED {
        shown.push(format!("{} more", items.len() - MAX_LISTED));
    }
    (!shown.is_empty()).then(|| format!("{lead} {}", list(shown, "and")))
}

fn whole(tool: &Tool<'_>) -> String {
    tool.rule.map_or_else(|| tool.name.to_owned(), |rule| format!("{}({rule}", tool.name))
}

/// `Bash` covers `Bash(git:*)`, which covers `Bash(git push:*)`.
fn covers(known: &str, tool: &str) -> bool {
    let starts_with =
        |prefix: &str, next: &[char]| tool.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(next));
    if let Some(prefix) = known.strip_suffix(":*)").or(known.strip_suffix(" *)")) {
        return starts_with(prefix, &[' ', ':', ')']);
    }
    known == tool
        || starts_with(known, &['('])
        || known.strip_suffix("*)").is_some_and(|prefix| tool.starts_with(prefix))
}

fn hook_actions(node: &Node, actions: &mut BTreeSet<String>) {
    for (key, value) in node.entries() {
        match (key.as_str(), value.as_str()) {
            (Some("command" | "url" | "prompt"), Some(action)) => _ = actions.insert(action.trim().to_owned()),
            _ => hook_actions(value, actions),
        }
    }
    for item in node.items() {
        hook_actions(item, actions);
    }
}

fn json_commands(value: &Value, commands: &mut BTreeSet<String>) {
    let is_server = value["type"] == "http" || value["type"] == "sse";
    if let Some(program) = value["command"].as_str().or(value["url"].as_str().filter(|_| is_server)) {
        let arguments = value["args"].as_array().into_iter().flatten().filter_map(Value::as_str);
        commands.insert([program].into_iter().chain(arguments).collect::<Vec<_>>().join(" "));
    }
    let inner =
        value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(|map| map.values()));
    for value in inner {
        json_commands(value, commands);
    }
}

fn scripts(document: &Document<'_>) -> BTreeMap<String, u64> {
    let mut scripts = BTreeMap::new();
    // A skill at the root has the whole repository for its folder.
    let is_everything = document.location.is_repository_root();
    for file in document.bundle().files.iter().filter(|file| !is_everything || file.name.starts_with("scripts/")) {
        let is_program = !file.file_name().contains('.') && document.tree.is_executable(&file.path) == Some(true);
        if is_program || shell::interpreter_for(&file.name).is_some() {
            let mut hasher = DefaultHasher::new();
            match document.tree.files().read(&file.path, MAX_FILE_BYTES) {
                // A checkout may have other line endings than the commit.
                Ok(Contents::Bytes(bytes)) => bytes.split(|&byte| byte == b'\r').for_each(|part| hasher.write(part)),
                Ok(Contents::TooLarge(size)) => size.hash(&mut hasher),
                Err(_) => {}
            }
            scripts.insert(file.name.clone(), hasher.finish());
        }
    }
    scripts
}
