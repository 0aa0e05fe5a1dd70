//! Published skills that a sound manifest does not deliver.

use super::BASIS;
use crate::installers::FaultKind;
use crate::rules::model::*;
use crate::rules::project::causes::report;

pub(super) const RULES: &[Rule] = &[
    EMPTY_PLUGIN,
    UNDELIVERED_SKILL,
    COMMAND_HIDES_SKILL,
    IGNORED_SKILL,
    UNCLONED_SKILL,
    UNLISTED_PLUGIN,
    UNLISTED_SKILL,
    UNREACHED_SKILLS,
];

/// A lone plugin, followed by more files.
macro_rules! plugin {
    ($files:literal) => {
        concat!(".claude-plugin/plugin.json = {\"name\": \"kit\"}\n", $files)
    };
}

const EMPTY_PLUGIN: Rule = Rule {
    id: "empty-plugin",
    level: DefaultLevel::Error,
    summary: "A plugin contains skills, and an agent installs none of them.",
    explanation: "Agents look in the plugin's `skills/`. Skills beside that folder, or inside `.claude-plugin/`, are not found, \
        and the plugin installs without a word. Codex also finds nothing in a plugin that is itself one skill.",
    basis: BASIS,
    example: Example::tree(plugin!("demo/SKILL.md"), plugin!("skills/demo/SKILL.md")),
    check: Check::Project(|project| report(project, FaultKind::EmptyPlugin)),
};

const UNDELIVERED_SKILL: Rule = Rule {
    id: "undelivered-skill",
    level: DefaultLevel::Error,
    summary: "An agent's install leaves out a published skill.",
    explanation: "A plugin's `skills` adds to `skills/` in Claude Code, and replaces it in Codex and Copilot. Copilot ignores \
        an entry's `skills`, and fails on a broken symlink. Codex and Gemini CLI install no symlink. A SKILL.md at the root hides \
        all others from `npx skills`.",
    basis: BASIS,
    example: Example::tree(
        "plugin.json = {\"name\": \"kit\", \"skills\": [\"./extra\"]}\nskills/demo/SKILL.md\nextra/tidy/SKILL.md",
        "plugin.json = {\"name\": \"kit\", \"skills\": [\"./extra\", \"./skills\"]}\nskills/demo/SKILL.md\nextra/tidy/SKILL.md",
    )
    .target("copilot"),
    check: Check::Project(|project| report(project, FaultKind::Undelivered)),
};

const COMMAND_HIDES_SKILL: Rule = Rule {
    id: "command-hides-skill",
    level: DefaultLevel::Error,
    summary: "A plugin's command replaces its skill of the same name.",
    explanation: "Claude Code then sends the command's text, whoever calls the skill. Neither the skill's description nor its \
        body reaches the model.",
    basis: BASIS,
    example: Example::tree(
        plugin!("skills/demo/SKILL.md\ncommands/demo.md = Run the skill."),
        plugin!("skills/demo/SKILL.md"),
    ),
    check: Check::Project(|project| report(project, FaultKind::Command)),
};

const IGNORED_SKILL: Rule = Rule {
    id: "ignored-skill",
    level: DefaultLevel::Error,
    summary: "A plugin's skill is ignored by git, so an install does not have it.",
    explanation: "A pattern such as `build/` matches at any depth. The skill works for its author, and for nobody else.",
    basis: "Agents install from a clone.",
    example: Example::tree(
        plugin!("skills/demo/SKILL.md\nskills/build/SKILL.md\n.gitignore = build/"),
        plugin!("skills/demo/SKILL.md\nskills/build/SKILL.md\n.gitignore = /build/"),
    ),
    check: Check::Project(|project| report(project, FaultKind::Ignored)),
};

const UNCLONED_SKILL: Rule = Rule {
    id: "uncloned-skill",
    level: DefaultLevel::Error,
    summary: "A published skill or plugin is in a submodule or in Git LFS, which an agent's clone lacks.",
    explanation: "Only Claude Code fetches submodules. Claude Code and `npx skills` install the pointer of a file in Git LFS, \
        and the other agents do so for a user who has no git-lfs. A submodule that is not checked out counts if it is \
        a marketplace's plugin, or is directly in a folder of skills.",
    basis: BASIS,
    example: Example::tree(
        plugin!("skills/demo/SKILL.md\n.git/HEAD = ref: refs/heads/main\n.gitattributes = *.md filter=lfs"),
        plugin!("skills/demo/SKILL.md\n.git/HEAD = ref: refs/heads/main\n.gitattributes = *.mp4 filter=lfs"),
    ),
    check: Check::Project(|project| report(project, FaultKind::NotCloned)),
};

const UNLISTED_PLUGIN: Rule = Rule {
    id: "unlisted-plugin",
    level: DefaultLevel::Warning,
    summary: "A plugin in the repository has no entry in its marketplace.",
    explanation: "Nobody can install it from there. Each agent reads one marketplace file only, so an older one for Codex or \
        Copilot hides the entries of a newer. Examples, templates and fixtures are not reported.",
    basis: BASIS,
    example: Example::tree(
        ".agents/plugins/marketplace.json = {\"name\": \"shelf\", \"plugins\": []}\n\
         kit/.codex-plugin/plugin.json = {\"name\": \"kit\"}\nkit/skills/demo/SKILL.md",
        ".agents/plugins/marketplace.json = {\"name\": \"shelf\", \"plugins\": [{\"name\": \"kit\", \"source\": \"./kit\"}]}\n\
         kit/.codex-plugin/plugin.json = {\"name\": \"kit\"}\nkit/skills/demo/SKILL.md",
    )
    .target("codex"),
    check: Check::Project(|project| report(project, FaultKind::UnlistedPlugin)),
};

const UNLISTED_SKILL: Rule = Rule {
    id: "unlisted-skill",
    level: DefaultLevel::Warning,
    summary: "A skill is left off a manifest's list, or is outside every plugin.",
    explanation: "That may be meant, so it is a warning. A copy of a skill that is installed is not reported.",
    basis: BASIS,
    example: Example::tree(
        "plugin.json = {\"name\": \"kit\", \"skills\": [\"./skills/demo\"]}\nskills/demo/SKILL.md\nskills/tidy/SKILL.md",
        "plugin.json = {\"name\": \"kit\"}\nskills/demo/SKILL.md\nskills/tidy/SKILL.md",
    ),
    check: Check::Project(|project| report(project, FaultKind::UnlistedSkill)),
};

const UNREACHED_SKILLS: Rule = Rule {
    id: "unreached-skills",
    level: DefaultLevel::Warning,
    summary: "Most of the repository's skills are where no agent looks.",
    explanation: "`npx skills` searches the whole repository only if its usual folders have no skill. So a few skills there hide \
        any number in folders of the author's own.",
    basis: BASIS,
    example: Example::tree(
        "skills/demo/SKILL.md\noffice/tidy/SKILL.md\noffice/sort/SKILL.md",
        "skills/demo/SKILL.md\nskills/office/tidy/SKILL.md\nskills/office/sort/SKILL.md",
    ),
    check: Check::Project(|project| report(project, FaultKind::Unreached)),
};
