//! Finds the copies and catalogues that a run covers, and has them compared with their sources.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;
use rayon::prelude::*;

use super::checker::Checker;
use super::options::Selection;
use super::unit::Unit;
use crate::drift::{CatalogueFile, Catalogues, Comparer, Drift, StaleCopy};
use crate::fs::{Contents, Kind};
use crate::parse::markers::{is_markdown, may_have_markers};
use crate::repository::{Entry, MAX_SEARCHED_BYTES, Source};
use crate::routes::{Routes, Skill};
use crate::skill::Document;
use crate::text::paths::relative;

/// `marked` are the files that may have a catalogue.
pub(super) fn find_drift(checker: &Checker<'_>, routes: &Routes, units: &[Unit], marked: &[Arc<Path>]) -> Drift {
    if !checker.scope.looks_for_drift() {
        return Drift::default();
    }
    Drift { copies: stale_copies(checker), catalogues: stale_catalogues(checker, routes, units, marked) }
}

fn stale_copies(checker: &Checker<'_>) -> Vec<StaleCopy> {
    let Checker { workspace, repository, scope, .. } = *checker;
    let above_scanned: HashSet<_> = workspace.scanned.iter().flat_map(|path| path.ancestors()).collect();
    let is_covered = |folder: &Path| workspace.is_scanned(folder) || above_scanned.contains(folder);
    let comparer = Comparer {
        tree: &repository.tree,
        working_tree: &*workspace.files,
        asks_git: scope.is_reported,
        is_commit: matches!(workspace.options.selection, Selection::Commit { .. }),
        is_wanted: &|source, copy| (is_covered(source) || is_covered(copy)) && !workspace.is_left_out(source),
    };
    workspace.config.copies.iter().flat_map(|copies| comparer.compare(copies)).collect()
}

/// The Markdown files that may have a catalogue, sorted. Only those that no unit has read are read for this.
pub(super) fn marked_files(checker: &Checker<'_>, units: &[Unit], documents: &[Unit]) -> Vec<Arc<Path>> {
    let mut marked: BTreeSet<_> = units.iter().chain(documents).flat_map(|unit| &unit.marked).cloned().collect();
    match checker.scope.earlier {
        Some((earlier, _)) => marked.extend(earlier.marked.iter().cloned()),
        None if checker.scope.looks_for_drift() => marked.extend(search_unread(checker, units, documents)),
        None => {}
    }
    marked.into_iter().collect()
}

fn search_unread(checker: &Checker<'_>, units: &[Unit], documents: &[Unit]) -> Vec<Arc<Path>> {
    let Checker { workspace, repository, scope, .. } = *checker;
    let is_linted = |unit: &&Unit| !unit.audience.is_fixture && (scope.is_linted)(&unit.location);
    let skills = units.iter().filter(|unit| unit.location.entry == Entry::Skill);
    let with_bundles = skills.clone().filter(is_linted).filter(|unit| !unit.location.is_repository_root());
    let files = skills.chain(documents.iter().filter(is_linted)).map(|unit| unit.location.file.as_os_str());
    let read: HashSet<_> = files.chain(with_bundles.map(|unit| unit.location.folder().as_os_str())).collect();

    let tree = &repository.tree;
    let is_unread = |path: &Path, kind| {
        let is_wanted = match kind {
            Kind::Folder => tree.is_walked(path),
            Kind::File => is_markdown(path),
            Kind::Link | Kind::Special => false,
        };
        is_wanted && !read.contains(path.as_os_str())
    };
    let folders = workspace.scanned.iter().filter(|folder| is_unread(folder, Kind::Folder));
    let unread: Vec<_> = folders.flat_map(|folder| tree.files_below(folder, is_unread)).collect();
    let is_marked = |file: &Path| {
        let read = tree.files().read(file, MAX_SEARCHED_BYTES);
        matches!(read, Ok(Contents::Bytes(bytes)) if may_have_markers(&bytes))
    };
    let is_checked = |file: &Path| tree.is_in_clone(file) && !workspace.is_left_out(file);
    unread.into_par_iter().filter(|file| is_marked(file) && is_checked(file)).map(Arc::from).collect()
}

fn stale_catalogues(
    checker: &Checker<'_>,
    routes: &Routes,
    units: &[Unit],
    marked: &[Arc<Path>],
) -> Vec<CatalogueFile> {
    let Checker { workspace, repository, .. } = *checker;
    let description_of = |skill: &Skill| {
        let head = repository.position(&skill.location.file).map(|index| units[index].head.clone()).unwrap_or_default();
        let document = Document::new(&head, checker.subject(&skill.location, skill.audience));
        document.field_text("description").unwrap_or_default().to_owned()
    };
    let roots: BTreeSet<&Path> =
        routes.all().map(|route| &route.route().root).filter(|root| root.is_main).map(|root| &*root.folder).collect();
    let root_of = |file: &Path| roots.iter().rfind(|root| file.starts_with(root)).copied();

    let mut stale = Vec::new();
    for &root in &roots {
        let is_own = |file: &&Arc<Path>| root_of(file) == Some(root) && workspace.config.source_of(file).is_none();
        let files: Vec<_> = marked.iter().filter(is_own).collect();
        let Some(first) = files.first() else { continue };
        // Part of the skills would make every catalogue look stale.
        if !workspace.is_scanned(root) || !workspace.exclude.is_empty() {
            let file = relative(first, &workspace.cwd);
            repository.tree.notice(format!(
                "{file}: a catalogue is checked only by a run on the whole repository, without --exclude"
            ));
            continue;
        }
        let catalogues = Catalogues::new(routes, root, &workspace.config.copies, &description_of);
        let compare =
            |file: &Arc<Path>| catalogues.compare(file, &Source::read(repository.tree.files(), file).ok()?.text);
        stale.extend(files.into_iter().filter_map(compare));
    }
    stale
}
