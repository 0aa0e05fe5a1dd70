//! `skillcomb matrix`: totals for each route, and then only the skills that differ, by cause.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use serde_json::{Value, json};

use super::escape::{self, inline};
use crate::explain::enable_command;
use crate::installers::RouteKind;
use crate::routes::{Cell, Column, Matrix, Row, SkillSummary};
use crate::targets::Targets;
use crate::text::paths::relative;
use crate::text::words::{code, count, list};

/// So that the whole fits on a screen. JSON has everything.
const MAX_GROUPS: usize = 10;
const MAX_NAMES: usize = 4;
const HEADINGS: [&str; 8] = ["route", "", "loads", "misread", "skipped", "shadowed", "unreached", "listing / budget"];

/// Skills that fare alike, for one reason, on some routes.
struct Group<'m> {
    status: &'static str,
    reason: &'m str,
    routes: Vec<&'m str>,
    rows: Vec<&'m Row>,
}

pub(crate) fn write_json(matrix: &Matrix, base: &Path, out: &mut dyn Write) -> io::Result<()> {
    let cell = |own: &Cell| {
        let mut cell = json!({"status": own.status.word()});
        for (key, text) in [("name", own.name.as_deref()), ("reason", own.reason.as_deref())] {
            if let Some(text) = text {
                cell[key] = text.into();
            }
        }
        cell
    };
    let skill = |row: &Row| {
        let cells = matrix.columns.iter().zip(&row.cells);
        let routes: serde_json::Map<_, _> =
            cells.map(|(column, own)| (column.tally.route.clone(), cell(own))).collect();
        json!({"path": relative(&row.file, base), "listing_tokens": row.listing_tokens, "body_tokens": row.body_tokens, "routes": routes})
    };
    let offered: Vec<_> =
        matrix.columns.iter().filter(|column| column.tally.is_offered).map(|column| &column.tally.route).collect();
    let skills: Vec<Value> = matrix.rows.iter().map(skill).collect();
    let mut document = json!({"version": 1, "offered": offered, "skills": skills});
    if let untested @ [_, ..] = &untested_routes(matrix)[..] {
        document["from_documentation"] = untested.into();
    }
    escape::json(&document, out)
}

pub(crate) fn text(matrix: &Matrix) -> String {
    let mut rows = vec![HEADINGS.map(str::to_owned)];
    rows.extend(totals(matrix));
    let widths: Vec<_> =
        (0..HEADINGS.len()).map(|at| rows.iter().map(|row| row[at].len()).max().unwrap_or(0)).collect();
    let mut lines = vec![headline(matrix), String::new()];
    for row in &rows {
        let padded = row.iter().zip(&widths).enumerate().map(|(at, (cell, &width))| match at {
            2..=6 => format!("{cell:>width$}"),
            _ => format!("{cell:width$}"),
        });
        lines.push(padded.collect::<Vec<_>>().join("  ").trim_end().to_owned());
    }
    lines.extend(empty_routes(matrix).into_iter().chain(cuts(matrix)).chain(untested_note(matrix)));
    let groups = groups(matrix);
    for group in groups.iter().take(MAX_GROUPS) {
        lines.extend([String::new(), group.heading(), format!("  {}", group.reason), format!("  {}", group.names())]);
    }
    lines.extend([String::new(), closing(matrix, &groups)]);
    lines.extend(cure(matrix));
    lines.iter().map(|line| escape::line(line) + "\n").collect()
}

pub(crate) fn markdown(matrix: &Matrix) -> String {
    let prose = |text: &str| super::markup::prose(&inline(text));
    let mut lines = vec![prose(&headline(matrix)), String::new(), format!("| {} |", HEADINGS.join(" | "))];
    lines.push("|---|---|--:|--:|--:|--:|--:|---|".into());
    lines.extend(totals(matrix).map(|row| format!("| `{}` | {} |", row[0], row[1..].join(" | "))));
    let notes = empty_routes(matrix).into_iter().chain(cuts(matrix)).chain(untested_note(matrix));
    lines.extend(notes.flat_map(|line| [String::new(), line]));
    lines.push(String::new());
    let groups = groups(matrix);
    for group in groups.iter().take(MAX_GROUPS) {
        lines.push(format!("- **{}**: {} ({})", group.heading(), prose(group.reason), prose(&group.names())));
    }
    lines.extend((!groups.is_empty()).then(String::new));
    lines.push(closing(matrix, &groups));
    lines.extend(cure(matrix));
    lines.join("\n") + "\n"
}

fn headline(matrix: &Matrix) -> String {
    let bodies = matrix.rows.iter().map(|row| (row.body_tokens, &row.name));
    let largest = bodies.max().map_or(String::new(), |(tokens, name)| {
        format!(" The largest, {}, adds {tokens} when it is used.", code(name))
    });
    format!("{}. Sizes are in tokens, estimated.{largest}", count(matrix.rows.len(), "skill"))
}

fn is_shown(column: &Column) -> bool {
    column.tally.total() > 0 || column.tally.is_offered
}

fn totals(matrix: &Matrix) -> impl Iterator<Item = [String; 8]> {
    matrix.columns.iter().filter(|column| is_shown(column)).map(|column| {
        let tally = &column.tally;
        let standing = match tally.is_offered {
            _ if column.needs_clone || !column.exists => "from a clone",
            true => "offered",
            false => "borrowed",
        };
        let number = |number: usize| if number == 0 { "-".to_owned() } else { number.to_string() };
        let [misread, skipped, shadowed, unreached] =
            [tally.misread, tally.skipped, tally.shadowed, tally.unreached].map(number);
        [
            tally.route.clone(),
            standing.into(),
            tally.loads.to_string(),
            misread,
            skipped,
            shadowed,
            unreached,
            listing(column),
        ]
    })
}

