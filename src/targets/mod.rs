//! The readers of SKILL.md. Each is one file: mostly data, over the shared parts in `model`.

pub(crate) mod model;
mod set;

pub(crate) use set::{Target, Targets};

use model::Reader;

macro_rules! readers {
    ($($module:ident,)*) => {
        $(mod $module;)*
        static READERS: &[&Reader] = &[$(&$module::READER),*];
    };
}

readers! {
    strict,
    forgiving,
    spec,
    claude_code,
    codex,
    gemini,
    copilot,
    opencode,
    npx_skills,
    skills_ref,
    claude_upload,
}
