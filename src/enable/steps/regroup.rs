//! Points a plugin's entry at another folder, in the agent's own marketplace. The plugin keeps its name and its skills.

use std::path::{Path, PathBuf};

use super::lists::{PLUGIN_FOLDER, holds_only};
use super::manifests::{description, has_manifest, own_manifest};
use super::marketplaces::{corrected_copy, own_marketplace};
use super::{Context, Gap, Proposal, spelled};
use crate::enable::edits::{Edit, Place, object};
use crate::enable::package::Package;
use crate::enable::state::{folder_of, marketplace_of};
use crate::installers::{Plugin, Support};
use crate::repository::SKILL_FILE;
use crate::targets::Target;
use crate::text::paths::relative;
use crate::text::words::slug;

/// Where a plugin goes that is made of symlinks to its skills.
const LINKED_PLUGINS: &str = ".github/plugins";

/// Several entries may share one folder and differ only in their lists, which Copilot ignores. One manifest in that folder
/// would give every plugin every skill, so each plugin gets a folder to itself.
pub(super) fn give_own_folders(context: &Context<'_>) -> Vec<Proposal> {
    let copy = own_copy(context);
    let propose = |(gap, plugin): (Gap<'_>, &Plugin)| {
        let (entry, mut edits) = own_entry(copy.as_ref(), plugin).filter(|_| gap.shares_folder)?;
        edits.extend(own_folder(context, &gap, plugin, &entry));
        Some(context.proposal_for(&gap, edits))
    };
    context.gaps().into_iter().filter(|_| context.target() == Target::Copilot).filter_map(propose).collect()
}

/// The same in a marketplace that Copilot cannot use as it is. Once only corrected, it would bring every skill in the folder.
pub(super) fn correct_and_give_own_folders(context: &Context<'_>) -> Vec<Proposal> {
    let Some(mut edits) = corrected_copy(context).filter(|_| context.target() == Target::Copilot) else {
        return Vec::new();
    };
    let copy = own_copy(context);
    let move_plugin = |gap: &Gap<'_>| {
        let plugin = gap.plugin.filter(|plugin| plugin.entry_json().is_some_and(|it| it.get("skills").is_some()))?;
        Some(own_folder(context, gap, plugin, &own_entry(copy.as_ref(), plugin)?.0))
    };
    let packages = context.packages();
    let at_root = packages.iter().filter(|gap| gap.shares_folder || gap.package.root == context.state.root);
    edits.extend(at_root.filter(|gap| !gap.skills.is_empty()).filter_map(move_plugin).flatten());
    vec![context.proposal(context.all_missing(), edits)]
}

/// The edits that give the plugin a folder with only its skills, and point its `entry` there.
fn own_folder(context: &Context<'_>, gap: &Gap<'_>, plugin: &Plugin, entry: &Place) -> Vec<Edit> {
    let (root, package) = (&context.state.root, gap.package);
    let (folder, mut edits) = match common_folder(context, package) {
        Some(folder) => (folder.to_owned(), Vec::from_iter(manifest_in(context, package, folder))),
        None => {
            let folder = root.join(LINKED_PLUGINS).join(slug(&package.name));
            let links = links_in(&folder, if *plugin.root == folder { &gap.skills } else { &[] }, package);
            (folder, links)
        }
    };
    edits.push(Edit::Set(entry.key("source"), spelled(&folder, root).into()));
    edits.push(Edit::Remove(entry.key("skills")));
    edits
}

/// Codex drops the symlinks by which a plugin takes in skills from elsewhere. Its entry can name the real folders.
pub(super) fn reach_past_symlinks(context: &Context<'_>) -> Vec<Proposal> {
    let copy = own_copy(context);
    let propose = |(gap, plugin): (Gap<'_>, &Plugin)| {
        let (state, package) = (context.state, gap.package);
        let (entry, mut edits) = own_entry(copy.as_ref(), plugin)?;
        gap.skills.iter().find(|file| !file.starts_with(&plugin.root))?;
        // Codex reads an entry's list only in a folder without a manifest.
        let is_fit = |folder: &&Path| {
            package.skills.iter().all(|file| folder_of(folder_of(file)).starts_with(folder))
                && !has_manifest(context, Target::Codex, folder)
        };
        let inside = package.skills.first()?.ancestors().take_while(|folder| folder.starts_with(&state.root));
        let folder = inside.into_iter().find(is_fit)?;
        let skills: Vec<_> = package.skills.iter().map(|file| spelled(folder_of(file), folder)).collect();
        edits.push(Edit::Set(entry.key("source"), spelled(folder, &state.root).into()));
        if plugin.entry_json()?.get("description").is_none() {
            edits.push(Edit::Set(entry.key("description"), description(context, package).into()));
        }
        edits.push(Edit::Set(entry.key("skills"), skills.into()));
        Some(context.proposal_for(&gap, edits))
    };
    context.gaps().into_iter().filter(|_| context.target() == Target::Codex).filter_map(propose).collect()
}

/// The edit that makes the agent's own marketplace from the one that it borrows. `None` if it has its own.
fn own_copy(context: &Context<'_>) -> Option<Edit> {
    let borrowed = marketplace_of(context.route).filter(|_| context.route.support != Support::Offered)?;
    Some(Edit::copy(borrowed, &context.state.root.join(own_marketplace(context.target())?)))
}

/// The plugin's entry in the agent's own marketplace, and the edits that must come before one of it.
fn own_entry(copy: Option<&Edit>, plugin: &Plugin) -> Option<(Place, Vec<Edit>)> {
    let (marketplace, span) = plugin.entry.as_ref()?;
    let entry = Place::at(marketplace, *span).in_file(copy.map_or(&*marketplace.file, |copy| copy.file()));
    Some((entry, Vec::from_iter(copy.cloned())))
}

/// The folder that holds the package's skills, and no others.
fn common_folder<'p>(context: &Context<'_>, package: &'p Package) -> Option<&'p Path> {
    let holds_all = |folder: &&Path| package.skills.iter().all(|file| file.starts_with(folder));
    let folder = folder_of(package.skills.first()?).ancestors().find(holds_all)?;
    (*folder != *package.root && holds_only(context, package, folder)).then_some(folder)
}

/// A folder that is itself one skill needs none.
fn manifest_in(context: &Context<'_>, package: &Package, folder: &Path) -> Option<Edit> {
    let is_skill = context.state.tree().listing(folder).kind_of(SKILL_FILE).is_some();
    let manifest = object([
        ("name", Some(package.name.as_str().into())),
        ("description", Some(description(context, package).into())),
        ("skills", Some(vec![PLUGIN_FOLDER].into())),
    ]);
    Some(Edit::create(&folder.join(own_manifest(Target::Copilot).filter(|_| !is_skill)?), manifest))
}

/// Links the skills that were `added` since the plugin was made or, for a new plugin, all of them.
fn links_in(plugin: &Path, added: &[std::sync::Arc<Path>], package: &Package) -> Vec<Edit> {
    let (holder, all) = (plugin.join("skills"), Vec::from_iter(package.skills.iter().cloned()));
    let link = |skill: &Path| {
        Some(Edit::Link(holder.join(skill.file_name()?).into(), PathBuf::from(relative(skill, &holder))))
    };
    (if added.is_empty() { &all } else { added }).iter().filter_map(|file| link(folder_of(file))).collect()
}
