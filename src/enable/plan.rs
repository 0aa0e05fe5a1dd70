//! The result of planning: the changes, what each route gets by them, and what is left.

use std::sync::Arc;

use foldhash::HashSet;

use super::drafts::is_incidental;
use super::goal::Goal;
use super::names::Names;
use super::new_plugin::{with_plugin_for_each_folder, with_smaller_plugin};
use super::notes::notes;
use super::search::Search;
use super::state::{RouteId, SkillFile, State};
use super::summary::{Left, RouteCount, Summary};
use super::usage::{Usage, usage};
use crate::explain::describe;
use crate::fs::{FileChange, FileSystem};
use crate::installers::{Problem, RouteKind, installs_from_manifest, manifest_paths};
use crate::repository::Failure;
use crate::targets::{Target, Targets};
use crate::text::LineIndex;
use crate::workspace::Workspace;

pub(crate) struct Plan {
    /// By path.
    pub changes: Vec<FileChange>,
    pub routes: Vec<RouteCount>,
    pub usage: Vec<Usage>,
    pub left: Vec<Left>,
    /// What the author should know, though no skill is lost by it.
    pub notes: Vec<String>,
}

pub(crate) enum Refusal {
    NoSkills,
    /// What could not be read, or a manifest that is not JSON.
    Incomplete(Vec<Failure>),
}

/// Writes nothing.
pub(crate) fn plan(workspace: &Workspace, files: &Arc<dyn FileSystem>, targets: Targets) -> Result<Plan, Refusal> {
    let before = Arc::new(State::new(workspace.resolve_every_route(files.clone()), &workspace.folder));
    let failures = [before.analysis.failures(), broken_manifests(&before)].concat();
    if !failures.is_empty() {
        return Err(Refusal::Incomplete(failures));
    }
    let names = Names::of(&before);
    let goal = Goal::of(&before, &names);
    let unlisted = unlisted_skills(&before, &goal);
    let is_wanted = |&(target, kind): &RouteId| match kind {
        RouteKind::Install => installs_from_manifest(target) && goal.published.len() + unlisted.len() > 0,
        RouteKind::Project => !goal.project.is_empty() && before.route((target, kind)).is_some(),
    };
    let of_kind = |kind| targets.iter().map(move |target| (target, kind));
    let routes: Vec<_> = of_kind(RouteKind::Install).chain(of_kind(RouteKind::Project)).filter(is_wanted).collect();
    if goal.published.is_empty() && goal.project.is_empty() && unlisted.is_empty() {
        return Err(Refusal::NoSkills);
    }

    let search = Search { workspace, files, goal: &goal, names: &names, routes: &routes };
    let (trial, held_back) = search.run(&before);
    let (goal, trial, held_back) = with_plugin_for_each_folder(&search, &before, &trial)
        .or_else(|| with_smaller_plugin(&search, &before, &trial))
        .unwrap_or((goal, trial, held_back));
    let after = &*trial.state;
    let summary = Summary { goal: &goal, unlisted: &unlisted, held_back: &held_back };
    let resolved: Vec<_> = routes.iter().filter_map(|&id| before.route(id).zip(after.route(id))).collect();
    let mut left = summary.left(after, resolved.iter().map(|&(_, route)| route));
    left.extend(without_installer(&goal, after, targets));
    Ok(Plan {
        routes: resolved.iter().map(|&(old, new)| summary.count((&before, old), (after, new))).collect(),
        usage: resolved.iter().filter_map(|&(_, route)| usage(route, &names)).collect(),
        notes: notes(&goal, after, &routes, &trial.changes),
        left,
        changes: trial.changes,
    })
}

/// What a manifest with a syntax error was meant to say is a guess, and nothing is built on that.
fn broken_manifests(state: &State) -> Vec<Failure> {
    let mut failures = Vec::new();
    for fault in state.routes().flat_map(|route| &route.route().faults) {
        if matches!(fault.problem, Problem::NotJson) && manifest_paths().iter().any(|path| fault.file.ends_with(path)) {
            let (wording, span) = (describe(state.tree(), &state.root, fault), fault.span.unwrap_or_default());
            let manifest = state.tree().read_manifest(&fault.file);
            let line = LineIndex::new(&manifest.source.text, span.end).region(span).start.line;
            let help = if wording.fix.is_some() { "Run `skillcomb --fix` first." } else { &wording.help };
            failures.push(Failure::new(&fault.file, format!("line {line}: {}. {help}", wording.problem)));
        }
    }
    failures.sort();
    failures.dedup();
    failures
}

/// The skills that count as published by their place, and that the author left off every list.
fn unlisted_skills(state: &State, goal: &Goal) -> Vec<SkillFile> {
    let names: HashSet<_> = goal.published.iter().filter_map(|file| Some(&state.skill(file)?.name)).collect();
    let is_unlisted = |file: &&SkillFile| {
        let is_in_skills_folder = || goal.packages.iter().any(|package| file.starts_with(package.skills_folder(state)));
        // A project's skill may lie anywhere, behind a symlink.
        let is_for_project = goal.project.contains_key(*file) && !file.starts_with(state.root.join("skills"));
        state.is_published(file)
            && (!is_for_project || is_in_skills_folder())
            && !is_incidental(state, file)
            && state.skill(file).is_some_and(|skill| !names.contains(&skill.name))
    };
    goal.withheld.iter().filter(is_unlisted).cloned().collect()
}

/// Some agents only open projects.
fn without_installer(goal: &Goal, state: &State, targets: Targets) -> Option<Left> {
    let is_in_project = |file: &&SkillFile| goal.project.contains_key(*file);
    let skills: Vec<_> = goal.published.iter().filter(|file| !is_in_project(file)).cloned().collect();
    let has_scan = state.routes().any(|route| route.target == Target::NpxSkills && !route.found.is_empty());
    let targets = targets.filter(|target| !installs_from_manifest(target));
    (!skills.is_empty() && !targets.is_empty() && !has_scan).then(|| Left {
        routes: targets.iter().map(|target| format!("{}/install", target.id)).collect(),
        skills,
        reason: format!("{} no plugins", targets.doing("install")),
        help: "Keep the skills in a top-level `skills/`, from which `npx skills add` installs them.".into(),
    })
}
