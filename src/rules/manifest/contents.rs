//! What is wrong in a `marketplace.json`, a `plugin.json` or a `gemini-extension.json`.

use super::BASIS;
use crate::installers::FaultKind;
use crate::rules::model::*;
use crate::rules::project::causes::report;

pub(super) const RULES: &[Rule] =
    &[INVALID_MANIFEST, MANIFEST_FIELD, MANIFEST_PATH, MISPLACED_MANIFEST, VERSION_MISMATCH];

const INVALID_MANIFEST: Rule = Rule {
    id: "invalid-manifest",
    level: DefaultLevel::Error,
    summary: "A manifest is not valid JSON.",
    explanation: "No agent takes a comment or a trailing comma, and only Claude Code a byte order mark. `--fix` removes \
        the last two. A manifest may have 4 MiB and 512 levels.",
    basis: BASIS,
    example: Example::tree(
        ".claude-plugin/plugin.json = {\"name\": \"kit\",}\nskills/demo/SKILL.md",
        ".claude-plugin/plugin.json = {\"name\": \"kit\"}\nskills/demo/SKILL.md",
    ),
    check: Check::Project(|project| report(project, FaultKind::Syntax)),
};

const MANIFEST_FIELD: Rule = Rule {
    id: "manifest-field",
    level: DefaultLevel::Error,
    summary: "A manifest lacks a key, or has a value, for which an agent refuses it.",
    explanation: "The agents differ. An underscore in one entry's name costs Copilot the whole marketplace; Codex wants an \
        entry and its `plugin.json` to agree on the name; Claude Code keeps marketplace names such as `agent-skills` for \
        itself. What no agent rejects, such as an unknown key, is not reported.",
    basis: BASIS,
    example: Example::tree(
        "gemini-extension.json = {\"name\": \"kit\"}\nskills/demo/SKILL.md",
        "gemini-extension.json = {\"name\": \"kit\", \"version\": \"1.0.0\"}\nskills/demo/SKILL.md",
    ),
    check: Check::Project(|project| report(project, FaultKind::Field)),
};

const MANIFEST_PATH: Rule = Rule {
    id: "manifest-path",
    level: DefaultLevel::Error,
    summary: "A path in a manifest leads nowhere, or is not written as an agent wants.",
    explanation: "A path starts with `./`, from the root of its marketplace or plugin, and stays inside it. `source` and `skills` name folders. \
        `--fix` adds a missing `./`, and turns the path of a SKILL.md into that of its folder.",
    basis: BASIS,
    example: Example::tree(
        ".claude-plugin/plugin.json = {\"name\": \"kit\", \"skills\": \"skills\"}\nskills/demo/SKILL.md",
        ".claude-plugin/plugin.json = {\"name\": \"kit\", \"skills\": \"./skills\"}\nskills/demo/SKILL.md",
    ),
    check: Check::Project(|project| report(project, FaultKind::Path)),
};

const MISPLACED_MANIFEST: Rule = Rule {
    id: "misplaced-manifest",
    level: DefaultLevel::Warning,
    summary: "A manifest has a name or a folder under which its agent does not read it.",
    explanation: "Codex reads its marketplace from `.agents/plugins/`, and not from `.codex-plugin/`. Without it, Codex falls \
        back on Claude Code's marketplace, and installs the plugins that were made for that agent.",
    basis: BASIS,
    example: Example::tree(
        ".claude-plugin/plugn.json = {\"name\": \"kit\"}\nskills/demo/SKILL.md",
        ".claude-plugin/plugin.json = {\"name\": \"kit\"}\nskills/demo/SKILL.md",
    ),
    check: Check::Project(|project| report(project, FaultKind::Misplaced)),
};

const VERSION_MISMATCH: Rule = Rule {
    id: "version-mismatch",
    level: DefaultLevel::Warning,
    summary: "Two manifests give one plugin different versions.",
    explanation: "An agent updates an installed plugin when the version that it reads changes. If a release raises only one \
        of them, some users keep the old skills, or are shown the wrong version. `--fix` gives a marketplace entry its \
        plugin's own version. Between a plugin's own manifests, taking the highest is an unsafe fix.",
    basis: "Claude Code's documentation, and public reports of installs that never update.",
    example: Example::tree(
        ".claude-plugin/plugin.json = {\"name\": \"kit\", \"version\": \"1.1.0\"}\n\
         gemini-extension.json = {\"name\": \"kit\", \"version\": \"1.0.0\"}\nskills/demo/SKILL.md",
        ".claude-plugin/plugin.json = {\"name\": \"kit\", \"version\": \"1.1.0\"}\n\
         gemini-extension.json = {\"name\": \"kit\", \"version\": \"1.1.0\"}\nskills/demo/SKILL.md",
    ),
    check: Check::Project(|project| report(project, FaultKind::Version)),
};
