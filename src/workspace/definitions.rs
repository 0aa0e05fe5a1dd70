//! Finds and checks the subagents and commands that agents load from a project, a plugin or an extension.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::Value;

use super::unit::{Choice, Unit};
use super::{Scope, Workspace, guarded};
use crate::discover::{Entry, Location, Lookup, Place, SKILL_FILE, Tree, is_agent_manifest, is_skill_file};
use crate::fs::Kind;
use crate::lint::Linter;
use crate::skill::{FileKind, Plugin, Source, Subject};
use crate::targets::definitions::{Definition, PROJECT_FOLDERS};
use crate::targets::{Target, Targets};
use crate::text::paths::normalize;

/// A folder with one of these entries may hold definitions, or a manifest that names some.
const SIGNS: [&str; 5] = ["agents", "agent", "commands", "command", ".claude-plugin"];
const COPILOT_MANIFESTS: [&str; 3] = [".plugin/plugin.json", "plugin.json", ".github/plugin/plugin.json"];

/// A file or folder of definitions, and who reads it.
struct Origin {
    path: PathBuf,
    kind: Definition,
    /// The targets for which the repository put it there.
    owners: Targets,
    /// Those that read another agent's place.
    borrowers: Targets,
    is_plugin: bool,
}

struct Found {
    location: Location,
    kind: Definition,
    owners: Targets,
    borrowers: Targets,
    is_plugin: bool,
}

impl Workspace {
    pub(super) fn check_definitions(&self, tree: &Tree, scope: &Scope<'_>) -> Vec<Unit> {
        let mut hosts = tree.walked_folders(&SIGNS);
        // A PATH may lie inside a folder of definitions.
        for path in &self.scanned {
            let inside = path.ancestors().filter(|above| SIGNS.iter().any(|sign| above.ends_with(sign)));
            hosts.extend(
                inside.filter_map(Path::parent).filter(|host| host.starts_with(&self.root)).map(Path::to_owned),
            );
        }
        hosts.sort();
        hosts.dedup();
        let origins: Vec<_> = hosts.par_iter().flat_map_iter(|host| origins(tree, host)).collect();
        let mut found = BTreeMap::new();
        for origin in &origins {
            self.collect_definitions(tree, origin, &mut found);
        }
        found.into_par_iter().filter_map(|(_, found)| self.check_definition(tree, found, scope)).collect()
    }

    fn collect_definitions(&self, tree: &Tree, origin: &Origin, found: &mut BTreeMap<PathBuf, Found>) {
        let root = tree.locate(&origin.path, Entry::Other).root;
        let inside = |path: &Path| {
            let (real, kind) = tree.resolve(path)?;
            real.strip_prefix(&root).ok()?.iter().all(|part| part != ".git").then_some((real, kind))
        };
        let Some((start, kind)) = inside(&origin.path) else { return };
        // Only Claude Code and OpenCode look into subfolders.
        let descends = !(origin.owners & Targets::of(&[Target::ClaudeCode, Target::OpenCode])).is_empty();
        let keep =
            |path: &Path, kind| kind != Kind::Folder || descends && tree.listing(path).kind_of(SKILL_FILE).is_none();
        for file in if kind == Kind::Folder { tree.files_below(&start, keep) } else { vec![start.clone()] } {
            if file.extension().is_none_or(|extension| extension != "md") || is_skill_file(&file) {
                continue;
            }
            let below = file.strip_prefix(&start).unwrap_or(&file);
            let reached_as = if kind == Kind::Folder { origin.path.join(below) } else { origin.path.clone() };
            let real = match tree.kind(&file) {
                Some(Kind::File) => file.clone(),
                _ => match inside(&file) {
                    Some((real, Kind::File)) => real,
                    _ => continue,
                },
            };
            let is_named = |path: &Path| !self.options.force_exclude && self.scanned.iter().any(|given| given == path);
            let is_excluded = |path: &Path| {
                path.ancestors().take_while(|above| !is_named(above)).any(|above| self.is_excluded(above))
            };
            let is_wanted = self.is_scanned(&reached_as) || self.is_scanned(&real);
            if !is_wanted
                || is_excluded(&real)
                || is_excluded(&reached_as)
                || !tree.is_in_clone(&real) && !is_named(&real)
            {
                continue;
            }
            let entry = found.entry(real.clone()).or_insert_with(|| Found {
                location: tree.locate(&real, Entry::Other),
                kind: origin.kind,
                owners: Targets::NONE,
                borrowers: Targets::NONE,
                is_plugin: false,
            });
            if entry.kind != origin.kind {
                continue;
            }
            if reached_as != real {
                entry.location.places.push(Place { path: reached_as.into(), ..entry.location.places[0].clone() });
            }
            entry.owners |= origin.owners;
            entry.is_plugin |= origin.is_plugin;
            if below.components().count() <= 1 {
                entry.borrowers |= origin.borrowers;
            }
        }
    }

