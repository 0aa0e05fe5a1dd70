//! The words for a key that is missing or has a refused value, and its fix.

use super::sentence::{Wording, say};
use crate::installers::{Certainty, Key};
use crate::parse::MAX_FILE_BYTES;
use crate::parse::toml_command::CommandFault;
use crate::repository::Manifest;
use crate::text::words::{code, quoted, shorten};
use crate::text::{Edit, Span};

/// `brace` opens the object that lacks the key.
pub(super) fn missing_key(manifest: &Manifest, brace: Span, key: &Key) -> Wording {
    let name = key.name().rsplit('.').next().unwrap_or_default();
    let problem = format!("`{}` is missing", key.name());
    let Some(value) = (key.shape.instead)("") else { return say(problem, format!("Add `\"{name}\"`.")) };
    // The new member goes first, and is followed by the line break and indentation that the old first one had.
    let rest = &manifest.source.text.as_str()[brace.end..];
    let gap = &rest[..rest.len() - rest.trim_start().len()];
    let member = format!("\"{name}\": {value},{}", if gap.is_empty() { " " } else { gap });
    let edit = (!rest.trim_start().starts_with('}')).then(|| Edit::insert(brace.end + gap.len(), member));
    with_fix(say(problem, format!("Add `\"{name}\": {value}`.")), "Add the key", key, edit)
}

pub(super) fn refused_value(manifest: &Manifest, span: Span, key: &Key) -> Wording {
    let written = &manifest.source.text.as_str()[span];
    let problem = match &*serde_json::from_str::<String>(written).unwrap_or_default() {
        text if text.is_empty() || key.is_switch => format!("`{}` {}", key.name(), key.shape.demand),
        text => format!("`{}` is {}, and {}", key.name(), quoted(text), key.shape.demand),
    };
    match (key.shape.instead)(written) {
        Some(instead) => {
            let wording = say(problem, format!("Write {}.", code(&shorten(&instead))));
            with_fix(wording, "Correct the value", key, Some(Edit::replace(span, instead)))
        }
        None if key.required => say(problem, "Correct the value."),
        None => say(problem, "Correct the value, or remove the key."),
    }
}

fn with_fix(wording: Wording, title: &'static str, key: &Key, edit: Option<Edit>) -> Wording {
    let certainty = key.shape.certainty;
    wording.fix_if_any(title, certainty == Certainty::Certain, edit.filter(|_| certainty != Certainty::Example))
}

/// For a TOML command of Gemini CLI.
pub(super) fn describe_command(fault: &CommandFault, span: Span) -> Wording {
    match fault {
        CommandFault::Unreadable => say(
            format!("the file cannot be read, is not UTF-8, or is over {} MiB", MAX_FILE_BYTES >> 20),
            "Make it a readable UTF-8 file below that size.",
        ),
        CommandFault::ByteOrderMark => say("the file starts with a byte order mark", "Save it as UTF-8 without one.")
            .fix("Remove the byte order mark", true, [Edit::delete(span)]),
        CommandFault::Frontmatter => say(
            "the file has Markdown frontmatter, and must be TOML",
            "Write `description = \"...\"`, and the text as `prompt = \'\'\'...\'\'\'`.",
        ),
        CommandFault::NotToml(why) => say(format!("this is not valid TOML ({})", shorten(why)), "Correct the syntax."),
        CommandFault::NoPrompt => say("`prompt` is missing", "Add `prompt = \"...\"`, above any `[table]`."),
        CommandFault::NotText(key) => say(format!("`{key}` must be a string"), "Put the value in quotes."),
    }
}
