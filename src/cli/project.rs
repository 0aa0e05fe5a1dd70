//! The surroundings of a check: its root, config, baseline and changes.

use std::env;
use std::path::{Path, PathBuf};

use super::args::Check;
use super::streams;
use crate::config::{self, Config};
use crate::discover::{repository_root, root_for};
use crate::disk;
use crate::report::{BASELINE_FILE, Baseline};
use crate::run::Changes;
use crate::text::paths::{normalize, relative};

pub(super) struct Project {
    /// What to walk.
    pub paths: Vec<PathBuf>,
    /// What paths are relative to for a code host.
    pub root: PathBuf,
    /// What paths are relative to in the baseline. Outside a repository, only a config fixes that.
    pub home: PathBuf,
    pub config: Config,
    pub baseline_file: PathBuf,
    pub baseline: Baseline,
    pub changes: Option<Changes>,
    pub only_changed: bool,
}

impl Project {
    pub(super) fn open(args: &Check, cwd: &Path) -> Result<Self, String> {
        let paths = if args.paths.is_empty() || args.pre_commit { vec![cwd.to_owned()] } else { args.paths.clone() };
        let folder = common_folder(&paths, cwd);
        let absolute = |path: &PathBuf| normalize(&cwd.join(path));
        let config = match &args.config {
            Some(path) => Config::load(&absolute(path), cwd)?,
            None => Config::find(&folder, cwd)?,
        };
        if paths.len() > 1 && args.config.is_none() {
            note_unused_config(&paths, &folder, cwd);
        }
        let (repository, root) = (repository_root(&folder), root_for(&folder, cwd));
        // Without git, `actions/checkout` unpacks an archive, and only the runner knows where the root is.
        let workspace = env::var_os("GITHUB_WORKSPACE").and_then(|path| dunce::canonicalize(path).ok());
        let root =
            workspace.filter(|above| repository.is_none() && folder.starts_with(above)).unwrap_or(root.to_owned());
        let config_folder = config.path.as_deref().and_then(Path::parent).filter(|above| folder.starts_with(above));
        let home = repository.or(config_folder).unwrap_or(&root).to_owned();

        let named = args.baseline.as_ref().map(absolute).or(config.baseline.as_deref().map(normalize));
        let baseline_file = named.clone().unwrap_or_else(|| home.join(BASELINE_FILE));
        let unusable = |why: String| format!("cannot use the baseline {}: {why}", relative(&baseline_file, cwd));
        if args.baseline.is_none() && !baseline_file.starts_with(&home) {
            return Err(unusable("a config may not name one outside the repository".to_owned()));
        }
        disk::refuse_planted_link(&baseline_file, &home).map_err(|error| unusable(error.to_string()))?;
        let wanted = (baseline_file.exists() || named.is_some()) && !args.no_baseline;
        let baseline = match (wanted, args.write_baseline) {
            (true, false) => Baseline::read(&baseline_file).map_err(unusable)?,
            (true, true) if baseline_file.metadata().is_ok_and(|file| file.len() > 0) => {
                Baseline::read(&baseline_file).map_err(|why| unusable(format!("{why}; delete it to start afresh")))?
            }
            _ => Baseline::default(),
        };

        let in_git = || repository.ok_or("only a git repository has changes to look at".to_owned());
        let changes = match &args.changed_since {
            Some(reference) => Some(Changes::since(in_git()?, reference)?),
            None if args.pre_commit => {
                let range = env::var("PRE_COMMIT_FROM_REF").ok().zip(env::var("PRE_COMMIT_TO_REF").ok());
                Some(Changes::for_hook(in_git()?, args.paths.iter().map(absolute).collect(), range)?)
            }
            None => args.prefer_changed.as_ref().and_then(|reference| {
                let note = |why: &String| streams::note(&format!("annotations are not ranked by change: {why}"));
                in_git().and_then(|root| Changes::since(root, reference)).inspect_err(note).ok()
            }),
        };
        let settings = [config.path.clone().unwrap_or_else(|| home.join(config::FILE_NAME)), baseline_file.clone()];
        let same_settings = changes.as_ref().is_some_and(|changes| !settings.iter().any(|file| changes.has_file(file)));
        let only_changed = same_settings && args.prefer_changed.is_none();
        Ok(Self { paths, root, home, config, baseline_file, baseline, changes, only_changed })
    }
}

/// One run has one config, so a PATH's own is passed over when another PATH lies outside its folder.
fn note_unused_config(paths: &[PathBuf], common: &Path, cwd: &Path) {
    let nearer = |path: &PathBuf| {
        let path = normalize(&cwd.join(path));
        let below_common = path.ancestors().take_while(|&folder| folder != common && folder.starts_with(common));
        below_common.map(|folder| folder.join(config::FILE_NAME)).find(|file| file.is_file())
    };
    if let Some(file) = paths.iter().find_map(nearer) {
        streams::note(&format!(
            "{} is not used, since it is not above every PATH; pass --config to use it",
            relative(&file, cwd)
        ));
    }
}

/// The deepest real folder that holds every path that exists.
fn common_folder(paths: &[PathBuf], cwd: &Path) -> PathBuf {
    let folders = paths
        .iter()
        .map(|path| cwd.join(path))
        .filter_map(|path| dunce::canonicalize(if path.is_dir() { &path } else { path.parent()? }).ok());
    let shared = |a: PathBuf, b: PathBuf| a.ancestors().find(|above| b.starts_with(above)).unwrap_or(cwd).to_owned();
    folders.reduce(shared).unwrap_or_else(|| cwd.to_owned())
}
