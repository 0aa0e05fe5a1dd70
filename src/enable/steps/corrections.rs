//! Corrects a value that an agent refuses, where there is no doubt about what it means.

use std::collections::BTreeMap;
use std::path::Path;

use super::lists::PLUGIN_FOLDER;
use super::marketplaces::for_every_agent;
use super::{Context, Proposal, spelled};
use crate::enable::edits::{Edit, Place, Segment, Value, object, value_of};
use crate::enable::package::own_name;
use crate::enable::state::marketplace_of;
use crate::installers::{Fault, PathFault, Plugin, Problem, from_own_folder, listed_path};
use crate::parse::json::{self, Json};
use crate::repository::{Manifest, plain_address};
use crate::text::words::slug;

/// Gemini CLI demands a version, and a repository may state none.
pub(super) const FIRST_VERSION: &str = "0.1.0";

/// The agent takes nothing from a marketplace until all the faults for which it refuses it are gone.
pub(super) fn of_marketplace(context: &Context<'_>) -> Vec<Proposal> {
    let refusals = context.route.refusals().iter().map(|&fault| correct(context, &context.route.faults[fault]));
    let edits = refusals.collect::<Option<Vec<_>>>().unwrap_or_default().concat();
    Vec::from_iter((!edits.is_empty()).then(|| context.proposal(context.all_missing(), edits)))
}

/// Corrects a `source` that leads nowhere, if a folder with skills has the entry's name.
pub(super) fn of_sources(context: &Context<'_>) -> Vec<Proposal> {
    let mut skills_of: BTreeMap<usize, Vec<_>> = BTreeMap::new();
    for file in context.missing.keys() {
        context.faults(file).into_iter().for_each(|(id, _)| skills_of.entry(id).or_default().push(file.clone()));
    }
    let propose = |plugin: &Plugin| {
        let marketplace = marketplace_of(context.route).filter(|_| plugin.entry.is_none())?;
        plugin.blocked_by.iter().find_map(|id| {
            let fault = &context.route.faults[*id];
            let Problem::BadPath { is_source: true, meant: Some(meant), .. } = &fault.problem else { return None };
            let place = Place::at(marketplace, fault.span?);
            let entry = entry_at(marketplace, &place)?;
            entry.text("name").filter(|&name| own_name(context.state, plugin) == Some(name))?;
            // A plugin that has moved further down may have been retired.
            marketplace.value_at(fault.span?)?.as_str().filter(|written| steps(written).len() >= steps(meant).len())?;
            let proposal = context.proposal(skills_of.get(id)?.clone(), vec![Edit::Set(place, meant.as_str().into())]);
            Some(Proposal { plugin: Some(plugin.root.clone()), ..proposal })
        })
    };
    context.route.plugins.iter().filter_map(propose).collect()
}

pub(super) fn of_plugins(context: &Context<'_>) -> Vec<Proposal> {
    let mut proposals: BTreeMap<usize, Option<Proposal>> = BTreeMap::new();
    for gap in context.packages().iter().filter(|_| context.route.refusals().is_empty()) {
        for file in &gap.skills {
            for (id, fault) in context.faults_in(gap, file) {
                let propose =
                    || Some(Proposal { skills: Vec::new(), ..context.proposal_for(gap, correct(context, fault)?) });
                if let Some(proposal) = proposals.entry(id).or_insert_with(propose) {
                    proposal.skills.push(file.clone());
                }
            }
        }
    }
    proposals.into_values().flatten().collect()
}

/// The corrections that `faults` need in the `borrowed` file, as edits of its `copy`.
pub(super) fn in_copy<'f>(
    context: &Context<'_>,
    faults: impl Iterator<Item = &'f Fault>,
    borrowed: &Manifest,
    copy: &Path,
) -> Vec<Edit> {
    let corrections = faults.filter_map(|fault| correct(context, fault)).flatten();
    corrections.filter(|edit| *edit.file() == borrowed.file).filter_map(|edit| edit.in_file(copy)).collect()
}

