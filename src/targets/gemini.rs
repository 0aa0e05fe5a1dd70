//! Gemini CLI: js-yaml 4, and a line scanner for whatever that does not read.

use std::rc::Rc;

use super::model::discovery::Top;
use super::model::*;

pub(crate) const SEARCH: Search = Search { top: Top::Loads, dot_folders: false, ..Search::ONE_LEVEL };

pub(super) static MODEL: TargetModel = TargetModel {
    id: "gemini",
    name: "Gemini CLI",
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
    while let Some(line) = lines.next() {
        if let Some(value) = value_after("name:", line) {
            name = Some(value.into());
        } else if let Some(value) = value_after("description:", line) {
            let mut parts = vec![value];
            while let Some(next) = lines.next_if(|next| is_continuation(next)) {
                parts.push(next.trim_matches(is_blank));
            }
            description = Some(parts.join(" ").trim_start().into());
        }
    }
    name.zip(description)
}

/// The scanner's pattern stops at any line break of JavaScript's, and then does not match at all.
fn value_after<'a>(key: &str, line: &'a str) -> Option<&'a str> {
    let value = line.trim_start_matches(is_blank).strip_prefix(key)?.trim_start_matches(is_blank);
    (!value.contains(['\r', '\u{2028}', '\u{2029}'])).then(|| value.trim_end_matches(is_blank))
}

fn is_continuation(line: &str) -> bool {
    line.starts_with([' ', '\t']) && line.trim_start_matches([' ', '\t']).starts_with(|c| !is_blank(c))
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}
