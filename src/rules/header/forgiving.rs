//! What the forgiving parser would drop in silence.

use crate::parse::defect::Cause;
use crate::parse::forgiving::Why;
use crate::rules::model::*;
use crate::text::glob;
use crate::text::words::{code, quoted};

pub(super) const RULES: &[Rule] = &[UNREAD_FIELD, NO_DESCRIPTION, INVALID_GLOB, UNMATCHED_GLOB];

const MAX_GLOBS_TRIED: usize = 256;

const UNREAD_FIELD: Rule = Rule {
    id: "unread-field",
    level: DefaultLevel::Error,
    summary: "The forgiving parser does not read a field as it was written.",
    explanation: "It knows `name`, `description`, `globs` and `alwaysApply`, in a small subset of YAML. A `>` block, an \
        inline list, an anchor or a quoted value over several lines leaves the field unset.",
    basis: basis::FORGIVING,
    example: Example::header("globs: [\"**/*.md\"]", "globs:\n  - \"**/*.md\"").target("forgiving"),
    check: Check::Text(unread),
};

fn unread(skill: &Document<'_>, context: &mut LintContext<'_>) {
    for loss in skill.forgiving().iter().flat_map(|parsed| &parsed.unread_fields) {
        let key = loss.key;
        let form = match key {
            "globs" => "Write one `- \"glob\"` line for each, below `globs:`.",
            "description" => "Write it on one line, or as indented lines below `description: |`.",
            "name" => "Write it on one line.",
            _ => "Write `true` or `false`, with nothing after it.",
        };
        let (message, help) = match loss.why {
            Why::Form(found) => (format!("`forgiving` loses this `{key}`: it does not read {found}."), form),
            Why::ContinuationLine => (format!("`forgiving` drops this line of `{key}`."), form),
            Why::Repeated => {
                (format!("`forgiving` drops the first `{key}`: the key appears twice."), "Keep one of the two.")
            }
            Why::Comment => (
                format!("`forgiving` takes this comment as part of `{key}`."),
                "Move the comment to a line of its own, or quote the value.",
            ),
        };
        context.report(loss.span, || Diagnostic::new(message, help).on(Target::Forgiving));
    }
}

const NO_DESCRIPTION: Rule = Rule {
    id: "no-description",
    level: DefaultLevel::Warning,
    summary: "The forgiving parser lists the skill with an empty description.",
    explanation: "It accepts a file without frontmatter or without a description, but nothing then says when to use the skill.",
    basis: basis::FORGIVING,
    example: Example::file("Sort them.").target("forgiving"),
    check: Check::Text(undescribed),
};

fn undescribed(skill: &Document<'_>, context: &mut LintContext<'_>) {
    // Any other target has an error for this.
    if skill.targets != Target::Forgiving.into() {
        return;
    }
    let Some(parsed) = skill.forgiving() else { return };
    let what = if skill.frame.defects.iter().any(|defect| defect.cause == Cause::NoHeader) {
        "the file has no frontmatter"
    } else if parsed.opened
        && parsed.fields.description.as_deref().is_none_or(str::is_empty)
        && parsed.unread_fields.iter().all(|loss| loss.key != "description")
    {
        "the frontmatter has no `description`"
    } else {
        return;
    };
    let message = format!("`forgiving` lists this skill with an empty description: {what}.");
    context.report(skill.frame.opener, || {
        Diagnostic::new(message, "Add a `description` that says when to use the skill.").on(Target::Forgiving)
    });
}

fn globs<'a>(skill: &'a Document<'_>) -> impl Iterator<Item = (Span, &'a str)> {
    skill.forgiving().into_iter().flat_map(|parsed| &parsed.glob_spans).map(|&span| (span, &skill.text[span]))
}

const INVALID_GLOB: Rule = Rule {
    id: "invalid-glob",
    level: DefaultLevel::Error,
    summary: "An entry of `globs` is not a valid glob.",
    explanation: "It matches nothing. The skill's other globs still work.",
    basis: basis::FORGIVING,
    example: Example::header("globs:\n  - \"**/*.{md\"", "globs:\n  - \"**/*.{md,txt}\"").target("forgiving"),
    check: Check::Text(invalid),
};

fn invalid(skill: &Document<'_>, context: &mut LintContext<'_>) {
    for (span, pattern) in globs(skill) {
        if let Err(why) = glob::compile(pattern) {
            let message = || {
                format!(
                    "`forgiving` matches no file with the glob {}, which is invalid: {}.",
                    quoted(pattern),
                    crate::text::words::visible(&why)
                )
            };
            context.report(span, || {
                Diagnostic::new(message(), "Close each bracket, or escape it with a backslash.").on(Target::Forgiving)
            });
        }
    }
}

const UNMATCHED_GLOB: Rule = Rule {
    id: "unmatched-glob",
    level: DefaultLevel::Warning,
    summary: "An entry of `globs` matches no file in the repository.",
    explanation: "Globs match paths from the root. `*` stays within one folder, so `*.sql` misses `db/a.sql`. The first \
        256 globs of a skill are tried.",
    basis: basis::FORGIVING,
    example: Example::header("globs:\n  - \"*.sql\"", "globs:\n  - \"**/*.sql\"")
        .target("forgiving")
        .files(&["db/a.sql"]),
    check: Check::Text(unmatched),
};

fn unmatched(skill: &Document<'_>, context: &mut LintContext<'_>) {
    for (span, pattern) in globs(skill).take(MAX_GLOBS_TRIED) {
        let matches = |pattern: &str| skill.tree.any_file_matches(&skill.location.root, pattern);
        if matches(pattern) == Some(false) {
            context.report(span, || {
                let anywhere = format!("**/{}", pattern.trim_start_matches("./").trim_start_matches('/'));
                let help = match matches(&anywhere) {
                    Some(true) => format!("Did you mean {}?", code(&anywhere)),
                    _ => "Correct or remove it. Globs match paths from the repository's root.".to_owned(),
                };
                Diagnostic::new(format!("The glob {} matches no file in the repository.", quoted(pattern)), help)
                    .on(Target::Forgiving)
            });
        }
    }
}
