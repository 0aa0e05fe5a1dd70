//! OpenCode reads subagents into its configuration, and rejects all of that for one value of the wrong type.

use super::first_refused;
use crate::parse::yaml::{Node, Schema, Type};
use crate::targets::model::*;

pub(crate) const FIELDS: &[Field] = &[
    Field::new("description", Wanted::Text),
    Field::new("model", Wanted::Text),
    Field::new("variant", Wanted::Text),
    Field::new("tools", Wanted::Map).inspect(tool_without_boolean),
    Field::new("permission", Wanted::Anything).inspect(unknown_action),
    Field::new("mode", Wanted::OneOf(&["subagent", "primary", "all"])),
    Field::new("color", Wanted::Text).check(color),
    Field::new("temperature", Wanted::Number),
    Field::new("top_p", Wanted::Number),
    Field::new("steps", Wanted::Count),
    Field::new("maxSteps", Wanted::Count),
    Field::new("hidden", Wanted::Boolean),
    Field::new("disable", Wanted::Boolean),
    Field::new("options", Wanted::Map),
];

fn color(color: &str, _folder: Option<&str>) -> Option<ViolationKind> {
    const THEME: [&str; 7] = ["primary", "secondary", "accent", "success", "warning", "error", "info"];
    let is_hex =
        color.strip_prefix('#').is_some_and(|hex| hex.len() == 6 && hex.bytes().all(|b| b.is_ascii_hexdigit()));
    (!is_hex && !THEME.contains(&color)).then_some(ViolationKind::Spelling("must be `#RRGGBB` or a theme color", None))
}

fn tool_without_boolean(tools: &Node) -> Option<Objection> {
    let is_refused = |_: &str, value: &Node| value.kind(Schema::Core) != Type::Boolean;
    first_refused(tools, is_refused, "has a tool whose value is not a boolean", "Write `true` or `false`.")
}

/// The value is one action, or maps each tool to an action or to a mapping of patterns to actions.
fn unknown_action(permission: &Node) -> Option<Objection> {
    if permission.kind(Schema::Core) == Type::Map {
        return permission.entries().iter().find_map(|(_, value)| unknown_action(value));
    }
    let (what, help) = ("has an unknown action", "Write `allow`, `ask` or `deny`.");
    let is_action = matches!(permission.as_str(), Some("allow" | "ask" | "deny"));
    (!is_action).then_some(Objection { span: permission.span, what, help })
}
