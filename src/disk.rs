//! Reads and writes that a stranger's checkout cannot redirect, and that a failure cannot leave half done.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::path::Path;

use tempfile::{Builder, NamedTempFile};

/// Refuses a path that is a link, or that a link inside `root` leads out of it.
pub(crate) fn refuse_planted_link(path: &Path, root: &Path) -> io::Result<()> {
    let is_stream = path.starts_with("/dev") && !path.starts_with(root) || path.starts_with("/proc");
    let leads_out = |folder: &Path| {
        let is_inside = |path: &Path| dunce::canonicalize(path).is_ok_and(|real| real.starts_with(root));
        folder.is_symlink() && folder.parent().is_some_and(is_inside) && !is_inside(folder)
    };
    if !is_stream && (path.is_symlink() || path.ancestors().skip(1).any(leads_out)) {
        return Err(io::Error::other("it is, or lies behind, a link; name the real file"));
    }
    Ok(())
}

/// The text of a regular file of at most `mebibytes`.
pub(crate) fn read_text(path: &Path, mebibytes: u64) -> io::Result<String> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    } else if metadata.len() > mebibytes << 20 {
        return Err(io::Error::other(format!("it is over {mebibytes} MiB")));
    }
    fs::read_to_string(path)
}

/// Opens a report for writing.
pub(crate) fn create(path: &Path) -> io::Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create(path)
}

/// Writes `path` whole or not at all.
pub(crate) fn write(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    stage(path, text, fs::metadata(path).ok().as_ref())?.persist(path).map(drop).map_err(|error| error.error)
}

/// As `write`, for a file that must still hold `old`.
pub(crate) fn replace(path: &Path, old: &str, new: &str) -> io::Result<()> {
    let metadata = fs::symlink_metadata(path)?;
    let changed = || io::Error::other("it changed after it was read");
    if !metadata.is_file() {
        return Err(changed());
    }
    let staged = stage(path, new, Some(&metadata))?;
    let mut current = Vec::new();
    File::open(path)?.take(old.len() as u64 + 1).read_to_end(&mut current)?;
    if current != old.as_bytes() {
        return Err(changed());
    }
    staged.persist(path).map(drop).map_err(|error| error.error)
}

/// The new content, beside `path` and with the mode and owner that it has now.
fn stage(path: &Path, text: &str, current: Option<&Metadata>) -> io::Result<NamedTempFile> {
    if current.is_some_and(|current| current.permissions().readonly()) {
        return Err(io::Error::other("it is read-only"));
    }
    let create_new = |path: &Path| File::create_new(path);
    let mut staged = Builder::new().prefix(".skillcomb-").make_in(path.parent().unwrap_or(path), create_new)?;
    if let Some(current) = current {
        keep_owner(staged.as_file(), current);
        staged.as_file().set_permissions(current.permissions())?;
    }
    staged.as_file_mut().write_all(text.as_bytes())?;
    staged.as_file().sync_all()?;
    Ok(staged)
}

/// Root in a container would otherwise take over the user's file. Other users may not give a file away, and need not.
#[cfg(unix)]
fn keep_owner(file: &File, current: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    _ = fchown(file, Some(current.uid()), Some(current.gid()));
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &Metadata) {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_changed_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("SKILL.md");
        for theirs in ["one and more", "on", "two"] {
            fs::write(&path, theirs).unwrap();
            assert_eq!(replace(&path, "one", "ours").unwrap_err().to_string(), "it changed after it was read");
            assert_eq!(fs::read_to_string(&path).unwrap(), theirs);
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        }
    }
}
