//! Facts about the header's keys that several rules need, so that no rule has to ask another.

use crate::parse::yaml::Node;
use crate::rules::model::*;
use crate::targets::model::portable_name;
use crate::text::spelling::nearest;

/// Whether `key` is one that every skill needs, and is absent or empty.
pub(crate) fn is_blank(skill: &Document<'_>, key: &str) -> bool {
    matches!(key, "name" | "description")
        && skill.field(key).is_none_or(|value| value.as_str().is_some_and(|text| text.trim().is_empty()))
}

/// The selected targets that cannot do without `key`, if it is blank.
pub(crate) fn missed_by(skill: &Document<'_>, key: &str) -> Targets {
    if !is_blank(skill, key) {
        return Targets::NONE;
    }
    let objecting = skill.violations().iter().filter(|(_, violation)| violation.key == key).map(|&(target, _)| target);
    let needing = skill.targets.yaml().filter(|target| key == "description" && skill.needs_description(target));
    needing | objecting.collect()
}

/// Whether `key` is in common use, or a selected target reads it.
pub(crate) fn is_known(skill: &Document<'_>, key: &str) -> bool {
    let mut formats = skill.targets.iter().filter_map(|target| skill.format(target));
    skill.frame.keys.is_known(key) || formats.any(|format| format.reads(key))
}

/// Where the header has a key that is probably meant as `known`, which it lacks.
pub(crate) fn misspelling_of(skill: &Document<'_>, known: &str) -> Option<Span> {
    let is_near = |typed: &str| !is_known(skill, typed) && nearest(typed, [known]).is_some();
    let mut keys = skill.intended().fields.entries().iter().map(|(key, _)| key);
    Some(keys.find(|key| key.as_str().is_some_and(is_near))?.span)
}

/// The agents, selected or not, that read `key` in this kind of file.
pub(crate) fn agents_reading(skill: &Document<'_>, key: &str) -> Targets {
    let reads = |target| skill.format(target).is_some_and(|format| format.reads(key));
    (skill.possible_readers() & Targets::loaders()).filter(reads)
}

/// Whether `offset` is in a value that a program acts on, such as a tool's name or a hook's command, and not in prose.
pub(crate) fn is_in_setting(skill: &Document<'_>, offset: usize) -> bool {
    let is_prose =
        |key: &Node| key.as_str().is_some_and(|key| key == "argument-hint" || skill.frame.keys.is_prose(key));
    skill.intended().fields.entries().iter().any(|(key, value)| value.scalar_holds(offset) && !is_prose(key))
}

/// The name of the skill's folder, or of the subagent's file, if it would do as `name`.
pub(crate) fn usable_folder<'a>(skill: &'a Document<'_>) -> Option<&'a str> {
    let folder = skill.folder_name();
    let valid = (1..=64).contains(&folder.len()) && portable_name(folder, char::is_ascii_alphanumeric).is_none();
    (valid && !(skill.kind == FileKind::Skill && skill.location.is_repository_root())).then_some(folder)
}
