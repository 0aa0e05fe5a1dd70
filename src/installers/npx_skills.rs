//! `npx skills add`, which searches the usual places of a repository and needs no manifest.

use std::path::{Path, PathBuf};

use super::fault::Problem;
use super::installer::Installer;
use super::resolver::Resolver;
use super::route::Support;
use super::scan;
use super::search::{Request, search};
use crate::parse::json::Json;
use crate::repository::{Found, LOCK_FILE, LockFile};
use crate::targets::model::Search;
use crate::text::paths::{normalize, relative};

const CHILDREN: Search =
    Search { linked_folders: false, pruned: &["node_modules", "dist", "build", "__pycache__"], ..Search::ONE_LEVEL };
const DEEP: Search = Search { depth: 3, ..CHILDREN };
const FALLBACK: Search = Search { depth: 5, nested: true, ..CHILDREN };
/// The `NAME` of each `.NAME/skills` that it searches.
const AGENT_FOLDERS: &str = "agents claude cline codebuddy codex commandcode continue factory github goose grok \
    iflow junie kilo kilocode kimchi kiro minimax mux neovate opencode openhands pi posit/assistant \
    qoder roo trae windsurf zcode zencoder";

/// The hidden folders that are meant for published skills.
pub(crate) const HIDDEN_COLLECTIONS: [&str; 3] = ["skills/.curated", "skills/.experimental", "skills/.system"];

pub(super) struct NpxSkills;

impl Installer for NpxSkills {
    fn install(&self, resolver: &mut Resolver<'_>) {
        if !scan::start(resolver) {
            return;
        }
        let root = resolver.root();
        // A repository without any manifest has no other way in, and so offers this one.
        if !resolver.tree.has_manifest(&root) {
            resolver.route.support = Support::Offered;
        }
        let root_skill = scan::take_root_skill(resolver);
        let (children, deep) =
            (Request::new(CHILDREN).blocked_by(root_skill).probe(), Request::new(DEEP).blocked_by(root_skill));

        search(resolver, &Found::folder(&root), &children);
        scan::search_skills_folder(resolver, &deep);
        for path in HIDDEN_COLLECTIONS {
            search_at(resolver, path, &deep.clone().probe());
        }
        if root_skill.is_none() {
            for name in AGENT_FOLDERS.split(' ') {
                search_at(resolver, &format!(".{name}/skills"), &deep.clone().probe());
            }
        }
        for place in places_in_claude_manifests(resolver, &root) {
            search_at(resolver, &relative(&place, &root), &children);
        }
        leave_out_installed_skills(resolver, 0);

        let found = resolver.route.found.len();
        let loads = |index: usize| {
            let skill = &resolver.route.found[index];
            skill.blocked_by.is_empty() && resolver.loaded_name(&skill.file.clone()).is_some()
        };
        if !(0..found).any(loads) {
            search(resolver, &Found::folder(&root), &Request::new(FALLBACK).probe());
            leave_out_installed_skills(resolver, found);
        }
    }
}

fn search_at(resolver: &mut Resolver<'_>, path: &str, request: &Request) {
    if let Some(folder) = resolver.folder(&resolver.root(), path) {
        search(resolver, &folder, request);
    }
}

/// It does not offer again the skills in an agent's folder that its lock file lists. Those before `first` are done already.
fn leave_out_installed_skills(resolver: &mut Resolver<'_>, first: usize) {
    let root = resolver.root();
    let lock = LockFile::read(resolver.tree, &resolver.route.root.boundary, &root);
    if lock.is_empty() {
        return;
    }
    let fault = resolver.route.add_blocker(Problem::InLockFile.of_skills_in(&root.join(LOCK_FILE)));
    let is_in_agent_folder = |path: &Path| {
        let path = relative(path, &root);
        AGENT_FOLDERS.split(' ').any(|name| path.starts_with(&format!(".{name}/skills/")))
    };
    for index in first..resolver.route.found.len() {
        let (file, folder) = (resolver.route.found[index].file.clone(), resolver.route.found[index].seen_as.clone());
        let is_listed = |resolver: &mut Resolver<'_>| {
            lock.lists(&folder.file_name().unwrap_or_default().to_string_lossy())
                || resolver.loaded_name(&file).is_some_and(|name| lock.lists(&name))
        };
        if (is_in_agent_folder(&folder) || is_in_agent_folder(&file)) && is_listed(resolver) {
            resolver.route.found[index].blocked_by.push(fault);
        }
    }
}

/// It reads the root's `.claude-plugin` manifests by rules of its own, only as more places to look.
fn places_in_claude_manifests(resolver: &mut Resolver<'_>, root: &Path) -> Vec<PathBuf> {
    let mut places = Vec::new();
    let mut add_plugin = |base: &str, plugin: &Json| {
        let listed = plugin.get("skills").and_then(Json::as_list).unwrap_or_default();
        for path in listed.iter().filter_map(Json::as_str).filter(|path| path.starts_with("./")) {
            // It searches the folder that holds each listed one.
            places.extend(normalize(&root.join(base).join(path)).parent().map(Path::to_owned));
        }
        places.push(normalize(&root.join(base).join("skills")));
    };
    let mut valid = |path| resolver.manifest(root, path).filter(|manifest| manifest.is_valid());
    if let Some(marketplace) = valid(".claude-plugin/marketplace.json") {
        let base = marketplace.text("metadata.pluginRoot").unwrap_or("./");
        for entry in marketplace.get("plugins").and_then(Json::as_list).unwrap_or_default() {
            let source = entry.get("source").map_or(Some("./"), Json::as_str);
            if let Some(source) = source.filter(|source| source.starts_with("./") && base.starts_with("./")) {
                add_plugin(&format!("{base}/{source}"), entry);
            }
        }
    }
    if let Some(plugin) = valid(".claude-plugin/plugin.json").as_ref().and_then(|manifest| manifest.object()) {
        add_plugin("", plugin);
    }
    places.dedup();
    places.retain(|place| place.starts_with(root));
    places
}
