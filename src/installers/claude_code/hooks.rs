//! Claude Code's hooks. It drops what is malformed, but it loads no plugin that may have lost a blocking hook.

use crate::installers::configs::events::{HANDLERS, is_bad_in_javascript};
use crate::installers::configs::{Format, Launcher, Verdict};
use crate::installers::fault::{ConfigProblem, Scope};
use crate::installers::route::PartKind;
use crate::installers::schema::{Key, Shape, is_one_of};
use crate::parse::json::{Json, Member};
use crate::targets::hook_events::CLAUDE_CODE as EVENTS;

/// The events whose hooks can block a tool call.
const BLOCKING: [&str; 3] = ["PreToolUse", "PermissionRequest", "PreSkillShellCommand"];

pub(super) const LAUNCHER: Launcher =
    Launcher { roots: &["CLAUDE_PLUGIN_ROOT"], names_project: true, has_options: true, ..Launcher::PLAIN };

pub(super) const IN_PLUGIN: Format =
    Format { kind: PartKind::Hooks, read_file, read_inline: read_events, launcher: LAUNCHER };

/// In a marketplace entry, any fault costs the plugin.
pub(super) const IN_ENTRY: Format = Format {
    read_inline: |events| {
        let mut verdict = Verdict::default();
        check_events(&mut verdict, events, |_| Scope::Plugin);
        verdict
    },
    ..IN_PLUGIN
};

fn read_file(root: &Json) -> Verdict<'_> {
    let mut verdict = Verdict::default();
    let is_stray = |member: &&Member| member.key != "hooks" && may_block(member, true);
    let Some(events) = root.get("hooks").filter(|events| !events.is_null()) else {
        // A file may hold only `modules`, which are hooks written in JavaScript.
        if root.get("modules").is_none() {
            let has_stray = root.members().iter().any(|member| is_stray(&member));
            verdict.refuse_unwrapped(root, if has_stray { Scope::Plugin } else { Scope::Part });
        }
        return verdict;
    };
    for stray in root.members().iter().filter(is_stray) {
        verdict.refuse(ConfigProblem::StrayHooks, stray.key_span, Scope::Plugin);
    }
    verdict.require(root, &[FILE_KEYS], if holds_blocking(events) { Scope::Plugin } else { Scope::Part });
    if verdict.require(root, &[&[Key::new("hooks", Shape::OBJECT)]], Scope::Plugin) {
        check_events(&mut verdict, events, scope_of);
    }
    verdict
}

fn read_events(events: &Json) -> Verdict<'_> {
    let mut verdict = Verdict::default();
    check_events(&mut verdict, events, scope_of);
    verdict
}

/// What a fault under this event costs.
fn scope_of(event: &Member) -> Scope {
    if may_block(event, false) { Scope::Plugin } else { Scope::Item }
}

/// Whether a member is or holds a blocking event. Outside `hooks`, matcher groups under an unknown key count too.
fn may_block(member: &Member, is_outside: bool) -> bool {
    let is_empty = member.value.is_null() || member.value.as_list().is_some_and(<[Json]>::is_empty);
    let is_group = |item: &Json| item.get("hooks").and_then(Json::as_list).is_some();
    let holds_groups = member.value.as_list().is_some_and(|items| items.iter().any(is_group));
    BLOCKING.contains(&member.key.as_str()) && !is_empty
        || is_outside && holds_groups && !EVENTS.contains(&member.key.as_str())
        || member.value.one_or_many().iter().any(holds_blocking)
}

fn holds_blocking(object: &Json) -> bool {
    object.members().iter().any(|member| may_block(member, false))
}

fn check_events<'j>(verdict: &mut Verdict<'j>, events: &'j Json, scope_of: fn(&Member) -> Scope) {
    for member in events.last_members() {
        let scope = scope_of(member);
        let Some(event) = verdict.known_event(events, member, EVENTS, scope) else { continue };
        for group in verdict.event_items(event, &member.value, scope) {
            check_group(verdict, group, scope);
        }
    }
}

