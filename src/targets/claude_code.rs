//! Claude Code, on Bun's YAML parser. It almost never refuses a skill: it drops the header instead.

use std::rc::Rc;

use super::model::*;
use crate::parse::keys::{IN_MENU, MANUAL_ONLY, meant_boolean};
use crate::parse::yaml::{Feature, Node, Schema, Type};

pub(super) static READER: Reader = Reader {
    id: "claude-code",
    title: "Claude Code",
    standing: Standing::Agent,
    format: Format::Yaml(YamlFormat {
        fence: Fence { skips_bom: true, opener: Opener::TrailingSpace, closer: Closer::Anywhere },
        dialect: Dialect {
            refuses: &[Feature::LooseIndent, Feature::SecondDocument],
            control_as: Some(" "),
            ..Dialect::YAML_1_2
        },
        repair: Some(repair),
        fields: &[
            Field::new("name", Wanted::Scalar).nullable(),
            Field::new("description", Wanted::Scalar).required(),
            Field::new(MANUAL_ONLY, Wanted::BooleanWord).nullable(),
            Field::new(IN_MENU, Wanted::BooleanWord),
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
        depth: 1,
        max_bytes: 1_000_000,
        // The last two are skills that come with it, and win.
        reserved_folders: &["synced", "claude-api", "workflow-authoring"],
        loads_nested_skills: false,
        // 1% of a context window of 200,000 tokens, at four characters a token.
        listing_budget: Some(8_000),
        ..Discovery::ANYWHERE
    },
};

fn read(format: &YamlFormat, input: &Input<'_>) -> Reading {
    let split = format.fence.split(input.text).ok();
    let document = split.as_ref().and_then(|split| format.parse(split.header, input.parses).ok());
    let root = document
        .as_ref()
        .map(|document| &document.root)
        .filter(|root| matches!(root.kind(Schema::Core), Type::Map | Type::Null));
    let field = |key| root?.get(key);
    let flag = |key| field(key).map(|value| value.as_str().and_then(meant_boolean) == Some(true));
    let name = field("name").and_then(as_text).filter(|name| !name.contains(char::is_whitespace));
    let description = field("description").and_then(as_text);
    let body = split.map_or(input.text, |split| split.rest);
    Ok(Loaded {
        one_line: true,
        manual_only: Some(flag(MANUAL_ONLY).unwrap_or(false)),
        in_menu: Some(flag(IN_MENU).unwrap_or(true)),
        header_dropped: root.is_none(),
        header: document.clone(),
        ..Loaded::new(
            name.unwrap_or_else(|| input.folder.into()),
            Some(description.unwrap_or_else(|| first_line(body))),
        )
    })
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
    let line = body.split('\n').map(str::trim).find(|line| !line.is_empty()).unwrap_or("Skill");
    let heading = line.trim_start_matches('#');
    let line = if heading.starts_with(char::is_whitespace) { heading.trim_start() } else { line };
    match line.chars().nth(100) {
        Some(_) => line.chars().take(97).chain("...".chars()).collect::<String>().into(),
        None => line.into(),
    }
}

/// Quotes every top-level value that looks risky, the sound ones too, and turns leading tabs into spaces.
fn repair(header: &str) -> String {
    let rewrite = |line: &str| {
        let (key, rest) = line.split_once(':')?;
        let value = rest.trim_start();
        let simple_key = !key.is_empty() && key.chars().all(|c| c.is_ascii_alphabetic() || "_-".contains(c));
        let wrapped = ['"', '\''].iter().any(|&quote| value.starts_with(quote) && value.ends_with(quote));
        let risky = value.contains(": ") || value.contains(|c| "{}[]*&#!|>%@`".contains(c));
        let rewritten = || format!("{key}: \"{}\"", value.replace('\\', "\\\\").replace('"', "\\\""));
        (simple_key && value.len() < rest.len() && risky && !wrapped).then(rewritten)
    };
    let untab = |line: &str| {
        let content = line.trim_start_matches('\t');
        "  ".repeat(line.len() - content.len()) + content
    };
    header.lines().map(|line| rewrite(line).unwrap_or_else(|| untab(line)) + "\n").collect()
}
