//! Every skill's status on every route into one repository.

use std::path::Path;
use std::sync::Arc;

use super::{Routes, SkillSummary, Standing, Status, Tally};
use crate::targets::{Target, Targets};

pub(crate) struct Matrix {
    pub columns: Vec<Column>,
    /// Sorted by path.
    pub rows: Vec<Row>,
    /// For each target that shows the model only the start of a description: how many characters, and of how many skills that is not all.
    pub cuts: Vec<(Target, usize, usize)>,
}

pub(crate) struct Column {
    pub target: Target,
    pub standing: Standing,
    /// Of the skills that the route delivers, or was meant to.
    pub tally: Tally,
    /// What the model is shown at the start of a session, with everything installed.
    pub listing_tokens: usize,
}

pub(crate) struct Row {
    pub file: Arc<Path>,
    pub name: String,
    pub listing_tokens: usize,
    pub body_tokens: usize,
    /// One for each column.
    pub cells: Vec<Cell>,
}

pub(crate) struct Cell {
    pub status: Status,
    /// Whether a user of the route should get the skill.
    pub is_meant: bool,
}

impl Routes {
    /// The routes into `root`, for those of the resolved `skills` that are `wanted`.
    pub(crate) fn matrix(
        &self,
        root: &Path,
        skills: &[&SkillSummary],
        wanted: impl Fn(&SkillSummary) -> bool,
    ) -> Matrix {
        let ids: Vec<_> = (0..skills.len()).filter(|&id| wanted(skills[id])).collect();
        let row = |&id: &usize| Row {
            file: skills[id].location.file.clone(),
            name: skills[id].name.clone(),
            listing_tokens: skills[id].listing_tokens(),
            body_tokens: skills[id].body_tokens(),
            cells: Vec::new(),
        };
        let mut matrix = Matrix { columns: Vec::new(), rows: ids.iter().map(row).collect(), cuts: Vec::new() };
        for target in Targets::all().iter() {
            let Some(shown) = target.discovery.shown_description else { continue };
            let is_cut = |&&id: &&usize| skills[id].targets.contains(target) && skills[id].description_length > shown;
            match ids.iter().filter(is_cut).count() {
                0 => {}
                cut => matrix.cuts.push((target, shown, cut)),
            }
        }
        for route in self.main().filter(|route| *route.site == *root) {
            let mut tally =
                Tally { route: route.id(), is_offered: route.standing == Standing::Offered, ..Tally::default() };
            let mut listed = 0;
            for (&id, row) in ids.iter().zip(&mut matrix.rows) {
                let status = self.status(route, skills, id);
                let is_meant = route.standing != Standing::Absent && self.is_meant_for(route, skills, id);
                if status.name().is_some() {
                    listed += skills[id].listed_in(route.target);
                }
                if is_meant || status.name().is_some() {
                    tally.add(&status);
                }
                row.cells.push(Cell { status, is_meant });
            }
            let listing_tokens = SkillSummary::tokens(listed);
            matrix.columns.push(Column { target: route.target, standing: route.standing, tally, listing_tokens });
        }
        matrix
    }
}
