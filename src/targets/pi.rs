//! The pi coding agent, on the `yaml` package. It warns of a bad name or a long description, and loads the skill.

use super::model::discovery::Top;
use super::model::*;
use crate::parse::keys::DISABLE_MODEL_INVOCATION;
use crate::parse::yaml::Node;
use crate::text::Span;

pub(super) static MODEL: TargetModel = TargetModel {
    id: "pi",
    name: "pi",
    title: "the pi coding agent",
    role: Role::Loader,
    format: Format::Yaml(YamlFormat {
        fence: Fence { skips_bom: true, opener: Opener::Prefix, closer: Closer::LinePrefix },
        dialect: Dialect::YAML_JS,
        repair: None,
        fields: &[
            Field::new("description", Wanted::Text).required(),
            Field::switch(DISABLE_MODEL_INVOCATION, Wanted::Boolean, false),
        ],
        rejects_unknown_keys: false,
        needs_utf8: false,
        read,
    }),
    discovery: Discovery {
        homes: &["pi"],
        project: &[SEARCH.of(".pi/skills"), SEARCH.of(".agents/skills")],
        keeps_namesakes: false,
        ..Discovery::ANYWHERE
    },
};

const SEARCH: Search =
    Search { top: Top::HidesOthers, dot_folders: false, pruned: &["node_modules"], ..Search::ANY_DEPTH };

fn read(format: &YamlFormat, input: &Input<'_>) -> Reading {
    with_lf(input, |input| {
        let Split { header, .. } = format.fence.split(input.text)?;
        if header.starts_with("---") {
            return Err("the frontmatter is empty".into());
        }
        let mut chars = header.chars();
        // It drops whatever character follows the opening dashes, taking it for the line break.
        if input.text[..Span::of(input.text, header).start].ends_with('-') {
            chars.next();
        }
        let document = format.parse(chars.as_str(), input.parses)?;
        let root = &document.root;
        format.admit(root, input)?;
        let name = root.string("name", format.dialect.schema).filter(|name| !name.is_empty());
        Ok(Loaded {
            name: name.map_or_else(|| input.folder.into(), Clone::clone),
            manual_only: Some(root.get(DISABLE_MODEL_INVOCATION).is_some_and(Node::is_true)),
            ..format.name_and_description(root, input)
        })
    })
}
