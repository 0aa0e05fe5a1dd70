//! Checks the files that ship with a skill: first the Markdown that SKILL.md leads to, and then all the others.

use std::borrow::Cow;
use std::io;
use std::path::Path;

use rayon::prelude::*;

use super::unit::Unit;
use super::{Scope, Workspace, guarded};
use crate::discover::Tree;
use crate::lint::Linter;
use crate::parse::MAX_FILE_BYTES;
use crate::skill::{BundledFile, Document, FileKind, MAX_SEARCHED_BYTES, Source, Subject};
use crate::text::paths::relative;

/// Threads share out a larger bundle in pieces of this many files.
const FILES_PER_TASK: usize = 32;

impl Workspace {
    pub(super) fn check_bundle(&self, linter: &Linter<'_>, skill: &Document<'_>, scope: &Scope<'_>, unit: &mut Unit) {
        let bundle = skill.bundle();
        let mut is_done: Vec<_> = bundle.files.iter().map(|file| self.is_left_out(file, skill)).collect();
        let has_pages = bundle.files.iter().any(BundledFile::is_page);
        let mut pending = if has_pages && skill.is_readable() { skill.reached() } else { Vec::new() };
        if !pending.is_empty() {
            bundle.keep_main(skill);
        }
        while let Some(index) = pending.pop() {
            let file = &bundle.files[index];
            if !is_done[index] && file.is_page() {
                is_done[index] = true;
                // Kept, since other files may link to its headings.
                file.source(skill.tree);
                pending.extend(self.check_bundled(linter, file, FileKind::Reference, scope, unit));
            }
        }

        let others: Vec<_> = bundle.files.iter().zip(is_done).filter(|(_, done)| !done).map(|(file, _)| file).collect();
        let check = |files: &[&BundledFile], unit: &mut Unit| {
            for file in files {
                self.check_bundled(linter, file, FileKind::Bundled, scope, unit);
            }
        };
        if others.len() <= FILES_PER_TASK {
            return check(&others, unit);
        }
        let piece = |files| {
            let mut part = Unit::new(unit.location.clone(), unit.targets, unit.changed);
            check(files, &mut part);
            part
        };
        for part in others.par_chunks(FILES_PER_TASK).map(piece).collect::<Vec<_>>() {
            unit.absorb(part);
        }
    }

    pub(super) fn notice_too_large(&self, tree: &Tree, file: &Path, source: &Source) {
        let path = relative(file, &self.cwd);
        tree.notice(if source.text.is_empty() {
            format!("{path} is over {} MiB, so it was not read", MAX_SEARCHED_BYTES >> 20)
        } else {
            format!(
                "{path} is over {} MiB, so it was searched only for credentials and hidden text",
                MAX_FILE_BYTES >> 20
            )
        });
    }

    fn is_left_out(&self, file: &BundledFile, skill: &Document<'_>) -> bool {
        if self.exclude.is_empty() && self.config.exclude.is_empty() {
            return false;
        }
        let depth = if file.is_linked { usize::MAX } else { 1 + file.name.matches('/').count() };
        let mut below_skill = file.path.ancestors().take(depth).take_while(|&above| above != &*skill.location.root);
        below_skill.any(|above| self.is_excluded(above))
    }

    /// Returns the files that a reference leads to.
    fn check_bundled(
        &self,
        of_skill: &Linter<'_>,
        file: &BundledFile,
        kind: FileKind,
        scope: &Scope<'_>,
        unit: &mut Unit,
    ) -> Vec<usize> {
        let subject = Subject { path: &file.path, kind, ..of_skill.subject };
        let check = |read: &io::Result<Option<Source>>| {
            let source = match read {
                // Such as what a killed fix left, which the next one removes.
                Err(why) if why.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
                Err(why) => return Err(io::Error::new(why.kind(), why.to_string())),
                Ok(None) => return Ok(Vec::new()),
                Ok(Some(source)) => source,
            };
            if source.is_too_large() {
                self.notice_too_large(subject.tree, &file.path, source);
            }
            let policy =
                self.config.for_file(subject.location, &file.path).unwrap_or(Cow::Borrowed(of_skill.finish.policy));
            let linter = Linter { subject, finish: self.finish(&policy) };
            let fixed = self.fix(&linter, source, scope, unit, |_, _| false);
            let document = linter.skill(fixed.as_ref().unwrap_or(source));
            self.lint(&linter, &document, scope, unit);
            Ok(if kind == FileKind::Reference && !source.is_too_large() { document.reached() } else { Vec::new() })
        };
        guarded(|| file.with_source(subject.tree, check)).unwrap_or_else(|why| {
            unit.fail(&file.path, why);
            Vec::new()
        })
    }
}
