//! The closing lines, which every format for people shares.

use std::cmp::Reverse;

use crate::report::Report;
use crate::rules::{self, Rule, Severity};
use crate::text::words::{count, list};

const MANY: usize = 30;

/// "2 errors, 1 warning".
fn tally(report: &Report) -> String {
    let counts = [Severity::Error, Severity::Warning].map(|severity| (report.count(severity), severity.word()));
    let parts: Vec<_> =
        counts.iter().filter(|(number, _)| *number > 0).map(|&(number, word)| count(number, word)).collect();
    let found = if parts.is_empty() { None } else { Some(parts.join(", ")) };
    match report.hidden_warnings {
        0 => found.unwrap_or("no findings".to_owned()),
        hidden => format!("{} ({} not shown)", found.as_deref().unwrap_or("no errors"), count(hidden, "warning")),
    }
}

pub(crate) fn lines(report: &Report) -> Vec<String> {
    outcome(report).into_iter().chain(most_frequent(report)).chain(hint(report)).collect()
}

/// As `lines`, for a page that has a table of the routes and counts for the rules.
pub(super) fn lines_of_a_page(report: &Report) -> Vec<String> {
    [verdict(report)].into_iter().chain(fixes_and_failures(report)).chain(hint(report)).collect()
}

pub(super) fn outcome(report: &Report) -> Vec<String> {
    [vec![verdict(report)], lost_skills(report), fixes_and_failures(report)].concat()
}

fn fixes_and_failures(report: &Report) -> Vec<String> {
    let mut lines = Vec::new();
    let fixed: usize = report.rewrites.iter().map(|rewrite| rewrite.findings).sum();
    let previewed = report.rewrites.iter().any(|rewrite| rewrite.preview.is_some());
    if fixed > 0 {
        let verb = if previewed { "Would fix" } else { "Fixed" };
        lines.push(format!("{verb} {} in {}.", count(fixed, "finding"), count(report.rewrites.len(), "file")));
    }
    lines.extend(match (report.fixable(true), report.fixable(false)) {
        _ if previewed => None,
        (0, 0) => None,
        (safe, 0) => Some(format!("{safe} fixable with `--fix`.")),
        (0, guesses) => Some(format!("{guesses} fixable with `--fix --unsafe-fixes`.")),
        (safe, guesses) => {
            Some(format!("{safe} fixable with `--fix`, and {guesses} more with `--fix --unsafe-fixes`."))
        }
    });
    if !report.failures.is_empty() {
        lines.push(format!("The run is incomplete: {} failed.", count(report.failures.len(), "path")));
    }
    lines
}

/// One line for each route that loses skills.
fn lost_skills(report: &Report) -> Vec<String> {
    // A loss that the user has accepted, or did not cause, is no news.
    let routes = report.routes.iter().filter(|tally| tally.lost() > 0 && !report.findings.is_empty());
    routes
        .map(|tally| format!("{} loses {} of {}.", tally.route, tally.lost(), count(tally.total(), "skill")))
        .collect()
}

pub(super) fn hint(report: &Report) -> Option<String> {
    let hint = "hint: some skills fail only `strict`, the registry's format, which is the default here. If they are for \
                coding agents, pass `--target agents`, or run `skillcomb init` once.";
    report.agents_would_pass.then(|| hint.to_owned())
}

/// A long report needs a place to start.
pub(super) fn most_frequent(report: &Report) -> Option<String> {
    let of_rule =
        |rule: &'static Rule| (rule.id, report.findings.iter().filter(|finding| finding.rule.id == rule.id).count());
    let mut counts: Vec<_> =
        (report.findings.len() > MANY).then(rules::all)?.map(of_rule).filter(|&(_, count)| count > 0).collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    let top: Vec<_> = counts.iter().take(4).map(|(id, count)| format!("{id} ({count})")).collect();
    Some(format!(
        "Most frequent: {}.\nTo start from here, `--write-baseline` accepts these; `[rules]` in skillcomb.toml turns a rule off.",
        top.join(", ")
    ))
}

fn verdict(report: &Report) -> String {
    if report.skills + report.unchanged + report.findings.len() == 0 && !report.failures.is_empty() {
        return "No skill was checked.".to_owned();
    }
    let targets = if report.targets.is_empty() {
        String::new()
    } else {
        format!(
            " for {}{}",
            list(report.targets.short_ids(), "and"),
            if report.targets_vary { " (varying by path)" } else { "" }
        )
    };
    let left_out = [(report.unchanged, "unchanged"), (report.baselined, "in the baseline")];
    let [unchanged, baselined] =
        left_out.map(|(number, why)| if number > 0 { format!(" ({number} {why})") } else { String::new() });
    let definitions = match report.definitions {
        0 => String::new(),
        1 => " and 1 subagent or command".to_owned(),
        many => format!(" and {many} subagents or commands"),
    };
    format!("Checked {}{unchanged}{definitions}{targets}: {}{baselined}.", count(report.skills, "skill"), tally(report))
}
