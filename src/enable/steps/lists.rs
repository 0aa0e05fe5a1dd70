//! Names the folders that hold a plugin's skills, under `skills` in its manifest or its entry.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::{Context, Gap, Proposal, spelled};
use crate::enable::edits::{Edit, Place, Value};
use crate::enable::package::Package;
use crate::enable::state::{SkillFile, folder_of};
use crate::installers::Plugin;
use crate::parse::json::Json;
use crate::repository::SKILL_FILE;
use crate::targets::Target;
use crate::text::paths::normalize;

/// The plugin's own folder. Codex drops `./` from a list, and every agent takes this.
pub(super) const PLUGIN_FOLDER: &str = "./.";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Breadth {
    /// The folders that hold the skills, which take in a skill that is added later.
    Folders,
    /// Each skill's own folder.
    Skills,
    /// As `Folders`, without a skill at the plugin's root. To name that one has Codex search the whole plugin.
    FoldersBelowRoot,
}

/// Adds to the list that the agent reads, or to the manifest that it reads.
pub(super) fn extend(context: &Context<'_>, breadth: Breadth) -> Vec<Proposal> {
    let propose = |(gap, plugin): (Gap<'_>, &Plugin)| {
        let entry = entry_of(context, plugin).filter(|(_, entry)| entry.get("skills").is_some());
        let manifest = plugin.manifest.as_ref().filter(|manifest| !gap.shares_folder && !manifest.is_standard());
        let (place, holder) = entry.or_else(|| Some((Place::top(&manifest?.file), manifest?.object()?)))?;
        let edit = listing(context, &gap, &plugin.root, (&place, holder.get("skills")), breadth)?;
        Some(context.proposal_for(&gap, vec![edit]))
    };
    context.gaps().into_iter().filter(|_| context.target() != Target::Gemini).filter_map(propose).collect()
}

pub(super) fn add_to_entries(context: &Context<'_>, breadth: Breadth) -> Vec<Proposal> {
    let propose = |(gap, plugin): (Gap<'_>, &Plugin)| {
        let (place, _) = entry_of(context, plugin).filter(|(_, entry)| entry.get("skills").is_none())?;
        let edit = listing(context, &gap, &plugin.root, (&place, None), breadth)?;
        Some(context.proposal_for(&gap, vec![edit]))
    };
    context.gaps().into_iter().filter_map(propose).collect()
}

/// The plugin's entry, if the agent would read a `skills` there.
fn entry_of<'p>(context: &Context<'_>, plugin: &'p Plugin) -> Option<(Place, &'p Json)> {
    let is_read =
        context.target() == Target::ClaudeCode || context.target() != Target::Copilot && plugin.manifest.is_none();
    let (marketplace, span) = plugin.entry.as_ref().filter(|_| is_read)?;
    Some((Place::at(marketplace, *span), plugin.entry_json()?))
}

/// The edit after which the `skills` of the object at `holder`, which is now `list`, leads to the missing skills.
pub(super) fn listing(
    context: &Context<'_>,
    gap: &Gap<'_>,
    root: &Path,
    (holder, list): (&Place, Option<&Json>),
    breadth: Breadth,
) -> Option<Edit> {
    let written =
        list.map_or(&[][..], Json::one_or_many).iter().map(|path| Some(normalize(&root.join(path.as_str()?))));
    let listed: HashSet<_> = written.collect::<Option<_>>()?;
    // For most agents a new list takes the place of `skills/`, so it must lead to every skill.
    let all: Vec<_> = gap.package.skills.iter().cloned().collect();
    let mut folders =
        folders_of(context, gap.package, root, if listed.is_empty() { &all } else { &gap.skills }, breadth);
    folders.retain(|folder| !listed.contains(folder));

    let usual = root.join("skills");
    if !listed.is_empty() && folders.contains(&usual) && matches!(context.target(), Target::Codex | Target::Copilot) {
        // These two search category folders by themselves.
        folders.retain(|folder| *folder == usual || !folder.starts_with(&usual));
    }
    let says_nothing = folders.is_empty() || list.is_none() && folders.iter().eq([&usual]);
    (!says_nothing).then(|| Edit::Extend(holder.key("skills"), paths(&folders, root)))
}

/// The `skills` for a new manifest or entry. `None` if every agent finds just the package's skills without one.
pub(super) fn whole_list(context: &Context<'_>, package: &Package, breadth: Breadth) -> Option<Value> {
    let (root, all) = (&package.root, Vec::from_iter(package.skills.iter().cloned()));
    let folders = folders_of(context, package, root, &all, breadth);
    (!folders.is_empty() && !folders.iter().eq([&root.join("skills")])).then(|| Value::Array(paths(&folders, root)))
}

fn paths(folders: &BTreeSet<PathBuf>, root: &Path) -> Vec<Value> {
    let path = |folder: &PathBuf| if folder == root { PLUGIN_FOLDER.to_owned() } else { spelled(folder, root) };
    folders.iter().map(|folder| path(folder).into()).collect()
}

/// The folders in which an agent that looks one level down finds `skills`.
fn folders_of(
    context: &Context<'_>,
    package: &Package,
    root: &Path,
    skills: &[SkillFile],
    breadth: Breadth,
) -> BTreeSet<PathBuf> {
    let (state, usual) = (context.state, root.join("skills"));
    // The repository's root holds much else, and a folder with a SKILL.md is taken for that one skill.
    let may_list = |folder: &Path| {
        breadth != Breadth::Skills
            && folder.starts_with(root)
            && *folder != *state.root
            && state.tree().listing(folder).kind_of(SKILL_FILE).is_none()
            && holds_only(context, package, folder)
    };
    let parents: HashSet<_> = skills.iter().filter_map(|file| folder_of(file).parent()).collect();
    let parents: HashSet<_> = parents.into_iter().filter(|parent| may_list(parent)).collect();
    let inside = skills.iter().map(|file| folder_of(file)).filter(|folder| folder.starts_with(root));
    let inside = inside.filter(|&folder| breadth != Breadth::FoldersBelowRoot || folder != root);
    let mut folders: BTreeSet<_> = inside
        .map(|folder| folder.parent().filter(|parent| parents.contains(parent)).unwrap_or(folder).to_owned())
        .collect();

    // A skill that lies outside the plugin is reached by a symlink in `skills/`.
    let is_in_usual = |file: &SkillFile| file.starts_with(&usual) || !file.starts_with(root);
    if skills.iter().any(is_in_usual) && state.folder(root, "skills").is_some() && may_list(&usual) {
        folders.insert(usual);
    }
    folders
}

/// Whether no skill of another plugin, and none that the author keeps back, lies below `folder`.
pub(super) fn holds_only(context: &Context<'_>, package: &Package, folder: &Path) -> bool {
    let (state, goal) = (context.state, context.goal);
    state.analysis.repository.skills_below(folder).all(|skill| {
        package.skills.contains(&skill.file)
            || !goal.published.contains(&skill.file) && goal.may_publish(state, &skill.file)
    })
}
