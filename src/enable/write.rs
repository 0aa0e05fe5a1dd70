//! Writes all the changes, or none.

use std::fs;
use std::path::Path;

use crate::fs::{FileChange, FileSystem};
use crate::repository::Failure;

/// After a failure, puts back what was written. The first failure is the cause, and any other is a file that stays changed.
pub(crate) fn write_all(files: &dyn FileSystem, changes: &[FileChange]) -> Result<(), Vec<Failure>> {
    for (index, change) in changes.iter().enumerate() {
        let new_folders: Vec<&Path> =
            change.file.ancestors().skip(1).take_while(|it| files.kind(it).is_err()).collect();
        let Err(why) = change.write(files) else { continue };
        _ = new_folders.into_iter().try_for_each(fs::remove_dir);

        let mut failures = vec![Failure::new(&change.file, format!("cannot be written: {why}"))];
        for written in changes[..index].iter().rev() {
            let undo = FileChange { file: written.file.clone(), old: written.new.clone(), new: written.old.clone() };
            if let Err(why) = undo.write(files) {
                failures.push(Failure::new(&written.file, format!("was changed, and cannot be put back: {why}")));
            }
        }
        return Err(failures);
    }
    Ok(())
}