fn check_group<'j>(verdict: &mut Verdict<'j>, group: &'j Json, scope: Scope) {
    if !verdict.require_object(group, "a matcher group", scope) {
        return;
    }
    let Some(handlers) = group.get("hooks") else { return verdict.refuse_empty_group(group, scope) };
    if let Some(stray) = group.members().iter().find(|member| member.key != "hooks" && may_block(member, false)) {
        verdict.refuse(ConfigProblem::StrayHooks, stray.key_span, Scope::Plugin);
    }
    verdict.require(group, &[&[Key::new("matcher", Shape::MATCHER), HANDLERS]], scope);
    // Claude Code accepts the group all the same.
    if let Some(matcher) = group.get("matcher").filter(|it| it.as_str().is_some_and(is_bad_in_javascript)) {
        verdict.refuse(ConfigProblem::BadMatcher, matcher.span, Scope::Nothing);
    }
    for handler in handlers.as_list().unwrap_or_default() {
        check_handler(verdict, handler, scope);
    }
}

fn check_handler<'j>(verdict: &mut Verdict<'j>, handler: &'j Json, scope: Scope) {
    if !verdict.require_object(handler, "a handler", scope) {
        return;
    }
    let kind = verdict.handler_type(handler, TYPE, scope);
    let keys = match kind {
        Some("command") => COMMAND_KEYS,
        Some("http") => HTTP_KEYS,
        Some("mcp_tool") => TOOL_KEYS,
        Some(_) => PROMPT_KEYS,
        None => return,
    };
    if verdict.require(handler, &[HANDLER_KEYS, keys], scope) && kind == Some("command") {
        if handler.get("args").is_some() {
            verdict.accept_program(handler);
        } else if handler.text("shell") != Some("powershell") {
            verdict.accept_line(handler, "command");
        }
    }
}

const TYPE: Shape = Shape::new("must be `command`, `prompt`, `agent`, `http` or `mcp_tool`", |json| {
    is_one_of(json, &["command", "prompt", "agent", "http", "mcp_tool"])
});

const FILE_KEYS: &[Key] = &[
    Key::new("description", Shape::TEXT),
    Key::new("modules", Shape::TEXTS),
    Key::new("surface", Shape::new("is no longer supported", |_| false)),
];

const HANDLER_KEYS: &[Key] = &[
    Key::new("timeout", Shape::POSITIVE),
    Key::new("if", Shape::TEXT),
    Key::new("statusMessage", Shape::TEXT),
    Key::new("once", Shape::BOOLEAN),
];

const COMMAND_KEYS: &[Key] = &[
    Key::new("command", Shape::TEXT).required(),
    Key::new("args", Shape::TEXTS),
    Key::new("shell", Shape::new("must be `bash` or `powershell`", |json| is_one_of(json, &["bash", "powershell"]))),
    Key::new("async", Shape::BOOLEAN),
    Key::new("asyncRewake", Shape::BOOLEAN),
    Key::new("rewakeMessage", Shape::TEXT),
    Key::new("rewakeSummary", Shape::TEXT),
    Key::new("onFailure", Shape::ON_FAILURE),
];

const HTTP_KEYS: &[Key] = &[
    Key::new("url", Shape::URL).required(),
    Key::new("headers", Shape::TEXT_MAP),
    Key::new("allowedEnvVars", Shape::TEXTS),
];

const TOOL_KEYS: &[Key] = &[
    Key::new("server", Shape::TEXT).required(),
    Key::new("tool", Shape::TEXT).required(),
    Key::new("input", Shape::OBJECT),
];

const PROMPT_KEYS: &[Key] = &[
    Key::new("prompt", Shape::TEXT).required(),
    Key::new("model", Shape::TEXT),
    Key::new("continueOnBlock", Shape::BOOLEAN),
];
