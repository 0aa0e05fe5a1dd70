//! Cursor. Modelled from its documentation: the program was not run.
//!
//! Where the documentation is silent, the model takes the skill to load, so that no error rests on a guess.

use super::model::discovery::Top;
use super::model::*;
use crate::parse::frame::Frame;
use crate::parse::intended::Intended;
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
        read,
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

/// Its YAML library is not known, and Cursor's own plugins have invalid YAML. So that is taken to be read as it was meant.
fn read(format: &YamlFormat, input: &Input<'_>) -> Reading {
    let parsed = input.parses.get(format.fence.split(input.text)?.header);
    let is_refused = |(feature, _): &(_, _)| format.dialect.refuses.contains(feature);
    if parsed.as_ref().is_ok_and(|document| !document.features.iter().any(is_refused)) {
        return format.read_plainly(input);
    }
    let frame = Frame::locate(input.text);
    let intended = Intended::read(input.text, &frame, &input.parses.get(&input.text[frame.header.unwrap_or_default()]));
    if !intended.complete {
        return Err("the frontmatter is not valid YAML".into());
    }
    format.admit(&intended.fields, input)?;
    Ok(format.name_and_description(&intended.fields, input))
}

fn name(name: &str, folder: Option<&str>) -> Option<ViolationKind> {
    ascii_name(name.trim(), folder).or_else(|| name_is_exactly_folder(name, folder))
}
