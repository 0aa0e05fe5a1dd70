//! The targets of SKILL.md. Each is one file: mostly data, over the shared parts in `model`.

pub(crate) mod definitions;
pub(crate) mod hook_events;
pub(crate) mod model;
mod set;
pub(crate) mod subagents;

pub(crate) use set::Targets;

use model::TargetModel;

/// Declares each target's module, and its variant of [`Target`].
macro_rules! targets {
    ($($variant:ident: $module:ident,)*) => {
        $(pub(crate) mod $module;)*

        /// An agent, an installer or a format that skills are checked for.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) enum Target {
            $($variant,)*
        }

        impl Target {
            const ALL: &[Self] = &[$(Self::$variant),*];

            pub(crate) fn model(self) -> &'static TargetModel {
                match self {
                    $(Self::$variant => &$module::MODEL,)*
                }
            }
        }
    };
}

targets! {
    Strict: strict,
    Forgiving: forgiving,
    Spec: spec,
    ClaudeCode: claude_code,
    Codex: codex,
    Gemini: gemini,
    Copilot: copilot,
    OpenCode: opencode,
    NpxSkills: npx_skills,
    VsCode: vscode,
    GhSkill: gh_skill,
    OpenClaw: openclaw,
    Pi: pi,
    Qwen: qwen,
    Cline: cline,
    Hermes: hermes,
    Kimi: kimi,
    Cursor: cursor,
    Adk: adk,
    AgentFramework: agent_framework,
    DeepAgents: deepagents,
    SkillsRef: skills_ref,
    ClaudeUpload: claude_upload,
}

impl std::ops::Deref for Target {
    type Target = TargetModel;

    fn deref(&self) -> &TargetModel {
        self.model()
    }
}

/// The group `agents`. Configs and baselines rely on it, so it never changes.
const AGENTS: Targets = Targets::of(&[
    Target::Spec,
    Target::ClaudeCode,
    Target::Codex,
    Target::Gemini,
    Target::Copilot,
    Target::OpenCode,
    Target::NpxSkills,
]);

/// The programs and services that could not be run. Whatever lists one of them says that it is modelled from its documentation.
const FROM_DOCUMENTATION: Targets = Targets::of(&[Target::Cursor, Target::ClaudeUpload]);
