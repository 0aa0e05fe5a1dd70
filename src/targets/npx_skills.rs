//! The `npx skills` installer, on the `yaml` package.

use super::model::*;
use crate::parse::yaml::{Feature, Schema, Type};

pub(super) static READER: Reader = Reader {
    id: "npx-skills",
    title: "the `npx skills` installer",
    standing: Standing::Agent,
    format: Format::Yaml(YamlFormat {
        fence: Fence { skips_bom: true, opener: Opener::Exact, closer: Closer::LinePrefix },
        dialect: Dialect { also_refuses: &[Feature::LoneCarriageReturn], control_as: Some(""), ..Dialect::YAML_1_2 },
        repair: None,
        fields: &[
            Field::new("name", Wanted::Text).required(),
            Field::new("description", Wanted::Text).present().check(not_empty),
        ],
        rejects_unknown_keys: false,
        needs_utf8: false,
        read,
    }),
    discovery: Discovery { loads_nested_skills: false, keeps_namesakes: false, ..Discovery::ANYWHERE },
};

fn not_empty(text: &str, _folder: Option<&str>) -> Option<Complaint> {
    text.is_empty().then_some(Complaint::Blank)
}

fn read(format: &YamlFormat, input: &Input<'_>) -> Reading {
    let (_, document) = format.accept(input)?;
    let internal = document.root.get("metadata.internal").filter(|value| value.kind(Schema::Core) == Type::Boolean);
    if internal.and_then(|value| value.as_str()).is_some_and(|text| text.eq_ignore_ascii_case("true")) {
        return Err("`metadata.internal` is true".into());
    }
    Ok(Loaded { one_line: true, ..format.name_and_description(&document.root, input) })
}
