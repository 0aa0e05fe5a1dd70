//! Every skill's status on every route into one repository, in words.

use std::path::Path;
use std::sync::Arc;

use super::status::{Resolved, Routes, Skill, SkillId, Status};
use super::summary::SkillSummary;
use super::totals::Tally;
use crate::installers::{EntryPoint, RouteKind};
use crate::repository::Tree;
use crate::targets::{Target, Targets};
use crate::text::paths::relative;
use crate::text::words::code;

pub(crate) struct Matrix {
    pub columns: Vec<Column>,
    /// Sorted by path.
    pub rows: Vec<Row>,
    /// For each target that shows the model only the start of a description: how many characters, and how many skills that cuts.
    pub cuts: Vec<(Target, usize, usize)>,
    /// The targets that get no skill, and to which `skillcomb enable` would bring some.
    pub curable: Targets,
}

pub(crate) struct Column {
    pub target: Target,
    pub kind: RouteKind,
    /// Whether the repository has anything that the route reads.
    pub exists: bool,
    /// Whether the user has to clone the repository and point the agent at it.
    pub needs_clone: bool,
    /// Of the skills that the route delivers, or was meant to.
    pub tally: Tally,
    /// What the model is shown at the start of a session, with everything installed.
    pub listing_tokens: usize,
}

pub(crate) struct Row {
    pub file: Arc<Path>,
    pub name: String,
    pub is_published: bool,
    /// Whether a route into a package or plugin inside the repository leads to it.
    pub is_in_package: bool,
    /// Why no route delivers it or is meant to, if none is.
    pub unrouted_because: Option<String>,
    pub listing_tokens: usize,
    pub body_tokens: usize,
    /// One for each column.
    pub cells: Vec<Cell>,
}

pub(crate) struct Cell {
    pub status: Status,
    /// What the user types, if the skill is delivered.
    pub name: Option<String>,
    /// Why it does not load as written.
    pub reason: Option<String>,
    /// Whether a user of the route should get the skill.
    pub is_meant: bool,
}

impl Routes {
    /// The routes of `targets` into `root`, for the `wanted` skills.
    pub(crate) fn matrix(&self, tree: &Tree, root: &Path, targets: Targets, wanted: impl Fn(&Skill) -> bool) -> Matrix {
        let ids: Vec<_> = (0..self.skills.len()).filter(|&id| wanted(&self.skills[id])).collect();
        let routes: Vec<_> = self
            .all()
            .filter(|route| route.root.is_main && *route.root.folder == *root && targets.contains(route.target))
            .collect();
        let rows: Vec<_> = ids.iter().map(|&id| self.row(tree, &routes, id)).collect();

        let column = |(index, route): (usize, &Resolved<'_>)| {
            let mut tally = Tally { route: route.id(), is_offered: route.is_offered(), ..Tally::default() };
            let mut listed = 0;
            for (&id, cell) in ids.iter().zip(rows.iter().map(|row| &row.cells[index])) {
                if cell.status.is_delivered() {
                    listed += self.skills[id].listed_in(route.target);
                }
                if cell.is_meant || cell.status.is_delivered() {
                    tally.add(cell.status);
                }
            }
            let needs_clone = matches!(route.entry_point, EntryPoint::Clone);
            Column {
                target: route.target,
                kind: route.kind,
                exists: route.exists(),
                needs_clone,
                tally,
                listing_tokens: SkillSummary::tokens(listed),
            }
        };
        let cut = |target: Target| {
            let shown = target.discovery.shown_description?;
            let cut = ids.iter().filter(|&&id| self.skills[id].description_length > shown).count();
            (cut > 0).then_some((target, shown, cut))
        };
        let curable =
            self.reaches().into_iter().filter(|reach| reach.gets == 0 && reach.can_get_more).map(|reach| reach.target);
        Matrix {
            curable: curable.filter(|&target| targets.contains(target)).collect(),
            columns: routes.iter().enumerate().map(column).collect(),
            cuts: targets.iter().filter_map(cut).collect(),
            rows,
        }
    }

