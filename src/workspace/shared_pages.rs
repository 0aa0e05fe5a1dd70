//! Checks the Markdown outside every skill that a SKILL.md leads to, once however many do.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use rayon::prelude::*;

use super::checker::Checker;
use super::guard::guarded;
use super::unit::Unit;
use crate::fs::Kind;
use crate::lint::Linter;
use crate::repository::{Entry, is_skill_file};
use crate::routes::Audience;
use crate::skill::{FileKind, Source, Subject, is_page_name};
use crate::text::paths::{ancestors, relative};

pub(super) fn check_shared_pages(checker: &Checker<'_>, skills: &[Unit]) -> Vec<Unit> {
    let skill_folders: HashSet<_> = skills.iter().map(|skill| skill.location.folder().as_os_str()).collect();
    let (mut done, mut seen) = (Vec::new(), HashSet::default());
    let mut pending = reached_from(skills);
    while !pending.is_empty() {
        pending.retain(|file, _| {
            seen.insert(file.clone())
                && !ancestors(file).any(|above| skill_folders.contains(above.as_os_str()))
                && is_shared_page(checker, file)
        });
        let round: Vec<_> =
            pending.into_par_iter().map(|(file, audience)| check_page(checker, &file, audience)).collect();
        pending = reached_from(&round);
        done.extend(round);
    }
    done
}

fn is_shared_page(checker: &Checker<'_>, file: &Path) -> bool {
    let (workspace, root) = (checker.workspace, &checker.workspace.root);
    let name = relative(file, root);
    workspace.is_scanned(file)
        && is_page_name(&name)
        && !is_skill_file(file)
        && checker
            .repository
            .tree
            .cloned(root, root, &name)
            .is_some_and(|found| found.link.is_none() && found.kind == Kind::File)
        && !file.ancestors().any(|above| workspace.is_excluded(above))
}

/// The page is read even if it is not linted, for the pages that it leads to.
pub(super) fn check_page(checker: &Checker<'_>, file: &Path, audience: Audience) -> Unit {
    let location = checker.repository.tree.locate(file, Entry::Other);
    let mut unit = Unit { kind: FileKind::Reference, ..checker.unit(&location, audience) };
    let done = guarded(|| {
        let source = Source::read(checker.repository.tree.files(), file)?;
        let (_, policy) = checker.workspace.config.for_skill(&location);
        let subject = Subject { kind: FileKind::Reference, ..checker.subject(&location, audience) };
        let linter = Linter { subject, finish: checker.workspace.finish(&policy) };
        let page = if (checker.scope.is_linted)(&location) {
            checker.check_file(&linter, &source, &mut unit)
        } else {
            linter.skill(&source)
        };
        unit.reached_outside = page.reached_outside();
        Ok(())
    });
    if let Err(why) = done {
        unit.fail(file, why);
    }
    unit
}

/// Each path, with the audiences of the files that lead to it taken together.
fn reached_from(units: &[Unit]) -> BTreeMap<PathBuf, Audience> {
    let mut reached = BTreeMap::<_, Audience>::new();
    for unit in units {
        for file in &unit.reached_outside {
            reached
                .entry(file.clone())
                .and_modify(|known| *known = known.union(unit.audience))
                .or_insert(unit.audience);
        }
    }
    reached
}
