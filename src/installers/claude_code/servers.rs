//! Claude Code's MCP and LSP servers. One that is written inside a manifest is part of that manifest's schema, so any
//! fault in it costs the plugin.

use super::hooks::LAUNCHER;
use crate::installers::configs::servers::{MCP_WRAPPER, is_remark};
use crate::installers::configs::{Format, Verdict};
use crate::installers::fault::{ConfigProblem, Scope};
use crate::installers::route::PartKind;
use crate::installers::schema::{Key, Shape, is_one_of};
use crate::parse::json::Json;

pub(super) const MCP: Format = Format {
    kind: PartKind::McpServers,
    read_file: |root| read_mcp(root.get(MCP_WRAPPER).filter(|it| !it.is_null()).unwrap_or(root), Scope::Item),
    read_inline: |servers| read_mcp(servers, Scope::Plugin),
    launcher: LAUNCHER,
};

pub(super) const LSP: Format = Format {
    kind: PartKind::LspServers,
    read_file: read_lsp,
    read_inline: |servers| read_lsp(servers).widened(Scope::Plugin),
    launcher: LAUNCHER,
};

fn read_mcp(servers: &Json, scope: Scope) -> Verdict<'_> {
    let mut verdict = Verdict::default();
    // Claude Code goes through a list as if its indexes were names.
    if servers.as_list().is_some_and(|items| items.iter().all(Json::is_object)) {
        servers.one_or_many().iter().for_each(|server| check_mcp_server(&mut verdict, server, scope));
    } else if verdict.require_object(servers, "`mcpServers`", Scope::Part) {
        for member in servers.last_members().filter(|member| scope == Scope::Plugin || !is_remark(member)) {
            let is_empty_wrapper = member.key == MCP_WRAPPER && member.value.is_null() && servers.members().len() > 1;
            if !is_empty_wrapper && verdict.require_server(member, MCP_WRAPPER, scope) {
                check_mcp_server(&mut verdict, &member.value, scope);
            }
        }
    }
    verdict
}

fn check_mcp_server<'j>(verdict: &mut Verdict<'j>, server: &'j Json, scope: Scope) {
    let has_only_url = server.get("url").is_some() && server.get("command").is_none();
    let kind = if has_only_url { Key::new("type", TYPE.guessed_by(http)).required() } else { Key::new("type", TYPE) };
    if !verdict.require(server, &[&[kind]], scope) {
        return;
    }
    if server.text("type").is_some_and(|kind| kind != "stdio") {
        verdict.require(server, &[MCP_KEYS, REMOTE_KEYS], scope);
    } else if verdict.require(server, &[MCP_KEYS, STDIO_KEYS], scope) {
        verdict.accept_program(server);
    }
}

/// A server with a `url` may also speak `sse` or `ws`.
fn http(_: &str) -> Option<String> {
    Some("\"http\"".into())
}

fn read_lsp(servers: &Json) -> Verdict<'_> {
    let mut verdict = Verdict::default();
    for member in servers.last_members() {
        let server = &member.value;
        if member.key == "lspServers" && server.members().iter().all(|inner| inner.value.is_object()) {
            let is_for_copilot = server.members().iter().any(|inner| inner.value.get("fileExtensions").is_some());
            let problem = if is_for_copilot { ConfigProblem::ForeignForm } else { ConfigProblem::ExtraWrapper };
            verdict.refuse(problem, member.key_span, Scope::Part);
        } else if verdict.require_object(server, "a server", Scope::Part)
            && verdict.forbid_other_keys(server, LSP_KEYS, Scope::Part)
            && verdict.require(server, &[LSP_KEYS], Scope::Part)
        {
            verdict.accept_program(server);
        }
    }
    verdict
}

const TYPE: Shape = Shape::new("must be `stdio`, `http`, `sse` or `ws`", |json| {
    is_one_of(json, &["stdio", "http", "streamable-http", "sse", "ws"])
});

const MCP_KEYS: &[Key] = &[Key::new("timeout", Shape::POSITIVE_WHOLE), Key::new("alwaysLoad", Shape::BOOLEAN)];

const STDIO_KEYS: &[Key] = &[
    Key::new("command", Shape::FILLED_TEXT).required(),
    Key::new("args", Shape::TEXTS),
    Key::new("env", Shape::TEXT_MAP),
];

const REMOTE_KEYS: &[Key] = &[
    Key::new("url", Shape::TEXT).required(),
    Key::new("headers", Shape::TEXT_MAP),
    Key::new("headersHelper", Shape::TEXT),
    Key::new("tools", Shape::LIST),
    Key::new("oauth", Shape::OBJECT),
    Key::new("oauth.clientId", Shape::TEXT),
    Key::new("oauth.callbackPort", Shape::POSITIVE_WHOLE),
];

const LSP_KEYS: &[Key] = &[
    Key::new("command", PROGRAM).required(),
    Key::new("extensionToLanguage", LANGUAGES).required(),
    Key::new("args", Shape::FILLED_TEXTS),
    Key::new("transport", Shape::new("must be `stdio` or `socket`", |json| is_one_of(json, &["stdio", "socket"]))),
    Key::new("env", Shape::TEXT_MAP),
    Key::new("initializationOptions", Shape::ANYTHING),
    Key::new("settings", Shape::ANYTHING),
    Key::new("workspaceFolder", Shape::TEXT),
    Key::new("startupTimeout", Shape::POSITIVE_WHOLE),
    Key::new("shutdownTimeout", Shape::POSITIVE_WHOLE),
    Key::new("restartOnCrash", Shape::BOOLEAN),
    Key::new("maxRestarts", Shape::WHOLE),
    Key::new("diagnostics", Shape::BOOLEAN),
];

const PROGRAM: Shape = Shape::new("must be a program without its arguments, which go in `args`", |json| {
    json.as_str().is_some_and(|text| !text.is_empty() && (!text.contains(' ') || text.starts_with('/')))
});

const LANGUAGES: Shape = Shape::new("must map one or more extensions, such as `.go`, to languages", |json| {
    let is_extension = |key: &str| key.len() > 1 && key.starts_with('.');
    let mut members = json.members().iter();
    members.len() > 0 && members.all(|member| is_extension(&member.key) && (Shape::FILLED_TEXT.accepts)(&member.value))
});
