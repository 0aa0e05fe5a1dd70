//! Compares the catalogues in Markdown files with the skills that the repository publishes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::table::{self, Group, Row};
use crate::installers::{Plugin, RouteKind};
use crate::parse::markers::{Enclosure, MarkerFault, enclosures};
use crate::policy::Copies;
use crate::repository::is_fixture;
use crate::routes::{Resolved, Routes, Skill, SkillId};
use crate::targets::Target;
use crate::text::{Edit, Span, newline};

/// Each catalogue holds every skill, so their number must not grow with the file.
const MAX_IN_FILE: usize = 16;

pub(crate) struct CatalogueFile {
    pub file: Arc<Path>,
    /// The stale catalogues or, if the markers do not pair up, the first that is at fault.
    pub stale: Result<Vec<StaleCatalogue>, (MarkerFault, Span)>,
}

pub(crate) struct StaleCatalogue {
    pub opening: Span,
    /// The names of the skills that it lacks, that it should not have, and that it describes or links otherwise.
    pub lacking: Vec<String>,
    pub surplus: Vec<String>,
    pub outdated: Vec<String>,
    /// The lines that it has and those that it should have, without their layout.
    pub lines: Vec<String>,
    pub rewrite: Edit,
}

/// The published skills of one repository.
pub(crate) struct Catalogues<'a> {
    root: &'a Path,
    /// Each row with the plugins that deliver it.
    rows: Vec<(Row<'a>, Vec<&'a Plugin>)>,
}

impl<'a> Catalogues<'a> {
    pub(crate) fn new(
        routes: &'a Routes,
        root: &'a Path,
        copies: &[Copies],
        description_of: &dyn Fn(&Skill) -> String,
    ) -> Self {
        let mut installs: Vec<_> = routes.existing().filter(|route| route.kind == RouteKind::Install).collect();
        installs.retain(|route| route.root.folder.starts_with(root));
        installs.sort_by_key(|route| !route.is_offered());

        // A declared copy stands for its source.
        let ids: HashMap<_, _> = routes.skills.iter().enumerate().map(|(id, it)| (&*it.location.file, id)).collect();
        let source_of = |id: SkillId| {
            let source = copies.iter().find_map(|copies| copies.source_of(&routes.skills[id].location.file));
            source.and_then(|file| ids.get(&*file).copied()).unwrap_or(id)
        };
        let mut plugins: BTreeMap<SkillId, Vec<&Plugin>> =
            listed_skills(routes, root, &installs).into_iter().map(|id| (source_of(id), Vec::new())).collect();
        // Agents can disagree on what a plugin holds. The first that delivers a skill says whose it is.
        let mut settled = HashSet::default();
        for route in installs.iter().filter(|route| !route.is_scan()).map(|route| route.route()) {
            let mut delivered = Vec::new();
            for found in route.found.iter().filter(|found| found.blocked_by.is_empty()) {
                let (Some(id), Some(plugin)) = (ids.get(&*found.file).map(|&id| source_of(id)), found.plugin) else {
                    continue;
                };
                if let Some(plugins) = plugins.get_mut(&id).filter(|_| !settled.contains(&id)) {
                    plugins.push(&route.plugins[plugin]);
                    delivered.push(id);
                }
            }
            settled.extend(delivered);
        }

        let in_plugins: HashSet<_> = settled.iter().map(|&id| routes.skills[id].digest).collect();
        let row = |(id, plugins): (SkillId, Vec<&'a Plugin>)| {
            let skill = &routes.skills[id];
            let is_listed_elsewhere =
                plugins.is_empty() && skill.digest.is_some() && in_plugins.contains(&skill.digest);
            let is_hidden = plugins.is_empty() && skill.opts_out_of(Target::NpxSkills);
            let row = || Row { name: &skill.name, file: &skill.location.file, description: description_of(skill) };
            (!is_listed_elsewhere && !is_hidden).then(|| (row(), plugins))
        };
        let mut rows: Vec<_> = plugins.into_iter().filter_map(row).collect();
        rows.sort_by_key(|(row, _)| (row.name, row.file.iter().count(), row.file));
        Self { root, rows }
    }

