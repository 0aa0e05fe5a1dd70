use std::path::Path;

use crate::fs::Kind;
use crate::parse::frame::Frame;
use crate::rules::model::*;
use crate::text::paths::relative;
use crate::text::spelling::nearest_within;
use crate::text::words::code;

const BUILT_IN: [&str; 3] = ["general-purpose", "Explore", "Plan"];
/// With more subagents than this, their names are not read.
const MAX_SUBAGENTS: usize = 1000;

pub(super) const RULES: &[Rule] = &[Rule {
    id: "unresolved-agent",
    level: DefaultLevel::Error,
    summary: "`agent` does not name the subagent that it means, so a general one runs.",
    explanation: "Claude Code says nothing, and the fork gets every tool and none of the subagent's prompt. A plugin's \
        subagent is called `PLUGIN:NAME`, with any subfolder between the two, and its name is the one in its header. A name \
        that resembles nothing here may be the user's own subagent, and passes.",
    basis: basis::INVOKED,
    example: Example::header("context: fork\nagent: explore", "context: fork\nagent: Explore"),
    check: Check::Document(&[FileKind::Skill, FileKind::Command], check),
}];

fn check(skill: &Document<'_>, context: &mut LintContext<'_>) {
    let Some(targets) = skill.claude_code() else { return };
    let Some((value, typed)) = skill.field("agent").zip(skill.field_text("agent")) else { return };
    if skill.field_text("context") != Some("fork") || BUILT_IN.contains(&typed) {
        return;
    }
    let (prefix, folder) = match (skill.plugin(), skill.claude_project()) {
        (Some(plugin), _) => (format!("{}:", plugin.name), Some(plugin.root.join("agents"))),
        (None, project) => (String::new(), project.map(|project| project.join(".claude/agents"))),
    };
    let Some(subagents) = folder.map_or(Some(Vec::new()), |folder| subagents(skill, &folder, &prefix)) else { return };
    let is_prefixed = !prefix.is_empty() && typed.starts_with(&prefix);
    // Another plugin's subagent, or one that this plugin's manifest places elsewhere.
    let is_unknowable = typed.contains(':') && !is_prefixed
        || is_prefixed && skill.plugin().is_some_and(|plugin| !plugin.manifest["agents"].is_null());
    if is_unknowable || subagents.iter().any(|subagent| subagent.id == typed) {
        return;
    }
    let bare = typed.rsplit(':').next().unwrap_or(typed);
    let same = subagents.iter().find(|subagent| subagent.stem == bare || subagent.id.rsplit(':').next() == Some(bare));
    let same = same.map(|subagent| &*subagent.id).or(BUILT_IN.into_iter().find(|id| id.eq_ignore_ascii_case(typed)));
    let near = || nearest_within(&format!("{prefix}{bare}"), 1 + bare.len() / 8, subagents.iter().map(|it| &*it.id));
    let meant = same.or_else(near);
    if meant.is_none() && !is_prefixed {
        return;
    }
    context.report(value.span, || {
        let message =
            format!("No subagent is called {}, so Claude Code runs a general one with every tool.", code(typed));
        let help =
            meant.map_or("Add the subagent, or correct the name.".to_owned(), |id| format!("Write {}.", code(id)));
        let fix = meant.map(|id| Fix::unsafe_edits("Correct the name", [Edit::replace(value.span, id)]));
        // A near miss may still be a subagent of the user's.
        Diagnostic::new(message, help).on(targets).fix(fix).warning_if(same.is_none() && !is_prefixed).about(typed)
    });
}

struct Subagent {
    id: String,
    stem: String,
}

/// `None` if they cannot all be known.
fn subagents(skill: &Document<'_>, folder: &Path, prefix: &str) -> Option<Vec<Subagent>> {
    match skill.tree.kind(folder) {
        Some(Kind::Folder) => {}
        Some(_) => return None,
        None => return Some(Vec::new()),
    }
    let files = skill.tree.files_below(folder, |_, _| true);
    let is_inside =
        |file: &Path| skill.tree.files().canonicalize(file).is_ok_and(|real| real.starts_with(&skill.location.root));
    if files.len() > MAX_SUBAGENTS || !files.iter().all(|file| is_inside(file)) {
        return None;
    }
    let mut subagents = Vec::new();
    for file in files {
        let path = relative(&file, folder);
        let Some(path) = path.strip_suffix(".md") else { continue };
        let (subfolder, stem) = path.split_at(path.rfind('/').map_or(0, |at| at + 1));
        let text = skill.tree.files().read_text(&file, 1).ok()?;
        let header = &text.as_str()[Frame::locate(&text).header.unwrap_or_default()];
        let name = header.lines().find_map(|line| line.strip_prefix("name:"));
        let name = name.map_or(stem, |name| crate::parse::keys::before_comment(name).trim().trim_matches(['"', '\'']));
        let scope = if prefix.is_empty() { String::new() } else { subfolder.replace('/', ":") };
        subagents.push(Subagent { id: format!("{prefix}{scope}{name}"), stem: stem.to_owned() });
    }
    subagents.sort_by(|a, b| a.id.cmp(&b.id));
    Some(subagents)
}
