//! New marketplaces, and new entries in one that exists.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::corrections::{self, correct, entry_index};
use super::lists::{Breadth, holds_only, whole_list};
use super::manifests::{declared_parts, description, has_manifest, name_for, new_manifest};
use super::{Context, Gap, Proposal, spelled};
use crate::enable::edits::{Edit, Place, Segment, Value, object, value_of};
use crate::enable::state::marketplace_of;
use crate::installers::{EntryPoint, Problem, RouteKind, Support, installer_of};
use crate::parse::json::Json;
use crate::targets::{Target, Targets};

/// Of several that the agent owns, the last is the one that is clearly its own.
pub(super) fn own_marketplace(target: Target) -> Option<&'static str> {
    Some(installer_of(target)?.marketplaces().iter().rfind(|place| place.is_own)?.path)
}

fn reads(target: Target, path: &str) -> bool {
    installer_of(target).is_some_and(|installer| installer.marketplaces().iter().any(|place| place.path == path))
}

/// Adds Claude Code's marketplace, which Codex and Copilot read too, if it has more than one agent to serve.
pub(super) fn add_shared(context: &Context<'_>, attempt: usize) -> Vec<Proposal> {
    let Some(path) = own_marketplace(Target::ClaudeCode).filter(|path| reads(context.target(), path)) else {
        return Vec::new();
    };
    let lacks_one = |&&(target, kind): &&(Target, RouteKind)| {
        kind == RouteKind::Install
            && reads(target, path)
            && context.state.route((target, kind)).and_then(marketplace_of).is_none()
    };
    let is_for_claude_code =
        context.state.route((Target::ClaudeCode, RouteKind::Install)).is_some_and(|it| it.is_offered());
    if is_for_claude_code || context.routes.iter().filter(lacks_one).count() > 1 {
        add(context, Target::ClaudeCode, attempt, None)
    } else {
        Vec::new()
    }
}

pub(super) fn add_own(context: &Context<'_>, attempt: usize) -> Vec<Proposal> {
    add(context, context.target(), attempt, None)
}

/// Once Claude Code's marketplace leads to a skill, `npx skills` no longer searches the whole repository. It then finds
/// a skill outside a plugin's `skills/`, or deeper in it, only if the entry names it.
pub(super) fn add_naming_skills(context: &Context<'_>, attempt: usize) -> Vec<Proposal> {
    match context.target() {
        Target::ClaudeCode => add(context, Target::ClaudeCode, attempt, Some(Breadth::Skills)),
        _ => Vec::new(),
    }
}

/// Adds the marketplace that is `owner`'s own, with every plugin. `attempt` picks its name. With a `breadth`, each entry
/// whose plugin has skills in unusual places lists them.
fn add(context: &Context<'_>, owner: Target, attempt: usize, breadth: Option<Breadth>) -> Vec<Proposal> {
    let (state, names) = (context.state, context.names);
    // A plugin that installs from its URL lacks skills for another reason.
    let is_installed = matches!(context.route.entry_point, EntryPoint::Plugin)
        && context.packages().iter().all(|gap| gap.plugin.is_some() || gap.skills.is_empty());
    let Some(path) = own_marketplace(owner).filter(|_| marketplace_of(context.route).is_none() && !is_installed) else {
        return Vec::new();
    };
    let (file, source) = (state.root.join(path), state.routes().find_map(marketplace_of));
    let about = source.and_then(|source| source.text("metadata.description").or(source.text("description")));
    let is_codex = owner == Target::Codex;
    let create = Edit::create(
        &file,
        object([
            ("name", Some(names.marketplace[attempt].as_str().into())),
            ("owner", (!is_codex).then(|| object([("name", Some(names.owner.as_str().into()))]))),
            ("metadata", about.filter(|_| !is_codex).map(|about| object([("description", Some(about.into()))]))),
            ("plugins", Some(Value::Array(Vec::new()))),
        ]),
    );
    let mut proposals: Vec<_> =
        context.packages().iter().map(|gap| list(context, gap, owner, &file, breadth)).collect();

    let local: BTreeSet<_> = context.goal.packages.iter().map(|package| package.name.as_str()).collect();
    let is_remote = |entry: &&Json| {
        entry.text("source.source").is_some_and(|kind| ["github", "url", "git-subdir"].contains(&kind))
            && entry.text("name").is_some_and(|name| !local.contains(name))
    };
    if let Some(source) = source {
        for entry in source.get("plugins").and_then(Json::as_list).unwrap_or_default().iter().filter(is_remote) {
            let copied = |key| (key, entry.get(key).map(|value| value_of(&source.source.text, value)));
            let location = for_every_agent(entry).filter(|_| matches!(owner, Target::ClaudeCode | Target::Codex));
            let entry = object([copied("name"), ("source", location.or(copied("source").1)), copied("description")]);
            proposals
                .push(context.proposal(Vec::new(), vec![Edit::Extend(Place::top(&file).key("plugins"), vec![entry])]));
        }
    }
    proposals.iter_mut().for_each(|proposal| proposal.edits.insert(0, create.clone()));
    proposals
}

