//! Chooses the plugin that is made for the skills which lie in none: the repository's root, `skills/`, or one for each
//! folder in `plugins/`.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;

use super::goal::Goal;
use super::package::Package;
use super::search::{HeldBack, Search, Trial};
use super::state::{SkillFile, State, marketplace_of};
use crate::fs::Overlay;
use crate::installers::{Part, PartKind};
use crate::text::words::slug;

/// The result with a plugin for each `plugins/NAME/skills/`, if it delivers as much as `whole`, which has one for all.
pub(super) fn with_plugin_for_each_folder(
    search: &Search<'_>,
    before: &Arc<State>,
    whole: &Trial,
) -> Option<(Goal, Trial, HeldBack)> {
    let goal = in_own_folders(search.goal, before)?;
    let (trial, held_back) = Search { goal: &goal, ..*search }.run(before);
    (trial.missing <= whole.missing).then_some((goal, trial, held_back))
}

/// `None` if no skill of the new plugin lies in a `plugins/NAME/skills/`.
fn in_own_folders(goal: &Goal, state: &State) -> Option<Goal> {
    let (top, index) = (state.root.join("plugins"), goal.packages.iter().position(|package| package.is_new)?);
    let mut by_folder: BTreeMap<&OsStr, BTreeSet<SkillFile>> = BTreeMap::new();
    for file in &goal.packages[index].skills {
        let mut steps = file.strip_prefix(&top).into_iter().flatten();
        if let (Some(folder), Some("skills")) = (steps.next(), steps.next().and_then(OsStr::to_str)) {
            by_folder.entry(folder).or_default().insert(file.clone());
        }
    }
    let mut names: HashSet<_> = goal.packages.iter().filter(|it| !it.is_new).map(|it| it.name.clone()).collect();
    let package = |(folder, skills): (&OsStr, _)| {
        let name = Some(slug(folder.to_str()?)).filter(|name| !name.is_empty() && names.insert(name.clone()))?;
        Some(Package::bare(name, top.join(folder).into(), skills))
    };
    let own: Vec<_> = by_folder.into_iter().filter_map(package).collect();
    let mut goal = Some(goal).filter(|_| !own.is_empty())?.clone();
    own.iter().flat_map(|package| &package.skills).for_each(|file| _ = goal.packages[index].skills.remove(file));
    if goal.packages[index].skills.is_empty() {
        goal.packages.remove(index);
    } else if names.contains(&goal.packages[index].name) {
        return None;
    }
    goal.packages.extend(own);
    Some(goal)
}

/// The result with `skills/` as the new plugin's folder, if it is better than `whole`, where that is the repository's root.
pub(super) fn with_smaller_plugin(
    search: &Search<'_>,
    before: &Arc<State>,
    whole: &Trial,
) -> Option<(Goal, Trial, HeldBack)> {
    let goal = in_skills_folder(search.goal, before)?;
    let shipped_errors = |state: &State| search.workspace.count_shipped_errors(&state.analysis);
    // An install of the whole repository copies every file, and so also one that holds a credential.
    let ships_errors = || {
        let errors = if whole.changes.is_empty() { 0 } else { shipped_errors(&whole.state) };
        errors > 0 && errors > shipped_errors(before)
    };
    let is_too_wide = publishes_too_much(search.goal, before, &whole.state) || ships_errors();
    if !is_too_wide && whole.missing.skills == 0 {
        return None;
    }
    let (trial, held_back) = Search { goal: &goal, ..*search }.run(before);
    // A skill may need a file that lies outside `skills/`. A warning about that is better than running a contributor's code.
    let runs = |part: &&Part| matches!(part.kind, PartKind::Hooks | PartKind::McpServers);
    let only_errors = is_too_wide && parts_brought_along(search.goal, &whole.state).iter().any(runs);
    let findings = |trial: &Trial| {
        search
            .workspace
            .count_findings(Arc::new(Overlay::with_changes(search.files.clone(), &trial.changes)), only_errors)
    };
    let delivers_enough = trial.missing.skills < whole.missing.skills + usize::from(is_too_wide);
    let keeps_files = || whole.changes.is_empty() || findings(&trial) <= findings(whole);
    (delivers_enough && keeps_files()).then_some((goal, trial, held_back))
}

/// The same goal with `skills/` itself as the new plugin's folder. `None` if that folder does not hold all its skills.
fn in_skills_folder(goal: &Goal, state: &State) -> Option<Goal> {
    let (top, index) = (state.root.join("skills"), goal.packages.iter().position(|package| package.is_new)?);
    let is_inside = |file: &SkillFile| file.parent().and_then(Path::parent).is_some_and(|it| it.starts_with(&top));
    goal.packages[index].skills.iter().all(is_inside).then(|| {
        let mut goal = goal.clone();
        goal.packages[index].root = top.into();
        goal
    })
}

/// The commands, subagents, hooks and servers that the new plugins bring along in `after`, by their place.
pub(super) fn parts_brought_along<'s>(goal: &Goal, after: &'s State) -> Vec<&'s Part> {
    let roots: HashSet<_> = goal.packages.iter().filter(|it| it.is_bare()).map(|package| &package.root).collect();
    let routes = after.routes().filter(|route| marketplace_of(*route).is_some());
    let plugins = routes.flat_map(|route| &route.route().plugins).filter(|plugin| roots.contains(&plugin.root));
    plugins.flat_map(|plugin| &*plugin.parts).filter(|part| part.blocked_by.is_empty()).collect()
}

/// Whether the new plugin brings along what is probably for contributors. A root `.mcp.json` is a project's file too,
/// and an author who has plugins elsewhere keeps their parts there.
fn publishes_too_much(goal: &Goal, before: &State, after: &State) -> bool {
    let has_plugins = goal.packages.len() > 1 || before.routes().any(|route| marketplace_of(route).is_some());
    parts_brought_along(goal, after).iter().any(|part| has_plugins || part.kind == PartKind::McpServers)
}
