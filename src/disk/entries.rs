//! Adds, replaces and removes whole entries of a folder.

use std::fs;
use std::io;
use std::path::Path;

use super::staged::Staged;

/// Writes a file whole or not at all. A symlink at `path` is replaced, and not followed.
pub(crate) fn put_file(path: &Path, bytes: &[u8], is_executable: bool) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let current = fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file);
    Staged::new(path, bytes, current.as_ref())?.commit()?;
    set_executable(path, is_executable)
}

/// Whoever may read the file may then run it, as after a checkout.
#[cfg(unix)]
fn set_executable(path: &Path, is_executable: bool) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = fs::metadata(path)?.permissions().mode() & !0o111;
    fs::set_permissions(path, fs::Permissions::from_mode(if is_executable { mode | (mode & 0o444) >> 2 } else { mode }))
}

#[cfg(not(unix))]
fn set_executable(_: &Path, _: bool) -> io::Result<()> {
    Ok(())
}

pub(crate) fn put_link(path: &Path, target: &Path) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    #[cfg(unix)]
    let link = |name: &Path| std::os::unix::fs::symlink(target, name);
    #[cfg(windows)]
    let link = |name: &Path| match folder.join(target).is_dir() {
        true => std::os::windows::fs::symlink_dir(target, name),
        false => std::os::windows::fs::symlink_file(target, name),
    };
    tempfile::Builder::new().make_in(folder, link)?.into_temp_path().persist(path).map_err(|error| error.error)
}

/// Removes a file or a symlink and, as git does, the folders that this leaves empty.
pub(crate) fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path)?;
    _ = path.ancestors().skip(1).try_for_each(fs::remove_dir);
    Ok(())
}
