//! `skillcomb new`. The skill is checked in memory, and written only if it passes.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use foldhash::HashSet;
use rayon::prelude::*;

use super::{Done, print};
use crate::config::Config;
use crate::disk;
use crate::explain::enable_command;
use crate::fs::{Disk, FileSystem, Kind, Overlay, working_tree};
use crate::output::escape;
use crate::report::{Finding, Report};
use crate::repository::{Entry, Location, SKILL_FILE, Tree, is_skill_file};
use crate::routes::Tally;
use crate::rules::{Check, Severity};
use crate::scaffold::Scaffold;
use crate::skill::{Document, Source, Subject};
use crate::targets::Targets;
use crate::text::paths::relative;
use crate::text::words::{code, list, quoted, slug};
use crate::workspace::{BaselineUse, Options, Workspace};

const MAX_NAME_BYTES: usize = 64;

/// The skills that the project has already.
struct Others<'a> {
    tree: &'a Tree,
    locations: Vec<Location>,
}

pub(super) fn run(name: &str, root: Option<&Path>, named: Options, cwd: &Path) -> Done {
    refuse_bad_name(name)?;
    let files = Arc::new(Overlay::new(working_tree()));
    let start = files.real_path(&cwd.join(root.unwrap_or(cwd)));
    let top = top_folder(&start, cwd)?;
    let options = Options { paths: vec![top.clone()], baseline: BaselineUse::Skip, allow_empty: true, ..named };
    let workspace = Workspace::open(files.clone(), cwd, options).map_err(|error| error.to_string())?;
    let analysis = workspace.resolve_routes(files.clone());
    let skills = analysis.routes.skills.iter().filter(|skill| skill.is_checked);
    let others = Others { tree: analysis.tree(), locations: skills.map(|skill| skill.location.clone()).collect() };

    let folder = home(&others.locations, &start, root.is_some(), &top).join(name);
    // A declared copy is made from its source.
    let folder = workspace.config.source_of(&folder).unwrap_or(folder);
    disk::refuse_planted_link(&folder, &top).map_err(|error| format!("{}: {error}", relative(&folder, cwd)))?;
    let file = files.real_path(&folder).join(SKILL_FILE);
    refuse_taken(name, &folder, &others, cwd)?;

    let check = || workspace.check(&AtomicUsize::new(0)).map_err(|error| error.to_string());
    let before = check()?;
    // Which targets and overrides apply depends on the links that lead to it, which only a walk finds.
    files.set(&file, Some(Vec::new()));
    let found = workspace.resolve_routes(files.clone());
    let unit = found.units.iter().find(|unit| *unit.location.file == *file);
    let location = unit.map_or_else(|| found.tree().locate(&file, Entry::Skill), |unit| unit.location.clone());
    let (configured, policy) = workspace.config.for_skill(&location);
    let targets = unit.map_or(configured, |unit| unit.audience.targets);
    let usual = |key: &str| most_common(values(&others, key).into_iter().map(|(_, value)| value));
    let scaffold = Scaffold { name, targets, house: &policy.house, usual: &usual };
    let text = scaffold.text();
    files.set(&file, Some(text.clone().into()));
    let after = check()?;
    let known: HashSet<_> = before.findings.iter().flat_map(Finding::costs).collect();
    let caused: Vec<_> =
        after.findings.iter().filter(|finding| !finding.costs().all(|cost| known.contains(&cost))).collect();

    let shown = relative(&file, cwd);
    // What a project rule finds is fixed elsewhere, such as in a manifest's list.
    let is_fatal =
        |finding: &&Finding| finding.severity == Severity::Error && !matches!(finding.rule.check, Check::Project(_));
    if let Some(finding) = caused.iter().copied().find(is_fatal) {
        return Err(format!("{shown} would not pass, and was not written: {} [{}]", finding.advice(), finding.rule.id));
    }
    disk::write_new(&file, &text).map_err(|error| format!("cannot write {shown}: {error}"))?;

    let mut said = format!("Wrote {shown} for {}.\n", list(targets.short_ids(), "and"));
    _ = writeln!(said, "Fill in {}, and the body.", list(scaffold.keys()[1..].iter().map(|key| code(key)), "and"));
    let (no_route, elsewhere): (Vec<&Finding>, Vec<_>) = caused.iter().partition(|it| it.rule.id == "no-route");
    let left_out: Targets = no_route.iter().map(|finding| finding.targets).collect();
    if !left_out.is_empty() {
        _ = writeln!(said, "To make it reach {}, run {}.", left_out.names(), enable_command(left_out));
    }
    for finding in elsewhere {
        let place = format!("{}:{}", relative(&finding.file, cwd), finding.region.start.line);
        _ = writeln!(said, "{place}: {}[{}]: {}", finding.severity.word(), finding.rule.id, finding.advice());
    }
    let missed = routes_without_it(&before, &after);
    if !missed.is_empty() {
        let advice = "A manifest may have to list it; `skillcomb matrix` says why.";
        _ = writeln!(said, "It does not reach {} yet. {advice}", list(missed, "or"));
    }
    print(&escape::block(&said))
}

