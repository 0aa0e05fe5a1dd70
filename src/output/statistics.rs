//! The number of findings of each rule.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;

use super::{Format, escape, summary};
use crate::report::{Finding, Report};
use crate::rules::Severity;

pub(crate) const FORMATS: [Format; 4] = [Format::Text, Format::Concise, Format::Json, Format::Markdown];

#[derive(Serialize)]
pub(super) struct Row {
    pub rule: &'static str,
    pub severity: Severity,
    pub count: usize,
    /// With a safe fix.
    pub fixable: usize,
    #[serde(skip)]
    summary: &'static str,
}

/// Errors first, then the most frequent. A rule that gave both errors and warnings has two rows.
pub(super) fn rows<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Vec<Row> {
    let mut rows = BTreeMap::new();
    for finding in findings {
        let (rule, severity, summary) = (finding.rule.id, finding.severity, finding.rule.summary);
        let row = rows.entry((rule, severity)).or_insert(Row { rule, severity, count: 0, fixable: 0, summary });
        row.count += 1;
        row.fixable += usize::from(finding.fixable == Some(true));
    }
    let mut rows: Vec<_> = rows.into_values().collect();
    rows.sort_by_key(|row| (row.severity, Reverse(row.count)));
    rows
}

pub(crate) fn write(report: &Report, format: Format, out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Document {
        version: u32,
        skills: usize,
        statistics: Vec<Row>,
    }
    let rows = rows(&report.findings);
    match format {
        Format::Json => escape::json(&Document { version: 1, skills: report.skills, statistics: rows }, out),
        Format::Markdown => {
            writeln!(out, "| Findings | Severity | Rule | Fixable |\n|--:|---|---|--:|")?;
            for row in rows {
                writeln!(out, "| {} | {} | `{}` | {} |", row.count, row.severity.word(), row.rule, row.fixable)?;
            }
            Ok(())
        }
        Format::Concise => write_table(&rows, out),
        _ => {
            write_table(&rows, out)?;
            summary::outcome(report).iter().chain(&summary::hint(report)).try_for_each(|line| writeln!(out, "{line}"))
        }
    }
}

pub(super) fn write_table(rows: &[Row], out: &mut dyn Write) -> io::Result<()> {
    let digits = rows.iter().map(|row| row.count.to_string().len()).max().unwrap_or(0);
    let width = rows.iter().map(|row| row.rule.len()).max().unwrap_or(0);
    for row in rows {
        writeln!(out, "{:digits$}  {:7}  {:width$}  {}", row.count, row.severity.word(), row.rule, row.summary)?;
    }
    Ok(())
}
