//! The specification's reference validator, on strictyaml.

use super::model::*;
use super::spec::{name_is_folder, name_spelling};

pub(super) static MODEL: TargetModel = TargetModel {
    id: "skills-ref",
    name: "`skills-ref`",
    title: "the specification's reference validator, quirks included",
    role: Role::Validator,
    format: Format::Yaml(YamlFormat {
        fence: Fence { skips_bom: false, opener: Opener::Prefix, closer: Closer::Anywhere },
        dialect: Dialect::STRICTYAML,
        repair: None,
        fields: &[
            Field::new("name", Wanted::Text).required().max(64, Unit::TrimmedCodePoints).check(name_spelling),
            Field::new("name", Wanted::Anything).check(name_is_folder),
            Field::new("description", Wanted::Text).required().max(1024, Unit::CodePoints),
            Field::new("compatibility", Wanted::Text).max(500, Unit::CodePoints),
            Field::new("license", Wanted::Anything),
            Field::new("metadata", Wanted::Anything),
            Field::new("allowed-tools", Wanted::Anything),
        ],
        rejects_unknown_keys: true,
        needs_utf8: true,
        read,
    }),
    discovery: Discovery::ANYWHERE,
};

fn read(format: &YamlFormat, input: &Input<'_>) -> Reading {
    // Python's file read turns every kind of line ending into LF.
    let text = input.text.contains('\r').then(|| input.text.replace("\r\n", "\n").replace('\r', "\n"));
    let loaded = format.read_plainly(&Input { text: text.as_deref().unwrap_or(input.text), ..*input })?;
    Ok(Loaded::new(loaded.name.trim().into(), loaded.description.map(|text| text.trim().into())))
}
