//! The skills that a runtime offers: those in some folders, and those built into it.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::GlobSet;

use crate::fs::{Disk, FileSystem};
use crate::installers::manifest_paths;
use crate::parse::MAX_FILE_BYTES;
use crate::parse::forgiving::{self, Parsed};
use crate::repository::{Entry, Failure, Repository, SKILL_FILE, Scanned, Tree, WalkOptions};
use crate::text::glob;

/// What [`Catalogue::list`] and [`Catalogue::match_skills`] say about a skill. It never includes the body.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SkillInfo {
    /// The header's `name`, or else the folder's or the embedded skill's.
    pub name: String,
    /// The header's `description`, or else the embedded skill's, or else empty.
    pub description: String,
    /// The SKILL.md, or `None` for an embedded skill.
    pub path: Option<PathBuf>,
    /// The paths for which it applies.
    pub globs: Vec<String>,
    /// Whether it applies whatever the paths are.
    pub always_apply: bool,
}

/// A skill that is part of a program. A field in the header of `content` wins over the one here.
#[derive(Clone, Copy, Debug, Default)]
pub struct EmbeddedSkill<'a> {
    /// The name, if the header has none.
    pub name: &'a str,
    /// The description, if the header has none.
    pub description: &'a str,
    /// The globs, if the header has none.
    pub globs: &'a [&'a str],
    /// Whether it always applies, if the header does not say.
    pub always_apply: bool,
    /// The text of a SKILL.md.
    pub content: &'a str,
}

/// A file or folder that could not be read.
#[derive(Clone, Debug, thiserror::Error)]
#[error("cannot read {}: {reason}", path.display())]
#[non_exhaustive]
pub struct ReadError {
    /// The file or folder.
    pub path: PathBuf,
    /// Why not.
    pub reason: String,
}

/// All that could not be read, as a slice that is never empty.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .0.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "))]
pub struct ReadErrors(Vec<ReadError>);

impl Deref for ReadErrors {
    type Target = [ReadError];

    fn deref(&self) -> &[ReadError] {
        &self.0
    }
}

/// Skills by name. One from a folder hides an embedded one of the same name.
///
/// ```
/// use skillcomb::forgiving::{Catalogue, EmbeddedSkill};
///
/// let content = "---\nglobs:\n  - \"**/*.sql\"\n---\nRun EXPLAIN.\n";
/// let mut catalogue = Catalogue::new();
/// catalogue.add_embedded(EmbeddedSkill { name: "postgres", content, ..Default::default() });
///
/// assert_eq!(catalogue.match_skills(&["db/schema.sql"])[0].name, "postgres");
/// assert_eq!(catalogue.read("postgres").unwrap().as_deref(), Some("Run EXPLAIN.\n"));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Catalogue {
    /// Each with its body, if it is embedded.
    skills: Vec<(SkillInfo, Option<String>)>,
}

impl Catalogue {
    /// An empty catalogue.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds every SKILL.md in or below `folder`, as the linter finds them.
    ///
    /// # Errors
    ///
    /// All that could not be read. The other skills are added all the same.
    pub fn add_directory(&mut self, folder: impl AsRef<Path>) -> Result<(), ReadErrors> {
        let folder =
            Disk.canonicalize(folder.as_ref()).map_err(|error| ReadErrors(vec![unreadable(folder.as_ref(), error)]))?;

        let (tree, paths) =
            (Tree::new(Arc::new(Disk), &folder, false, manifest_paths()), std::slice::from_ref(&folder));
        let scanned = Arc::new(Scanned::new(paths.to_vec()));
        let found =
            Repository::walk(tree, paths, &scanned, &WalkOptions { excluded: &|_| false, force_exclude: false });
        let mut errors: Vec<_> = found.failures.iter().map(|Failure { path, why }| unreadable(path, why)).collect();
        let skills = found.locations.iter().filter(|found| found.entry == Entry::Skill);
        for location in skills.filter(|found| found.places[0].path.ends_with(SKILL_FILE)) {
            match read(&location.file) {
                Ok(content) => {
                    let skill =
                        EmbeddedSkill { name: &location.folder_name(), content: &content, ..Default::default() };
                    self.skills.push((SkillInfo { path: Some(location.file.to_path_buf()), ..skill.info() }, None));
                }
                Err(error) => errors.push(error),
            }
        }
        if errors.is_empty() { Ok(()) } else { Err(ReadErrors(errors)) }
    }

    /// Adds a skill that is not on disk.
    pub fn add_embedded(&mut self, skill: EmbeddedSkill<'_>) {
        self.skills.push((skill.info(), Some(forgiving::parse(skill.content).1)));
    }

    /// Every skill, by name. Those of one name are in the order in which they were added.
    pub fn list(&self) -> Vec<&SkillInfo> {
        let mut all: Vec<_> = self.skills.iter().map(|(info, _)| info).collect();
        all.sort_by_key(|info| (&info.name, info.path.is_none()));
        all.dedup_by(|later, kept| later.name == kept.name && later.path.is_none());
        all
    }

    /// The body of the first skill in [`list`](Self::list) that has this name.
    ///
    /// # Errors
    ///
    /// If its file can no longer be read.
    pub fn read(&self, name: &str) -> Result<Option<String>, ReadError> {
        let named = self.skills.iter().filter(|(info, _)| info.name == name);
        match named.min_by_key(|(info, _)| info.path.is_none()) {
            Some((SkillInfo { path: Some(path), .. }, _)) => Ok(Some(forgiving::parse(&read(path)?).1)),
            other => Ok(other.and_then(|(_, body)| body.clone())),
        }
    }

    /// The skills that always apply, and those with a glob that matches one of the relative `paths`.
    pub fn match_skills(&self, paths: &[impl AsRef<Path>]) -> Vec<&SkillInfo> {
        let paths = paths.iter().map(|path| path.as_ref().strip_prefix(".").unwrap_or(path.as_ref()));
        let matches = |pattern: &String| {
            let matcher = glob::compile(pattern).ok().and_then(|glob| GlobSet::new([glob]).ok());
            matcher.is_some_and(|matcher| paths.clone().any(|path| matcher.is_match(path)))
        };
        self.list().into_iter().filter(|info| info.always_apply || info.globs.iter().any(matches)).collect()
    }
}

impl EmbeddedSkill<'_> {
    fn info(&self) -> SkillInfo {
        let header = Parsed::new(self.content).fields;
        SkillInfo {
            name: header.name.unwrap_or_else(|| self.name.to_owned()),
            description: header.description.unwrap_or_else(|| self.description.to_owned()),
            path: None,
            globs: header.globs.unwrap_or_else(|| self.globs.iter().map(|&glob| glob.to_owned()).collect()),
            always_apply: header.always_apply.unwrap_or(self.always_apply),
        }
    }
}

fn read(path: &Path) -> Result<String, ReadError> {
    Disk.read_text(path, MAX_FILE_BYTES >> 20).map_err(|error| unreadable(path, error))
}

fn unreadable(path: &Path, reason: impl ToString) -> ReadError {
    ReadError { path: path.to_owned(), reason: reason.to_string() }
}
