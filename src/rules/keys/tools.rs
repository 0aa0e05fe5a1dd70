//! The keys that grant tools, or take them away.

use std::cell::LazyCell;

use foldhash::HashSet;

use crate::installers::PartKind;

use crate::rules::model::*;
use crate::skill::Tool;
use crate::text::spelling::nearest_within;
use crate::text::words::code;

/// Claude Code's tools, past and present. The list only has to hold what a slip may be near.
const TOOLS: &[&str] = &[
    "Agent",
    "AskUserQuestion",
    "Bash",
    "BashOutput",
    "Edit",
    "EnterPlanMode",
    "ExitPlanMode",
    "Glob",
    "Grep",
    "KillBash",
    "KillShell",
    "LS",
    "LSP",
    "Monitor",
    "MultiEdit",
    "NotebookEdit",
    "NotebookRead",
    "PowerShell",
    "Read",
    "SendMessage",
    "Skill",
    "SlashCommand",
    "Task",
    "TaskCreate",
    "TaskGet",
    "TaskList",
    "TaskOutput",
    "TaskStop",
    "TaskUpdate",
    "TodoRead",
    "TodoWrite",
    "ToolSearch",
    "WebFetch",
    "WebSearch",
    "Workflow",
    "Write",
];

pub(super) const RULES: &[Rule] = &[UNKNOWN_TOOL, IGNORED_KEY];

const UNKNOWN_TOOL: Rule = Rule {
    id: "unknown-tool",
    level: DefaultLevel::Warning,
    summary: "An entry in a list of tools matches no tool of Claude Code's.",
    explanation: "It grants, or denies, nothing. Reported are a name that nearly spells a tool's, letter case included, a \
        bracket that is not closed, and a tool of the plugin's own MCP server without the `plugin_NAME_` that Claude Code \
        puts before the server's name. Other names may be another agent's, and pass.",
    basis: basis::INVOKED,
    example: Example::header("allowed-tools: Read Bsah(git *)", "allowed-tools: Read Bash(git *)"),
    check: Check::Document(FileKind::DEFINITIONS, unknown),
};

fn unknown(file: &Document<'_>, context: &mut LintContext<'_>) {
    let Some(targets) = file.claude_code() else { return };
    let keys = if file.kind == FileKind::Subagent {
        ["tools", "disallowedTools"]
    } else {
        ["allowed-tools", "disallowed-tools"]
    };
    let servers = LazyCell::new(|| own_servers(file));
    for key in keys {
        let tools = file.tools(key);
        let names: HashSet<_> = tools.iter().map(|tool| tool.name).collect();
        for tool in &tools {
            let meant = match tool.name.strip_prefix("mcp__") {
                Some(rest) if servers.contains(rest.split("__").next().unwrap_or(rest)) => {
                    file.plugin().map(|plugin| format!("mcp__plugin_{}_{rest}", in_tool_name(&plugin.name)))
                }
                Some(_) => None,
                None => misspelt(tool).map(str::to_owned),
            };
            // A list for several agents or installs may have both spellings.
            if let Some(meant) = meant.filter(|meant| !names.contains(&**meant)) {
                context.report(tool.span, || {
                    let message = format!("Claude Code has no tool {}, so this entry does nothing.", code(tool.name));
                    let fix = Fix::unsafe_edits("Correct the name", [Edit::replace(tool.span, &meant)]);
                    let fix = (&file.text[tool.span] == tool.name).then_some(fix);
                    Diagnostic::new(message, format!("Write {}.", code(&meant))).on(targets).fix(fix).about(tool.name)
                });
            } else if TOOLS.contains(&tool.name)
                && tool.rule.is_some_and(|rule| !rule.contains(')'))
                && is_one_text(file, key)
            {
                context.report(tool.span, || {
                    let message =
                        format!("The bracket after {} is not closed, so this entry does nothing.", code(tool.name));
                    Diagnostic::new(message, "Close it.").on(targets).about(tool.name)
                });
            }
        }
    }
}

/// In a list, YAML may have split an entry at a comma.
fn is_one_text(file: &Document<'_>, key: &str) -> bool {
    file.field_text(key).is_some()
}

fn misspelt(tool: &Tool<'_>) -> Option<&'static str> {
    if TOOLS.contains(&tool.name) || tool.name.len() > 32 {
        return None;
    }
    // A short lower-case word that is one letter off, such as `head` or `ask`, is a word of its own.
    let may_slip = tool.name.starts_with(char::is_uppercase) && tool.name.len() > 2;
    nearest_within(tool.name, usize::from(may_slip), TOOLS.iter().copied().filter(|known| known.len() > 3))
}

/// The MCP servers that the plugin brings, as they are spelt in a tool's name.
fn own_servers(file: &Document<'_>) -> HashSet<String> {
    let parts = file.plugin().into_iter().flat_map(|plugin| plugin.parts.iter());
    let configs = parts.filter(|part| part.kind == PartKind::McpServers).filter_map(|part| part.json());
    let servers = configs.flat_map(|config| config.get("mcpServers").unwrap_or(config).members());
    servers.map(|server| in_tool_name(&server.key)).collect()
}

fn in_tool_name(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_")
}

const IGNORED_KEY: Rule = Rule {
    id: "ignored-key",
    level: DefaultLevel::Warning,
    summary: "Claude Code knows this key, and does nothing with it here.",
    explanation: "A subagent's tools are limited by `tools`: with `allowed-tools` it keeps them all. In a skill or a command \
        it is the other way round, and `tools` grants nothing. `agent` has an effect only with `context: fork`.",
    basis: basis::INVOKED,
    example: Example::header("agent: Explore", "context: fork\nagent: Explore"),
    check: Check::Document(FileKind::DEFINITIONS, ignored),
};

fn ignored(file: &Document<'_>, context: &mut LintContext<'_>) {
    let Some(targets) = file.claude_code() else { return };
    let mut report = |key: &str, message: &str, help: &str| {
        if let Some((typed, _)) = file.intended().fields.entry(key) {
            // It is unsafe, since the subagent then loses each tool that the list does not name.
            let fix = (key == "allowed-tools")
                .then(|| Fix::unsafe_edits("Limit the subagent to these tools", [Edit::replace(typed.span, "tools")]));
            context.report(typed.span, || Diagnostic::new(message, help).on(targets).about(key).fix(fix));
        }
    };
    let lacks = |key| file.field(key).is_none();
    if file.kind == FileKind::Subagent {
        if lacks("tools") {
            report("allowed-tools", "Claude Code ignores this in a subagent, which gets every tool.", "Write `tools`.");
        }
        return;
    }
    let tools = file.tools("tools");
    // Some catalogues keep a list under this key for themselves. A subagent has it on one line.
    if lacks("allowed-tools") && is_one_text(file, "tools") && tools.iter().all(|tool| TOOLS.contains(&tool.name)) {
        report("tools", "Claude Code reads this only in a subagent, so it grants nothing.", "Write `allowed-tools`.");
    }
    if lacks("context") && file.field_text("agent").is_some() {
        report("agent", "Claude Code ignores this without `context: fork`.", "Add `context: fork`, or remove the key.");
    }
}
