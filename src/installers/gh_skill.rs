//! `gh skill install`, which searches the usual places of a repository and needs no manifest.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::Path;

use super::installer::Installer;
use super::resolver::Resolver;
use super::scan;
use super::search::{Request, search};
use crate::repository::Found;
use crate::targets::model::Search;

const CHILDREN: Search = Search { dot_folders: false, linked_folders: false, linked_files: false, ..Search::ONE_LEVEL };
/// A folder between `skills` and a skill is its scope, even if that is a skill itself.
const SCOPED: Search = Search { depth: 2, nested: true, ..CHILDREN };

pub(super) struct GhSkill;

impl Installer for GhSkill {
    fn install(&self, resolver: &mut Resolver<'_>) {
        if !scan::start(resolver) {
            return;
        }
        let (root, root_skill) = (resolver.root(), scan::take_root_skill(resolver));
        let (children, scoped) =
            (Request::new(CHILDREN).blocked_by(root_skill).probe(), Request::new(SCOPED).blocked_by(root_skill));

        scan::search_skills_folder(resolver, &scoped);
        let plugins = resolver.folder(&root, "plugins").map(|folder| resolver.tree.subfolders(&folder.path));
        for plugin in plugins.into_iter().flatten() {
            if let Some(folder) = resolver.folder(&plugin, "skills") {
                search(resolver, &folder, &children);
            }
        }
        // Working back from the walked skills saves listing the rest of the repository.
        let above_skills =
            resolver.repository.skills_below(&root).flat_map(|skill| skill.file.ancestors().skip(2).take(2));
        for folder in above_skills.filter(|folder| is_inner_skills_folder(folder, &root)).collect::<BTreeSet<_>>() {
            search(resolver, &Found::folder(folder), &scoped.clone().probe());
        }
        search(resolver, &Found::folder(&root), &children);
    }
}

/// Any `skills` below the top level is searched, except under a hidden folder or one called `plugins`.
fn is_inner_skills_folder(folder: &Path, root: &Path) -> bool {
    let is_ignored = |name: &OsStr| name == "plugins" || name.as_encoded_bytes().starts_with(b".");
    folder
        .strip_prefix(root)
        .is_ok_and(|below| below.ends_with("skills") && below != Path::new("skills") && !below.iter().any(is_ignored))
}
