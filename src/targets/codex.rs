//! Codex, which reads three keys into a typed record with serde_yaml.

use std::rc::Rc;

use super::model::discovery::Top;
use super::model::*;
use crate::parse::keys::before_comment;
use crate::parse::yaml::{Document, Node};
use crate::text::Span;
use crate::text::words::one_line;

pub(crate) const SEARCH: Search =
    Search { depth: 6, top: Top::Loads, nested: true, dot_folders: false, linked_files: false, ..Search::ONE_LEVEL };

pub(super) static MODEL: TargetModel = TargetModel {
    id: "codex",
    name: "Codex",
    title: "OpenAI Codex",
    role: Role::Loader,
    format: Format::Yaml(YamlFormat {
        fence: Fence { skips_bom: false, opener: Opener::AnySpace, closer: Closer::AnySpace },
        dialect: Dialect::SERDE_YAML_RECORD,
        repair: Some(repair),
        fields: &[
            Field::new("name", Wanted::Scalar).nullable().max(NAME_LIMIT, Unit::TrimmedCodePoints),
            Field::new("description", Wanted::Scalar).required(),
            Field::new("metadata", Wanted::Map).nullable(),
            Field::new("metadata.short-description", Wanted::Scalar).nullable(),
        ],
        rejects_unknown_keys: false,
        needs_utf8: true,
        read,
    }),
    discovery: Discovery {
        homes: &["codex", "agents"],
        project: &[SEARCH.of(".codex/skills"), SEARCH.of(".agents/skills")],
        reads_openai_yaml: true,
        // 2% of a context window of 272,000 tokens, at four characters a token.
        listing_budget: Some(21_760),
        lists_descriptions: false,
        ..Discovery::ANYWHERE
    },
};

const NAME_LIMIT: usize = 64;

fn read(format: &YamlFormat, input: &Input<'_>) -> Reading {
    let document = parse(format, input)?;
    let root = &document.root;
    let repeats = |map: &Node, key| map.entries().iter().filter(|(name, _)| name.as_str() == Some(key)).count() > 1;
    if ["name", "description", "metadata"].iter().any(|key| repeats(root, key))
        || root.get("metadata").is_some_and(|metadata| repeats(metadata, "short-description"))
    {
        return Err("a key that it reads is there twice".into());
    }
    if root.get("metadata").is_some_and(|metadata| metadata.entries().iter().any(|(key, _)| key.text().is_none())) {
        return Err("`metadata` has a key that is a list or mapping".into());
    }
    let loaded = format.name_and_description(root, input);
    let name = match &*loaded.name {
        name if name.trim().is_empty() => input.folder.into(),
        name if name.contains(char::is_whitespace) => one_line(name).into(),
        _ => loaded.name.clone(),
    };
    if name.chars().count() > NAME_LIMIT {
        return Err("the folder's name, which stands in for `name`, is too long".into());
    }
    Ok(Loaded { name, one_line: true, ..loaded })
}

/// A value of the wrong type sets off the repair too, since parsing and typing are one step.
fn parse(format: &YamlFormat, input: &Input<'_>) -> Result<Rc<Document>, Skip> {
    let first = match format.accept(input) {
        Ok((_, document)) => return Ok(document),
        Err(why) => why,
    };
    let repaired = format!("---\n{}---", repair(format.fence.split(input.text)?.header));
    match format.accept(&Input { text: &repaired, ..*input }) {
        Ok((_, document)) => Ok(document),
        Err(_) => Err(first),
    }
}

/// Single-quotes each unquoted value, outside blocks, that has a `: ` or is a broken list or mapping.
fn repair(header: &str) -> String {
    let mut block_owner = None;
    let mut repaired = String::new();
    for line in header.lines() {
        let indent = line.len() - line.trim_start_matches(' ').len();
        block_owner = block_owner.filter(|&owner| indent > owner || line.trim().is_empty());
        let value = match line.split_once(':') {
            Some((key, rest))
                if block_owner.is_none() && !key.trim().is_empty() && rest.starts_with(char::is_whitespace) =>
            {
                before_comment(rest.trim_start())
            }
            _ => "",
        };
        if value.starts_with(['|', '>']) {
            block_owner = Some(indent);
        }
        let has_colon = value.split(':').skip(1).any(|after| after.starts_with(char::is_whitespace));
        let is_broken =
            value.starts_with(['[', '{', '@', '`']) && Dialect::SERDE_YAML.parse(value, &Parses::default()).is_err();
        if !value.starts_with(['|', '>', '"', '\'']) && (has_colon || is_broken) {
            let Span { start, end } = Span::of(line, value);
            repaired.extend([&line[..start], "'", &value.replace('\'', "''"), "'", &line[end..], "\n"]);
        } else {
            repaired.extend([line, "\n"]);
        }
    }
    repaired
}
