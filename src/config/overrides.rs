//! Finds the `[[overrides]]` that apply to a path, in one match however many there are.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::file::Override;
use crate::targets::Targets;
use crate::text::glob::PathFilter;

#[derive(Default)]
pub(super) struct Overrides {
    /// Each with whether it has applied to anything.
    all: Vec<(Override, AtomicBool)>,
    pub paths: PathFilter,
    /// For each glob of `paths`, the index of its override.
    owners: Vec<usize>,
}

impl Overrides {
    pub(super) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub(super) fn targets(&self) -> Targets {
        self.all.iter().flat_map(|(settings, _)| &settings.targets).map(|name| name.0).collect()
    }

    pub(super) fn new(all: Vec<Override>, folder: &Path) -> Result<Self, String> {
        let (mut globs, mut owners) = (Vec::new(), Vec::new());
        for (index, each) in all.iter().enumerate() {
            globs.extend(each.paths.iter().map(|glob| glob.0.clone()));
            owners.resize(globs.len(), index);
        }
        let all = all.into_iter().map(|each| (each, AtomicBool::new(false))).collect();
        Ok(Self { all, paths: PathFilter::new(folder, globs)?, owners })
    }

    /// Those that cover any of `paths`, in the config's order.
    pub(super) fn covering<'a>(&self, paths: impl IntoIterator<Item = &'a Path>) -> Vec<&Override> {
        if self.is_empty() {
            return Vec::new();
        }
        let globs = paths.into_iter().flat_map(|path| self.paths.covering(path));
        let mut indexes: Vec<_> = globs.map(|glob| self.owners[glob]).collect();
        indexes.sort_unstable();
        indexes.dedup();
        indexes.iter().for_each(|&index| self.all[index].1.store(true, Relaxed));
        indexes.into_iter().map(|index| &self.all[index].0).collect()
    }

    /// Those that have covered nothing so far, counted from 1.
    pub(super) fn unused(&self) -> impl Iterator<Item = usize> {
        (1..).zip(&self.all).filter(|(_, (_, used))| !used.load(Relaxed)).map(|(number, _)| number)
    }
}
