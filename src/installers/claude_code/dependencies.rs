//! A plugin's `dependencies`. Claude Code loads nothing of a plugin while one of them is missing or refused.
//!
//! A range of versions is not judged, since a git tag may supply a version that the checkout does not have.

use foldhash::{HashMap, HashSet};

use crate::installers::fault::{FaultId, Problem, Scope};
use crate::installers::route::{MAX_BLOCKERS, Route};
use crate::installers::schema::{Key, Shape};
use crate::parse::json::Json;
use crate::repository::Manifest;

pub(super) const KEY: Key = Key::new(
    "dependencies.*",
    Shape::new("must be `NAME`, `NAME@MARKETPLACE`, or an object with a `name`", |json| read(json).is_some()),
);

/// The plugin's name, and its marketplace's.
fn read(item: &Json) -> Option<(&str, Option<&str>)> {
    let (name, marketplace) = match item.as_str() {
        Some(text) => {
            let text = text.split_once("@^").map_or(text, |(before_range, _)| before_range);
            text.split_once('@').map_or((text, None), |(name, marketplace)| (name, Some(marketplace)))
        }
        None => {
            (item.text("name")?, item.get("marketplace").map(|marketplace| marketplace.as_str().unwrap_or_default()))
        }
    };
    let is_name = |text: &str| !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c));
    (is_name(name) && marketplace.is_none_or(is_name)).then_some((name, marketplace))
}

/// Blocks each plugin of the route whose dependencies the marketplace, with these `entries`, cannot supply.
pub(super) fn check(route: &mut Route, marketplace: &Manifest, entries: &[&Json]) {
    let listed: HashSet<_> = entries.iter().filter_map(|entry| entry.text("name")).collect();
    let allowed = marketplace.get("allowCrossMarketplaceDependenciesOn").map_or(&[][..], Json::one_or_many);
    let allowed: HashSet<_> = allowed.iter().filter_map(Json::as_str).collect();
    let entry_at: HashMap<_, _> = entries.iter().map(|entry| (entry.span, *entry)).collect();
    let entry_of: Vec<_> =
        route.plugins.iter().map(|plugin| entry_at.get(&plugin.entry.as_ref()?.1).copied()).collect();

    let mut dependents: HashMap<String, Vec<usize>> = HashMap::default();
    for (index, entry) in entry_of.iter().enumerate() {
        let manifest = route.plugins[index].manifest.clone();
        let in_manifest = manifest.as_deref().and_then(|manifest| Some((manifest, manifest.object()?)));
        for (file, holder) in in_manifest.into_iter().chain(entry.map(|entry| (marketplace, entry))) {
            for item in
                holder.get("dependencies").and_then(Json::as_list).unwrap_or_default().iter().take(MAX_DEPENDENCIES)
            {
                let Some((name, other)) = read(item) else { continue };
                let problem = match other.filter(|&other| Some(other) != marketplace.text("name")) {
                    Some(other) if allowed.contains(other) => continue,
                    Some(other) => Problem::ForeignDependency(other.to_owned()),
                    None if !listed.contains(name) => Problem::MissingDependency(name.to_owned()),
                    None => {
                        dependents.entry(name.to_owned()).or_default().push(index);
                        continue;
                    }
                };
                let fault = route.add_fault(problem.at(&file.file, item.span), Scope::Plugin);
                route.plugins[index].blocked_by.push(fault);
            }
        }
    }
    pass_on_refusals(route, &entry_of, dependents);
}

/// Entries may share a manifest, so the work for each must have a bound.
const MAX_DEPENDENCIES: usize = 1000;

/// What blocks a plugin blocks those that depend on it.
fn pass_on_refusals(route: &mut Route, entry_of: &[Option<&Json>], mut dependents: HashMap<String, Vec<usize>>) {
    let mut names = HashSet::default();
    // Of two entries with one name, only the second is refused.
    let is_first: Vec<_> =
        entry_of.iter().map(|entry| names.insert(entry.and_then(|entry| entry.text("name")))).collect();
    let mut pending: Vec<_> = (0..route.plugins.len()).collect();
    while let Some(index) = pending.pop() {
        // Claude Code switches on a dependency that is off by default.
        let is_refusal = |fault: &FaultId| {
            !matches!(route.faults[*fault].problem, Problem::RefusedValue(Key { is_switch: true, .. }))
        };
        let faults: Vec<_> =
            route.plugins[index].blocked_by.iter().copied().filter(is_refusal).take(MAX_BLOCKERS).collect();
        let name =
            entry_of[index].and_then(|entry| entry.text("name")).filter(|_| is_first[index] && !faults.is_empty());
        for dependent in name.and_then(|name| dependents.remove(name)).unwrap_or_default() {
            if route.plugins[dependent].blocked_by.is_empty() {
                route.plugins[dependent].blocked_by.clone_from(&faults);
                pending.push(dependent);
            }
        }
    }
}
