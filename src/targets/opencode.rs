//! OpenCode: gray-matter on js-yaml 3.

use super::model::*;
use crate::parse::yaml::{Feature, Schema};

pub(super) static READER: Reader = Reader {
    id: "opencode",
    title: "OpenCode",
    standing: Standing::Agent,
    format: Format::Yaml(YamlFormat {
        fence: Fence { skips_bom: true, opener: Opener::Language, closer: Closer::LinePrefixOrEnd },
        dialect: Dialect {
            schema: Schema::Sexagesimal,
            refuses: &[Feature::UnknownTag, Feature::DuplicateKey, Feature::SecondDocument],
            skips_leading_tabs: true,
            ..Dialect::YAML_1_2
        },
        repair: None,
        fields: &[Field::new("name", Wanted::Text).present(), Field::new("description", Wanted::Text)],
        rejects_unknown_keys: false,
        needs_utf8: false,
        read,
    }),
    discovery: Discovery {
        homes: &["opencode", "agents"],
        also_reads: &["claude"],
        keeps_namesakes: false,
        ..Discovery::ANYWHERE
    },
};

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
        (simple_key && value.contains(':') && !value.starts_with(['"', '\''])).then(|| format!("{key}: |-\n  {value}"))
    };
    header.lines().map(|line| rewrite(line).unwrap_or_else(|| line.to_owned()) + "\n").collect()
}