/// `None` if only the author can tell what is right.
pub(super) fn correct(context: &Context<'_>, fault: &Fault) -> Option<Vec<Edit>> {
    let span = fault.span.filter(|_| fault.file.extension().is_some_and(|extension| extension == "json"))?;
    let manifest = context.state.tree().read_manifest(&fault.file);
    let (place, value) = (Place::at(&manifest, span), manifest.value_at(span));
    let edit = match &fault.problem {
        Problem::ByteOrderMark => Edit::RemoveByteOrderMark(fault.file.clone()),
        Problem::MissingKey(key) => {
            let value = missing_value(context, &manifest, &place, key.name())?;
            Edit::Set(place.key(key.name().rsplit('.').next()?), value)
        }
        Problem::RefusedValue(key) if key.is_switch => return None,
        Problem::RefusedValue(key) if value?.is_null() && !key.required => Edit::Remove(place),
        Problem::RefusedValue(key) if key.name() == "agents" => name_subagents(context, place, value?)?,
        // Another schema's version makes other demands.
        Problem::RefusedValue(key) if key.name() == "$schema" => return None,
        Problem::SkillsNotPaths => Edit::Set(place, paths_in(value?)?),
        Problem::RefusedValue(key) if key.name() == "skills" && paths_in(value?).is_some() => {
            Edit::Set(place, paths_in(value?)?)
        }
        Problem::RefusedValue(key) if key.name() == "name" && name_in_entry(context, &manifest).is_some() => {
            Edit::Set(place, name_in_entry(context, &manifest)?.into())
        }
        Problem::RefusedValue(key) => {
            let written = &manifest.source.text.as_str()[span];
            let mut meant = [unquoted(written), (key.shape.instead)(written), only_item(&manifest, value?)].into_iter();
            let accepted = |text: Option<String>| {
                let text = text.filter(|text| !text.contains("\"NAME\""))?;
                json::parse(&text).root.filter(key.shape.accepts).map(|json| value_of(&text, &json))
            };
            Edit::Set(place, meant.find_map(accepted)?)
        }
        Problem::NameImplied { wanted, .. } => Edit::Set(place.key("name"), wanted.as_str().into()),
        Problem::NameDiffers { manifest: plugin, .. } => {
            Edit::Set(Place::top(plugin).key("name"), value?.as_str()?.into())
        }
        Problem::RepeatedEntry => {
            let entries = manifest.get("plugins")?.as_list()?;
            let name = own_name(context.state, plugin_of(context, entry_at(&manifest, &place)?)?)?;
            let is_free = entries.iter().all(|entry| entry.text("name") != Some(name));
            Edit::Set(place, is_free.then_some(name)?.into())
        }
        Problem::StrictConflict { .. } => Edit::Remove(place),
        Problem::UnknownSource => {
            let source = entry_at(&manifest, &place)?.get("source")?;
            let path = source.text("path").filter(|_| source.text("source") == Some("local"));
            Edit::Set(place, path.or(source.text("url").filter(|&url| url == "./"))?.into())
        }
        // A path stands for this very checkout, and so not for a pinned commit, or for the original of a fork.
        Problem::ForeignSource => {
            let entry = entry_at(&manifest, &place)?;
            let path = spelled(&plugin_of(context, entry)?.root, &context.state.root);
            let is_pinned = entry.get("source.ref").or(entry.get("source.sha")).is_some();
            let address = plain_address(entry.text("source.repo").or(entry.text("source.url"))?)?;
            let is_ours = context.state.tree().published_addresses(&context.state.root).contains(&address);
            Edit::Set(place, if is_pinned || !is_ours { for_every_agent(entry)? } else { path.into() })
        }
        // A path that is wrapped in an object is corrected with its list.
        Problem::BadPath { is_source: false, .. } if is_in_wrapped_item(&place) => return None,
        Problem::BadPath { fault: PathFault::NoDot, .. } => Edit::Set(place, format!("./{}", value?.as_str()?).into()),
        Problem::BadPath {
            fault: PathFault::IsFile | PathFault::ParentStep | PathFault::Pattern | PathFault::Untidy,
            meant,
            ..
        } => Edit::Set(place, meant.clone()?.into()),
        // A skill with a like name may be one that the author keeps back, so only the way to it is corrected.
        Problem::BadPath { fault: PathFault::Missing | PathFault::Leaves, meant, is_source: false, .. } => {
            let (written, meant) = (steps(value?.as_str()?), meant.as_deref()?);
            let is_plain = matches!(steps(meant)[..], ["skills"])
                || steps(meant).starts_with(&["skills"]) && steps(meant).last() == written.last();
            Edit::Set(place, is_plain.then_some(meant)?.into())
        }
        Problem::BadPath { fault: PathFault::Leaves, meant, is_source: true, .. } => {
            from_own_folder(context.state.tree(), &context.state.root, &manifest, value?.as_str()?)?;
            Edit::Set(place, meant.clone()?.into())
        }
        Problem::ListsRoot => Edit::Set(place, PLUGIN_FOLDER.into()),
        Problem::PluginRoot { .. } => return Some(spell_out_sources(context, &manifest, place)),
        _ => return None,
    };
    Some(vec![edit])
}

fn is_in_wrapped_item(place: &Place) -> bool {
    place.path.windows(3).any(|it| matches!(it, [Segment::Key(key), Segment::Index(_), _] if key == "skills"))
}

/// The entry of a marketplace in which the place lies.
fn entry_at<'m>(marketplace: &'m Manifest, place: &Place) -> Option<&'m Json> {
    marketplace.get("plugins")?.as_list()?.get(entry_index(place)?)
}

/// The index of that entry.
pub(super) fn entry_index(place: &Place) -> Option<usize> {
    match place.path.as_slice() {
        [Segment::Key(key), Segment::Index(index), ..] if key == "plugins" => Some(*index),
        _ => None,
    }
}

