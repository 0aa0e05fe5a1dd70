//! The Markdown report, which is also the step summary.

use std::fmt::Write;

use super::escape::{self, inline};
use super::markup::{code, prose};
use super::{sarif, summary};
use crate::report::{Finding, Report};
use crate::rules::Severity;
use crate::text::paths::relative;

/// Room for the closing note.
const RESERVE: usize = 200;

#[derive(Default)]
pub(crate) struct Page {
    pub max_bytes: Option<usize>,
    /// The address under which the repository's files can be seen.
    pub files_url: Option<String>,
    /// The command that repeats the run, if it takes more than the bare name.
    pub command: Option<String>,
}

pub(crate) fn render(report: &Report, page: &Page) -> String {
    let mut text = "## skillcomb\n\n".to_owned();
    summary::lines(report).iter().for_each(|line| _ = writeln!(text, "{line}\n"));
    if report.fixable(true) + report.fixable(false) > 0 {
        let guesses = if report.fixable(true) == 0 { " --unsafe-fixes" } else { "" };
        let command = inline(page.command.as_deref().unwrap_or("skillcomb"));
        _ = writeln!(text, "To apply the fixes, run:\n\n    {command} --fix{guesses}\n");
    }
    let failures = report.failures.iter().map(|failure| {
        ("Failed", format!("{}: {}", code(&escape::path(&failure.path, &report.root)), prose(&failure.why)))
    });
    let findings = report.by_importance().into_iter().map(|finding| {
        (if finding.severity == Severity::Error { "Errors" } else { "Warnings" }, item(report, page, finding))
    });
    let mut section = "";
    for (shown, (heading, item)) in failures.chain(findings).enumerate() {
        if page.max_bytes.is_some_and(|max| text.len() + item.len() + RESERVE > max) {
            let left = report.failures.len() + report.findings.len() - shown;
            _ = writeln!(text, "\n{left} more do not fit in this summary. The log has them all.");
            break;
        }
        if heading != std::mem::replace(&mut section, heading) {
            _ = writeln!(text, "{}### {heading}\n", if shown == 0 { "" } else { "\n" });
        }
        _ = writeln!(text, "- {item}");
    }
    text
}

fn item(report: &Report, page: &Page, finding: &Finding) -> String {
    let line = finding.region.start.line;
    let mut place = code(&format!("{}:{line}", relative(&finding.file, &report.root)));
    if let Some(url) = &page.files_url {
        place = format!("[{place}]({url}/{}?plain=1#L{line})", sarif::uri(&finding.file, &report.root));
    }
    format!("{place} **{}**: {}", finding.rule.id, prose(&finding.advice()))
}
