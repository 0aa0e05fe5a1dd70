//! The `npx skills` installer, on the `yaml` package.

use super::model::*;
use crate::parse::yaml::{Feature, Node};

const INTERNAL: &str = "metadata.internal";

pub(super) static MODEL: TargetModel = TargetModel {
    id: "npx-skills",
    title: "the `npx skills` installer",
    role: Role::Loader,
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
    discovery: Discovery {
        hidden_by: Some(INTERNAL),
        install: Some(Install::Scan(&super::installers::npx_skills::SCAN)),
        keeps_namesakes: false,
        ..Discovery::ANYWHERE
    },
};

fn not_empty(text: &str, _folder: Option<&str>) -> Option<ViolationKind> {
    text.is_empty().then_some(ViolationKind::Blank)
}

fn read(format: &YamlFormat, input: &Input<'_>) -> Reading {
    let (_, document) = format.accept(input)?;
    if document.root.get(INTERNAL).is_some_and(Node::is_true) {
        return Err("`metadata.internal` is true".into());
    }
    Ok(Loaded { one_line: true, ..format.name_and_description(&document.root, input) })
}
