//! The words for each fault in hooks and servers, and its fix.

use super::launch;
use super::sentence::{Wording, say};
use crate::installers::{ConfigKind, ConfigProblem, Problem, Scope};
use crate::repository::Manifest;
use crate::text::words::code;
use crate::text::{Edit, Span};

/// The verb and the object of "Codex drops this hook", for a fault in a part that is no skill.
pub(crate) fn part_loss(problem: &Problem, scope: Scope) -> Option<(&'static str, String)> {
    match problem {
        Problem::Config(kind, problem) => Some(config_loss(*kind, problem, scope)),
        Problem::PluginIsSkill => Some(("get", "nothing from some plugins".into())),
        Problem::TomlCommand(_) => Some(("skip", "this command".into())),
        Problem::NotJson | Problem::ByteOrderMark => Some(("ignore", "this file".into())),
        Problem::RefusedValue(_) => Some(("ignore", "this value".into())),
        _ => None,
    }
}

fn config_loss(kind: ConfigKind, problem: &ConfigProblem, scope: Scope) -> (&'static str, String) {
    use ConfigProblem::*;
    let noun = match kind {
        ConfigKind::Hooks => "hook",
        ConfigKind::McpServers => "MCP server",
        ConfigKind::LspServers => "LSP server",
    };
    match problem {
        Launch(_) => ("fail", format!("to start this {noun}")),
        IgnoredArgs => ("run", "this hook without its arguments".into()),
        UnknownEvent { .. } | BadMatcher | ForeignMatcher => ("drop", "these hooks".into()),
        _ if scope == Scope::Item => ("drop", format!("this {noun}")),
        _ => ("lose", format!("all these {noun}s")),
    }
}

/// `describe_json` words the problems that any JSON file can have.
pub(super) fn describe(
    manifest: &Manifest,
    span: Span,
    problem: &ConfigProblem,
    describe_json: impl FnOnce(&Problem) -> Wording,
) -> Wording {
    use ConfigProblem::*;
    let written = &manifest.source.text.as_str()[span];
    let name = code(written.trim_matches('"'));
    let rename = |meant: &str| [Edit::replace(span, format!("\"{meant}\""))];
    let not_an_event = format!("{name} is not one of its events");
    match problem {
        Json(problem) => describe_json(problem),
        Placeholder { is_for_hooks: true } => say(
            "this file has no hooks, and is not in a form that agents read, so some show an error for the plugin",
            "Delete it, or write `{\"hooks\": {}}`.",
        ),
        Placeholder { is_for_hooks: false } => {
            say("this file has no servers, and is not in a form that agents read", "Delete it, or write `{}`.")
        }
        NoWrapper { object, key } => no_wrapper(manifest, *object, key),
        WrongWrapper { meant } => {
            say(format!("they are under {name}, and only `{meant}` is read"), format!("Rename the key to `{meant}`."))
                .fix("Rename the key", false, rename(meant))
        }
        ExtraWrapper => say(
            format!("they are inside one {name} too many"),
            "Remove this level. If another agent needs it in a manifest, move them to a file of their own.",
        ),
        NoGroup { object, has_matcher } => no_group(*object, *has_matcher),
        StrayHooks => say(
            format!("{name} may contain hooks that block tool calls, and none is read here"),
            "Move them directly under the top-level `hooks`, or remove the key.",
        ),
        UnknownEvent { meant: Some(meant), is_foreign } => say(not_an_event, format!("Did you mean `{meant}`?"))
            .fix("Correct the event's name", false, rename(meant))
            .deliberate_if(*is_foreign),
        UnknownEvent { meant: None, .. } => {
            say(not_an_event, "Use an event that it has, unless these hooks are for another agent.").deliberate_if(true)
        }
        BadMatcher => say(
            format!("the matcher {name} is not a valid regular expression"),
            "A matcher is tested against a name such as a tool's, not a file's. An example is `Edit|Write`.",
        ),
        ForeignMatcher => say(
            "its regular expressions lack syntax that this matcher uses, such as look-ahead",
            "List the names to match, such as `Edit|Write`.",
        ),
        UnsupportedType => say(
            format!("it does not run a handler of the type {name} here"),
            "Use a `command` handler, unless this one is for another agent.",
        )
        .deliberate_if(true),
        IgnoredArgs => say("it does not read `args`", "Write the arguments into `command`."),
        Conflict { other } => say(format!("{name} may not stand beside `{other}`"), "Remove one of them."),
        ReadsInstead { path } => say(
            format!("it reads `{path}` in their place"),
            format!("Put them into `{path}`, unless they are for another agent."),
        )
        .deliberate_if(true),
        ForeignForm => say(
            "they are written in another agent's form",
            "Claude Code reads `.lsp.json`, with `extensionToLanguage`. Copilot reads `lsp.json` first, with \
            `lspServers` and `fileExtensions`.",
        )
        .deliberate_if(true),
        Launch(failure) => launch::describe(written, span, failure),
    }
}

fn wrap(object: Span, before: &str, after: &str) -> [Edit; 2] {
    [Edit::insert(object.start, before), Edit::insert(object.end, after)]
}

fn no_wrapper(manifest: &Manifest, object: Span, key: &str) -> Wording {
    let problem = format!("they are not inside an object called `{key}`");
    if manifest.object().is_none_or(|root| root.span != object) {
        return say(problem, "Agents differ on how a manifest declares them, so move them to a file of their own.");
    }
    let edits = wrap(object, &format!("{{\"{key}\": "), "}");
    say(problem, format!("Write `{{\"{key}\": {{...}}}}` around them.")).fix("Add the missing object", false, edits)
}

fn no_group(handler: Span, has_matcher: bool) -> Wording {
    let help = "Write `{\"hooks\": [...]}` around it, and put any `matcher` beside `hooks`.";
    let wording = say("a handler must be inside a matcher group", help);
    // Inside the group, a handler's own matcher would be ignored, and the hook would run for every tool.
    if has_matcher {
        return wording;
    }
    wording.fix("Put the handler into a group", true, wrap(handler, "{\"hooks\": [", "]}"))
}
