//! Kimi Code, on js-yaml 4.

use super::model::*;
use crate::parse::keys::DISABLE_MODEL_INVOCATION;

pub(super) static MODEL: TargetModel = TargetModel {
    id: "kimi",
    name: "Kimi Code",
    title: "Kimi Code",
    role: Role::Loader,
    format: Format::Yaml(YamlFormat {
        fence: Fence { skips_bom: true, opener: Opener::AnySpace, closer: Closer::AnySpace },
        dialect: Dialect::JS_YAML,
        repair: None,
        fields: &[
            Field::new("name", Wanted::Text).required(),
            Field::new("description", Wanted::Text).required(),
            Field::new("type", Wanted::OneOf(&["prompt", "inline", "flow", "reference"])),
            Field::switch(DISABLE_MODEL_INVOCATION, Wanted::Boolean, false),
        ],
        rejects_unknown_keys: false,
        needs_utf8: false,
        read,
    }),
    discovery: Discovery {
        homes: &["kimi-code"],
        project: &[SEARCH.of(".kimi-code/skills"), SEARCH.of(".agents/skills")],
        keeps_namesakes: false,
        shown_description: Some(250),
        ..Discovery::ANYWHERE
    },
};

const SEARCH: Search = Search { depth: 9, pruned: &["node_modules", Search::HIDDEN], ..Search::ONE_LEVEL };

const MANUAL_ONLY: [&str; 3] = [DISABLE_MODEL_INVOCATION, "disable_model_invocation", "disableModelInvocation"];

fn read(format: &YamlFormat, input: &Input<'_>) -> Reading {
    let Split { header, rest } = format.fence.split(input.text)?;
    let document = format.parse(javascript_trim(header), input.parses)?;
    let root = &document.root;
    format.admit(root, input)?;
    let switch = root.entries().iter().rfind(|(key, _)| key.as_str().is_some_and(|key| MANUAL_ONLY.contains(&key)));
    let Loaded { name, description, .. } = format.name_and_description(root, input);
    Ok(Loaded {
        manual_only: Some(switch.is_some_and(|(_, value)| value.is_true())),
        body_empty: Some(rest.trim_start().is_empty()),
        ..Loaded::new(javascript_trim(&name).into(), description.map(|text| javascript_trim(&text).into()))
    })
}
