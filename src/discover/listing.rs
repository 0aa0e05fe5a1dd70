//! One folder's entries.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::sync::OnceLock;
use std::{fs, io};

use super::SKILL_FILE;
use crate::text::spelling::{Outline, nearest, usual_edits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    File,
    Folder,
    Link,
    Special,
}

impl From<fs::FileType> for Kind {
    fn from(kind: fs::FileType) -> Self {
        match kind {
            _ if kind.is_file() => Self::File,
            _ if kind.is_dir() => Self::Folder,
            _ if kind.is_symlink() => Self::Link,
            _ => Self::Special,
        }
    }
}

/// Sorted by name.
#[derive(Default)]
pub(super) struct Listing {
    entries: Vec<(OsString, Kind)>,
    by_lowercase: OnceLock<HashMap<String, usize>>,
    outlines: OnceLock<Vec<Outline>>,
}

impl Listing {
    pub(super) fn read(folder: &Path) -> io::Result<Self> {
        let entry = |entry: fs::DirEntry| Ok((entry.file_name(), entry.file_type()?.into()));
        let mut entries: Vec<(OsString, Kind)> =
            fs::read_dir(folder)?.map(|found| found.and_then(entry)).collect::<Result<_, _>>()?;
        entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        Ok(Self { entries, ..Self::default() })
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&OsStr, Kind)> {
        self.entries.iter().map(|(name, kind)| (name.as_os_str(), *kind))
    }

    pub(super) fn kind_of(&self, name: &str) -> Option<Kind> {
        self.entries
            .binary_search_by(|(entry, _)| entry.as_os_str().cmp(name.as_ref()))
            .ok()
            .map(|at| self.entries[at].1)
    }

    pub(super) fn skill_files(&self) -> impl Iterator<Item = (&OsStr, Kind)> {
        self.iter().filter(|&(name, kind)| name.eq_ignore_ascii_case(SKILL_FILE) && kind != Kind::Folder)
    }

    /// The entry called `name`, or else one that differs from it in letter case.
    pub(super) fn find<'a>(&'a self, name: &'a str) -> Option<(&'a str, Kind)> {
        self.kind_of(name).map(|kind| (name, kind)).or_else(|| {
            if self.entries.len() < 16 && name.is_ascii() {
                return self
                    .iter()
                    .find(|(entry, _)| entry.eq_ignore_ascii_case(name))
                    .and_then(|(entry, kind)| Some((entry.to_str()?, kind)));
            }
            let lowercase =
                || self.iter().enumerate().map(|(at, (name, _))| (name.to_string_lossy().to_lowercase(), at)).collect();
            let (name, kind) = &self.entries[*self.by_lowercase.get_or_init(lowercase).get(&name.to_lowercase())?];
            Some((name.to_str()?, *kind))
        })
    }

    /// The entry that `name` most likely misspells.
    pub(super) fn nearest(&self, name: &str) -> Option<&str> {
        const MAX_GLANCED_AT: usize = 10_000;
        const MAX_COMPARED: usize = 64;
        let outline = |(name, _): (&OsStr, _)| Outline::of(&name.to_string_lossy());
        let outlines = self.outlines.get_or_init(|| self.iter().take(MAX_GLANCED_AT).map(outline).collect());
        let (ours, edits) = (Outline::of(name), usual_edits(name));
        let near = self.iter().zip(outlines).filter(|&(_, &outline)| ours.may_be_within(edits, outline));
        nearest(name, near.filter_map(|((name, _), _)| name.to_str()).take(MAX_COMPARED))
    }
}
