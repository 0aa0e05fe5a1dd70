//! Codex's MCP servers. It ignores `type`, and tells a server's kind by its `command` or `url`.

use crate::installers::configs::servers::{MCP_WRAPPER, is_remark};
use crate::installers::configs::{Format, Launcher, Verdict};
use crate::installers::fault::{ConfigProblem, Scope};
use crate::installers::route::PartKind;
use crate::installers::schema::{Key, Shape, is_one_of};
use crate::parse::json::Json;

/// Codex expands no variable in a server's settings.
pub(super) const FORMAT: Format = Format {
    kind: PartKind::McpServers,
    read_file: read,
    read_inline: read,
    launcher: Launcher { keeps_symlinks: false, ..Launcher::PLAIN },
};

/// The Agent Plugins standard starts a server in the plugin's folder, and has a variable for it.
pub(super) const STANDARD: Format =
    Format { launcher: Launcher { roots: &["PLUGIN_ROOT"], starts_in_project: false, ..FORMAT.launcher }, ..FORMAT };

const ONLY_WITH_COMMAND: &[&str] = &["args", "env", "env_vars", "cwd"];
const ONLY_WITH_URL: &[&str] = &["url", "bearer_token_env_var", "http_headers", "env_http_headers", "oauth_resource"];

fn read(root: &Json) -> Verdict<'_> {
    let mut verdict = Verdict::default();
    let servers = root.get(MCP_WRAPPER).filter(|servers| servers.is_object()).unwrap_or(root);
    for member in servers.last_members().filter(|member| !is_remark(member)) {
        if member.key == MCP_WRAPPER && !member.value.is_object() {
            // Codex then takes the wrapper for a server, and any other member too.
            if servers.members().len() == 1 {
                verdict.require_object(&member.value, "`mcpServers`", Scope::Part);
            }
        } else if verdict.require_server(member, MCP_WRAPPER, Scope::Item) {
            check_server(&mut verdict, &member.value);
        }
    }
    verdict
}

fn check_server<'j>(verdict: &mut Verdict<'j>, server: &'j Json) {
    let set = |key: &str| server.member(key).filter(|member| !member.value.is_null());
    let (kind, others) = match (set("command"), set("url")) {
        (None, Some(_)) => ("url", ONLY_WITH_COMMAND),
        _ => ("command", ONLY_WITH_URL),
    };
    if !verdict.require(server, &[&[Key::new(kind, Shape::TEXT).required()], KEYS], Scope::Item) {
        return;
    }
    let oauth = set("oauth").filter(|oauth| kind == "command" && !oauth.value.members().is_empty());
    match others.iter().find_map(|key| set(key)).or(oauth) {
        Some(member) => verdict.refuse(ConfigProblem::Conflict { other: kind }, member.key_span, Scope::Item),
        None => verdict.accept_program(server),
    }
}

const KEYS: &[Key] = &[
    Key::new("name", Shape::TEXT).nullable(),
    Key::new("args", Shape::TEXTS).nullable(),
    Key::new("env", Shape::TEXT_MAP).nullable(),
    Key::new("env_vars", VARIABLES).nullable(),
    Key::new("cwd", Shape::TEXT).nullable(),
    Key::new("http_headers", Shape::TEXT_MAP).nullable(),
    Key::new("env_http_headers", Shape::TEXT_MAP).nullable(),
    Key::new("bearer_token", Shape::new("is not supported; `bearer_token_env_var` is", |_| false)).nullable(),
    Key::new("bearer_token_env_var", Shape::TEXT).nullable(),
    Key::new("auth", AUTH).nullable(),
    Key::new("scopes", Shape::TEXTS).nullable(),
    Key::new("oauth_resource", Shape::TEXT).nullable(),
    Key::new("oauth.clientId", Shape::TEXT).nullable(),
    Key::new("oauth.callbackPort", Shape::PORT).nullable(),
    Key::new("enabled", Shape::BOOLEAN).nullable(),
    Key::new("required", Shape::BOOLEAN).nullable(),
    Key::new("startup_timeout_sec", Shape::NOT_NEGATIVE).nullable(),
    Key::new("startup_timeout_ms", Shape::DIGITS).nullable(),
    Key::new("tool_timeout_sec", Shape::NOT_NEGATIVE).nullable(),
    Key::new("enabled_tools", Shape::TEXTS).nullable(),
    Key::new("disabled_tools", Shape::TEXTS).nullable(),
    Key::new("tools", TOOLS).nullable(),
];

const AUTH: Shape =
    Shape::new("must be `oauth`, `chatgpt` or `ema_auth`", |json| is_one_of(json, &["oauth", "chatgpt", "ema_auth"]));

const VARIABLES: Shape = Shape::new("must be a list of variables' names", |json| {
    json.as_list().is_some_and(|items| items.iter().all(|item| item.as_str().or(item.text("name")).is_some()))
});

const TOOLS: Shape = Shape::new("must map each tool's name to its settings", |json| {
    json.is_object() && json.members().iter().all(|tool| tool.value.is_object())
});
