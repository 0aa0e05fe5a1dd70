//! Changes in which routes deliver a skill, and under what name.

use super::pairs::Item;
use crate::report::{Change, ChangeKind};
use crate::routes::{Cell, Status};
use crate::text::words::{code, list};

/// Routes to which the same happens are one change.
#[derive(Default)]
struct Groups(Vec<(Effect, Vec<String>)>);

#[derive(PartialEq)]
enum Effect {
    Lost {
        reason: Option<String>,
    },
    NeverArrives {
        reason: String,
    },
    Gained,
    Misread {
        reason: String,
    },
    Fixed,
    Renamed {
        from: String,
        to: String,
    },
    /// The `PLUGIN` of `PLUGIN:SKILL`.
    Reprefixed {
        from: Option<String>,
        to: Option<String>,
    },
}

impl Groups {
    fn add(&mut self, effect: Effect, route: &str) {
        match self.0.iter_mut().find(|(known, _)| *known == effect) {
            Some((_, routes)) => routes.push(route.to_owned()),
            None => self.0.push((effect, vec![route.to_owned()])),
        }
    }

    fn into_changes(self, item: &Item<'_>) -> Vec<Change> {
        self.0.into_iter().map(|(effect, routes)| effect.into_change(item, routes)).collect()
    }
}

impl Effect {
    fn of_typed_names(from: &str, to: &str) -> Self {
        let split = |typed: &str| match typed.split_once(':') {
            Some((prefix, name)) => (Some(prefix.to_owned()), name.to_owned()),
            None => (None, typed.to_owned()),
        };
        match (split(from), split(to)) {
            ((from, old_name), (to, new_name)) if old_name == new_name => Self::Reprefixed { from, to },
            _ => Self::Renamed { from: from.to_owned(), to: to.to_owned() },
        }
    }

    fn into_change(self, item: &Item<'_>, routes: Vec<String>) -> Change {
        let (who, s) = (list(&routes, "and"), if routes.len() == 1 { "s" } else { "" });
        let detail = match self {
            Self::Renamed { from, to } => {
                return item.change(ChangeKind::Renamed, routes, format!("{} is now {}", code(&from), code(&to)));
            }
            Self::Reprefixed { from, to } => {
                let typed = |prefix: Option<String>| code(&prefix.map_or("NAME".into(), |prefix| prefix + ":NAME"));
                let detail = format!("on {who}, {} is now {}", typed(from), typed(to));
                return item.change(ChangeKind::Renamed, routes, detail);
            }
            Self::Lost { reason: None } => format!("{who} no longer get{s} it"),
            Self::Lost { reason: Some(reason) } => format!("{who} no longer get{s} it: {reason}"),
            Self::NeverArrives { reason } => format!("{who} will not get it: {reason}"),
            Self::Gained => format!("{who} now get{s} it"),
            Self::Misread { reason } => format!("{who} now misread{s} it: {reason}"),
            Self::Fixed => format!("{who} now read{s} it as written"),
        };
        item.change(ChangeKind::Status, routes, detail)
    }
}

pub(super) fn differences(old: &Item<'_>, new: &Item<'_>) -> Vec<Change> {
    let mut groups = Groups::default();
    let is_renamed = old.name != new.name;
    let routes =
        new.cells.iter().chain(old.cells.iter().filter(|(column, _)| status(new, &column.tally.route).is_none()));
    for route in routes.map(|(column, _)| column.tally.route.as_str()) {
        let (before, after) = (status(old, route), status(new, route));
        let names = (before.and_then(|cell| cell.name.as_deref()), after.and_then(|cell| cell.name.as_deref()));
        match (names, before, after) {
            ((None, None), ..) => {}
            ((Some(_), None), ..) => {
                groups.add(Effect::Lost { reason: after.and_then(|cell| cell.reason.clone()) }, route)
            }
            ((None, Some(_)), ..) => groups.add(Effect::Gained, route),
            (
                _,
                Some(Cell { status: Status::Loads, .. }),
                Some(Cell { status: Status::Misread, reason: Some(reason), .. }),
            ) => {
                groups.add(Effect::Misread { reason: reason.clone() }, route);
            }
            (_, Some(Cell { status: Status::Misread, .. }), Some(Cell { status: Status::Loads, .. })) => {
                groups.add(Effect::Fixed, route)
            }
            // A move to another plugin changes what the user types.
            ((Some(from), Some(to)), ..) if from != to && !is_renamed => {
                groups.add(Effect::of_typed_names(from, to), route);
            }
            _ => {}
        }
    }
    if is_renamed {
        groups.0.push((Effect::Renamed { from: old.name.clone(), to: new.name.clone() }, new.delivering_routes()));
    }
    groups.into_changes(new)
}

/// The routes that a new skill is meant for, and does not reach as written.
pub(super) fn missing(new: &Item<'_>) -> Vec<Change> {
    let mut groups = Groups::default();
    for (column, cell) in new.cells.iter().filter(|(_, cell)| cell.is_meant) {
        let Some(reason) = cell.reason.clone() else { continue };
        let effect =
            if cell.status.is_delivered() { Effect::Misread { reason } } else { Effect::NeverArrives { reason } };
        groups.add(effect, &column.tally.route);
    }
    groups.into_changes(new)
}

fn status<'a>(item: &Item<'a>, route: &str) -> Option<&'a Cell> {
    item.cells.iter().find(|(column, _)| column.tally.route == route).map(|&(_, cell)| cell)
}
