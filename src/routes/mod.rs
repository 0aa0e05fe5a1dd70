//! One status for each route and skill, which every command uses.
//!
//! A *route* is one way in which a user gets skills: the repository is opened as a project, or installed. First the installers
//! run, which needs no skill's text, and that says whom each skill is checked for. Then the skills are read, and the two
//! together give the statuses.

mod audience;
mod causes;
mod contents;
mod definitions;
mod installs;
mod matrix;
mod readme;
mod roots;
mod status;
mod summary;
mod totals;

pub(crate) use audience::{Audience, Audiences, Choice};
pub(crate) use causes::{Cause, Loss, causes};
pub(crate) use contents::{files_run_by, plugin_contents};
pub(crate) use definitions::{DefinitionSummary, Summaries, add_definition_faults, clashing_subagents};
pub(crate) use installs::Installs;
pub(crate) use matrix::{Cell, Column, Matrix, Row};
pub(crate) use readme::{Instruction, Readme, Subject, is_readme};
pub(crate) use status::{Resolved, Routes, Skill, SkillId, Status};
pub(crate) use summary::SkillSummary;
pub(crate) use totals::{Reach, Tally};
