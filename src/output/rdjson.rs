//! reviewdog's format, whose columns count bytes.

use std::io::{self, Write};
use std::path::Path;

use serde_json::{Value, json};

use super::{escape, markup};
use crate::report::{Finding, Report};
use crate::text::paths::relative;
use crate::text::{Position, Region};

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let diagnostics: Vec<_> = report.findings.iter().map(|finding| diagnostic(report, finding)).collect();
    let mut document = json!({"source": {"name": "skillcomb"}});
    document["diagnostics"] = diagnostics.into();
    escape::json(&document, out)
}

fn diagnostic(report: &Report, finding: &Finding) -> Value {
    // reviewdog resolves a path against its own working directory.
    let location = |file: &Path, region| json!({"path": relative(file, &report.cwd), "range": range(region)});
    let edits = finding.suggestion.iter().flat_map(|fix| &fix.merged);
    let related = finding
        .related
        .iter()
        .map(|related| json!({"message": related.label, "location": location(&related.file, related.region)}));
    // reviewdog posts the message as Markdown, above a button that applies the suggestion.
    let mut message = markup::prose(&finding.advice());
    if finding.suggestion.as_ref().is_some_and(|fix| !fix.safe && fix.merged.is_some()) {
        message += " The suggested change is unsafe: it guesses at what was meant.";
    }
    json!({
        "message": message,
        "location": location(&finding.file, finding.region),
        "severity": finding.severity.word().to_uppercase(),
        "code": {"value": finding.rule.id},
        "suggestions": edits.map(|(region, text)| json!({"range": range(*region), "text": text})).collect::<Vec<_>>(),
        "related_locations": related.collect::<Vec<_>>(),
    })
}

fn range(Region { start, end }: Region) -> Value {
    let position = |at: Position| json!({"line": at.line, "column": at.byte_column});
    json!({"start": position(start), "end": position(end)})
}
