//! `skillcomb show`.

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use rayon::iter::Either;
use rayon::prelude::*;

use super::args::Listing;
use super::{Done, streams};
use crate::fs::working_tree;
use crate::output::escape;
use crate::output::readings::Readings;
use crate::repository::{Entry, Failure, Location};
use crate::skill::{Document, Source, Subject};
use crate::targets::Targets;
use crate::text::paths::relative;
use crate::workspace::{BaselineUse, Options, Workspace, guarded};

pub(super) fn run(paths: &[PathBuf], targets: Targets, format: Listing, cwd: &Path) -> Done {
    let asked = targets;
    let targets = if targets.is_empty() { Targets::all() } else { targets };
    let options = Options { paths: paths.to_vec(), targets, baseline: BaselineUse::Skip, ..Options::default() };
    let workspace = Workspace::open(working_tree(), cwd, options).map_err(|error| error.to_string())?;
    let analysis = workspace.resolve_routes(working_tree());
    let (tree, summaries) = (analysis.tree(), &analysis.routes.skills);
    let ids: HashMap<_, _> = summaries.iter().enumerate().map(|(id, skill)| (&skill.location.file, id)).collect();
    let read = |location: &Location| {
        let readings = |source| {
            let skill = Document::new(&source, Subject::skill(location, tree, targets));
            let mut readings = Readings::new(&skill, relative(&location.file, cwd));
            if let Some(&id) = ids.get(&location.file) {
                readings.unreached.extend(analysis.routes.misses(tree, id, asked));
            }
            readings
        };
        guarded(|| Source::of_skill(tree.files(), location).map(readings))
            .map_or_else(|why| Either::Right(Failure::new(&location.file, why)), Either::Left)
    };
    let skills = analysis.units.par_iter().map(|unit| &unit.location).filter(|location| location.entry != Entry::Flat);
    let (all, mut failures): (Vec<_>, Vec<_>) = skills.partition_map(read);
    failures.extend(analysis.repository.failures.iter().cloned());
    if all.is_empty() && failures.is_empty() {
        return Err("no SKILL.md found".to_owned());
    }
    streams::to_stdout(false, |out| match format {
        Listing::Json => escape::json(&all, out),
        Listing::Text if all.len() == 1 => out.write_all(all[0].table().as_bytes()),
        Listing::Text => {
            out.write_all(all.iter().map(Readings::merged_table).collect::<Vec<_>>().join("\n").as_bytes())
        }
    })?;
    Ok(streams::note_failures(&failures, cwd))
}
