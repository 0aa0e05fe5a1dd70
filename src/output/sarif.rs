//! SARIF 2.1.0, as GitHub code scanning reads it.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::Value;
use serde_sarif::sarif::{
    ArtifactChange, ArtifactContent, ArtifactLocation, Fix, Invocation, Location, Message, MultiformatMessageString,
    Notification, PhysicalLocation, PropertyBag, Region, Replacement, ReportingConfiguration, ReportingDescriptor,
    Result as Alert, ResultLevel, Run, Sarif, Tool, ToolComponent,
};

use super::{escape, rule_docs};
use crate::report::{Finding, Report, Suggestion};
use crate::rules::{self, DefaultLevel, Rule, Severity};
use crate::text::paths::{relative, relative_bytes};
use crate::text::{self, BOM, Edit};

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";
/// The only fingerprint that GitHub reads.
const LINE_HASH_KEY: &str = "primaryLocationLineHash";
const FINGERPRINT_KEY: &str = "skillcomb/v1";
/// GitHub refuses more results than this, or a file of over 10 MB once gzipped.
const MAX_RESULTS: usize = 25_000;
/// Of text that differs between results. Even if none of it compresses, the rest fits.
const MAX_TEXT_BYTES: usize = 8_000_000;
const SHOWN_BY_GITHUB: usize = 5_000;
const NOT_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let driver = ToolComponent::builder()
        .name("skillcomb")
        .full_name(concat!("skillcomb ", env!("CARGO_PKG_VERSION")))
        .version(env!("CARGO_PKG_VERSION"))
        .semantic_version(env!("CARGO_PKG_VERSION"))
        .rules(rules::all().map(descriptor).collect::<Vec<_>>())
        .build();
    let run = Run::builder()
        .tool(Tool::builder().driver(driver).build())
        .column_kind("unicodeCodePoints")
        .invocations([invocation(report)])
        .results(kept(report).into_iter().map(|finding| alert(report, finding)).collect::<Vec<_>>())
        .build();
    escape::json(&Sarif::builder().schema(SCHEMA).version("2.1.0").runs([run]).build(), out)
}

/// What to tell the user if code scanning will not show every finding.
pub(crate) fn notice(report: &Report) -> Option<String> {
    let (all, kept) = (report.findings.len(), kept(report).len());
    if kept < all {
        Some(format!("The SARIF contains {kept} of the {all} findings, errors first, to stay within GitHub's limits."))
    } else {
        (all > SHOWN_BY_GITHUB).then(|| {
            format!("The SARIF contains all {all} findings, of which GitHub keeps {SHOWN_BY_GITHUB}, errors first.")
        })
    }
}

pub(super) fn uri(file: &Path, root: &Path) -> String {
    escape::masked(&percent_encode(&relative_bytes(file, root), NOT_IN_PATHS).to_string()).into_owned()
}

fn kept(report: &Report) -> Vec<&Finding> {
    let mut bytes = 0;
    let fits = |finding: &&Finding| {
        let edits =
            finding.suggestion.iter().flat_map(|fix| &fix.edits).map(|(_, edit)| edit.text.len() + 8).sum::<usize>();
        bytes += finding.message.len() + finding.help.len() + relative_bytes(&finding.file, &report.root).len() + edits;
        bytes <= MAX_TEXT_BYTES
    };
    let kept: Vec<_> = report.by_importance().into_iter().take(MAX_RESULTS).take_while(fits).collect();
    if kept.len() == report.findings.len() { report.findings.iter().collect() } else { kept }
}

fn invocation(report: &Report) -> Invocation {
    let note = |level: &str, text: &str| Notification::builder().level(level).message(message(text)).build();
    let failures = report
        .failures
        .iter()
        .take(100)
        .map(|failure| note("error", &format!("{}: {}", relative(&failure.path, &report.root), failure.why)));
    let notes: Vec<_> = failures.chain(notice(report).map(|text| note("warning", &text))).collect();
    let tool_execution_notifications = (!notes.is_empty()).then_some(notes);
    Invocation {
        tool_execution_notifications,
        ..Invocation::builder().execution_successful(report.failures.is_empty()).build()
    }
}

