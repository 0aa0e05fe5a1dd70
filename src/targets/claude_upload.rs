//! Upload to claude.ai or the API. Modelled from its documentation and its packaging script: the service was not run.

use super::model::*;

pub(super) static MODEL: TargetModel = TargetModel {
    id: "claude-upload",
    name: "upload to claude.ai",
    title: "upload to claude.ai and the API (from its documentation only)",
    role: Role::Validator,
    format: Format::Yaml(YamlFormat {
        fence: Fence { skips_bom: false, opener: Opener::Exact, closer: Closer::LinePrefix },
        dialect: Dialect::PYYAML,
        repair: None,
        fields: &[
            Field::new("name", Wanted::Text).required().max(64, Unit::TrimmedCodePoints).check(name),
            Field::new("description", Wanted::Text).required().max(1024, Unit::TrimmedCodePoints).check(no_tag),
            Field::new("compatibility", Wanted::Text).max(500, Unit::TrimmedCodePoints),
            Field::new("license", Wanted::Anything),
            Field::new("metadata", Wanted::Anything),
            Field::new("allowed-tools", Wanted::Anything),
        ],
        rejects_unknown_keys: true,
        needs_utf8: true,
        read: YamlFormat::read_plainly,
    }),
    discovery: Discovery { refuses_nested_skills: true, ..Discovery::ANYWHERE },
};

fn name(name: &str, _folder: Option<&str>) -> Option<ViolationKind> {
    let reserved = || ["anthropic", "claude"].into_iter().find(|word| name.contains(word)).map(ViolationKind::Reserved);
    portable_name(name.trim(), char::is_ascii_alphanumeric).or_else(reserved)
}

fn no_tag(text: &str, _folder: Option<&str>) -> Option<ViolationKind> {
    let mut openers = text.match_indices('<').map(|(at, _)| at);
    let start = openers.find(|at| text[at + 1..].starts_with(|c: char| c.is_alphabetic() || c == '/'))?;
    Some(ViolationKind::Markup(text[start..=start + text[start..].find('>')?].to_owned()))
}
