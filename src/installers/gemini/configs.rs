//! The hooks and MCP servers of a Gemini CLI extension, as its source reads them. It drops each malformed hook alone.

use crate::installers::configs::events::HANDLERS;
use crate::installers::configs::{Format, Launcher, Verdict};
use crate::installers::fault::Scope;
use crate::installers::route::PartKind;
use crate::installers::schema::{Key, Shape, is_one_of};
use crate::parse::json::Json;
use crate::targets::hook_events::GEMINI as EVENTS;

const LAUNCHER: Launcher =
    Launcher { roots: &["extensionPath"], names_project: true, keeps_symlinks: false, ..Launcher::PLAIN };

pub(super) const HOOKS: Format =
    Format { kind: PartKind::Hooks, read_file: read_hooks, read_inline: read_hooks, launcher: LAUNCHER };

pub(super) const MCP: Format = Format {
    kind: PartKind::McpServers,
    read_file: read_servers,
    read_inline: read_servers,
    launcher: Launcher { names_project: false, ..LAUNCHER },
};

fn read_hooks(root: &Json) -> Verdict<'_> {
    let mut verdict = Verdict::default();
    let Some(events) = root.get("hooks") else {
        verdict.refuse_unwrapped(root, Scope::Part);
        return verdict;
    };
    verdict.require(root, &[&[Key::new("hooks", Shape::OBJECT)]], Scope::Part);
    for member in events.last_members() {
        let Some(event) = verdict.known_event(events, member, EVENTS, Scope::Item) else { continue };
        for group in verdict.event_items(event, &member.value, Scope::Item) {
            check_group(&mut verdict, group);
        }
    }
    verdict
}

fn check_group<'j>(verdict: &mut Verdict<'j>, group: &'j Json) {
    if !verdict.require_object(group, "a matcher group", Scope::Item)
        || !verdict.require(group, &[&[HANDLERS]], Scope::Item)
    {
        return;
    }
    let Some(handlers) = group.get("hooks") else { return verdict.refuse_empty_group(group, Scope::Item) };
    for handler in handlers.one_or_many() {
        if verdict.require_object(handler, "a handler", Scope::Item)
            && verdict.handler_type(handler, TYPE, Scope::Item) == Some("command")
            && verdict.require(handler, &[&[Key::new("command", Shape::FILLED_TEXT).required()]], Scope::Item)
        {
            verdict.accept_line(handler, "command");
        }
    }
}

/// Gemini CLI validates no server at install time.
fn read_servers(servers: &Json) -> Verdict<'_> {
    let mut verdict = Verdict::default();
    servers.last_members().for_each(|server| verdict.accept_program(&server.value));
    verdict
}

const TYPE: Shape = Shape::new("must be `command`", |json| is_one_of(json, &["command", "plugin", "runtime"]));
