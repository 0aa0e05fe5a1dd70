//! What each agent demands of a subagent's frontmatter.

pub(super) mod claude_code;
pub(super) mod copilot;
pub(crate) mod gemini;
pub(super) mod opencode;

use super::model::Objection;
use crate::parse::yaml::{Node, Schema, Type};

fn is_map(node: &Node) -> bool {
    node.kind(Schema::Core) == Type::Map
}

fn is_list(node: &Node) -> bool {
    node.kind(Schema::Core) == Type::List
}

/// Objects to the key of the first entry of `map` that `is_refused`.
fn first_refused(
    map: &Node,
    is_refused: impl Fn(&str, &Node) -> bool,
    what: &'static str,
    help: &'static str,
) -> Option<Objection> {
    let (key, _) = map.entries().iter().find(|(key, value)| is_refused(key.as_str().unwrap_or_default(), value))?;
    Some(Objection { span: key.span, what, help })
}

/// Whether each of `keys` that `server` has is a list or a mapping of nothing but text.
fn has_only_text(server: &Node, keys: &[&str]) -> bool {
    keys.iter().filter_map(|key| server.get(key)).all(|part| {
        let mut values = part.items().iter().chain(part.entries().iter().map(|(_, value)| value));
        part.text().is_none() && values.all(|value| value.kind(Schema::Core) == Type::Text)
    })
}
