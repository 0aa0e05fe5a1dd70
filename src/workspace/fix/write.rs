//! Writes proven changes. Nothing else in a run changes a file of the repository.

use std::io;

use crate::fs::{FileChange, FileSystem};
use crate::repository::Failure;
use crate::workspace::settings::Workspace;

/// One file that cannot be written does not cost the others. Returns a failure for each such file, and drops its change.
pub(in crate::workspace) fn write_each(
    workspace: &Workspace,
    files: &dyn FileSystem,
    changes: &mut Vec<(FileChange, usize)>,
) -> Vec<Failure> {
    let mut failures = Vec::new();
    changes.retain(|(change, _)| {
        let written = refuse_outside(workspace, change).and_then(|()| change.write(files));
        written
            .inspect_err(|why| {
                failures.push(Failure::new(&change.file, format!("not fixed, and left as it was: {why}")))
            })
            .is_ok()
    });
    failures
}

fn refuse_outside(workspace: &Workspace, change: &FileChange) -> io::Result<()> {
    let file = &change.file;
    if !file.starts_with(&workspace.root)
        && !workspace.is_scanned(file.parent().unwrap_or(file))
        && !workspace.is_scanned(file)
        || workspace.escapes.iter().any(|out| file.starts_with(out))
    {
        return Err(io::Error::other("it is outside the repository; name its real path to fix it"));
    }
    Ok(())
}
