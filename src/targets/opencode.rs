//! OpenCode: gray-matter on js-yaml 3.

use super::model::*;
use crate::parse::keys::KeyLine;
use crate::parse::yaml::{Feature, Schema, closing_bracket, closing_quote};

pub(super) static MODEL: TargetModel = TargetModel {
    id: "opencode",
    title: "OpenCode",
    role: Role::Loader,
    format: Format::Yaml(YamlFormat {
        fence: Fence { skips_bom: true, opener: Opener::Language, closer: Closer::LinePrefixOrEnd },
        dialect: Dialect {
            schema: Schema::Sexagesimal,
            also_refuses: &[Feature::InnerBom],
            leniency: Some(leniency),
            ..Dialect::JS_YAML
        },
        repair: None,
        fields: &[Field::new("name", Wanted::Text).present(), Field::new("description", Wanted::Text)],
        rejects_unknown_keys: false,
        needs_utf8: false,
        read,
    }),
    discovery: Discovery {
        homes: &["opencode", "agents"],
        // Which of two namesakes wins is a race.
        project: &[
            OWN_SEARCH.of(".opencode/skills"),
            OWN_SEARCH.of(".opencode/skill"),
            SEARCH.of(".agents/skills"),
            SEARCH.of(".claude/skills"),
        ],
        keeps_namesakes: false,
        ..Discovery::ANYWHERE
    },
};

const SEARCH: Search = Search { top: discovery::Top::Loads, nested: true, ..Search::ANY_DEPTH };
const OWN_SEARCH: Search = Search { dot_folders: false, ..SEARCH };

/// The repair finds the header by a stricter pattern than the first try does.
const REPAIR_FENCE: Fence = Fence { skips_bom: false, opener: Opener::Exact, closer: Closer::LinePrefix };

fn read(format: &YamlFormat, input: &Input<'_>) -> Reading {
    let repaired = YamlFormat { repair: REPAIR_FENCE.split(input.text).is_ok().then_some(repair), ..*format };
    let (split, document) = repaired.accept(input)?;

    Ok(Loaded {
        body_empty: Some(split.rest.trim_start().is_empty()),
        ..format.name_and_description(&document.root, input)
    })
}

/// js-yaml 3 needs no line break after a finished value, allows empty list entries, and counts a tab as indentation
/// only for the first entry of the header or of a list.
fn leniency(header: &str) -> String {
    let (mut valid, mut previous) = (String::new(), "");
    for line in header.lines() {
        let content = line.trim_start_matches([' ', '\t']);
        let is_first = previous.is_empty() || content.starts_with("- ") && previous.ends_with(':');
        let indent = " ".repeat(line.len() - if is_first { content } else { line.trim_start_matches(' ') }.len());
        let value = KeyLine::parse(content).map_or("", |entry| entry.rest);
        let end = match value.as_bytes() {
            [b'"' | b'\'', ..] => closing_quote(value),
            [b'[' | b'{', ..] => closing_bracket(value),
            _ => None,
        };
        let next = end.map(|end| &value[end + 1..]).or(value.starts_with("? ").then_some(value)).unwrap_or("");
        let entry = &content[..content.len() - next.len()];
        let entry = if value.starts_with('[') {
            entry.replace(",,", ",").replace(", ,", ",").replace("[,", "[")
        } else {
            entry.to_owned()
        };
        valid.extend([&indent, &entry, "\n"]);
        if !next.is_empty() {
            valid.extend([&indent, next.trim_start(), "\n"]);
        }
        previous = if content.is_empty() || content.starts_with('#') { previous } else { content.trim_end() };
    }
    valid
}

/// Turns each unquoted top-level value with a colon into a block. Keys with a hyphen are passed over.
fn repair(header: &str) -> String {
    let rewrite = |line: &str| {
        let (key, value) = line.split_once(':').map(|(key, value)| (key.trim_end(), value.trim()))?;
        let simple_key = key.starts_with(|c: char| !c.is_ascii_digit())
            && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        (simple_key && value.contains(':') && !value.starts_with(['"', '\''])).then(|| format!("{key}: |-\n  {value}"))
    };
    header.lines().map(|line| rewrite(line).unwrap_or_else(|| line.to_owned()) + "\n").collect()
}
