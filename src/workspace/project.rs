//! Runs the rules about the whole repository, and finishes what they find in each file.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::unit::{Choice, Unit};
use super::{Scope, Workspace, guarded};
use crate::discover::{Entry, Tree};
use crate::lint::{Fixed, Linter};
use crate::routes::{self, Routes, SkillId, SkillSummary, Way};
use crate::rules::{self, Check, Diagnostic, Project};
use crate::skill::{FileKind, Manifests, Source, Subject};
use crate::targets::{Target, Targets};
use crate::text::Patched;

/// Each trial of a fix runs the project rules again.
const MAX_TRIALS: usize = 32;
/// A manifest's first fault, such as a trailing comma, can hide the next.
const MAX_ROUNDS: usize = 4;

type ByFile = BTreeMap<Arc<Path>, Vec<Diagnostic>>;

/// Each skill that a user of each route gets.
type Delivered = HashSet<(Target, Way, SkillId)>;

struct Diagnosis {
    by_file: ByFile,
    /// Those that some target read.
    manifests: BTreeMap<Arc<Path>, Arc<Source>>,
    routes: Routes,
}

/// The project rules over one set of skills.
struct Stage<'a> {
    workspace: &'a Workspace,
    skills: Vec<&'a SkillSummary>,
    units: HashMap<&'a Path, &'a Unit>,
    scope: &'a Scope<'a>,
}

impl Workspace {
    pub(crate) fn check_project(&self, tree: &Tree, units: &[Unit], scope: &Scope<'_>) -> (Vec<Unit>, Routes) {
        let stage = Stage {
            workspace: self,
            skills: units.iter().filter_map(|unit| unit.summary.as_ref()).collect(),
            units: units.iter().map(|unit| (&*unit.location.file, unit)).collect(),
            scope,
        };
        // A fault in skillcomb here must not cost the findings of every skill.
        guarded(|| Ok(stage.check(tree))).unwrap_or_else(|why| {
            let mut unit = Unit::new(tree.locate(&self.root, Entry::Other), Targets::NONE, true);
            unit.fail(&self.root, why);
            (vec![unit], Routes::default())
        })
    }
}

