//! Faults in how the header's lines are laid out.

use std::cell::LazyCell;

use super::support::defects::{self, words};
use super::support::faults;
use super::support::fields::is_in_setting;
use crate::parse::defect::{Cause, Defect};
use crate::parse::keys::{self, KeyLine};
use crate::parse::prose::ends_sentence;
use crate::parse::strict::FaultKind;
use crate::rules::model::*;
use crate::text::words::code;
use crate::text::{LineIndex, line_at};

pub(super) const RULES: &[Rule] = &[DUPLICATE_KEY, RUN_ON_KEY, BAD_INDENTATION, MISSING_SPACE, INVALID_YAML];

const DUPLICATE_KEY: Rule = Rule {
    id: "duplicate-key",
    level: DefaultLevel::Error,
    summary: "A key appears twice.",
    explanation: "Some agents keep the last value, and others skip the skill.",
    basis: basis::STRICT_AND_LOADERS,
    example: Example::header("license: MIT\nlicense: ISC", "license: MIT"),
    check: Check::Document(FileKind::DEFINITIONS, duplicate),
};

fn duplicate(skill: &Document<'_>, context: &mut LintContext<'_>) {
    const TITLE: &str = "Remove the repeat";
    faults::report_with(skill, context, &[FaultKind::DuplicateKey], |fault| faults::fix_of_defect(skill, fault, TITLE));
    let lines = LazyCell::new(|| LineIndex::new(skill.text, skill.frame.body_start));
    defects::report(skill, context, |defect| match defect.cause {
        Cause::Duplicate { first } => {
            let line = lines.line(first.start);
            words(format!("{} appears twice, first on line {line}", code(&defect.key)), "Keep one of the two.", TITLE)
        }
        _ => None,
    });
}

const RUN_ON_KEY: Rule = Rule {
    id: "run-on-key",
    level: DefaultLevel::Error,
    summary: "A key has run onto the line before it.",
    explanation: "When a line break is lost, the next key becomes part of a value, and its colon breaks the frontmatter.",
    basis: basis::LOADERS,
    example: Example::header("description: Tidies notes.license: MIT", "description: Tidies notes.\nlicense: MIT"),
    check: Check::Document(FileKind::DEFINITIONS, run_on),
};

fn run_on(skill: &Document<'_>, context: &mut LintContext<'_>) {
    defects::report(skill, context, |defect| match defect.cause {
        Cause::RunOnKey => {
            let help = "Start a new line here. If this is part of the text, quote the value.";
            words(format!("the key {} has run onto the line before it", code(&defect.key)), help, "Start a new line")
        }
        _ => None,
    });
}

const BAD_INDENTATION: Rule = Rule {
    id: "bad-indentation",
    level: DefaultLevel::Error,
    summary: "A frontmatter line is indented wrongly, or with a tab.",
    explanation: "YAML indents with spaces only. A value's later lines must be indented, and top-level keys must not. \
        A sentence with a colon, right below the description, is a valid key and gets a warning.",
    basis: basis::LOADERS,
    example: Example::header("metadata:\n<U+0009>team: docs", "metadata:\n  team: docs"),
    check: Check::Document(FileKind::DEFINITIONS, indentation),
};

fn indentation(skill: &Document<'_>, context: &mut LintContext<'_>) {
    sentence_as_key(skill, context);
    defects::report(skill, context, |defect| match defect.cause {
        Cause::UnindentedLine => {
            let what = format!("this line continues {}, but is not indented enough", code(&defect.key));
            words(what, "Indent it, or join it to the line above.", "Make it part of the value")
        }
        Cause::IndentedKey => words(
            format!("{} is indented, so it is not a key of its own", code(&defect.key)),
            "Line it up with the other keys.",
            "Remove the indentation",
        ),
        Cause::IndentCharacter => {
            let odd = skill.text[defect.span].chars().find(|&c| c != ' ').unwrap_or('\t');
            let name = if odd == '\t' { "a tab".to_owned() } else { format!("U+{:04X}", u32::from(odd)) };
            words(format!("this line is indented with {name}"), "Indent with spaces.", "Indent with spaces")
        }
        _ => None,
    });
}

/// `Use when: asked.` at the margin is a valid key. It is taken for one, but is likelier the end of the description.
fn sentence_as_key(skill: &Document<'_>, context: &mut LintContext<'_>) {
    let targets = skill.targets.yaml();
    if targets.is_empty() {
        return;
    }
    let mut entries = skill.intended().fields.entries().iter();
    let Some(((_, description), (key, _))) =
        entries.find(|(key, _)| key.as_str() == Some("description")).zip(entries.next())
    else {
        return;
    };
    let line = line_at(skill.text, key.span.start);
    let is_sentence = |entry: KeyLine<'_>| {
        line.text.starts_with(char::is_uppercase) && !entry.rest.starts_with(['"', '\'']) && ends_sentence(entry.rest)
    };
    let follows_text = !skill.text[description.span].starts_with(['"', '\''])
        && line.start > 0
        && !line_at(skill.text, line.start - 1).is_blank();
    if follows_text && KeyLine::parse_any(line.text).is_some_and(is_sentence) {
        context.report(line.span(), || {
            let key = code(&skill.text[key.span]);
            let message = format!(
                "The model never sees this line: YAML reads it as a key called {key}, not as part of the description."
            );
            let help = "If it belongs to the description, join it to the line above and quote the value.";
            Diagnostic::new(message, help).on(targets).warning_if(true)
        });
    }
}

