//! OpenClaw, on the `yaml` package. Every value becomes text, and a faulty line of prose is quoted for another try.

use std::rc::Rc;

use super::model::discovery::Top;
use super::model::*;
use crate::parse::keys::{DISABLE_MODEL_INVOCATION, USER_INVOCABLE, meant_boolean};
use crate::parse::yaml::{self, Node, Schema, Type, closing_bracket, closing_quote, is_block_marks};

pub(super) static MODEL: TargetModel = TargetModel {
    id: "openclaw",
    name: "OpenClaw",
    title: "OpenClaw",
    role: Role::Loader,
    format: Format::Yaml(YamlFormat {
        fence: Fence { skips_bom: true, opener: Opener::TrailingSpace, closer: Closer::TrailingSpace },
        dialect: Dialect::YAML_JS,
        repair: Some(repair),
        fields: &[Field::new("description", Wanted::Anything).required().misread()],
        rejects_unknown_keys: false,
        needs_utf8: false,
        read,
    }),
    discovery: Discovery {
        homes: &["openclaw"],
        project: &[SEARCH.of("skills"), SEARCH.of(".agents/skills")],
        keeps_namesakes: false,
        max_bytes: 256_000,
        listing_budget: Some(18_000),
        ..Discovery::ANYWHERE
    },
};

const SEARCH: Search = Search {
    depth: 6,
    top: Top::HidesOthers,
    dot_folders: false,
    links_may_leave: false,
    linked_files: false,
    pruned: &["node_modules"],
    max_skills: 200,
    ..Search::ONE_LEVEL
};

fn read(format: &YamlFormat, input: &Input<'_>) -> Reading {
    with_lf(input, |input| {
        let (Split { header, .. }, document) = format.accept(input)?;
        if document.root.kind(Schema::Core) != Type::Map {
            return Err("the frontmatter is not a mapping".into());
        }
        let text = |key| field(&document.root, header, key).filter(|text| !text.is_empty());
        let switch = |key| meant_boolean(&text(key)?);
        let description = text("description").ok_or("`description` is missing")?;
        Ok(Loaded {
            manual_only: Some(switch(DISABLE_MODEL_INVOCATION).unwrap_or(false)),
            in_menu: Some(switch(USER_INVOCABLE).unwrap_or(true)),
            ..Loaded::new(text("name").unwrap_or_else(|| input.folder.into()), Some(description))
        })
    })
}

/// The rest of the key's line stands in for null, and for a list or mapping with a colon on that line.
fn field(root: &Node, header: &str, key: &str) -> Option<Rc<str>> {
    let typed = || {
        let mut values = header.lines().rev().filter_map(|line| line.strip_prefix(key)?.strip_prefix(':'));
        values.find(|value| !value.trim().is_empty()).map(|value| unquoted(value.trim()).trim())
    };
    let entry = root.entries().iter().rfind(|(name, _)| name.as_str().map(javascript_trim) == Some(key));
    let Some((_, value)) = entry else { return typed().map(Rc::from) };
    match value.kind(Schema::Core) {
        Type::Null => typed().map(Rc::from),
        Type::List | Type::Map => match typed().filter(|typed| typed.contains(':')) {
            Some(typed) => Some(typed.into()),
            None => Some(javascript_json(value).into()),
        },
        _ => Some(javascript_trim(&javascript_string(value)).into()),
    }
}

fn unquoted(value: &str) -> &str {
    let inside = |quote| value.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(value)
}

/// Quotes the rest of the line after `description`, `summary` or `read_when`, if the parser's error is on that line.
fn repair(header: &str) -> String {
    let mut lines = header.lines().peekable();
    let mut repaired = String::new();
    while let Some(line) = lines.next() {
        match faulty_prose(line, lines.peek().is_none()) {
            Some((key, value)) => repaired += &format!("{key}: {}", serde_json::Value::from(unquoted(value))),
            None => repaired += line,
        }
        repaired.push('\n');
    }
    repaired
}

fn faulty_prose(line: &str, is_last: bool) -> Option<(&str, &str)> {
    let (key, rest) = line.split_once(':')?;
    let (key, value) = (unquoted(key), rest.trim());
    let is_prose = key == "description" || matches!(key, "summary" | "read_when") && value.contains(": ");
    let is_block = value.strip_prefix(['|', '>']).is_some_and(is_block_marks);
    if !is_prose || value.is_empty() || is_block || !rest.starts_with([' ', '\t']) {
        return None;
    }
    // What is never closed is an error where the value should have ended, which is the next line.
    let is_open = match value.as_bytes()[0] {
        b'"' | b'\'' => closing_quote(value).is_none(),
        b'[' | b'{' => closing_bracket(value).is_none(),
        _ => false,
    };
    let is_faulty = if is_open { is_last } else { yaml::parse(line).is_err() };
    is_faulty.then_some((key, value))
}
