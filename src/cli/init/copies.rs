//! Finds the folders of skills that look like copies of others.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use foldhash::HashMap;

use crate::config::first_overlap;
use crate::drift::Comparer;
use crate::policy::Copies;
use crate::routes::Skill;
use crate::text::paths::relative;
use crate::workspace::Analysis;

const MAX_PROPOSED: usize = 16;

/// One `[[copies]]` table, with paths from the repository's root.
pub(super) struct Proposal {
    pub from: String,
    pub to: String,
    /// If not, the table would make the first run fail, so it is only suggested.
    pub is_in_step: bool,
}

/// Whole folders come first, and then single skills.
pub(super) fn propose(analysis: &Analysis, root: &Path) -> Vec<Proposal> {
    let is_own =
        |skill: &&Skill| skill.is_checked && skill.location.outer_skill.is_none() && skill.location.folder() != root;
    let mut skills: Vec<_> = analysis.routes.skills.iter().filter(is_own).collect();
    skills.sort_by_cached_key(|skill| crate::workspace::source_rank(&skill.location.file, root));

    let (mut firsts, mut pairs) = (HashMap::default(), BTreeMap::<_, Vec<_>>::new());
    for skill in skills.iter().filter(|skill| skill.digest.is_some()) {
        let copy = skill.location.folder();
        let source = *firsts.entry((skill.digest, copy.file_name())).or_insert(copy);
        if source != copy {
            pairs.entry(holders(source, copy)).or_default().push((source, copy));
        }
    }

    let below = |folder: &Path| -> BTreeSet<_> {
        let skills = analysis.repository.skills_below(folder).filter(|skill| skill.outer_skill.is_none());
        skills.map(|skill| relative(skill.folder(), folder)).collect()
    };
    let (mut whole, mut single) = (Vec::new(), Vec::new());
    for (&(from, to), same) in &pairs {
        // A few of the copies may have drifted already.
        let is_most_of = |folder| same.len() * 4 >= below(folder).len() * 3;
        if is_most_of(from) && is_most_of(to) { whole.push((from, to)) } else { single.extend(same) }
    }
    // A long list of single skills is no help to a reader.
    if whole.len() + single.len() > MAX_PROPOSED {
        single.clear();
    }

    let mut tables = Vec::new();
    for (from, to) in whole.into_iter().chain(single).take(MAX_PROPOSED) {
        tables.push(Copies { root: root.to_owned(), from: from.to_owned(), to: to.to_owned() });
        if first_overlap(&tables).is_some() {
            tables.pop();
        }
    }
    let tree = analysis.tree();
    let comparer =
        Comparer { tree, working_tree: tree.files(), asks_git: false, is_commit: false, is_wanted: &|_, _| true };
    let proposal = |table: &Copies| Proposal {
        from: relative(&table.from, root),
        to: relative(&table.to, root),
        is_in_step: comparer.compare(table).is_empty(),
    };
    tables.iter().map(proposal).collect()
}

/// The folders that hold a skill and its copy, above any category folders that the two have in common.
fn holders<'p>(source: &'p Path, copy: &'p Path) -> (&'p Path, &'p Path) {
    let mut pairs = source.ancestors().zip(copy.ancestors());
    let is_top = |(from, to): &(&Path, &Path)| from.file_name() != to.file_name() || from.ends_with("skills");
    pairs.find(is_top).unwrap_or((source, copy))
}
