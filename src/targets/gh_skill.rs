//! `gh skill`, on Go's yaml.v3. A skill loads if `gh skill publish` takes it; the installer asks for less.

use super::model::*;
use crate::parse::yaml::Node;

pub(super) static MODEL: TargetModel = TargetModel {
    id: "gh-skill",
    name: "`gh skill`",
    title: "`gh skill publish`",
    role: Role::Validator,
    format: Format::Yaml(YamlFormat {
        fence: Fence { skips_bom: false, opener: Opener::Prefix, closer: Closer::LinePrefix },
        dialect: Dialect { trims_final_block: true, ..Dialect::GO_YAML },
        repair: None,
        fields: &[
            Field::new("name", Wanted::Scalar).required().max(64, Unit::CodePoints).check(ascii_name),
            Field::new("name", Wanted::Anything).nullable().check(name_is_exactly_folder),
            Field::new("description", Wanted::Scalar).present().check(not_empty),
            Field::new("license", Wanted::Scalar).nullable(),
            Field::new("allowed-tools", Wanted::NotList),
            Field::new("metadata", Wanted::Map).nullable().inspect(install_record),
        ],
        rejects_unknown_keys: false,
        needs_utf8: false,
        read,
    }),
    discovery: Discovery::ANYWHERE,
};

fn install_record(metadata: &Node) -> Option<Objection> {
    let mut keys = metadata.entries().iter().map(|(key, _)| key);
    let key = keys.find(|key| key.as_str().is_some_and(|key| key.starts_with("github-")))?;
    Some(Objection {
        span: key.span,
        what: "has a key that starts with `github-`, which is kept for the record of an install",
        help: "Remove each such key, or rename it.",
    })
}

fn read(format: &YamlFormat, input: &Input<'_>) -> Reading {
    let Split { header, .. } = format.fence.split(input.text.trim_start_matches(['\r', '\n']))?;
    let document = format.parse(header.trim_start_matches(['\r', '\n']), input.parses)?;
    format.admit(&document.root, input)?;
    Ok(format.name_and_description(&document.root, input))
}
