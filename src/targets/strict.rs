use super::model::{Discovery, Format, Input, Loaded, Reading, Role, TargetModel};
use crate::parse::strict;

pub(super) static MODEL: TargetModel = TargetModel {
    id: "strict",
    name: "`strict`",
    title: "the registry's strict parser and validator",
    role: Role::Validator,
    format: Format::Lines(read),
    discovery: Discovery::ANYWHERE,
};

fn read(input: &Input<'_>) -> Reading {
    match strict::load(input.text, input.folder_to_match) {
        Ok(header) => Ok(Loaded::new(header.name.into(), Some(header.description.into()))),
        Err(faults) => Err(faults.first().map(ToString::to_string).unwrap_or_default().into()),
    }
}
