//! The Claude Code plugin that a file ships in, as far as the file's own keys and paths depend on it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::SourceFile;
use crate::discover::Tree;
use crate::targets::{Target, Targets};
use crate::text::paths::normalize;

const MANIFEST: &str = ".claude-plugin/plugin.json";
const MARKETPLACE: &str = ".claude-plugin/marketplace.json";

pub(crate) struct Plugin {
    pub root: PathBuf,
    pub name: String,
    /// Its plugin.json or, without one, its entry in the marketplace.
    pub manifest: Arc<Value>,
}

impl Plugin {
    /// The innermost plugin above `folder`.
    pub(crate) fn holding(tree: &Tree, root: &Path, folder: &Path) -> Option<Self> {
        let mut own = None;
        for above in folder.ancestors().take_while(|above| above.starts_with(root)) {
            if tree.listing(above).kind_of(".claude-plugin").is_none() {
                continue;
            }
            if let Some(manifest) = tree.json(root, above, MANIFEST) {
                own = Some(Self::new(above.to_owned(), manifest));
                if folder.strip_prefix(above).is_ok_and(|below| below.components().count() <= 2) {
                    break;
                }
            }
            // A marketplace may list a folder that has no manifest of its own.
            let listed = tree.json(root, above, MARKETPLACE).and_then(|market| Self::listed(above, &market, folder));
            match listed {
                Some(listed) if own.is_none() || listed.root != above => return Some(listed),
                _ if own.is_some() => break,
                _ => {}
            }
        }
        own
    }

    fn listed(home: &Path, marketplace: &Value, folder: &Path) -> Option<Self> {
        let base = home.join(marketplace["metadata"]["pluginRoot"].as_str().unwrap_or(""));
        let located = marketplace["plugins"].as_array()?.iter().filter_map(|entry| {
            let source = entry["source"].as_str()?;
            Some((normalize(&if source.starts_with("./") { home.join(source) } else { base.join(source) }), entry))
        });
        let holding = located.filter(|(root, _)| folder.starts_with(root));
        // Of entries that share a source, prefer the one that lists this skill.
        let lists_it = |root: &Path, entry: &Value| {
            let mut skills = entry["skills"].as_array().into_iter().flatten().filter_map(Value::as_str);
            skills.any(|skill| folder.starts_with(normalize(&root.join(skill))))
        };
        let (root, entry) = holding.max_by_key(|(root, entry)| (root.as_os_str().len(), lists_it(root, entry)))?;
        Some(Self::new(root, Arc::new(entry.clone())))
    }

    fn new(root: PathBuf, manifest: Arc<Value>) -> Self {
        Self { root, name: manifest["name"].as_str().unwrap_or_default().to_owned(), manifest }
    }
}

impl SourceFile<'_> {
    /// Claude Code, if it is selected.
    pub(crate) fn claude_code(&self) -> Option<Targets> {
        self.targets.only(Target::ClaudeCode)
    }

    /// `None` for a project's own file, even in a repository that is a plugin too.
    pub(crate) fn plugin(&self) -> Option<&Plugin> {
        let find = || {
            let is_own = self.location.places[0].home.is_some() || self.claude_project_of(self.path).is_some();
            if is_own { None } else { Plugin::holding(self.tree, &self.location.root, self.location.folder()) }
        };
        self.plugin.get_or_init(find).as_ref()
    }

    /// The folder whose `.claude` holds this file.
    pub(crate) fn claude_project(&self) -> Option<&Path> {
        self.location.places.iter().find_map(|place| self.claude_project_of(&place.path))
    }

    fn claude_project_of<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        let project = path.ancestors().find(|above| above.ends_with(".claude"))?.parent()?;
        project.starts_with(&self.location.root).then_some(project)
    }
}
