use super::model::{Discovery, Format, Input, Loaded, Reading, Role, TargetModel};
use crate::parse::forgiving::Parsed;

pub(super) static MODEL: TargetModel = TargetModel {
    id: "forgiving",
    name: "`forgiving`",
    title: "the line-based runtime parser with `globs`",
    role: Role::Validator,
    format: Format::Lines(read),
    discovery: Discovery::ANYWHERE,
};

fn read(input: &Input<'_>) -> Reading {
    let Parsed { fields, body_start, opened, .. } = Parsed::new(input.text);
    let loaded = Loaded::new(
        fields.name.as_deref().unwrap_or(input.folder).into(),
        Some(fields.description.unwrap_or_default().into()),
    );
    Ok(Loaded { body_empty: Some(input.text[body_start..].trim_start().is_empty()), header_dropped: !opened, ..loaded })
}
