//! Checks the files outside skills that an agent gets: subagents, commands, manifests, and whatever else a plugin ships.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;
use rayon::prelude::*;

use super::checker::Checker;
use super::guard::guarded;
use super::unit::Unit;
use crate::fs::Kind;
use crate::installers::{PartKind, Route, RouteKind, Support};
use crate::lint::Linter;
use crate::repository::{Entry, Location, Place, Source};
use crate::routes::{Audience, DefinitionSummary, Summaries};
use crate::skill::{FileKind, Subject};
use crate::targets::Targets;
use crate::targets::definitions::PROJECT_FOLDERS;
use crate::text::BOM;
use crate::text::paths::{ancestors, parent};

/// A subagent or a command, with the agents that load it.
struct Definition {
    location: Location,
    kind: FileKind,
    /// Whether it lies in a subfolder of the folder of such files.
    is_nested: bool,
    offered: Targets,
    borrowed: Targets,
    /// The agents that read it from another agent's project folder. They are checked for only if they are named.
    visiting: Targets,
}

pub(super) fn check_definitions(checker: &Checker<'_>, routes: &[Arc<Route>]) -> Vec<Unit> {
    let mut found: BTreeMap<&OsStr, Definition> = BTreeMap::new();
    for route in routes.iter().filter(|route| route.exists() || route.kind == RouteKind::Project) {
        for (plugin, part) in route.all_parts() {
            let kind = match part.kind {
                PartKind::Subagent => FileKind::Subagent,
                PartKind::Command => FileKind::Command,
                _ => continue,
            };
            let workspace = checker.workspace;
            if !workspace.is_scanned(&part.file) && !workspace.is_scanned(&part.seen_as)
                || workspace.is_left_out(&part.file)
                || workspace.is_left_out(&part.seen_as)
            {
                continue;
            }
            let definition = found.entry(part.file.as_os_str()).or_insert_with(|| {
                let (location, none) = (checker.repository.tree.locate(&part.file, Entry::Other), Targets::NONE);
                Definition {
                    location,
                    kind,
                    is_nested: part.name.contains('/'),
                    offered: none,
                    borrowed: none,
                    visiting: none,
                }
            });
            if definition.kind != kind {
                continue;
            }
            let places = &mut definition.location.places;
            if places.iter().all(|place| place.path != part.seen_as) {
                places.push(Place { path: part.seen_as.clone(), ..places[0].clone() });
            }
            *match plugin {
                Some(plugin) if route.plugins[plugin].is_offered || route.support == Support::Offered => {
                    &mut definition.offered
                }
                Some(_) => &mut definition.borrowed,
                None if owns_folder(route, &part.seen_as) => &mut definition.offered,
                None => &mut definition.visiting,
            } |= route.target.into();
        }
    }
    found.into_par_iter().filter_map(|(_, definition)| check_definition(checker, &definition)).collect()
}

/// Whether a project's subagent or command lies in the folder of the route's own agent.
fn owns_folder(route: &Route, file: &Path) -> bool {
    PROJECT_FOLDERS
        .iter()
        .any(|(folder, _, readers)| readers[0] == route.target && file.starts_with(route.root.folder.join(folder)))
}

/// The summary of each subagent and command among `documents`.
pub(super) fn definition_summaries(documents: &[Unit]) -> Summaries<'_> {
    documents.iter().filter_map(|unit| Some((&*unit.location.file, unit.definition.as_ref()?))).collect()
}

/// `None` if no selected target reads it. An analysis of every route still reads it for its name.
fn check_definition(checker: &Checker<'_>, definition: &Definition) -> Option<Unit> {
    let Definition { ref location, offered, borrowed, visiting, .. } = *definition;
    let (named, _) = checker.workspace.config.for_skill(location);
    let named_readers = named & (offered | borrowed | visiting);
    let audience = Audience::of_file(named_readers, offered, borrowed);
    let is_selected = !audience.targets.is_empty() && named_readers.is_empty() == named.is_empty();
    if !is_selected && !checker.scope.has_every_route {
        return None;
    }
    let audience = if is_selected { audience } else { Audience::of_file(Targets::NONE, Targets::NONE, Targets::NONE) };
    let mut unit = Unit { kind: definition.kind, ..checker.unit(location, audience) };
    // Even a file that is not linted may take another's name, or cost its agent the whole configuration.
    check_with(checker, location, &mut unit, is_selected && (checker.scope.is_linted)(location), |unit| {
        let source = Source::read(checker.repository.tree.files(), &location.file)?;
        if is_documentation(definition, &source.text) {
            unit.kind = FileKind::Bundled;
        }
        Ok(Some(source))
    });
    Some(unit)
}

