//! Values that need quotes, or have the wrong ones.

use super::support::defects::{self, advise_quotes, words};
use crate::parse::defect::{Cause, Defect};
use crate::rules::model::*;
use crate::text::words::code;

const QUOTE: &str = "Quote the value";

pub(super) const RULES: &[Rule] = &[UNQUOTED_COLON, LEADING_INDICATOR, BRACKET_GROUPS, BROKEN_QUOTES, BAD_ESCAPE];

/// What a message calls the value that has the defect. A list item has no key.
fn value_of(defect: &Defect) -> String {
    if defect.key.is_empty() { "this list item".to_owned() } else { code(&defect.key) }
}

const UNQUOTED_COLON: Rule = Rule {
    id: "unquoted-colon",
    level: DefaultLevel::Error,
    summary: "An unquoted value contains `: `, which YAML reads as the start of a mapping.",
    explanation: "Some agents repair this and others skip the skill, so it works for its author and vanishes for \
        somebody else. If every selected agent repairs it, it is a warning.",
    basis: basis::LOADERS,
    example: Example::header("description: Tidies notes: sorts them.", "description: \"Tidies notes: sorts them.\""),
    check: Check::Document(FileKind::DEFINITIONS, colon),
};

fn colon(skill: &Document<'_>, context: &mut LintContext<'_>) {
    defects::report(skill, context, |defect| match defect.cause {
        Cause::Colon => words(
            format!("{} has an unquoted `: `, which is invalid YAML", value_of(defect)),
            advise_quotes(defect),
            QUOTE,
        ),
        _ => None,
    });
}

const LEADING_INDICATOR: Rule = Rule {
    id: "leading-indicator",
    level: DefaultLevel::Error,
    summary: "An unquoted value starts with a character that means something in YAML.",
    explanation: "Text cannot start with `*`, `&`, `!`, `@`, `%`, a backtick, a bracket, `|`, `>` or `- `. The frontmatter \
        is then invalid, or the first word is dropped in silence.",
    basis: basis::LOADERS,
    example: Example::header("description: @mentions are tidied.", "description: \"@mentions are tidied.\""),
    check: Check::Document(FileKind::DEFINITIONS, indicator),
};

fn indicator(skill: &Document<'_>, context: &mut LintContext<'_>) {
    defects::report(skill, context, |defect| {
        if defect.cause != Cause::Indicator {
            return None;
        }
        let first = &skill.text[defect.span];
        let meaning = match first {
            "*" => "YAML reads as an alias",
            "&" => "YAML reads as an anchor",
            "!" => "YAML reads as a tag",
            "[" | "-" => "YAML reads as a list",
            "{" | "?" | ":" => "YAML reads as a mapping",
            "|" | ">" => "opens a block whose text belongs on the next line",
            _ => "is invalid YAML",
        };
        words(
            format!("{} starts with an unquoted {}, which {meaning}", value_of(defect), code(first)),
            advise_quotes(defect),
            QUOTE,
        )
    });
}

const BRACKET_GROUPS: Rule = Rule {
    id: "bracket-groups",
    level: DefaultLevel::Error,
    summary: "An unquoted value has two bracket groups.",
    explanation: "YAML reads the first group as a whole list, and nothing may follow a list on its line.",
    basis: basis::LOADERS,
    example: Example::header("argument-hint: [file] [mode]", "argument-hint: \"[file] [mode]\""),
    check: Check::Document(FileKind::DEFINITIONS, brackets),
};

fn brackets(skill: &Document<'_>, context: &mut LintContext<'_>) {
    defects::report(skill, context, |defect| match defect.cause {
        Cause::TwoBracketGroups => words(
            format!("{} has two unquoted bracket groups, which is invalid YAML", value_of(defect)),
            advise_quotes(defect),
            QUOTE,
        ),
        _ => None,
    });
}

const BROKEN_QUOTES: Rule = Rule {
    id: "broken-quotes",
    level: DefaultLevel::Error,
    summary: "A quoted value ends too early, or never.",
    explanation: "A value that starts with a quote ends at the next one of that kind, and only a comment may follow.",
    basis: basis::LOADERS,
    example: Example::header("description: \"Tidy\" notes and lists.", "description: '\"Tidy\" notes and lists.'"),
    check: Check::Document(FileKind::DEFINITIONS, quotes),
};

fn quotes(skill: &Document<'_>, context: &mut LintContext<'_>) {
    defects::report(skill, context, |defect| match defect.cause {
        Cause::TextAfterQuote => words(
            "text follows the closing quote, which is invalid YAML",
            advise_quotes(defect),
            "Quote the whole value",
        ),
        Cause::StrayAfterClose if skill.text[defect.span].starts_with('#') => {
            words("this comment has no space before it", "Put a space before the `#`.", "Add a space")
        }
        Cause::StrayAfterClose => {
            words("the whitespace after this value is not an ordinary space", "Remove it.", "Remove the whitespace")
        }
        Cause::InnerQuote => {
            words("this quote ends the value early", advise_quotes(defect), "Use the other kind of quotes")
        }
        Cause::UnclosedQuote => {
            words("this quote is never closed", "Add the closing quote at the end of the value.", "Close the quote")
        }
        _ => None,
    });
}

const BAD_ESCAPE: Rule = Rule {
    id: "bad-escape",
    level: DefaultLevel::Error,
    summary: "A backslash in double quotes starts an escape that was not meant.",
    explanation: "Between double quotes, `\\d` is invalid and the `\\n` of `C:\\notes` is a line break. Between single \
        quotes a backslash is only a backslash. `strict` and `forgiving` undo no escape at all.",
    basis: basis::LOADERS,
    example: Example::header("description: \"Finds \\d+ in notes.\"", "description: 'Finds \\d+ in notes.'"),
    check: Check::Document(FileKind::DEFINITIONS, escape),
};

fn escape(skill: &Document<'_>, context: &mut LintContext<'_>) {
    if let Some((span, targets)) = skill.kept_escape() {
        let message = format!("{} this escape as typed, where YAML would undo it.", targets.doing("keep"));
        context.report(span, || Diagnostic::new(message, "Use the other kind of quotes, or none.").on(targets));
    }
    defects::report(skill, context, |defect| {
        if defect.cause != Cause::Escape {
            return None;
        }
        let typed = &skill.text[defect.span];
        let meaning = match typed {
            "\\n" | "\\r" => "a line break",
            "\\t" => "a tab",
            _ => "an escape",
        };
        words(
            format!("between double quotes, YAML reads {} as {meaning}", code(typed)),
            "Use single quotes, or double each backslash.",
            "Use single quotes",
        )
    });
}
