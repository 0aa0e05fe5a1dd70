//! Claude Code, on Bun's YAML parser. It almost never refuses a skill: it drops the header instead.

use std::rc::Rc;

use super::model::*;
use crate::parse::keys::{DISABLE_MODEL_INVOCATION, USER_INVOCABLE, hashes, meant_boolean};
use crate::parse::yaml::{self, Document, Node, Schema, Type};
use crate::text::BOM;
use crate::text::words::is_invisible;

pub(super) static MODEL: TargetModel = TargetModel {
    id: "claude-code",
    name: "Claude Code",
    title: "Claude Code",
    role: Role::Loader,
    format: Format::Yaml(YamlFormat {
        fence: Fence { skips_bom: true, opener: Opener::TrailingSpace, closer: Closer::Anywhere },
        dialect: Dialect::BUN,
        repair: Some(repair),
        fields: &[
            Field::new("name", Wanted::Scalar).nullable(),
            Field::new("description", Wanted::Scalar).required(),
            Field::new(DISABLE_MODEL_INVOCATION, Wanted::BooleanWord).nullable(),
            Field::new(USER_INVOCABLE, Wanted::BooleanWord),
            Field::new("background", Wanted::BooleanWord).advisory(),
            Field::new("when_to_use", Wanted::Scalar).advisory(),
            Field::new("argument-hint", Wanted::Anything),
            Field::new("arguments", Wanted::TextOrList).advisory(),
            Field::new("allowed-tools", Wanted::TextOrList).advisory(),
            Field::new("disallowed-tools", Wanted::TextOrList).advisory(),
            Field::new("paths", Wanted::TextOrList).advisory(),
            Field::new("model", Wanted::Text).advisory(),
            Field::new("agent", Wanted::Text).advisory(),
            Field::new("effort", Wanted::OneOf(&["low", "medium", "high", "xhigh", "max"])).advisory(),
            Field::new("context", Wanted::OneOf(&["fork"])).advisory(),
            Field::new("shell", Wanted::OneOf(&["bash", "powershell"])).advisory(),
            Field::new("hooks", Wanted::Map).advisory(),
            Field::new("metadata", Wanted::Map).advisory(),
        ],
        rejects_unknown_keys: false,
        needs_utf8: false,
        read,
    }),
    discovery: Discovery {
        homes: &["claude"],
        project: &[Search::ONE_LEVEL.of(".claude/skills")],
        updates_by_version: true,
        max_bytes: 1_000_000,
        // The last two are skills that come with it, and win.
        reserved_folders: &["synced", "claude-api", "workflow-authoring"],
        commands: &[
            "agents",
            "clear",
            "compact",
            "config",
            "context",
            "cost",
            "doctor",
            "effort",
            "exit",
            "help",
            "hooks",
            "init",
            "login",
            "logout",
            "mcp",
            "memory",
            "model",
            "permissions",
            "rename",
            "resume",
            "status",
            "usage",
        ],
        expands_body: true,
        // 1% of a context window of 200,000 tokens, at four characters a token.
        listing_budget: Some(8_000),
        warns_of_budget: true,
        ..Discovery::ANYWHERE
    },
};

fn read(format: &YamlFormat, input: &Input<'_>) -> Reading {
    let split = format.fence.split(input.text).ok();
    let document = split.as_ref().and_then(|split| parse(format, split.header, input.parses));
    let root = document
        .as_ref()
        .map(|document| &document.root)
        .filter(|root| matches!(root.kind(Schema::Core), Type::Map | Type::Null));
    let field = |key| root?.get(key);
    let flag = |key| field(key).map(|value| value.as_str().and_then(meant_boolean) == Some(true));
    let name = field("name").and_then(as_text).filter(|name| can_be_typed(name));
    let description = field("description").and_then(as_text);
    let body = split.map_or(input.text, |split| split.rest);
    Ok(Loaded {
        one_line: true,
        manual_only: Some(flag(DISABLE_MODEL_INVOCATION).unwrap_or(false)),
        in_menu: Some(flag(USER_INVOCABLE).unwrap_or(true)),
        header_dropped: root.is_none(),
        header: document.clone(),
        ..Loaded::new(
            name.unwrap_or_else(|| input.folder.into()),
            Some(invisible_as_space(without_escapes(description.unwrap_or_else(|| first_line(body))))),
        )
    })
}