/// A README, or notes that subagents share, which lies among them and has no frontmatter.
fn is_documentation(definition: &Definition, text: &str) -> bool {
    let stem = definition.location.file.file_stem().unwrap_or_default().to_string_lossy();
    let has_frontmatter = text.trim_start_matches(BOM).trim_start().starts_with("---");
    let is_notes = definition.is_nested && definition.kind == FileKind::Subagent;
    stem.starts_with('_')
        || !has_frontmatter && (stem.starts_with("README") || *stem == stem.to_uppercase() || is_notes)
}

/// Reads the unit's file, and lints it unless `read` finds it binary.
fn check_with(
    checker: &Checker<'_>,
    location: &Location,
    unit: &mut Unit,
    is_linted: bool,
    read: impl FnOnce(&mut Unit) -> std::io::Result<Option<Source>>,
) {
    let done = guarded(|| {
        if let Some(source) = read(unit)? {
            let (_, policy) = checker.workspace.config.for_skill(location);
            let subject = Subject { kind: unit.kind, ..checker.subject(location, unit.audience) };
            let linter = Linter { subject, finish: checker.workspace.finish(&policy) };
            let file = if is_linted { checker.check_file(&linter, &source, unit) } else { linter.skill(&source) };
            unit.definition = (unit.is_definition() && file.is_readable()).then(|| DefinitionSummary::new(&file));
        }
        Ok(())
    });
    if let Err(why) = done {
        unit.fail(&location.file, why);
    }
}

/// Searches each manifest that an agent reads, and each other file that a plugin's install copies, for what is not safe to ship.
///
/// The files of the `checked` units are left to those.
pub(super) fn check_shipped<'u>(
    checker: &Checker<'_>,
    routes: &[Arc<Route>],
    checked: impl Iterator<Item = &'u Unit>,
) -> Vec<Unit> {
    let Checker { workspace, repository, scope, .. } = *checker;
    let tree = &repository.tree;
    let own_path = |unit: &'u Unit| if unit.summary.is_some() { unit.location.folder() } else { &*unit.location.file };
    let checked: HashSet<_> =
        checked.filter(|unit| !unit.audience.is_fixture).map(|unit| own_path(unit).as_os_str()).collect();
    let is_covered = |path: &Path| ancestors(path).any(|above| checked.contains(above.as_os_str()));

    let mut files: BTreeMap<OsString, (FileKind, Targets)> = BTreeMap::new();
    let mut roots: BTreeMap<&OsStr, Targets> = BTreeMap::new();
    for route in routes.iter().filter(|route| route.exists()) {
        for file in route
            .manifests
            .iter()
            .map(|file| &file.0)
            .filter(|file| workspace.is_scanned(file) && !workspace.is_left_out(file) && !is_covered(file))
        {
            files.entry(file.as_os_str().into()).or_insert((FileKind::Manifest, Targets::NONE)).1 |=
                route.target.into();
        }
        for plugin in &route.plugins {
            *roots.entry(plugin.root.as_os_str()).or_default() |= route.target.into();
        }
    }
    let above_scanned: HashSet<_> = repository.scanned.iter().flat_map(|path| path.ancestors()).collect();
    let ships = |path: &Path, kind| {
        let is_given = || {
            tree.is_walked(parent(path).unwrap_or(path)) || above_scanned.contains(path) || workspace.is_scanned(path)
        };
        let is_worktree =
            || kind == Kind::Folder && !tree.is_walked(path) && tree.listing(path).kind_of(".git").is_some();
        let is_inner_plugin = kind == Kind::Folder && roots.contains_key(path.as_os_str());
        !checked.contains(path.as_os_str())
            && !is_inner_plugin
            && is_given()
            && !workspace.is_left_out(path)
            && tree.is_in_clone(path)
            && !is_worktree()
    };
    if scope.searches_shipped_files {
        let below = |(root, targets): (&&OsStr, &Targets)| {
            let root = Path::new(root);
            (!is_covered(root)).then(|| (tree.files_below(root, ships), *targets))
        };
        for (paths, targets) in roots.par_iter().filter_map(below).collect::<Vec<_>>() {
            for path in paths.into_iter().filter(|path| tree.kind(path) == Some(Kind::File)) {
                files.entry(path.into()).or_insert((FileKind::Bundled, targets));
            }
        }
    }

    let check = |(file, (kind, readers)): (OsString, (FileKind, Targets))| {
        let file = PathBuf::from(file);
        let location = tree.locate(&file, Entry::Other);
        let audience = Audience::of_file(workspace.config.for_skill(&location).0, readers, Targets::NONE);
        let mut unit = Unit { kind, ..checker.unit(&location, audience) };
        if (scope.is_linted)(&location) {
            check_with(checker, &location, &mut unit, true, |_| match kind {
                FileKind::Manifest => Ok(Some(tree.read_manifest(&file).source.clone())),
                _ => Source::read_bundled(tree.files(), &file),
            });
        }
        unit
    };
    Vec::from_iter(files).into_par_iter().with_max_len(32).map(check).collect()
}
