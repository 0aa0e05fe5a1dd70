//! The `npx skills` installer, on the `yaml` package.

use std::rc::Rc;

use super::model::*;
use crate::parse::yaml::Node;
use crate::text::BOM;

const INTERNAL: &str = "metadata.internal";

pub(super) static MODEL: TargetModel = TargetModel {
    id: "npx-skills",
    name: "`npx skills`",
    title: "the `npx skills` installer",
    role: Role::Loader,
    format: Format::Yaml(YamlFormat {
        fence: Fence { skips_bom: true, opener: Opener::Exact, closer: Closer::LinePrefix },
        dialect: Dialect::YAML_JS,
        repair: None,
        fields: &[
            Field::new("name", Wanted::Text).required(),
            Field::new("description", Wanted::Text).present().check(not_empty),
        ],
        rejects_unknown_keys: false,
        needs_utf8: false,
        read,
    }),
    discovery: Discovery { hidden_by: Some(INTERNAL), keeps_namesakes: false, ..Discovery::ANYWHERE },
};

fn read(format: &YamlFormat, input: &Input<'_>) -> Reading {
    let (_, document) = format.accept(input)?;
    if document.root.get(INTERNAL).is_some_and(Node::is_true) {
        return Err("`metadata.internal` is true".into());
    }
    let Loaded { name, description, .. } = format.name_and_description(&document.root, input);
    Ok(Loaded { one_line: true, ..Loaded::new(printed(name), description.map(printed)) })
}

fn printed(text: Rc<str>) -> Rc<str> {
    let text = without_escapes(text);
    let is_dropped = |c: char| c.is_control() && c != '\n' && c != '\t';
    if text.contains(is_dropped) || text.contains(BOM) {
        text.replace(is_dropped, "").trim().trim_matches('\u{feff}').into()
    } else {
        text
    }
}
