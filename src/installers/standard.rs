//! The demands of the Agent Plugins standard, which Codex and Copilot both enforce.

use super::schema::{Key, Shape};
use crate::parse::json::Json;

pub(super) const STANDARD_KEYS: &[Key] = &[
    Key::new("name", STANDARD_NAME).required(),
    Key::new("version", Shape::TEXT),
    Key::new("description", Shape::TEXT),
    Key::new("author", Shape::PERSON),
    Key::new("author", Shape::new("may contain only the strings `name`, `email` and `url`", is_standard_author)),
    Key::new("homepage", Shape::TEXT),
    Key::new("repository", Shape::REPOSITORY),
    Key::new("license", Shape::TEXT),
    Key::new("keywords", Shape::TEXTS),
];

const STANDARD_NAME: Shape = Shape::name("must be at most 64 lower-case letters, digits, `.` and `-`", |json| {
    let name = json.as_str().unwrap_or_default();
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    name.len() <= 64
        && name.chars().all(|c| is_plain(c) || ".-".contains(c))
        && name.starts_with(is_plain)
        && name.ends_with(is_plain)
        && !name.contains("--")
        && !name.contains("..")
});

pub(super) const SCHEMA_1_0: &str = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json";
pub(super) const SCHEMA_1_1: &str = "https://agent-plugins.org/schemas/1.1.0/plugin.schema.json";

pub(super) const fn known_schema(accepts: fn(&Json) -> bool) -> Key {
    let shape = Shape::new("must name a version of the Agent Plugins schema that is supported", accepts);
    Key::new("$schema", shape.instead(|_| Some(format!("\"{SCHEMA_1_0}\""))))
}

fn is_standard_author(author: &Json) -> bool {
    let is_known = |key: &str| ["name", "email", "url"].contains(&key);
    author.members().iter().all(|member| is_known(&member.key) && member.value.as_str().is_some())
}

/// Under the standard, a plugin's MCP servers are in this file, which has no leading dot.
pub(super) const MCP_FILE: &str = "mcp.json";