fn plugin_of<'a>(context: &Context<'a>, entry: &Json) -> Option<&'a Plugin> {
    context.route.route().plugins.iter().find(|plugin| plugin.entry.as_ref().is_some_and(|(_, at)| *at == entry.span))
}

/// What the marketplace calls the plugin that has this manifest, if every agent takes that name.
fn name_in_entry<'a>(context: &Context<'a>, manifest: &Manifest) -> Option<&'a str> {
    let has_manifest = |plugin: &&Plugin| plugin.manifest.as_ref().is_some_and(|own| own.file == manifest.file);
    let plugin = context.route.route().plugins.iter().find(has_manifest)?;
    plugin.entry_name().filter(|&name| slug(name) == name)
}

/// The names of the folders in a path.
fn steps(path: &str) -> Vec<&str> {
    path.split('/').filter(|step| !matches!(*step, "" | "." | "..")).collect()
}

/// The paths of a list whose items are objects that only describe a `path`. Another key may switch the skill off.
fn paths_in(list: &Json) -> Option<Value> {
    let has_only = |object: &Json, keys: &[&str]| object.members().iter().all(|it| keys.contains(&&*it.key));
    let only_describes = |item: &Json| {
        has_only(item, &["path", "source", "name", "description"])
            && item.get("source").is_none_or(|source| item.get("path").is_none() && has_only(source, &["path"]))
    };
    let path = |item: &Json| {
        let path = listed_path(item).as_str().filter(|_| only_describes(item))?;
        let lacks_dot = !path.is_empty() && !path.starts_with(['.', '/', '$']) && !path.contains(':');
        Some(if lacks_dot { format!("./{path}").into() } else { path.into() })
    };
    let items = list.as_list().filter(|items| items.iter().any(Json::is_object))?;
    items.iter().map(path).collect::<Option<_>>().map(Value::Array)
}

/// `holder` is the object that lacks the key.
fn missing_value(context: &Context<'_>, manifest: &Manifest, holder: &Place, key: &str) -> Option<Value> {
    let names = context.names;
    let name_of_plugin = || {
        let entry = entry_at(manifest, holder);
        let has_manifest = |plugin: &&Plugin| plugin.manifest.as_ref().is_some_and(|own| own.file == manifest.file);
        let plugin = match entry {
            Some(entry) => plugin_of(context, entry)?,
            None => context.route.plugins.iter().find(has_manifest)?,
        };
        let package = context.goal.packages.iter().find(|package| package.root == plugin.root)?;
        Some(slug(&package.name))
    };
    match key {
        "owner" => Some(object([("name", Some(names.owner.as_str().into()))])),
        "owner.name" => Some(names.owner.as_str().into()),
        "name" if holder.path.is_empty() && manifest.get("plugins").is_some() => {
            Some(names.marketplace[0].as_str().into())
        }
        "name" => name_of_plugin().map(Value::from),
        "version" => {
            Some(context.goal.packages.iter().find_map(|it| it.text("version")).unwrap_or(FIRST_VERSION).into())
        }
        _ => None,
    }
}

fn unquoted(written: &str) -> Option<String> {
    matches!(written, "\"true\"" | "\"false\"").then(|| written.trim_matches('"').to_owned())
}

fn only_item(manifest: &Manifest, value: &Json) -> Option<String> {
    let [item] = value.as_list()? else { return None };
    Some(manifest.source.text.as_str()[item.span].to_owned())
}

/// Every agent reads `agents/` without being told to, and Claude Code refuses to be told.
fn name_subagents(context: &Context<'_>, mut place: Place, path: &Json) -> Option<Edit> {
    let manifest = context.state.tree().read_manifest(&place.file);
    let is_usual = path.as_str()?.trim_start_matches("./").trim_end_matches('/') == "agents";
    let is_only_path = entry_index(&place).is_some() || manifest.get("agents")?.one_or_many().len() == 1;
    if matches!(place.path.last(), Some(Segment::Index(_))) {
        place.path.pop();
    }
    (is_usual && is_only_path).then_some(Edit::Remove(place))
}

/// Agents disagree about `pluginRoot`, and all take a `source` that is written in full.
fn spell_out_sources(context: &Context<'_>, marketplace: &Manifest, mut setting: Place) -> Vec<Edit> {
    if marketplace.get("metadata").is_some_and(|metadata| metadata.members().len() == 1) {
        setting.path.pop();
    }
    let source_of = |plugin: &Plugin| {
        let source = plugin.entry_json()?.get("source")?;
        let (path, full) = (source.get("path").unwrap_or(source), spelled(&plugin.root, &context.state.root));
        (path.as_str()? != full).then(|| Edit::Set(Place::at(marketplace, path.span), full.into()))
    };
    context.route.plugins.iter().filter_map(source_of).chain([Edit::Remove(setting)]).collect()
}
