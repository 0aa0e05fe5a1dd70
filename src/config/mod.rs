//! Finds and reads `skillcomb.toml`, and says what applies to each skill.

mod file;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

pub(crate) use file::{FailOn, File};

use crate::discover::Location;
use crate::fs::{FileSystem, Kind};
use crate::policy::Policy;
use crate::rules;
use crate::targets::Targets;
use crate::text::glob::PathFilter;
use crate::text::paths::relative;
use file::{Override, PathGlob};

pub(crate) const FILE_NAME: &str = "skillcomb.toml";
const MAX_MEBIBYTES: u64 = 1;

/// `shown` is the config's path, as seen from the working directory.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ConfigError {
    #[error("cannot read the config {shown}: {source}")]
    Unreadable { shown: String, source: io::Error },
    #[error("{shown}: this link does not lead to a file of the repository")]
    StrayLink { shown: String },
    #[error("{shown}:{why}")]
    Invalid { shown: String, why: String },
}

#[derive(Default)]
pub(crate) struct Config {
    pub path: Option<PathBuf>,
    pub exclude: PathFilter,
    pub fail_on: Option<FailOn>,
    pub baseline: Option<PathBuf>,
    pub targets: Targets,
    /// Without any override.
    pub policy: Policy,
    overrides: Vec<(PathFilter, Override)>,
}

impl Config {
    /// The nearest config at or above `folder`, within its repository.
    pub(crate) fn find(files: &dyn FileSystem, folder: &Path, cwd: &Path) -> Result<Self, ConfigError> {
        let root = files.repository_root(folder);
        let mut candidates = folder.ancestors().take_while(|above| root.is_none_or(|root| above.starts_with(root)));
        let Some(home) = candidates.find(|above| files.kind(&above.join(FILE_NAME)).is_ok()) else {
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
        let config = Self::parse(&text, &folder).map_err(|why| ConfigError::Invalid { shown, why })?;
        Ok(Self { path: path.file_name().map(|name| folder.join(name)), ..config })
    }

    /// Turns off all but the `select`ed rules, if there are any, and then those to `ignore`.
    pub(crate) fn choose_rules(&mut self, select: &BTreeSet<&'static str>, ignore: &BTreeSet<&'static str>) {
        if !select.is_empty() {
            self.policy.chosen.extend(rules::all().map(|rule| (rule.id, select.contains(rule.id))));
        }
        self.policy.chosen.extend(ignore.iter().map(|&id| (id, false)));
    }

    pub(crate) fn parse(text: &str, folder: &Path) -> Result<Self, String> {
        let file = File::parse(text)?;
        let filter = |globs: &[PathGlob]| PathFilter::new(folder, globs.iter().map(|glob| glob.0.clone()));
        let overrides = file.overrides.into_iter().map(|each| Ok((filter(&each.paths)?, each)));
        let levels = file.rules.iter().map(|(id, &level)| (id.0, level)).collect();
        Ok(Self {
            path: None,
            exclude: filter(&file.exclude)?,
            fail_on: file.fail_on,
            baseline: file.baseline.map(|path| folder.join(path)),
            targets: file.targets.iter().map(|name| name.0).collect(),
            policy: Policy { levels, house: file.house, budgets: file.budgets, ..Policy::default() },
            overrides: overrides.collect::<Result<_, String>>()?,
        })
    }

    /// The targets are empty if the config leaves them to the skill's place.
    pub(crate) fn for_skill(&self, location: &Location) -> (Targets, Cow<'_, Policy>) {
        let (mut targets, mut policy) = (self.targets, Cow::Borrowed(&self.policy));
        let applies = |paths: &PathFilter| location.places.iter().any(|place| paths.covers(&place.path));
        for (_, settings) in self.overrides.iter().filter(|(paths, _)| applies(paths)) {
            if !settings.targets.is_empty() {
                targets = settings.targets.iter().map(|name| name.0).collect();
            }
            let policy = policy.to_mut();
            policy.levels.extend(settings.rules.iter().map(|(id, &level)| (id.0, level)));
            policy.budgets = settings.budgets.unwrap_or(policy.budgets);
            if let Some(house) = &settings.house {
                policy.house = house.clone();
            }
        }
        (targets, policy)
    }
}
