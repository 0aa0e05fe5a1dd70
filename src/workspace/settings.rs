//! Opens a workspace: settles its root, its config and its baseline.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::options::{BaselineUse, Error, Options, Selection};
use crate::config::{self, Config};
use crate::finish::{BASELINE_FILE, Baseline, BaselineError, Finish};
use crate::fs::{Contents, FileSystem, Kind, git};
use crate::policy::Policy;
use crate::repository::{Scanned, root_for};
use crate::text::glob::PathFilter;
use crate::text::paths::{normalize, relative};

pub(crate) struct Workspace {
    pub(super) files: Arc<dyn FileSystem>,
    pub options: Options,
    pub cwd: PathBuf,
    /// What to walk, as typed but absolute.
    pub(super) paths: Vec<PathBuf>,
    /// The real paths of those that exist.
    pub(super) scanned: Arc<Scanned>,
    /// Those of them that a link in a repository leads to, outside it. They may be read, and not written.
    pub(super) escapes: Vec<PathBuf>,
    /// The deepest folder that holds all the paths.
    pub folder: PathBuf,
    /// What paths are relative to for a code host.
    pub root: PathBuf,
    pub config: Config,
    pub(super) exclude: PathFilter,
    pub baseline_file: PathBuf,
    /// The one that hides findings.
    pub(super) baseline: Baseline,
    /// The one that is being replaced, for `BaselineUse::Write`.
    pub(super) old_baseline: Option<Baseline>,
    pub(super) notices: Vec<String>,
}

impl Workspace {
    /// `cwd` must be free of links.
    pub(crate) fn open(files: Arc<dyn FileSystem>, cwd: &Path, options: Options) -> Result<Self, Error> {
        let mut paths = match &options.selection {
            Selection::File(file) => vec![file.clone()],
            Selection::Commit { .. } => vec![cwd.to_owned()],
            _ if options.paths.is_empty() => vec![cwd.to_owned()],
            _ => options.paths.iter().map(|path| cwd.join(path)).collect(),
        };
        let folder = common_folder(&*files, &paths, cwd);
        let is_absent = |file: &Path| is_left_out_of_commit(&*files, &options, cwd, file);
        let mut config = match &options.config {
            Some(path) => Config::load(&*files, &normalize(&cwd.join(path)), cwd)?,
            None => Config::find_unless(&*files, &folder, cwd, is_absent)?,
        };
        config.choose_targets(options.targets, options.named_alone);
        config.choose_rules(&options.select, &options.ignore);
        let unused = if options.config.is_none() { unused_config(&*files, &paths, &folder, cwd) } else { None };

        let repository = files.repository_root(&folder);
        let root = match &options.checkout {
            Some(checkout) if repository.is_none() && folder.starts_with(checkout) => checkout,
            _ => root_for(&*files, &folder, cwd),
        };
        // Outside a repository, only a config fixes what the baseline's paths are relative to.
        let config_folder = config.path.as_deref().and_then(Path::parent).filter(|above| folder.starts_with(above));
        let baseline_root = repository.or(config_folder).unwrap_or(root).to_owned();

        if let Selection::File(file) = &options.selection {
            // A skill may clash with others, and only a walk tells whether any target reads a manifest.
            let is_manifest = file.extension().is_some_and(|extension| extension == "json");
            paths.extend(config_folder.or(repository).or(is_manifest.then_some(root)).map(Path::to_owned));
        }

        let scanned = Arc::new(Scanned::new(paths.iter().filter_map(|path| files.canonicalize(path).ok()).collect()));
        let mut workspace = Self {
            escapes: paths.iter().filter_map(|path| escape(&*files, path, cwd)).collect(),
            exclude: PathFilter::new(cwd, options.exclude.iter().cloned()).map_err(Error::Exclude)?,
            baseline_file: baseline_root.join(BASELINE_FILE),
            baseline: Baseline::empty(&baseline_root),
            old_baseline: None,
            notices: unused.into_iter().collect(),
            cwd: cwd.to_owned(),
            root: root.to_owned(),
            folder: folder.clone(),
            files,
            options,
            paths,
            scanned,
            config,
        };
        workspace.open_baseline(&baseline_root)?;
        Ok(workspace)
    }

    pub(super) fn is_scanned(&self, path: &Path) -> bool {
        self.scanned.above(path).is_some()
    }

    pub(super) fn is_excluded(&self, path: &Path) -> bool {
        self.exclude.matches(path) || self.config.exclude.matches(path)
    }

    /// Whether `path`, or a folder between it and the PATH that holds it, is excluded. A PATH itself is not, unless that is forced.
    pub(super) fn is_left_out(&self, path: &Path) -> bool {
        let is_named = |path: &Path| !self.options.force_exclude && self.scanned.is_given(path);
        let has_patterns = !(self.exclude.is_empty() && self.config.exclude.is_empty());
        has_patterns && path.ancestors().take_while(|above| !is_named(above)).any(|above| self.is_excluded(above))
    }

