//! GitHub Copilot CLI: no repairs, and one value of the wrong type skips the whole skill.

use super::model::discovery::Top;
use super::model::*;
use crate::parse::keys::{DISABLE_MODEL_INVOCATION, USER_INVOCABLE};

pub(crate) const SEARCH: Search = Search { top: Top::HidesOthers, dot_folders: false, ..Search::ANY_DEPTH };

pub(super) static MODEL: TargetModel = TargetModel {
    id: "copilot",
    name: "Copilot",
    title: "GitHub Copilot CLI",
    role: Role::Loader,
    format: Format::Yaml(YamlFormat {
        fence: Fence { skips_bom: true, opener: Opener::TrailingSpace, closer: Closer::TrailingSpace },
        dialect: Dialect { trims_final_block: true, ..Dialect::SERDE_YAML },
        repair: None,
        fields: &[
            Field::new("name", Wanted::Text).max(NAME_LIMIT, Unit::Utf16).check(name),
            Field::new("description", Wanted::Text).max(DESCRIPTION_LIMIT, Unit::Utf16),
            Field::new("argument-hint", Wanted::Text).nullable(),
            Field::new("allowed-tools", Wanted::TextOrList),
            Field::new(USER_INVOCABLE, Wanted::Boolean),
            Field::new(DISABLE_MODEL_INVOCATION, Wanted::Boolean),
        ],
        rejects_unknown_keys: false,
        needs_utf8: false,
        read,
    }),
    discovery: Discovery {
        homes: &["github", "agents"],
        project: &[SEARCH.of(".github/skills"), SEARCH.of(".agents/skills"), SEARCH.of(".claude/skills")],
        max_bytes: 1 << 20,
        keeps_namesakes: false,
        ..Discovery::ANYWHERE
    },
};

const NAME_LIMIT: usize = 64;
const DESCRIPTION_LIMIT: usize = 1024;

fn name(name: &str, _folder: Option<&str>) -> Option<ViolationKind> {
    let name = name.trim();
    let allowed = |index, c: char| c.is_ascii_alphanumeric() || index > 0 && "-_.: ".contains(c);
    let bad = name.char_indices().find(|&(index, c)| !allowed(index, c)).map(|(_, c)| c);
    let rule = "must start with an ASCII letter or digit, and contain only those, `-`, `_`, `.`, `:` and spaces";
    if name.is_empty() { Some(ViolationKind::Blank) } else { bad.map(|bad| ViolationKind::Spelling(rule, Some(bad))) }
}

fn read(format: &YamlFormat, input: &Input<'_>) -> Reading {
    let (split, document) = format.accept(input)?;
    let Loaded { name: listed, description, .. } = format.name_and_description(&document.root, input);
    if name(&listed, None).is_some() || listed.len() > NAME_LIMIT {
        return Err("the folder's name, which stands in for `name`, is not a valid name".into());
    }
    let description = description.unwrap_or_else(|| {
        let prose = split.rest.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        prose.take(3).collect::<Vec<_>>().join(" ").chars().take(DESCRIPTION_LIMIT).collect::<String>().into()
    });
    Ok(Loaded::new(
        if listed.contains(char::is_whitespace) { listed.trim().replace(' ', "-").into() } else { listed },
        Some(description),
    ))
}
