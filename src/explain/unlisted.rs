//! The skills and plugins that a manifest leaves out.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use crate::installers::{
    EntryPoint, Fault, FoundSkill, Installer, Plugin, Problem, Route, Scope, installer_of, is_draft,
};
use crate::parse::json::Json;
use crate::repository::{Location, Manifest, Repository, SKILL_FILE, is_fixture};
use crate::text::paths::{parent, relative};

/// A fault on the list of plugins, if the route has a marketplace.
pub(super) fn in_marketplace(route: &Route, problem: Problem) -> Option<Fault> {
    let EntryPoint::Marketplace(manifest) = &route.entry_point else { return None };
    Some(problem.at(&manifest.file, manifest.key_span("plugins")))
}

/// Adds the skills that lie in a plugin, and that none of its searches met.
pub(super) fn add_skills_in_plugins(repository: &Repository, route: &mut Route) {
    let mut seen = HashSet::default();
    for index in 0..route.plugins.len() {
        let root = route.plugins[index].root.clone();
        if !seen.insert(root.clone()) {
            continue;
        }
        for skill in repository.skills_below(&root) {
            if !route.reaches(&skill.file)
                && let Some(fault) = why_not_searched(route, &route.plugins[index], skill)
            {
                let fault = route.add_blocker(fault);
                route.record_missing(&skill.file, Some(index), fault);
            }
        }
    }
}

/// Adds a fault if a plugin that is one skill brings nothing, and the skill arrives only with another plugin.
pub(super) fn add_plugins_served_by_others(route: &mut Route) {
    let hollow = route.hollow_plugins().into_keys().map(|index| &route.plugins[index]);
    let installed = hollow.filter(|plugin| plugin.entry.is_some() && plugin.blocked_by.is_empty());
    let folders: HashSet<_> = installed.map(|plugin| plugin.root.as_os_str()).collect();
    let is_served_elsewhere = |skill: &FoundSkill| {
        let folder = parent(&skill.file).unwrap_or(&skill.file);
        folders.contains(folder.as_os_str())
            && skill.plugin.is_some_and(|plugin| *route.plugins[plugin].root != *folder)
            && !route.is_blocked(skill)
    };
    let is_served = !folders.is_empty() && route.found.iter().any(is_served_elsewhere);
    if let Some(fault) = is_served.then(|| in_marketplace(route, Problem::PluginIsSkill)).flatten() {
        route.add_fault(fault, Scope::Path);
    }
}

/// `None` for a skill that the plugin was not meant to deliver.
fn why_not_searched(route: &Route, plugin: &Plugin, skill: &Location) -> Option<Fault> {
    let (anchor, root, place) = (plugin.anchor.as_ref()?, &plugin.root, &skill.places[0]);
    let is_repository = *root == route.root.folder;
    let below = skill.folder().strip_prefix(root).unwrap_or(Path::new(""));
    let first = below.iter().next().unwrap_or_default().to_string_lossy();
    let is_beside_manifest = first.starts_with('.') && first.ends_with("-plugin");

    let is_in_other_plugin = place.plugin.as_ref().is_some_and(|other| other.starts_with(root) && other != root);
    let is_inside_skill = skill
        .outer_skill
        .as_ref()
        .is_some_and(|outer| outer.starts_with(root) && !(plugin.has_skills && outer == root));
    let is_for_contributors = place.home.is_some() && !is_beside_manifest && (is_repository || plugin.has_skills);
    // A plugin that has no other skill vouches for this one, whatever its own folder is called.
    let is_sample = is_fixture(if plugin.has_skills { below } else { below.parent().unwrap_or(below) });
    if is_in_other_plugin || is_inside_skill || is_for_contributors || is_sample || first == "skills" {
        return None;
    }

    let problem = if !plugin.has_skills {
        let is_skill = first.is_empty().then(|| in_marketplace(route, Problem::PluginIsSkill)).flatten();
        return is_skill.or_else(|| Some(anchor.fault(Problem::EmptyPlugin { root: root.clone() })));
    } else if is_beside_manifest || first == "skill" {
        Problem::MisplacedSkills { folder: skill.folder().parent()?.to_owned() }
    } else if !is_repository || below.iter().count() <= 1 {
        Problem::SkillsOutside { root: root.clone() }
    } else {
        return None;
    };
    Some(anchor.fault(problem))
}

/// Adds the skills that lie beside one which a manifest or an entry names by its own folder.
pub(super) fn add_skills_beside_listed(repository: &Repository, route: &mut Route) {
    let named =
        route.found.iter().filter(|skill| skill.seen_as == skill.searched && skill.seen_as != route.root.folder);
    let parents: HashMap<_, _> =
        named.filter_map(|skill| Some((parent(&skill.seen_as)?.as_os_str().to_owned(), skill.plugin?))).collect();
    if parents.is_empty() {
        return;
    }
    for skill in repository.skills_below(&route.root.folder.clone()) {
        let (Some(parent), Some(name)) = (parent(skill.folder()), skill.folder().file_name()) else { continue };
        let Some(&plugin) = parents.get(parent.as_os_str()).filter(|_| !route.reaches(&skill.file)) else { continue };
        let is_own_plugin = skill.places[0].plugin.as_deref() == Some(skill.folder());
        if is_draft(name) || is_fixture(name.as_ref()) || is_own_plugin || skill.places[0].home.is_some() {
            continue;
        }
        let in_manifest = || Some(route.plugins[plugin].anchor.as_ref()?.fault(Problem::LeftOffList));
        if let Some(fault) = in_marketplace(route, Problem::NotInMarketplace).or_else(in_manifest) {
            let fault = route.add_blocker(fault);
            route.record_missing(&skill.file, None, fault);
        }
    }
}

