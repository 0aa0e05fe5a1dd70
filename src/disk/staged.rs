//! A file's new content, which takes the old one's place in one step.

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::Path;

use tempfile::{Builder, TempPath};

const RANDOM_CHARACTERS: usize = 6;

pub(super) struct Staged<'a> {
    path: &'a Path,
    file: File,
    /// `None` while the file has no name, so that a run that is killed leaves nothing behind.
    name: Option<TempPath>,
}

impl<'a> Staged<'a> {
    /// Writes `text` beside `path`, with the mode, owner and attributes that `path` has now.
    pub(super) fn new(path: &'a Path, text: impl AsRef<[u8]>, current: Option<&Metadata>) -> io::Result<Self> {
        if let Some(current) = current {
            refuse_unwritable(path, current)?;
        }
        remove_leftovers(path);
        let mut staged = match unnamed::create(folder(path)) {
            Some(file) => Self { path, file, name: None },
            None => {
                let (file, name) = with_name(path, |name| File::create_new(name))?;
                Self { path, file, name: Some(name) }
            }
        };
        if let Some(current) = current {
            keep_owner(&staged.file, current);
            keep_attributes(&staged.file, path);
            staged.file.set_permissions(current.permissions())?;
        }
        staged.file.write_all(text.as_ref())?;
        staged.file.sync_all()?;
        Ok(staged)
    }

    pub(super) fn commit(self) -> io::Result<()> {
        let path = self.path;
        self.close()?.persist(path).map_err(|error| error.error)
    }

    /// Fails if anything is at the path.
    pub(super) fn commit_new(self) -> io::Result<()> {
        let path = self.path;
        self.close()?.persist_noclobber(path).map_err(|error| error.error)
    }

    fn close(self) -> io::Result<TempPath> {
        match self.name {
            Some(name) => Ok(name),
            None => Ok(with_name(self.path, |name| unnamed::link(&self.file, name))?.1),
        }
    }
}

/// A rename needs only the folder's permission, and would get past the file's own.
fn refuse_unwritable(path: &Path, current: &Metadata) -> io::Result<()> {
    let is_denied = |error: io::Error| error.kind() == io::ErrorKind::PermissionDenied;
    if current.permissions().readonly() || File::options().write(true).open(path).is_err_and(is_denied) {
        return Err(io::Error::other("it is read-only"));
    }
    // Writing in place would keep them, but one may lie outside the repository.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::nlink(current) > 1 {
        return Err(io::Error::other("it has other hard links, which replacing it would break"));
    }
    Ok(())
}

fn folder(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

fn prefix(path: &Path) -> OsString {
    let name: String = path.file_name().unwrap_or_default().to_string_lossy().chars().take(48).collect();
    format!(".skillcomb-{name}-").into()
}

/// Calls `create` with an unused name beside `path`.
fn with_name<T>(path: &Path, create: impl FnMut(&Path) -> io::Result<T>) -> io::Result<(T, TempPath)> {
    Ok(Builder::new().prefix(&prefix(path)).rand_bytes(RANDOM_CHARACTERS).make_in(folder(path), create)?.into_parts())
}

/// Those of a run that was killed while it wrote `path`.
fn remove_leftovers(path: &Path) {
    let prefix = prefix(path);
    for entry in fs::read_dir(folder(path)).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let rest = name.as_encoded_bytes().strip_prefix(prefix.as_encoded_bytes());
        if rest.is_some_and(|rest| rest.len() == RANDOM_CHARACTERS) {
            _ = fs::remove_file(entry.path());
        }
    }
}

/// Root in a container would otherwise take over the user's file. Other users may not give a file away, and need not.
#[cfg(unix)]
fn keep_owner(file: &File, current: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    if fchown(file, Some(current.uid()), Some(current.gid())).is_err() {
        _ = fchown(file, None, Some(current.gid()));
    }
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &Metadata) {}

/// Copies the extended attributes that this user may set. On Linux, they hold the access control list.
#[cfg(any(target_os = "linux", target_os = "macos"))]
fn keep_attributes(file: &File, from: &Path) {
    use rustix::fs::{XattrFlags, fsetxattr, getxattr, listxattr};
    const MAX_BYTES: usize = 64 << 10;
    let (mut names, mut value) = (vec![0; MAX_BYTES], vec![0; MAX_BYTES]);
    let length = listxattr(from, &mut names[..]).unwrap_or(0);
    for name in names[..length].split(|&byte| byte == 0).filter(|name| !name.is_empty()) {
        if let Ok(length) = getxattr(from, name, &mut value[..]) {
            _ = fsetxattr(file, name, &value[..length], XattrFlags::empty());
        }
    }
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn keep_attributes(_: &File, _: &Path) {}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::{Path, PathBuf};

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};

    /// `None` if the file system has no such files, or there is no `/proc` to give one a name through.
    pub(super) fn create(folder: &Path) -> Option<File> {
        let file = open(folder, OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC, Mode::from(0o666)).ok()?.into();
        handle(&file).exists().then_some(file)
    }

    pub(super) fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(linkat(CWD, handle(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn handle(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use std::fs::File;
    use std::io;
    use std::path::Path;

    pub(super) fn create(_: &Path) -> Option<File> {
        None
    }

    pub(super) fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
