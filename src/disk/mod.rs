//! Reads and writes that a stranger's checkout cannot redirect, and that a failure cannot leave half done.

mod entries;
mod staged;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};

pub(crate) use entries::{put_file, put_link, remove};
use staged::Staged;

/// Refuses a path that is a link, or that a link inside `root` leads out of it.
pub(crate) fn refuse_planted_link(path: &Path, root: &Path) -> io::Result<()> {
    if path.starts_with("/dev") && !path.starts_with(root) || path.starts_with("/proc") {
        return Ok(());
    }
    // Step by step, since a missing folder will be made, and a `..` after it leads back to what exists.
    let mut real = PathBuf::new();
    let mut parts = path.components().peekable();
    while let Some(part) = parts.next() {
        if part == Component::ParentDir {
            real.pop();
            continue;
        }
        let was_inside = real.starts_with(root);
        real.push(part);
        if !real.is_symlink() {
            continue;
        }
        match dunce::canonicalize(&real) {
            Ok(target) if parts.peek().is_some() && (!was_inside || target.starts_with(root)) => real = target,
            _ => return Err(io::Error::other("it is a symlink, or is behind one; name the real file")),
        }
    }
    Ok(())
}

/// The file that a write to the absolute `path` reaches, without symlinks or `..`. It need not exist.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
        }
        if real.is_absolute() {
            real = dunce::canonicalize(&real).unwrap_or(real);
        }
    }
    real
}

/// Whether `path` is a device, a pipe, or one of this process's own outputs.
pub(crate) fn is_stream(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr"].iter().any(|own| path == Path::new(own))
        || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

/// Opens a report for writing.
pub(crate) fn create(path: &Path) -> io::Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    // Standard output may be a log file, which already has the lines of earlier commands.
    if is_stream(path) { File::options().append(true).open(path) } else { File::create(path) }
}

/// Writes `path` whole or not at all.
pub(crate) fn write(path: &Path, text: &str) -> io::Result<()> {
    if is_stream(path) {
        // A rename would put a regular file in the place of the device.
        return create(path)?.write_all(text.as_bytes());
    }
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    Staged::new(path, text, fs::metadata(path).ok().as_ref())?.commit()
}

/// As `write`, for a file that must not exist.
pub(crate) fn write_new(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    Staged::new(path, text, None)?.commit_new()
}

/// As `write`, for a file that must still hold `old`.
pub(crate) fn replace(path: &Path, old: &str, new: &str) -> io::Result<()> {
    let metadata = fs::symlink_metadata(path)?;
    let changed = || io::Error::other("it changed after it was read");
    if !metadata.is_file() {
        return Err(changed());
    }
    let staged = Staged::new(path, new, Some(&metadata))?;
    let mut current = Vec::new();
    File::open(path)?.take(old.len() as u64 + 1).read_to_end(&mut current)?;
    if current != old.as_bytes() {
        return Err(changed());
    }
    staged.commit()
}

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
