//! The closing lines, which every format for people shares.

use crate::report::Report;
use crate::rules::Severity;
use crate::text::words::{count, list};

/// "2 errors, 1 warning".
pub(crate) fn tally(report: &Report) -> String {
    let counts = [Severity::Error, Severity::Warning].map(|severity| (report.count(severity), severity.word()));
    let parts: Vec<_> =
        counts.iter().filter(|(number, _)| *number > 0).map(|&(number, word)| count(number, word)).collect();
    if parts.is_empty() { "no findings".to_owned() } else { parts.join(", ") }
}

pub(crate) fn lines(report: &Report) -> Vec<String> {
    let mut lines = vec![verdict(report)];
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
    if report.agents_would_pass {
        lines.push(
            "hint: some skills fail only `strict`, the registry's format, which is the default here. If they are for \
             coding agents, pass `--target agents`, or run `skillcomb init` once."
                .to_owned(),
        );
    }
    lines
}

fn verdict(report: &Report) -> String {
    let targets = if report.targets.is_empty() {
        String::new()
    } else {
        format!(" for {}", list(report.targets.short_ids(), "and"))
    };
    let left_out = [(report.unchanged, "unchanged"), (report.baselined, "in the baseline")];
    let [unchanged, baselined] =
        left_out.map(|(number, why)| if number > 0 { format!(" ({number} {why})") } else { String::new() });
    format!("Checked {}{unchanged}{targets}: {}{baselined}.", count(report.skills, "skill"), tally(report))
}
