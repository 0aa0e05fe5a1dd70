//! Gemini CLI checks a subagent against a closed schema.

use super::{first_refused, has_only_text, is_list, is_map};
use crate::parse::yaml::Node;
use crate::targets::model::*;
use crate::text::Span;
use crate::text::words::code;

pub(crate) const FIELDS: &[Field] = &[
    Field::new("name", Wanted::Text).required().check(|name, _| {
        let bad = name.chars().find(|&c| !c.is_ascii_lowercase() && !c.is_ascii_digit() && !"-_".contains(c))?;
        Some(ViolationKind::Spelling("may contain only lowercase letters, digits, `-` and `_`", Some(bad)))
    }),
    Field::new("description", Wanted::Text).present().check(not_empty),
    Field::new("display_name", Wanted::Text),
    Field::new("model", Wanted::Text),
    Field::new("mcp_servers", Wanted::Map).inspect(broken_server),
    Field::new("temperature", Wanted::Number),
    Field::new("max_turns", Wanted::Count),
    Field::new("timeout_mins", Wanted::Count),
];

/// A subagent with one of these is remote.
const CARD_KEYS: [&str; 2] = ["agent_card_url", "agent_card_json"];
const REMOTE_KEYS: [&str; 5] = ["kind", "name", "description", "display_name", "auth"];

/// The built-in tools, and one former name that it still takes.
const TOOLS: &[&str] = &[
    "activate_skill",
    "ask_user",
    "complete_task",
    "enter_plan_mode",
    "exit_plan_mode",
    "get_internal_docs",
    "glob",
    "google_web_search",
    "grep_search",
    "invoke_agent",
    "list_directory",
    "list_mcp_resources",
    "read_file",
    "read_many_files",
    "read_mcp_resource",
    "replace",
    "run_shell_command",
    "search_file_content",
    "tracker_add_dependency",
    "tracker_create_task",
    "tracker_get_task",
    "tracker_list_tasks",
    "tracker_update_task",
    "tracker_visualize",
    "update_topic",
    "web_fetch",
    "write_file",
    "write_todos",
];

pub(crate) fn read(format: &YamlFormat, input: &Input<'_>) -> Reading {
    let document = format.parse(format.fence.split(input.text)?.header, input.parses)?;
    match objections(&document.root).into_iter().next() {
        Some((_, why)) => Err(why.into()),
        None if is_remote(&document.root) => Ok(format.name_and_description(&document.root, input)),
        None => format.read_plainly(input),
    }
}

fn is_remote(root: &Node) -> bool {
    CARD_KEYS.iter().any(|key| root.get(key).is_some())
}

fn broken_server(servers: &Node) -> Option<Objection> {
    let is_broken = |_: &str, server: &Node| {
        let has_known_type = server.get("type").is_none_or(|kind| matches!(kind.as_str(), Some("sse" | "http")));
        let lists = ["args", "env", "headers", "include_tools", "exclude_tools"];
        !(is_map(server) && has_known_type && has_only_text(server, &lists))
    };
    let help = "`type` can only be `sse` or `http`, and `args` and `env` take only text, so quote any number.";
    first_refused(servers, is_broken, "has a server with a value of the wrong type", help)
}

/// What it refuses beyond its fields' types: other keys, other kinds, and other agents' tools. Baselines hold the words.
pub(crate) fn objections(root: &Node) -> Vec<(Span, String)> {
    let is_remote = is_remote(root);
    let is_key = |name: &str| match is_remote {
        true => REMOTE_KEYS.contains(&name) || CARD_KEYS.contains(&name),
        false => matches!(name, "kind" | "tools") || FIELDS.iter().any(|field| field.key == name),
    };
    let objection = |(key, value): &(Node, Node)| match key.as_str().unwrap_or_default() {
        name if !is_key(name) && is_remote => Some((key.span, format!("a remote subagent cannot have {}", code(name)))),
        name if !is_key(name) => Some((key.span, format!("{} is not one of Gemini's keys", code(name)))),
        "tools" if !is_list(value) => Some((key.span, "`tools` is not a list".to_owned())),
        "tools" => unknown_tool(value),
        "kind" => match (value.as_str(), is_remote) {
            (Some("local"), false) | (Some("remote"), true) => None,
            (Some("remote"), false) => Some((key.span, "a remote subagent needs `agent_card_url`".to_owned())),
            (_, true) => Some((key.span, "`kind` must be `remote` beside an agent card".to_owned())),
            (_, false) => Some((key.span, "`kind` must be `local` or `remote`".to_owned())),
        },
        _ => None,
    };
    root.entries().iter().filter_map(objection).collect()
}

/// A name with a capital comes first, since it shows that the list was written for another agent.
fn unknown_tool(tools: &Node) -> Option<(Span, String)> {
    let unknown = tools.items().iter().filter(|tool| !tool.as_str().is_some_and(is_tool));
    let tool = unknown.min_by_key(|tool| tool.as_str().is_some_and(|name| !name.starts_with(char::is_uppercase)))?;
    Some((tool.span, format!("{} is not one of Gemini's tools", code(tool.as_str().unwrap_or_default()))))
}

fn is_tool(name: &str) -> bool {
    let is_slug =
        |part: &str| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || "_.:-".contains(c));
    let is_of_server =
        |(server, tool): (&str, &str)| is_slug(server) && (tool == "*" || is_slug(tool) && tool.contains(|c| c != '_'));
    TOOLS.contains(&name)
        || matches!(name, "*" | "mcp_*")
        || name.starts_with("discovered_tool_")
        || name.strip_prefix("mcp_").and_then(|rest| rest.split_once('_')).is_some_and(is_of_server)
}
