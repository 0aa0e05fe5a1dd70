use super::model::{Discovery, Format, Input, Loaded, Reader, Reading, Standing};
use crate::parse::strict;

pub(super) static READER: Reader = Reader {
    id: "strict",
    title: "the registry's strict parser and validator",
    standing: Standing::Other,
    format: Format::Lines(read),
    discovery: Discovery::ANYWHERE,
};

fn read(input: &Input<'_>) -> Reading {
    match strict::load(input.text, input.folder_to_match) {
        Ok(header) => Ok(Loaded::new(header.name.into(), Some(header.description.into()))),
        Err(faults) => Err(faults.first().map(ToString::to_string).unwrap_or_default().into()),
    }
}