    /// `None` if all in the file is as it should be.
    pub(crate) fn compare(&self, file: &Arc<Path>, text: &str) -> Option<CatalogueFile> {
        let stale = enclosures(text).and_then(|enclosures| match enclosures.get(MAX_IN_FILE) {
            Some(surplus) => Err((MarkerFault::TooMany(MAX_IN_FILE), surplus.opening)),
            None if enclosures.is_empty() => Ok(Vec::new()),
            None => {
                let wanted = table::render(&self.groups_for(file), file.parent().unwrap_or(file));
                Ok(enclosures.iter().filter_map(|enclosure| compare(text, enclosure, &wanted)).collect())
            }
        });
        (!stale.as_ref().is_ok_and(Vec::is_empty)).then(|| CatalogueFile { file: file.clone(), stale })
    }

    /// A file in a plugin's own folder lists only that plugin.
    fn groups_for(&self, file: &Path) -> Vec<Group<'_>> {
        let roots = self.rows.iter().flat_map(|(_, plugins)| plugins).map(|plugin| &*plugin.root);
        let own_plugin = roots.filter(|&root| root != self.root && file.starts_with(root)).max();
        let mut groups: BTreeMap<(bool, Option<&str>), Vec<&Row<'_>>> = BTreeMap::new();
        for (row, plugins) in &self.rows {
            let wanted = plugins.iter().filter(|plugin| own_plugin.is_none_or(|own| *plugin.root == *own));
            let names = wanted.map(|plugin| Some(&*plugin.name));
            for name in names.chain((plugins.is_empty() && own_plugin.is_none()).then_some(None)) {
                let rows = groups.entry((name.is_none(), name)).or_default();
                // A plugin's variant for another agent has the same skills again.
                if rows.last().is_none_or(|last| last.name != row.name || name.is_none()) {
                    rows.push(row);
                }
            }
        }
        groups.into_iter().map(|((_, plugin), rows)| Group { plugin, rows }).collect()
    }
}

/// The published skills or, where no manifest or `skills/` says which those are, the ones that an installer finds.
fn listed_skills(routes: &Routes, root: &Path, installs: &[Resolved<'_>]) -> BTreeSet<SkillId> {
    let is_here = |&id: &SkillId| routes.skills[id].location.file.starts_with(root) && routes.skills[id].is_checked;
    let published: BTreeSet<_> =
        (0..routes.skills.len()).filter(|&id| routes.is_published(id)).filter(is_here).collect();
    if !published.is_empty() {
        return published;
    }
    let found = installs.iter().flat_map(|route| route.deliveries).filter(|(_, delivery)| delivery.is_meant);
    let is_sample = |&id: &SkillId| routes.skills[id].location.folder().strip_prefix(root).is_ok_and(is_fixture);
    found.map(|(&id, _)| id).filter(is_here).filter(|id| !is_sample(id)).collect()
}

fn compare(text: &str, enclosure: &Enclosure, wanted: &str) -> Option<StaleCatalogue> {
    let (old, new) = (table::significant_lines(&text[enclosure.inside]), table::significant_lines(wanted));
    if old == new {
        return None;
    }
    let (only_old, only_new) = (table::names_only_in(&old, &new), table::names_only_in(&new, &old));
    Some(StaleCatalogue {
        opening: enclosure.opening,
        lacking: only_new.difference(&only_old).cloned().collect(),
        surplus: only_old.difference(&only_new).cloned().collect(),
        outdated: only_old.intersection(&only_new).cloned().collect(),
        lines: [old, new].concat(),
        rewrite: Edit::replace(enclosure.inside, wanted.replace('\n', newline(text))),
    })
}