/// The routes that lose one more skill than they did.
fn routes_without_it<'a>(before: &Report, after: &'a Report) -> Vec<&'a str> {
    let lost_before = |route: &str| before.routes.iter().find(|tally| tally.route == route).map_or(0, Tally::lost);
    after.routes.iter().filter(|tally| tally.lost() > lost_before(&tally.route)).map(|tally| &*tally.route).collect()
}

fn refuse_bad_name(name: &str) -> Result<(), String> {
    let portable = slug(name);
    if portable == name && (1..=MAX_NAME_BYTES).contains(&name.len()) {
        return Ok(());
    }
    let mut why =
        format!("{} is no name for a skill: use up to 64 lowercase letters, digits and single hyphens", quoted(name));
    if (1..=MAX_NAME_BYTES).contains(&portable.len()) {
        _ = write!(why, ", such as `{portable}`");
    }
    Err(why)
}

fn refuse_taken(name: &str, folder: &Path, others: &Others<'_>, cwd: &Path) -> Result<(), String> {
    let is_free = match Disk.kind(folder) {
        Ok(Kind::Folder) => {
            Disk.list(folder).is_ok_and(|entries| !entries.iter().any(|(name, _)| is_skill_file(name.as_ref())))
        }
        Ok(_) => false,
        Err(_) => true,
    };
    if !is_free {
        return Err(format!("{} is there already", relative(folder, cwd)));
    }
    let by_header = values(others, "name").into_iter().find(|(_, taken)| taken.eq_ignore_ascii_case(name));
    let by_folder = || {
        others
            .locations
            .iter()
            .find(|skill| !skill.is_repository_root() && skill.folder_name().eq_ignore_ascii_case(name))
    };
    match by_header.map(|(skill, _)| skill).or_else(by_folder) {
        Some(skill) => Err(format!("the name `{name}` is taken by {}", relative(&skill.file, cwd))),
        None => Ok(()),
    }
}

/// What a check of this project covers: the folder of its config, or else its repository.
fn top_folder(start: &Path, cwd: &Path) -> Result<PathBuf, String> {
    let existing = start.ancestors().find(|folder| Disk.kind(folder).is_ok()).unwrap_or(cwd);
    let config = Config::find(&Disk, existing, cwd).map_err(|error| error.to_string())?;
    let known = config.path.as_deref().and_then(Path::parent).or(Disk.repository_root(existing));
    Ok(known.unwrap_or(if start.starts_with(cwd) { cwd } else { existing }).to_owned())
}

/// The folder to put the skill's own folder in.
fn home(skills: &[Location], start: &Path, is_named: bool, top: &Path) -> PathBuf {
    let outermost = skills.iter().filter(|skill| skill.outer_skill.is_none());
    let homes: Vec<_> = outermost.filter_map(|skill| skill.folder().parent()).collect();
    let busiest = |below: &Path| most_common(homes.iter().copied().filter(|home| home.starts_with(below)));
    let is_a_home = start.ends_with("skills") || start != top && homes.contains(&start);
    match busiest(start) {
        _ if is_a_home => start.to_owned(),
        Some(home) => home.to_owned(),
        None if is_named && start != top => start.to_owned(),
        None => busiest(top).map_or_else(|| first_home(top), Path::to_owned),
    }
}

/// For a project without skills: an agent's folder that is waiting for them, or else `skills`.
fn first_home(top: &Path) -> PathBuf {
    let hidden = Disk.list(top).into_iter().flatten().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"."));
    let waiting = hidden.map(|(name, _)| top.join(name).join("skills"));
    waiting.filter(|folder| matches!(Disk.kind(folder), Ok(Kind::Folder))).min().unwrap_or_else(|| top.join("skills"))
}

/// Each skill that has text at `key`, with that text.
fn values<'a>(found: &'a Others<'_>, key: &str) -> Vec<(&'a Location, String)> {
    let read = |location: &'a Location| {
        let source = Source::of_skill(found.tree.files(), location).ok()?;
        let skill = Document::new(&source, Subject::skill(location, found.tree, Targets::agents()));
        if !skill.is_readable() {
            return None;
        }
        Some((location, skill.field_text(key)?.trim().to_owned()))
    };
    found.locations.par_iter().filter_map(read).collect()
}

/// Of those that tie, the least.
fn most_common<T: Ord>(items: impl Iterator<Item = T>) -> Option<T> {
    let mut counts = BTreeMap::new();
    for item in items {
        *counts.entry(item).or_insert(0_usize) += 1;
    }
    counts.into_iter().rev().max_by_key(|(_, count)| *count).map(|(item, _)| item)
}
