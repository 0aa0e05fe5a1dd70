//! Skills that lie where their target does not look.

use crate::discover::{Entry, Location, Place, SKILL_FILE};
use crate::rules::model::*;
use crate::text::paths::relative;
use crate::text::words::code;

pub(super) const RULES: &[Rule] = &[
    Rule {
        id: "file-name-case",
        level: DefaultLevel::Error,
        summary: "The file is not called exactly SKILL.md.",
        explanation: "`skill.md` may work on macOS and Windows, and is not found on Linux.",
        basis: basis::DISCOVERY,
        example: Example::tree("skills/demo/skill.md", "skills/demo/SKILL.md"),
        check: Check::Entry(file_name),
    },
    Rule {
        id: "flat-skill-file",
        level: DefaultLevel::Error,
        summary: "A skill is a Markdown file directly in an agent's skills folder.",
        explanation: "Agents look only for a SKILL.md in a folder. A file without a `description` in its header, such as a \
            README, is not taken for a skill.",
        basis: basis::DISCOVERY,
        example: Example::tree(".claude/skills/demo.md", ".claude/skills/demo/SKILL.md"),
        check: Check::Entry(flat),
    },
    Rule {
        id: "skill-too-deep",
        level: DefaultLevel::Error,
        summary: "The skill lies deeper than the folder's own reader looks.",
        explanation: "Claude Code and Gemini CLI look one folder deep, and Codex six. A category folder hides the skills in it.",
        basis: basis::DISCOVERY,
        example: Example::tree(".claude/skills/office/demo/SKILL.md", ".claude/skills/demo/SKILL.md"),
        check: Check::Entry(|skill, context| {
            blocked(
                skill,
                context,
                Obstacle::TooDeep,
                "lies too deep",
                "Move its folder directly into the skills folder, or link it there.",
            );
        }),
    },
    Rule {
        id: "dot-folder",
        level: DefaultLevel::Error,
        summary: "The skill is in a folder whose name starts with a dot.",
        explanation: "Codex, Gemini CLI and Copilot pass over such folders inside their skills folder.",
        basis: basis::DISCOVERY,
        example: Example::tree(".codex/skills/.drafts/demo/SKILL.md", ".codex/skills/drafts/demo/SKILL.md"),
        check: Check::Entry(|skill, context| {
            _ = blocked(
                skill,
                context,
                Obstacle::DotFolder,
                "is in a hidden folder",
                "Rename the folder without the dot.",
            )
        }),
    },
    Rule {
        id: "linked-skill-file",
        level: DefaultLevel::Error,
        summary: "SKILL.md is itself a link, which Codex does not follow.",
        explanation: "A link to the skill's folder works in every agent.",
        basis: basis::DISCOVERY,
        example: Example::tree(
            "skills/demo/SKILL.md\n.codex/skills/demo/SKILL.md -> ../../../skills/demo/SKILL.md",
            "skills/demo/SKILL.md\n.codex/skills/demo -> ../../skills/demo",
        ),
        check: Check::Entry(linked),
    },
    Rule {
        id: "nested-skill",
        level: DefaultLevel::Error,
        summary: "A skill lies inside another skill.",
        explanation: "Codex and OpenCode load it as a skill of its own, the other agents do not, and upload refuses the outer \
            one. It is an error in the folder of a reader that misses it, and elsewhere a warning.",
        basis: basis::DISCOVERY,
        example: Example::tree(
            "skills/demo/SKILL.md\nskills/demo/inner/SKILL.md",
            "skills/demo/SKILL.md\nskills/inner/SKILL.md",
        ),
        check: Check::Entry(nested),
    },
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Obstacle {
    Nested,
    TooDeep,
    DotFolder,
    LinkedFile,
}

fn obstacle(location: &Location, place: &Place, target: Target) -> Option<Obstacle> {
    let (home, looks) = (place.home.as_ref()?, &target.discovery);
    let is_nested = location.outer_skill.as_ref().is_some_and(|outer| {
        place.path.starts_with(outer) && outer.starts_with(&home.folder) && **outer != *home.folder
    });
    let is_hidden =
        || place.path.iter().rev().skip(1).take(home.depth).any(|name| name.as_encoded_bytes().starts_with(b"."));
    match () {
        () if is_nested && !looks.loads_nested_skills => Some(Obstacle::Nested),
        () if home.depth > looks.depth => Some(Obstacle::TooDeep),
        () if !looks.loads_dot_folders && is_hidden() => Some(Obstacle::DotFolder),
        () => (place.is_linked_file && !looks.loads_linked_files).then_some(Obstacle::LinkedFile),
    }
}

/// The selected targets that `kind` keeps from the skill in their own folders, and a place where it does.
fn blocked_by<'a>(skill: &Skill<'a>, kind: Obstacle) -> Option<(Targets, &'a Place)> {
    let location = skill.location;
    if location.entry != Entry::Skill || location.places.iter().all(|place| place.home.is_none()) {
        return None;
    }
    let mut shown = None;
    let targets = skill.targets.filter(|target| {
        let places = || {
            location
                .places
                .iter()
                .filter(|place| place.home.as_ref().is_some_and(|home| home.readers().contains(target)))
        };
        let first = places().next().filter(|place| obstacle(location, place, target) == Some(kind));
        let first = first.filter(|_| places().all(|place| obstacle(location, place, target).is_some()));
        shown = shown.or(first);
        first.is_some()
    });
    Some((targets, shown?))
}

