//! Single questions about a repository.

use std::path::Path;

use super::command::text;

/// The URL of each remote, `origin` first. There is none if git cannot say.
pub(crate) fn remote_urls(root: &Path) -> Vec<String> {
    let listing = text(root, ["config", "--local", "--get-regexp", r"^remote\..*\.url$"]).unwrap_or_default();
    let mut remotes: Vec<_> = listing.lines().filter_map(|line| line.split_once(' ')).collect();
    remotes.sort_by_key(|&(key, _)| key != "remote.origin.url");
    remotes.into_iter().map(|(_, url)| url.to_owned()).collect()
}

/// Whether the index lacks `file`. False if git cannot say.
pub(crate) fn is_untracked(root: &Path, file: &Path) -> bool {
    let path = file.strip_prefix(root).unwrap_or(file);
    text(root, ["ls-files".as_ref(), "--".as_ref(), path.as_os_str()]).is_ok_and(|listed| listed.is_empty())
}
