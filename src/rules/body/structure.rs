//! The body as a whole.

use foldhash::HashSet;

use crate::parse::markdown::limits::{self, Limit};
use crate::policy::{Heading, Pattern};
use crate::rules::model::*;
use crate::text::words::{one_line, quoted};
use crate::text::{Line, line_at};

pub(super) const RULES: &[Rule] = &[
    Rule {
        id: "empty-body",
        level: DefaultLevel::Warning,
        summary: "There is nothing after the frontmatter.",
        explanation: "The skill is listed, and gives the model no instructions when it is used.",
        basis: "The Agent Skills specification, which makes the body the skill's instructions.",
        example: Example::file("---\nname: demo\ndescription: Tidies notes.\n---"),
        check: Check::Text(empty),
    },
    Rule {
        id: "unclosed-code-fence",
        level: DefaultLevel::Warning,
        summary: "A code block is never closed.",
        explanation: "The rest of the file is then code, both where it is rendered and to a program that parses it.",
        basis: "CommonMark's rule for fenced code blocks.",
        example: Example::body("```sh\nsort notes.txt\n\nThen save.", "```sh\nsort notes.txt\n```\n\nThen save."),
        check: Check::Text(unclosed),
    },
    Rule {
        id: "markdown-too-complex",
        level: DefaultLevel::Warning,
        summary: "The Markdown is past a limit, so its links and headings are not checked.",
        explanation: "skillcomb does not parse quotes and lists that are nested over 500 columns deep with over 100 lines \
            below, or over 50,000 deep, nor tables whose short rows would be padded to more cells than the file has bytes. \
            Credentials and hidden text are still found.",
        basis: basis::LIMITS,
        example: Example::body("<501 quote marks> Sort them.<101 line breaks>Save.", "> Sort them.\nSave."),
        check: Check::Document(FileKind::PAGES, too_complex),
    },
    Rule {
        id: "required-heading",
        level: DefaultLevel::Error,
        summary: "The body lacks a heading that your config requires.",
        explanation: "List the headings in `required-headings` under `[house]`. Level and letter case do not count. \
            An entry such as `{ pattern = \"^When to use\" }` is a regular expression that some heading must match.",
        basis: basis::CONFIG,
        example: Example::body("Sort them.", "## Usage\n\nSort them.")
            .config("[house]\nrequired-headings = [\"Usage\"]"),
        check: Check::Text(headings),
    },
];

fn empty(skill: &Document<'_>, context: &mut LintContext<'_>) {
    let closed = skill.frame.defects.iter().all(|defect| defect.cause != crate::parse::defect::Cause::Unclosed);
    if let Some(header) = skill.frame.header.filter(|_| closed && skill.body().trim_start().is_empty()) {
        context.report(line_at(skill.text, header.end).span(), || {
            Diagnostic::new(
                "The agent gets no instructions: the skill has no body.",
                "Write them below the frontmatter.",
            )
        });
    }
}

/// A line that opens or closes a code block: its fence characters, and the text after them.
fn fence(line: Line<'_>) -> Option<(&str, &str)> {
    let content = line.text.trim_start_matches(|c: char| c.is_ascii_digit() || " \t>-*.".contains(c));
    let mark = content.chars().next().filter(|c| "`~".contains(*c))?;
    let (marks, info) = content.split_at(content.len() - content.trim_start_matches(mark).len());
    (marks.len() >= 3 && !info.contains('`')).then_some((marks, info.trim()))
}

/// The fence left over when they are paired as an author pairs them, who may put one block inside another.
fn unpaired<'a>(skill: &Document<'a>) -> Option<Line<'a>> {
    let (text, mut next) = (skill.text, skill.frame.body_start);
    let finders = ["```", "~~~"].map(memchr::memmem::Finder::new);
    let mut starts: Vec<_> = finders.iter().flat_map(|finder| finder.find_iter(skill.body().as_bytes())).collect();
    starts.sort_unstable();
    let mut open: Vec<(Line<'_>, &str)> = Vec::new();
    for at in starts.into_iter().map(|at| at + skill.frame.body_start) {
        let line = if at < next { continue } else { line_at(text, at) };
        next = line.next;
        match (fence(line), open.last()) {
            (Some((marks, _)), Some((_, outer))) if !marks.starts_with(outer) => {}
            (Some((_, "")), Some(_)) => _ = open.pop(),
            (Some((marks, _)), _) => open.push((line, marks)),
            (None, _) => {}
        }
    }
    open.pop().map(|(line, _)| line)
}

fn unclosed(skill: &Document<'_>, context: &mut LintContext<'_>) {
    let Some(line) = unpaired(skill) else { return };
    let Some(&last) = skill.markdown().fenced_blocks.last() else { return };
    let mut lines = crate::text::lines_in(skill.text, last).filter(|line| !line.is_blank());
    let (opener, closer) = (lines.next().and_then(fence), lines.last().and_then(fence));
    let closed =
        opener.zip(closer).is_some_and(|((opened, _), (marks, info))| marks.starts_with(opened) && info.is_empty());
    if !closed && skill.text[last.end..].trim().is_empty() {
        let help =
            "Close the block, or remove the fence. A block that contains other fences needs a longer one of its own.";
        context.report(skill.span(line.text.trim()), || {
            Diagnostic::new("The agent reads the rest of the file as code: this code fence is never closed.", help)
        });
    }
}

fn too_complex(skill: &Document<'_>, context: &mut LintContext<'_>) {
    if skill.kind == FileKind::Reference && !skill.links_need_parse() {
        return;
    }
    let Some((limit, line)) = limits::exceeded(skill.text, skill.frame.body_start) else { return };
    let (cause, help) = match limit {
        Limit::Nesting => ("quotes or lists are nested over 500 columns deep here", "Nest them less deeply."),
        Limit::TableCells => {
            ("the tables have too many empty cells by this row", "End each table with a blank line, or drop columns.")
        }
    };
    context.report(line, || {
        Diagnostic::new(format!("skillcomb did not check this file's links and headings: {cause}."), help).about("")
    });
}

fn headings(skill: &Document<'_>, context: &mut LintContext<'_>) {
    if context.policy.house.required_headings.is_empty()
        || limits::exceeded(skill.text, skill.frame.body_start).is_some()
    {
        return;
    }
    let headings: HashSet<_> =
        skill.markdown().headings.iter().map(|heading| one_line(&heading.to_lowercase())).collect();
    for wanted in &context.policy.house.required_headings {
        let (what, subject) = match wanted {
            Heading::Words(words) if !headings.contains(&one_line(&words.trim_start_matches('#').to_lowercase())) => {
                ("the heading", words.as_str())
            }
            Heading::Pattern(Pattern(regex)) if !headings.iter().any(|heading| regex.is_match(heading)) => {
                ("a heading that matches", regex.as_str())
            }
            _ => continue,
        };
        context.report(skill.frame.opener, || {
            let message = format!("This repository requires {what} {}.", quoted(subject));
            Diagnostic::new(message, "Add that section to the body.").about(subject)
        });
    }
}
