use std::io::{self, Write};

use serde::Serialize;

use super::escape;
use crate::report::{Finding, Report};
use crate::rules::Severity;
use crate::text::Region;
use crate::text::paths::relative;

const VERSION: u32 = 1;

#[derive(Serialize)]
struct Item<'a> {
    path: String,
    rule: &'a str,
    severity: Severity,
    message: &'a str,
    help: &'a str,
    targets: Vec<&'a str>,
    #[serde(flatten)]
    range: Range,
    fix: Option<Fix<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    related: Option<Related<'a>>,
}

#[derive(Serialize)]
struct Range {
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
}

#[derive(Serialize)]
struct Fix<'a> {
    message: &'a str,
    safe: bool,
    edits: Vec<Edit<'a>>,
}

#[derive(Serialize)]
struct Edit<'a> {
    #[serde(flatten)]
    range: Range,
    offset: usize,
    length: usize,
    text: &'a str,
}

#[derive(Serialize)]
struct Related<'a> {
    path: String,
    message: &'a str,
    #[serde(flatten)]
    range: Range,
}

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    write!(out, r#"{{"version":{VERSION},"skills":{},"findings":["#, report.skills)?;
    let render = |index, finding: &Finding, text: &mut Vec<u8>| {
        text.extend((index > 0).then_some(b','));
        escape::json_part(&item(report, finding), text)
    };
    super::stream(&report.findings, render, out)?;
    writeln!(out, "]}}")
}

fn item<'a>(report: &Report, finding: &'a Finding) -> Item<'a> {
    Item {
        path: relative(&finding.file, &report.cwd),
        rule: finding.rule.id,
        severity: finding.severity,
        message: &finding.message,
        help: &finding.help,
        targets: finding.targets.ids(),
        range: finding.region.into(),
        fix: finding.suggestion.as_ref().map(|fix| {
            let edits = fix.edits.iter().map(|(region, edit)| Edit {
                range: (*region).into(),
                offset: edit.span.start,
                length: edit.span.len(),
                text: &edit.text,
            });
            Fix { message: fix.title, safe: fix.safe, edits: edits.collect() }
        }),
        related: finding.related.as_ref().map(|related| Related {
            path: relative(&related.file, &report.cwd),
            message: related.label,
            range: related.region.into(),
        }),
    }
}

impl From<Region> for Range {
    fn from(Region { start, end }: Region) -> Self {
        Self { line: start.line, column: start.column, end_line: end.line, end_column: end.column }
    }
}
