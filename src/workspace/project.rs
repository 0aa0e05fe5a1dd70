//! Runs the rules about the whole repository, and finishes what they find in each file.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::analysis::Diagnosed;
use super::checker::Checker;
use super::drift::find_drift;
use super::guard::guarded;
use super::releases::unreleased;
use super::unit::Unit;
use crate::fs::Kind;
use crate::lint::Linter;
use crate::policy::Level;
use crate::repository::{Entry, Source};
use crate::routes::{Audience, Routes, Skill, causes};
use crate::rules::{self, Check, Diagnostic, Project, Rule};
use crate::skill::{Document, FileKind, Subject};
use crate::targets::Targets;

/// Returns a unit for each file with findings or, if the scope only diagnoses, the place of each diagnostic. `units` are those of the walk.
pub(super) fn check_project(
    checker: &Checker<'_>,
    routes: &Routes,
    units: &[Unit],
    marked: &[Arc<Path>],
) -> (Vec<Unit>, Vec<Diagnosed>) {
    if checker.scope.only_diagnoses.is_some_and(<[_]>::is_empty) {
        return Default::default();
    }
    let check = || {
        let by_file = diagnose(checker, routes, units, marked);
        if checker.scope.only_diagnoses.is_some() {
            return Ok((
                Vec::new(),
                by_file.into_values().flatten().map(|it| (it.file, it.rule.id, it.span)).collect(),
            ));
        }
        let finish =
            |(file, diagnostics): (Arc<Path>, _)| finish(checker, &file, unit_of(checker, units, &file), diagnostics);
        Ok((by_file.into_par_iter().map(finish).collect(), Vec::new()))
    };
    // A fault in skillcomb here must not cost the findings of every skill.
    guarded(check).unwrap_or_else(|why| {
        let (root, none) = (&checker.workspace.root, Targets::NONE);
        let mut unit =
            checker.unit(&checker.repository.tree.locate(root, Entry::Other), Audience::of_file(none, none, none));
        unit.fail(root, why);
        (vec![unit], Vec::new())
    })
}

fn unit_of<'u>(checker: &Checker<'_>, units: &'u [Unit], file: &Path) -> Option<&'u Unit> {
    checker.repository.position(file).map(|index| &units[index])
}

fn diagnose(
    checker: &Checker<'_>,
    routes: &Routes,
    units: &[Unit],
    marked: &[Arc<Path>],
) -> BTreeMap<Arc<Path>, Vec<Diagnostic>> {
    let Checker { workspace, repository, scope, .. } = *checker;
    let causes = causes(&repository.tree, routes);
    let unreleased = scope.since.map(|changes| unreleased(checker, routes, changes)).unwrap_or_default();
    let drift = find_drift(checker, routes, units, marked);
    let run = |rule: &'static Rule| {
        let Check::Project(check) = rule.check else { return Vec::new() };
        let project = Project {
            repository,
            routes,
            skills: &routes.skills,
            causes: &causes,
            unreleased: &unreleased,
            drift: &drift,
            policy_for: &|file| workspace.config.for_skill(&repository.tree.locate(file, Entry::Other)).1,
            named_targets: workspace.config.targets,
            named_alone: workspace.config.named_alone,
            level_for: &|id| level(checker, units, &routes.skills[id], rule),
        };
        check(&project).into_iter().map(|diagnostic| diagnostic.of(rule)).collect()
    };
    let is_wanted = |rule: &&Rule| {
        matches!(rule.check, Check::Project(_)) && scope.only_diagnoses.is_none_or(|ids| ids.contains(&rule.id))
    };
    let wanted: Vec<_> = rules::all().filter(is_wanted).collect();
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    for diagnostic in wanted.into_par_iter().with_max_len(1).map(run).collect::<Vec<_>>().into_iter().flatten() {
        by_file.entry(diagnostic.file.clone()).or_default().push(diagnostic);
    }
    by_file.retain(|file, diagnostics| {
        // A copy that is excluded from the other rules is still compared with its source.
        if unit_of(checker, units, file).is_none() && workspace.is_left_out(file) {
            diagnostics.retain(|diagnostic| diagnostic.rule.id == rules::STALE_COPY);
        }
        !diagnostics.is_empty()
    });
    by_file
}

/// The level that a skill's own comments and overrides give a rule.
fn level(checker: &Checker<'_>, units: &[Unit], skill: &Skill, rule: &Rule) -> Option<Level> {
    let (_, policy) = checker.workspace.config.for_skill(&skill.location);
    let head = unit_of(checker, units, &skill.location.file).map(|unit| unit.head.clone()).unwrap_or_default();
    let document = Document::new(&head, checker.subject(&skill.location, skill.audience));
    checker.workspace.finish(&policy).level(&document, rule, skill.opener.start)
}

/// `owner` is the unit of the skill whose file it is.
fn finish(checker: &Checker<'_>, file: &Arc<Path>, owner: Option<&Unit>, diagnostics: Vec<Diagnostic>) -> Unit {
    let (workspace, tree) = (checker.workspace, &checker.repository.tree);
    let location = owner.map_or_else(|| tree.locate(file, Entry::Other), |unit| unit.location.clone());
    let (named, policy) = workspace.config.for_skill(&location);
    let reported: Targets = diagnostics.iter().map(|diagnostic| diagnostic.targets).collect();
    let audience = owner.map_or_else(|| Audience::of_file(named, reported, Targets::NONE), |unit| unit.audience);

    // A fix needs the whole text. A finding on a folder or a symlink has none to show.
    let fits_head = |unit: &&Unit| diagnostics.iter().all(|it| it.end() <= unit.head.text.len() && it.fix.is_none());
    let extension = file.extension().unwrap_or_default();
    let (manifest, read);
    let source = match owner.filter(fits_head) {
        Some(unit) => &*unit.head,
        None if tree.kind(file) != Some(Kind::File) => &Source::default(),
        None if extension == "json" => {
            manifest = tree.read_manifest(file);
            &manifest.source
        }
        None => {
            read = Source::read(tree.files(), file).unwrap_or_default();
            &read
        }
    };

    let kind = if owner.is_some() || extension == "md" { FileKind::Skill } else { FileKind::Manifest };
    let linter = Linter {
        subject: Subject { path: file, kind, ..checker.subject(&location, audience) },
        finish: workspace.finish(&policy),
    };
    let (document, mut unit) = (linter.skill(source), checker.unit(&location, audience));
    let mut finished = linter.finish.project(&document, diagnostics);
    if source.source_error.is_some() {
        // The text is not the file's own, so writing it back would change more than the fix.
        finished.shown.iter_mut().for_each(|diagnostic| diagnostic.fix = None);
    }
    checker.add_findings(&document, finished, &mut unit);
    unit
}
