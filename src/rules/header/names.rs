//! The skill's name.

use super::support::fields::usable_folder;
use super::support::{faults, violations};
use crate::parse::prose::ends_sentence;
use crate::parse::strict::FaultKind;
use crate::parse::yaml;
use crate::rules::model::*;
use crate::targets::model::{FieldViolation, ViolationKind};
use crate::text::words::{code, quoted, slug};

pub(super) const RULES: &[Rule] = &[NAME_FORMAT, NAME_FOLDER, RESERVED_NAME, SHADOWED_COMMAND];

/// Folders whose name says where the skill is kept, and not what it does.
const GENERIC_FOLDERS: [&str; 12] =
    ["skill", "skills", "src", "main", "default", "core", "docs", "dist", "latest", "plugin", "template", "agent"];

/// The folder's name, unless there is a sign that the author wants users to type another.
fn better_name<'a>(skill: &'a Document<'_>) -> Option<&'a str> {
    let folder = usable_folder(skill)?;
    let name = slug(skill.name());
    if name == folder {
        return Some(folder);
    }
    // `aws-deploy` in `deploy` has its prefix so that it differs from `gcp-deploy`, and `gget` in `tools-gget` lacks one.
    let has_prefix = name.ends_with(&format!("-{folder}")) || folder.ends_with(&format!("-{name}"));
    let says_more = name == skill.name() && folder.split('-').all(|word| name.split('-').any(|other| other == word));
    // `01-setup` and `v2` give an order.
    let first_word = folder.split('-').next().unwrap_or(folder).trim_start_matches('v');
    let is_numbered = !first_word.is_empty() && first_word.bytes().all(|byte| byte.is_ascii_digit());
    let is_taken = Targets::all().iter().any(|target| target.discovery.commands.contains(&folder));
    let is_bad = has_prefix || says_more || is_numbered || is_taken || GENERIC_FOLDERS.contains(&folder);
    (!is_bad && !is_invoked_by_name(skill)).then_some(folder)
}

/// Whether the skill's own text tells users to type `/NAME` or `$NAME`.
fn is_invoked_by_name(skill: &Document<'_>) -> bool {
    let is_in_word = |c: char| c.is_alphanumeric() || "-_/".contains(c);
    skill.text.match_indices(skill.name()).any(|(at, name)| {
        let before = skill.text[..at].strip_suffix(['/', '$']);
        before.is_some_and(|before| !before.ends_with(is_in_word))
            && !skill.text[at + name.len()..].starts_with(is_in_word)
    })
}

/// Not in place of a value that may hold more than a name, such as a line that has run into it.
fn use_folder(skill: &Document<'_>, value: Span) -> Option<Fix> {
    let typed = &skill.text[value];
    let folder = better_name(skill)?;
    let mut words = typed.trim_matches(['"', '\'']).split_whitespace();
    let starts_rightly = words.next() == Some(folder);
    let has_more = words.any(|word| starts_rightly || ends_sentence(word) || word == "description");
    if has_more || typed.contains(['\n', '\r', '\\']) || typed.contains(": ") {
        return None;
    }
    Some(Fix::unsafe_edits("Rename the skill to its folder's name", [Edit::replace(value, yaml::write_scalar(folder))]))
}

fn is_misspelt(violation: &FieldViolation) -> bool {
    matches!(violation.kind, ViolationKind::Spelling(..)) && violation.key == "name"
}

const NAME_FORMAT: Rule = Rule {
    id: "name-format",
    level: DefaultLevel::Error,
    summary: "`name` has characters that a selected agent does not accept.",
    explanation: "Lowercase letters, digits and single hyphens suit every agent. Some refuse any other name, or list \
        the skill under a different one.",
    basis: basis::SPEC,
    example: Example::header("name: Demo", "name: demo"),
    check: Check::Text(format),
};

fn format(skill: &Document<'_>, context: &mut LintContext<'_>) {
    faults::report_with(skill, context, &[FaultKind::InvalidName], |fault| use_folder(skill, fault.span));
    if skill.targets.yaml().is_empty() {
        return;
    }
    let objecting = skill.violations().iter().filter(|(_, violation)| is_misspelt(violation));
    let refusing: Targets = objecting.clone().filter(|(_, it)| it.fatal).map(|&(target, _)| target).collect();
    // Others accept the name, and change it.
    let renames = |target| {
        skill.outcome_if_repaired().renames(target)
            && !skill.name().chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
    };
    let losing = refusing | skill.targets.yaml().filter(renames);
    let targets = if losing.is_empty() { objecting.map(|&(target, _)| target).collect() } else { losing };
    let Some(value) = skill.field("name").filter(|_| !targets.is_empty()) else { return };
    let first = skill.violations().iter().map(|(_, violation)| violation).find(|violation| is_misspelt(violation));
    context.report(first.map_or(value.span, |violation| violation.shown(skill.text)), || {
        let what = first.map_or("`name` has characters that are not kept".to_owned(), ToString::to_string);
        let help = match (better_name(skill), slug(skill.name())) {
            (Some(folder), _) => format!("Write `{folder}`, the folder's name."),
            (None, slug) if slug.is_empty() => "Choose such a name, and give it to the folder too.".to_owned(),
            (None, slug) => format!("Write {}, and give the folder the same name.", code(&slug)),
        };
        let message = match first.filter(|_| losing.is_empty()) {
            Some(violation) => violations::advisory(skill, targets, violation),
            None => violations::loss(skill, targets, "name", what),
        };
        Diagnostic::new(message, help).on(targets).warning_if(losing.is_empty()).fix(use_folder(skill, value.span))
    });
}

