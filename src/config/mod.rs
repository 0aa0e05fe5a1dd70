//! Finds and reads `skillcomb.toml`, and says what applies to each skill.

mod copies;
mod file;
mod overrides;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

pub(crate) use copies::first_overlap;
pub(crate) use file::{FailOn, File, Mistake};

use crate::fs::{FileSystem, Kind};
use crate::policy::{Copies, Level, Policy};
use crate::repository::Location;
use crate::rules;
use crate::targets::{Target, Targets};
use crate::text::glob::PathFilter;
use crate::text::paths::relative;
use crate::text::words::list;
use overrides::Overrides;

pub(crate) const FILE_NAME: &str = "skillcomb.toml";
const MAX_MEBIBYTES: u64 = 1;

/// `shown` is the config's path, as seen from the working directory.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ConfigError {
    #[error("cannot read the config {shown}: {source}")]
    Unreadable { shown: String, source: io::Error },
    #[error("{shown}: this symlink does not lead to a file of the repository")]
    StrayLink { shown: String },
    #[error("{shown}:{mistake}")]
    Invalid { shown: String, mistake: Mistake },
}

#[derive(Default)]
pub(crate) struct Config {
    pub path: Option<PathBuf>,
    pub exclude: PathFilter,
    pub fail_on: Option<FailOn>,
    pub baseline: Option<PathBuf>,
    pub targets: Targets,
    /// Those of `targets` that are named by themselves, and not through a group.
    pub named_alone: Targets,
    /// The targets whose problems are warnings, beside those that the config names.
    pub warning_targets: Targets,
    /// Whether the command line has named the targets, in place of the config and its overrides.
    has_chosen_targets: bool,
    /// Without any override.
    pub policy: Policy,
    pub copies: Vec<Copies>,
    overrides: Overrides,
}

impl Config {
    /// The nearest config at or above `folder`, within its repository.
    pub(crate) fn find(files: &dyn FileSystem, folder: &Path, cwd: &Path) -> Result<Self, ConfigError> {
        Self::find_unless(files, folder, cwd, |_| false)
    }

    /// As `find`, passing over each file that `is_absent`.
    pub(crate) fn find_unless(
        files: &dyn FileSystem,
        folder: &Path,
        cwd: &Path,
        is_absent: impl Fn(&Path) -> bool,
    ) -> Result<Self, ConfigError> {
        let root = files.repository_root(folder);
        let mut candidates = folder.ancestors().take_while(|above| root.is_none_or(|root| above.starts_with(root)));
        let Some(home) =
            candidates.find(|above| files.kind(&above.join(FILE_NAME)).is_ok() && !is_absent(&above.join(FILE_NAME)))
        else {
            return Ok(Self::default());
        };
        let path = home.join(FILE_NAME);
        // A parse error would quote the file that a planted link leads to.
        let is_content = |real: &Path| real.starts_with(root.unwrap_or(home)) && real.iter().all(|part| part != ".git");
        if matches!(files.kind(&path), Ok(Kind::Link)) && !files.canonicalize(&path).is_ok_and(|real| is_content(&real))
        {
            return Err(ConfigError::StrayLink { shown: relative(&path, cwd) });
        }
        Self::load(files, &path, cwd)
    }

    pub(crate) fn load(files: &dyn FileSystem, path: &Path, cwd: &Path) -> Result<Self, ConfigError> {
        let shown = relative(path, cwd);
        let unreadable = |source| ConfigError::Unreadable { shown: shown.clone(), source };
        let text = files.read_text(path, MAX_MEBIBYTES).map_err(unreadable)?;
        let folder = files.canonicalize(path.parent().unwrap_or(cwd)).map_err(unreadable)?;
        let config = Self::parse(files, &text, &folder).map_err(|mistake| ConfigError::Invalid { shown, mistake })?;
        Ok(Self { path: path.file_name().map(|name| folder.join(name)), ..config })
    }

    /// Turns off all but the `select`ed rules, if there are any, and then those to `ignore`.
    pub(crate) fn choose_rules(&mut self, select: &BTreeSet<&'static str>, ignore: &BTreeSet<&'static str>) {
        if !select.is_empty() {
            self.policy.chosen.extend(rules::all().map(|rule| (rule.id, select.contains(rule.id))));
        }
        self.policy.chosen.extend(ignore.iter().map(|&id| (id, false)));
    }

