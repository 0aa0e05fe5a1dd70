//! Checks the files that ship with a skill: first the Markdown that SKILL.md leads to, and then all the others.

use std::borrow::Cow;
use std::io;

use rayon::prelude::*;

use super::checker::Checker;
use super::guard::guarded;
use super::unit::Unit;
use crate::lint::Linter;
use crate::skill::{BundledFile, Document, FileKind, Source, Subject};

/// Threads share out a larger bundle in pieces of this many files.
const FILES_PER_TASK: usize = 32;

pub(super) fn check_bundle(checker: &Checker<'_>, linter: &Linter<'_>, skill: &Document<'_>, unit: &mut Unit) {
    let bundle = skill.bundle();
    let mut is_done: Vec<_> = bundle.files.iter().map(|file| is_excluded(checker, file, skill)).collect();
    let has_pages = bundle.files.iter().any(BundledFile::is_page);
    let mut pending = if has_pages && skill.is_readable() { skill.reached() } else { Vec::new() };
    if !pending.is_empty() {
        bundle.keep_main(skill);
    }
    while let Some(index) = pending.pop() {
        let file = &bundle.files[index];
        if !is_done[index] && file.is_page() {
            is_done[index] = true;
            // Its text is kept, since other files may link to its headings.
            file.source(skill.tree);
            pending.extend(check_bundled(checker, linter, file, FileKind::Reference, unit));
        }
    }

    let others: Vec<_> = bundle.files.iter().zip(is_done).filter(|(_, done)| !done).map(|(file, _)| file).collect();
    let check = |files: &[&BundledFile], unit: &mut Unit| {
        for file in files {
            check_bundled(checker, linter, file, FileKind::Bundled, unit);
        }
    };
    if others.len() <= FILES_PER_TASK {
        return check(&others, unit);
    }
    let piece = |files| {
        let mut part = Unit::new(unit.location.clone(), unit.audience, unit.changed);
        check(files, &mut part);
        part
    };
    for part in others.par_chunks(FILES_PER_TASK).map(piece).collect::<Vec<_>>() {
        unit.absorb(part);
    }
}

fn is_excluded(checker: &Checker<'_>, file: &BundledFile, skill: &Document<'_>) -> bool {
    let workspace = checker.workspace;
    if workspace.exclude.is_empty() && workspace.config.exclude.is_empty() {
        return false;
    }
    let depth = if file.is_linked { usize::MAX } else { 1 + file.name.matches('/').count() };
    let mut below_skill = file.path.ancestors().take(depth).take_while(|&above| above != &*skill.location.root);
    below_skill.any(|above| workspace.is_excluded(above))
}

/// Returns the files that a reference leads to.
fn check_bundled(
    checker: &Checker<'_>,
    of_skill: &Linter<'_>,
    file: &BundledFile,
    kind: FileKind,
    unit: &mut Unit,
) -> Vec<usize> {
    let (workspace, subject) = (checker.workspace, Subject { path: &file.path, kind, ..of_skill.subject });
    let check = |read: &io::Result<Option<Source>>| {
        let source = match read {
            // Such as what a killed fix left, which the next one removes.
            Err(why) if why.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            Err(why) => return Err(io::Error::new(why.kind(), why.to_string())),
            Ok(None) => return Ok(Vec::new()),
            Ok(Some(source)) => source,
        };
        let policy =
            workspace.config.for_file(subject.location, &file.path).unwrap_or(Cow::Borrowed(of_skill.finish.policy));
        let document = checker.check_file(&Linter { subject, finish: workspace.finish(&policy) }, source, unit);
        Ok(if kind == FileKind::Reference && !source.is_too_large() { document.reached() } else { Vec::new() })
    };
    guarded(|| file.with_source(subject.tree, check)).unwrap_or_else(|why| {
        unit.fail(&file.path, why);
        Vec::new()
    })
}
