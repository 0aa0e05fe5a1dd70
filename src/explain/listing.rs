//! The fixes that add to a manifest's list what it leaves out. Each publishes something, so none is safe.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use foldhash::{HashMap, HashSet};

use super::sentence::Wording;
use super::suggested::Suggested;
use crate::installers::{EntryPoint, Fault, Problem, Route, manifest_paths};
use crate::parse::json::Json;
use crate::parse::json_list::{NewItem, append};
use crate::repository::{Manifest, Tree};
use crate::text::paths::{normalize, relative};

/// Adds the fix for a fault of `route` that is about something unlisted. `lost` are the folders of the skills that it costs.
pub(crate) fn add_listing_fix(
    wording: &mut Wording,
    tree: &Tree,
    route: &Route,
    fault: &Fault,
    lost: &BTreeSet<&Path>,
) {
    wording.fix = listing_fix(tree, route, fault, lost);
    if wording.fix.is_some() && matches!(fault.problem, Problem::SkillsOutside { .. }) {
        wording.help = "Add each that is meant to be installed to `skills`, which lists its neighbours.".into();
    }
}

fn listing_fix(tree: &Tree, route: &Route, fault: &Fault, lost: &BTreeSet<&Path>) -> Option<Suggested> {
    match &fault.problem {
        Problem::UnlistedPlugins(folders) => {
            let folders: Vec<_> = folders.iter().map(|folder| normalize(&route.root.folder.join(folder))).collect();
            add_entries(tree, route, folders.iter().map(AsRef::as_ref))
        }
        Problem::LeftOffList | Problem::NotInMarketplace | Problem::SkillsOutside { .. } if !lost.is_empty() => {
            let wants_entries = matches!(fault.problem, Problem::NotInMarketplace) && are_among_plugins(route, lost);
            add_skills(tree, route, fault, lost)
                .or_else(|| wants_entries.then(|| add_entries(tree, route, lost.iter().copied()))?)
        }
        _ => None,
    }
}

/// Whether, in the folder around each of `skills`, at least half of the skills are plugins of their own.
fn are_among_plugins(route: &Route, skills: &BTreeSet<&Path>) -> bool {
    let mut lead_of_plugins: HashMap<_, isize> = HashMap::default();
    route.listed.iter().for_each(|plugin| *lead_of_plugins.entry(Path::new(plugin).parent()).or_default() += 1);
    skills.iter().for_each(|skill| *lead_of_plugins.entry(skill.parent()).or_default() -= 1);
    lead_of_plugins.values().all(|&lead| lead >= 0)
}

fn add_entries<'f>(tree: &Tree, route: &Route, folders: impl Iterator<Item = &'f Path>) -> Option<Suggested> {
    let EntryPoint::Marketplace(marketplace) = &route.entry_point else { return None };
    let list = marketplace.get("plugins").filter(|list| list.as_list().is_some())?;
    let is_local = |entry: &&Json| entry.text("source").is_some() || entry.text("source.source") == Some("local");
    let model = route.plugins.iter().rev().filter_map(|plugin| plugin.entry_json()).find(is_local);
    let entries: Option<Vec<_>> = folders.map(|folder| entry(tree, route, marketplace, model, folder)).collect();
    let edit = append(&marketplace.source.text, list, &entries?);
    Some(Suggested::edits("Add an entry for each plugin", false, [edit]))
}