    /// Puts the targets that the command line names, if it names any, in place of the config's.
    pub(crate) fn choose_targets(&mut self, targets: Targets, named_alone: Targets) {
        if !targets.is_empty() {
            (self.targets, self.named_alone, self.has_chosen_targets) = (targets, named_alone, true);
            self.warning_targets = Targets::NONE;
        }
    }

    /// Every target that some skill may be given.
    pub(crate) fn all_targets(&self) -> Targets {
        self.targets | self.warning_targets | self.overrides.targets()
    }

    fn parse(files: &dyn FileSystem, text: &str, folder: &Path) -> Result<Self, Mistake> {
        let file = File::parse(text)?;
        let of_whole_file = |message| Mistake { line: 1, column: 1, message };
        let levels = file.rules.iter().map(|(id, &level)| (id.0, level)).collect();
        Ok(Self {
            path: None,
            exclude: PathFilter::new(folder, file.exclude.into_iter().map(|glob| glob.0)).map_err(of_whole_file)?,
            fail_on: file.fail_on,
            baseline: file.baseline.map(|path| folder.join(path)),
            targets: file.targets.iter().map(|name| name.0).collect(),
            named_alone: Targets::named_alone(file.targets.iter().map(|name| name.0)),
            warning_targets: file.warning_targets.iter().map(|name| name.0).collect(),
            has_chosen_targets: false,
            policy: Policy { levels, house: file.house, budgets: file.budgets, ..Policy::default() },
            copies: copies::resolve(files, &file.copies, folder, text)?,
            overrides: Overrides::new(file.overrides, folder).map_err(of_whole_file)?,
        })
    }

    /// Where the source of a declared copy is, or would be. `None` for a path that is under no `to`.
    pub(crate) fn source_of(&self, copy: &Path) -> Option<PathBuf> {
        self.copies.iter().find_map(|copies| copies.source_of(copy))
    }

    /// What is accepted, and probably does not do what was meant. `saw_all` says that every skill has been checked.
    pub(crate) fn notices(&self, saw_all: bool) -> Vec<String> {
        const MAX_NAMED: usize = 10;
        let mut notices: Vec<_> =
            [&self.exclude, &self.overrides.paths].into_iter().filter_map(PathFilter::notice).collect();
        let unused: Vec<_> = self.overrides.unused().take(MAX_NAMED).map(|number| number.to_string()).collect();
        if saw_all && !unused.is_empty() {
            let numbers = list(unused, "and");
            notices.push(format!(
                "no skill matches the `paths` of `[[overrides]]` number {numbers}; they are relative to the config"
            ));
        }
        notices
    }

    /// The policy for a file of the skill at `location`. `None` if it can only be the skill's own.
    pub(crate) fn for_file(&self, location: &Location, file: &Path) -> Option<Cow<'_, Policy>> {
        if self.overrides.is_empty() {
            return None;
        }
        let mut location = location.clone();
        location.places.push(crate::repository::Place { path: file.into(), ..location.places[0].clone() });
        Some(self.for_skill(&location).1)
    }

    /// The targets are empty if the config leaves them to the skill's place.
    pub(crate) fn for_skill(&self, location: &Location) -> (Targets, Cow<'_, Policy>) {
        let (mut targets, mut named_alone, mut policy) = (self.targets, self.named_alone, Cow::Borrowed(&self.policy));
        for settings in self.overrides.covering(location.places.iter().map(|place| &*place.path)) {
            if !settings.targets.is_empty() && !self.has_chosen_targets {
                targets = settings.targets.iter().map(|name| name.0).collect();
                named_alone = Targets::named_alone(settings.targets.iter().map(|name| name.0));
            }
            let policy = policy.to_mut();
            policy.levels.extend(settings.rules.iter().map(|(id, &level)| (id.0, level)));
            policy.budgets = settings.budgets.unwrap_or(policy.budgets);
            if let Some(house) = &settings.house {
                policy.house = house.clone();
            }
        }
        // No agent minds what this rule finds, so only those who ask for the specification itself are told.
        if named_alone.contains(Target::Spec) {
            policy.to_mut().levels.entry("spec-type").or_insert(Level::Warning);
        }
        (targets, policy)
    }
}
