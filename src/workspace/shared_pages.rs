//! Checks the Markdown outside every skill that a SKILL.md leads to, once however many do.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::unit::Unit;
use super::{Scope, Workspace, guarded};
use crate::discover::{Entry, Lookup, Tree, is_skill_file};
use crate::fs::Kind;
use crate::lint::Linter;
use crate::skill::{FileKind, Source, Subject, is_page_name};
use crate::targets::Targets;
use crate::text::paths::relative;

impl Workspace {
    pub(super) fn check_shared_pages(&self, tree: &Tree, skills: &[Unit], scope: &Scope<'_>) -> Vec<Unit> {
        let skill_folders: HashSet<_> = skills.iter().map(|skill| skill.location.folder()).collect();
        let (mut done, mut seen) = (Vec::new(), HashSet::new());
        let mut pending = reached_from(skills);
        while !pending.is_empty() {
            pending.retain(|file, _| {
                seen.insert(file.clone())
                    && !file.ancestors().any(|above| skill_folders.contains(above))
                    && self.is_shared_page(tree, file)
            });
            let check = |(file, targets): (PathBuf, Targets)| self.check_shared_page(tree, &file, targets, scope);
            let round: Vec<_> = pending.into_par_iter().map(check).collect();
            pending = reached_from(&round);
            done.extend(round);
        }
        done
    }

    fn is_shared_page(&self, tree: &Tree, file: &Path) -> bool {
        let name = relative(file, &self.root);
        self.is_scanned(file)
            && is_page_name(&name)
            && !is_skill_file(file)
            && !name.split('/').any(|part| part == ".git")
            && tree.lookup(&self.root, &self.root, &name) == Lookup::Found
            && tree.resolve(file).is_some_and(|(real, kind)| real == file && kind == Kind::File)
            && !file.ancestors().any(|above| self.is_excluded(above))
            && tree.is_in_clone(file)
    }

    /// It is read even if it is not linted, for the pages that it leads to.
    fn check_shared_page(&self, tree: &Tree, file: &Path, targets: Targets, scope: &Scope<'_>) -> Unit {
        let location = tree.locate(file, Entry::Other);
        let mut unit = Unit::new(location.clone(), targets, (scope.is_changed)(&location));
        let done = guarded(|| {
            let source = Source::read(tree, file)?;
            if source.is_too_large() {
                self.notice_too_large(tree, file, &source);
            }
            let (_, policy) = self.config.for_skill(&location);
            let subject = Subject { kind: FileKind::Reference, ..Subject::skill(&location, tree, targets) };
            let linter = Linter { subject, finish: self.finish(&policy) };
            unit.reached_outside = linter.skill(&source).reached_outside();
            if (scope.is_linted)(&location) {
                self.check_file(&linter, source, scope, &mut unit);
            }
            Ok(())
        });
        if let Err(why) = done {
            unit.fail(file, why);
        }
        unit
    }
}

/// Each path, with the targets of the files that lead to it.
fn reached_from(units: &[Unit]) -> BTreeMap<PathBuf, Targets> {
    let mut reached = BTreeMap::<_, Targets>::new();
    for unit in units {
        for file in &unit.reached_outside {
            *reached.entry(file.clone()).or_default() |= unit.targets;
        }
    }
    reached
}
