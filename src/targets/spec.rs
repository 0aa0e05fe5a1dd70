//! The Agent Skills specification. It has no fence grammar, so this takes the most tolerant one.

use unicode_normalization::UnicodeNormalization;

use super::model::*;

pub(super) static MODEL: TargetModel = TargetModel {
    id: "spec",
    name: "the specification",
    title: "the Agent Skills specification",
    role: Role::Validator,
    format: Format::Yaml(YamlFormat {
        fence: Fence { skips_bom: true, opener: Opener::TrailingSpace, closer: Closer::TrailingSpace },
        dialect: Dialect::YAML_1_2,
        repair: None,
        fields: &[
            Field::new("name", Wanted::Text).required().max(64, Unit::CodePoints).check(name_spelling),
            Field::new("name", Wanted::Anything).nullable().check(name_is_folder),
            Field::new("description", Wanted::Text).required().max(1024, Unit::TrimmedCodePoints),
            Field::new("compatibility", Wanted::Text).max(500, Unit::TrimmedCodePoints).check(not_blank),
            Field::new("license", Wanted::Anything),
            Field::new("metadata", Wanted::MapOfText).advisory(),
            Field::new("allowed-tools", Wanted::Text).advisory(),
        ],
        rejects_unknown_keys: false,
        needs_utf8: true,
        read: YamlFormat::read_plainly,
    }),
    discovery: Discovery::ANYWHERE,
};

pub(super) fn name_spelling(name: &str, _folder: Option<&str>) -> Option<ViolationKind> {
    match name.trim() {
        name if name.is_ascii() => portable_name(name, char::is_ascii_alphanumeric),
        name => portable_name(&name.nfkc().collect::<String>(), |c| c.is_alphanumeric()),
    }
}

pub(super) fn name_is_folder(name: &str, folder: Option<&str>) -> Option<ViolationKind> {
    let (name, folder) = (name.trim(), folder?);
    (!name.is_empty() && name != folder && name.nfkc().ne(folder.nfkc())).then_some(ViolationKind::NotFolder)
}

fn not_blank(text: &str, _folder: Option<&str>) -> Option<ViolationKind> {
    text.trim().is_empty().then_some(ViolationKind::Blank)
}
