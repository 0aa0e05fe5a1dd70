//! Gemini CLI: js-yaml 4, and a line scanner for whatever that does not read.

use std::rc::Rc;

use super::installers::gemini::{EXTENSION, SEARCH};
use super::model::*;

pub(super) static MODEL: TargetModel = TargetModel {
    id: "gemini",
    title: "Gemini CLI",
    role: Role::Loader,
    format: Format::Yaml(YamlFormat {
        fence: Fence { skips_bom: false, opener: Opener::Exact, closer: Closer::LinePrefix },
        dialect: Dialect::JS_YAML,
        repair: None,
        fields: &[
            Field::new("name", Wanted::Anything).required(),
            Field::new("description", Wanted::Anything).required(),
        ],
        rejects_unknown_keys: false,
        needs_utf8: false,
        read,
    }),
    discovery: Discovery {
        homes: &["gemini", "agents"],
        project: &[SEARCH.of(".agents/skills"), SEARCH.of(".gemini/skills")],
        install: Some(Install::Extension(&EXTENSION)),
        keeps_namesakes: false,
        ..Discovery::ANYWHERE
    },
};

const NOT_IN_NAMES: [char; 9] = [':', '\\', '/', '<', '>', '*', '?', '"', '|'];

fn read(format: &YamlFormat, input: &Input<'_>) -> Reading {
    let Split { header, rest } = format.fence.split(input.text)?;
    let parsed = format.parse(header, input.parses).ok().and_then(|document| {
        let string = |key| document.root.string(key, format.dialect.schema).cloned();
        string("name").zip(string("description"))
    });
    let (name, description) = parsed.or_else(|| scan_lines(header)).ok_or("`name` or `description` is missing")?;
    let name = if name.contains(NOT_IN_NAMES) { name.replace(NOT_IN_NAMES, "-").into() } else { name };
    // Anything after the closing dashes, even a space, costs the whole body.
    let body = rest.strip_prefix('\n').or(rest.strip_prefix("\r\n")).unwrap_or("");
    Ok(Loaded { body_empty: Some(body.trim_start().is_empty()), ..Loaded::new(name, Some(description)) })
}

/// Takes the last `name:` and `description:` at any depth, with quotes, block marks and comments left in.
fn scan_lines(header: &str) -> Option<(Rc<str>, Rc<str>)> {
    let (mut name, mut description) = (None, None);
    let mut lines = header.lines().peekable();
    while let Some(line) = lines.next().map(str::trim) {
        if let Some(value) = line.strip_prefix("name:") {
            name = Some(value.trim().into());
        } else if let Some(value) = line.strip_prefix("description:") {
            let indented =
                std::iter::from_fn(|| lines.next_if(|next| next.starts_with([' ', '\t']) && !next.trim().is_empty()));
            let parts: Vec<_> =
                [value].into_iter().chain(indented).map(str::trim).filter(|part| !part.is_empty()).collect();
            description = Some(parts.join(" ").into());
        }
    }
    name.zip(description)
}
