//! What the author should know about the result, though it costs no skill.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::HashMap;

use super::goal::Goal;
use super::hollow::hollow_plugins;
use super::new_plugin::parts_brought_along;
use super::state::{RouteId, State, marketplace_of};
use crate::fs::{Content, FileChange};
use crate::installers::{FaultKind, FoundSkill, PartKind, Plugin, RouteKind, installs_from_manifest};
use crate::repository::Manifest;
use crate::routes::{Resolved, Status};
use crate::targets::{Target, Targets};
use crate::text::paths::relative;
use crate::text::words::{code, count, list, list_first, slug};

const NAMES_SHOWN: usize = 3;

pub(super) fn notes(goal: &Goal, state: &State, routes: &[RouteId], changes: &[FileChange]) -> Vec<String> {
    let mut notes = Vec::new();
    let resolved: Vec<_> = routes.iter().filter_map(|&id| state.route(id)).filter(|route| route.exists()).collect();
    for &route in resolved.iter().filter(|route| route.kind == RouteKind::Install) {
        notes.extend(parts_not_carried(goal, route));
        notes.extend(ignored_grouping(route));
        notes.extend(only_with_others(goal, state, route));
    }
    notes.extend(new_plugins(goal, state, changes));
    notes.extend(other_names(goal, &resolved));
    notes.extend(without_skill_file(state, &resolved));
    let is_misread = |route: &&Resolved<'_>| route.deliveries.values().any(|it| it.status == Status::Misread);
    let misreading: Targets = resolved.iter().filter(is_misread).map(|route| route.target).collect();
    if !misreading.is_empty() {
        let check = code(&format!("skillcomb check --target {}", misreading.ids().join(",")));
        notes
            .push(format!("{} some skills, which arrive all the same. {check} says how.", misreading.doing("misread")));
    }

    let is_new = |file: &std::path::Path| changes.iter().any(|it| *it.file == *file && it.old == Content::Absent);
    let marketplaces: BTreeMap<_, _> =
        state.routes().filter_map(marketplace_of).map(|it| (&it.file, is_new(&it.file))).collect();
    if marketplaces.len() > 1 && marketplaces.values().any(|&is_new| is_new) {
        let files = list(marketplaces.keys().map(|file| code(&relative(file, &state.root))), "and");
        notes.push(format!("Each agent reads only one of {files}. After you add a plugin to one, run this again."));
    }
    if changes.iter().any(|change| matches!(change.new, Content::Link(_))) {
        notes.push(
            "On Windows, git checks a symlink out as a text file, which brings no skill, unless Developer Mode and \
             `git config core.symlinks true` are on."
                .into(),
        );
    }
    let asked: Targets = routes.iter().map(|&(target, _)| target).collect();
    if asked.contains(Target::Cursor) {
        notes.push("Cursor could not be run, so its counts rest on its documentation.".into());
    }
    let without_installer = asked.filter(|target| !installs_from_manifest(target));
    if !without_installer.is_empty() && !goal.published.is_empty() {
        notes.push(format!(
            "{} no plugins. `npx skills add` brings published skills there.",
            without_installer.doing("install")
        ));
    }
    notes
}

/// What the plugins for the skills that lay in none publish, where the author may not expect it.
fn new_plugins(goal: &Goal, state: &State, changes: &[FileChange]) -> Vec<String> {
    let packages: Vec<_> = goal.packages.iter().filter(|package| package.is_bare() && !changes.is_empty()).collect();
    let mut notes = Vec::new();
    if let Some(package) = packages.iter().find(|package| package.is_new) {
        let is_listed = |route: Resolved<'_>| route.plugins.iter().any(|plugin| plugin.root == package.root);
        let has_others =
            |marketplace: &Arc<Manifest>| marketplace.get("plugins").is_some_and(|it| it.one_or_many().len() > 1);
        if state.routes().any(|route| marketplace_of(route).is_some_and(has_others) && is_listed(route)) {
            notes.push(format!("The skills that were in no plugin are now the plugin {}.", code(&package.name)));
        }
    }
    let by_root: HashMap<_, _> = packages.iter().map(|package| (&package.root, &package.skills)).collect();
    let mut extras: BTreeSet<_> = parts_brought_along(goal, state).into_iter().map(|part| &part.file).collect();
    for route in state.routes().filter(|route| marketplace_of(*route).is_some()) {
        let is_extra = |found: &&FoundSkill| {
            let meant = found.plugin.and_then(|at| by_root.get(&route.plugins[at].root));
            meant.is_some_and(|skills| !skills.contains(&found.file)) && !route.is_blocked(found)
        };
        extras.extend(route.route().found.iter().filter(is_extra).map(|found| &found.file));
    }
    let files = list_first(extras.iter().map(|file| code(&relative(file, &state.root))), NAMES_SHOWN);
    match packages[..] {
        _ if extras.is_empty() || changes.is_empty() => {}
        [only] => notes.push(format!("The plugin {} also brings its users {files}.", code(&only.name))),
        _ => notes.push(format!("The new plugins also bring their users {files}.")),
    }
    notes
}

