//! Proves fixes on the whole repository: each one's finding is gone, and no route of any agent, selected or not, loses anything.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};

use super::deliveries::{Deliveries, Lost};
use super::edits::{Applied, apply, compatible};
use crate::fs::{Content, FileChange, FileSystem, Overlay};
use crate::repository::{Entry, Location, SKILL_FILE};
use crate::routes::Installs;
use crate::rules::Check;
use crate::skill::OPENAI_YAML;
use crate::text::Span;
use crate::workspace::analysis::{Analysis, Scope};
use crate::workspace::settings::Workspace;
use crate::workspace::unit::Candidate;

/// Each trial resolves the routes again. Nearly always the first is the only one.
const MAX_TRIALS: usize = 24;

pub(super) struct Proof<'a> {
    workspace: &'a Workspace,
    analysis: &'a Analysis,
    files: &'a Arc<dyn FileSystem>,
    /// The folders and files that some candidate changes something in.
    touched: HashSet<&'a Path>,
    /// Worked out for the first trial.
    before: OnceLock<(Deliveries, Installs)>,
    trials: usize,
    /// Each candidate's file that a fix was refused for, with something that the fix would lose.
    pub harmful: BTreeSet<(Arc<Path>, Lost)>,
}

/// What is wrong with a set of fixes.
struct Objections<'c> {
    still_fail: Vec<&'c Candidate>,
    lost: Vec<Lost>,
}

impl<'a> Proof<'a> {
    /// `analysis` is that of `files`.
    pub(super) fn new(
        workspace: &'a Workspace,
        analysis: &'a Analysis,
        files: &'a Arc<dyn FileSystem>,
        candidates: &[&'a Candidate],
    ) -> Self {
        let changed = candidates
            .iter()
            .flat_map(|candidate| candidate.fix.files.iter().map(|change| &change.file).chain([&candidate.file]));
        let touched = changed.flat_map(|file| file.ancestors()).collect();
        Self { workspace, analysis, files, touched, before: OnceLock::new(), trials: 0, harmful: BTreeSet::new() }
    }

    /// Analyses the files with `changes` laid over them. Only the skills whose files are `linted` are, and only
    /// the project rules with these ids run.
    fn analyse(
        &self,
        changes: &[&FileChange],
        linted: &HashSet<&Path>,
        rules: &[&'static str],
        installs: Option<&Installs>,
    ) -> Analysis {
        let files = Arc::new(Overlay::with_changes(self.files.clone(), changes.iter().copied()));
        let edited: HashSet<_> = changes.iter().map(|change| &*change.file).collect();
        let repository = match changes.iter().all(|change| change.as_text_edit().is_some()) {
            true => self.analysis.repository.with_edited_text(files, |file| edited.contains(file)),
            false => self.workspace.walk_tree(self.analysis.tree().with_changed_files(files, &Vec::from_iter(edited))),
        };
        let is_touched =
            |location: &Location| self.touched.contains(location.folder()) || self.touched.contains(&*location.file);
        let is_linted = |location: &Location| linted.contains(&*location.file);
        let scope = Scope {
            is_linted: &is_linted,
            earlier: Some((self.analysis, &is_touched)),
            has_every_route: true,
            only_diagnoses: Some(rules),
            installs,
            ..Scope::statuses()
        };
        self.workspace.analyse(repository, &scope)
    }

    /// Whether it only edits a SKILL.md, or writes the `agents/openai.yaml` of a skill that is not itself a plugin.
    fn is_unseen_by_installers(&self, change: &FileChange) -> bool {
        let (repository, installs) = (&self.analysis.repository, &self.analysis.routes.installs);
        let is_skill = |file: &Path| file.ends_with(SKILL_FILE) && repository.position(file).is_some();
        let is_plain_skill = |folder: &Path| {
            is_skill(&folder.join(SKILL_FILE))
                && !repository.tree.has_manifest(folder)
                && !installs.may_be_plugin(folder)
        };
        change.as_text_edit().is_some() && is_skill(&change.file)
            || change.file.ends_with(OPENAI_YAML)
                && matches!(change.new, Content::File { .. })
                && change.file.ancestors().nth(2).is_some_and(is_plain_skill)
    }

    /// `None` if the trials are used up.
    fn try_together<'c>(&mut self, candidates: &[&'c Candidate]) -> Option<Objections<'c>> {
        self.trials += 1;
        if self.trials > MAX_TRIALS {
            return None;
        }
        let Applied { changes, patches } = apply(&**self.files, candidates);
        let is_of_file_rule = |candidate: &Candidate| {
            !candidate.fix.files.is_empty()
                && candidate.shown_with.is_some_and(|(rule, ..)| !matches!(rule.check, Check::Project(_)))
        };
        let linted = candidates
            .iter()
            .filter(|candidate| is_of_file_rule(candidate))
            .map(|candidate| &*candidate.file)
            .collect();
        let rules = candidates.iter().filter_map(|candidate| Some(candidate.shown_with?.0));
        let rules: BTreeSet<_> = rules.filter(|it| matches!(it.check, Check::Project(_))).map(|it| it.id).collect();
        let (before, installs) = self.before.get_or_init(|| {
            let unchanged = self.analyse(&[], &HashSet::default(), &[], Some(&self.analysis.routes.installs));
            (Deliveries::of(&unchanged), unchanged.routes.installs)
        });
        let keeps_routes = rules.is_empty() && changes.values().all(|change| self.is_unseen_by_installers(change));
        let (all, rules) = (Vec::from_iter(changes.values()), Vec::from_iter(rules));
        let after = self.analyse(&all, &linted, &rules, keeps_routes.then_some(installs));

