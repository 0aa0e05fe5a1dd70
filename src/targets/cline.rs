//! Cline's core library, on the `yaml` package. It needs a body, and no header.

use super::model::discovery::Top;
use super::model::*;
use crate::text::BOM;

pub(super) static MODEL: TargetModel = TargetModel {
    id: "cline",
    name: "Cline",
    title: "Cline",
    role: Role::Loader,
    format: Format::Yaml(YamlFormat {
        fence: Fence { skips_bom: true, opener: Opener::Exact, closer: Closer::LinePrefix },
        dialect: Dialect::YAML_JS,
        repair: None,
        fields: &[
            Field::new("name", Wanted::Text).nullable(),
            Field::new("description", Wanted::Text).nullable(),
            Field::new("disabled", Wanted::Boolean).nullable(),
            Field::new("enabled", Wanted::Boolean).nullable(),
        ],
        rejects_unknown_keys: false,
        needs_utf8: false,
        read,
    }),
    discovery: Discovery {
        homes: &["cline", "clinerules"],
        project: &[
            SEARCH.of(".agents/skills"),
            SEARCH.of(".claude/skills"),
            SEARCH.of(".cline/skills"),
            SEARCH.of(".clinerules/skills"),
        ],
        keeps_namesakes: false,
        ..Discovery::ANYWHERE
    },
};

const SEARCH: Search = Search { top: Top::Loads, ..Search::ONE_LEVEL };

fn read(format: &YamlFormat, input: &Input<'_>) -> Reading {
    let (document, body) = match format.fence.split(input.text) {
        Ok(Split { header, rest }) => (Some(format.parse(header, input.parses)?), rest),
        Err(_) => (None, input.text.trim_start_matches(BOM)),
    };
    if body.trim_start().is_empty() {
        return Err("it has no body".into());
    }
    let Some(document) = document else {
        return Ok(Loaded { header_dropped: true, ..Loaded::new(input.folder.into(), None) });
    };
    format.admit(&document.root, input)?;
    let text = |key| {
        let text = javascript_trim(document.root.string(key, format.dialect.schema)?);
        (!text.is_empty()).then(|| text.into())
    };
    Ok(Loaded::new(text("name").unwrap_or_else(|| input.folder.into()), text("description")))
}
