//! The tests that need the crate's insides. Those that need only the binary are in `tests/`.

#[cfg(test)]
mod docs;
#[cfg(test)]
mod examples;
pub mod invariants;
#[cfg(test)]
mod layers;
#[cfg(test)]
mod properties;
#[cfg(test)]
mod recordings;

use std::path::Path;

use crate::discover::{Location, Tree};
use crate::lint::Linter;
use crate::policy::Policy;
use crate::targets::Targets;

/// Lends a linter for a skill in `folder`, with no files around it.
fn with_linter<T>(folder: &str, targets: Targets, work: impl FnOnce(&Linter<'_>) -> T) -> T {
    let location = Location::detached(&Path::new("/nowhere").join(folder).join("SKILL.md"));
    work(&Linter { location: &location, tree: &Tree::default(), targets, policy: &Policy::default(), shared: &[] })
}
