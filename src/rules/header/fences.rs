//! The two `---` lines, and what comes before them.

use super::support::defects::{self, words};
use super::support::faults;
use crate::fs::git::is_lfs_pointer;
use crate::parse::defect::Cause;
use crate::parse::strict::FaultKind;
use crate::rules::model::*;
use crate::text::encoding::wide_encoding_of;
use crate::text::words::code;

pub(super) const RULES: &[Rule] = &[MISSING_FRONTMATTER, UNTERMINATED_FRONTMATTER, BYTE_ORDER_MARK, MALFORMED_FENCE];

const MISSING_FRONTMATTER: Rule = Rule {
    id: "missing-frontmatter",
    level: DefaultLevel::Error,
    summary: "The file does not start with frontmatter.",
    explanation: "Agents look for `---` on the very first line. After a blank line or a comment, most skip the \
        skill, and Claude Code takes the first line that it finds as the description.",
    basis: basis::STRICT_AND_LOADERS,
    example: Example::file("<!-- generated -->\n---\nname: demo\ndescription: Tidies notes.\n---\nSort them."),
    check: Check::Document(FileKind::DEFINITIONS, missing),
};

fn missing(skill: &Document<'_>, context: &mut LintContext<'_>) {
    faults::report_with(skill, context, &[FaultKind::MissingFrontmatter], |_| {
        let before = |cause: &Cause| {
            matches!(cause, Cause::BeforeHeader | Cause::LoneCarriageReturn | Cause::FenceSpace | Cause::FenceText)
        };
        let defect = skill
            .frame
            .defects
            .iter()
            .rfind(|defect| before(&defect.cause) && defect.span.start <= skill.frame.opener.end)?;
        defects::fix(defect, "Start the file with the frontmatter")
    });
    defects::report(skill, context, |defect| match defect.cause {
        Cause::NoHeader if skill.text[defect.span].starts_with("```") => words(
            "the file starts with a code fence, not with frontmatter",
            "Remove the fence, so that `---` is the very first line.",
            "",
        ),
        Cause::NoHeader if skill.text[defect.span].starts_with(['—', '–']) => words(
            "the file starts with a typographic dash, not `---`",
            "Type three hyphens above and below the frontmatter.",
            "",
        ),
        Cause::NoHeader if is_lfs_pointer(skill.text.as_bytes()) => words(
            "the file is a Git LFS pointer, which is also what an install gets",
            "Take it out of Git LFS: change `.gitattributes`, and commit the text itself.",
            "",
        ),
        Cause::NoHeader => {
            if let Some(encoding) = wide_encoding_of(skill.text) {
                return words(
                    format!("the file is {encoding}, so its frontmatter is not found"),
                    "Save the file as UTF-8.",
                    "",
                );
            }
            let name = code(&format!("name: {}", skill.folder_name()));
            words(
                if skill.text.trim().is_empty() { "the file is empty" } else { "the file has no frontmatter" },
                format!("Start it with four lines: `---`, {name}, `description: ...` and `---`."),
                "",
            )
        }
        Cause::BeforeHeader if skill.text[defect.span].trim().is_empty() => words(
            "a blank line comes before the frontmatter",
            "Make `---` the very first line.",
            "Remove the blank lines",
        ),
        Cause::BeforeHeader => words(
            "this text comes before the frontmatter",
            "Move it below the closing `---`.",
            "Move this below the frontmatter",
        ),
        Cause::LoneCarriageReturn => {
            words("the lines end in a lone CR", "Save the file with LF or CRLF line endings.", "End the lines with LF")
        }
        _ => None,
    });
}

const UNTERMINATED_FRONTMATTER: Rule = Rule {
    id: "unterminated-frontmatter",
    level: DefaultLevel::Error,
    summary: "The frontmatter has no closing `---` line.",
    explanation: "Without it, an agent skips the skill, loses its fields, or reads the whole body as frontmatter.",
    basis: basis::STRICT_AND_LOADERS,
    example: Example::file("---\nname: demo\ndescription: Tidies notes.\n\nSort them."),
    check: Check::Document(FileKind::DEFINITIONS, unterminated),
};

fn unterminated(skill: &Document<'_>, context: &mut LintContext<'_>) {
    const TITLE: &str = "Close the frontmatter";
    faults::report_with(skill, context, &[FaultKind::UnterminatedFrontmatter], |_| {
        let at_end = |span: Span| span.start > skill.frame.opener.end;
        defects::fix(
            skill.frame.defects.iter().find(|defect| defect.cause == Cause::Unclosed || at_end(defect.span))?,
            TITLE,
        )
    });
    defects::report(skill, context, |defect| {
        if defect.cause != Cause::Unclosed {
            return None;
        }
        let last_line = skill.text[..skill.frame.body_start].lines().count();
        words("the frontmatter has no closing `---`", format!("Add a `---` line after line {last_line}."), TITLE)
    });
}

const BYTE_ORDER_MARK: Rule = Rule {
    id: "byte-order-mark",
    level: DefaultLevel::Error,
    summary: "A byte-order mark hides the frontmatter from a selected agent.",
    explanation: "Some Windows editors put three invisible bytes at the start of a UTF-8 file. Agents that do not \
        expect them find no frontmatter. Nothing is reported if every selected agent accepts the mark.",
    basis: basis::LOADERS,
    example: Example::file("<U+FEFF>---\nname: demo\ndescription: Tidies notes.\n---\nSort them."),
    check: Check::Document(FileKind::DEFINITIONS, byte_order_mark),
};

fn byte_order_mark(skill: &Document<'_>, context: &mut LintContext<'_>) {
    defects::report(skill, context, |defect| match defect.cause {
        Cause::Bom => words(
            "the file starts with a byte-order mark",
            "Save it as UTF-8 without BOM.",
            "Remove the byte-order mark",
        ),
        _ => None,
    });
}

const MALFORMED_FENCE: Rule = Rule {
    id: "malformed-fence",
    level: DefaultLevel::Error,
    summary: "A `---` line has something else on it.",
    explanation: "A space after the opening dashes makes Gemini CLI and `npx skills` skip the skill. After the \
        closing dashes, it makes Gemini CLI load the skill with an empty body.",
    basis: basis::LOADERS,
    example: Example::file("---<U+0020>\nname: demo\ndescription: Tidies notes.\n---\nSort them."),
    check: Check::Document(FileKind::DEFINITIONS, malformed),
};

fn malformed(skill: &Document<'_>, context: &mut LintContext<'_>) {
    const HELP: &str = "Write exactly `---`, with nothing else on the line.";
    defects::report(skill, context, |defect| match defect.cause {
        Cause::FenceSpace => words("this `---` line has whitespace on it", HELP, "Remove the whitespace"),
        Cause::FenceText => {
            words(format!("this line is {}, not `---`", code(&skill.text[defect.span])), HELP, "Write `---`")
        }
        _ => None,
    });
}