/// Adds the local plugins that the marketplace has no entry for, and returns their folders.
pub(super) fn add_plugins(repository: &Repository, route: &mut Route) -> BTreeSet<PathBuf> {
    let (EntryPoint::Marketplace(marketplace), Some(installer)) =
        (route.entry_point.clone(), installer_of(route.target))
    else {
        return BTreeSet::new();
    };
    let plugins = other_plugins(repository, route, installer);
    let root = route.root.folder.clone();
    let skills_of = |plugin: &Path| {
        repository.skills_below(&if *plugin == *root { plugin.join("skills") } else { plugin.to_owned() })
    };
    let Some(entries) = marketplace.get("plugins").and_then(Json::as_list) else {
        // A marketplace that is past reading was meant to list them all.
        if let Some(&refusal) = route.refusals().first() {
            for skill in plugins.iter().flat_map(|plugin| repository.skills_below(&plugin.join("skills"))) {
                route.record_missing(&skill.file, None, refusal);
            }
        }
        return plugins;
    };

    let entry_names: HashSet<_> = entries.iter().filter_map(|entry| entry.text("name")).collect();
    let listed_skills: HashSet<_> = route.found.iter().filter_map(|skill| skill.seen_as.file_name()).collect();
    let (mut unlisted, mut lost) = (Vec::new(), Vec::new());
    for plugin in &plugins {
        let manifests = installer
            .manifests()
            .iter()
            .filter_map(|place| repository.tree.manifest(&route.root.boundary, plugin, place.path));
        let has_entry = |name: &str| entry_names.contains(name);
        let is_named_by = |manifest: std::sync::Arc<Manifest>| manifest.text("name").is_some_and(has_entry);
        let folder_name = plugin.file_name().and_then(|name| name.to_str()).filter(|_| **plugin != *root);
        if manifests.into_iter().any(is_named_by) || folder_name.is_some_and(has_entry) {
            continue;
        }
        let listing = repository.tree.listing(plugin);
        let has_skills =
            skills_of(plugin).next().is_some() || listing.kind_of("skills").or(listing.kind_of(SKILL_FILE)).is_some();
        // A bundle of copies, which is made for another agent, offers nothing that the listed plugins lack.
        let is_copy = |skill: &&Location| skill.folder().file_name().is_some_and(|name| listed_skills.contains(name));
        let missing: Vec<_> = skills_of(plugin).filter(|skill| !route.reaches(&skill.file)).collect();
        if !has_skills || !missing.iter().all(is_copy) {
            unlisted.push(relative(plugin, &root));
            lost.extend(missing);
        }
    }
    if let Some(fault) =
        (!unlisted.is_empty()).then(|| in_marketplace(route, Problem::UnlistedPlugins(unlisted))).flatten()
    {
        let fault = route.add_fault(fault, Scope::Nothing);
        lost.iter().for_each(|skill| route.record_missing(&skill.file, None, fault));
    }
    plugins
}

/// The folders that look like a plugin, and that no entry leads to: those that hold skills, and those beside a listed one.
fn other_plugins(repository: &Repository, route: &Route, installer: &dyn Installer) -> BTreeSet<PathBuf> {
    let (tree, root, listed) = (&repository.tree, &*route.root.folder, &route.listed);
    let has_manifest =
        |folder: &Path| installer.manifests().iter().any(|place| tree.is_agent_manifest(folder, place.path));
    let holding: HashSet<_> =
        repository.skills_below(root).filter_map(|skill| Some(skill.places[0].plugin.as_ref()?.as_os_str())).collect();
    let mut plugins: BTreeSet<_> = holding
        .into_iter()
        .filter(|&folder| !listed.contains(folder) && has_manifest(folder.as_ref()))
        .map(PathBuf::from)
        .collect();

    let parents: HashSet<_> = listed.iter().filter_map(|plugin| parent(plugin.as_ref())).map(Path::as_os_str).collect();
    let parents = parents.into_iter().map(Path::new).filter(|parent| parent.starts_with(root));
    for (parent, folder) in
        parents.flat_map(|parent| tree.subfolders(parent).into_iter().map(move |folder| (parent, folder)))
    {
        let is_hidden = folder.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let has_skills = || parent != root && tree.listing(&folder).kind_of("skills").is_some();
        if !listed.contains(folder.as_os_str())
            && !is_hidden
            && (has_skills() || has_manifest(&folder))
            && tree.is_in_clone(&folder)
        {
            plugins.insert(folder);
        }
    }

    // A marketplace below this one answers for its own plugins, and a project's plugin needs no entry.
    let has_marketplace =
        |folder: &Path| installer.marketplaces().iter().any(|place| tree.is_agent_manifest(folder, place.path));
    plugins.retain(|plugin| {
        plugin.strip_prefix(root).is_ok_and(|below| !is_fixture(below) && !below.starts_with(".claude/skills"))
            && !plugin.ancestors().take_while(|&above| above != root).any(has_marketplace)
    });
    plugins
}
