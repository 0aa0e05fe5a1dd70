//! OpenCode: gray-matter on js-yaml 3.

use super::model::*;

pub(super) static MODEL: TargetModel = TargetModel {
    id: "opencode",
    name: "OpenCode",
    title: "OpenCode",
    role: Role::Loader,
    format: Format::Yaml(YamlFormat {
        fence: Fence { skips_bom: true, opener: Opener::Language, closer: Closer::LinePrefixOrEnd },
        dialect: Dialect::JS_YAML_3,
        repair: None,
        fields: &[Field::new("name", Wanted::Text).present(), Field::new("description", Wanted::Text)],
        rejects_unknown_keys: false,
        needs_utf8: false,
        read,
    }),
    discovery: Discovery {
        homes: &["opencode", "agents"],
        project: &[
            OWN_SEARCH.of(".opencode/skills"),
            OWN_SEARCH.of(".opencode/skill"),
            SEARCH.of(".agents/skills"),
            SEARCH.of(".claude/skills"),
        ],
        keeps_namesakes: false,
        namesakes_race: true,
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

/// Turns each unquoted top-level value with a colon into a block. Keys with a hyphen are passed over.
fn repair(header: &str) -> String {
    let rewrite = |line: &str| {
        let (key, value) = line.split_once(':').map(|(key, value)| (key.trim_end(), value.trim()))?;
        let simple_key = key.starts_with(|c: char| !c.is_ascii_digit())
            && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let is_one_line = !value.contains(['\r', '\u{2028}', '\u{2029}']);
        (simple_key && is_one_line && value.contains(':') && !value.starts_with(['"', '\'']))
            .then(|| format!("{key}: |-\n  {value}"))
    };
    header.lines().map(|line| rewrite(line).unwrap_or_else(|| line.to_owned()) + "\n").collect()
}
