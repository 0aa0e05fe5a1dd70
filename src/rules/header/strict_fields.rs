//! The fields that only the registry knows.

use super::support::faults;
use crate::parse::strict::{FaultKind, correct_license};
use crate::rules::model::*;

pub(super) const RULES: &[Rule] =
    &[VERSION_FORMAT, AUTHOR_FORMAT, LICENSE_ID, TAGS_FORMAT, STATUS_VALUE, DATE_FORMAT, FEATURED_IGNORED];

const VERSION_FORMAT: Rule = Rule {
    id: "version-format",
    level: DefaultLevel::Error,
    summary: "`version` is not SemVer.",
    explanation: "Three numbers, then perhaps a pre-release after `-` and build data after `+`.",
    basis: basis::STRICT,
    example: Example::strict("version: v1.2", "version: 1.2.0"),
    check: Check::Text(|skill, context| faults::report(skill, context, &[FaultKind::InvalidVersion])),
};

const AUTHOR_FORMAT: Rule = Rule {
    id: "author-format",
    level: DefaultLevel::Error,
    summary: "`author` is not a handle.",
    explanation: "One to 40 ASCII letters, digits, `_`, `.` and `-`.",
    basis: basis::STRICT,
    example: Example::strict("author: Docs Team", "author: docs-team"),
    check: Check::Text(|skill, context| faults::report(skill, context, &[FaultKind::InvalidAuthor])),
};

const LICENSE_ID: Rule = Rule {
    id: "license-id",
    level: DefaultLevel::Error,
    summary: "`license` is not a current SPDX identifier.",
    explanation: "One identifier, in its exact letter case: no expression, free text or URL. A deprecated one is a warning.",
    basis: "The registry's strict frontmatter format, and the SPDX license list.",
    example: Example::strict("license: apache-2.0", "license: Apache-2.0"),
    check: Check::Text(|skill, context| {
        faults::report_with(skill, context, &[FaultKind::InvalidLicense, FaultKind::DeprecatedLicense], |fault| {
            let typed = skill.text[fault.span].trim_matches(['"', '\'']);
            let correct = correct_license(typed).filter(|&correct| correct != typed)?;
            Some(Fix::safe_edits("Correct the letter case", [Edit::replace(skill.span(typed), correct)]))
        });
    }),
};

const TAGS_FORMAT: Rule = Rule {
    id: "tags-format",
    level: DefaultLevel::Error,
    summary: "`tags` has a malformed tag, or not one to eight of them.",
    explanation: "A tag is up to 32 lowercase letters, digits, `.` and `-`, and starts with a letter or digit. A \
        repeated tag is a warning.",
    basis: basis::STRICT,
    example: Example::strict("tags: [notes, To Do]", "tags: [notes, to-do]"),
    check: Check::Text(|skill, context| {
        faults::report(skill, context, &[FaultKind::InvalidTags, FaultKind::RepeatedTag])
    }),
};

const STATUS_VALUE: Rule = Rule {
    id: "status-value",
    level: DefaultLevel::Error,
    summary: "`status` is not `stable`, `beta` or `deprecated`.",
    explanation: "The registry accepts these three words, in lowercase.",
    basis: basis::STRICT,
    example: Example::strict("status: draft", "status: beta"),
    check: Check::Text(|skill, context| faults::report(skill, context, &[FaultKind::InvalidStatus])),
};

const DATE_FORMAT: Rule = Rule {
    id: "date-format",
    level: DefaultLevel::Error,
    summary: "`created` or `updated` is not a real `YYYY-MM-DD` date.",
    explanation: "Both are optional. An `updated` before `created` is a warning.",
    basis: basis::STRICT,
    example: Example::strict("created: 2026-02-30", "created: 2026-02-28"),
    check: Check::Text(|skill, context| {
        faults::report(skill, context, &[FaultKind::InvalidDate, FaultKind::DateOrder])
    }),
};

const FEATURED_IGNORED: Rule = Rule {
    id: "featured-ignored",
    level: DefaultLevel::Warning,
    summary: "`featured` has no effect in a skill's own file.",
    explanation: "Only the registry sets it.",
    basis: basis::STRICT,
    example: Example::strict("featured: true", "status: stable"),
    check: Check::Text(|skill, context| faults::report(skill, context, &[FaultKind::Featured])),
};
