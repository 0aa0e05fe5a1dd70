//! Qwen Code: the `yaml` package, and a line scanner for whatever that does not read.

use super::model::*;
use crate::parse::keys::{DISABLE_MODEL_INVOCATION, USER_INVOCABLE};
use crate::parse::yaml::{Node, Schema, Style, Type, Value};
use crate::text::Span;

pub(super) static MODEL: TargetModel = TargetModel {
    id: "qwen",
    name: "Qwen Code",
    title: "Qwen Code",
    role: Role::Loader,
    format: Format::Yaml(YamlFormat {
        fence: Fence { skips_bom: true, opener: Opener::Exact, closer: Closer::Exact },
        dialect: Dialect::YAML_JS,
        repair: None,
        fields: &[
            Field::new("name", Wanted::Anything).required().check(name),
            Field::new("description", Wanted::Anything).required(),
            Field::new("model", Wanted::Text).nullable(),
            Field::new("allowedTools", Wanted::List).nullable().inspect(mapping_entry),
            Field::new("paths", Wanted::List).nullable().inspect(outside_project),
            Field::new("paths", Wanted::Anything).inspect(mapping_entry),
            Field::switch(DISABLE_MODEL_INVOCATION, Wanted::BooleanOrLowercase, false),
            Field::switch(USER_INVOCABLE, Wanted::BooleanOrLowercase, true),
        ],
        rejects_unknown_keys: false,
        needs_utf8: false,
        read,
    }),
    discovery: Discovery {
        homes: &["qwen"],
        project: &[SEARCH.of(".qwen/skills"), SEARCH.of(".agents/skills")],
        keeps_namesakes: false,
        ..Discovery::ANYWHERE
    },
};

const SEARCH: Search = Search::ONE_LEVEL;

fn name(name: &str, _folder: Option<&str>) -> Option<ViolationKind> {
    let bad = name.chars().find(|&c| !c.is_alphanumeric() && !"_:.-".contains(c))?;
    Some(ViolationKind::Spelling("may contain only letters, digits, `_`, `:`, `.` and `-`", Some(bad)))
}

fn outside_project(paths: &Node) -> Option<Objection> {
    let is_outside = |pattern: &str| {
        let has_drive = matches!(pattern.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
        has_drive || pattern.starts_with(['/', '\\']) || pattern.split(['/', '\\']).any(|segment| segment == "..")
    };
    let entry = paths.items().iter().find(|entry| is_outside(javascript_string(entry).trim()))?;
    Some(Objection {
        span: entry.span,
        what: "has a pattern that is absolute or leaves the project",
        help: "Write it from the project's root, without a leading `/` or any `..`.",
    })
}

fn read(format: &YamlFormat, input: &Input<'_>) -> Reading {
    with_lf(input, |input| {
        let Split { header, rest } = format.fence.split(input.text)?;
        let parsed = format.parse(header, input.parses).ok();
        let document = parsed.filter(|document| document.root.kind(Schema::Core) == Type::Map);
        let root = match &document {
            Some(document) => &document.root,
            None => &scan_lines(header),
        };
        format.admit(root, input)?;
        let text = |key| {
            root.get(key)
                .filter(|value| !holds_mapping(value))
                .map(javascript_string)
                .filter(|text| !text.trim().is_empty())
        };
        let (listed, description) =
            text("name").zip(text("description")).ok_or("`name` or `description` is missing, or is a mapping")?;
        if name(&listed, None).is_some() {
            return Err("`name` is not text".into());
        }
        let is =
            |key, word| root.get(key).is_some_and(|value| value.text().is_some() && &*javascript_string(value) == word);
        Ok(Loaded {
            manual_only: Some(is(DISABLE_MODEL_INVOCATION, "true")),
            in_menu: Some(!is(USER_INVOCABLE, "false")),
            body_empty: Some(rest.trim_start().is_empty()),
            ..Loaded::new(listed, Some(description))
        })
    })
}

/// Its mappings have no prototype, so printing one throws.
fn holds_mapping(value: &Node) -> bool {
    matches!(value.value, Value::Map(_)) || value.items().iter().any(holds_mapping)
}

fn mapping_entry(list: &Node) -> Option<Objection> {
    let entry = list.items().iter().find(|entry| holds_mapping(entry))?;
    Some(Objection { span: entry.span, what: "has an entry that is read as a mapping", help: "Quote the entry." })
}

/// Splits each line at its first colon. Under a key with no value, `  - ` starts a list and two spaces a mapping.
fn scan_lines(header: &str) -> Node {
    let mut lines = header.lines().filter(|line| !line.trim().is_empty() && !line.trim().starts_with('#')).peekable();
    let mut entries = Vec::new();
    let mut open_key = "";
    while let Some(line) = lines.next() {
        if line.starts_with("  - ") {
            let more = std::iter::from_fn(|| lines.next_if(|next| next.starts_with("  - ")));
            let items = [line].into_iter().chain(more).map(|item| scanned_value(item[4..].trim())).collect();
            entries.push((std::mem::take(&mut open_key), Node { value: Value::List(items), span: Span::default() }));
            continue;
        }
        let Some((key, value)) = line.split_once(':') else { continue };
        let (key, value) = (javascript_trim(key), javascript_trim(value));
        if !value.is_empty() {
            entries.push((key, scanned_value(value)));
        } else if lines.peek().is_some_and(|next| next.starts_with("  ") && !next.starts_with("  - ")) {
            while lines.next_if(|next| next.starts_with("  ")).is_some() {}
            entries.push((key, Node::empty_map()));
            open_key = "";
        } else {
            open_key = key;
        }
    }
    scanned(entries)
}

fn scanned_value(typed: &str) -> Node {
    let plain = Node { value: Value::Scalar(typed.into(), Style::Plain), span: Span::default() };
    if matches!(typed, "true" | "false" | "null") || plain.kind(Schema::Core) == Type::Number {
        return plain;
    }
    match typed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) => text_node(&inner.replace("\\\"", "\"").replace("\\\\", "\\")),
        None => text_node(typed),
    }
}