impl Stage<'_> {
    fn check(&self, tree: &Tree) -> (Vec<Unit>, Routes) {
        let mut done = Vec::new();
        let mut found = self.diagnose(tree);
        if self.workspace.options.fixing.is_some() && self.scope.is_reported {
            done = found.manifests.iter().filter_map(|(file, source)| self.fix(tree, file, source, &found)).collect();
            if done.iter().any(|unit| !unit.rewrites.is_empty()) {
                found = self.diagnose(tree);
            }
        }
        let Diagnosis { mut by_file, manifests, routes } = found;
        for file in manifests.keys() {
            by_file.entry(file.clone()).or_default();
        }
        by_file.retain(|file, _| self.is_wanted(file));
        self.prove(tree, &manifests, &routes, &mut by_file);
        let finish = |(file, diagnostics): (Arc<Path>, _)| self.finish(tree, &file, manifests.get(&file), diagnostics);
        done.par_extend(by_file.into_par_iter().map(finish));
        (done, routes)
    }

    fn diagnose(&self, tree: &Tree) -> Diagnosis {
        let Workspace { options, config, scanned, .. } = self.workspace;
        let named_targets = if options.targets.is_empty() { config.targets } else { options.targets };
        // A manifest implies `agents`, even if it ships no skill.
        let of_manifests = if named_targets.is_empty() { Targets::agents() } else { named_targets };
        let targets = self.skills.iter().fold(of_manifests, |all, skill| all | skill.targets);
        let manifests = Manifests::default();
        let routes = routes::resolve(&routes::Input {
            tree,
            manifests: &manifests,
            skills: &self.skills,
            scanned,
            focus: self.scope.focus,
            targets,
        });
        let project = Project {
            skills: &self.skills,
            tree,
            routes: &routes,
            manifests: &manifests,
            since: self.scope.since,
            named_targets,
        };
        let mut by_file = ByFile::new();
        for rule in rules::all() {
            let Check::Project(check) = rule.check else { continue };
            for diagnostic in check(&project) {
                by_file.entry(diagnostic.file.clone()).or_default().push(diagnostic.of(rule));
            }
        }
        Diagnosis { by_file, manifests: manifests.opened(), routes }
    }

    fn delivered(&self, routes: &Routes) -> Delivered {
        let mut delivered = Delivered::new();
        for route in routes.open() {
            let found = route.arrivals.iter().filter(|(_, arrival)| arrival.is_found()).map(|(&id, _)| id);
            let meant = found.filter(|&id| routes.is_meant_for(route, &self.skills, id));
            delivered.extend(meant.map(|id| (route.target, route.way, id)));
        }
        delivered
    }

    fn is_wanted(&self, file: &Path) -> bool {
        let workspace = self.workspace;
        let is_named = |path: &Path| workspace.scanned.iter().any(|scanned| scanned == path);
        let mut below_path = file.ancestors().take_while(|above| !is_named(above));
        self.units.contains_key(file)
            || workspace.is_scanned(file) && !below_path.any(|above| workspace.is_excluded(above))
    }

    /// Lends the linter of a file, with a unit for its findings.
    fn with_linter(&self, tree: &Tree, file: &Arc<Path>, work: impl FnOnce(&Linter<'_>, &mut Unit)) -> Unit {
        let owner = self.units.get(&**file);
        let location = owner.map_or_else(|| tree.locate(file, Entry::Other), |unit| unit.location.clone());
        let (configured, policy) = self.workspace.config.for_skill(&location);
        let targets = match (owner, self.workspace.targets_for(&location, configured)) {
            (Some(unit), _) => unit.targets,
            (None, (_, Choice::Fallback)) => Targets::agents(),
            (None, (targets, _)) => targets,
        };
        let is_markdown = file.extension().is_some_and(|extension| extension == "md");
        let kind = if owner.is_some() || is_markdown { FileKind::Skill } else { FileKind::Manifest };
        let subject = Subject { path: file, kind, ..Subject::skill(&location, tree, targets) };
        let mut unit = Unit::new(location.clone(), targets, (self.scope.is_changed)(&location));
        work(&Linter { subject, finish: self.workspace.finish(&policy) }, &mut unit);
        unit
    }

    fn finish(
        &self,
        tree: &Tree,
        file: &Arc<Path>,
        manifest: Option<&Arc<Source>>,
        diagnostics: Vec<Diagnostic>,
    ) -> Unit {
        let workspace = self.workspace;
        self.with_linter(tree, file, |linter, unit| {
            let end = diagnostics.iter().map(Diagnostic::end).max().unwrap_or(0);
            let head = self.units.get(&**file).map(|unit| &unit.head).filter(|head| end <= head.text.len());
            let read;
            let source = match manifest.map(|source| &**source).or(head) {
                Some(source) => source,
                // A finding on a folder or a link has no text to show.
                None => {
                    let is_file = tree.kind(file) == Some(crate::fs::Kind::File);
                    read = if is_file { Source::read(tree, file).unwrap_or_default() } else { Source::default() };
                    &read
                }
            };
            let document = linter.skill(source);
            let finished = linter.finish.project(&document, diagnostics);
            unit.baselined += finished.baselined;
            workspace.add_findings(&document, finished.shown, self.scope, unit);
            if manifest.is_some() && unit.location.entry == Entry::Other {
                let copy = Source { text: source.text.clone(), source_error: source.source_error };
                workspace.check_file(linter, copy, &Scope { may_fix: &|_, _| false, ..*self.scope }, unit);
            }
        })
    }

    /// Takes away each fix that does not hold up. Only manifests are fixed here.
    fn prove(&self, tree: &Tree, manifests: &BTreeMap<Arc<Path>, Arc<Source>>, routes: &Routes, by_file: &mut ByFile) {
        let mut trials = 0;
        for (file, diagnostics) in by_file {
            let fixable: Vec<_> = diagnostics.iter().filter(|diagnostic| diagnostic.fix.is_some()).collect();
            if fixable.is_empty() {
                continue;
            }
            trials += 1;
            let holds = self.scope.is_reported
                && trials <= MAX_TRIALS
                && manifests.get(file).is_some_and(|source| {
                    self.try_fixes(tree, file, source, (diagnostics, routes), &fixable).is_some()
                });
            if !holds {
                diagnostics.iter_mut().for_each(|diagnostic| diagnostic.fix = None);
            }
        }
    }

    /// The text with the `chosen` fixes, and what is found in it, if that lacks as many findings as they claim
    /// and no route loses a skill by it.
    fn try_fixes(
        &self,
        tree: &Tree,
        file: &Arc<Path>,
        old: &Source,
        (before, routes): (&[Diagnostic], &Routes),
        chosen: &[&Diagnostic],
    ) -> Option<(Source, Vec<Diagnostic>)> {
        if old.source_error.is_some() {
            return None;
        }
        let mut edits: Vec<_> =
            chosen.iter().flat_map(|diagnostic| &diagnostic.fix).flat_map(|fix| &fix.edits).collect();
        edits.sort_by_key(|edit| edit.span);
        edits.dedup();
        let text = Patched::new(&old.text, edits).text;
        let mut trial = self.diagnose(&tree.with_text(file, &text));
        if !self.delivered(routes).is_subset(&self.delivered(&trial.routes)) {
            return None;
        }
        let after = trial.by_file.remove(file).unwrap_or_default();
        let mut surplus: HashMap<&str, isize> = chosen.iter().map(|diagnostic| (diagnostic.rule.id, 0)).collect();
        let weighted = after.iter().chain(chosen.iter().copied()).map(|diagnostic| (diagnostic, 1));
        for (diagnostic, weight) in weighted.chain(before.iter().map(|diagnostic| (diagnostic, -1))) {
            surplus.entry(diagnostic.rule.id).and_modify(|count| *count += weight);
        }
        surplus.values().all(|&count| count <= 0).then(|| (text.into(), after))
    }

    fn fix(&self, tree: &Tree, file: &Arc<Path>, old: &Source, diagnosis: &Diagnosis) -> Option<Unit> {
        let unsafe_fixes = self.workspace.options.fixing?.unsafe_fixes;
        let is_wanted = |diagnostic: &&Diagnostic| diagnostic.fix.as_ref().is_some_and(|fix| fix.safe || unsafe_fixes);
        let mut found = diagnosis.by_file.get(file).filter(|found| found.iter().any(|one| is_wanted(&one)))?.clone();
        Some(self.with_linter(tree, file, |linter, unit| {
            if !self.is_wanted(file) || !(self.scope.may_fix)(&unit.location, file) {
                return;
            }
            let mut fixed: Option<Fixed> = None;
            for _ in 0..MAX_ROUNDS {
                let source = fixed.as_ref().map_or(old, |fixed| &fixed.source);
                let shown = linter.finish.project(&linter.skill(source), found.clone()).shown;
                let chosen: Vec<_> = shown.iter().filter(is_wanted).collect();
                if chosen.is_empty() {
                    break;
                }
                let Some((source, after)) = self.try_fixes(tree, file, source, (&found, &diagnosis.routes), &chosen)
                else {
                    break;
                };
                let findings = fixed.map_or(0, |fixed| fixed.findings) + chosen.len();
                (fixed, found) = (Some(Fixed { source, findings }), after);
            }
            if let Some(fixed) = fixed {
                self.workspace.write(linter.subject, old, fixed, unit);
            }
        }))
    }
}