/// An entry in the form of `model`, with what the plugin's own manifest says. Nothing is made up.
fn entry(tree: &Tree, route: &Route, marketplace: &Manifest, model: Option<&Json>, folder: &Path) -> Option<NewItem> {
    let places = manifest_paths().iter().filter(|path| path.ends_with("plugin.json"));
    let mut manifests: Vec<_> = places.filter_map(|path| tree.manifest(&route.root.boundary, folder, path)).collect();
    // The manifest that lies in the marketplace's own kind of folder is the one that its agent reads first.
    let holder = |manifest: &Manifest| manifest.file.parent().and_then(Path::file_name).map(ToOwned::to_owned);
    manifests.sort_by_key(|manifest| holder(manifest) != holder(marketplace));
    let stated = |key: &str| manifests.iter().find_map(|manifest| manifest.text(key));

    let mut path = path_from(&route.root.folder, folder);
    let model_path = model.and_then(|model| model.text("source").or(model.text("source.path")));
    if let Some(plugin_root) = marketplace.text("metadata.pluginRoot")
        && model_path.is_some_and(|path| !path.starts_with('.') && !path.contains('/'))
    {
        path = relative(folder, &normalize(&route.root.folder.join(plugin_root)));
    }
    let source = match model.and_then(|model| model.text("source.source")) {
        Some(kind) => NewItem::Object(vec![("source", NewItem::string(kind)), ("path", NewItem::string(&path))]),
        None => NewItem::string(&path),
    };
    let name = stated("name").or(folder.file_name()?.to_str())?;
    let mut members = vec![("name", NewItem::string(name)), ("source", source)];
    for key in ["description", "version", "category"] {
        let is_usual = model.map_or(key == "description", |model| model.get(key).is_some());
        members.extend(stated(key).filter(|_| is_usual).map(|value| (key, NewItem::string(value))));
    }
    let policy = model.and_then(|model| model.get("policy"));
    members.extend(policy.map(|it| ("policy", NewItem::Value(marketplace.source.text.as_str()[it.span].to_owned()))));
    Some(NewItem::Object(members))
}

/// A `skills` list, in a plugin's manifest or in its entry.
#[derive(Clone, Copy)]
struct SkillList<'r> {
    manifest: &'r Manifest,
    list: &'r Json,
    plugin: &'r Path,
}

/// Adds each skill to the one list that names its neighbours. `None` unless each has such a list, and all are in one file.
///
/// A folder of which no skill is listed, such as `deprecated`, was most likely left out on purpose.
fn add_skills(tree: &Tree, route: &Route, fault: &Fault, lost: &BTreeSet<&Path>) -> Option<Suggested> {
    let lists = skill_lists(route, lost);
    // For each folder, the list that names skills in it. `None` if several do.
    let mut by_parent: HashMap<_, Option<usize>> = HashMap::default();
    for (index, it) in lists.iter().enumerate() {
        for path in it.list.one_or_many().iter().filter_map(Json::as_str) {
            let Some(parent) = normalize(&it.plugin.join(path)).parent().map(Path::to_owned) else { continue };
            by_parent.entry(parent).and_modify(|known| *known = known.filter(|&it| it == index)).or_insert(Some(index));
        }
    }
    let mut added: BTreeMap<usize, Vec<NewItem>> = BTreeMap::new();
    for skill in lost {
        let index = (*by_parent.get(skill.parent()?)?)?;
        added.entry(index).or_default().push(NewItem::string(&path_from(lists[index].plugin, skill)));
    }

    let manifest = lists[*added.keys().next()?].manifest;
    if added.keys().any(|&index| lists[index].manifest.file != manifest.file) {
        return None;
    }
    let edits = added.iter().map(|(&index, items)| append(&manifest.source.text, lists[index].list, items));
    Some(Suggested::edits("Add the skills to the list", false, edits).in_manifest(tree, manifest, &fault.file))
}

/// The lists of the plugins that hold any of the `lost` skills.
fn skill_lists<'r>(route: &'r Route, lost: &BTreeSet<&Path>) -> Vec<SkillList<'r>> {
    let above_lost: HashSet<_> = lost.iter().flat_map(|skill| skill.ancestors()).collect();
    let mut lists = BTreeMap::new();
    for plugin in route.plugins.iter().filter(|plugin| above_lost.contains(&*plugin.root)) {
        let own = plugin.manifest.as_deref().and_then(|manifest| Some((manifest, manifest.get("skills")?)));
        let in_entry = plugin.entry.as_ref().and_then(|(file, _)| Some((&**file, plugin.entry_json()?.get("skills")?)));
        for (manifest, list) in own.into_iter().chain(in_entry).filter(|(_, list)| list.as_list().is_some()) {
            lists.insert((&manifest.file, list.span), SkillList { manifest, list, plugin: &plugin.root });
        }
    }
    lists.into_values().collect()
}

/// The path to `folder`, as a manifest spells it.
fn path_from(base: &Path, folder: &Path) -> String {
    if folder == base { "./".into() } else { format!("./{}", relative(folder, base)) }
}