const MISSING_SPACE: Rule = Rule {
    id: "missing-space",
    level: DefaultLevel::Error,
    summary: "A key is not followed by a colon and an ordinary space.",
    explanation: "Without the space, or with a full-width colon or a no-break space, YAML sees no key.",
    basis: basis::LOADERS,
    example: Example::header("license:MIT", "license: MIT"),
    check: Check::Document(FileKind::DEFINITIONS, separator),
};

fn separator(skill: &Document<'_>, context: &mut LintContext<'_>) {
    defects::report(skill, context, |defect| {
        if defect.cause != Cause::Separator {
            return None;
        }
        let what = match &skill.text[defect.span] {
            ":" => "this colon has no space after it",
            typed if typed.starts_with('：') => "this colon is a full-width one",
            _ => "the space after this colon is not an ordinary one",
        };
        words(
            format!("{what}, so {} is not read as a key", code(&defect.key)),
            "Write `: `, a colon and a space.",
            "Write `: `",
        )
    });
}

const INVALID_YAML: Rule = Rule {
    id: "invalid-yaml",
    level: DefaultLevel::Error,
    summary: "The frontmatter is not valid YAML, for a reason that has no rule of its own.",
    explanation: "The invalid lines are set aside, so that the rest of the frontmatter is still checked.",
    basis: basis::LOADERS,
    example: Example::header("tags: [notes, lists", "tags: [notes, lists]"),
    check: Check::Document(FileKind::DEFINITIONS, invalid),
};

fn invalid(skill: &Document<'_>, context: &mut LintContext<'_>) {
    const WRITE_ENTRIES: &str = "Write `key: value` lines, and quote any value with punctuation in it.";
    let readers = skill.targets.yaml();
    let all: &[Defect] = if readers.is_empty() { &[] } else { &skill.intended().defects };
    // A target that gets past these faults still loses the text.
    let lost = |defect, what: &str, part, help| {
        let outcome = skill.outcome_of(defect, readers);
        let rest = readers - outcome.targets();
        let dropped = format!("{} the {part}", rest.doing("drop"));
        let message = match rest {
            Targets::NONE => outcome.because(what),
            all if all == readers => format!("{dropped}: {what}."),
            _ => format!("{} {dropped}.", outcome.because(what)),
        };
        Diagnostic::new(message, help).on(readers)
    };
    for defect in all {
        match defect.cause {
            Cause::ControlCharacter => context.report(defect.span, || {
                let what = format!("YAML does not allow the control character {}", code(&skill.text[defect.span]));
                let fix = defects::fix(defect, "Remove the character");
                let fix = fix.filter(|_| !is_in_setting(skill, defect.span.start));
                lost(defect, &what, "character", "Remove it.").fix(fix)
            }),
            Cause::Other(what) if may_be_text(skill, defect) => {
                context.report(defect.span, || lost(defect, what, "line", WRITE_ENTRIES));
            }
            _ => {}
        }
    }
    defects::report(skill, context, |defect| match defect.cause {
        Cause::BrokenList => words(
            "this list has an empty entry, or one that needs quotes",
            "Quote each entry that starts with punctuation, and remove spare commas.",
            "Correct the list",
        ),
        Cause::MissingColon => words(
            format!("{} has no colon after it, so it is not read as a key", code(&defect.key)),
            format!("Write {}.", code(&format!("{}:", defect.key))),
            "Add the colon",
        ),
        Cause::UnclosedBracket => {
            words("this bracket is never closed", "Close it, or quote the value.", "Close the bracket")
        }
        Cause::Other(what) if !may_be_text(skill, defect) => words(what, WRITE_ENTRIES, ""),
        _ => None,
    });
}

/// Whether the defect is on a stray line that may be the rest of the description, or of the name.
fn may_be_text(skill: &Document<'_>, defect: &Defect) -> bool {
    let line = line_at(skill.text, defect.span.start);
    let keys = skill.frame.keys;
    let mut keys_above = skill.text[..line.start].lines().rev().map(|line| Some(keys.key_line(line)?.key)).peekable();
    if line.is_indented() {
        return keys_above.flatten().next() == Some("description");
    }
    if keys.key_line(line.text).is_some() || keys::is_assignment(line.text) {
        return false;
    }
    keys_above.peek() == Some(&Some("name"))
        || keys_above.flatten().find(|key| keys.is_known(key)) == Some("description")
}
