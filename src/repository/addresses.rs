//! The addresses at which a repository is published, as far as a checkout tells.

use std::path::Path;
use std::sync::Arc;

use super::tree::Tree;
use crate::fs::git;

impl Tree {
    /// The repository's git remotes, `origin` first, each as `host/owner/name` in lower case.
    pub(crate) fn remotes(&self, root: &Path) -> Arc<[String]> {
        let ask_git = || {
            let urls = if self.context(root).in_git { git::remote_urls(root) } else { Vec::new() };
            urls.iter().filter_map(|url| plain_address(url)).collect()
        };
        self.known.remotes.get(root, ask_git)
    }

    /// Whether a git URL, or GitHub's `owner/name`, is one of the repository's remotes or the `repository` of a manifest
    /// at its root.
    pub(crate) fn is_own_address(&self, root: &Path, url: &str) -> bool {
        let Some(address) = plain_address(url) else { return false };
        self.remotes(root).contains(&address) || self.declared_addresses(root).contains(&address)
    }

    /// The addresses from which users get this very checkout: its first remote or, if it has none, what its manifests
    /// declare. A fork's manifests and its other remotes name the original, whose contents may differ.
    pub(crate) fn published_addresses(&self, root: &Path) -> Vec<String> {
        self.remotes(root).first().map_or_else(|| self.declared_addresses(root).to_vec(), |origin| vec![origin.clone()])
    }

    fn declared_addresses(&self, root: &Path) -> Arc<[String]> {
        self.declared_addresses.get(root, || {
            let manifests = self.manifests.paths.iter().filter_map(|path| self.manifest(root, root, path));
            manifests.filter_map(|it| plain_address(it.text("repository").or(it.text("repository.url"))?)).collect()
        })
    }
}

/// `host/owner/name`, without the scheme, user, port or `.git` by which two spellings of one address differ.
pub(crate) fn plain_address(url: &str) -> Option<String> {
    let url = url.trim().to_lowercase();
    let (host, path) = match (url.split_once("://"), url.split_once(':')) {
        (Some((_, rest)), _) => rest.split_once('/')?,
        (None, Some(("github", path))) => ("github.com", path),
        (None, Some(host_and_path)) => host_and_path,
        (None, None) if url.matches('/').count() == 1 && !url.starts_with(['.', '/']) => ("github.com", url.as_str()),
        (None, None) => url.split_once('/').filter(|(host, _)| host.contains('.') && !host.starts_with('.'))?,
    };
    let host = host.rsplit('@').next()?.split(':').next()?.trim_start_matches("www.");
    let path = path.split(['#', '?']).next()?.trim_matches('/').trim_end_matches(".git");
    (!host.is_empty() && !path.is_empty()).then(|| format!("{host}/{path}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_address_are_equal() {
        for url in [
            "Docs/Kit",
            "github:docs/kit",
            "git@github.com:docs/kit.git",
            "git+https://me@github.com/docs/kit/",
            "ssh://git@github.com:22/docs/kit.git",
        ] {
            assert_eq!(plain_address(url).as_deref(), Some("github.com/docs/kit"), "{url}");
        }
        assert_eq!(["./kit", "/srv/kit.git", "file:///srv/kit", "kit"].map(plain_address), [None, None, None, None]);
    }
}
