//! Copilot's hooks. It takes its own flat form and Claude Code's groups, and one malformed handler costs the file.

use crate::installers::configs::events::{HANDLERS, is_bad_in_javascript};
use crate::installers::configs::{Format, Launcher, Verdict};
use crate::installers::fault::{ConfigProblem, Problem, Scope};
use crate::installers::keys::opening;
use crate::installers::route::PartKind;
use crate::installers::schema::{Key, Shape, is_one_of};
use crate::parse::json::Json;
use crate::targets::hook_events::COPILOT as EVENTS;

// These hold each event under its own name and Claude Code's, which differ only in case.
const WITH_MATCHER: &[&str] = &[
    "preToolUse",
    "postToolUse",
    "permissionRequest",
    "subagentStart",
    "preCompact",
    "notification",
    "preMcpToolCall",
];
const BLOCKING: &[&str] = &["preToolUse", "permissionRequest"];
const WITH_PROMPT: &[&str] = &["sessionStart"];

pub(super) const LAUNCHER: Launcher = Launcher {
    roots: &["CLAUDE_PLUGIN_ROOT", "PLUGIN_ROOT", "COPILOT_PLUGIN_ROOT"],
    names_project: true,
    starts_in_project: false,
    ..Launcher::PLAIN
};

pub(super) const FORMAT: Format =
    Format { kind: PartKind::Hooks, read_file, read_inline: read_events, launcher: LAUNCHER };

fn is_among(event: &str, events: &[&str]) -> bool {
    events.iter().any(|other| other.eq_ignore_ascii_case(event))
}

fn read_file(root: &Json) -> Verdict<'_> {
    let Some(events) = root.get("hooks") else {
        let mut verdict = Verdict::default();
        verdict.refuse_unwrapped(root, Scope::Part);
        return verdict;
    };
    let mut verdict = read_events(events);
    verdict.require(root, &[FILE_KEYS], Scope::Part);
    verdict
}

fn read_events(events: &Json) -> Verdict<'_> {
    let mut verdict = Verdict::default();
    for member in events.last_members() {
        let Some(event) = verdict.known_event(events, member, EVENTS, Scope::Item) else { continue };
        // Under Claude Code's name for an event, anything but a list is passed over.
        let scope = if event.starts_with(char::is_uppercase) { Scope::Item } else { Scope::Part };
        for item in verdict.event_items(event, &member.value, scope) {
            check_item(&mut verdict, event, item);
        }
    }
    verdict
}

/// An item is a matcher group if its `hooks` is a list, and otherwise a handler.
fn check_item<'j>(verdict: &mut Verdict<'j>, event: &str, item: &'j Json) {
    let is_handler = ["type", "command", "bash", "powershell", "exec"].iter().any(|key| item.get(key).is_some());
    match item.get("hooks").and_then(Json::as_list) {
        Some(handlers) => {
            if item.text("matcher").is_some() && !handlers.is_empty() {
                check_matcher(verdict, event, item);
            }
            handlers.iter().for_each(|handler| check_handler(verdict, event, handler));
        }
        None if is_handler => check_handler(verdict, event, item),
        None => {
            if verdict.require_object(item, "a matcher group", Scope::Part) {
                verdict.require(item, &[&[HANDLERS.required()]], Scope::Part);
            }
        }
    }
}

fn check_matcher(verdict: &mut Verdict<'_>, event: &str, holder: &Json) {
    if is_among(event, WITH_MATCHER)
        && verdict.require(holder, &[&[Key::new("matcher", MATCHER)]], Scope::Part)
        && let Some(matcher) = holder.get("matcher").filter(|it| it.as_str().is_some_and(is_bad_in_javascript))
    {
        verdict.refuse(ConfigProblem::BadMatcher, matcher.span, Scope::Item);
    }
}

fn check_handler<'j>(verdict: &mut Verdict<'j>, event: &str, handler: &'j Json) {
    if !verdict.require_object(handler, "a handler", Scope::Part) {
        return;
    }
    if let Some(inner) = handler.member("hooks").filter(|inner| inner.value.as_list().is_some()) {
        return verdict.refuse(ConfigProblem::ExtraWrapper, inner.key_span, Scope::Part);
    }
    check_matcher(verdict, event, handler);
    match handler.text("type") {
        Some("prompt") if is_among(event, WITH_PROMPT) => {
            verdict.require(handler, &[&[Key::new("prompt", Shape::TEXT).required()]], Scope::Part);
        }
        Some("http") => {
            let has_secrets = handler.get("allowedEnvVars").and_then(Json::as_list).is_some_and(|it| !it.is_empty());
            let url = if has_secrets || is_among(event, BLOCKING) { Shape::HTTPS_URL } else { Shape::WEB_URL };
            verdict.require(handler, &[&[Key::new("url", url).required()], HTTP_KEYS, TIMEOUT_KEYS], Scope::Part);
        }
        _ => check_command(verdict, handler),
    }
}

fn check_command<'j>(verdict: &mut Verdict<'j>, handler: &'j Json) {
    if !verdict.require(handler, &[&[Key::new("type", TYPE)]], Scope::Part)
        || !verdict.require(handler, &[COMMAND_KEYS, TIMEOUT_KEYS], Scope::Part)
    {
        return;
    }
    let line = ["bash", "command", "powershell"].into_iter().find(|key| handler.get(key).is_some());
    match (line, handler.member("exec")) {
        (None, None) => {
            verdict.refuse(Problem::MissingKey(Key::new("command", Shape::TEXT)), opening(handler), Scope::Part)
        }
        (Some(other), Some(exec)) => verdict.refuse(ConfigProblem::Conflict { other }, exec.key_span, Scope::Part),
        (Some("command"), None) if handler.get("args").is_some() => verdict.accept_program(handler),
        (Some(key @ ("bash" | "command")), None) => verdict.accept_line(handler, key),
        _ => {}
    }
}

const TYPE: Shape = Shape::new("must be `command` or `http` on this event", |json| is_one_of(json, &["command"]));

const MATCHER: Shape = Shape::FILLED_TEXT.fixed_by(|old| (old == "\"\"").then(|| "\"*\"".into()));

const FILE_KEYS: &[Key] = &[
    Key::new("hooks", Shape::OBJECT),
    Key::new("version", Shape::new("must be the number 1", |json| json.as_number() == Some(1.0))),
    Key::new("disableAllHooks", Shape::BOOLEAN),
];

const TIMEOUT_KEYS: &[Key] = &[Key::new("timeout", Shape::POSITIVE), Key::new("timeoutSec", Shape::POSITIVE)];

const COMMAND_KEYS: &[Key] = &[
    Key::new("command", Shape::TEXT),
    Key::new("bash", Shape::TEXT),
    Key::new("powershell", Shape::TEXT),
    Key::new("exec", Shape::TEXT),
    Key::new("args", Shape::TEXTS),
    Key::new("cwd", Shape::TEXT),
    Key::new("env", Shape::TEXT_MAP),
];

const HTTP_KEYS: &[Key] = &[Key::new("headers", Shape::TEXT_MAP), Key::new("allowedEnvVars", Shape::TEXTS)];
