//! Whether a change harms any agent, asked for or not.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::edits::value_of;
use super::goal::Goal;
use super::state::{State, marketplace_of};
use crate::fs::FileChange;
use crate::installers::{Part, PartKind, Plugin, RouteKind, Scope, Support, manifest_paths};
use crate::routes::Resolved;
use crate::targets::Target;
use crate::text::paths::relative;
use crate::text::words::code;
use crate::workspace::Deliveries;

/// How the harm of a file that no clone would have begins.
pub(super) const GIT_IGNORES: &str = "git ignores";

pub(super) struct Harm {
    /// The skill, part or plugin that is harmed.
    pub path: Arc<Path>,
    /// Such as "Codex would lose `hooks/hooks.json`".
    pub what: String,
}

/// Everything for which `after` is worse than `before`.
pub(super) fn harms(goal: &Goal, before: &State, after: &State) -> Vec<Harm> {
    let mut harms = losses(before, after);
    let routes: HashMap<_, _> = before.analysis.routes.existing().map(|route| (key(route), route)).collect();
    for new in after.analysis.routes.existing() {
        let old = routes.get(&key(new)).copied();
        if let Some(old) = old {
            harms.extend(renamed_skills(after, old, new));
            harms.extend(changed_plugins(after, old, new));
        }
        if new.kind == RouteKind::Install && !new.is_scan() {
            harms.extend(published_by_mistake(goal, (before, old), (after, new)));
            harms.extend(listed_in_vain(goal, old, new));
        }
        if new.support == Support::Offered
            && !new.refusals().is_empty()
            && old.is_none_or(|it| it.refusals().is_empty())
        {
            let path = new.faults[new.refusals()[0]].file.clone();
            harms.push(Harm { what: format!("{} would refuse {}", new.target.name, show(after, &path)), path });
        }
    }
    harms
}

/// The new files that no clone would have.
pub(super) fn ignored_files(after: &State, changes: &[FileChange]) -> Vec<Harm> {
    let harm = |change: &FileChange| {
        let ignored =
            change.file.ancestors().take_while(|&path| *path != *after.root && !after.tree().is_in_clone(path));
        Some(Harm { path: change.file.clone(), what: format!("{GIT_IGNORES} {}", show(after, ignored.last()?)) })
    };
    changes.iter().filter_map(harm).collect()
}

fn key(route: Resolved<'_>) -> (String, Arc<Path>) {
    (route.id(), route.root.folder.clone())
}

fn show(state: &State, path: &Path) -> String {
    code(&relative(path, &state.root))
}

fn losses(before: &State, after: &State) -> Vec<Harm> {
    let remaining: HashSet<_> =
        after.analysis.routes.all().map(|route| (route.target, route.root.folder.clone())).collect();
    let lost = Deliveries::of(&before.analysis).lost_in(&Deliveries::of(&after.analysis));
    // A plugin in a subfolder is no route of its own once a marketplace lists it.
    let lost = lost.into_iter().filter(|lost| remaining.contains(&(lost.target, lost.root.clone())));
    // What is written inside a manifest moves with a copy of it, and `changed_plugins` follows it there.
    let lost = lost.filter(|lost| !manifest_paths().iter().any(|path| lost.file.ends_with(path)));
    lost.map(|lost| Harm {
        what: format!("{} would lose {}", lost.target.name, show(after, &lost.file)),
        path: lost.file,
    })
    .collect()
}

fn renamed_skills(after: &State, old: Resolved<'_>, new: Resolved<'_>) -> Vec<Harm> {
    // A skill that two plugins bring has two names, and keeps the old one if its plugin still brings it.
    let paths = LazyCell::new(|| {
        let paths = new.route().found.iter().filter(|found| !new.is_blocked(found));
        paths.map(|found| (&found.file, &found.prefix)).collect::<HashSet<_>>()
    });
    let renamed = |(&id, delivery): (&usize, _)| {
        let file = &old.skills[id].location.file;
        let (was, is) = (old.typed_name(id)?, new.typed_name(after.id(file)?)?);
        let what = || format!("{} would rename {} to {}", new.target.name, code(&was), code(&is));
        let is_renamed = was != is && !paths.contains(&(file, &old.found(delivery).prefix));
        is_renamed.then(|| Harm { path: file.clone(), what: what() })
    };
    old.deliveries.iter().filter_map(renamed).collect()
}

/// The plugins that a user can install, each with the `X@Y` that the user types.
pub(super) fn installable(route: Resolved<'_>) -> Vec<(String, &Plugin)> {
    let marketplace = marketplace_of(route).and_then(|manifest| manifest.text("name"));
    let plugins = route.route().plugins.iter().filter(|it| it.blocked_by.is_empty() && route.refusals().is_empty());
    let id = |plugin: &Plugin| match plugin.entry_name().zip(marketplace) {
        Some((name, marketplace)) => format!("{name}@{marketplace}"),
        None => plugin.name.to_string(),
    };
    plugins.map(|plugin| (id(plugin), plugin)).collect()
}