    /// `None` if no selected target reads it.
    fn check_definition(&self, tree: &Tree, found: Found, scope: &Scope<'_>) -> Option<Unit> {
        let Found { location, kind, owners, borrowers, is_plugin } = found;
        let (configured, policy) = self.config.for_skill(&location);
        let (targets, borrowed) = match self.targets_for(&location, configured) {
            (named, Choice::Named) => (named & (owners | borrowers), Targets::NONE),
            _ if is_plugin => (owners | borrowers, borrowers - owners),
            _ => (owners, Targets::NONE),
        };
        if targets.is_empty() {
            return None;
        }
        let mut unit = Unit::new(location.clone(), targets, (scope.is_changed)(&location));
        let done = guarded(|| {
            let is_linted = (scope.is_linted)(&location);
            // A survey needs to know what the file is. A report on other files does not.
            if !is_linted && scope.is_reported {
                return Ok(());
            }
            let source = Source::read(tree, &location.file)?;
            let kind = match kind {
                _ if is_documentation(&location.file, &source.text) => FileKind::Bundled,
                Definition::Subagent => FileKind::Subagent,
                Definition::Command => FileKind::Command,
            };
            unit.kind = kind;
            if !is_linted {
                return Ok(());
            } else if source.is_too_large() {
                self.notice_too_large(tree, &location.file, &source);
            }
            let subject = Subject { kind, borrowed, ..Subject::skill(&location, tree, targets) };
            self.check_file(&Linter { subject, finish: self.finish(&policy) }, source, scope, &mut unit);
            Ok(())
        });
        if let Err(why) = done {
            unit.fail(&location.file, why);
        }
        Some(unit)
    }
}

/// A README, or notes that subagents share, which lies among them and has no header.
fn is_documentation(file: &Path, text: &str) -> bool {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let is_nested = !file.parent().is_some_and(|folder| SIGNS.iter().any(|sign| folder.ends_with(sign)));
    let is_subagent = file.ancestors().skip(2).take(3).any(|above| above.ends_with("agents"));
    let has_header = text.trim_start_matches(crate::text::BOM).trim_start().starts_with("---");
    stem.starts_with('_')
        || !has_header && (stem.starts_with("README") || *stem == stem.to_uppercase() || is_nested && is_subagent)
}

fn origins(tree: &Tree, host: &Path) -> Vec<Origin> {
    let location = tree.locate(&host.join(SIGNS[0]), Entry::Other);
    let listing = tree.listing(host);
    if host.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")) {
        // A project's folder inside a skill is a template for the user's project.
        let folders = PROJECT_FOLDERS.iter().filter(|_| location.outer_skill.is_none());
        let here = folders.filter_map(|&(folder, kind, ids)| {
            let (home, name) = folder.split_once('/')?;
            let (owners, borrowers) = (Targets::of(&ids[..1]), Targets::of(&ids[1..]));
            let is_here = host.ends_with(home) && listing.kind_of(name).is_some();
            is_here.then(|| Origin { path: host.join(name), kind, owners, borrowers, is_plugin: false })
        });
        return here.collect();
    }

    let root = &location.root;
    let has = |path: &str| tree.lookup(root, host, path) == Lookup::Found;
    // A skill's own `agents/` holds no subagents, even if a marketplace lists the skill's folder.
    let may_be_plugin = has(".claude-plugin/plugin.json") || listing.kind_of(SKILL_FILE).is_none();
    let claude =
        may_be_plugin.then(|| Plugin::holding(tree, root, host)).flatten().filter(|plugin| plugin.root == host);
    let copilot = COPILOT_MANIFESTS
        .iter()
        .filter(|path| has(path) && is_agent_manifest(tree, host, path))
        .find_map(|path| tree.json(root, host, path));
    let copilot = copilot.filter(|manifest| manifest["name"].is_string());

    let mut origins = Vec::new();
    for (key, kind) in [("agents", Definition::Subagent), ("commands", Definition::Command)] {
        let mut add = |manifest: &Value, owners, borrowers| {
            let paths = listed_paths(&manifest[key]).unwrap_or_else(|| vec![key]);
            let inside =
                paths.into_iter().map(|path| normalize(&host.join(path))).filter(|path| path.starts_with(host));
            origins.extend(inside.filter(|path| path != host).map(|path| Origin {
                path,
                kind,
                owners,
                borrowers,
                is_plugin: true,
            }));
        };
        if let Some(plugin) = &claude {
            let borrowers = if copilot.is_none() { Targets::of(&[Target::Copilot]) } else { Targets::NONE };
            add(&plugin.manifest, Targets::of(&[Target::ClaudeCode]), borrowers);
        }
        if let Some(manifest) = &copilot {
            add(manifest, Targets::of(&[Target::Copilot]), Targets::NONE);
        }
        if kind == Definition::Subagent && has("gemini-extension.json") {
            add(&Value::Null, Targets::of(&[Target::Gemini]), Targets::NONE);
        }
    }
    origins
}

/// The paths that a manifest gives in place of the usual folder.
fn listed_paths(value: &Value) -> Option<Vec<&str>> {
    match value {
        Value::String(path) => Some(vec![path]),
        Value::Array(paths) => Some(paths.iter().filter_map(Value::as_str).collect()),
        _ => None,
    }
}
