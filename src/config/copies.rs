//! Checks the `[[copies]]` tables. A fix writes and deletes under `to`, so no table may reach further than it says.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::file::{Mistake, WrittenCopies};
use crate::fs::{FileSystem, Kind};
use crate::policy::Copies;
use crate::text::paths::{normalize, relative};
use crate::text::words::code;

/// Every file that is checked is looked up among them.
const MAX_TABLES: usize = 1024;

/// The tables with their real paths. `folder` is the real folder of the config, whose text is `text`.
pub(super) fn resolve(
    files: &dyn FileSystem,
    written: &[WrittenCopies],
    folder: &Path,
    text: &str,
) -> Result<Vec<Copies>, Mistake> {
    let mistake = |span: Range<usize>, message: String| Mistake::at(text, span.start, &message);
    if let Some(surplus) = written.get(MAX_TABLES) {
        return Err(mistake(surplus.from.span(), format!("there are over {MAX_TABLES} `[[copies]]` tables")));
    }
    let root = files.repository_root(folder).unwrap_or(folder);
    let mut all = Vec::new();
    for table in written {
        let real = |path: &toml::Spanned<String>, must_exist| {
            real_folder(files, root, &folder.join(path.get_ref()), must_exist)
                .map_err(|why| mistake(path.span(), format!("{} {why}", code(path.get_ref()))))
        };
        all.push(Copies { root: root.to_owned(), from: real(&table.from, true)?, to: real(&table.to, false)? });
    }
    match first_overlap(&all) {
        Some((index, message)) => Err(mistake(written[index].to.span(), message)),
        None => Ok(all),
    }
}

/// The path without symlinks, or the end of a sentence that says what is wrong with it.
fn real_folder(files: &dyn FileSystem, root: &Path, path: &Path, must_exist: bool) -> Result<PathBuf, &'static str> {
    const LEAVES: &str = "leaves the repository; copies and their sources must be inside it";
    let path = normalize(path);
    if !path.starts_with(root) {
        return Err(LEAVES);
    }
    let existing = path.ancestors().find(|above| files.kind(above).is_ok()).unwrap_or(root);
    let (real, kind) = files.resolve(existing).map_err(|_| "has a symlink on its way that leads nowhere")?;
    let real = normalize(&real.join(path.strip_prefix(existing).unwrap_or(&path)));
    let is_git =
        |part: &std::ffi::OsStr| part.to_string_lossy().trim_end_matches(['.', ' ']).eq_ignore_ascii_case(".git");
    if real.strip_prefix(root).map_err(|_| LEAVES)?.iter().any(is_git) {
        Err("is in `.git`")
    } else if kind != Kind::Folder {
        Err("is not a folder")
    } else if must_exist && existing != path {
        Err("does not exist; the paths of `[[copies]]` are relative to the config")
    } else {
        Ok(real)
    }
}

/// The index of a table whose `to` is, holds or lies in another `to` or any `from`, and the message for it.
pub(crate) fn first_overlap(all: &[Copies]) -> Option<(usize, String)> {
    let overlap = |a: &Path, b: &Path| a.starts_with(b) || b.starts_with(a);
    let sources: BTreeMap<&Path, &Copies> = all.iter().map(|copies| (&*copies.from, copies)).collect();
    all.iter().enumerate().find_map(|(index, copies)| {
        let show = |path: &Path| code(&relative(path, &copies.root));
        let to = show(&copies.to);
        let message = if overlap(&copies.to, &copies.from) {
            format!(
                "`to` and `from` overlap, as {to} and {}; give the copies a folder of their own",
                show(&copies.from)
            )
        } else if let Some(other) = all[..index].iter().find(|other| overlap(&copies.to, &other.to)) {
            format!("{to} overlaps {}, the `to` of another table; give each a folder of its own", show(&other.to))
        } else {
            let other = sources.values().find(|other| overlap(&copies.to, &other.from))?;
            let from = show(&other.from);
            match overlap(&other.to, &copies.from) {
                true => format!("these copies form a loop, since {from} is copied back; keep one of the two tables"),
                false => format!("{to} overlaps {from}, the `from` of another table; make each copy from the original"),
            }
        };
        Some((index, message))
    })
}
