//! A repository as one run sees it.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use foldhash::{HashMap, HashSet};

use super::find;
use super::location::{Entry, Location};
use super::scanned::Scanned;
use super::tree::Tree;
use super::walk::{Failure, WalkOptions};
use crate::fs::FileSystem;
use crate::text::paths::{PathKey, ancestors};

/// The names of folders that hold test data, examples, old copies and other people's code.
const FIXTURE_FOLDERS: &str = "test tests testdata fixture fixtures mocks e2e evals example examples sample samples \
    template templates assets references node_modules vendor third_party scaffold backup backups archive archives archived";

pub(crate) struct Repository {
    pub tree: Tree,
    /// The skills that the walk found, and what lies in the place of one. Sorted by the bytes of their paths.
    pub locations: Arc<[Location]>,
    /// The walked folders that have a manifest for some agent, sorted.
    pub plugin_folders: Arc<[PathBuf]>,
    /// What could not be listed.
    pub failures: Vec<Failure>,
    pub scanned: Arc<Scanned>,
    folders_with_skills: Arc<HashSet<OsString>>,
    positions: Arc<HashMap<PathKey, usize>>,
}

impl Repository {
    /// Walks the absolute `paths`, in parallel. `scanned` has their real paths.
    pub(crate) fn walk(tree: Tree, paths: &[PathBuf], scanned: &Arc<Scanned>, options: &WalkOptions<'_>) -> Self {
        let (locations, failures) = find::skills(&tree, paths, options);
        let mut folders = HashSet::default();
        for location in locations.iter().filter(|location| location.entry == Entry::Skill) {
            for path in location.places.iter().map(|place| &place.path).chain([&location.file]) {
                for folder in ancestors(path).skip(1) {
                    if !folders.insert(folder.as_os_str().to_owned()) {
                        break;
                    }
                }
            }
        }
        let plugin_folders = tree.plugins().into();
        Self {
            tree,
            positions: Arc::new(locations.iter().enumerate().map(|(at, it)| (PathKey(it.file.clone()), at)).collect()),
            locations: locations.into(),
            plugin_folders,
            failures,
            scanned: scanned.clone(),
            folders_with_skills: folders.into(),
        }
    }

    /// The repository in `files`, which differ from this one's only in the text of the `edited` ones.
    pub(crate) fn with_edited_text(&self, files: Arc<dyn FileSystem>, edited: impl Fn(&Path) -> bool) -> Self {
        Self {
            tree: self.tree.with_edited_text(files, edited),
            locations: self.locations.clone(),
            plugin_folders: self.plugin_folders.clone(),
            failures: self.failures.clone(),
            scanned: self.scanned.clone(),
            folders_with_skills: self.folders_with_skills.clone(),
            positions: self.positions.clone(),
        }
    }

    /// Whether the walk found a skill in or below `folder`, by any of the skill's paths.
    pub(crate) fn has_skills_in(&self, folder: &Path) -> bool {
        self.folders_with_skills.contains(folder.as_os_str())
    }

    /// The index in `locations` of the one with this real file.
    pub(crate) fn position(&self, file: &Path) -> Option<usize> {
        self.positions.get(file.as_os_str()).copied()
    }

    /// The skills that the walk found in or below `folder`, and whose file has the right name.
    pub(crate) fn skills_below(&self, folder: &Path) -> impl Iterator<Item = &Location> + use<'_> {
        let prefix = folder.join("").into_os_string();
        let first = self.locations.partition_point(|location| location.file.as_os_str() < &*prefix);
        let is_below = move |location: &&Location| {
            location.file.as_os_str().as_encoded_bytes().starts_with(prefix.as_encoded_bytes())
        };
        let below = self.locations[first..].iter().take_while(is_below);
        below.filter(|location| location.entry == Entry::Skill && location.is_named_rightly())
    }

    /// Whether a folder of tests or examples lies between `path` and the run's path that holds it.
    pub(crate) fn is_among_fixtures(&self, path: &Path) -> bool {
        self.scanned.above(path).and_then(|given| path.strip_prefix(given).ok()).is_some_and(is_fixture)
    }
}

/// Whether a relative path leads through a folder of test data, examples or templates.
///
/// That excuses only a skill which no route delivers, and for which no manifest or skills folder vouches.
pub(crate) fn is_fixture(path: &Path) -> bool {
    static NAMES: LazyLock<HashSet<&str>> = LazyLock::new(|| FIXTURE_FOLDERS.split(' ').collect());
    path.iter().filter_map(OsStr::to_str).any(|name| {
        let name = name.trim_matches(['_', '.']).to_ascii_lowercase();
        let name = name.strip_suffix("-plugin").or(name.strip_suffix("-skill")).unwrap_or(&name);
        NAMES.contains(name)
            || ["-template", "-templates", "-fixtures", "_fixtures"].iter().any(|end| name.ends_with(end))
    })
}
