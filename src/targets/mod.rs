//! The targets of SKILL.md. Each is one file: mostly data, over the shared parts in `model`.

pub(crate) mod definitions;
mod installers;
pub(crate) mod model;
mod set;

pub(crate) use set::{Target, Targets};

use model::TargetModel;

macro_rules! targets {
    ($($module:ident,)*) => {
        $(mod $module;)*
        const COUNT: usize = [$(stringify!($module)),*].len();
        static MODELS: [&TargetModel; COUNT] = [$(&$module::MODEL),*];
    };
}

targets! {
    strict,
    forgiving,
    spec,
    claude_code,
    codex,
    gemini,
    copilot,
    opencode,
    npx_skills,
    vscode,
    gh_skill,
    openclaw,
    pi,
    qwen,
    cline,
    hermes,
    kimi,
    adk,
    agent_framework,
    deepagents,
    skills_ref,
    claude_upload,
}

/// The group `agents`. Configs and baselines rely on it, so it never changes.
const AGENTS: &[&str] = &["spec", "claude-code", "codex", "gemini", "copilot", "opencode", "npx-skills"];

/// What the group `everywhere` adds to `agents`. Each new loader joins it.
const BEYOND_AGENTS: &[&str] = &[
    "vscode",
    "gh-skill",
    "openclaw",
    "pi",
    "qwen",
    "cline",
    "hermes",
    "kimi",
    "adk",
    "agent-framework",
    "deepagents",
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_named_targets_are_at_their_places_in_the_registry() {
        assert_eq!(
            [Target::STRICT, Target::FORGIVING, Target::SPEC].map(|target| target.id),
            ["strict", "forgiving", "spec"]
        );
    }
}
