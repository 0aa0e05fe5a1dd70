//! A repository with its settings, and one run over it. Nothing here prints, or knows of the command line.
//!
//! Data flows one way. The walk gives a `Repository`, and the installers say whom each file is for. Each skill or other file
//! is then a `unit` that is checked alone, in parallel. The skills' summaries give the statuses, which the `project` rules
//! judge. `narrowing` keeps what is new, `fix` lays edits over the files and runs all that again, and `report` sums up.

mod analyse;
mod analysis;
mod bundle;
mod changes;
mod checker;
mod comparison;
mod copies;
mod documents;
mod drift;
mod fix;
mod guard;
mod narrowing;
mod options;
mod project;
mod releases;
mod report;
mod run;
mod session;
mod settings;
mod shared_pages;
mod skills;
mod unit;

pub(crate) use analysis::Analysis;
pub(crate) use changes::Changes;
pub(crate) use copies::source_rank;
pub(crate) use fix::Deliveries;
pub(crate) use guard::{guarded, silence_panics};
pub(crate) use options::{BaselineUse, Error, Fixing, Options, Selection};
pub(crate) use session::Session;
pub(crate) use settings::Workspace;
