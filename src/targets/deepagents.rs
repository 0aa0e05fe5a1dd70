//! LangChain's Deep Agents: PyYAML, with any value printed as text, and long ones cut.

use super::model::*;

const DESCRIPTION_LIMIT: usize = 1024;

pub(super) static MODEL: TargetModel = TargetModel {
    id: "deepagents",
    name: "Deep Agents",
    title: "LangChain Deep Agents, for Python",
    role: Role::Loader,
    format: Format::Yaml(YamlFormat {
        fence: Fence { skips_bom: false, opener: Opener::TrailingSpace, closer: Closer::TrailingSpace },
        dialect: Dialect::PYYAML,
        repair: None,
        fields: &[
            Field::new("name", Wanted::Anything).required().misread(),
            Field::new("description", Wanted::Anything)
                .required()
                .max(DESCRIPTION_LIMIT, Unit::TrimmedCodePoints)
                .misread(),
            Field::new("compatibility", Wanted::Anything).max(500, Unit::TrimmedCodePoints).misread(),
        ],
        rejects_unknown_keys: false,
        needs_utf8: true,
        read,
    }),
    discovery: Discovery::ANYWHERE,
};

fn read(format: &YamlFormat, input: &Input<'_>) -> Reading {
    let (split, document) = format.accept(input)?;
    if !split.rest.contains('\n') {
        return Err("no line break follows the closing `---`".into());
    }
    let text = |key| document.root.get(key).map(python_string).filter(|text| !text.trim().is_empty());
    let (name, description) = text("name").zip(text("description")).ok_or("`name` or `description` is missing")?;
    Ok(Loaded::new(name.trim().into(), Some(first_chars(description.trim(), DESCRIPTION_LIMIT).into())))
}
