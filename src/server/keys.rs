//! What the header's keys are for, and who reads them.

use crate::parse::strict;
use crate::skill::Document;
use crate::targets::Target;
use crate::targets::model::{Field, Wanted};

const PURPOSES: &[(&str, &str)] = &[
    ("name", "What the skill is listed and invoked as. It should equal the folder's name."),
    ("description", "What the skill does and when to use it. The model chooses a skill by this alone."),
    ("license", "The skill's licence, or the name of a bundled licence file."),
    ("compatibility", "What the skill needs from its environment, such as programs or a network."),
    ("metadata", "Your own keys, each with a text value."),
    ("allowed-tools", "Tools that may run without asking while the skill is in use."),
    ("disallowed-tools", "Tools that the model may not use while the skill is in use."),
    ("argument-hint", "The arguments to show after the skill's name in the menu."),
    ("arguments", "Names for the arguments, which the body can use as `$name`."),
    ("when_to_use", "More on when to use the skill, listed after the description."),
    ("disable-model-invocation", "If true, only the user can invoke the skill."),
    ("user-invocable", "If false, the skill is left out of the user's menu."),
    ("model", "The model to use while the skill runs."),
    ("effort", "How much the model reasons while the skill runs."),
    ("context", "`fork` runs the skill in a subagent, without the conversation."),
    ("agent", "The subagent that runs a forked skill."),
    ("background", "Whether it runs in the background."),
    ("shell", "The shell for the body's load-time commands."),
    ("hooks", "Commands that run at set events while the skill is in use."),
    ("paths", "Globs. The skill is offered only once a matching file is worked on."),
    ("tools", "The tools that it may use. Without this key it has them all."),
    ("version", "The skill's version, as SemVer."),
    ("author", "The author's handle in the registry."),
    ("tags", "One to eight lowercase tags."),
    ("status", "`stable`, `beta` or `deprecated`."),
    ("created", "The day on which it was written, as `YYYY-MM-DD`."),
    ("updated", "The day on which it last changed, as `YYYY-MM-DD`."),
    ("globs", "The paths for which the skill applies."),
    ("alwaysApply", "If true, the skill applies whatever the paths are."),
];

pub(super) fn purpose(key: &str) -> Option<&'static str> {
    PURPOSES.iter().find(|(known, _)| *known == key).map(|(_, purpose)| *purpose)
}

fn fields(target: Target, document: &Document<'_>) -> &'static [Field] {
    document.format(target).map_or(&[], |format| format.fields)
}

/// The top-level keys that `target` reads in this kind of file.
pub(super) fn read_by(target: Target, document: &Document<'_>) -> Vec<&'static str> {
    match target {
        Target::Strict => strict::KEYS.iter().copied().filter(|&key| key != "featured").collect(),
        Target::Forgiving => vec!["name", "description", "globs", "alwaysApply"],
        _ => fields(target, document).iter().filter_map(|field| field.key.split('.').next()).collect(),
    }
}

/// The values that `key` can have, if they are few.
pub(super) fn values(target: Target, document: &Document<'_>, key: &str) -> Vec<&'static str> {
    match (target, key) {
        (Target::Strict, "status") => vec!["stable", "beta", "deprecated"],
        (Target::Forgiving, "alwaysApply") => vec!["true", "false"],
        _ => match fields(target, document).iter().find(|field| field.key == key).map(|field| field.wanted) {
            Some(Wanted::Boolean | Wanted::BooleanWord) => vec!["true", "false"],
            Some(Wanted::OneOf(values)) => values.to_vec(),
            _ => Vec::new(),
        },
    }
}
