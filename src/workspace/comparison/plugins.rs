//! What a plugin's hooks, servers and programs can now do, and could not before. It compares each plugin's list of parts.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use super::powers::{content_hash, in_full, listed};
use crate::fs::Kind;
use crate::installers::{Part, PartKind};
use crate::parse::json::{Json, Value};
use crate::report::{Change, ChangeKind};
use crate::routes::files_run_by;
use crate::skill::is_markdown_name;
use crate::text::paths::relative;
use crate::text::secrets;
use crate::workspace::analysis::Analysis;
use crate::workspace::changes::Changes;

/// Of the plugin in one folder, for all the agents that install it.
#[derive(Default)]
struct Powers {
    /// Each hook and server, in words, with the file that declares it.
    actions: BTreeMap<(PartKind, String), Arc<Path>>,
    /// The files outside its skills that it runs.
    programs: BTreeSet<Arc<Path>>,
}

pub(super) fn gained(base: &Analysis, head: &Analysis, changes: &Changes) -> Vec<Change> {
    let (mut before, after) = rayon::join(|| powers(base, changes), || powers(head, changes));
    let mut found = Vec::new();
    let change =
        |file: &Arc<Path>, detail| Change { file: file.clone(), kind: ChangeKind::Powers, routes: Vec::new(), detail };
    for (root, after) in after {
        let before = before.remove(&root).unwrap_or_default();
        let mut new: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (action, file) in after.actions.iter().filter(|(action, _)| !before.actions.contains_key(action)) {
            new.entry((file, action.0)).or_default().push(&action.1);
        }
        for ((file, kind), actions) in new {
            let lead = match kind {
                PartKind::Hooks => "the plugin has a hook that now runs",
                PartKind::McpServers => "the plugin has an MCP server that is now",
                _ => "the plugin has a language server that is now",
            };
            found.extend(listed(lead, actions.into_iter()).map(|detail| change(file, detail)));
        }
        for file in &after.programs {
            let name = in_full(relative(file, &root));
            if !before.programs.contains(file) {
                found.push(change(file, format!("the plugin now has the program {name}")));
            } else if changes.ours.holds(file) && content_hash(base.tree(), file) != content_hash(head.tree(), file) {
                found.push(change(file, format!("the plugin's program {name} has changed")));
            }
        }
    }
    found
}

/// By each plugin's root. The programs are listed only for a plugin in which something has changed, or that is new.
fn powers(analysis: &Analysis, changes: &Changes) -> BTreeMap<Arc<Path>, Powers> {
    let (tree, mut all) = (analysis.tree(), BTreeMap::<_, Powers>::new());
    let changed_folders: BTreeSet<_> = changes.files().flat_map(Path::ancestors).collect();
    for route in analysis.routes.existing() {
        let mut skills: BTreeMap<_, Vec<&Path>> = BTreeMap::new();
        for skill in &route.route().found {
            skills.entry(skill.plugin).or_default().extend(skill.file.parent());
        }
        for (plugin, part) in
            route.all_parts().into_iter().filter_map(|(plugin, part)| Some((&route.plugins[plugin?], part)))
        {
            let powers = all.entry(plugin.root.clone()).or_default();
            powers.actions.extend(actions(part).into_iter().map(|action| ((part.kind, action), part.file.clone())));
            powers.programs.extend((part.kind == PartKind::Program).then(|| part.file.clone()));
        }
        for (index, plugin) in
            route.plugins.iter().enumerate().filter(|(_, plugin)| changed_folders.contains(&*plugin.root))
        {
            let skills = skills.remove(&Some(index)).unwrap_or_default();
            let named = files_run_by(tree, plugin, &skills)
                .into_iter()
                .filter(|path| !skills.iter().any(|folder| path.starts_with(folder)));
            let named = named
                .map(|path| relative(&path, &plugin.root))
                .filter(|path| !is_markdown_name(path) && !path.ends_with(".json"));
            let programs = named
                .filter_map(|path| tree.cloned(&route.root.boundary, &plugin.root, &path))
                .filter(|found| found.kind == Kind::File);
            all.entry(plugin.root.clone()).or_default().programs.extend(programs.map(|found| found.path.into()));
        }
    }
    all
}

/// Each hook or server of a part, with all that decides what it runs and when.
fn actions(part: &Part) -> Vec<String> {
    let (Some(json), Some(source)) = (part.json(), &part.source) else { return Vec::new() };
    // The output masks whatever a search has found.
    secrets::find(&source.source.text);
    let mut actions = Vec::new();
    for member in json.get(part.kind.key()).unwrap_or(json).members() {
        match part.kind {
            PartKind::Hooks => add_handlers(&member.value, &member.key, None, &mut actions),
            _ => actions.extend(
                invocation(&member.value).map(|invocation| format!("{invocation} as {}", in_full(&member.key))),
            ),
        }
    }
    actions
}

fn add_handlers<'j>(json: &'j Json, event: &str, matcher: Option<&'j str>, actions: &mut Vec<String>) {
    let matcher = json.text("matcher").filter(|matcher| !matcher.is_empty()).or(matcher);
    if let Some(invocation) = invocation(json) {
        let only_for = matcher.map_or(String::new(), |matcher| format!(" for {}", in_full(matcher)));
        return actions.push(format!("{invocation} on {}{only_for}", in_full(event)));
    }
    for inner in json.as_list().unwrap_or_default().iter().chain(json.members().iter().map(|member| &member.value)) {
        add_handlers(inner, event, matcher, actions);
    }
}

/// The command line, address or prompt of a handler or a server, with its environment.
fn invocation(json: &Json) -> Option<String> {
    let words = |key| json.get(key).map_or(&[][..], Json::one_or_many).iter().filter_map(Json::as_str);
    let start: Vec<_> = ["command", "bash", "powershell", "url", "httpUrl", "prompt", "headersHelper"]
        .into_iter()
        .flat_map(words)
        .collect();
    start.first()?;
    let mut text = in_full(start.into_iter().chain(words("args")).collect::<Vec<_>>().join(" "));
    if let Some(folder) = json.text("cwd") {
        text += &format!(" in {}", in_full(folder));
    }
    for setting in ["env", "headers"].iter().filter_map(|key| json.get(key)).flat_map(Json::members) {
        // A password of no known shape must not be printed either.
        let is_secret = ["TOKEN", "KEY", "SECRET", "PASS", "AUTH", "CREDENTIAL"]
            .iter()
            .any(|word| setting.key.to_uppercase().contains(word));
        text += &match &setting.value.value {
            Value::Text(value) if !is_secret || value.contains("${") => {
                format!(" with {}", in_full(format!("{}={value}", setting.key)))
            }
            _ => format!(" with {}", in_full(&setting.key)),
        };
    }
    Some(text)
}
