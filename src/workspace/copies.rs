//! A fault that is repeated in a copy of a skill is one finding.

use std::path::Path;

use foldhash::{HashMap, HashSet};

use super::analysis::Analysis;
use super::unit::Unit;
use crate::config::Config;
use crate::report::Finding;
use crate::repository::{Entry, Location, MAX_SEARCHED_BYTES, Repository, SKILL_FILE};
use crate::routes::{Audience, Choice};
use crate::rules::{Check, STALE_COPY};
use crate::text::paths::relative;
use crate::text::words::code;

/// Of several copies of a skill, the least is most likely the source. Generated ones lie in a hidden folder, or deeper.
pub(crate) fn source_rank(file: &Path, root: &Path) -> (bool, usize) {
    let path = relative(file, root);
    (path.starts_with('.') || path.contains("/."), path.matches('/').count())
}

/// A source whose own place implies no agent is written for the agents that get its declared copies.
pub(super) fn audience_with_copies(
    skill: &Location,
    repository: &Repository,
    config: &Config,
    by_place: &dyn Fn(&Location) -> Audience,
) -> Audience {
    let own = by_place(skill);
    let copies = config.copies.iter().filter(|_| own.choice == Choice::Fallback);
    let files = copies.filter_map(|copies| Some(copies.to.join(skill.file.strip_prefix(&copies.from).ok()?)));
    let audiences = files.map(|file| match repository.position(&file) {
        Some(index) => by_place(&repository.locations[index]),
        None => by_place(&repository.tree.locate(&file, Entry::Skill)),
    });
    audiences.filter(|copy| copy.choice != Choice::Fallback).reduce(Audience::union).unwrap_or(own)
}

/// Reports the faults of each declared copy in its source, which is the file to change.
pub(super) fn move_to_sources(analysis: &mut Analysis, config: &Config, root: &Path) {
    let Analysis { repository, units, project, .. } = analysis;
    let findings = project.iter().flat_map(|unit| &unit.findings);
    let stale: HashSet<_> = findings.filter(|it| it.rule.id == STALE_COPY).map(|it| it.filed_under.clone()).collect();
    // A stale copy has its source's name and other text, which is no second fault.
    let is_stale_copy_of =
        |copy: &Path, source: &Path| stale.contains(copy) && config.source_of(copy).is_some_and(|it| it == source);
    for unit in project {
        unit.findings.retain(|finding| {
            let other = finding.related.as_ref().filter(|_| finding.rule.id == "duplicate-name");
            !other.is_some_and(|other| {
                is_stale_copy_of(&finding.file, &other.file) || is_stale_copy_of(&other.file, &finding.file)
            })
        });
    }
    let read = |file: &Path| repository.tree.files().read(file, MAX_SEARCHED_BYTES).ok();
    for index in 0..units.len() {
        let location = &units[index].location;
        let Some(source) = config.source_of(&location.file).filter(|_| !units[index].findings.is_empty()) else {
            continue;
        };
        let source_unit = repository.position(&source);
        let is_stale = location.folder().ancestors().any(|folder| stale.contains(&*folder.join(SKILL_FILE)));
        let mut sources = HashMap::default();
        for finding in std::mem::take(&mut units[index].findings) {
            let same_text = || {
                config.source_of(&finding.file).filter(|it| read(it).is_some_and(|it| Some(it) == read(&finding.file)))
            };
            match (source_unit, sources.entry(finding.file.clone()).or_insert_with(same_text)) {
                (Some(unit), Some(file)) => add_to_source(&mut units[unit], file, finding, root),
                // The text at fault is about to be replaced, but a credential ships until it is.
                (_, None) if is_stale && !finding.rule.is_about_safety() => {}
                _ => units[index].findings.push(finding),
            }
        }
    }
}

/// `file` is the source's, and has the same text as the file of the copy's `finding`.
fn add_to_source(source: &mut Unit, file: &Path, finding: Finding, root: &Path) {
    let is_same = |own: &&mut Finding| {
        own.rule.id == finding.rule.id && own.region.start == finding.region.start && *own.file == *file
    };
    let in_source = |finding: Finding| Finding {
        help: format!("{} It is found in the copy, {}.", finding.help, code(&relative(&finding.file, root))),
        file: file.into(),
        ..finding
    };
    match source.findings.iter_mut().find(is_same) {
        None => source.findings.push(in_source(finding)),
        // The copy may be for an agent that minds more.
        Some(own) if finding.severity < own.severity => {
            let (targets, fixable, suggestion) = (own.targets | finding.targets, own.fixable, own.suggestion.take());
            *own = Finding { targets, fixable, suggestion, ..in_source(finding) };
        }
        Some(own) => own.targets |= finding.targets,
    }
}

/// Keeps each repeated finding on the copy that the author most likely edits, and gives it the targets of all.
pub(super) fn merge_repeats(units: &mut [Unit], root: &Path) {
    let mut by_digest: HashMap<_, Vec<usize>> = HashMap::default();
    for (index, unit) in units.iter().enumerate().filter(|(_, unit)| !unit.findings.is_empty()) {
        if let Some(digest) = unit.summary.as_ref().and_then(|summary| summary.digest) {
            by_digest.entry((digest, unit.location.folder_name().into_owned())).or_default().push(index);
        }
    }
    for mut copies in by_digest.into_values().filter(|copies| copies.len() > 1) {
        copies.sort_by_cached_key(|&index| (!units[index].changed, source_rank(&units[index].location.file, root)));
        let (mut firsts, mut repeats) = (HashMap::default(), HashMap::<_, Vec<_>>::default());
        for index in copies {
            let (folder, mut kept) = (units[index].location.folder().to_owned(), 0);
            units[index].findings.retain(|finding| {
                let identity = (
                    relative(&finding.file, &folder),
                    finding.fingerprint,
                    finding.severity.word(),
                    finding.help.clone(),
                );
                let first = *firsts.entry(identity).or_insert((index, kept));
                // A credential or hidden text has to go from every file that holds it.
                let is_repeat = first.0 != index
                    && !finding.rule.is_about_safety()
                    && !matches!(finding.rule.check, Check::Project(_));
                if is_repeat {
                    repeats.entry(first).or_default().push((finding.file.clone(), finding.targets));
                }
                kept += usize::from(!is_repeat);
                !is_repeat
            });
        }
        for ((index, position), repeats) in repeats {
            let (finding, copy) = (&mut units[index].findings[position], code(&relative(&repeats[0].0, root)));
            finding.targets |= repeats.iter().map(|&(_, targets)| targets).collect();
            finding.help += &match repeats.len() {
                1 => format!(" The same is true of its copy, {copy}."),
                many => format!(" The same is true of its {many} copies, such as {copy}."),
            };
        }
    }
}
