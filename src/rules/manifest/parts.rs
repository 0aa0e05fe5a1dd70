//! What is wrong in a plugin's hooks and servers, and in Gemini CLI's commands.

use crate::installers::FaultKind;
use crate::rules::model::*;
use crate::rules::project::causes::report;

pub(super) const RULES: &[Rule] = &[INVALID_HOOK, INVALID_SERVER, BROKEN_PLUGIN_COMMAND, INVALID_TOML_COMMAND];

const BASIS: &str =
    "What Claude Code, Codex and Copilot were seen to accept from changed plugins, and Gemini CLI's source.";

/// A lone plugin with one skill, followed by more files.
macro_rules! plugin {
    ($files:literal) => {
        concat!(".claude-plugin/plugin.json = {\"name\": \"kit\"}\nskills/demo/SKILL.md\n", $files)
    };
}

const INVALID_HOOK: Rule = Rule {
    id: "invalid-hook",
    level: DefaultLevel::Error,
    summary: "An agent refuses a plugin's hooks, or one of them.",
    explanation: "Claude Code drops a malformed handler, but under `PreToolUse` or `PermissionRequest` it loads nothing of the \
        plugin, skills included. Codex and Copilot refuse the whole file for one value of the wrong type. An event or a type \
        of handler that only another agent has is a warning, and is reported only for an agent that is named or has its own \
        manifest. `--fix` adds a missing `type` or matcher group, and takes a number out of its quotes.",
    basis: BASIS,
    example: Example::tree(
        plugin!(r#"hooks/hooks.json = {"hooks": {"PreToolUse": [{"hooks": [{"command": "true"}]}]}}"#),
        plugin!(
            r#"hooks/hooks.json = {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "true"}]}]}}"#
        ),
    ),
    check: Check::Project(|project| report(project, FaultKind::Hooks)),
};

const INVALID_SERVER: Rule = Rule {
    id: "invalid-server",
    level: DefaultLevel::Error,
    summary: "An agent refuses a plugin's MCP or LSP servers, or one of them.",
    explanation: "No agent tells its user. Claude Code and Codex drop a malformed MCP server, and Copilot drops every server \
        in the file. If the server is written inside `plugin.json`, Claude Code refuses the plugin.",
    basis: BASIS,
    example: Example::tree(
        plugin!(r#".mcp.json = {"mcpServers": {"notes": {"url": "https://example.com/mcp"}}}"#),
        plugin!(r#".mcp.json = {"mcpServers": {"notes": {"type": "http", "url": "https://example.com/mcp"}}}"#),
    ),
    check: Check::Project(|project| report(project, FaultKind::Servers)),
};

const BROKEN_PLUGIN_COMMAND: Rule = Rule {
    id: "broken-plugin-command",
    level: DefaultLevel::Error,
    summary: "A plugin's hook or server cannot start its script.",
    explanation: "The script must be in the installed plugin, be executable unless an interpreter is named, and be reached \
        through a variable that the agent expands. A relative path starts from the user's project. A command with a \
        fallback, a test or a `cd` in it is left alone, and nothing judges what a command does.",
    basis: "Each agent's documentation or source, and public bug reports. No hook or server was started.",
    example: Example::tree(
        plugin!("serve.js = serve();\n.mcp.json = {\"notes\": {\"command\": \"node\", \"args\": [\"${CLAUDE_PLUGIN_ROOT}/server.js\"]}}"),
        plugin!("serve.js = serve();\n.mcp.json = {\"notes\": {\"command\": \"node\", \"args\": [\"${CLAUDE_PLUGIN_ROOT}/serve.js\"]}}"),
    )
    .target("claude-code"),
    check: Check::Project(|project| report(project, FaultKind::Launch)),
};

const INVALID_TOML_COMMAND: Rule = Rule {
    id: "invalid-toml-command",
    level: DefaultLevel::Error,
    summary: "Gemini CLI refuses a command's TOML file.",
    explanation: "Each `.toml` file in an extension's `commands/`, or in `.gemini/commands` beside a project's skills, must be \
        valid TOML with a `prompt`. That and `description` must be strings.",
    basis: "Gemini CLI's source.",
    example: Example::tree(
        "gemini-extension.json = {\"name\": \"kit\", \"version\": \"1.0.0\"}\nskills/demo/SKILL.md\ncommands/recap.toml = text = \"Recap.\"",
        "gemini-extension.json = {\"name\": \"kit\", \"version\": \"1.0.0\"}\nskills/demo/SKILL.md\ncommands/recap.toml = prompt = \"Recap.\"",
    ),
    check: Check::Project(|project| report(project, FaultKind::TomlCommand)),
};
