//! Plans the smallest change after which some agents get a repository's skills. Nothing here prints.
//!
//! The `goal` is read from the routes: the author's plugins, and the skills that each holds. `steps` propose edits for the
//! skills that an agent still misses, the least invasive first. `search` lays each proposal over the files, resolves every
//! route again, and keeps it only if it brings a skill nearer and the `proof` finds no harm. `plan` sums up, and `write` writes.

mod distances;
mod drafts;
mod edits;
mod goal;
mod hollow;
mod loose;
mod names;
mod new_plugin;
mod notes;
mod package;
mod plan;
mod proof;
mod search;
mod state;
mod steps;
mod summary;
mod usage;
mod write;

pub(crate) use plan::{Plan, Refusal, plan};
pub(crate) use summary::{Left, RouteCount};
pub(crate) use write::write_all;