    fn row(&self, tree: &Tree, routes: &[Resolved<'_>], id: SkillId) -> Row {
        let skill = &self.skills[id];
        let cell = |route: &Resolved<'_>| Cell {
            status: route.status(id),
            name: route.typed_name(id),
            reason: route.reason(tree, id),
            is_meant: route.exists() && route.is_meant_for(id),
        };
        let cells: Vec<_> = routes.iter().map(cell).collect();
        let is_unrouted = cells.iter().all(|cell| !cell.is_meant && !cell.status.is_delivered());
        Row {
            file: skill.location.file.clone(),
            name: skill.name.clone(),
            is_published: self.is_published(id),
            is_in_package: is_unrouted && self.package_of(id).is_some(),
            unrouted_because: is_unrouted.then(|| self.why_unrouted(tree, routes, id)),
            listing_tokens: skill.listing_tokens(),
            body_tokens: skill.body_tokens(),
            cells,
        }
    }

    fn package_of(&self, id: SkillId) -> Option<&Path> {
        let route = self.existing().find(|route| !route.root.is_main && route.deliveries.contains_key(&id))?;
        Some(&route.route().root.folder)
    }

    fn why_unrouted(&self, tree: &Tree, routes: &[Resolved<'_>], id: SkillId) -> String {
        let (skill, location) = (&self.skills[id], &self.skills[id].location);
        let folder = |path: &Path, up: usize| code(&relative(path.ancestors().nth(up).unwrap_or(path), &location.root));
        let delivered =
            || routes.iter().flat_map(|route| route.deliveries.iter()).filter(|(_, it)| it.status.is_delivered());
        let same_name = || delivered().map(|(&other, _)| &self.skills[other]).find(|other| other.name == skill.name);
        if !location.is_named_rightly() {
            "the file is not called `SKILL.md`".into()
        } else if skill.audience.is_fixture {
            "a fixture: it is among tests or examples, and nothing leads to it".into()
        } else if let Some(other) = same_name() {
            let what = if other.digest == skill.digest { "a copy of" } else { "a variant of" };
            format!("{what} the skill of that name in {}", folder(&other.location.file, 2))
        } else if let Some(reason) =
            routes.iter().filter(|route| route.deliveries.contains_key(&id)).find_map(|route| route.reason(tree, id))
        {
            reason
        } else if let Some(other) = self.package_of(id) {
            format!("it belongs to {}, which is opened or installed by itself", folder(other, 0))
        } else {
            format!("no manifest lists it, and none of these agents looks in {}", folder(&location.file, 2))
        }
    }

    /// The routes on which its place keeps a skill from loading, each with the reason.
    ///
    /// Those of the `asked` targets count even if the skill was not meant for them, unless the target has another route to it.
    pub(crate) fn misses(&self, tree: &Tree, id: SkillId, asked: Targets) -> Vec<(String, String)> {
        let location = &self.skills[id].location;
        let place = &location.places[0];
        let kind = if place.home.is_some() { RouteKind::Project } else { RouteKind::Install };
        let has_route = |target| self.all().any(|route| route.target == target && route.deliveries.contains_key(&id));
        let is_wanted = |route: &Resolved<'_>| {
            let is_asked = !location.is_named_rightly() && route.exists()
                || (place.home.is_some() || place.plugin.is_some()) && asked.contains(route.target);
            route.exists() && route.is_meant_for(id)
                || is_asked && route.root.is_main && route.kind == kind && !has_route(route.target)
        };
        let routes = self.all().filter(|route| {
            location.file.starts_with(&route.root.folder) && self.skills[id].audience.targets.contains(route.target)
        });
        let missing =
            routes.filter(|route| matches!(route.status(id), Status::Unreached | Status::Shadowed) && is_wanted(route));
        missing.filter_map(|route| Some((route.id(), route.reason(tree, id)?))).collect()
    }
}
