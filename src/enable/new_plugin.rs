//! Chooses the folder of the plugin that is made for the skills which lie in none: the repository's root, or `skills/`.

use std::path::Path;
use std::sync::Arc;

use super::goal::Goal;
use super::search::{HeldBack, Search, Trial};
use super::state::{SkillFile, State, marketplace_of};
use crate::fs::Overlay;
use crate::installers::{Part, PartKind};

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

/// The commands, subagents, hooks and servers that the new plugin brings along in `after`, by their place in its folder.
pub(super) fn parts_brought_along<'s>(goal: &Goal, after: &'s State) -> Vec<&'s Part> {
    let Some(package) = goal.packages.iter().find(|package| package.is_new) else { return Vec::new() };
    let routes = after.routes().filter(|route| marketplace_of(*route).is_some());
    let plugins = routes.flat_map(|route| &route.route().plugins).filter(|plugin| plugin.root == package.root);
    plugins.flat_map(|plugin| &*plugin.parts).filter(|part| part.blocked_by.is_empty()).collect()
}

/// Whether the new plugin brings along what is probably for contributors. A root `.mcp.json` is a project's file too,
/// and an author who has plugins elsewhere keeps their parts there.
fn publishes_too_much(goal: &Goal, before: &State, after: &State) -> bool {
    let has_plugins = goal.packages.len() > 1 || before.routes().any(|route| marketplace_of(route).is_some());
    parts_brought_along(goal, after).iter().any(|part| has_plugins || part.kind == PartKind::McpServers)
}
