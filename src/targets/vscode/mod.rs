//! VS Code. It has a YAML parser of its own, which never fails: it keeps what it read before it lost its way.

mod parser;
mod scalar;
mod scanner;

use std::rc::Rc;

use super::model::*;
use crate::parse::MAX_HEADER_BYTES;
use crate::parse::keys::{DISABLE_MODEL_INVOCATION, USER_INVOCABLE};
use crate::text::{BOM, Span, floor_boundary};

const DESCRIPTION_LIMIT: usize = 1024;

pub(super) static MODEL: TargetModel = TargetModel {
    id: "vscode",
    name: "VS Code",
    title: "VS Code",
    role: Role::Loader,
    format: Format::Yaml(YamlFormat {
        fence: Fence { skips_bom: false, opener: Opener::TrailingSpace, closer: Closer::TrailingSpace },
        // Only the rules consult this: the reading comes from `parser`.
        dialect: Dialect { refuses: &[], ..Dialect::YAML_1_2 },
        repair: None,
        fields: &[
            Field::new("name", Wanted::Anything).nullable().check(name_is_exactly_folder).misread(),
            Field::new("description", Wanted::Anything)
                .max(DESCRIPTION_LIMIT, Unit::TrimmedUtf16)
                .check(angle_brackets)
                .misread(),
            Field::switch(DISABLE_MODEL_INVOCATION, Wanted::Lowercase, false),
            Field::switch(USER_INVOCABLE, Wanted::Lowercase, true),
        ],
        rejects_unknown_keys: false,
        needs_utf8: false,
        read,
    }),
    discovery: Discovery {
        homes: &["github"],
        project: &[SEARCH.of(".agents/skills"), SEARCH.of(".github/skills"), SEARCH.of(".claude/skills")],
        keeps_namesakes: false,
        listing_budget: Some(15_000),
        ..Discovery::ANYWHERE
    },
};

const SEARCH: Search = Search::ONE_LEVEL;

fn read(_: &YamlFormat, input: &Input<'_>) -> Reading {
    let Some(header) = header(input.text) else {
        let nothing = Loaded::new(input.folder.into(), None);
        return Ok(Loaded { header_dropped: true, manual_only: Some(false), in_menu: Some(true), ..nothing });
    };
    let parsed = parser::parse(&input.text[header]);
    // The name is always the folder's. A clone's folder can have any name, so at a root it is taken to be the right one.
    let name = parsed.get("name").filter(|_| input.folder_to_match.is_none()).unwrap_or(input.folder);
    let description = parsed.get("description").filter(|text| !text.is_empty()).map(as_listed);
    Ok(Loaded {
        manual_only: Some(parsed.get(DISABLE_MODEL_INVOCATION) == Some("true")),
        in_menu: Some(parsed.get(USER_INVOCABLE) != Some("false")),
        misread_lines: parsed.misread_lines.iter().map(|offset| header.start + offset).collect(),
        ..Loaded::new(name.into(), description)
    })
}

/// A lone CR ends a line too, and without a closing fence the header runs to the end of the file.
fn header(text: &str) -> Option<Span> {
    let is_fence = |line: &str| {
        line.strip_prefix("---").is_some_and(|rest| rest.chars().all(|c| c.is_whitespace() || BOM.starts_with(c)))
    };
    let mut start = None;
    let mut line_start = 0;
    for line_end in memchr::memchr2_iter(b'\r', b'\n', text.as_bytes()).chain([text.len()]) {
        match (start, is_fence(&text[line_start..line_end])) {
            (None, false) => return None,
            (None, true) => start = Some(text.len().min(line_end + 1)),
            (Some(_), true) => break,
            (Some(_), false) => {}
        }
        line_start = text.len().min(line_end + 1);
    }
    let start = start?;
    Some(Span::new(start, floor_boundary(text, line_start.clamp(start, start + MAX_HEADER_BYTES))))
}

/// Each stretch from a `<` to the next `>`, with something between them.
fn bracketed(text: &str) -> impl Iterator<Item = Span> {
    let mut from = 0;
    std::iter::from_fn(move || {
        loop {
            let start = from + text[from..].find('<')?;
            from = start + text[start..].find('>')? + 1;
            if from > start + 2 {
                return Some(Span::new(start, from));
            }
        }
    })
}

fn angle_brackets(text: &str, _folder: Option<&str>) -> Option<ViolationKind> {
    bracketed(text).next().map(|span| ViolationKind::Markup(text[span].to_owned()))
}

fn as_listed(description: &str) -> Rc<str> {
    let mut kept = String::new();
    let mut from = 0;
    for span in bracketed(description) {
        kept += &description[from..span.start];
        from = span.end;
    }
    kept += &description[from..];
    if kept.len() > DESCRIPTION_LIMIT {
        kept = String::from_utf16_lossy(&kept.encode_utf16().take(DESCRIPTION_LIMIT).collect::<Vec<_>>());
    }
    kept.into()
}
