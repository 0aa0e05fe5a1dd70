//! The closing lines, which every format for people shares.

use std::cmp::Reverse;

use crate::explain::enable_command;
use crate::report::Report;
use crate::routes::Reach;
use crate::rules::{self, Rule, Severity};
use crate::targets::Targets;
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
    [verdict(report)]
        .into_iter()
        .chain(short_counts(report))
        .chain(fixes_and_failures(report))
        .chain(hint(report))
        .collect()
}

pub(super) fn outcome(report: &Report) -> Vec<String> {
    [vec![verdict(report)], short_counts(report), fixes_and_failures(report)].concat()
}

fn fixes_and_failures(report: &Report) -> Vec<String> {
    let mut lines = Vec::new();
    let fixed = report.fixed.findings;
    let previewed = report.fixed.is_preview && fixed > 0;
    if fixed > 0 {
        let verb = if previewed { "Would fix" } else { "Fixed" };
        lines.push(format!("{verb} {} in {}.", count(fixed, "finding"), count(report.fixed.changes.len(), "file")));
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

/// One line for each selected agent that gets fewer skills than there are.
fn short_counts(report: &Report) -> Vec<String> {
    let line = |reach: &Reach| {
        let skills = count(reach.of, if reach.are_published { "published skill" } else { "skill" });
        let why = reach.no_route.as_ref().map_or(String::new(), |why| format!(": {}", super::escape::inline(why)));
        format!("{} gets {} of {skills}{why}.", Targets::from(reach.target).subject(), reach.gets)
    };
    let short = report.reaches.iter().filter(|reach| reach.gets < reach.of);
    let curable: Targets = short.clone().filter(|reach| reach.can_get_more).map(|reach| reach.target).collect();
    let cure = (!curable.is_empty()).then(|| format!("{} adds what is missing.", enable_command(curable)));
    short.map(line).chain(cure).collect()
}

/// "Claude Code (errors), and Copilot (warnings)".
fn audience(report: &Report) -> String {
    let (errors, warnings) = (report.promised, report.targets - report.promised);
    let varying = if report.targets_vary { ", varying by path" } else { "" };
    match (errors, warnings) {
        (Targets::NONE, Targets::NONE) => String::new(),
        (_, Targets::NONE) => {
            let is_group = errors.short_ids().len() < errors.len();
            let names = if is_group { list(errors.short_ids(), "and") } else { errors.names() };
            format!(" for {names}{varying}")
        }
        (Targets::NONE, _) => format!(" for {} (warnings)", warnings.names()),
        _ => format!(" for {} (errors), and {} (warnings)", errors.names(), warnings.names()),
    }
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
    let aside = |parts: &[(usize, &str)]| {
        let parts: Vec<_> =
            parts.iter().filter(|(number, _)| *number > 0).map(|(number, why)| format!("{number} {why}")).collect();
        if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) }
    };
    let unchanged = aside(&[(report.unchanged, "unchanged"), (report.fixtures, "more left out as fixtures")]);
    let baselined = aside(&[(report.baselined, "in the baseline"), (report.suppressed, "suppressed")]);
    let targets = audience(report);
    let definitions = match report.definitions {
        0 => String::new(),
        1 => " and 1 subagent or command".to_owned(),
        many => format!(" and {many} subagents or commands"),
    };
    format!("Checked {}{unchanged}{definitions}{targets}: {}{baselined}.", count(report.skills, "skill"), tally(report))
}
