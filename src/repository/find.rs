//! Finds the skills under the paths of a run.

use std::io;
use std::path::{Path, PathBuf};

use super::links;
use super::location::{self, Location, is_skill_file};
use super::tree::{Tracked, Tree};
use super::walk::{Failure, Walk, WalkOptions, Walked};
use crate::fs::Kind;

/// Walks the absolute `paths`. Both lists are sorted, and have each file once.
pub(super) fn skills(tree: &Tree, paths: &[PathBuf], options: &WalkOptions<'_>) -> (Vec<Location>, Vec<Failure>) {
    let mut found = Walked::default();
    let mut folders = Vec::new();
    for path in paths {
        let given: PathBuf = path.components().collect();
        match take_path(tree, &given, options, &mut found) {
            Ok(folder) => folders.extend(folder),
            Err(error) => found.failures.push(Failure::new(&given, error)),
        }
    }
    folders.sort();
    folders.dedup();

    let mut pending = folders.clone();
    while !pending.is_empty() {
        found.absorb(Walk::run(tree, options, &pending));
        pending = links::unwalked(&found, &mut folders, options);
    }
    add_tracked_but_ignored(tree, &folders, options, &mut found);

    let mut failures = std::mem::take(&mut found.failures);
    failures.sort();
    failures.dedup();
    (links::resolve(tree, found, &folders, options), failures)
}

/// Takes in one PATH. Returns it, without links, if it is a folder to walk.
fn take_path(tree: &Tree, given: &Path, options: &WalkOptions<'_>, found: &mut Walked) -> io::Result<Option<PathBuf>> {
    let files = tree.files();
    let is_folder = matches!(files.resolve(given), Ok((_, Kind::Folder)));
    let given_folder = if is_folder { given } else { given.parent().unwrap_or(given) };
    let folder = files.canonicalize(given_folder)?;
    let path = if is_folder { folder.clone() } else { folder.join(given.file_name().unwrap_or_default()) };
    let kind = files.kind(&path)?;
    if options.force_exclude && options.hides(&path, &[]) {
        return Ok(None);
    }
    if folder != given_folder && !given.iter().any(|part| part == "..") {
        found.folder_links.push((given_folder.to_owned(), folder.clone()));
    }
    if is_folder {
        return Ok(Some(folder));
    }
    let context = tree.context(&folder);
    if is_skill_file(&path) || location::is_flat_file(&path) {
        // Where letter case does not count, the name that was typed may not be the file's.
        let typed = path.file_name().unwrap_or_default().to_string_lossy();
        let spelt = tree.listing(&folder).find(&typed).map(|(name, _)| folder.join(name));
        found.file(tree, spelt.unwrap_or_else(|| path.clone()), kind, &context, true);
        return Ok(None);
    }
    // Any other file means the skill that it is in.
    for owner in folder.ancestors().take_while(|owner| !context.in_git || owner.starts_with(&context.root)) {
        if let Some((name, kind)) = tree.listing(owner).skill_files().next() {
            found.file(tree, owner.join(name), kind, &tree.context(owner), false);
            break;
        }
    }
    Ok(None)
}

/// An ignore pattern does not hide a file that git tracks, so neither does it here.
fn add_tracked_but_ignored(tree: &Tree, walked: &[PathBuf], options: &WalkOptions<'_>, found: &mut Walked) {
    let mut ignored = std::mem::take(&mut found.ignored);
    ignored.sort();
    ignored.dedup();
    for (root, hidden) in ignored {
        let tracked = match &*tree.tracked(&root) {
            Tracked::Those(index) => index.files_at(&hidden).collect(),
            Tracked::All if tree.kind(&hidden) == Some(Kind::Folder) => tree.files_below(&hidden, |_, _| true),
            Tracked::All => vec![hidden],
            Tracked::Unknown => Vec::new(),
        };
        for path in tracked {
            let folder = path.parent().unwrap_or(&root);
            let is_skill = is_skill_file(&path) || location::is_flat_file(&path);
            let may_lead_to_skill = path.ends_with("skills") || folder.ends_with("skills");
            if !(is_skill || may_lead_to_skill) || options.hides(&path, walked) {
                continue;
            }
            if tree.files().canonicalize(folder).is_ok_and(|real| real == folder)
                && let Ok(kind) = tree.files().kind(&path)
                && (is_skill || kind == Kind::Link)
            {
                found.entry(tree, path.clone(), kind, &tree.context(folder));
            }
        }
    }
}
