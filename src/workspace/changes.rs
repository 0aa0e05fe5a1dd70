//! Narrows a run to what a change brings about, by comparing two snapshots.
//!
//! A skill with a changed file keeps all its findings. Elsewhere a finding is kept if the base does not have it.
//! So when `docs/a.md` is deleted, a skill that links to it is reported, though none of its own files changed,
//! and nothing here has to know what a link is.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, OnceLock};

use super::unit::Unit;
use super::{Analysis, Error, Scope, Selection, Workspace};
use crate::config;
use crate::discover::{Entry, Failure, Location, SKILL_FILE, is_skill_file};
use crate::fs::FileSystem;
use crate::fs::git::{self, Base, Diff, Index};
use crate::parse::MAX_FILE_BYTES;
use crate::report::{ChangeRank, Finding};
use crate::rules::Since;
use crate::text::paths::normalize;
use crate::text::words::{count, quoted};

/// Git is asked for the changed lines of at most this many files. In the others, every line ranks alike.
const MAX_RANKED_FILES: usize = 200;

pub(crate) struct Changes {
    root: PathBuf,
    /// `None` before the first commit.
    base: Option<String>,
    diff: Diff,
    /// The changes that this run answers for. A hook may be given only some.
    ours: FileSet,
    /// The files as the change leaves them.
    head: Arc<dyn FileSystem>,
    base_files: OnceLock<Arc<dyn FileSystem>>,
}

struct FileSet {
    files: HashSet<PathBuf>,
    /// Every folder above one of them.
    folders: HashSet<PathBuf>,
}

impl FileSet {
    fn new(files: impl IntoIterator<Item = PathBuf>) -> Self {
        let files: HashSet<_> = files.into_iter().collect();
        let folders: HashSet<_> = files.iter().flat_map(|file| file.ancestors().skip(1)).collect();
        Self { folders: folders.into_iter().map(Path::to_owned).collect(), files }
    }

    /// Whether `path` is among them, or lies behind a link or in a submodule that is.
    fn holds(&self, path: &Path) -> bool {
        path.ancestors().any(|part| self.files.contains(part))
    }

    fn holds_file_of(&self, location: &Location) -> bool {
        self.holds(&location.file) || location.places.iter().any(|place| self.holds(&place.path))
    }

    fn touches(&self, location: &Location) -> bool {
        // The folder of a skill at the root is the whole repository.
        let has_folder =
            matches!(location.entry, Entry::Skill | Entry::Dangling | Entry::Special) && !location.is_repository_root();
        has_folder && self.folders.contains(location.folder()) || self.holds_file_of(location)
    }
}

impl Changes {
    pub(super) fn is_empty(&self) -> bool {
        self.diff.changed.is_empty() && self.diff.unwatched.is_empty() && self.ours.files.is_empty()
    }

    pub(super) fn files(&self) -> impl Iterator<Item = &Path> {
        self.ours.files.iter().map(PathBuf::as_path)
    }

    /// Whether some file in its folder has changed, even if that folder is the whole repository.
    pub(super) fn may_affect(&self, location: &Location) -> bool {
        self.ours.touches(location) || location.is_repository_root()
    }

    /// The files at the base.
    pub(crate) fn base_files(&self) -> Result<Arc<dyn FileSystem>, git::Error> {
        if let Some(files) = self.base_files.get() {
            return Ok(files.clone());
        }
        let base = self.base.as_ref().ok_or(git::Error::Unborn)?;
        let differing = self.diff.changed.iter().chain(&self.diff.unwatched).chain(&self.ours.files).cloned().collect();
        let files = git::commit_files(&self.root, base, &differing, &self.diff.left_out)?;
        Ok(self.base_files.get_or_init(|| Arc::new(files)).clone())
    }
}

impl Workspace {
    pub(super) fn changes(&self, notices: &mut Vec<String>) -> Result<Option<Changes>, Error> {
        match &self.options.selection {
            Selection::All | Selection::File(_) => Ok(None),
            Selection::ChangedSince(reference) => self.changes_since(reference, notices).map(Some),
            Selection::Commit { range } => self.changes_of_commit(range.as_ref()).map(Some),
            Selection::RankedSince(reference) => {
                let changes = self.changes_since(reference, notices);
                Ok(changes.inspect_err(|why| notices.push(format!("annotations are not ranked by change: {why}"))).ok())
            }
        }
    }

    fn repository(&self) -> Result<&Path, Error> {
        self.files.repository_root(&self.folder).ok_or(Error::NotInGit)
    }