/// A remote `source` as every agent takes it: Codex has no kind `github`, and Claude Code takes a `path` only in `git-subdir`.
pub(super) fn for_every_agent(entry: &Json) -> Option<Value> {
    let source = entry.get("source")?;
    let address = source.text("url").or(source.text("repo"))?;
    let is_short = address.matches('/').count() == 1 && !address.contains(':') && !address.starts_with(['.', '/']);
    let url = if is_short {
        format!("https://github.com/{}.git", address.trim_end_matches(".git"))
    } else {
        address.to_owned()
    };
    let path = source.text("path").filter(|path| !matches!(*path, "" | "." | "./"));
    let text = |key| (key, source.text(key).map(Value::from));
    Some(object([
        ("source", Some(if path.is_some() { "git-subdir" } else { "url" }.into())),
        ("url", Some(url.into())),
        ("path", path.map(Value::from)),
        text("ref"),
        text("sha"),
    ]))
}

/// Lists the plugins that only another agent's marketplace has.
pub(super) fn add_entries(context: &Context<'_>) -> Vec<Proposal> {
    let Some(marketplace) = marketplace_of(context.route).filter(|_| context.route.refusals().is_empty()) else {
        return Vec::new();
    };
    let is_owner = |&target: &Target| {
        own_marketplace(target).is_some_and(|path| *marketplace.file == context.state.root.join(path))
    };
    let owner = Targets::all().iter().find(is_owner).unwrap_or(context.target());
    let entries = marketplace.get("plugins").and_then(Json::as_list).unwrap_or_default();
    let names: BTreeSet<_> = entries.iter().filter_map(|entry| entry.text("name")).collect();
    let is_unlisted =
        |gap: &&Gap<'_>| gap.plugin.is_none() && !gap.skills.is_empty() && !names.contains(&*gap.package.name);
    context
        .packages()
        .iter()
        .filter(is_unlisted)
        .map(|gap| list(context, gap, owner, &marketplace.file, None))
        .collect()
}