    pub(crate) fn finish<'a>(&'a self, policy: &'a Policy) -> Finish<'a> {
        Finish { policy, baseline: &self.baseline, capped: self.options.baseline != BaselineUse::Write }
    }

    fn open_baseline(&mut self, root: &Path) -> Result<(), Error> {
        let by_flag = self.options.baseline_file.as_ref().map(|path| normalize(&self.cwd.join(path)));
        let named = by_flag.clone().or(self.config.baseline.as_deref().map(normalize));
        if let Some(file) = &named {
            self.baseline_file = file.clone();
        }
        let file = &self.baseline_file;
        let unusable = |source, advice| Error::Baseline { shown: relative(file, &self.cwd), source, advice };
        if by_flag.is_none() && (!file.starts_with(root) || is_git_data(&*self.files, file, root)) {
            return Err(unusable(BaselineError::Misplaced, ""));
        }
        crate::disk::refuse_planted_link(file, root).map_err(|error| unusable(error.into(), ""))?;
        let read = |advice| Baseline::read(&*self.files, file, root).map_err(|error| unusable(error, advice));
        let is_absent = || by_flag.is_none() && is_left_out_of_commit(&*self.files, &self.options, &self.cwd, file);
        let kind = self.files.kind(file).ok();
        match self.options.baseline {
            BaselineUse::Apply if kind.is_some() && is_absent() => {}
            BaselineUse::Apply if kind.is_some() || named.is_some() => self.baseline = read("")?,
            BaselineUse::Write if kind == Some(Kind::File) => {
                if matches!(self.files.read(file, 0), Ok(Contents::TooLarge(_))) {
                    self.old_baseline = Some(read("; delete it to start afresh")?);
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// Whether a hook must take a config or a baseline to be absent, since the commit will not have it.
fn is_left_out_of_commit(files: &dyn FileSystem, options: &Options, cwd: &Path, file: &Path) -> bool {
    let is_given = || options.paths.iter().any(|path| normalize(&cwd.join(path)) == file);
    let is_untracked = |root| git::is_untracked(root, file);
    matches!(options.selection, Selection::Commit { .. })
        && !is_given()
        && files.repository_root(file).is_some_and(is_untracked)
}

/// Whether `file`, which need not exist, lies in a `.git` folder below `root`, perhaps through a link.
fn is_git_data(files: &dyn FileSystem, file: &Path, root: &Path) -> bool {
    let has_git = |path: &Path| {
        let is_git =
            |part: &std::ffi::OsStr| part.to_string_lossy().trim_end_matches(['.', ' ']).eq_ignore_ascii_case(".git");
        path.strip_prefix(root).unwrap_or(path).iter().any(is_git)
    };
    has_git(file)
        || file.ancestors().find_map(|above| files.canonicalize(above).ok()).is_some_and(|real| has_git(&real))
}

/// Where `path` leads, if a link on the way takes it out of the repository that holds the link.
///
/// A shell turns `skills/*` into such a path without the user's ever naming it.
fn escape(files: &dyn FileSystem, path: &Path, cwd: &Path) -> Option<PathBuf> {
    let real = files.canonicalize(path).ok()?;
    if real == path {
        return None;
    }
    let leads_out = |link: &Path| {
        let folder = files.canonicalize(link.parent()?).ok()?;
        let home = files.repository_root(&folder).or(Some(cwd).filter(|cwd| folder.starts_with(cwd)))?;
        Some(files.kind(&folder.join(link.file_name()?)).ok()? == Kind::Link && !real.starts_with(home))
    };
    path.ancestors().any(|link| leads_out(link) == Some(true)).then_some(real)
}

/// One run has one config, so a PATH's own is passed over when another PATH lies outside its folder.
fn unused_config(files: &dyn FileSystem, paths: &[PathBuf], common: &Path, cwd: &Path) -> Option<String> {
    if paths.len() < 2 {
        return None;
    }
    let nearer = |path: &PathBuf| {
        let path = normalize(path);
        let below_common = path.ancestors().take_while(|&folder| folder != common && folder.starts_with(common));
        below_common.map(|folder| folder.join(config::FILE_NAME)).find(|file| files.kind(file).is_ok())
    };
    let file = relative(&paths.iter().find_map(nearer)?, cwd);
    Some(format!("{file} is not used, since it is not above every PATH; pass --config to use it"))
}

/// The deepest real folder that holds every path that exists.
fn common_folder(files: &dyn FileSystem, paths: &[PathBuf], cwd: &Path) -> PathBuf {
    let folder_of = |path: &PathBuf| match files.resolve(path) {
        Ok((real, Kind::Folder)) => Some(real),
        _ => files.canonicalize(path.parent()?).ok(),
    };
    let shared = |a: PathBuf, b: PathBuf| a.ancestors().find(|above| b.starts_with(above)).unwrap_or(cwd).to_owned();
    paths.iter().filter_map(folder_of).reduce(shared).unwrap_or_else(|| cwd.to_owned())
}