    /// From where `reference` and `HEAD` part, to the working tree.
    pub(crate) fn changes_since(&self, reference: &str, notices: &mut Vec<String>) -> Result<Changes, Error> {
        let root = self.repository()?;
        let Base { commit, is_merge_base } = Base::find(root, reference, "HEAD")?;
        if !is_merge_base {
            notices.push(format!(
                "this shallow clone does not show where {} and HEAD part, so what changed only there counts as \
                 changed too; fetch more history to tell them apart",
                quoted(reference)
            ));
        }
        let diff = Diff::working(root, &commit)?;
        if !diff.not_checked_out.is_empty() {
            let files = count(diff.not_checked_out.len(), "changed file");
            notices.push(format!("the sparse checkout leaves out {files}, which could not be checked"));
        }
        let ours = FileSet::new(diff.changed.iter().cloned());
        Ok(Changes {
            root: root.to_owned(),
            base: Some(commit),
            diff,
            ours,
            head: self.files.clone(),
            base_files: OnceLock::new(),
        })
    }

    /// The files that pre-commit passes, and the deletions, which it does not. An untracked file is absent.
    fn changes_of_commit(&self, range: Option<&(String, String)>) -> Result<Changes, Error> {
        let root = self.repository()?;
        let compare = || -> Result<_, git::Error> {
            let base = match range {
                Some((from, to)) => Base::find(root, from, to)?.commit,
                None => "HEAD".to_owned(),
            };
            Ok((Diff::staged(root, &base)?, base))
        };
        let (index, compared) = rayon::join(|| Index::read(root), compare);
        let index = index?;
        let (diff, base) = match compared {
            Ok((diff, base)) => (diff, Some(base)),
            Err(_) if matches!(Base::find(root, "HEAD", "HEAD"), Err(git::Error::Unborn)) => (Diff::default(), None),
            Err(error) => return Err(error.into()),
        };
        let given: Vec<_> = self.options.paths.iter().map(|path| normalize(&self.cwd.join(path))).collect();
        let head = Arc::new(git::staged_files(&index, &given));
        let ours = FileSet::new(given.into_iter().chain(diff.deleted.iter().cloned()));
        Ok(Changes { root: root.to_owned(), base, diff, ours, head, base_files: OnceLock::new() })
    }

    pub(super) fn analyse_changes(&self, changes: &Changes, progress: &AtomicUsize) -> Analysis {
        let is_hook = matches!(self.options.selection, Selection::Commit { .. });
        let narrows = !matches!(self.options.selection, Selection::RankedSince(_)) && !self.settings_changed(changes);
        let ours = &changes.ours;
        let found = self.discover(changes.head.clone());
        let only_touched = is_hook && narrows && stays_within_skills(changes, &found.locations);
        let may_fix = |location: &Location, file: &Path| {
            if is_hook {
                ours.holds(file) || *file == *location.file && ours.holds_file_of(location)
            } else {
                !narrows || ours.touches(location)
            }
        };
        let text_at_base = |file: &Path| match ours.holds(file) {
            true => changes.base_files().ok()?.read_text(file, MAX_FILE_BYTES >> 20).ok(),
            false => self.files.read_text(file, MAX_FILE_BYTES >> 20).ok(),
        };
        let since = Since { changed: &ours.files, text_at_base: &text_at_base };
        let focus = only_touched.then(|| folders_above_touched(changes, &found.locations));
        let scope = Scope {
            focus: focus.as_ref(),
            is_linted: &|location| !only_touched || ours.touches(location) || location.is_repository_root(),
            is_changed: &|location| ours.touches(location),
            may_fix: &may_fix,
            since: matches!(self.options.selection, Selection::ChangedSince(_)).then_some(&since),
            ..Scope::everything(progress)
        };
        let mut analysis = self.analyse_found(found, &scope);
        rank(changes, &mut analysis, !is_hook);
        if narrows {
            self.keep_what_is_new(changes, focus.as_ref(), &mut analysis);
        }
        for file in changes
            .diff
            .not_checked_out
            .iter()
            .filter(|file| !matches!(self.options.selection, Selection::RankedSince(_)) && is_skill_file(file))
        {
            if self.is_scanned(file) && !file.ancestors().any(|above| self.is_excluded(above)) {
                let why = "it has changed, and the sparse checkout leaves it out; add it, or exclude it";
                analysis.failures.push(Failure::new(file, why));
            }
        }
        // Deleting the last skill is a pass.
        analysis.may_be_empty = is_hook || narrows && ours.files.iter().any(|file| file.ends_with(SKILL_FILE));
        analysis
    }

    /// Whether another config or baseline applied at the base, so that any finding may be new.
    fn settings_changed(&self, changes: &Changes) -> bool {
        let nearer_configs = self.folder.ancestors().map(|folder| folder.join(config::FILE_NAME));
        let mut settings: Vec<_> = nearer_configs.take_while(|file| Some(file) != self.config.path.as_ref()).collect();
        settings.retain(|_| self.options.config.is_none());
        settings.extend(self.config.path.iter().chain([&self.baseline_file]).cloned());
        let is_linked = |file: &PathBuf| self.files.canonicalize(file).is_ok_and(|real| real != *file);
        settings.retain(|file| changes.ours.holds(file) || is_linked(file));
        if settings.is_empty() {
            return false;
        }
        let Ok(base) = changes.base_files() else { return true };
        let text =
            |files: &dyn FileSystem, file| files.read_text(file, 128).ok().map(|text| text.replace("\r\n", "\n"));
        settings.iter().any(|file| text(&*base, file) != text(&*self.files, file))
    }