        let original = |file: &Path, span: Span| patches.get(file).map_or(span, |patched| patched.original(span));
        let diagnosed: HashSet<_> =
            after.diagnosed.iter().map(|(file, rule, span)| (&**file, *rule, original(file, *span).start)).collect();
        let found: HashSet<_> = after
            .units
            .iter()
            .flat_map(|unit| &unit.findings)
            .map(|finding| (&*finding.file, finding.fingerprint))
            .collect();
        let still_fails = |candidate: &&Candidate| {
            candidate.shown_with.is_some_and(|(rule, span, fingerprint)| {
                diagnosed.contains(&(&*candidate.file, rule.id, span.start))
                    || is_of_file_rule(candidate) && found.contains(&(&*candidate.file, fingerprint))
            })
        };
        // The author has taken a left-over copy away already, by removing its source.
        let is_left_over = |file: &Path| {
            changes.get(file).is_some_and(|change| change.new == Content::Absent)
                && self.workspace.config.source_of(file).is_some()
        };
        let mut lost = before.lost_in(&Deliveries::of(&after));
        lost.retain(|lost| !is_left_over(&lost.file));
        Some(Objections { still_fail: candidates.iter().copied().filter(still_fails).collect(), lost })
    }

    /// As many of the compatible `candidates` as hold up together. All are tried at once first, since one can need another.
    pub(super) fn accept<'c>(&mut self, mut candidates: Vec<&'c Candidate>) -> Vec<&'c Candidate> {
        let mut suspects = Vec::new();
        while !candidates.is_empty() {
            let Some(Objections { still_fail, lost }) = self.try_together(&candidates) else { return Vec::new() };
            let failing: HashSet<_> = still_fail.into_iter().map(std::ptr::from_ref).collect();
            if !failing.is_empty() {
                candidates.retain(|&candidate| !failing.contains(&std::ptr::from_ref(candidate)));
            } else if lost.is_empty() {
                break;
            } else {
                suspects.extend(self.take_suspects(&mut candidates, &lost));
            }
        }
        // The suspects are tried in ever smaller groups, on top of those that hold.
        let mut groups = Vec::from_iter((!suspects.is_empty()).then_some(&suspects[..]));
        while let Some(group) = groups.pop() {
            let Some(Objections { still_fail, lost }) = self.try_together(&[&candidates[..], group].concat()) else {
                break;
            };
            match (group, lost.into_iter().next()) {
                (_, None) if still_fail.is_empty() => candidates.extend(group),
                ([only], lost) => {
                    self.harmful.extend(lost.filter(|_| only.may_apply).map(|lost| (only.file.clone(), lost)))
                }
                _ => groups.extend([&group[group.len() / 2..], &group[..group.len() / 2]]),
            }
        }
        candidates
    }

    /// Takes out the candidates nearest to each loss: those of its own skill, or else of its plugin or marketplace.
    fn take_suspects<'c>(&self, candidates: &mut Vec<&'c Candidate>, lost: &[Lost]) -> Vec<&'c Candidate> {
        let folder_of = |candidate: &Candidate| -> Arc<Path> {
            let location = self.analysis.tree().locate(&candidate.file, Entry::Other);
            let plugin =
                location.places[0].plugin.clone().filter(|_| candidate.file.extension().is_some_and(|it| it == "json"));
            plugin.unwrap_or_else(|| location.folder().into())
        };
        let mut is_suspect: HashMap<_, _> = candidates.iter().map(|candidate| (folder_of(candidate), false)).collect();
        for loss in lost {
            if let Some(folder) = loss.file.ancestors().find(|&folder| is_suspect.contains_key(folder)) {
                is_suspect.insert(folder.into(), true);
            }
        }
        let is_anybodys = !is_suspect.values().any(|&is_suspect| is_suspect);
        candidates.extract_if(.., |candidate| is_anybodys || is_suspect[&folder_of(candidate)]).collect()
    }
}

/// Takes from the findings each fix that does not hold up on the whole repository. `analysis` is that of `files`.
pub(in crate::workspace) fn drop_unproven_fixes(
    workspace: &Workspace,
    analysis: &mut Analysis,
    files: &Arc<dyn FileSystem>,
) {
    let shown: HashSet<_> = analysis
        .all_units()
        .flat_map(|unit| &unit.findings)
        .filter(|it| it.fixable.is_some())
        .map(|it| &it.file)
        .collect();
    let is_shown = |candidate: &&Candidate| candidate.shown_with.is_some() && shown.contains(&candidate.file);
    let candidates: Vec<_> = analysis.all_units().flat_map(|unit| &unit.candidates).filter(is_shown).collect();
    if candidates.is_empty() || workspace.options.hides_fixes {
        return;
    }
    let identity = |candidate: &Candidate| Some((candidate.file.clone(), candidate.shown_with?.2));
    let mut unproven: HashSet<_> = candidates.iter().filter_map(|candidate| identity(candidate)).collect();
    let mut proof = Proof::new(workspace, analysis, files, &candidates);
    // A safe fix must hold without the guesses. A guess is applied after the safe ones, so it is tried with them.
    let (safe, guesses): (Vec<_>, Vec<_>) = candidates.iter().partition(|candidate| candidate.fix.safe);
    let mut proven = proof.accept(compatible(&safe).0);
    if !guesses.is_empty() {
        let with_guesses = proof.accept(compatible(&[&proven[..], &guesses].concat()).0);
        proven.extend(with_guesses);
    }
    for identity in proven.into_iter().filter_map(identity) {
        unproven.remove(&identity);
    }
    for finding in analysis.all_units_mut().flat_map(|unit| &mut unit.findings) {
        if finding.fixable.is_some() && unproven.contains(&(finding.file.clone(), finding.fingerprint)) {
            (finding.fixable, finding.suggestion) = (None, None);
        }
    }
}
