//! The settings of a repository that make its working tree differ from a clone. They are read without starting git.

use std::path::{Path, PathBuf};

use crate::fs::{Contents, FileSystem, Kind};
use crate::text::BOM;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::fs) struct Settings {
    /// `core.ignoreCase`: git keeps a file's first spelling, and matches patterns in any letter case.
    pub ignores_case: bool,
    /// `core.fileMode` is off: the executable bit on disk means nothing to git.
    pub ignores_mode: bool,
    /// `core.symlinks` is off: a symlink is checked out as a file that holds its target.
    pub has_symlinks_as_text: bool,
    /// `core.sparseCheckout`: some tracked files are not on disk.
    pub is_sparse: bool,
}

impl Settings {
    /// `git init`, `git clone` and `git sparse-checkout` write them into the repository's own config.
    pub(in crate::fs) fn read<F: FileSystem + ?Sized>(files: &F, root: &Path) -> Self {
        let own = git_folder(files, root);
        let shared = own.join(text(files, &own.join("commondir")).trim());
        let mut settings = Self::default();
        for file in [shared.join("config"), own.join("config.worktree")] {
            settings.apply(&text(files, &file));
        }
        settings
    }

    /// Whether a folder's entries on disk may differ from those in a clone.
    pub(in crate::fs) fn changes_entries(self) -> bool {
        self.ignores_case || self.has_symlinks_as_text || self.is_sparse
    }

    fn apply(&mut self, config: &str) {
        let mut is_core = false;
        for line in config.trim_start_matches(BOM).lines() {
            let mut line = line.split(['#', ';']).next().unwrap_or_default().trim();
            if let Some(header) = line.strip_prefix('[') {
                let (section, rest) = header.split_once(']').unwrap_or((header, ""));
                (is_core, line) = (section.eq_ignore_ascii_case("core"), rest);
            }
            if !is_core {
                continue;
            }
            let (key, value) = line.split_once('=').unwrap_or((line, "true"));
            let value = value.trim().trim_matches('"');
            let is_on = !["", "0", "false", "no", "off"].iter().any(|off| value.eq_ignore_ascii_case(off));
            match &*key.trim().to_ascii_lowercase() {
                "ignorecase" => self.ignores_case = is_on,
                "filemode" => self.ignores_mode = !is_on,
                "symlinks" => self.has_symlinks_as_text = !is_on,
                "sparsecheckout" => self.is_sparse = is_on,
                _ => {}
            }
        }
    }
}

/// Where git keeps the index. In a linked worktree or a submodule, `.git` is a file that names that folder.
pub(in crate::fs) fn git_folder<F: FileSystem + ?Sized>(files: &F, root: &Path) -> PathBuf {
    let marker = root.join(".git");
    if matches!(files.kind(&marker), Ok(Kind::File))
        && let Some(folder) = text(files, &marker).strip_prefix("gitdir:")
    {
        return root.join(folder.trim());
    }
    marker
}

fn text<F: FileSystem + ?Sized>(files: &F, file: &Path) -> String {
    const MAX_BYTES: u64 = 8 << 20;
    let Ok((real, Kind::File)) = files.resolve(file) else { return String::new() };
    match files.read(&real, MAX_BYTES) {
        Ok(Contents::Bytes(bytes)) => String::from_utf8_lossy(&bytes).into_owned(),
        _ => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_last_value_in_the_core_section_counts() {
        let mut settings = Settings::default();
        settings.apply(
            "[core]\r\n\tfilemode = false\n\tFileMode = yes ; again\n\t# symlinks = false\n\
             [Core] ignoreCase\n[core \"other\"]\n\tsparseCheckout = true\n",
        );
        assert_eq!(settings, Settings { ignores_case: true, ..Settings::default() });
    }
}
