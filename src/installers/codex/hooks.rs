//! Codex's hooks. It parses a file as a whole, so one value of the wrong type costs every hook in it.

use crate::installers::configs::events::{HANDLERS, is_bad_in_javascript};
use crate::installers::configs::{Format, Launcher, Verdict};
use crate::installers::fault::{ConfigProblem, Problem, Scope};
use crate::installers::route::PartKind;
use crate::installers::schema::{Key, Shape, is_one_of};
use crate::parse::json::Json;
use crate::targets::hook_events::CODEX as EVENTS;

const IGNORES_MATCHER: [&str; 5] = ["UserPromptSubmit", "Stop", "Interrupt", "PreModelRequest", "PostModelRequest"];

/// Inside a manifest, the hooks are written as they are in a file.
pub(super) const FORMAT: Format = Format {
    kind: PartKind::Hooks,
    read_file: read,
    read_inline: read,
    launcher: Launcher { roots: &["CLAUDE_PLUGIN_ROOT", "PLUGIN_ROOT"], keeps_symlinks: false, ..Launcher::PLAIN },
};

fn read(root: &Json) -> Verdict<'_> {
    let mut verdict = Verdict::default();
    let Some(events) = root.get("hooks") else {
        if root.members().iter().any(|member| member.key != "description") {
            verdict.refuse_unwrapped(root, Scope::Part);
        }
        return verdict;
    };
    verdict.forbid_other_keys(root, FILE_KEYS, Scope::Part);
    verdict.forbid_repeats(root, FILE_KEYS, Scope::Part);
    verdict.require(root, &[FILE_KEYS], Scope::Part);
    for member in events.last_members() {
        let Some(event) = verdict.known_event(events, member, EVENTS, Scope::Item) else { continue };
        verdict.forbid_repeats(events, &[Key::new(event, Shape::ANYTHING)], Scope::Part);
        for group in verdict.event_items(event, &member.value, Scope::Part) {
            check_group(&mut verdict, event, group);
        }
    }
    verdict
}

fn check_group<'j>(verdict: &mut Verdict<'j>, event: &str, group: &'j Json) {
    if !verdict.require_object(group, "a matcher group", Scope::Part) {
        return;
    }
    verdict.require(group, &[GROUP_KEYS], Scope::Part);
    verdict.forbid_repeats(group, GROUP_KEYS, Scope::Part);
    let Some(handlers) = group.get("hooks") else { return verdict.refuse_empty_group(group, Scope::Item) };
    if let Some(matcher) = group.get("matcher").filter(|_| !IGNORES_MATCHER.contains(&event))
        && let Some(text) = matcher.as_str().filter(|&text| text != "*" && regex_syntax::parse(text).is_err())
    {
        let problem =
            if is_bad_in_javascript(text) { ConfigProblem::BadMatcher } else { ConfigProblem::ForeignMatcher };
        verdict.refuse(problem, matcher.span, Scope::Item);
    }
    for handler in handlers.as_list().unwrap_or_default() {
        check_handler(verdict, event, handler);
    }
}

fn check_handler<'j>(verdict: &mut Verdict<'j>, event: &str, handler: &'j Json) {
    if !verdict.require_object(handler, "a handler", Scope::Part) {
        return;
    }
    let (keys, filled) = match verdict.handler_type(handler, TYPE, Scope::Part) {
        Some("command") => (COMMAND_KEYS, &["command"][..]),
        Some("mcp_tool") if event != "SessionEnd" => (TOOL_KEYS, &["server", "tool"][..]),
        Some(_) => {
            let span = handler.get("type").map_or(handler.span, |kind| kind.span);
            return verdict.refuse(ConfigProblem::UnsupportedType, span, Scope::Item);
        }
        None => return,
    };
    if !verdict.require(handler, &[HANDLER_KEYS, keys], Scope::Part)
        || !verdict.forbid_repeats(handler, keys, Scope::Part)
    {
        return;
    }
    for &key in filled {
        if let Some(blank) = handler.get(key).filter(|value| value.as_str().is_some_and(|text| text.trim().is_empty()))
        {
            verdict.refuse(Problem::RefusedValue(Key::new(key, Shape::FILLED_TEXT)), blank.span, Scope::Item);
        }
    }
    match handler.member("args").filter(|args| args.value.as_list().is_some_and(|items| !items.is_empty())) {
        Some(args) => verdict.refuse(ConfigProblem::IgnoredArgs, args.key_span, Scope::Item),
        None => verdict.accept_line(handler, "command"),
    }
}

const TYPE: Shape =
    Shape::new("must be `command` or `mcp_tool`", |json| is_one_of(json, &["command", "mcp_tool", "prompt", "agent"]));

const FILE_KEYS: &[Key] = &[Key::new("description", Shape::TEXT).nullable(), Key::new("hooks", Shape::OBJECT)];
const GROUP_KEYS: &[Key] = &[Key::new("matcher", Shape::MATCHER).nullable(), HANDLERS];

const HANDLER_KEYS: &[Key] =
    &[Key::new("timeout", Shape::DIGITS).nullable(), Key::new("statusMessage", Shape::TEXT).nullable()];

const COMMAND_KEYS: &[Key] = &[
    Key::new("command", Shape::TEXT).required(),
    Key::new("commandWindows", Shape::TEXT).nullable(),
    Key::new("command_windows", Shape::TEXT).nullable(),
    Key::new("async", Shape::BOOLEAN),
    Key::new("additionalContextLimit", Shape::DIGITS).nullable(),
    Key::new("onFailure", Shape::ON_FAILURE).nullable(),
];

const TOOL_KEYS: &[Key] = &[
    Key::new("server", Shape::TEXT).required(),
    Key::new("tool", Shape::TEXT).required(),
    Key::new(
        "input",
        Shape::new("must be an object with no `null` in it", |json| json.is_object() && !holds_null(json)),
    ),
];

fn holds_null(json: &Json) -> bool {
    json.is_null()
        || json.members().iter().any(|member| holds_null(&member.value))
        || json.as_list().is_some_and(|items| items.iter().any(holds_null))
}