fn listing(column: &Column) -> String {
    let (discovery, tokens) = (&column.target.discovery, column.listing_tokens);
    let budget = discovery.listing_budget.map(SkillSummary::tokens);
    let note = if discovery.lists_descriptions { "" } else { " (names only)" };
    match budget {
        Some(budget) if tokens > budget => format!("{tokens} / {budget}, over{note}"),
        Some(budget) => format!("{tokens} / {budget}{note}"),
        None => format!("{tokens}{note}"),
    }
}

fn cuts(matrix: &Matrix) -> impl Iterator<Item = String> {
    matrix.cuts.iter().map(|&(target, shown, cut)| {
        format!(
            "{} shows the model {shown} characters of a description, which cuts {}.",
            target.id,
            count(cut, "skill")
        )
    })
}

fn untested_routes(matrix: &Matrix) -> Vec<&str> {
    let columns = matrix.columns.iter().filter(|column| Targets::untested().contains(column.target));
    columns.map(|column| column.tally.route.as_str()).collect()
}

fn untested_note(matrix: &Matrix) -> Option<String> {
    let routes = untested_routes(matrix);
    (!routes.is_empty()).then(|| format!("Modelled from documentation, and not tested: {}.", list(routes, "and")))
}

fn empty_routes(matrix: &Matrix) -> Option<String> {
    let empty: Vec<_> =
        matrix.columns.iter().filter(|column| !is_shown(column)).map(|column| &column.tally.route).collect();
    let projects = matrix.columns.iter().map(|column| &column.tally.route).filter(|route| route.ends_with("/project"));
    let mut names: Vec<&str> = empty.iter().map(|route| route.as_str()).collect();
    if projects.clone().count() > 1 && projects.clone().all(|route| empty.contains(&route)) {
        names.retain(|route| !route.ends_with("/project"));
        names.push("any project route");
    }
    (!names.is_empty()).then(|| format!("Nothing for {}.", list(names, "or")))
}

/// The largest first, and last the skills that are meant for no route.
fn groups(matrix: &Matrix) -> Vec<Group<'_>> {
    let mut routes_of: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for (at, column) in matrix.columns.iter().enumerate() {
        let mut rows_of: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (index, cell) in matrix.rows.iter().map(|row| &row.cells[at]).enumerate().filter(|(_, cell)| cell.is_meant)
        {
            if let Some(reason) = cell.reason.as_deref() {
                rows_of.entry((cell.status.word(), reason)).or_default().push(index);
            }
        }
        for (cause, rows) in rows_of {
            routes_of.entry((cause, rows)).or_default().push(&column.tally.route);
        }
    }
    let group = |(((status, reason), rows), routes): ((_, Vec<usize>), _)| Group {
        status,
        reason,
        routes,
        rows: rows.into_iter().map(|index| &matrix.rows[index]).collect(),
    };
    let mut groups: Vec<_> = routes_of.into_iter().map(group).collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.rows.len() * group.routes.len()));
    let mut unrouted: BTreeMap<&str, Vec<&Row>> = BTreeMap::new();
    for (row, reason) in matrix.rows.iter().filter_map(|row| Some((row, row.unrouted_because.as_deref()?))) {
        unrouted.entry(reason).or_default().push(row);
    }
    groups.extend(unrouted.into_iter().map(|(reason, rows)| Group {
        status: "on no route",
        reason,
        routes: Vec::new(),
        rows,
    }));
    groups
}

impl Group<'_> {
    fn heading(&self) -> String {
        let routes = if self.routes.is_empty() { String::new() } else { format!(" on {}", list(&self.routes, "and")) };
        format!("{} {}{routes}", count(self.rows.len(), "skill"), self.status)
    }

    fn names(&self) -> String {
        let mut names: Vec<_> = self.rows.iter().take(MAX_NAMES).map(|row| code(&row.name)).collect();
        names.extend((self.rows.len() > MAX_NAMES).then(|| format!("{} more", self.rows.len() - MAX_NAMES)));
        list(names, "and")
    }
}

fn closing(matrix: &Matrix, groups: &[Group<'_>]) -> String {
    let publishes = matrix.rows.iter().any(|row| row.is_published);
    let kind = if publishes { RouteKind::Install } else { RouteKind::Project };
    let gets_any = |target| {
        matrix
            .columns
            .iter()
            .any(|it| it.target == target && it.kind == kind && it.exists && it.tally.loads + it.tally.misread > 0)
    };
    let left_out: Targets =
        matrix.columns.iter().filter(|it| it.kind == kind && !gets_any(it.target)).map(|it| it.target).collect();
    if groups.len() > MAX_GROUPS {
        format!("{} left out. `--format json` has every skill.", count(groups.len() - MAX_GROUPS, "smaller group"))
    } else if groups.iter().any(|group| !group.routes.is_empty()) {
        "`skillcomb check` says what to change. `--format json` has every skill.".into()
    } else if matrix.columns.iter().all(|column| column.tally.total() == 0) {
        "No route delivers a skill.".into()
    } else if !left_out.is_empty() {
        format!(
            "{} none of these skills by {}.",
            left_out.doing("get"),
            if publishes { "an install" } else { "opening the project" }
        )
    } else if !groups.is_empty() {
        "The skills above are on no route. Each route delivers the others.".into()
    } else {
        "Each route delivers every skill that is meant for it.".into()
    }
}

fn cure(matrix: &Matrix) -> Option<String> {
    (!matrix.curable.is_empty()).then(|| format!("{} adds what is missing.", enable_command(matrix.curable)))
}
