//! Which skill, subagent or command of the base is which one now.

use std::hash::Hash;
use std::path::Path;

use foldhash::HashMap;

use crate::report::{Change, ChangeKind};
use crate::repository::{Location, Tree};
use crate::routes::{Cell, Column, Matrix};
use crate::skill::{Bundle, Document, FileKind, Source, Subject};
use crate::targets::{Target, Targets};
use crate::text::words::one_line;
use crate::workspace::analysis::Analysis;

/// The base, or the files as they are now.
pub(super) struct Side {
    pub analysis: Analysis,
    pub matrix: Matrix,
}

/// A skill, subagent or command in one snapshot.
pub(super) struct Item<'a> {
    pub location: &'a Location,
    pub tree: &'a Tree,
    pub targets: Targets,
    pub kind: FileKind,
    pub name: String,
    /// False for a fixture, a template or a copy.
    pub is_for_users: bool,
    /// On each route that the repository has. Empty but for a skill.
    pub cells: Vec<(&'a Column, &'a Cell)>,
}

pub(super) enum Pair<'a> {
    Removed(Item<'a>),
    Added(Item<'a>),
    Kept(Item<'a>, Item<'a>),
}

impl Item<'_> {
    pub(super) fn noun(&self) -> &'static str {
        match self.kind {
            FileKind::Subagent => "subagent",
            FileKind::Command => "command",
            _ => "skill",
        }
    }

    pub(super) fn change(&self, kind: ChangeKind, routes: Vec<String>, detail: String) -> Change {
        Change { file: self.location.file.clone(), kind, routes, detail }
    }

    pub(super) fn delivering_routes(&self) -> Vec<String> {
        self.routes_of(|_| true)
    }

    /// Those of the `wanted` targets that deliver it.
    pub(super) fn routes_of(&self, wanted: impl Fn(Target) -> bool) -> Vec<String> {
        let delivering = self.cells.iter().filter(|(column, cell)| cell.status.is_delivered() && wanted(column.target));
        delivering.map(|(column, _)| column.tally.route.clone()).collect()
    }

    /// `None` if it cannot be read.
    pub(super) fn with_document<T>(&self, work: impl FnOnce(&Document<'_>) -> T) -> Option<T> {
        let source = Source::read(self.tree.files(), &self.location.file).ok()?;
        let bundle = Bundle::list(self.tree, self.location);
        let subject = Subject {
            kind: self.kind,
            bundle: Some(&bundle),
            ..Subject::skill(self.location, self.tree, self.targets)
        };
        let document = Document::new(&source, subject);
        document.is_readable().then(|| work(&document))
    }
}

/// The same path is the same skill. Of the rest, so is the same name, or else the same body or description.
pub(super) fn of<'a>(base: &'a Side, head: &'a Side, within: &Path) -> Vec<Pair<'a>> {
    let (mut old, mut new) = (items(base, within), items(head, within));
    let has_routes = old.iter().chain(&new).any(|item| item.kind == FileKind::Skill && item.is_for_users);
    let mut pairs = Vec::new();
    let text = |item: &Item<'_>, part: fn(&Document<'_>) -> Option<String>| {
        Some((item.noun(), item.with_document(part)?.filter(|text| !text.is_empty())?))
    };
    let body = |document: &Document<'_>| Some(one_line(document.body()));
    let description = |document: &Document<'_>| document.field_text("description").map(one_line);
    pair_by(&mut old, &mut new, &mut pairs, |item| Some(item.location.file.clone()));
    pair_by(&mut old, &mut new, &mut pairs, |item| Some((item.noun(), item.name.clone())));
    // A shared template gives many skills one body, so that alone proves less than a description.
    pair_by(&mut old, &mut new, &mut pairs, |item| text(item, description));
    pair_by(&mut old, &mut new, &mut pairs, |item| text(item, body).filter(|(_, body)| body.len() > 200));
    pairs.extend(old.into_iter().map(Pair::Removed).chain(new.into_iter().map(Pair::Added)));
    pairs.retain(|pair| match pair {
        _ if !has_routes => true,
        Pair::Removed(item) | Pair::Added(item) => item.is_for_users,
        Pair::Kept(old, new) => old.is_for_users || new.is_for_users,
    });
    pairs
}

/// Moves the items that have the same key from both lists into `pairs`.
fn pair_by<'a, K: Eq + Hash>(
    old: &mut Vec<Item<'a>>,
    new: &mut Vec<Item<'a>>,
    pairs: &mut Vec<Pair<'a>>,
    key: impl Fn(&Item<'a>) -> Option<K>,
) {
    if old.is_empty() || new.is_empty() {
        return;
    }
    let mut waiting: HashMap<K, Vec<Item<'a>>> = HashMap::default();
    for item in std::mem::take(old).into_iter().rev() {
        match key(&item) {
            Some(key) => waiting.entry(key).or_default().push(item),
            None => old.push(item),
        }
    }
    for item in std::mem::take(new) {
        match key(&item).and_then(|key| waiting.get_mut(&key)?.pop()) {
            Some(earlier) => pairs.push(Pair::Kept(earlier, item)),
            None => new.push(item),
        }
    }
    old.extend(waiting.into_values().flatten());
    old.sort_by(|a, b| a.location.file.cmp(&b.location.file));
}

fn items<'a>(side: &'a Side, within: &Path) -> Vec<Item<'a>> {
    let rows: HashMap<_, _> = side.matrix.rows.iter().map(|row| (row.file.as_os_str(), row)).collect();
    let mut items = Vec::new();
    for unit in side.analysis.units.iter().chain(&side.analysis.documents) {
        let (location, tree, targets) = (&unit.location, side.analysis.tree(), unit.audience.targets);
        if let Some(row) = rows.get(location.file.as_os_str()) {
            let cells = side.matrix.columns.iter().zip(&row.cells);
            let cells = cells.filter(|(column, _)| column.exists).collect();
            items.push(Item {
                location,
                tree,
                targets,
                kind: FileKind::Skill,
                name: row.name.clone(),
                is_for_users: row.unrouted_because.is_none() || row.is_in_package,
                cells,
            });
        } else if unit.is_definition() && location.file.starts_with(within) {
            let name = location.file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            items.push(Item { location, tree, targets, kind: unit.kind, name, is_for_users: true, cells: Vec::new() });
        }
    }
    items
}
