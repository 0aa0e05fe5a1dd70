//! The names for a new manifest. They come from the manifests that exist, the git remote or the folder, and none is invented.

use super::state::{State, marketplace_of};
use crate::installers::manifest_paths;
use crate::text::words::slug;

/// Many repositories have one of these names, so the owner's goes before it.
const COMMON_WORDS: [&str; 9] = ["agent", "agents", "ai", "claude", "code", "codex", "plugins", "skill", "skills"];

pub(super) struct Names {
    /// The git remote, as `host/owner/name`.
    pub address: Option<String>,
    /// For a plugin that is the whole repository.
    pub repository: String,
    /// For a marketplace. The second is tried if an agent has reserved the first.
    pub marketplace: [String; 2],
    pub owner: String,
}

impl Names {
    pub(super) fn of(state: &State) -> Self {
        let address = state.tree().remotes(&state.root).first().cloned();
        let path: Vec<_> = address.iter().flat_map(|address| address.split('/').skip(1)).collect();
        let account = path.first().copied().filter(|_| path.len() > 1);
        let folder = state.root.file_name().unwrap_or_default().to_string_lossy();
        let plain = [path.last().copied().unwrap_or_default(), &folder, "skills"].map(slug);
        let plain = plain.into_iter().find(|name| !name.is_empty()).unwrap_or_default();
        let qualified = |name: &str| slug(&format!("{}-{name}", account.unwrap_or("local")));
        let is_common = account.is_some() && plain.split('-').all(|word| COMMON_WORDS.contains(&word));
        let repository = if is_common { qualified(&plain) } else { plain };

        let marketplaces = state.routes().filter_map(marketplace_of).cloned();
        let at_root = manifest_paths().iter().filter(|path| state.tree().is_agent_manifest(&state.root, path));
        let manifests: Vec<_> =
            marketplaces.chain(at_root.filter_map(|path| state.manifest(&state.root, path))).collect();
        let first = |keys: &[&str]| {
            let mut texts = keys.iter().flat_map(|key| manifests.iter().filter_map(move |manifest| manifest.text(key)));
            texts.find(|text| !text.is_empty())
        };
        let marketplace = first(&["name"]).map(slug).filter(|name| !name.is_empty()).unwrap_or(repository.clone());
        let owner = first(&["owner.name", "owner", "author.name", "author"]).or(account).unwrap_or(&marketplace);
        Self {
            owner: owner.to_owned(),
            marketplace: [marketplace.clone(), qualified(&marketplace)],
            repository,
            address,
        }
    }
}
