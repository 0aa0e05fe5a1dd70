//! New manifests for a plugin or an extension.

use std::collections::BTreeMap;
use std::path::Path;

use super::corrections::{self, FIRST_VERSION};
use super::lists::{Breadth, listing, whole_list};
use super::{Context, Gap, Proposal};
use crate::enable::edits::{Edit, Place, Value, object, value_of};
use crate::enable::package::Package;
use crate::installers::{EntryPoint, PartKind, Plugin, RouteKind, installer_of};
use crate::parse::json::Json;
use crate::repository::Manifest;
use crate::targets::Target;
use crate::text::words::slug;

/// What one agent's manifest may say that means the same to the others.
const PORTABLE_PARTS: [PartKind; 4] = [PartKind::Command, PartKind::Subagent, PartKind::Hooks, PartKind::McpServers];

/// Of several that the agent owns, the last is the one that is clearly its own.
pub(super) fn own_manifest(target: Target) -> Option<&'static str> {
    Some(installer_of(target)?.manifests().iter().rfind(|place| place.is_own)?.path)
}

/// Whether the agent reads a manifest in `folder`. Only Copilot takes a root `plugin.json` without the standard's schema.
pub(super) fn has_manifest(context: &Context<'_>, target: Target, folder: &Path) -> bool {
    installer_of(target).map_or(&[][..], |installer| installer.manifests()).iter().any(|place| {
        let manifest = context.state.manifest(folder, place.path);
        manifest.is_some_and(|it| place.path != "plugin.json" || target == Target::Copilot || it.is_standard())
    })
}

/// The package's name, as a file of `owner`'s may spell it.
pub(super) fn name_for(owner: Target, package: &Package) -> String {
    let is_refused = |c: char| match owner {
        Target::Copilot => c == '_',
        Target::Cursor => c == '_' || c.is_uppercase(),
        _ => false,
    };
    if package.name.contains(' ') || package.name.contains(is_refused) {
        slug(&package.name)
    } else {
        package.name.clone()
    }
}

/// Cursor needs no marketplace for a repository that is one plugin.
pub(super) fn add_lone_plugin(context: &Context<'_>) -> Vec<Proposal> {
    match &context.packages()[..] {
        [gap]
            if context.target() == Target::Cursor
                && !context.route.exists()
                && gap.package.root == context.state.root =>
        {
            vec![context.proposal_for(gap, vec![new_manifest(context, gap.package, Target::Cursor, Breadth::Folders)])]
        }
        _ => Vec::new(),
    }
}

/// Copilot reads no list in an entry. If it needs one, a manifest serves all three agents.
pub(super) fn add_shared(context: &Context<'_>) -> Vec<Proposal> {
    let is_for_claude_code =
        context.state.route((Target::ClaudeCode, RouteKind::Install)).is_some_and(|it| it.exists());
    let Some(copilot) = context.distances.get(&(Target::Copilot, RouteKind::Install)).filter(|_| is_for_claude_code)
    else {
        return Vec::new();
    };
    let propose = |(gap, plugin): (Gap<'_>, &Plugin)| {
        let lists_parts = |key: &str| plugin.entry_json().is_some_and(|entry| entry.get(key).is_some());
        let is_wanted = plugin.manifest.is_none()
            && !gap.shares_folder
            && gap.skills.iter().any(|file| copilot.contains_key(file))
            && !lists_parts("skills")
            && !PORTABLE_PARTS.iter().any(|kind| lists_parts(kind.key()));
        let edit = || new_manifest(context, gap.package, Target::ClaudeCode, Breadth::Folders);
        is_wanted.then(|| context.proposal_for(&gap, vec![edit()]))
    };
    context.gaps().into_iter().filter_map(propose).collect()
}

/// The agent's own manifest hides the one that it borrows, and so starts as a copy of that.
pub(super) fn add_own(context: &Context<'_>, breadth: Breadth) -> Vec<Proposal> {
    let Some(path) = own_manifest(context.target()) else { return Vec::new() };
    let propose = |(gap, plugin): (Gap<'_>, &Plugin)| {
        let edits = match &plugin.manifest {
            _ if plugin.is_offered || gap.shares_folder || plugin.root != gap.package.root => return None,
            Some(borrowed) if borrowed.is_standard() => return None,
            Some(borrowed) => copy(context, &gap, plugin, borrowed, &plugin.root.join(path), breadth),
            None => vec![new_manifest(context, gap.package, context.target(), breadth)],
        };
        Some(context.proposal_for(&gap, edits))
    };
    context.gaps().into_iter().filter_map(propose).collect()
}

