//! What each agent does when a repository is opened as a project or installed, as the real one was seen to.
//!
//! An installer never stops at a fault. It records the fault as data, and goes on as if it were fixed:
//!
//! ```text
//! marketplace.json has no `owner`            fault 0, for which the marketplace is refused
//!   "source": "./plugins/one"                finds skills/a, blocked by [0]
//!   "source": "./plugin/two", a typo         fault 1; finds plugins/two/skills/b, blocked by [0, 1]
//! ```
//!
//! So one run finds every fault, and each fault knows what it costs. The `explain` module puts them into words.

mod candidates;
mod clone;
mod configs;
mod fault;
mod formats;
mod installer;
mod keys;
mod marketplace;
mod parts;
mod paths;
mod plugin;
mod project;
mod registry;
mod resolver;
mod route;
mod scan;
mod schema;
mod search;
mod skill_list;
mod standard;
mod subagents;

mod claude_code;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod gh_skill;
mod npx_skills;

pub(crate) use candidates::Searches;
pub(crate) use clone::{lacking_lfs, lacking_submodule};
pub(crate) use fault::{
    ConfigKind, ConfigProblem, Fault, FaultId, FaultKind, LaunchFailure, PathFault, Problem, Scope, VersionFix,
};
pub(crate) use installer::Installer;
pub(crate) use marketplace::from_own_folder;
pub(crate) use npx_skills::HIDDEN_COLLECTIONS;
pub(crate) use registry::{
    can_be_enabled, installer_of, installs_from_manifest, manifest_paths, resolve_route, with_routes,
};
pub(crate) use resolver::{LoadedName, assumed_name};
pub(crate) use route::{EntryPoint, FoundSkill, InstallRoot, Part, PartKind, Plugin, Route, RouteKind, Support};
pub(crate) use schema::{Certainty, Key};
pub(crate) use search::is_draft;
pub(crate) use skill_list::listed_path;
