//! One session for each repository that has had a file open, and what each has yet to take in.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::config;
use crate::fs::{FileSystem, Overlay};
use crate::repository::SKILL_FILE;
use crate::workspace::{Error, Options, Session, Workspace};

pub(super) struct Projects {
    files: Arc<Overlay>,
    options: Options,
    /// The editor's workspace folders.
    pub folders: Vec<PathBuf>,
    by_root: BTreeMap<PathBuf, Project>,
    has_dropped_one: bool,
}

#[derive(Default)]
pub(super) struct Project {
    /// With the last settings that could be read.
    pub session: Option<Session>,
    pub error: Option<Error>,
    needs_snapshot: bool,
    edited: BTreeSet<PathBuf>,
}

impl Projects {
    pub(super) fn new(files: Arc<Overlay>, options: Options) -> Self {
        Self { files, options, folders: Vec::new(), by_root: BTreeMap::new(), has_dropped_one: false }
    }

    /// Where `skillcomb` would be run for this file: at the nearest config, repository or workspace folder.
    fn root_for(&self, file: &Path) -> Option<PathBuf> {
        let has = |folder: &Path, name: &str| self.files.kind(&folder.join(name)).is_ok();
        let is_root = |folder: &&Path| {
            self.folders.iter().any(|known| known == folder) || has(folder, ".git") || has(folder, config::FILE_NAME)
        };
        let above = file.ancestors().skip(1);
        above.clone().find(is_root).or_else(|| above.clone().find(|folder| has(folder, SKILL_FILE))).map(Path::to_owned)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&Path, &Project)> {
        self.by_root.iter().map(|(root, project)| (root.as_path(), project))
    }

    /// The innermost project that holds `file`, which speaks for it.
    pub(super) fn root_of<'a>(&self, file: &'a Path) -> Option<&'a Path> {
        file.ancestors().find(|folder| self.by_root.contains_key(*folder))
    }

    pub(super) fn session(&self, file: &Path) -> Option<&Session> {
        self.by_root.get(self.root_of(file)?)?.session.as_ref()
    }

    pub(super) fn session_of(&mut self, file: &Path) -> Option<&mut Session> {
        let root = self.root_of(file)?;
        self.by_root.get_mut(root)?.session.as_mut()
    }

    /// Not every editor reports changes on disk, so opening a file looks again.
    pub(super) fn opened(&mut self, file: &Path) {
        if let Some(root) = self.root_for(file) {
            self.by_root.entry(root).or_default().needs_snapshot = true;
        }
    }

    pub(super) fn edited(&mut self, file: &Path) {
        for (root, project) in &mut self.by_root {
            let is_setting = project.session.as_ref().is_some_and(|session| session.is_setting(file));
            if is_setting || file.ends_with(config::FILE_NAME) || file.ends_with(".gitignore") {
                project.needs_snapshot = true;
            } else if file.starts_with(root) {
                project.edited.insert(file.to_owned());
            }
        }
    }

    pub(super) fn changed_on_disk(&mut self, file: &Path) {
        if file.iter().any(|part| part == ".git") {
            return;
        }
        for (root, project) in &mut self.by_root {
            let matters = match &project.session {
                Some(session) if project.error.is_none() && !file.ends_with(config::FILE_NAME) => {
                    // A build writes thousands of ignored files.
                    session.is_setting(file)
                        || file.starts_with(root) && (session.checks(file) || session.tree().is_in_clone(file))
                }
                _ => true,
            };
            project.needs_snapshot |= matters;
        }
    }

    pub(super) fn change_folders(&mut self, added: Vec<PathBuf>, removed: &[PathBuf]) {
        self.folders.retain(|folder| !removed.contains(folder));
        self.folders.extend(added);
        self.by_root.retain(|root, _| !removed.contains(root));
        self.has_dropped_one = true;
    }

    /// Returns whether files other than the edited ones may have other findings now.
    pub(super) fn apply_changes(&mut self) -> bool {
        let mut others_changed = std::mem::take(&mut self.has_dropped_one);
        for (root, project) in &mut self.by_root {
            let edited = std::mem::take(&mut project.edited);
            if std::mem::take(&mut project.needs_snapshot) {
                project.reopen(self.files.clone(), root, &self.options);
                others_changed = true;
            } else if let Some(session) = &mut project.session {
                for file in edited {
                    others_changed |= session.edited(&file);
                }
            }
        }
        others_changed
    }

    pub(super) fn is_behind(&self) -> bool {
        self.by_root.values().any(|project| project.session.as_ref().is_some_and(Session::is_behind))
    }

    pub(super) fn catch_up(&mut self) {
        for project in self.by_root.values_mut() {
            if let Some(session) = &mut project.session {
                session.catch_up();
            }
        }
    }
}

impl Project {
    fn reopen(&mut self, files: Arc<Overlay>, root: &Path, options: &Options) {
        match Workspace::open(files, root, options.clone()) {
            Ok(workspace) => (self.session, self.error) = (Some(Session::new(workspace)), None),
            Err(error) => {
                self.error = Some(error);
                if let Some(session) = &mut self.session {
                    session.renew();
                }
            }
        }
    }
}
