//! Questions for git. They write nothing, and run no program that the repository names.

mod blobs;
mod command;
mod diff;
mod history;
mod index;
pub(super) mod lfs;
mod patterns;
mod questions;
mod settings;
mod snapshot;

use std::path::{Path, PathBuf};

pub(super) use blobs::Blobs;
pub(crate) use command::Error;
pub(crate) use diff::{Base, Diff, changed_lines};
pub(crate) use history::History;
pub(crate) use index::Index;
pub(crate) use lfs::is_lfs_pointer;
pub(crate) use patterns::Patterns;
pub(crate) use questions::{is_untracked, remote_urls};
pub(super) use settings::{Settings, git_folder};
pub(crate) use snapshot::{commit_files, ignored_skills, staged_files};

/// In hexadecimal.
pub(crate) type ObjectId = Box<str>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    File,
    Executable,
    Link,
    Submodule,
}

impl Mode {
    fn parse(octal: &str) -> Self {
        match octal {
            "100755" => Self::Executable,
            "120000" => Self::Link,
            "160000" => Self::Submodule,
            _ => Self::File,
        }
    }
}

/// The records of an output in which a NUL ends each.
fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|&byte| byte == 0).filter(|record| !record.is_empty())
}

/// Splits `FIELD FIELD...<tab>PATH`.
fn fields_and_path(record: &[u8]) -> Option<(std::str::Split<'_, char>, &[u8])> {
    let tab = memchr::memchr(b'\t', record)?;
    Some((str::from_utf8(&record[..tab]).ok()?.split(' '), &record[tab + 1..]))
}

/// A path that git printed, with this platform's separators.
fn absolute(root: &Path, printed: &[u8]) -> PathBuf {
    let path = root.join(path_from(printed.strip_suffix(b"/").unwrap_or(printed)));
    if cfg!(unix) { path } else { path.components().collect() }
}

#[cfg(unix)]
pub(super) fn path_from(bytes: &[u8]) -> PathBuf {
    <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into()
}

#[cfg(not(unix))]
pub(super) fn path_from(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}
