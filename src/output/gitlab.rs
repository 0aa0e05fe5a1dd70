//! GitLab's Code Quality report.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::escape;
use crate::report::{Finding, Report};
use crate::rules::{DefaultLevel, Severity};
use crate::text::paths::relative;

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    escape::json(&report.findings.iter().map(|finding| issue(report, finding)).collect::<Vec<_>>(), out)
}

fn issue(report: &Report, finding: &Finding) -> Value {
    json!({
        "description": finding.advice(),
        "check_name": finding.rule.id,
        "fingerprint": finding.fingerprint_in(&report.root).to_string(),
        "severity": match (finding.severity, finding.rule.level) {
            (Severity::Error, DefaultLevel::Security(_)) => "critical",
            (Severity::Error, _) => "major",
            (Severity::Warning, _) => "minor",
        },
        "location": {"path": relative(&finding.file, &report.root), "lines": {"begin": finding.region.start.line}},
    })
}