/// Each plugin must still install by the same command, with its commands, subagents, hooks and servers.
fn changed_plugins(after: &State, old: Resolved<'_>, new: Resolved<'_>) -> Vec<Harm> {
    let mut now: HashMap<_, _> = installable(new).into_iter().collect();
    if marketplace_of(old).is_none() {
        now = now.into_values().map(|plugin| (plugin.name.to_string(), plugin)).collect();
    }
    let mut harms = Vec::new();
    for (id, was) in installable(old) {
        let Some(is) = now.get(&id) else {
            let what = format!("{} would no longer install {}", new.target.name, code(&id));
            harms.push(Harm { path: was.root.clone(), what });
            continue;
        };
        // Users type the plugin's name before that of each skill, command and subagent.
        let is_typed = |part: &Part| matches!(part.kind, PartKind::Command | PartKind::Subagent);
        if was.name != is.name && marketplace_of(old).is_some() && loaded_parts(was).any(is_typed) {
            let what = format!("{} would rename the commands and subagents of {}", new.target.name, code(&id));
            harms.push(Harm { path: was.root.clone(), what });
        }
        let kept: BTreeSet<_> = loaded_parts(is).map(identity).collect();
        for part in loaded_parts(was).filter(|part| !kept.contains(&identity(part))) {
            let (key, file) = (code(part.kind.key()), show(after, &part.file));
            let what = format!("{} would lose the {key} in {file}", new.target.name);
            harms.push(Harm { path: part.file.clone(), what });
        }
    }
    harms
}

/// A plugin without skills is listed only for its other parts, so it is left out where those would not arrive whole.
fn listed_in_vain(goal: &Goal, old: Option<Resolved<'_>>, new: Resolved<'_>) -> Vec<Harm> {
    let mut roots: HashSet<_> = goal.packages.iter().map(|package| &package.root).collect();
    goal.packages.iter().filter(|package| !package.skills.is_empty()).for_each(|it| _ = roots.remove(&it.root));
    old.iter().flat_map(|old| &old.route().plugins).for_each(|plugin| _ = roots.remove(&plugin.root));
    let costly = new.scopes.iter().filter(|(_, scope)| **scope <= Scope::Item);
    let faulty: HashSet<_> = costly.flat_map(|(&fault, _)| new.route().faults[fault].file.ancestors()).collect();
    // Cursor's parts are not modelled, and a marketplace's owner may get what a borrower does not.
    let must_have_parts = new.support == Support::Offered && new.target != Target::Cursor;
    let is_in_vain = |plugin: &&Plugin| {
        roots.contains(&plugin.root)
            && plugin.root != new.root.folder
            && (faulty.contains(&*plugin.root) || must_have_parts && loaded_parts(plugin).next().is_none())
    };
    let what = |plugin: &Plugin| format!("{} would not get all of {}", new.target.name, code(&plugin.name));
    new.plugins.iter().filter(is_in_vain).map(|plugin| Harm { path: plugin.root.clone(), what: what(plugin) }).collect()
}

fn loaded_parts(plugin: &Plugin) -> impl Iterator<Item = &Part> {
    plugin.parts.iter().filter(|part| part.blocked_by.is_empty())
}

/// A part that is written inside a manifest is known by its value, and any other by its file.
fn identity(part: &Part) -> (PartKind, String) {
    let inline = part.source.as_ref().zip(part.json()).filter(|_| part.inline.is_some());
    let value = inline.map(|(manifest, json)| format!("{:?}", value_of(&manifest.source.text, json)));
    (part.kind, value.unwrap_or_else(|| part.file.to_string_lossy().into()))
}

fn published_by_mistake(
    goal: &Goal,
    (before, old): (&State, Option<Resolved<'_>>),
    (after, new): (&State, Resolved<'_>),
) -> Vec<Harm> {
    let digests: HashSet<_> = goal.published.iter().filter_map(|file| after.skill(file)?.digest).collect();
    let delivered = new.deliveries.iter().filter(|(_, delivery)| delivery.status.is_delivered());
    let skills = delivered.map(|(&id, _)| &new.skills[id]).filter(|skill| {
        let file = &skill.location.file;
        let was_delivered = old.zip(before.id(file)).is_some_and(|(old, id)| old.status(id).is_delivered());
        let is_copy = skill.digest.is_some_and(|digest| digests.contains(&digest));
        !(was_delivered || is_copy || goal.may_publish(after, file))
    });
    let what = |file: &Path| format!("{} would get {}, which no manifest lists", new.target.name, show(after, file));
    skills.map(|skill| Harm { path: skill.location.file.clone(), what: what(&skill.location.file) }).collect()
}