/// Adds an entry to `owner`'s marketplace in `file`, and a manifest if an entry cannot say all that the plugin's own does.
fn list(context: &Context<'_>, gap: &Gap<'_>, owner: Target, file: &Path, breadth: Option<Breadth>) -> Proposal {
    let (state, package) = (context.state, gap.package);
    let has_manifest = has_manifest(context, owner, &package.root);
    let has_others = !holds_only(context, package, &package.root.join("skills"));
    // Cursor's own checks demand a manifest.
    let needs_manifest = !has_manifest
        && !gap.shares_folder
        && (has_others || owner == Target::Cursor || !declared_parts(package, owner).is_empty());

    let path = spelled(&package.root, &state.root);
    let is_described = has_manifest || needs_manifest;
    let needs_list = has_others && (!is_described || owner == Target::ClaudeCode && package.root == state.root);
    let breadth = breadth.filter(|_| whole_list(context, package, Breadth::Folders).is_some());
    let breadth = breadth.or(needs_list.then_some(Breadth::Folders));
    let mut entry = vec![
        ("name", Some(name_for(owner, package).into())),
        ("source", Some(path.as_str().into())),
        (
            "description",
            (!is_described || package.text("description").is_some()).then(|| description(context, package).into()),
        ),
        ("version", package.text("version").filter(|_| !is_described).map(Value::from)),
        ("skills", breadth.and_then(|breadth| whole_list(context, package, breadth))),
    ];
    if owner == Target::Codex {
        entry[1].1 = Some(object([("source", Some("local".into())), ("path", Some(path.into()))]));
    }
    let mut edits = vec![Edit::Extend(Place::top(file).key("plugins"), vec![object(entry)])];
    edits.extend(needs_manifest.then(|| new_manifest(context, package, owner, Breadth::Folders)));
    context.proposal_for(gap, edits)
}

/// Gives the agent a corrected copy of the marketplace that it borrows, if correcting that one would harm its owner.
pub(super) fn copy_refused(context: &Context<'_>) -> Vec<Proposal> {
    let route = context.route.route();
    let (Some(borrowed), Some(path)) = (marketplace_of(context.route), own_marketplace(context.target())) else {
        return Vec::new();
    };
    let mut others =
        context.state.routes().filter(|other| marketplace_of(*other).is_some_and(|it| it.file == borrowed.file));
    let is_broken = others.any(|other| other.support == Support::Offered && !other.refusals().is_empty());
    if route.refusals().is_empty() || route.support == Support::Offered || is_broken {
        return Vec::new();
    }

    let file = context.state.root.join(path);
    let (mut edits, mut left_out) = (vec![Edit::copy(borrowed, &file)], BTreeSet::new());
    for fault in route.refusals().iter().map(|&fault| &route.faults[fault]) {
        let place = Place::at(borrowed, fault.span.unwrap_or_default()).in_file(&file);
        match (correct(context, fault), &fault.problem, entry_index(&place)) {
            (Some(corrections), ..) => edits.extend(corrections.into_iter().filter_map(|edit| edit.in_file(&file))),
            (None, Problem::RefusedValue(key), _) if !key.required => edits.push(Edit::Remove(place)),
            // The agent cannot install a plugin from such a source in any case.
            (None, Problem::UnknownSource, Some(index)) => _ = left_out.insert(index),
            _ => return Vec::new(),
        }
    }
    for &index in left_out.iter().rev() {
        let mut entry = Place::top(&file).key("plugins");
        entry.path.push(Segment::Index(index));
        edits.push(Edit::Remove(entry));
    }
    vec![context.proposal(context.all_missing(), edits)]
}

/// The same for any fault in the marketplace that costs the agent a skill.
pub(super) fn copy_corrected(context: &Context<'_>) -> Vec<Proposal> {
    Vec::from_iter(corrected_copy(context).map(|edits| context.proposal(context.all_missing(), edits)))
}

/// The edits that make the agent's own marketplace from the borrowed one. `None` if there is nothing to correct in it.
pub(super) fn corrected_copy(context: &Context<'_>) -> Option<Vec<Edit>> {
    let borrowed = marketplace_of(context.route).filter(|_| context.route.support == Support::Borrowed)?;
    let file = context.state.root.join(own_marketplace(context.target())?);
    let faults: BTreeMap<_, _> = context.missing.keys().flat_map(|skill| context.faults(skill)).collect();
    let in_marketplace = faults.into_values().filter(|fault| fault.file == borrowed.file);
    let corrections = corrections::in_copy(context, in_marketplace, borrowed, &file);
    (!corrections.is_empty()).then(|| [Edit::copy(borrowed, &file)].into_iter().chain(corrections).collect())
}