    fn keep_what_is_new(&self, changes: &Changes, focus: Option<&HashSet<PathBuf>>, analysis: &mut Analysis) {
        // What a hook is not given, pre-commit has excluded or passes to another batch.
        let not_ours = FileSet::new(changes.diff.changed.difference(&changes.ours.files).cloned());
        let is_in_doubt = |finding: &Finding| finding.change_rank == ChangeRank::Unchanged;
        let mut in_doubt = HashSet::new();
        for unit in analysis.all_units_mut() {
            if not_ours.touches(&unit.location) {
                unit.findings.retain(|finding| !is_in_doubt(finding));
            }
            if unit.findings.iter().any(is_in_doubt) {
                in_doubt.insert(unit.location.file.clone());
            }
        }
        let old = match changes.base {
            Some(_) if !in_doubt.is_empty() && !changes.is_empty() => {
                Some(self.analyse_base(changes, focus, &in_doubt))
            }
            _ => None,
        };
        let old_findings = old.iter().flatten().flat_map(Analysis::all_units);
        let known: HashSet<_> = old_findings.flat_map(|unit| &unit.findings).map(Finding::identity).collect();
        let mut reported = HashSet::new();
        for unit in analysis.all_units_mut() {
            unit.findings
                .retain(|finding| !is_in_doubt(finding) || old.is_some() && !known.contains(&finding.identity()));
            for finding in &mut unit.findings {
                finding.change_rank = finding.change_rank.min(ChangeRank::ChangedSkill);
                reported.insert(unit.location.file.clone());
            }
        }
        for unit in analysis.all_units_mut() {
            unit.left_out = !unit.changed && !reported.contains(&unit.location.file);
        }
        if let Some(Err(why)) = &old {
            analysis.tree.notice(format!("the base could not be read ({why}), so old findings are reported too"));
        }
    }

    fn analyse_base(
        &self,
        changes: &Changes,
        focus: Option<&HashSet<PathBuf>>,
        in_doubt: &HashSet<Arc<Path>>,
    ) -> Result<Analysis, git::Error> {
        let scope = Scope {
            is_linted: &|location| in_doubt.contains(&location.file),
            focus,
            is_changed: &|_| false,
            may_fix: &|_, _| false,
            is_reported: false,
            since: None,
            progress: &AtomicUsize::new(0),
        };
        Ok(self.analyse(changes.base_files()?, &scope))
    }
}

/// Whether a commit only edits or adds files in skills' own folders. The other skills then need only their summaries.
fn stays_within_skills(changes: &Changes, skills: &[Location]) -> bool {
    let touched = skills.iter().filter(|skill| changes.ours.touches(skill) && !skill.is_repository_root());
    let folders: HashSet<_> = touched.map(Location::folder).collect();
    let holds_others = |skill: &Location| skill.outer_skill.as_deref().is_some_and(|outer| folders.contains(outer));
    changes.diff.deleted.is_empty()
        && changes.ours.files.iter().all(|file| file.ancestors().any(|above| folders.contains(above)))
        && !skills.iter().any(holds_others)
}

fn folders_above_touched(changes: &Changes, locations: &[Location]) -> HashSet<PathBuf> {
    let touched = locations.iter().filter(|location| changes.ours.touches(location));
    let paths = touched.flat_map(|location| location.places.iter().map(|place| &place.path).chain([&location.file]));
    paths.flat_map(|path| path.ancestors().skip(1)).map(Path::to_owned).collect()
}

fn rank(changes: &Changes, analysis: &mut Analysis, by_line: bool) {
    let mut units: Vec<&mut Unit> = analysis.all_units_mut().collect();
    let mut files: Vec<_> = units.iter().flat_map(|unit| &unit.findings).map(|finding| &*finding.file).collect();
    files.dedup();
    files.retain(|file| by_line && changes.ours.files.contains(*file));
    files.truncate(MAX_RANKED_FILES);
    let lines = match &changes.base {
        Some(base) if !files.is_empty() => git::changed_lines(&changes.root, base, &files).unwrap_or_default(),
        _ => Default::default(),
    };
    for unit in &mut units {
        for finding in &mut unit.findings {
            let in_changed_file = changes.ours.holds(&finding.file);
            let on_changed_line = match lines.get(&*finding.file) {
                Some(hunks) => hunks.iter().any(|hunk| hunk.contains(&finding.region.start.line)),
                None => in_changed_file,
            };
            if on_changed_line {
                finding.change_rank = ChangeRank::ChangedLine;
            } else if unit.changed || in_changed_file {
                finding.change_rank = ChangeRank::ChangedSkill;
            }
        }
    }
}