/// The commands, subagents, hooks and servers that the plugin's author ships, and that this agent does not get.
fn parts_not_carried(goal: &Goal, route: Resolved<'_>) -> Option<String> {
    let by_root: HashMap<_, _> = route.plugins.iter().map(|plugin| (&plugin.root, plugin)).collect();
    let mut clauses = Vec::new();
    for (kind, noun) in [
        (PartKind::Command, "commands"),
        (PartKind::Subagent, "subagents"),
        (PartKind::Hooks, "hooks"),
        (PartKind::McpServers, "MCP servers"),
    ] {
        let lacks_kind = |plugin: &&Plugin| match (route.target, kind) {
            // Codex turns commands into skills.
            (Target::Codex, PartKind::Command) => false,
            // By its documentation, Cursor reads the other parts. Its hooks have a form of their own.
            (Target::Cursor, PartKind::Hooks) => plugin.manifest.as_ref().is_none_or(|it| it.get("hooks").is_none()),
            (Target::Cursor, _) => false,
            _ => !plugin.parts.iter().any(|part| part.kind == kind && part.blocked_by.is_empty()),
        };
        let lacking = goal
            .packages
            .iter()
            .filter(|package| package.parts.contains(&kind) && by_root.get(&package.root).is_some_and(lacks_kind));
        let names: Vec<_> = lacking.map(|package| code(&package.name)).collect();
        if !names.is_empty() {
            clauses.push(format!("the {noun} of {}", list_first(names.into_iter(), NAMES_SHOWN)));
        }
    }
    (!clauses.is_empty())
        .then(|| format!("{} does not get {}.", Targets::from(route.target).subject(), clauses.join(", nor ")))
}

fn only_with_others(goal: &Goal, state: &State, route: Resolved<'_>) -> Option<String> {
    let hollow = hollow_plugins(goal, state, route).into_iter().map(|it| it.package);
    let served = hollow.filter(|package| package.skills.iter().all(|file| state.is_delivered(route, file)));
    let names: Vec<_> = served.map(|package| code(&package.name)).collect();
    let (agent, shown) = (Targets::from(route.target).subject(), list_first(names.iter().cloned(), NAMES_SHOWN));
    (!names.is_empty()).then(|| format!("{agent} gets the skills of {shown} only with another plugin."))
}

/// What only looks like a skill is in no count, though `check` reports it once a route leads there.
fn without_skill_file(state: &State, routes: &[Resolved<'_>]) -> Option<String> {
    let faults = routes.iter().flat_map(|route| &route.route().faults);
    let files: BTreeSet<_> =
        faults.filter(|it| it.problem.kind() == FaultKind::NoSkillFile).map(|it| &it.file).collect();
    let shown = list_first(files.iter().map(|file| code(&relative(file, &state.root))), NAMES_SHOWN);
    (!files.is_empty()).then(|| format!("No agent gets a skill from {shown}, for lack of a SKILL.md."))
}

/// A plugin whose name an agent refuses has a plainer one in that agent's marketplace.
fn other_names(goal: &Goal, routes: &[Resolved<'_>]) -> Vec<String> {
    let lists = |route: &Resolved<'_>, name: &str| route.plugins.iter().any(|plugin| plugin.entry_name() == Some(name));
    let note = |name: &String| {
        let plain = Some(slug(name)).filter(|plain| plain != name)?;
        let respelling = routes.iter().filter(|route| lists(route, &plain) && !lists(route, name));
        let targets: Targets = respelling.map(|route| route.target).collect();
        let (subject, name, plain) = (targets.doing("install"), code(name), code(&plain));
        (!targets.is_empty())
            .then(|| format!("{subject} the plugin {name} as {plain}, since its name is refused as it is."))
    };
    goal.packages.iter().filter_map(|package| note(&package.name)).collect()
}

fn ignored_grouping(route: Resolved<'_>) -> Option<String> {
    let mut by_root: BTreeMap<_, usize> = BTreeMap::new();
    for plugin in route.plugins.iter().filter(|plugin| plugin.has_skills && plugin.blocked_by.is_empty()) {
        *by_root.entry(&plugin.root).or_default() +=
            usize::from(plugin.entry_json().is_some_and(|it| it.get("skills").is_some()));
    }
    let plugins: usize = by_root.into_values().filter(|&plugins| plugins > 1).sum();
    (plugins > 0 && route.target == Target::Copilot && route.refusals().is_empty()).then(|| {
        format!(
            "Copilot ignores `skills` in an entry, so each of the {} that share a folder brings every skill in its `skills/`.",
            count(plugins, "plugin")
        )
    })
}
