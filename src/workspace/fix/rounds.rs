//! Analyses, lays the fixes that hold over the files, and repeats, since one fault can hide the next.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;

use super::edits::{apply, compatible};
use super::proof::Proof;
use crate::fs::{FileChange, FileSystem, Overlay};
use crate::text::paths::relative;
use crate::text::words::code;
use crate::workspace::analysis::Analysis;
use crate::workspace::settings::Workspace;
use crate::workspace::unit::Candidate;

const MAX_ROUNDS: usize = 16;

/// The files that the fixes lead to, which exist only in memory.
pub(in crate::workspace) struct Outcome {
    /// By path, each with the number of findings that it fixes.
    pub changes: Vec<(FileChange, usize)>,
    /// The files with the changes, and their analysis. `None` if nothing changes.
    pub after: Option<(Arc<dyn FileSystem>, Analysis)>,
    /// What the user should know: a skill that has another name now, or a fix that was held back.
    pub notices: Vec<String>,
}

/// `first` is what `analyse` gives for `files`.
pub(in crate::workspace) fn fix_until_done(
    workspace: &Workspace,
    files: &Arc<dyn FileSystem>,
    first: &Analysis,
    analyse: &dyn Fn(&Arc<dyn FileSystem>) -> Analysis,
) -> Outcome {
    let mut changes: BTreeMap<Arc<Path>, (FileChange, usize)> = BTreeMap::new();
    let (mut after, mut notices) = (None::<(Arc<dyn FileSystem>, Analysis)>, Vec::new());
    for _ in 0..MAX_ROUNDS {
        let (current, analysis) = after.as_ref().map_or((files, first), |(files, analysis)| (files, analysis));
        let accepted = choose(workspace, analysis, current, &mut notices);
        if accepted.is_empty() {
            break;
        }
        for (file, change) in apply(&**current, &accepted).changes {
            let new = change.new.clone();
            changes.entry(file).or_insert((change, 0)).0.new = new;
        }
        for candidate in accepted {
            let file = candidate.fix.files.first().map_or(&candidate.file, |change| &change.file);
            changes.entry(file.clone()).and_modify(|(_, findings)| *findings += candidate.findings);
        }
        let overlay: Arc<dyn FileSystem> =
            Arc::new(Overlay::with_changes(files.clone(), changes.values().map(|(change, _)| change)));
        after = Some((overlay.clone(), analyse(&overlay)));
    }
    notices.extend(after.iter().flat_map(|(_, last)| renamed_skills(workspace, first, last)));
    Outcome { changes: changes.into_values().filter(|(change, _)| change.old != change.new).collect(), after, notices }
}

/// The fixes of one round. Guesses come only once the safe ones are done. `notices` is left with this round's.
fn choose<'a>(
    workspace: &'a Workspace,
    analysis: &'a Analysis,
    files: &'a Arc<dyn FileSystem>,
    notices: &mut Vec<String>,
) -> Vec<&'a Candidate> {
    notices.clear();
    let may_guess = workspace.options.fixing.is_some_and(|fixing| fixing.unsafe_fixes);
    let is_wanted = |candidate: &&Candidate| candidate.may_apply && (candidate.fix.safe || may_guess);
    let candidates: Vec<_> = analysis.all_units().flat_map(|unit| &unit.candidates).filter(is_wanted).collect();
    if candidates.is_empty() {
        return candidates;
    }
    let mut proof = Proof::new(workspace, analysis, files, &candidates);
    let (safe, guesses): (Vec<_>, Vec<_>) = candidates.iter().partition(|candidate| candidate.fix.safe);
    for mut waiting in [safe, guesses] {
        // Of two fixes for the same text, the second has its turn if the first does not hold.
        while !waiting.is_empty() {
            let (together, rest) = compatible(&waiting);
            let accepted = proof.accept(together);
            if !accepted.is_empty() {
                return accepted;
            }
            waiting = rest;
        }
    }
    let show = |file: &Path| relative(file, &workspace.cwd);
    let held_back = proof.harmful.iter().map(|(file, lost)| {
        format!("{}: a fix was held back, since {} would lose {} by it", show(file), lost.target.name, show(&lost.file))
    });
    notices.extend(held_back);
    Vec::new()
}

fn renamed_skills(workspace: &Workspace, before: &Analysis, after: &Analysis) -> Vec<String> {
    let old_names: HashMap<_, _> =
        before.routes.skills.iter().map(|skill| (&skill.location.file, &skill.name)).collect();
    let renamed = after.routes.skills.iter().filter_map(|skill| {
        let old = old_names.get(&skill.location.file).filter(|&&old| *old != skill.name)?;
        let file = relative(&skill.location.file, &workspace.cwd);
        Some(format!("{file}: the fix renames {} to {}, which changes what users type", code(old), code(&skill.name)))
    });
    renamed.collect()
}