fn copy(
    context: &Context<'_>,
    gap: &Gap<'_>,
    plugin: &Plugin,
    borrowed: &Manifest,
    file: &Path,
    breadth: Breadth,
) -> Vec<Edit> {
    let top = Place::top(file);
    let mut edits = vec![Edit::copy(borrowed, file), Edit::Remove(top.key("$schema"))];
    let faults: BTreeMap<_, _> = gap.skills.iter().flat_map(|skill| context.faults_in(gap, skill)).collect();
    edits.extend(corrections::in_copy(context, faults.into_values(), borrowed, file));
    edits.extend(listing(context, gap, &plugin.root, (&top, borrowed.get("skills")), breadth));
    edits
}

/// `owner`'s manifest for the package, with what its other manifest or its entry says.
pub(super) fn new_manifest(context: &Context<'_>, package: &Package, owner: Target, breadth: Breadth) -> Edit {
    let text = |key| (key, package.text(key).map(Value::from));
    let author =
        package.text("author.name").or(package.text("author")).map(|name| object([("name", Some(name.into()))]));
    let mut members = vec![
        ("name", Some(name_for(owner, package).into())),
        text("version"),
        ("description", Some(description(context, package).into())),
        ("author", author),
        text("license"),
        ("skills", whole_list(context, package, breadth)),
    ];
    members.extend(declared_parts(package, owner).into_iter().map(|(key, value)| (key, Some(value))));
    Edit::create(&package.root.join(own_manifest(owner).unwrap_or_default()), object(members))
}

/// The keys by which the package places its other parts, as far as they can go into `owner`'s manifest.
pub(super) fn declared_parts(package: &Package, owner: Target) -> Vec<(&'static str, Value)> {
    let declared = |&kind: &PartKind| {
        let is_usual = |path: &str| path.trim_start_matches("./").trim_end_matches('/') == kind.usual_path();
        let says_more = |value: &Json| !value.one_or_many().iter().all(|item| item.as_str().is_some_and(is_usual));
        let Some((manifest, value)) = package.get(kind.key()).filter(|(_, value)| says_more(value)) else {
            // Cursor looks for `mcp.json`, without the dot.
            let is_needed = (owner, kind) == (Target::Cursor, PartKind::McpServers) && package.parts.contains(&kind);
            return is_needed.then(|| (kind.key(), format!("./{}", kind.usual_path()).into()));
        };
        // Cursor's hooks and Gemini CLI's keys have forms of their own.
        let is_written_by = |target| own_manifest(target).is_some_and(|path| manifest.file.ends_with(path));
        let is_foreign = is_written_by(Target::Gemini)
            || kind == PartKind::Hooks && (owner == Target::Cursor || is_written_by(Target::Cursor));
        (!is_foreign).then(|| (kind.key(), value_of(&manifest.source.text, value)))
    };
    PORTABLE_PARTS.iter().filter_map(declared).collect()
}

/// Codex takes an entry for a manifest only if it says more than where the plugin is.
pub(super) fn description(context: &Context<'_>, package: &Package) -> String {
    let address = context.names.address.as_deref().and_then(|address| Some(address.split_once('/')?.1));
    match (package.text("description"), address.filter(|_| package.is_new || package.root == context.state.root)) {
        (Some(description), _) => description.to_owned(),
        (None, address) => format!("Skills from {}", address.unwrap_or(&package.name)),
    }
}

/// Gemini CLI installs the whole repository as one extension, and gets the skills in its `skills/`.
pub(super) fn add_extension(context: &Context<'_>) -> Vec<Proposal> {
    let (root, names) = (&context.state.root, context.names);
    let (Target::Gemini, EntryPoint::Missing(path)) = (context.target(), &context.route.entry_point) else {
        return Vec::new();
    };
    let mut at_root = context.goal.packages.iter().filter(|package| package.root == *root);
    let package = at_root.next().filter(|_| at_root.next().is_none());
    let name = package.map(|package| slug(&package.name)).filter(|name| !name.is_empty());
    let manifest = object([
        ("name", Some(name.unwrap_or(names.marketplace[0].clone()).into())),
        ("version", Some(package.and_then(|package| package.text("version")).unwrap_or(FIRST_VERSION).into())),
        ("description", package.and_then(|package| package.text("description")).map(Value::from)),
    ]);
    vec![context.proposal(context.all_missing(), vec![Edit::create(&root.join(path), manifest)])]
}
