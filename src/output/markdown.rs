//! The Markdown report, which is also the step summary: the verdict, the routes, what changes, and the findings by cause.

use std::fmt::Write;

use super::escape::{self, inline};
use super::folding::fold;
use super::markup::{code, prose};
use super::{changes, sarif, summary};
use crate::report::{Finding, Report};
use crate::routes::Tally;
use crate::rules::Severity;
use crate::text::paths::relative;

/// Room for a note on what does not fit.
const NOTE_BYTES: usize = 120;
/// A longer list of places is folded away.
const MAX_OPEN_PLACES: usize = 5;
const MAX_OPEN_CHANGES: usize = 20;

#[derive(Default)]
pub(crate) struct Page {
    /// Such as "check passed", for the title.
    pub verdict: Option<&'static str>,
    pub max_bytes: Option<usize>,
    /// The address under which the repository's files can be seen.
    pub files_url: Option<String>,
    /// The command that repeats the run, if it takes more than the bare name.
    pub command: Option<String>,
}

/// One item of a list: a finding, a group of findings, or a failure.
struct Item<'a> {
    section: &'static str,
    head: String,
    /// Empty unless it is a group.
    places: &'a [&'a Finding],
}

pub(crate) fn render(report: &Report, page: &Page) -> String {
    let mut text = match page.verdict {
        Some(verdict) => format!("## skillcomb: {verdict}\n\n"),
        None => "## skillcomb\n\n".to_owned(),
    };
    _ = writeln!(text, "{}\n", summary::lines_of_a_page(report).join(" "));
    if report.fixable(true) + report.fixable(false) > 0 {
        let guesses = if report.fixable(true) == 0 { " --unsafe-fixes" } else { "" };
        let command = inline(page.command.as_deref().unwrap_or("skillcomb"));
        _ = writeln!(text, "To apply the fixes, run:\n\n    {command} --fix{guesses}\n");
    }
    write_routes(&report.routes, &mut text);
    // The findings keep most of the room.
    let changes = changes::markdown(&report.changes, &report.root, page.max_bytes.map_or(usize::MAX, |max| max / 4));
    write_changes(&changes, &mut text);
    write_findings(report, page, &mut text);
    text
}

/// Folds the end of a long list, so that the errors below stay in sight.
fn write_changes(list: &str, text: &mut String) {
    match list.match_indices("\n- ").nth(MAX_OPEN_CHANGES) {
        None if list.is_empty() => {}
        None => _ = writeln!(text, "{list}"),
        Some((at, _)) => {
            let (open, folded) = list.split_at(at);
            _ = writeln!(text, "{open}\n\n<details><summary>More changes</summary>\n{folded}\n</details>\n");
        }
    }
}

fn write_routes(routes: &[Tally], text: &mut String) {
    if routes.is_empty() {
        return;
    }
    *text += "### Who gets the skills\n\n| Route | Delivered as written | The rest |\n|---|--:|---|\n";
    for tally in routes {
        let Tally { route, is_offered, loads, misread, skipped, shadowed, unreached } = tally;
        let rest = [(misread, "misread"), (skipped, "skipped"), (shadowed, "shadowed"), (unreached, "unreached")];
        let rest: Vec<_> = rest
            .iter()
            .filter(|(number, _)| **number > 0)
            .map(|(number, word)| format!("**{number} {word}**"))
            .collect();
        let standing = if *is_offered { "" } else { " (borrowed)" };
        _ = writeln!(text, "| `{route}`{standing} | {loads} of {} | {} |", tally.total(), rest.join(", "));
    }
    text.push('\n');
}

/// Where room is short, every cause is named before any gets its list of places.
fn write_findings(report: &Report, page: &Page, text: &mut String) {
    let groups = fold(&report.by_importance());
    let failures = report.failures.iter().map(|failure| Item {
        section: "Failed",
        head: format!("{}: {}", code(&escape::path(&failure.path, &report.root)), prose(&failure.why)),
        places: &[],
    });
    let items: Vec<_> = failures.chain(groups.iter().map(|group| item(report, page, group))).collect();
    let least_bytes = |item: &Item<'_>| item.head.len() + if item.places.is_empty() { 4 } else { 2 * NOTE_BYTES };
    let max_bytes = page.max_bytes.unwrap_or(usize::MAX).saturating_sub(2 * NOTE_BYTES);
    let mut reserved: usize = items.iter().map(least_bytes).sum();
    let mut section = "";
    for (index, item) in items.iter().enumerate() {
        if text.len() + least_bytes(item) > max_bytes {
            let left: usize = items[index..].iter().map(|item| item.places.len().max(1)).sum();
            _ = writeln!(text, "\n{left} more do not fit in this summary. The log has them all.");
            break;
        }
        if item.section != section {
            section = item.section;
            _ = writeln!(text, "{}### {section}\n", if index == 0 { "" } else { "\n" });
        }
        let room = max_bytes.saturating_sub(text.len() + reserved);
        reserved -= least_bytes(item);
        _ = writeln!(text, "- {}", item.head);
        write_places(report, page, item.places, room, text);
    }
}

fn item<'a>(report: &Report, page: &Page, group: &'a [&'a Finding]) -> Item<'a> {
    let first = group[0];
    let section = if first.severity == Severity::Error { "Errors" } else { "Warnings" };
    if group.len() == 1 {
        let head = format!("{} **{}**: {}", place(report, page, first), first.rule.id, prose(&first.advice()));
        return Item { section, head, places: &[] };
    }
    let shared = match Shared::by(group) {
        Shared::Advice => &first.advice(),
        Shared::Message => &first.message,
        Shared::Rule => first.rule.summary,
    };
    Item { section, head: format!("**{}** ({}): {}", first.rule.id, group.len(), prose(shared)), places: group }
}

/// What the findings of a group have in common, and so is said once.
enum Shared {
    Advice,
    Message,
    Rule,
}

impl Shared {
    fn by(group: &[&Finding]) -> Self {
        if group.iter().any(|finding| finding.message != group[0].message) {
            Self::Rule
        } else if group.iter().any(|finding| finding.help != group[0].help) {
            Self::Message
        } else {
            Self::Advice
        }
    }
}

fn write_places(report: &Report, page: &Page, group: &[&Finding], mut room: usize, text: &mut String) {
    let is_folded = group.len() > MAX_OPEN_PLACES;
    if is_folded {
        _ = writeln!(text, "  <details><summary>{} places</summary>\n", group.len());
    }
    let shared = Shared::by(group);
    for (index, finding) in group.iter().enumerate() {
        let own = match shared {
            Shared::Advice => String::new(),
            Shared::Message => format!(" {}", prose(&finding.help)),
            Shared::Rule => format!(" {}", prose(&finding.advice())),
        };
        let line = format!("  - {}{own}\n", place(report, page, finding));
        let Some(left) = room.checked_sub(line.len()) else {
            _ = writeln!(text, "  - {} more do not fit in this summary. The log has them all.", group.len() - index);
            break;
        };
        room = left;
        *text += &line;
    }
    if is_folded {
        *text += "\n  </details>\n";
    }
}

fn place(report: &Report, page: &Page, finding: &Finding) -> String {
    let line = finding.region.start.line;
    let place = code(&format!("{}:{line}", relative(&finding.file, &report.root)));
    match &page.files_url {
        Some(url) => format!("[{place}]({url}/{}?plain=1#L{line})", sarif::uri(&finding.file, &report.root)),
        None => place,
    }
}