const NAME_FOLDER: Rule = Rule {
    id: "name-folder",
    level: DefaultLevel::Error,
    summary: "`name` differs from the folder's name.",
    explanation: "The specification and the registry require the two to be equal. A skill at the root of a repository \
        is exempt, since a clone can have any name.",
    basis: basis::SPEC,
    example: Example::header("name: tidy", "name: demo"),
    check: Check::Text(folder),
};

fn folder(skill: &Document<'_>, context: &mut LintContext<'_>) {
    faults::report_with(skill, context, &[FaultKind::NameMismatch], |fault| use_folder(skill, fault.span));
    // For a name that is malformed as well, `name-format` already says to write the folder's.
    let told = |target| {
        usable_folder(skill).is_some()
            && skill.violations().iter().any(|(other, violation)| *other == target && is_misspelt(violation))
    };
    violations::report(
        skill,
        context,
        |target, violation| violation.kind == ViolationKind::NotFolder && !told(target),
        |violation, diagnostic| {
            let (name, folder) = (quoted(skill.name()), quoted(skill.folder_name()));
            let cause = format!("the name {name} differs from the folder's, {folder}");
            let mut message = violations::loss(skill, diagnostic.targets, "name", cause);
            let agents = (skill.targets & Targets::loaders()) - skill.outcome().targets();
            if !agents.is_empty() {
                message += &format!(" {} it.", agents.doing("load"));
            }
            let help = better_name(skill).map_or("Rename the folder.".to_owned(), |folder| {
                format!("Rename the folder, or write `name: {folder}`, which changes the name that users type.")
            });
            if !violation.fatal {
                message.clone_from(&diagnostic.message);
            }
            Diagnostic { message, help, ..diagnostic }.detail(skill.name()).fix(use_folder(skill, violation.span))
        },
    );
}

const RESERVED_NAME: Rule = Rule {
    id: "reserved-name",
    level: DefaultLevel::Error,
    summary: "A selected agent or service reserves this name.",
    explanation: "The registry reserves `all` and `cli`. Upload to claude.ai refuses names with `claude` or `anthropic` \
        in them. Claude Code ignores a folder called `synced`.",
    basis: "The registry's strict frontmatter format, the upload documentation, and the recorded answers of Claude Code.",
    example: Example::tree(".claude/skills/synced/SKILL.md", ".claude/skills/sync-notes/SKILL.md"),
    check: Check::Text(reserved),
};

fn reserved(skill: &Document<'_>, context: &mut LintContext<'_>) {
    const HELP: &str = "Choose another name, and give it to the folder too.";
    faults::report(skill, context, &[FaultKind::ReservedName]);
    violations::report(
        skill,
        context,
        |_, violation| matches!(violation.kind, ViolationKind::Reserved(_)),
        |_, diagnostic| Diagnostic { help: HELP.into(), ..diagnostic },
    );
    let targets = skill.targets.filter(|target| target.discovery.reserved_folders.contains(&skill.folder_name()));
    if !targets.is_empty() && !skill.location.is_only_in_plugin() {
        let message = format!(
            "{} will not load this skill: the folder name {} is reserved.",
            targets.subject(),
            code(skill.folder_name())
        );
        context.report(skill.name_span(), || Diagnostic::new(message, HELP).on(targets));
    }
}

const SHADOWED_COMMAND: Rule = Rule {
    id: "shadowed-command",
    level: DefaultLevel::Warning,
    summary: "The skill has the name of one of Claude Code's own commands.",
    explanation: "A project's skill replaces the built-in command in the menu. A plugin's skills have a \
        prefix, and are not reported.",
    basis: "Claude Code's menu with such skills installed, and public reports.",
    example: Example::tree(".claude/skills/status/SKILL.md", ".claude/skills/build-status/SKILL.md"),
    check: Check::Text(shadowed),
};

fn shadowed(skill: &Document<'_>, context: &mut LintContext<'_>) {
    for target in skill.targets.iter().filter(|target| target.discovery.commands.contains(&skill.name())) {
        // A plugin's skills have a prefix.
        let is_unprefixed = skill.location.places.iter().any(|place| match &place.home {
            Some(home) => home.owners().contains(target),
            None => place.plugin.is_none(),
        });
        if !is_unprefixed {
            continue;
        }
        let message = format!(
            "{} users lose the built-in `/{}` command: this skill has its name, and replaces it.",
            target.name,
            skill.name()
        );
        context.report(skill.name_span(), || {
            Diagnostic::new(message, "Choose a more specific name, and give it to the folder too.").on(target)
        });
    }
}
