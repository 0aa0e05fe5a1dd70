//! Which files are stored in Git LFS. Neither git nor git-lfs is started.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;
use ignore::gitignore::Gitignore;

use super::Patterns;
use crate::fs::{Contents, FileSystem, Kind};
use crate::text::BOM;

/// Whether the file's text is a pointer, as it is in a commit, or in a checkout that was made without git-lfs.
pub(in crate::fs) fn is_pointer<F: FileSystem + ?Sized>(files: &F, file: &Path) -> bool {
    const MAX_POINTER_BYTES: u64 = 1024;
    let Ok(Contents::Bytes(bytes)) = files.read(file, MAX_POINTER_BYTES) else { return false };
    is_lfs_pointer(&bytes)
}

pub(crate) fn is_lfs_pointer(bytes: &[u8]) -> bool {
    bytes.starts_with(b"version https://git-lfs.github.com/spec/")
        && memchr::memmem::find(bytes, b"\noid sha256:").is_some()
}

/// Whether the repository's `.gitattributes` files give `file` the attribute `filter=lfs`.
pub(in crate::fs) fn has_filter<F: FileSystem + ?Sized>(files: &F, file: &Path) -> bool {
    let Some(root) = file.parent().and_then(|folder| files.repository_root(folder)) else { return false };
    let folders = file.ancestors().skip(1).take_while(|folder| folder.starts_with(root));
    let innermost_first: Vec<_> = folders.map(|folder| (folder, attributes(files, folder))).collect();
    if !innermost_first.iter().any(|(_, text)| text.contains("filter=lfs")) {
        return false;
    }
    let ignores_case = files.ignores_case(root);
    // Only the file at the root may define macros.
    let macros = innermost_first.last().map(|(_, text)| macros(text)).unwrap_or_default();
    let decision = |(folder, text): &(&Path, String)| {
        let patterns = compiled(filter_patterns(text, &macros), ignores_case);
        let found = patterns.matched(file.strip_prefix(folder).ok()?, false);
        (!found.is_none()).then(|| found.is_ignore())
    };
    innermost_first.iter().find_map(decision).unwrap_or(false)
}

/// Like git, this does not follow a symlink.
fn attributes<F: FileSystem + ?Sized>(files: &F, folder: &Path) -> String {
    const MAX_BYTES: u64 = 1 << 20;
    let file = folder.join(".gitattributes");
    if matches!(files.kind(&file), Ok(Kind::File))
        && let Ok(Contents::Bytes(bytes)) = files.read(&file, MAX_BYTES)
    {
        return String::from_utf8_lossy(&bytes).trim_start_matches(BOM).to_owned();
    }
    String::new()
}

/// Each line's pattern, and its attributes.
fn lines(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.lines().map(str::trim).filter(|line| !line.starts_with('#')).filter_map(|line| match line.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"'),
        None => line.split_once([' ', '\t']),
    })
}

/// For each macro that sets or clears the filter, whether it turns LFS on.
fn macros(text: &str) -> HashMap<&str, bool> {
    let mut macros = HashMap::default();
    for (pattern, attributes) in lines(text) {
        if let (Some(name), Some(is_lfs)) = (pattern.strip_prefix("[attr]"), sets_lfs(attributes, &macros)) {
            macros.insert(name, is_lfs);
        }
    }
    macros
}

/// `None` if the attributes leave the filter as it is.
fn sets_lfs(attributes: &str, macros: &HashMap<&str, bool>) -> Option<bool> {
    attributes.split_whitespace().rev().find_map(|attribute| match attribute {
        "filter" | "-filter" | "!filter" => Some(false),
        _ => attribute.strip_prefix("filter=").map(|name| name == "lfs").or_else(|| macros.get(attribute).copied()),
    })
}

/// The lines about the filter, in the form of `.gitignore`: a pattern that turns LFS off is negated.
fn filter_patterns(text: &str, macros: &HashMap<&str, bool>) -> Vec<String> {
    let rules = lines(text).filter(|(pattern, _)| !pattern.starts_with('!') && !pattern.starts_with("[attr]"));
    let line = |(pattern, attributes)| {
        let negation = if sets_lfs(attributes, macros)? { "" } else { "!" };
        Some(format!("{negation}{pattern}"))
    };
    rules.filter_map(line).collect()
}

/// Compiling takes far longer than matching, and every file of a repository meets the same few lists.
fn compiled(lines: Vec<String>, ignores_case: bool) -> Arc<Gitignore> {
    type Key = (Vec<String>, bool);
    static KNOWN: Mutex<BTreeMap<Key, Arc<Gitignore>>> = Mutex::new(BTreeMap::new());
    let compile = |(lines, _): &Key| {
        let mut patterns = Patterns::new(Path::new("."), ignores_case);
        for line in lines {
            patterns.add(line);
        }
        Arc::new(patterns.build().unwrap_or_else(|_| Gitignore::empty()))
    };
    KNOWN
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .entry((lines, ignores_case))
        .or_insert_with_key(compile)
        .clone()
}
