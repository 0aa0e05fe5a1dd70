//! Microsoft's Agent Framework. It stops PyYAML at the node tree, so any scalar is text as typed.

use super::model::*;
use crate::parse::yaml::{Feature, Node, Type};

pub(super) static MODEL: TargetModel = TargetModel {
    id: "agent-framework",
    name: "Agent Framework",
    title: "Microsoft Agent Framework, for Python",
    role: Role::Loader,
    format: Format::Yaml(YamlFormat {
        fence: Fence { skips_bom: true, opener: Opener::TrailingSpace, closer: Closer::TrailingSpace },
        dialect: Dialect { also_refuses: &[Feature::SurrogatePair], ..Dialect::PYYAML_NODES },
        repair: None,
        fields: &[
            Field::new("name", Wanted::Scalar).exact_case().required().max(64, Unit::CodePoints).check(ascii_name),
            Field::new("name", Wanted::Anything).nullable().check(name_is_exactly_folder),
            Field::new("description", Wanted::Scalar).exact_case().required().max(1024, Unit::CodePoints),
            Field::new("compatibility", Wanted::Scalar).exact_case().nullable().max(500, Unit::CodePoints),
            Field::new("license", Wanted::Scalar).exact_case().nullable(),
            Field::new("allowed-tools", Wanted::Scalar).exact_case().nullable(),
            Field::new("metadata", Wanted::Anything).exact_case(),
        ],
        rejects_unknown_keys: false,
        needs_utf8: true,
        read,
    }),
    discovery: Discovery::ANYWHERE,
};

fn read(format: &YamlFormat, input: &Input<'_>) -> Reading {
    with_lf(input, |input| {
        let (_, document) = format.accept(input)?;
        let keys = || document.root.entries().iter().map(|(key, _)| key);
        let is_nameless = |key: &Node| matches!(key.kind(format.dialect.schema), Type::Null | Type::List | Type::Map);
        if keys().any(|key| is_nameless(key) || key.as_str() == Some("<<")) {
            return Err("a key is not text".into());
        }
        if format.fields.iter().any(|field| keys().filter(|key| key.as_str() == Some(field.key)).count() > 1) {
            return Err("a key that it reads is there twice".into());
        }
        let is_tagged = |key| {
            let mut tags = document
                .features
                .iter()
                .filter(|(used, _)| matches!(used, Feature::UnknownTag | Feature::ReservedValue));
            document
                .root
                .entry(key)
                .is_some_and(|(key, value)| tags.any(|(_, at)| (key.span.start..=value.span.end).contains(&at.start)))
        };
        if format.fields.iter().any(|field| field.key != "metadata" && is_tagged(field.key)) {
            return Err("a value that it reads has an unknown tag".into());
        }
        Ok(format.name_and_description(&document.root, input))
    })
}
