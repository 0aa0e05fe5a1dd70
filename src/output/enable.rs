//! `skillcomb enable`: the files, each route's count before and after, what users type, and what is left.

use std::io::{self, Write};
use std::path::Path;

use serde_json::{Value, json};

use super::escape;
use crate::enable::{Left, Plan, RouteCount};
use crate::fs::{Content, FileChange};
use crate::targets::Targets;
use crate::text::paths::relative;
use crate::text::words::{capitalised, code, count, list, list_first};

/// So that the whole fits on a screen. JSON has everything.
const MAX_FILES: usize = 12;
const MAX_COMMANDS: usize = 3;
const MAX_REASONS: usize = 10;
const MAX_SKILLS: usize = 3;

/// `is_written` is false for a preview.
pub(crate) fn write_json(plan: &Plan, base: &Path, is_written: bool, out: &mut dyn Write) -> io::Result<()> {
    let paths = |files: &[std::sync::Arc<Path>]| files.iter().map(|file| relative(file, base)).collect::<Vec<_>>();
    let change = |change: &FileChange| {
        let mut value = json!({"path": relative(&change.file, base), "action": action(change)});
        if let Content::Link(target) = &change.new {
            value["target"] = target.to_string_lossy().into();
        }
        value
    };
    let route = |it: &RouteCount| json!({"route": it.route, "before": it.before, "after": it.after, "of": it.of, "delivers": paths(&it.delivers)});
    let left =
        |it: &Left| json!({"routes": it.routes, "skills": paths(&it.skills), "reason": it.reason, "help": it.help});
    let commands: serde_json::Map<_, Value> =
        plan.usage.iter().map(|usage| (usage.target.id.to_owned(), usage.commands.clone().into())).collect();
    let document = json!({
        "version": 1,
        "written": is_written && !plan.changes.is_empty(),
        "changes": plan.changes.iter().map(change).collect::<Vec<_>>(),
        "routes": plan.routes.iter().map(route).collect::<Vec<_>>(),
        "commands": commands,
        "left": plan.left.iter().map(left).collect::<Vec<_>>(),
        "notes": plan.notes,
    });
    escape::json(&document, out)
}

pub(crate) fn text(plan: &Plan, base: &Path, is_written: bool) -> String {
    let mut paragraphs = vec![files(plan, base, is_written), counts(plan), usage(plan)];
    paragraphs.extend(plan.left.iter().take(MAX_REASONS).map(|left| reason(left, base)));
    paragraphs.push(Vec::from_iter(more(plan.left.len(), MAX_REASONS).map(|more| format!("{}.", capitalised(&more)))));
    paragraphs.push(plan.notes.iter().map(|note| format!("note: {note}")).collect());
    paragraphs.retain(|lines| !lines.is_empty());
    let paragraph = |lines: &Vec<String>| lines.iter().map(|line| escape::line(line) + "\n").collect::<String>();
    paragraphs.iter().map(paragraph).collect::<Vec<_>>().join("\n")
}

fn action(change: &FileChange) -> &'static str {
    match (&change.old, &change.new) {
        (_, Content::Link(_)) => "link",
        (Content::Absent, _) => "add",
        _ => "edit",
    }
}

fn more(total: usize, shown: usize) -> Option<String> {
    (total > shown).then(|| format!("and {} more, which `--format json` lists", total - shown))
}

fn files(plan: &Plan, base: &Path, is_written: bool) -> Vec<String> {
    if plan.changes.is_empty() {
        return vec!["Nothing to change.".into()];
    }
    let line = |change: &FileChange| {
        let target = match &change.new {
            Content::Link(target) => format!(" -> {}", target.display()),
            _ => String::new(),
        };
        format!("  {:4}  {}{target}", action(change), relative(&change.file, base))
    };
    let verb = if is_written { "Changed" } else { "Would change" };
    let mut lines = vec![format!("{verb} {}:", count(plan.changes.len(), "file"))];
    lines.extend(plan.changes.iter().take(MAX_FILES).map(line));
    lines.extend(more(plan.changes.len(), MAX_FILES).map(|more| format!("  {more}")));
    lines
}

fn counts(plan: &Plan) -> Vec<String> {
    let Some(width) = plan.routes.iter().map(|route| route.route.len()).max() else { return Vec::new() };
    let row = |it: &RouteCount| format!("{:width$}  {:>6}  {:>5} of {}", it.route, it.before, it.after, it.of);
    [format!("{:width$}  before  after", "route")].into_iter().chain(plan.routes.iter().map(row)).collect()
}

fn usage(plan: &Plan) -> Vec<String> {
    let mut lines = Vec::from_iter((!plan.usage.is_empty()).then(|| "Once this is pushed, users type:".to_owned()));
    let names: Vec<_> = plan.usage.iter().map(|usage| Targets::from(usage.target).subject()).collect();
    let width = names.iter().map(String::len).max().unwrap_or(0);
    for (usage, name) in plan.usage.iter().zip(&names) {
        let commands =
            usage.commands.iter().take(MAX_COMMANDS).cloned().chain(more(usage.commands.len(), MAX_COMMANDS));
        for (index, command) in commands.enumerate() {
            lines.push(format!("  {:width$}  {command}", if index == 0 { name } else { "" }));
        }
    }
    lines
}

fn reason(left: &Left, base: &Path) -> Vec<String> {
    let folders = left.skills.iter().map(|file| code(&relative(file.parent().unwrap_or(file), base)));
    vec![
        format!(
            "{} left on {}: {}",
            count(left.skills.len(), "skill"),
            list(&left.routes, "and"),
            list_first(folders, MAX_SKILLS)
        ),
        format!("  why: {}.", left.reason),
        format!("  help: {}", left.help),
    ]
}
