//! What a skill, a subagent or a command can now do on the user's machine, and could not before.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use super::pairs::Item;
use crate::fs::Contents;
use crate::parse::yaml::Node;
use crate::parse::{MAX_FILE_BYTES, load_time, shell};
use crate::report::{Change, ChangeKind};
use crate::repository::Tree;
use crate::skill::{Document, Effect, FileKind, Tool};
use crate::text::words::{list, one_line, visible};

/// Files with these extensions are programs, beside those that `shell` knows an interpreter for.
const OTHER_PROGRAMS: &str =
    "php bat cmd vbs lua pl r jar exe wasm applescript scpt awk fish nu groovy kts go swift ipynb";
/// Of the tools that were allowed before, for one that covers a new one.
const MAX_COMPARED: usize = 256;

#[derive(Default)]
struct Powers {
    /// Those that run without asking or, for a subagent, those that it has.
    tools: BTreeSet<String>,
    has_every_tool: bool,
    denied_tools: BTreeSet<String>,
    hooks: BTreeSet<String>,
    /// A subagent's permission mode and servers, as they are written.
    settings: BTreeSet<String>,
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
        for (event, node) in document.field("hooks").map_or(&[][..], Node::entries) {
            hook_actions(event.as_str().unwrap_or_default(), node, &mut hooks);
        }
        let setting = |key: &&str| Some(format!("{key}: {}", one_line(&document.text[document.field(key)?.span])));
        let settings = ["permissionMode", "mcpServers", "mcp_servers", "mcp-servers", "permission"]
            .iter()
            .filter(|_| is_subagent)
            .filter_map(setting);
        let loses_tools = || document.outcome().iter().any(|(_, effect)| *effect == Effect::GetsEveryTool);
        let commands = if is_subagent { Vec::new() } else { load_time::commands(document.text, document.body_start) };
        Self {
            tools: tools(allowed),
            has_every_tool: is_subagent && (document.field(allowed).is_none() || loses_tools()),
            settings: settings.collect(),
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
        listed("may now use", after.tools.iter().filter(is_new_tool)),
        listed("is no longer kept from", before.denied_tools.difference(&after.denied_tools).map(in_full)),
        listed("has a hook that now runs", after.hooks.difference(&before.hooks)),
        listed("now sets", after.settings.difference(&before.settings).map(in_full)),
        listed("now runs, as it loads,", after.load_time.difference(&before.load_time).map(in_full)),
        listed(
            "has new scripts:",
            after.scripts.keys().filter(|name| !before.scripts.contains_key(*name)).map(in_full),
        ),
        listed("has changed scripts:", after.scripts.iter().filter(is_changed).map(|(name, _)| in_full(name))),
    ];
    details.into_iter().flatten().map(|detail| new.change(ChangeKind::Powers, Vec::new(), detail)).collect()
}

/// The whole of every item, since a reviewer must see all that is allowed. `None` if there is none.
pub(super) fn listed(lead: &str, items: impl Iterator<Item = impl AsRef<str>>) -> Option<String> {
    let items: Vec<_> = items.map(|item| visible(item.as_ref()).into_owned()).collect();
    (!items.is_empty()).then(|| format!("{lead} {}", list(items, "and")))
}

/// As code, and never cut short.
pub(super) fn in_full(text: impl AsRef<str>) -> String {
    let text = text.as_ref();
    if text.contains('`') { format!("\"{text}\"") } else { format!("`{text}`") }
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

fn hook_actions(event: &str, node: &Node, actions: &mut BTreeSet<String>) {
    for (key, value) in node.entries() {
        match (key.as_str(), value.as_str()) {
            (Some("command" | "url" | "prompt"), Some(action)) => {
                _ = actions.insert(format!("{} on {}", in_full(action.trim()), in_full(event)))
            }
            _ => hook_actions(event, value, actions),
        }
    }
    for item in node.items() {
        hook_actions(event, item, actions);
    }
}

fn scripts(document: &Document<'_>) -> BTreeMap<String, u64> {
    let mut scripts = BTreeMap::new();
    // A skill at the root has the whole repository for its folder.
    let is_everything = document.location.is_repository_root();
    for file in document.bundle().files.iter().filter(|file| !is_everything || file.name.starts_with("scripts/")) {
        let extension = file.file_name().rsplit_once('.').map(|(_, extension)| extension.to_lowercase());
        let is_program = match extension {
            Some(extension) => {
                OTHER_PROGRAMS.split(' ').any(|known| known == extension)
                    || shell::interpreter_for(&format!(".{extension}")).is_some()
            }
            None => {
                document.tree.is_executable(&file.path) == Some(true)
                    || file.source(document.tree).is_some_and(|it| it.text.starts_with("#!"))
            }
        };
        if is_program {
            scripts.insert(file.name.clone(), content_hash(document.tree, &file.path));
        }
    }
    scripts
}

/// The same for a checkout that has other line endings than the commit.
pub(super) fn content_hash(tree: &Tree, real_file: &Path) -> u64 {
    let mut hasher = DefaultHasher::new();
    match tree.files().read(real_file, MAX_FILE_BYTES) {
        Ok(Contents::Bytes(bytes)) => bytes
            .split(|&byte| byte == b'\n')
            .for_each(|line| line.strip_suffix(b"\r").unwrap_or(line).hash(&mut hasher)),
        Ok(Contents::TooLarge(size)) => size.hash(&mut hasher),
        Err(_) => {}
    }
    hasher.finish()
}
