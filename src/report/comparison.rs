//! What users will notice between two states of a repository.

use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

#[derive(Default)]
pub(crate) struct Comparison {
    /// By path, then kind.
    pub changes: Vec<Change>,
    /// Of the routes whose totals differ.
    pub totals: Vec<RouteTotals>,
}

pub(crate) struct Change {
    /// As it is now or, if it is gone, as it was.
    pub file: Arc<Path>,
    pub kind: ChangeKind,
    /// Empty if it is not tied to some routes.
    pub routes: Vec<String>,
    pub detail: String,
}

/// In the order in which a reviewer should read them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ChangeKind {
    Removed,
    Status,
    Renamed,
    Powers,
    Invocation,
    Added,
    Description,
}

#[derive(Serialize)]
pub(crate) struct RouteTotals {
    pub route: String,
    pub before: Totals,
    pub after: Totals,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Totals {
    pub skills: usize,
    /// An estimate.
    pub listing_tokens: usize,
}
