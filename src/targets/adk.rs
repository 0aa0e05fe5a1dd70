//! Google's Agent Development Kit: PyYAML, then a typed record.

use super::model::*;
use crate::parse::yaml::{Feature, Node, Schema, Type};

pub(super) static MODEL: TargetModel = TargetModel {
    id: "adk",
    name: "ADK",
    title: "Google's Agent Development Kit, for Python",
    role: Role::Loader,
    format: Format::Yaml(YamlFormat {
        fence: Fence { skips_bom: false, opener: Opener::Prefix, closer: Closer::Anywhere },
        // The header starts with a line break, after which a BOM is part of the first key.
        dialect: Dialect { also_refuses: &[Feature::InnerBom], ..Dialect::PYYAML },
        repair: None,
        fields: &[
            Field::new("name", Wanted::Text).required().max(64, Unit::CodePoints).check(ascii_name),
            Field::new("name", Wanted::Anything).nullable().check(name_is_exactly_folder),
            Field::new("description", Wanted::Text).present().max(1024, Unit::CodePoints).check(not_empty),
            Field::new("compatibility", Wanted::Text).nullable().max(500, Unit::CodePoints),
            Field::new("license", Wanted::Text).nullable(),
            Field::new("allowed-tools", Wanted::Text).nullable(),
            Field::new("allowed_tools", Wanted::Text).nullable(),
            Field::new("metadata", Wanted::Map).inspect(key_that_is_not_text),
            Field::new("metadata.adk_additional_tools", Wanted::List),
            Field::new("metadata.adk_inject_state", Wanted::Boolean),
        ],
        rejects_unknown_keys: false,
        needs_utf8: true,
        read,
    }),
    discovery: Discovery::ANYWHERE,
};

fn key_that_is_not_text(map: &Node) -> Option<Objection> {
    let (key, _) = map.entries().iter().find(|(key, _)| key.kind(Schema::Legacy) != Type::Text)?;
    Some(Objection { span: key.span, what: "has a key that is not read as text", help: "Quote the key." })
}

fn read(format: &YamlFormat, input: &Input<'_>) -> Reading {
    with_lf(input, |input| {
        let (split, document) = format.accept(input)?;
        if document.root.entries().iter().any(|(key, _)| key.kind(Schema::Legacy) != Type::Text) {
            return Err("a key is not read as text".into());
        }
        let body_empty = Some(split.rest.trim_start().is_empty());
        Ok(Loaded { body_empty, ..format.name_and_description(&document.root, input) })
    })
}
