//! Narrows a run to what a change brings about, by comparing two snapshots.
//!
//! A skill with a changed file keeps all its findings. Elsewhere a finding is kept if the base does not have it.
//! So when `docs/a.md` is deleted, a skill that links to it is reported, though none of its own files changed,
//! and nothing here has to know what a link is.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;

use super::analysis::{Analysis, Scope};
use super::changes::{Changes, FileSet};
use super::options::Selection;
use super::settings::Workspace;
use super::unit::Unit;
use crate::config;
use crate::fs::{FileChange, FileSystem, Kind, Overlay, git};
use crate::installers::assumed_name;
use crate::report::{ChangeRank, Finding};
use crate::repository::{Location, Repository, SKILL_FILE};
use crate::routes::Installs;
use crate::rules::FOLLOWING_A_SOURCE;
use crate::skill::FileKind;

/// Git is asked for the changed lines of at most this many files. In the others, every line ranks alike.
const MAX_RANKED_FILES: usize = 200;

impl Workspace {
    /// `files` are those that the change leaves, perhaps with fixes laid over them.
    pub(super) fn analyse_changes(
        &self,
        changes: &Changes,
        files: &Arc<dyn FileSystem>,
        whole: &Scope<'_>,
    ) -> Analysis {
        let is_hook = matches!(self.options.selection, Selection::Commit { .. });
        let narrows = !matches!(self.options.selection, Selection::RankedSince(_)) && !self.settings_changed(changes);
        let (ours, repository) = (&changes.ours, self.walk(files.clone()));
        let mut only_touched = narrows && only_edits_pages(changes, &repository.locations);
        let may_fix = |location: &Location, file: &Path| match is_hook {
            true => {
                ours.holds(file)
                    || ours.holds_file_of(location) && (*file == *location.file || changes.head.kind(file).is_err())
            }
            false => !narrows || ours.touches(location),
        };
        let analyse = |repository, only_touched: bool| {
            let scope = Scope {
                is_linted: &|location| !only_touched || changes.may_affect(location),
                is_changed: &|location| ours.touches(location),
                reads_all: !(only_touched && is_hook),
                searches_shipped_files: !only_touched,
                may_fix: whole.may_fix.and(Some(&may_fix)),
                since: (!is_hook).then_some(changes),
                ..*whole
            };
            self.analyse(repository, &scope)
        };
        let mut analysis = analyse(repository, only_touched);
        if only_touched && reaches_past_skills(&analysis) {
            only_touched = false;
            analysis = analyse(analysis.repository, only_touched);
        }
        rank(changes, &mut analysis, !is_hook);
        if narrows {
            let has_no_fixes = Arc::ptr_eq(files, &changes.head);
            let analyse_base = |head: &Analysis, in_doubt: &HashSet<Arc<Path>>| {
                let (repository, installs) =
                    match (only_touched && has_no_fixes).then(|| changes.undo_edits()).flatten() {
                        Some(undone) if undone.is_empty() => return Ok(None),
                        Some(undone) => {
                            with_edits_undone(head, Arc::new(Overlay::with_changes(files.clone(), &undone)), &undone)
                        }
                        None => (self.walk(changes.base_files()?), None),
                    };
                Ok(Some(self.analyse_base(changes, repository, installs, only_touched.then_some(head), in_doubt)))
            };
            keep_what_is_new(changes, &mut analysis, analyse_base);
        }
        if whole.may_fix.is_some() {
            allow_fixes_that_follow(&mut analysis);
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

    /// Lints only the files `in_doubt`. If the change only edits pages, `head` lends the summaries of the other skills.
    fn analyse_base(
        &self,
        changes: &Changes,
        repository: Repository,
        installs: Option<&Installs>,
        head: Option<&Analysis>,
        in_doubt: &HashSet<Arc<Path>>,
    ) -> Analysis {
        let is_outdated = |location: &Location| changes.may_affect(location);
        let scope = Scope {
            is_linted: &|location| in_doubt.contains(&location.file),
            is_changed: &|_| false,
            searches_shipped_files: head.is_none(),
            earlier: head.map(|head| (head, &is_outdated as _)),
            installs,
            ..Scope::unreported()
        };
        self.analyse(repository, &scope)
    }
}

/// `analyse_base` is given the files whose findings may be old, and is called only if there are some. It returns
/// `None` if the base turns out to be the same.
fn keep_what_is_new(
    changes: &Changes,
    analysis: &mut Analysis,
    analyse_base: impl FnOnce(&Analysis, &HashSet<Arc<Path>>) -> Result<Option<Analysis>, git::Error>,
) {
    // What a hook is not given, pre-commit has excluded or passes to another batch.
    let not_ours = FileSet::new(changes.diff.changed.difference(&changes.ours.files).cloned());
    let is_in_doubt = |finding: &Finding| finding.change_rank == ChangeRank::Unchanged;
    let mut in_doubt = HashSet::default();
    for unit in analysis.all_units_mut() {
        if not_ours.touches(&unit.location) {
            unit.findings.retain(|finding| !is_in_doubt(finding));
        }
        if unit.findings.iter().any(is_in_doubt) {
            in_doubt.insert(unit.location.file.clone());
        }
    }
    // The base has a shared page only if its skills are read for what they lead to.
    if analysis.documents.iter().any(|unit| unit.kind == FileKind::Reference && in_doubt.contains(&unit.location.file))
    {
        let leading_out = analysis.units.iter().filter(|unit| !unit.reached_outside.is_empty());
        in_doubt.extend(leading_out.map(|unit| unit.location.file.clone()));
    }
    let old = match changes.base {
        Some(_) if !in_doubt.is_empty() && !changes.is_empty() => analyse_base(analysis, &in_doubt).transpose(),
        _ => None,
    };
    let old_findings = old.iter().flatten().flat_map(Analysis::all_units);
    let known: HashSet<_> = old_findings.flat_map(|unit| &unit.findings).flat_map(Finding::costs).collect();
    let mut reported = HashSet::default();
    for unit in analysis.all_units_mut() {
        unit.findings.retain(|finding| {
            !is_in_doubt(finding) || old.is_some() && !finding.costs().all(|cost| known.contains(&cost))
        });
        for finding in &mut unit.findings {
            finding.change_rank = finding.change_rank.min(ChangeRank::ChangedSkill);
            reported.insert(unit.location.file.clone());
        }
    }
    for unit in analysis.all_units_mut() {
        unit.left_out = !unit.changed && !reported.contains(&unit.location.file);
    }
    if let Some(Err(why)) = &old {
        analysis.tree().notice(format!("the base could not be read ({why}), so old findings are reported too"));
    }
}

/// The base, where `files` are those of `head` with the text that some Markdown had before. No installer reads a SKILL.md.
fn with_edits_undone<'h>(
    head: &'h Analysis,
    files: Arc<dyn FileSystem>,
    undone: &[FileChange],
) -> (Repository, Option<&'h Installs>) {
    let installs = &head.routes.installs;
    let keeps_routes =
        undone.iter().all(|change| change.file.ends_with(SKILL_FILE)) && installs.agrees_with(&assumed_name);
    (head.repository.with_edited_text(files, |_| false), keeps_routes.then_some(installs))
}

/// A change to a source leaves its copy, its catalogue or its entry behind. The fix for that may write the unchanged file.
fn allow_fixes_that_follow(analysis: &mut Analysis) {
    for unit in &mut analysis.project {
        let following = unit.findings.iter().filter(|finding| FOLLOWING_A_SOURCE.contains(&finding.rule.id));
        let reported: HashSet<_> = following.map(|finding| finding.fingerprint).collect();
        for candidate in &mut unit.candidates {
            candidate.may_apply |=
                candidate.shown_with.is_some_and(|(.., fingerprint)| reported.contains(&fingerprint));
        }
    }
}

/// Whether a change only edits or adds Markdown in skills' own folders. No file rule can then find anything new in
/// another skill, so the others need only their summaries, for the project rules.
pub(super) fn only_edits_pages(changes: &Changes, skills: &[Location]) -> bool {
    let touched = skills.iter().filter(|skill| changes.ours.touches(skill) && !skill.is_repository_root());
    let folders: HashSet<_> = touched.map(Location::folder).collect();
    let holds_others = |skill: &Location| skill.outer_skill.as_deref().is_some_and(|outer| folders.contains(outer));
    changes.diff.deleted.is_empty()
        && changes.diff.unwatched.is_empty()
        && changes.ours.files.iter().all(|file| {
            file.extension().is_some_and(|it| it == "md")
                && changes.head.kind(file).is_ok_and(|kind| kind == Kind::File)
                && file.ancestors().any(|above| folders.contains(above))
        })
        && !skills.iter().any(holds_others)
}

/// Whether a changed page is a subagent, which other skills may name, or a changed skill leads to a page outside every
/// skill or is a fixture, whose files may still ship with a plugin.
fn reaches_past_skills(analysis: &Analysis) -> bool {
    let shared_pages = analysis.documents.iter().filter(|unit| unit.kind == FileKind::Reference);
    let shared_pages: HashSet<&Path> = shared_pages.map(|unit| &*unit.location.file).collect();
    let mut changed = analysis.units.iter().filter(|unit| unit.changed);
    analysis.documents.iter().any(|unit| unit.changed && unit.is_definition())
        || changed
            .any(|unit| unit.audience.is_fixture || unit.reached_outside.iter().any(|it| shared_pages.contains(&**it)))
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
