//! Copilot's MCP and LSP servers. One malformed server costs all of its kind.

use super::hooks::LAUNCHER;
use crate::installers::configs::servers::MCP_WRAPPER;
use crate::installers::configs::{Format, Verdict};
use crate::installers::fault::{ConfigProblem, Problem, Scope};
use crate::installers::keys::opening;
use crate::installers::route::PartKind;
use crate::installers::schema::{Key, Shape, is_one_of};
use crate::parse::json::{Json, Value};

const LSP_WRAPPER: &str = "lspServers";

pub(super) const MCP: Format = Format {
    kind: PartKind::McpServers,
    read_file: |root| read_mcp(root.get(MCP_WRAPPER).unwrap_or(root)),
    read_inline: read_mcp,
    launcher: LAUNCHER,
};

pub(super) const LSP: Format =
    Format { kind: PartKind::LspServers, read_file: read_lsp_file, read_inline: read_lsp, launcher: LAUNCHER };

fn read_mcp(servers: &Json) -> Verdict<'_> {
    let mut verdict = Verdict::default();
    verdict.require_object(servers, "`mcpServers`", Scope::Part);
    for member in servers.last_members() {
        if member.key.is_empty() || member.key.contains('}') {
            verdict.refuse(
                Problem::RefusedName("must not be empty, or have a `}` in it"),
                member.key_span,
                Scope::Part,
            );
        }
        if verdict.require_server(member, MCP_WRAPPER, Scope::Part) {
            check_mcp_server(&mut verdict, &member.value);
        }
    }
    verdict
}

fn check_mcp_server<'j>(verdict: &mut Verdict<'j>, server: &'j Json) {
    if !verdict.require(server, &[&[Key::new("type", TYPE)]], Scope::Part) {
        return;
    }
    let is_remote = match server.text("type") {
        Some(kind) => !["stdio", "local"].contains(&kind),
        None => server.get("command").is_none() && server.get("url").is_some(),
    };
    if is_remote {
        verdict.require(server, &[MCP_KEYS, REMOTE_KEYS], Scope::Part);
    } else if verdict.require(server, &[MCP_KEYS, LOCAL_KEYS], Scope::Part) {
        verdict.accept_program(server);
    }
}

fn read_lsp_file(root: &Json) -> Verdict<'_> {
    if let Some(servers) = root.get(LSP_WRAPPER) {
        return read_lsp(servers);
    }
    let mut verdict = Verdict::default();
    let problem = if is_for_claude_code(root) {
        ConfigProblem::ForeignForm
    } else {
        ConfigProblem::NoWrapper { object: root.span, key: LSP_WRAPPER }
    };
    verdict.refuse(problem, opening(root), Scope::Part);
    verdict
}

fn is_for_claude_code(servers: &Json) -> bool {
    let has = |key: &str| servers.members().iter().any(|member| member.value.get(key).is_some());
    has("extensionToLanguage") && !has("fileExtensions")
}

fn read_lsp(servers: &Json) -> Verdict<'_> {
    let mut verdict = Verdict::default();
    if is_for_claude_code(servers) {
        verdict.refuse(ConfigProblem::ForeignForm, opening(servers), Scope::Part);
    } else if verdict.require_object(servers, "`lspServers`", Scope::Part) {
        for member in servers.last_members() {
            let server = &member.value;
            let has_script = server.get("bash").or(server.get("powershell")).is_some();
            let command = Key { required: !has_script, ..Key::new("command", Shape::FILLED_TEXT) };
            if verdict.require_server(member, LSP_WRAPPER, Scope::Part)
                && verdict.require(server, &[&[command], LSP_KEYS], Scope::Part)
            {
                verdict.accept_program(server);
            }
        }
    }
    verdict
}

const TYPE: Shape = Shape::new("must be `stdio`, `local`, `http` or `sse`", |json| {
    is_one_of(json, &["stdio", "local", "http", "streamable-http", "sse"])
});

const AUTH: Shape = Shape::new("must be `true`, `false` or an object", |json| {
    matches!(json.value, Value::Boolean(_) | Value::Object(_))
});

const MCP_KEYS: &[Key] = &[
    Key::new("tools", Shape::TEXTS),
    Key::new("timeout", Shape::POSITIVE_WHOLE),
    Key::new("disabled", Shape::BOOLEAN),
    Key::new("displayName", Shape::TEXT),
    Key::new("auth", AUTH),
];

const LOCAL_KEYS: &[Key] = &[
    Key::new("command", Shape::TEXT).required(),
    Key::new("args", Shape::TEXTS),
    Key::new("env", Shape::TEXT_MAP),
    Key::new("cwd", Shape::TEXT),
];

const REMOTE_KEYS: &[Key] = &[
    Key::new("url", Shape::URL).required(),
    Key::new("headers", Shape::TEXT_MAP),
    Key::new("oauthClientId", Shape::TEXT),
    Key::new("oauth.clientId", Shape::TEXT),
    Key::new("oauth.callbackPort", Shape::POSITIVE_WHOLE),
    Key::new("oauth.callbackPort", Shape::PORT),
];

const LSP_KEYS: &[Key] = &[
    Key::new("fileExtensions", Shape::TEXT_MAP).required(),
    Key::new("args", Shape::TEXTS),
    Key::new("env", Shape::TEXT_MAP),
];
