//! Skills that lie where their target does not look.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;

use crate::installers::FaultKind;
use crate::repository::{Entry, SKILL_FILE};
use crate::rules::model::*;
use crate::rules::project::{causes, unrouted::unrouted_targets};
use crate::text::paths::relative;
use crate::text::words::code;

pub(super) const RULES: &[Rule] = &[
    FILE_NAME_CASE,
    FLAT_SKILL_FILE,
    MISSING_SKILL_FILE,
    SKILL_TOO_DEEP,
    DOT_FOLDER,
    LINKED_SKILL_FILE,
    NESTED_SKILL,
    FOLDER_LINK_AS_TEXT,
];

const FILE_NAME_CASE: Rule = Rule {
    id: "file-name-case",
    level: DefaultLevel::Error,
    summary: "The file is not called exactly SKILL.md.",
    explanation: "`skill.md` may work on macOS and Windows, and is not found on Linux.",
    basis: basis::DISCOVERY,
    example: Example::tree("skills/demo/skill.md", "skills/demo/SKILL.md"),
    check: Check::Entry(file_name_case),
};

fn file_name_case(skill: &Document<'_>, context: &mut LintContext<'_>) {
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

const FLAT_SKILL_FILE: Rule = Rule {
    id: "flat-skill-file",
    level: DefaultLevel::Error,
    summary: "A skill is a Markdown file directly in an agent's skills folder.",
    explanation: "Agents look only for a SKILL.md in a folder. A file without a `description` in its frontmatter, such as a \
        README, is not taken for a skill.",
    basis: basis::DISCOVERY,
    example: Example::tree(".claude/skills/demo.md", ".claude/skills/demo/SKILL.md"),
    check: Check::Entry(flat_skill_file),
};

fn flat_skill_file(skill: &Document<'_>, context: &mut LintContext<'_>) {
    if skill.location.entry == Entry::Flat && skill.over_limit().is_none() && skill.field("description").is_some() {
        let stem = skill.location.file.file_stem().unwrap_or_default().to_string_lossy();
        let message = "This skill is a file of its own, not a SKILL.md in a folder, so no agent finds it.";
        context.report(skill.frame.opener, || {
            Diagnostic::new(message, format!("Move it to {}.", code(&format!("{stem}/SKILL.md"))))
        });
    }
}

const MISSING_SKILL_FILE: Rule = Rule {
    id: "missing-skill-file",
    level: DefaultLevel::Error,
    summary: "A skill's folder has no SKILL.md.",
    explanation: "A file with a skill's frontmatter under a name such as `SKILLS.md` or `README.md` is never read. A folder that \
        has only the `references`, `scripts` or `assets` of a skill is a warning.",
    basis: basis::DISCOVERY,
    example: Example::tree(".claude/skills/demo/SKILLS.md", ".claude/skills/demo/SKILL.md"),
    check: Check::Project(|project| causes::report(project, FaultKind::NoSkillFile)),
};

const SKILL_TOO_DEEP: Rule = Rule {
    id: "skill-too-deep",
    level: DefaultLevel::Error,
    summary: "The skill is deeper in its skills folder than an agent looks.",
    explanation: "Claude Code and Gemini CLI look one folder deep, `npx skills` three and Codex six. A category folder hides \
        the skills in it.",
    basis: basis::DISCOVERY,
    example: Example::tree(".claude/skills/office/demo/SKILL.md", ".claude/skills/demo/SKILL.md").target("claude-code"),
    check: Check::Project(|project| causes::report(project, FaultKind::TooDeep)),
};

const DOT_FOLDER: Rule = Rule {
    id: "dot-folder",
    level: DefaultLevel::Error,
    summary: "The skill is in a folder whose name starts with a dot.",
    explanation: "Codex, Gemini CLI and Copilot ignore such folders inside their skills folder, and so does OpenCode in its own.",
    basis: basis::DISCOVERY,
    example: Example::tree(".codex/skills/.drafts/demo/SKILL.md", ".codex/skills/drafts/demo/SKILL.md"),
    check: Check::Project(|project| causes::report(project, FaultKind::DotFolder)),
};

const LINKED_SKILL_FILE: Rule = Rule {
    id: "linked-skill-file",
    level: DefaultLevel::Error,
    summary: "SKILL.md is itself a symlink, which Codex does not follow.",
    explanation: "In a project, a symlink to the skill's folder works in every agent. Codex and Gemini CLI install no symlink of either kind.",
    basis: basis::DISCOVERY,
    example: Example::tree(
        "skills/demo/SKILL.md\n.codex/skills/demo/SKILL.md -> ../../../skills/demo/SKILL.md",
        "skills/demo/SKILL.md\n.codex/skills/demo -> ../../skills/demo",
    ),
    check: Check::Project(linked_skill_file),
};

fn linked_skill_file(project: &Project<'_>) -> Vec<Diagnostic> {
    let (mut diagnostics, reported) = on_routes(project, FaultKind::LinkedFile);
    for (skill, unrouted) in project.skills.iter().zip(unrouted_targets(project)) {
        let (location, places) = (&skill.location, &skill.location.places);
        let Some(link) = places.iter().find(|place| place.is_linked_file) else { continue };
        let targets = unrouted.filter(|target| target.discovery.project.iter().any(|root| !root.search.linked_files));
        if !targets.is_empty() && !reported.contains(&location.file) {
            let link = code(&relative(&link.path, &location.root));
            let message = format!("{} the skill: {link} is a symlink to this file.", targets.doing("skip"));
            let diagnostic =
                Diagnostic::new(message, "Make the skill's whole folder the symlink, or copy the file.").on(targets);
            diagnostics.push(diagnostic.warning_if(!places[0].is_linked_file).at(&location.file, skill.opener));
        }
    }
    diagnostics
}

const NESTED_SKILL: Rule = Rule {
    id: "nested-skill",
    level: DefaultLevel::Error,
    summary: "A skill is inside another skill.",
    explanation: "Codex and OpenCode load it as a skill of its own, the other agents do not, and upload refuses the outer \
        one. It is an error where an agent was meant to get it. It is a warning elsewhere, and where the outer skill links to it as a page.",
    basis: basis::DISCOVERY,
    example: Example::tree(
        "skills/demo/SKILL.md\nskills/demo/inner/SKILL.md",
        "skills/demo/SKILL.md\nskills/inner/SKILL.md",
    ),
    check: Check::Project(nested_skill),
};

fn nested_skill(project: &Project<'_>) -> Vec<Diagnostic> {
    const HELP: &str = "Move it beside the outer skill. If it is only reference material, give the file another name.";
    let (mut diagnostics, reported) = on_routes(project, FaultKind::Nested);
    let as_pages: HashSet<_> =
        project.skills.iter().flat_map(|skill| &skill.linked_skills).map(|file| file.as_os_str()).collect();
    for diagnostic in &mut diagnostics {
        diagnostic.downgraded |= as_pages.contains(diagnostic.file.as_os_str());
    }
    let loading = Targets::agents().filter(|target| target.discovery.project.iter().any(|root| root.search.nested));
    for (id, skill) in project.skills.iter().enumerate().filter(|(_, skill)| {
        skill.is_checked && skill.location.outer_skill.is_some() && !reported.contains(&skill.location.file)
    }) {
        let Some(outer) = &skill.location.outer_skill else { continue };
        let outer = code(&outer.file_name().unwrap_or_default().to_string_lossy());
        let refusing = skill.audience.targets.filter(|target| target.discovery.refuses_nested_skills);
        let effect = match refusing {
            // Every selected agent that was to get it does.
            Targets::NONE if project.routes.existing().any(|route| route.is_meant_for(id)) => continue,
            Targets::NONE => format!("Only {} load this skill", loading.names()),
            _ => format!("{} the outer skill", refusing.doing("refuse")),
        };
        let diagnostic = Diagnostic::new(format!("{effect}: this one is inside the skill {outer}."), HELP).on(refusing);
        diagnostics.push(diagnostic.warning_if(refusing.is_empty()).at(&skill.location.file, skill.opener));
    }
    diagnostics
}

/// The findings that the routes give, and their files.
fn on_routes(project: &Project<'_>, kind: FaultKind) -> (Vec<Diagnostic>, HashSet<Arc<Path>>) {
    let diagnostics = causes::report(project, kind);
    let files = diagnostics.iter().map(|diagnostic| diagnostic.file.clone()).collect();
    (diagnostics, files)
}

const FOLDER_LINK_AS_TEXT: Rule = Rule {
    id: "folder-link-as-text",
    level: DefaultLevel::Error,
    summary: "A symlink to a folder of skills has become a text file that contains the folder's path.",
    explanation: "Git for Windows checks a symlink out like this unless `core.symlinks` is on, and a copy may commit it so. The \
        agent then finds no skill there, and says nothing. The skills keep the targets that the symlink would give them.",
    basis: basis::DISCOVERY,
    example: Example::tree(
        "skills/demo/SKILL.md\n.claude/skills = ../skills",
        "skills/demo/SKILL.md\n.claude/skills -> ../skills",
    ),
    check: Check::Project(|project| causes::report(project, FaultKind::LinkAsText)),
};
