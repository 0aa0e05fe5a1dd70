//! Compares what each route delivers at a base and now. It describes, and does not judge.
//!
//! Both snapshots are surveyed whole, since one line of a manifest can change the status of every skill. Only the
//! skills with a changed file are then read again, for their `facts`.

mod facts;
mod pairs;
mod powers;
mod routes;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::changes::Changes;
use super::{Analysis, Error, Workspace};
use crate::discover::Failure;
use crate::fs::FileSystem;
use crate::report::{Change, ChangeKind, Comparison, RouteTotals, Totals};
use crate::routes::{Matrix, Standing};
use crate::targets::Targets;
use crate::text::words::code;
use pairs::{Item, Pair};

/// One of the two snapshots.
struct Side {
    analysis: Analysis,
    matrix: Matrix,
}

impl Workspace {
    /// For what lies below `within`, from where `reference` and `HEAD` part. The workspace should be a whole repository.
    pub(crate) fn compare(
        &mut self,
        reference: &str,
        within: &Path,
        notices: &mut Vec<String>,
    ) -> Result<(Comparison, Vec<Failure>), Error> {
        let changes = self.changes_since(reference, notices)?;
        if changes.is_empty() {
            return Ok(Default::default());
        }
        let has_routes = |targets: &Targets| targets.iter().any(|target| target.discovery.has_routes());
        let named = [self.options.targets, self.config.targets].into_iter().find(has_routes);
        self.options.targets = named.unwrap_or(Targets::agents());
        let side = |files: Arc<dyn FileSystem>| {
            let analysis = self.survey(files);
            Side { matrix: analysis.matrix(&self.root, within), analysis }
        };
        let (base, head) = rayon::join(|| changes.base_files().map(side), || side(self.files.clone()));
        let base = base?;

        let pairs = pairs::of(&base, &head, within);
        let mut found: Vec<_> = pairs.par_iter().flat_map_iter(|pair| describe(pair, &changes)).collect();
        found.extend(powers::of_plugins(&base.analysis.tree, &head.analysis.tree, changes.files(), within));
        found.sort_by(|a, b| (a.file.as_os_str(), a.kind).cmp(&(b.file.as_os_str(), b.kind)));
        let units = base.analysis.units.iter().chain(&head.analysis.units);
        let mut failures: Vec<_> =
            units.flat_map(|unit| &unit.failures).chain(&head.analysis.failures).cloned().collect();
        failures.sort();
        failures.dedup();
        Ok((Comparison { changes: found, totals: totals(&base.matrix, &head.matrix) }, failures))
    }
}

fn describe(pair: &Pair<'_>, changes: &Changes) -> Vec<Change> {
    let whole = |item: &Item<'_>, kind, what: &str| {
        let detail = format!("{what} {} {}", item.noun(), code(&item.name));
        item.change(kind, item.delivering_routes(), detail)
    };
    match pair {
        Pair::Removed(old) => vec![whole(old, ChangeKind::Removed, "removes the")],
        Pair::Added(new) => {
            let mut added = whole(new, ChangeKind::Added, "adds the");
            let mut found = routes::missing(new);
            if added.routes.is_empty() && !found.is_empty() {
                added.detail += ", which no route delivers";
            }
            found.push(added);
            found.extend(powers::gained(None, new));
            found
        }
        Pair::Kept(old, new) => {
            let mut found = routes::differences(old, new);
            if old.location.file != new.location.file || changes.may_affect(new.location) {
                found.extend(facts::differences(old, new));
                found.extend(powers::gained(Some(old), new));
            }
            found
        }
    }
}

fn totals(base: &Matrix, head: &Matrix) -> Vec<RouteTotals> {
    let of = |matrix: &Matrix, route: &str| {
        let mut open = matrix.columns.iter().filter(|column| column.standing != Standing::Absent);
        open.find(|column| column.tally.route == route).map_or(Totals::default(), |column| Totals {
            skills: column.tally.loads + column.tally.misread,
            listing_tokens: column.listing_tokens,
        })
    };
    let mut seen = BTreeSet::new();
    let routes =
        head.columns.iter().chain(&base.columns).map(|column| &column.tally.route).filter(|&route| seen.insert(route));
    let all = routes.map(|route| RouteTotals { route: route.clone(), before: of(base, route), after: of(head, route) });
    all.filter(|totals| totals.before != totals.after).collect()
}
