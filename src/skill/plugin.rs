//! The plugin or project that a file ships in, as far as the file's own keys and paths depend on it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::{Document, FileKind, SourceFile, Subject};
use crate::installers::{Part, PartKind, Route, RouteKind};
use crate::repository::{Entry, Source, Tree};
use crate::targets::{Target, Targets};
use crate::text::paths::{PathKey, ancestors};

pub(crate) struct Plugin {
    pub root: Arc<Path>,
    pub name: Arc<str>,
    /// The agents that install the plugin's folder.
    pub installers: Targets,
    pub parts: Arc<[Part]>,
    subagents: OnceLock<Subagents>,
}

/// The stem of each subagent's file, by the name that `agent` must give.
pub(crate) type Subagents = BTreeMap<String, String>;

/// What the installers found, arranged for the rules about single files.
#[derive(Default)]
pub(crate) struct Plugins {
    all: Vec<Plugin>,
    /// Indexes into `all`, by a plugin's root and by the file of each skill and part.
    by_path: HashMap<PathKey, usize>,
    body_limits: HashMap<PathKey, (Target, usize)>,
    /// The parts of each project that Claude Code opens.
    claude_projects: HashMap<Arc<Path>, (Vec<Part>, OnceLock<Subagents>)>,
}

impl Plugins {
    /// Claude Code's view of a plugin wins, since its variables and names are the ones that files use.
    pub(crate) fn new(routes: &[Arc<Route>]) -> Self {
        let (mut plugins, mut installers) = (Self::default(), HashMap::<_, Targets>::default());
        let mut routes: Vec<_> = routes.iter().collect();
        routes.sort_by_key(|route| route.target != Target::ClaudeCode);
        for route in routes {
            if (route.target, route.kind) == (Target::ClaudeCode, RouteKind::Project) {
                plugins.claude_projects.insert(route.root.folder.clone(), (route.parts.clone(), OnceLock::new()));
            }
            let first = plugins.all.len();
            let is_plugin = |index: &usize| route.plugins[*index].anchor.is_some() && route.target != Target::Gemini;
            for (index, plugin) in route.plugins.iter().enumerate() {
                let (root, name, parts) = (plugin.root.clone(), plugin.name.clone(), plugin.parts.clone());
                if is_plugin(&index) {
                    *installers.entry(root.clone()).or_default() |= route.target.into();
                    plugins.by_path.entry(PathKey(root.clone())).or_insert(first + index);
                }
                plugins.all.push(Plugin { root, name, parts, installers: Targets::NONE, subagents: OnceLock::new() });
            }
            for skill in route.found.iter().filter(|skill| skill.blocked_by.is_empty()) {
                let Some(index) = skill.plugin.filter(is_plugin) else { continue };
                plugins.by_path.entry(PathKey(skill.file.clone())).or_insert(first + index);
                plugins.body_limits.extend(
                    route.plugins[index].body_limit.map(|limit| (PathKey(skill.file.clone()), (route.target, limit))),
                );
            }
            for (index, part) in
                route.all_parts().into_iter().filter_map(|(index, part)| Some((index.filter(is_plugin)?, part)))
            {
                plugins.by_path.entry(PathKey(part.file.clone())).or_insert(first + index);
            }
        }
        for plugin in &mut plugins.all {
            plugin.installers = installers.get(&plugin.root).copied().unwrap_or_default();
        }
        plugins
    }

    /// The plugin that delivers `file`, or else the innermost one that holds it.
    fn of(&self, file: &Path) -> Option<&Plugin> {
        ancestors(file).find_map(|path| self.by_path.get(path.as_os_str())).map(|&index| &self.all[index])
    }
}

/// The subagents among `parts`. Those of a `plugin` are called `PLUGIN:NAME`, with any subfolder between the two.
fn subagents(tree: &Tree, parts: &[Part], plugin: Option<&str>) -> Subagents {
    let named = |part: &Part| {
        let (location, source) =
            (tree.locate(&part.file, Entry::Other), Source::read(tree.files(), &part.file).unwrap_or_default());
        let subject =
            Subject { kind: FileKind::Subagent, ..Subject::skill(&location, tree, Target::ClaudeCode.into()) };
        let document = Document::new(&source, subject);
        let (subfolder, stem) = part.name.split_at(part.name.rfind('/').map_or(0, |at| at + 1));
        let name = document.is_readable().then(|| document.field_text("name")).flatten().map_or(stem, str::trim);
        let id =
            plugin.map_or_else(|| name.to_owned(), |plugin| format!("{plugin}:{}{name}", subfolder.replace('/', ":")));
        (id, stem.to_owned())
    };
    parts.iter().filter(|part| part.kind == PartKind::Subagent).map(named).collect()
}

impl<'a> SourceFile<'a> {
    /// Claude Code, if it is selected.
    pub(crate) fn claude_code(&self) -> Option<Targets> {
        self.targets.only(Target::ClaudeCode)
    }

    /// `None` for a project's own file, even in a repository that is a plugin too.
    pub(crate) fn plugin(&self) -> Option<&'a Plugin> {
        *self.plugin.get_or_init(|| {
            let plugin = self.plugins?.of(&self.location.file)?;
            let project =
                self.location.places[0].home.as_ref().map(|home| &*home.folder).or(self.claude_project_of(self.path));
            project.is_none_or(|project| plugin.root.starts_with(project) && *plugin.root != *project).then_some(plugin)
        })
    }

    /// The agent that sends its model only the start of this skill, and how many bytes.
    pub(crate) fn body_limit(&self) -> Option<(Target, usize)> {
        self.plugins?.body_limits.get(self.path.as_os_str()).copied()
    }

    /// The subagents that Claude Code has beside this file. `None` if the file is in no plugin or project of Claude Code's.
    pub(crate) fn subagents(&self) -> Option<&'a Subagents> {
        if let Some(plugin) = self.plugin() {
            return Some(plugin.subagents.get_or_init(|| subagents(self.tree, &plugin.parts, Some(&plugin.name))));
        }
        let (parts, known) = self.plugins?.claude_projects.get(self.claude_project()?)?;
        Some(known.get_or_init(|| subagents(self.tree, parts, None)))
    }

    /// The folder whose `.claude` holds this file.
    pub(crate) fn claude_project(&self) -> Option<&'a Path> {
        *self
            .claude_project
            .get_or_init(|| self.location.places.iter().find_map(|place| self.claude_project_of(&place.path)))
    }

    fn claude_project_of<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        let may_be_it = |above: &&Path| above.as_os_str().as_encoded_bytes().ends_with(b".claude");
        let project = ancestors(path).filter(may_be_it).find(|above| above.ends_with(".claude"))?.parent()?;
        project.starts_with(&self.location.root).then_some(project)
    }
}
