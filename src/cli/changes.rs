//! `skillcomb changes`.

use std::path::Path;

use super::matrix::Format;
use super::{Done, streams};
use crate::fs::{Disk, FileSystem, working_tree};
use crate::output::changes;
use crate::report::Comparison;
use crate::repository::Failure;
use crate::text::paths::normalize;
use crate::workspace::{BaselineUse, Changes, Error, Options, Workspace};

pub(super) fn run(reference: &str, path: &Path, options: Options, format: Format, cwd: &Path) -> Done {
    // A folder that the change deletes is a fair PATH.
    let within = Disk.canonicalize(&cwd.join(path)).unwrap_or_else(|_| normalize(&cwd.join(path)));
    let mut notices = Vec::new();
    let (comparison, failures) =
        compare(reference, None, &within, options, cwd, &mut notices).map_err(|error| error.to_string())?;
    if comparison.changes.is_empty() && Disk.kind(&within).is_err() {
        return Err(format!("{}: no such file or folder", path.display()));
    }
    streams::to_stdout(false, |out| match format {
        Format::Text => out.write_all(changes::text(&comparison, cwd).as_bytes()),
        Format::Json => changes::write_json(&comparison, cwd, out),
        Format::Markdown => out.write_all(changes::markdown(&comparison, cwd, usize::MAX).as_bytes()),
    })?;
    for notice in &notices {
        streams::note(notice);
    }
    Ok(streams::note_failures(&failures, cwd))
}

/// What becomes of one skill depends on all the others, so the whole repository is read. `known` saves asking git.
pub(super) fn compare(
    reference: &str,
    known: Option<Changes>,
    within: &Path,
    options: Options,
    cwd: &Path,
    notices: &mut Vec<String>,
) -> Result<(Comparison, Vec<Failure>), Error> {
    let root = Disk.repository_root(within).ok_or(Error::NotInGit)?;
    let options = Options { paths: vec![root.to_owned()], baseline: BaselineUse::Skip, ..options };
    Workspace::open(working_tree(), cwd, options)?.compare(reference, known, within, notices)
}
