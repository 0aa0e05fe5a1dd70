//! What users will notice, for `skillcomb changes` and the step summary. If that is nothing, text and Markdown are empty.

use std::fmt::Write;
use std::io;
use std::path::Path;

use foldhash::HashMap;
use serde_json::json;

use super::{escape, markup};
use crate::report::{Change, ChangeKind, Comparison, RouteTotals};
use crate::text::paths::relative;
use crate::text::words::{count, list};

const VERSION: u32 = 1;
const MAX_PLACES: usize = 10;
/// Room for a note on what does not fit.
const NOTE_BYTES: usize = 120;

pub(crate) fn write_json(comparison: &Comparison, cwd: &Path, out: &mut dyn io::Write) -> io::Result<()> {
    let item = |change: &Change| json!({"path": relative(&change.file, cwd), "kind": change.kind, "routes": change.routes, "detail": change.detail});
    let changes: Vec<_> = comparison.changes.iter().map(item).collect();
    escape::json(&json!({"version": VERSION, "changes": changes, "totals": comparison.totals}), out)
}

pub(crate) fn text(comparison: &Comparison, cwd: &Path) -> String {
    let (mut text, mut kind) = (String::new(), None);
    for group in groups(comparison) {
        if kind.replace(group[0].kind) != Some(group[0].kind) {
            _ = writeln!(text, "{}{}", if text.is_empty() { "" } else { "\n" }, heading(group[0].kind));
        }
        let detail = escape::inline(&with_routes(group[0], comparison));
        if let [change] = group[..] {
            _ = writeln!(text, "  {}: {detail}", escape::path(&change.file, cwd));
            continue;
        }
        _ = writeln!(text, "  {}: {detail}", count(group.len(), "file"));
        for place in places(&group, |file| escape::path(file, cwd)) {
            _ = writeln!(text, "    {place}");
        }
    }
    if !comparison.totals.is_empty() {
        _ = writeln!(text, "{}Totals", if text.is_empty() { "" } else { "\n" });
    }
    for line in totals(comparison) {
        _ = writeln!(text, "  {line}");
    }
    text
}

pub(crate) fn markdown(comparison: &Comparison, root: &Path, max_bytes: usize) -> String {
    if comparison.changes.is_empty() && comparison.totals.is_empty() {
        return String::new();
    }
    let path = |file: &Path| markup::code(&relative(file, root));
    let end: String = totals(comparison).iter().map(|line| format!("- **Totals** {line}\n")).collect();
    let mut text = "### What users will notice\n\n".to_owned();
    let groups = groups(comparison);
    for (index, group) in groups.iter().enumerate() {
        let (title, detail) = (heading(group[0].kind), markup::prose(&with_routes(group[0], comparison)));
        let item = match group[..] {
            [change] => format!("- **{title}** {}: {detail}\n", path(&change.file)),
            _ => format!(
                "- **{title}** {}: {detail}\n  - {}\n",
                count(group.len(), "file"),
                places(group, path).join("\n  - ")
            ),
        };
        if text.len() + item.len() + end.len() + NOTE_BYTES > max_bytes {
            let left: usize = groups[index..].iter().map(Vec::len).sum();
            _ = writeln!(text, "- {left} more do not fit here. `skillcomb changes` lists them all.");
            break;
        }
        text += &item;
    }
    text + &end
}

fn heading(kind: ChangeKind) -> &'static str {
    match kind {
        ChangeKind::Removed => "Removed",
        ChangeKind::Status => "Delivery",
        ChangeKind::Renamed => "Renamed",
        ChangeKind::Powers => "New permissions",
        ChangeKind::Invocation => "Invocation",
        ChangeKind::Added => "Added",
        ChangeKind::Description => "Description",
    }
}

/// One edit of a manifest does the same to many skills.
fn groups(comparison: &Comparison) -> Vec<Vec<&Change>> {
    let (mut groups, mut known) = (Vec::<Vec<&Change>>::new(), HashMap::default());
    for change in &comparison.changes {
        let index = *known.entry((change.kind as u8, &change.detail, &change.routes)).or_insert(groups.len());
        if index == groups.len() {
            groups.push(Vec::new());
        }
        groups[index].push(change);
    }
    groups.sort_by_key(|group| group[0].kind);
    groups
}

fn places(group: &[&Change], show: impl Fn(&Path) -> String) -> Vec<String> {
    let mut places: Vec<_> = group.iter().take(MAX_PLACES).map(|change| show(&change.file)).collect();
    if group.len() > MAX_PLACES {
        places.push(format!("and {} more", group.len() - MAX_PLACES));
    }
    places
}

/// Names the routes where that tells two changes of one file apart, or where only some agents honour a key.
fn with_routes(change: &Change, comparison: &Comparison) -> String {
    let first = comparison.changes.partition_point(|other| other.file.as_os_str() < change.file.as_os_str());
    let of_file = comparison.changes[first..].iter().take_while(|other| other.file == change.file);
    let varies = of_file.filter(|other| other.kind == change.kind).any(|other| other.routes != change.routes);
    if change.routes.iter().all(|route| change.detail.contains(route))
        || !(varies || change.kind == ChangeKind::Invocation)
    {
        return change.detail.clone();
    }
    format!("{} ({})", change.detail, change.routes.join(", "))
}

/// One line for the routes that have the same numbers.
fn totals(comparison: &Comparison) -> Vec<String> {
    let mut groups: Vec<(&RouteTotals, Vec<&str>)> = Vec::new();
    for totals in &comparison.totals {
        match groups.iter_mut().find(|(known, _)| (known.before, known.after) == (totals.before, totals.after)) {
            Some((_, routes)) => routes.push(&totals.route),
            None => groups.push((totals, vec![&totals.route])),
        }
    }
    let step = |before: usize, after: usize| {
        if before == after { String::new() } else { format!(" ({:+})", after as isize - before as isize) }
    };
    let line = |(RouteTotals { before, after, .. }, routes): &(&RouteTotals, Vec<&str>)| {
        format!(
            "{}: {}{}, about {}{} of context",
            list(routes, "and"),
            count(after.skills, "skill"),
            step(before.skills, after.skills),
            count(after.listing_tokens, "token"),
            step(before.listing_tokens, after.listing_tokens),
        )
    };
    groups.iter().map(line).collect()
}
