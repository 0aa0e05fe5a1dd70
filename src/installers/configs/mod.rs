//! The JSON that sets up a plugin's hooks, MCP servers and LSP servers, in a file or inside a manifest.
//!
//! Each agent has a [`Format`] for each of these, whose pure functions give a [`Verdict`] on the JSON. [`Configs`]
//! finds that JSON, records the verdict as faults, and looks for the scripts that the accepted commands run.

pub(super) mod events;
mod load;
mod scripts;
pub(super) mod servers;
mod verdict;

pub(super) use load::{Configs, Format, Placed};
pub(super) use scripts::Launcher;
pub(super) use verdict::Verdict;
