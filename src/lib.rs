//! A linter for agent skills that knows what each agent makes of a `SKILL.md`.
//!
//! The linter is the `skillcomb` binary. The library offers the two line-based header formats:
//!
//! - [`strict`], a registry's parser and validator, which reports every fault with its span;
//! - [`forgiving`], a runtime's parser, which never fails, and a catalogue of skills on top of it.

// The library uses every dependency, so one that it does not use can go.
#![cfg_attr(not(test), warn(unused_crate_dependencies))]

mod catalogue;
mod cli;
mod config;
mod disk;
mod drift;
mod enable;
mod explain;
mod finish;
mod fs;
mod installers;
mod lint;
mod output;
mod parse;
mod policy;
mod report;
mod repository;
mod routes;
mod rules;
mod scaffold;
mod server;
mod skill;
mod targets;
#[cfg(any(test, fuzzing))]
mod testing;
mod text;
mod workspace;

#[cfg(fuzzing)]
pub use testing::invariants;

#[doc(hidden)]
pub use cli::main;

pub mod strict {
    //! The registry's strict header format. [`load`] is [`parse`] and [`validate`] in one step.

    pub use crate::parse::strict::{Document, Fault, FaultKind, Faults, Header, Status, Value, load, parse, validate};
}

pub mod forgiving {
    //! The forgiving header format, and a catalogue of the skills that use it.

    pub use crate::catalogue::{Catalogue, EmbeddedSkill, ReadError, ReadErrors, SkillInfo};
    pub use crate::parse::forgiving::{Frontmatter, parse};
}

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;
