//! Values that need quotes, or have the wrong ones.

use super::support::defects::{self, advise_quotes, words};
use crate::parse::defect::Cause;
use crate::rules::model::*;
use crate::text::words::code;

const QUOTE: &str = "Quote the value";

pub(super) const RULES: &[Rule] = &[UNQUOTED_COLON, LEADING_INDICATOR, BRACKET_GROUPS, BROKEN_QUOTES, BAD_ESCAPE];

const UNQUOTED_COLON: Rule = Rule {
    id: "unquoted-colon",
    level: DefaultLevel::Error,
    summary: "An unquoted value holds `: `, which YAML reads as the start of a mapping.",
    explanation: "Some readers repair this and others skip the skill, so it works for its author and vanishes for \
        somebody else. If every selected target repairs it, it is a warning.",
    basis: basis::LOADERS,
    example: Example::header("description: Tidies notes: sorts them.", "description: \"Tidies notes: sorts them.\""),
    check: Check::Document(FileKind::DEFINITIONS, colon),
};

fn colon(skill: &Document<'_>, context: &mut LintContext<'_>) {
    defects::report(skill, context, |defect| match defect.cause {
        Cause::Colon => words("This `: ` starts a nested mapping", advise_quotes(defect), QUOTE),
        _ => None,
    });
}

const LEADING_INDICATOR: Rule = Rule {
    id: "leading-indicator",
    level: DefaultLevel::Error,
    summary: "An unquoted value starts with a character that means something in YAML.",
    explanation: "Text cannot start with `*`, `&`, `!`, `@`, `%`, a backtick, a bracket, `|`, `>` or `- `. The header \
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
            "*" => "starts an alias in YAML",
            "&" => "starts an anchor in YAML",
            "!" => "starts a tag in YAML",
            "[" | "-" => "starts a list in YAML",
            "{" | "?" | ":" => "starts a mapping in YAML",
            "|" | ">" => "starts a block, whose text belongs on the next line",
            _ => "cannot start an unquoted value in YAML",
        };
        words(format!("This {} {meaning}", code(first)), advise_quotes(defect), QUOTE)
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
            format!("This second bracket group in {} follows what YAML reads as a finished list", code(&defect.key)),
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
        Cause::TextAfterQuote => {
            words("This text follows the closing quote", advise_quotes(defect), "Quote the whole value")
        }
        Cause::StrayAfterClose if skill.text[defect.span].starts_with('#') => {
            words("This comment has no space before it", "Put a space before the `#`.", "Add a space")
        }
        Cause::StrayAfterClose => {
            words("The blank after this value is not an ordinary space", "Remove it.", "Remove the blank")
        }
        Cause::InnerQuote => {
            words("This quote ends the value early", advise_quotes(defect), "Use the other kind of quotes")
        }
        Cause::UnclosedQuote => {
            words("This quote is never closed", "Add the closing quote at the end of the value.", "Close the quote")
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
            format!("Between double quotes, {} is read as {meaning}", code(typed)),
            "Use single quotes, or double each backslash.",
            "Use single quotes",
        )
    });
}