fn descriptor(rule: &Rule) -> ReportingDescriptor {
    let text = |text: &str| MultiformatMessageString::builder().text(double_braces(text)).build();
    let level = rule.default_severity().word();
    let mut properties = BTreeMap::from([
        ("precision".to_owned(), Value::from("very-high")),
        ("problem.severity".to_owned(), level.into()),
    ]);
    let mut tag = "correctness";
    if let DefaultLevel::Security(score) = rule.level {
        properties.insert("security-severity".to_owned(), score.into());
        tag = "security";
    }

    let full = format!("{} {}", rule.summary, rule.explanation);
    ReportingDescriptor::builder()
        .id(rule.id)
        .name(format!(
            "Skill{}",
            rule.id.split('-').map(|word| word[..1].to_uppercase() + &word[1..]).collect::<String>()
        ))
        .short_description(text(rule.summary))
        .full_description(text(&full))
        .help(MultiformatMessageString { markdown: Some(double_braces(&rule_docs::explain(rule))), ..text(&full) })
        .default_configuration(
            ReportingConfiguration::builder().level(level).enabled(rule.level != DefaultLevel::OptIn).build(),
        )
        .properties(PropertyBag::builder().tags([tag.to_owned()]).additional_properties(properties).build())
        .build()
}

fn alert(report: &Report, finding: &Finding) -> Alert {
    let artifact = |file: &Path| ArtifactLocation::builder().uri(uri(file, &report.root)).build();
    let location = |file: &Path, at| {
        Location::builder()
            .physical_location(PhysicalLocation::builder().artifact_location(artifact(file)).region(region(at)).build())
            .build()
    };
    let mut text = literal(&finding.advice());
    if let Some(related) = &finding.related {
        text += &format!(" See [{}](1).", related.label);
    }
    let related = finding.related.as_ref().map(|related| Location {
        id: Some(1),
        message: Some(message(related.label)),
        ..location(&related.file, related.region)
    });
    let mut fingerprints = BTreeMap::new();
    fingerprints.insert(FINGERPRINT_KEY.to_owned(), finding.fingerprint_in(&report.root).to_string());
    fingerprints.extend(finding.line_hash.map(|hash| (LINE_HASH_KEY.to_owned(), hash.to_string())));
    let alert = Alert::builder()
        .rule_id(finding.rule.id)
        .rule_index(rules::all().take_while(|rule| rule.id != finding.rule.id).count() as i64)
        .level(if finding.severity == Severity::Error { ResultLevel::Error } else { ResultLevel::Warning })
        .message(Message::builder().text(text).build())
        .locations([location(&finding.file, finding.region)])
        .partial_fingerprints(fingerprints)
        .build();
    let fixes = finding.suggestion.as_ref().map(|suggestion| vec![fix(suggestion, artifact(&finding.file))]);
    Alert { related_locations: related.map(|related| vec![related]), fixes, ..alert }
}

fn fix(suggestion: &Suggestion, file: ArtifactLocation) -> Fix {
    let replacement = |(at, edit): &(text::Region, Edit)| {
        // Columns do not count a byte-order mark, so only bytes can name it.
        let is_bom = at.start.line == 1 && at.end.column == 1 && at.end.line == 1 && edit.span.len() == BOM.len();
        let deleted =
            if is_bom { Region::builder().byte_offset(0).byte_length(BOM.len() as i64).build() } else { region(*at) };
        Replacement::builder()
            .deleted_region(deleted)
            .inserted_content(ArtifactContent::builder().text(&edit.text).build())
            .build()
    };
    let change = ArtifactChange::builder()
        .artifact_location(file)
        .replacements(suggestion.edits.iter().map(replacement).collect::<Vec<_>>());
    let caution = if suggestion.safe { "" } else { " (unsafe: this guesses at what was meant)" };
    Fix::builder()
        .description(message(&format!("{}{caution}", suggestion.title)))
        .artifact_changes([change.build()])
        .build()
}

fn region(text::Region { start, end }: text::Region) -> Region {
    Region::builder()
        .start_line(start.line as i64)
        .start_column(start.column as i64)
        .end_line(end.line as i64)
        .end_column(end.column as i64)
        .build()
}

fn message(text: &str) -> Message {
    Message::builder().text(literal(text)).build()
}

/// `[text](target)` would be a link, and SARIF 2.1.0 has no escape for it.
fn literal(text: &str) -> String {
    double_braces(text).replace("](", "] (")
}

fn double_braces(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}