fn path_of(skill: &Skill<'_>, place: &Place) -> String {
    code(&relative(&place.path, &skill.location.root))
}

fn blocked(skill: &Skill<'_>, context: &mut LintContext<'_>, kind: Obstacle, what: &str, help: &str) -> bool {
    let Some((targets, place)) = blocked_by(skill, kind) else { return false };
    let subject = if place.path == skill.location.file { "This skill".to_owned() } else { path_of(skill, place) };
    context.report(skill.frame.opener, || {
        Diagnostic::new(format!("{subject} {what}. {} it.", targets.doing("skip")), help).on(targets)
    });
    true
}

fn linked(skill: &Skill<'_>, context: &mut LintContext<'_>) {
    const HELP: &str = "Link the skill's folder instead, or copy the file.";
    let places = &skill.location.places;
    let Some(link) = places.iter().find(|place| place.is_linked_file) else { return };
    let targets = skill.targets.filter(|target| !target.discovery.loads_linked_files);
    if !blocked(skill, context, Obstacle::LinkedFile, "is a link to this file", HELP)
        && link.home.is_none()
        && !targets.is_empty()
    {
        let message = format!("{} is a link to this file. {} it.", path_of(skill, link), targets.doing("skip"));
        context.report(skill.frame.opener, || {
            Diagnostic::new(message, HELP).on(targets).warning_if(!places[0].is_linked_file)
        });
    }
}

fn nested(skill: &Skill<'_>, context: &mut LintContext<'_>) {
    const HELP: &str = "Move it beside the outer skill. If it is only reference material, give the file another name.";
    let Some(outer) = skill.location.outer_skill.as_ref().filter(|_| skill.location.entry == Entry::Skill) else {
        return;
    };
    let what = format!("lies inside the skill {}", code(&outer.file_name().unwrap_or_default().to_string_lossy()));
    if !blocked(skill, context, Obstacle::Nested, &what, HELP) {
        let message =
            format!("This skill {what}. Some agents load it as a skill of its own, and others never find it.");
        context.report(skill.frame.opener, || Diagnostic::new(message, HELP).warning_if(true));
    }
}

fn file_name(skill: &Skill<'_>, context: &mut LintContext<'_>) {
    let name = skill.location.places[0].path.file_name().unwrap_or_default();
    if skill.location.entry == Entry::Skill && name != SKILL_FILE {
        let message = format!(
            "The file is called {}. Where letter case counts, as on Linux, no agent finds it.",
            code(&name.to_string_lossy())
        );
        context.report(skill.frame.opener, || {
            Diagnostic::new(message, "Rename it to `SKILL.md`, with `git mv` so that git sees the change.")
        });
    }
}

fn flat(skill: &Skill<'_>, context: &mut LintContext<'_>) {
    if skill.location.entry == Entry::Flat && skill.over_limit().is_none() && skill.field("description").is_some() {
        let stem = skill.location.file.file_stem().unwrap_or_default().to_string_lossy();
        let message = "This skill is a file of its own, not a SKILL.md in a folder, so no agent finds it.";
        context.report(skill.frame.opener, || {
            Diagnostic::new(message, format!("Move it to {}.", code(&format!("{stem}/SKILL.md"))))
        });
    }
}
