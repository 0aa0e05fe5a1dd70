//! Cursor. Modelled from its documentation: the program was not run.
//!
//! Where the documentation is silent, the model takes the skill to load, so that no error rests on a guess.

use super::model::discovery::Top;
use super::model::*;
use crate::parse::keys::DISABLE_MODEL_INVOCATION;

pub(super) static MODEL: TargetModel = TargetModel {
    id: "cursor",
    name: "Cursor (by its docs)",
    title: "Cursor (from its documentation only)",
    role: Role::Loader,
    format: Format::Yaml(YamlFormat {
        fence: Fence { skips_bom: true, opener: Opener::TrailingSpace, closer: Closer::TrailingSpace },
        dialect: Dialect::YAML_1_2,
        repair: None,
        fields: &[
            Field::new("name", Wanted::Anything).required(),
            Field::new("description", Wanted::Anything).required(),
            // Its changelog says that a skill which breaks these rules draws a warning, and loads.
            Field::new("name", Wanted::Scalar).advisory().max(64, Unit::TrimmedCodePoints).check(name),
            Field::new("description", Wanted::Scalar).advisory().max(1024, Unit::TrimmedCodePoints),
            Field::new("paths", Wanted::TextOrList).advisory(),
            Field::new("globs", Wanted::TextOrList).advisory(),
            Field::new(DISABLE_MODEL_INVOCATION, Wanted::Boolean).advisory(),
            Field::new("metadata", Wanted::Map).advisory(),
            Field::new("icon", Wanted::Anything),
            Field::new("color", Wanted::Anything),
        ],
        rejects_unknown_keys: false,
        needs_utf8: false,
        read: YamlFormat::read_plainly,
    }),
    discovery: Discovery {
        homes: &["cursor"],
        project: &[
            SEARCH.of(".cursor/skills"),
            SEARCH.of(".agents/skills"),
            SEARCH.of(".claude/skills"),
            SEARCH.of(".codex/skills"),
        ],
        ..Discovery::ANYWHERE
    },
};

const SEARCH: Search = Search { top: Top::Loads, nested: true, ..Search::ANY_DEPTH };

fn name(name: &str, folder: Option<&str>) -> Option<ViolationKind> {
    ascii_name(name.trim(), folder).or_else(|| name_is_exactly_folder(name, folder))
}
