//! Resolves both sides, and gathers their differences.

use std::collections::BTreeSet;
use std::path::Path;

use rayon::prelude::*;

use super::pairs::{self, Item, Pair, Side};
use super::{exceptions, facts, plugins, powers, routes};
use crate::installers::with_routes;
use crate::report::{Change, ChangeKind, Comparison, RouteTotals, Totals};
use crate::repository::{Failure, Location};
use crate::routes::Matrix;
use crate::targets::Targets;
use crate::text::words::code;
use crate::workspace::analysis::{Analysis, Scope};
use crate::workspace::changes::Changes;
use crate::workspace::narrowing::only_edits_pages;
use crate::workspace::options::Error;
use crate::workspace::settings::Workspace;

impl Workspace {
    /// For what lies below `within`, from where `reference` and `HEAD` part. The workspace should be a whole repository.
    pub(crate) fn compare(
        &mut self,
        reference: &str,
        known: Option<Changes>,
        within: &Path,
        notices: &mut Vec<String>,
    ) -> Result<(Comparison, Vec<Failure>), Error> {
        let changes = known.map_or_else(|| self.changes_since(reference, notices), Ok)?;
        if changes.is_empty() {
            return Ok(Default::default());
        }
        let targets =
            Some(self.config.targets).filter(|&named| !with_routes(named).is_empty()).unwrap_or(Targets::agents());
        self.config.choose_targets(targets, Targets::NONE);
        let (head, base) = rayon::join(
            || self.resolve_routes(self.files.clone()),
            || changes.base_files().map(|files| self.walk(files)),
        );
        let is_outdated = |location: &Location| changes.may_affect(location);
        let earlier = only_edits_pages(&changes, &head.repository.locations).then_some((&head, &is_outdated as _));
        let base = self.analyse(base?, &Scope { earlier, ..Scope::statuses() });
        let side = |analysis: Analysis| Side { matrix: analysis.matrix(&self.root, within, targets), analysis };
        let (base, head) = rayon::join(|| side(base), || side(head));

        let pairs = pairs::of(&base, &head, within);
        let mut found: Vec<_> = pairs.par_iter().flat_map_iter(|pair| describe(pair, &changes)).collect();
        found.extend(
            plugins::gained(&base.analysis, &head.analysis, &changes)
                .into_iter()
                .filter(|change| change.file.starts_with(within)),
        );
        found.extend(exceptions::added(
            self,
            base.analysis.tree(),
            head.analysis.tree(),
            changes.files().filter(|file| file.starts_with(within)),
        ));
        found.sort_by(|a, b| (a.file.as_os_str(), a.kind).cmp(&(b.file.as_os_str(), b.kind)));
        let units = base.analysis.units.iter().chain(&head.analysis.units);
        let mut failures: Vec<_> =
            units.flat_map(|unit| &unit.failures).chain(&head.analysis.repository.failures).cloned().collect();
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
            if old.location.file != new.location.file
                || changes.may_affect(new.location)
                || !new.tree.links_below(new.location.folder()).is_empty()
            {
                found.extend(facts::differences(old, new));
                found.extend(powers::gained(Some(old), new));
            }
            found
        }
    }
}

fn totals(base: &Matrix, head: &Matrix) -> Vec<RouteTotals> {
    let of = |matrix: &Matrix, route: &str| {
        let mut open = matrix.columns.iter().filter(|column| column.exists);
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
