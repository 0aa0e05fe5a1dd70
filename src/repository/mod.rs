//! The one model of a repository: its folders, its skills and its manifests. Nothing changes it during a run.

mod addresses;
mod clone;
mod context;
mod find;
mod ignores;
mod likely;
mod links;
mod listing;
mod location;
mod lock_file;
mod manifest;
mod memo;
mod model;
mod resolve;
mod scanned;
mod source;
mod tracked;
mod tree;
mod walk;

pub(crate) use addresses::plain_address;
pub(crate) use clone::Submodule;
pub(crate) use links::link_as_text;
pub(crate) use listing::SKILL_FILE;
pub(crate) use location::{Entry, Location, Place, SkillsFolder, is_skill_file};
pub(crate) use lock_file::{LOCK_FILE, LockFile};
pub(crate) use manifest::{MAX_MANIFEST_MEBIBYTES, Manifest};
pub(crate) use memo::Memo;
pub(crate) use model::{Repository, is_fixture};
pub(crate) use resolve::{Found, Lookup};
pub(crate) use scanned::Scanned;
pub(crate) use source::{MAX_SEARCHED_BYTES, Source, SourceError};
pub(crate) use tree::{Tree, root_for};
pub(crate) use walk::{Failure, WalkOptions};
