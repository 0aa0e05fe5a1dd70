//! Files whose text cannot be checked.

use crate::repository::{Entry, Place};
use crate::rules::model::*;
use crate::skill::SourceError;
use crate::text::encoding::wide_encoding_of;
use crate::text::words::code;

pub(super) const RULES: &[Rule] = &[
    Rule {
        id: "invalid-utf8",
        level: DefaultLevel::Error,
        summary: "The file is not UTF-8.",
        explanation: "Codex skips such a skill, and the other agents garble its text. Only the first bad byte is reported. \
            The rest of the file is still checked, and nothing in it is fixed.",
        basis: basis::LOADERS,
        example: Example::body("Caf<0xE9> notes", "Café notes"),
        check: Check::Entry(encoding),
    },
    Rule {
        id: "too-large",
        level: DefaultLevel::Error,
        summary: "The file or its frontmatter is over a size limit.",
        explanation: "Claude Code skips a file of over 1,000,000 bytes, and Copilot one of over 1 MiB. skillcomb only \
            searches a file of over 8 MiB for credentials and hidden text, up to 64 MiB. It does not read frontmatter of over 256 KiB, 64 levels, or 100,000 values once aliases are expanded.",
        basis: "The sizes at which the real agents were seen to stop, and skillcomb's own limits.",
        example: Example::body("<1000001 letters>", "<1000 letters>"),
        check: Check::Entry(size),
    },
    Rule {
        id: "dangling-link",
        level: DefaultLevel::Error,
        summary: "SKILL.md is a broken symlink.",
        explanation: "Its target is missing, or the symlinks form a loop. No agent finds the skill.",
        basis: basis::DISCOVERY,
        example: Example::tree("skills/demo/SKILL.md -> ../gone.md", "skills/demo/SKILL.md"),
        check: Check::Entry(|skill, context| {
            entry(
                skill,
                context,
                Entry::Dangling,
                "No agent will find this skill: the symlink leads to no file.",
                "Point it at the skill, or remove it.",
            );
        }),
    },
    Rule {
        id: "link-leaves-repository",
        level: DefaultLevel::Warning,
        summary: "A symlinked skill is outside the repository, and is not checked.",
        explanation: "Another clone will not have it. skillcomb follows such a symlink only if it is itself the PATH given. \
            It is an error in an agent's folder or a top-level `skills/`.",
        basis: basis::LIMITS,
        example: Example::tree("skills/demo/SKILL.md -> /dev/null", "skills/demo/SKILL.md"),
        check: Check::Entry(|skill, context| {
            let message =
                "A clone will not have this skill: the symlink leads out of the repository, and was not followed.";
            let (location, help) =
                (skill.location, "Copy the skill into the repository, or have git ignore the symlink.");
            // In a plugin, `undelivered-skill` says which agents lose the skill.
            let is_for_users = |place: &Place| {
                place.home.is_some() || place.plugin.is_none() && place.path.starts_with(location.root.join("skills"))
            };
            if location.entry == Entry::LeavesRoot {
                let is_lost = location.in_git && location.places.iter().any(is_for_users);
                context.report(Span::default(), || Diagnostic::new(message, help).error_if(is_lost));
            }
        }),
    },
    Rule {
        id: "not-a-file",
        level: DefaultLevel::Error,
        summary: "SKILL.md is a FIFO, a device or a socket.",
        explanation: "It is never opened, since reading it might never end.",
        basis: basis::LIMITS,
        example: Example::tree("skills/demo/SKILL.md (FIFO)", "skills/demo/SKILL.md"),
        check: Check::Entry(|skill, context| {
            entry(
                skill,
                context,
                Entry::Special,
                "This is not a regular file, so it was not opened.",
                "Replace it with a file.",
            );
        }),
    },
    Rule {
        id: "link-as-text",
        level: DefaultLevel::Error,
        summary: "The file contains only a path, as a symlink does when it is checked out as text.",
        explanation: "Git for Windows does this unless `core.symlinks` is on, and so do some archive tools.",
        basis: "Public reports against Git for Windows and `npx skills`.",
        example: Example::file("../../shared/demo/SKILL.md"),
        check: Check::Entry(|skill, context| {
            if skill.is_link_as_text() {
                let message = format!(
                    "No agent will find a skill here: the file contains only the path {}, like a symlink that was checked out as text.",
                    code(skill.text.trim())
                );
                context.report(skill.frame.opener, || {
                    Diagnostic::new(message, "Restore the symlink, or copy the skill here.").on(skill.targets)
                });
            }
        }),
    },
];

fn entry(skill: &Document<'_>, context: &mut LintContext<'_>, kind: Entry, message: &str, help: &str) {
    if skill.location.entry == kind {
        context.report(Span::default(), || Diagnostic::new(message, help));
    }
}

fn encoding(skill: &Document<'_>, context: &mut LintContext<'_>) {
    let (Some(SourceError::NotUtf8 { offset, byte }), Entry::Skill) = (skill.source_error, skill.location.entry) else {
        return;
    };
    let what = match wide_encoding_of(skill.text) {
        Some(encoding) => format!("The file is {encoding}, not UTF-8"),
        None => format!("The byte 0x{byte:02X} is not valid UTF-8"),
    };
    let message = format!("{what}. Agents skip the skill, or garble its text.");
    context.report(Span::char_at(skill.text, offset), || {
        // In a wide encoding no other rule sees a new fault, so any edit makes this one new.
        let detail =
            if skill.is_wide() { skill.text.to_owned() } else { skill.text.matches('\u{fffd}').count().to_string() };
        Diagnostic::new(message, "Save the file as UTF-8.").detail(detail)
    });
}

fn size(skill: &Document<'_>, context: &mut LintContext<'_>) {
    const HELP: &str = "Move the bulk into other files, and link to them.";
    if skill.location.entry != Entry::Skill {
        return;
    }
    let refusing = skill.targets.filter(|target| skill.text.len() > target.discovery.max_bytes);
    if let Some(SourceError::TooLarge { bytes }) = skill.source_error {
        context.report(Span::default(), || {
            Diagnostic::new(format!("The file has {bytes} bytes, over the limit of 8 MiB, and was not checked."), HELP)
                .about("file")
                .detail(if skill.text.is_empty() { bytes } else { bytes >> 20 })
        });
    } else if let Some((what, offset)) = skill.over_limit() {
        context.report(Span::char_at(skill.text, offset), || {
            Diagnostic::new(format!("The frontmatter {what}, and was not read."), HELP)
        });
    } else if let Some(limit) = refusing.iter().map(|target| target.discovery.max_bytes).max() {
        let message = format!(
            "The file has {} bytes, over the limit of {limit}. {} the skill.",
            skill.text.len(),
            refusing.doing("skip")
        );
        context
            .report(skill.frame.opener, || Diagnostic::new(message, HELP).on(refusing).detail(skill.text.len() >> 20));
    }
}
