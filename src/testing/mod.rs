//! The tests that need the crate's insides. Those that need only the binary are in `tests/`.

#[cfg(test)]
mod by_target;
#[cfg(test)]
mod docs;
#[cfg(test)]
mod examples;
pub mod invariants;
#[cfg(test)]
mod layers;
#[cfg(test)]
mod libraries;
#[cfg(test)]
mod mutants;
#[cfg(test)]
mod parts;
#[cfg(test)]
mod properties;
#[cfg(test)]
mod quirks;
#[cfg(test)]
mod recordings;
#[cfg(test)]
mod trees;

use std::path::Path;
use std::sync::Arc;

use crate::finish::{Baseline, Finish};
use crate::fs::Memory;
use crate::installers::manifest_paths;
use crate::lint::Linter;
use crate::policy::Policy;
use crate::repository::{Location, Tree};
use crate::skill::Subject;
use crate::targets::Targets;

/// Lends a linter for a skill in `folder`, with no files around it.
fn with_linter<T>(folder: &str, targets: Targets, work: impl FnOnce(&Linter<'_>) -> T) -> T {
    let root = Path::new("/nowhere");
    let location = Location::detached(&root.join(folder).join("SKILL.md"));
    let tree = Tree::new(Arc::new(Memory::empty()), root, false, manifest_paths());
    let finish = Finish { policy: &Policy::default(), baseline: &Baseline::default(), capped: true };
    work(&Linter { subject: Subject::skill(&location, &tree, targets), finish })
}
