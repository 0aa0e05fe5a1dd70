//! GitHub Actions: workflow commands for the log, and the text for the step's summary and outputs.

use std::io::{self, Write};

use super::escape::{self, inline};
use super::summary;
use crate::report::Report;
use crate::rules::Severity;
use crate::text::Region;
use crate::text::paths::relative;

/// A larger summary is dropped whole.
pub(crate) const MAX_SUMMARY_BYTES: usize = 1 << 20;

/// GitHub shows the first ten of each level on the pull request, and the others only in the log.
pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    for failure in &report.failures {
        writeln!(
            out,
            "::error title=skillcomb::{}",
            data(&format!("{}: {}", escape::path(&failure.path, &report.root), failure.why))
        )?;
    }
    for finding in report.by_importance() {
        let (level, id, Region { start, end }) = (finding.severity.word(), finding.rule.id, finding.region);
        let file = property(&relative(&finding.file, &report.root));
        write!(
            out,
            "::{level} file={file},line={},endLine={},col={},endColumn={},title={id}",
            start.line, end.line, start.column, end.column
        )?;
        // The log shows the message alone.
        let place = escape::path(&finding.file, &report.root);
        writeln!(out, "::{}", data(&format!("{place}:{}: {}\n{} [{id}]", start.line, finding.message, finding.help)))?;
    }
    summary::lines(report).iter().try_for_each(|line| writeln!(out, "{line}"))
}

pub(crate) fn outputs(report: &Report) -> String {
    let (errors, warnings) = (report.count(Severity::Error), report.count(Severity::Warning) + report.hidden_warnings);
    format!("skills={}\nerrors={errors}\nwarnings={warnings}\n", report.skills)
}

fn data(text: &str) -> String {
    inline(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
