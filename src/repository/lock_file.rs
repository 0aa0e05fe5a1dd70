//! The file in which `npx skills` lists the skills that it installed into a project.

use std::path::Path;

use foldhash::HashSet;

use super::tree::Tree;
use crate::parse::json::Json;

pub(crate) const LOCK_FILE: &str = "skills-lock.json";

#[derive(Default)]
pub(crate) struct LockFile {
    names: HashSet<String>,
}

impl LockFile {
    /// The lock file in the folder `project`. It lists nothing if it is absent or not valid.
    pub(crate) fn read(tree: &Tree, root: &Path, project: &Path) -> Self {
        let manifest =
            tree.manifest(root, project, LOCK_FILE).filter(|it| it.is_valid() && it.get("version").is_some());
        let skills = manifest.as_ref().and_then(|manifest| manifest.get("skills")).map_or(&[][..], Json::members);
        Self { names: skills.iter().map(|member| plain_name(&member.key)).collect() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    pub(crate) fn lists(&self, name: &str) -> bool {
        self.names.contains(&plain_name(name))
    }
}

fn plain_name(name: &str) -> String {
    name.to_lowercase().replace([' ', '_'], "-")
}
