//! One folder's entries.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::Path;
use std::sync::OnceLock;

use foldhash::HashMap;

use crate::fs::{FileSystem, Kind};
use crate::text::spelling::nearest;

pub(crate) const SKILL_FILE: &str = "SKILL.md";

/// Among this many entries, it is quicker to look at each than to search or to build a table.
const FEW: usize = 16;

/// Sorted by name.
#[derive(Default)]
pub(crate) struct Listing {
    entries: Vec<(OsString, Kind)>,
    by_lowercase: OnceLock<HashMap<String, usize>>,
}

impl Listing {
    pub(super) fn read(files: &dyn FileSystem, folder: &Path) -> io::Result<Self> {
        let mut entries = files.list(folder)?;
        entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        entries.shrink_to_fit();
        Ok(Self { entries, by_lowercase: OnceLock::new() })
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&OsStr, Kind)> {
        self.entries.iter().map(|(name, kind)| (name.as_os_str(), *kind))
    }

    pub(crate) fn kind_of(&self, name: impl AsRef<OsStr>) -> Option<Kind> {
        let name = name.as_ref();
        if self.entries.len() <= FEW {
            return self.iter().find(|(entry, _)| *entry == name).map(|(_, kind)| kind);
        }
        self.position(name).ok().map(|at| self.entries[at].1)
    }

    fn position(&self, name: &OsStr) -> Result<usize, usize> {
        self.entries.binary_search_by(|(entry, _)| entry.as_os_str().cmp(name))
    }

    pub(super) fn skill_files(&self) -> impl Iterator<Item = (&OsStr, Kind)> {
        self.iter().filter(|&(name, kind)| name.eq_ignore_ascii_case(SKILL_FILE) && kind != Kind::Folder)
    }

    /// The entry called `name`, or else one that differs from it in letter case.
    pub(crate) fn find<'a>(&'a self, name: &'a str) -> Option<(&'a str, Kind)> {
        if let Some(kind) = self.kind_of(name) {
            return Some((name, kind));
        }
        if self.entries.len() <= FEW && name.is_ascii() && self.iter().all(|(entry, _)| entry.is_ascii()) {
            let (entry, kind) = self.entries.iter().rfind(|(entry, _)| entry.eq_ignore_ascii_case(name))?;
            return Some((entry.to_str()?, *kind));
        }
        let by_lowercase = self.by_lowercase.get_or_init(|| {
            self.iter().enumerate().map(|(at, (name, _))| (name.to_string_lossy().to_lowercase(), at)).collect()
        });
        let (name, kind) = &self.entries[*by_lowercase.get(&name.to_lowercase())?];
        Some((name.to_str()?, *kind))
    }

    /// The entry that `name` most likely misspells. In a huge folder, only its neighbours by name are compared.
    pub(crate) fn nearest(&self, name: &str) -> Option<&str> {
        const NEIGHBOURS: usize = 128;
        let (Ok(at) | Err(at)) = self.position(name.as_ref());
        let near = self.iter().skip(at.saturating_sub(NEIGHBOURS)).take(2 * NEIGHBOURS);
        nearest(name, near.filter_map(|(name, _)| name.to_str()))
    }
}