/// Tries the header as it is, then repaired, and then repaired with its CRLF lines too.
fn parse(format: &YamlFormat, header: &str, parses: &Parses) -> Option<Rc<Document>> {
    if let Ok(document) = format.parse(header, parses) {
        return Some(document);
    }
    format.dialect.parse(&repair_crlf(header)?, parses).ok()
}

/// Otherwise the menu has the folder's name.
fn can_be_typed(name: &str) -> bool {
    !name.contains(|c: char| c.is_whitespace() || is_invisible(c) || c == '<' || c == '>')
}

/// A scalar as JavaScript prints it, unless that is blank.
fn as_text(value: &Node) -> Option<Rc<str>> {
    let text = value.text().filter(|text| !text.trim().is_empty())?;
    match value.kind(Schema::Core) {
        Type::Null => None,
        Type::Boolean => Some(text.to_lowercase().into()),
        Type::Number => {
            let radix = |prefix, radix| Some(u64::from_str_radix(text.strip_prefix(prefix)?, radix).ok()? as f64);
            let number = radix("0x", 16).or(radix("0o", 8)).or(text.parse().ok());
            Some(number.map_or_else(|| text.clone(), |number| number.to_string().into()))
        }
        _ => Some(text.clone()),
    }
}

fn first_line(body: &str) -> Rc<str> {
    let line = body.trim_start_matches(BOM).split('\n').map(str::trim).find(|line| !line.is_empty()).unwrap_or("Skill");
    let heading = line.trim_start_matches('#');
    let line = if heading.starts_with(char::is_whitespace) { heading.trim_start() } else { line };
    match line.encode_utf16().nth(100) {
        Some(_) => (String::from_utf16_lossy(&line.encode_utf16().take(97).collect::<Vec<_>>()) + "...").into(),
        None => line.into(),
    }
}

/// The key and value of a top-level line that the repair quotes, whether or not it is the faulty one.
fn risky_entry(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.split_once(':').filter(|_| !line.contains(['\r', '\u{2028}', '\u{2029}']))?;
    let value = rest.trim_start();
    let simple_key = !key.is_empty() && key.chars().all(|c| c.is_ascii_alphabetic() || "_-".contains(c));
    let wrapped = ['"', '\''].iter().any(|&quote| value.starts_with(quote) && value.ends_with(quote));
    let risky = value.contains(": ") || value.contains(|c| "{}[]*&#!|>%@`".contains(c));
    let is_complete = || {
        value.starts_with(['"', '\'', '['])
            && yaml::parse(value).is_ok_and(|parsed| parsed.root.kind(Schema::Core) != Type::Map)
    };
    (simple_key && value.len() < rest.len() && risky && !wrapped && !is_complete()).then_some((key, value))
}

/// `repair` passes over lines that end in CRLF. This takes them too, unless quotes could change what one means.
fn repair_crlf(header: &str) -> Option<String> {
    if !header.contains('\r') {
        return None;
    }
    let mut repaired = String::new();
    for line in header.lines() {
        if risky_entry(line).is_some_and(|(_, value)| !is_plainly_text(value)) {
            return None;
        }
        repaired += &repair(line);
    }
    Some(repaired)
}

fn is_plainly_text(value: &str) -> bool {
    if hashes(value).next().is_some() {
        return false;
    }
    match value.as_bytes()[0] {
        b'&' | b'!' | b'|' | b'>' => false,
        b'*' => !starts_with_alias(value),
        quote @ (b'"' | b'\'') => value.trim_end().ends_with(char::from(quote)),
        b'[' => value.trim_end().ends_with(']'),
        b'{' => value.contains('}') && yaml::parse(value).is_err(),
        _ => true,
    }
}

/// `*Sorts notes` could be an alias and more. `**Sorts**` and `*.md` could not.
fn starts_with_alias(value: &str) -> bool {
    let name = value[1..].split(|c: char| c.is_whitespace() || c == ',').next().unwrap_or_default();
    !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
}

/// Quotes each risky value, and turns leading tabs into spaces.
fn repair(header: &str) -> String {
    let mut repaired = String::new();
    for line in header.split('\n') {
        if let Some((key, value)) = risky_entry(line) {
            repaired.extend([key, ": \"", &value.replace('\\', "\\\\").replace('"', "\\\""), "\"\n"]);
        } else {
            let content = line.trim_start_matches('\t');
            repaired.extend([&"  ".repeat(line.len() - content.len()), content, "\n"]);
        }
    }
    repaired
}
