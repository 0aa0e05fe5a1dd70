//! Copilot reads a subagent into a typed record, so one value of the wrong type drops it.

use super::{first_refused, has_only_text, is_list};
use crate::parse::keys::{DISABLE_MODEL_INVOCATION, USER_INVOCABLE};
use crate::parse::yaml::Node;
use crate::targets::hook_events;
use crate::targets::model::*;

pub(crate) const FIELDS: &[Field] = &[
    Field::new("name", Wanted::Text),
    Field::new("description", Wanted::Text).present(),
    Field::new("tools", Wanted::TextOrList),
    Field::new("model", Wanted::TextOrList).inspect(empty_list),
    Field::new("model-policy", Wanted::OneOf(&["preferred", "required"])),
    Field::new("reasoning-effort", Wanted::Text),
    Field::new("skills", Wanted::ListOfText),
    Field::new("infer", Wanted::Boolean),
    Field::new("deferred-tool-loading", Wanted::Boolean),
    Field::new(DISABLE_MODEL_INVOCATION, Wanted::Boolean),
    Field::new(USER_INVOCABLE, Wanted::Boolean),
    Field::new("github", Wanted::Map),
    Field::new("github.toolsets", Wanted::ListOfText),
    Field::new("mcp-servers", Wanted::Map).nullable().inspect(broken_server),
    Field::new("hooks", Wanted::Map).inspect(|hooks| unknown_event(hooks).or_else(|| broken_hook(hooks))),
];

fn empty_list(value: &Node) -> Option<Objection> {
    let objection = Objection { span: value.span, what: "is an empty list", help: "Name a model, or remove the key." };
    (is_list(value) && value.items().is_empty()).then_some(objection)
}

fn broken_server(servers: &Node) -> Option<Objection> {
    let is_broken = |_: &str, server: &Node| {
        let needed: &[&str] = match server.get("type").and_then(Node::as_str) {
            None | Some("local" | "stdio") => &["command", "args", "tools"],
            Some("http" | "sse") => &["url", "tools"],
            Some(_) => return true,
        };
        needed.iter().any(|key| server.get(key).is_none()) || !has_only_text(server, &["args", "tools", "env"])
    };
    let help = "Give it `tools`, and either `command` and `args`, or `type: http` and `url`. Quote any number.";
    first_refused(servers, is_broken, "has a server that is incomplete, or has a value of the wrong type", help)
}

fn unknown_event(hooks: &Node) -> Option<Objection> {
    let is_unknown = |event: &str, _: &Node| !hook_events::COPILOT.contains(&event);
    let help = "Use an event that Copilot has, such as `PreToolUse`, `PostToolUse` or `Stop`, or remove the hook.";
    first_refused(hooks, is_unknown, "has an event that Copilot does not know", help)
}

fn broken_hook(hooks: &Node) -> Option<Objection> {
    let is_broken = |event: &str, groups: &Node| {
        let can_run = |handler: &Node| match handler.get("type").and_then(Node::as_str) {
            None | Some("command") => ["command", "bash", "powershell"].iter().any(|key| handler.get(key).is_some()),
            Some("prompt") => event.eq_ignore_ascii_case("SessionStart"),
            Some(other) => other == "http",
        };
        let is_sound = |group: &Node| group.get("hooks").map_or(can_run(group), |it| it.items().iter().all(can_run));
        !(is_list(groups) && groups.items().iter().all(is_sound))
    };
    let help =
        "Write a list of `command` or `http` handlers. Copilot takes a `prompt` handler only for `SessionStart`.";
    first_refused(hooks, is_broken, "has a handler for this event that is malformed or not supported", help)
}
