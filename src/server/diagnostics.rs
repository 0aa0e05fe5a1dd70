//! Sends each file's findings, when they differ from those last sent.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::documents::Documents;
use super::positions::Positions;
use super::projects::Projects;
use super::transport::Client;
use crate::fs::FileSystem;
use crate::output::escape;
use crate::report::Finding;
use crate::rules::Severity;
use crate::text::Region;

#[derive(Default)]
pub(super) struct Publisher {
    /// For each file that has diagnostics showing, their URI and hash.
    showing: HashMap<PathBuf, (String, u64)>,
    /// Buffers that have changed, and get an answer even if it is the same.
    owed: BTreeSet<PathBuf>,
}

/// What there is to say about one file.
#[derive(Default)]
struct Remarks<'a> {
    findings: Vec<&'a Finding>,
    /// Why it could not be used, and on which line, counted from 1.
    error: Option<(String, usize)>,
}

impl Publisher {
    pub(super) fn owe(&mut self, file: PathBuf) {
        self.owed.insert(file);
    }

    /// For the buffers that are owed an answer and, if `everything`, for all files.
    pub(super) fn publish(
        &mut self,
        client: &mut Client,
        documents: &Documents,
        projects: &Projects,
        everything: bool,
    ) {
        let mut all = if everything { remarks_by_file(projects) } else { BTreeMap::new() };
        for file in std::mem::take(&mut self.owed) {
            let session = projects.session(&file).filter(|session| session.checks(&file));
            let mut remarks = all.remove(&file).unwrap_or_default();
            if let Some(session) = session {
                remarks.findings = session.findings_in(&file);
                remarks.error = session.failure_in(&file).map(|why| (why.to_owned(), 1));
            }
            if session.is_some() || !remarks.is_empty() {
                self.send(client, documents, &file, &remarks);
                all.insert(file, remarks);
            }
        }
        if !everything {
            return;
        }
        for file in self.showing.keys() {
            all.entry(file.clone()).or_default();
        }
        for (file, remarks) in &all {
            let current = (!remarks.is_empty()).then(|| (documents.uri_of(file), remarks.digest()));
            if current.as_ref() != self.showing.get(file) {
                self.send(client, documents, file, remarks);
            }
        }
    }

    fn send(&mut self, client: &mut Client, documents: &Documents, file: &Path, remarks: &Remarks<'_>) {
        const METHOD: &str = "textDocument/publishDiagnostics";
        let uri = documents.uri_of(file);
        if let Some((old_uri, _)) = self.showing.remove(file).filter(|(old_uri, _)| *old_uri != uri) {
            client.notify(METHOD, json!({"uri": old_uri, "diagnostics": []}));
        }
        let mut diagnostics = with_positions(documents, file, |positions| {
            remarks
                .findings
                .iter()
                .map(|finding| with_related(documents, finding, diagnostic(positions, finding)))
                .collect::<Vec<_>>()
        });
        if let Some((why, line)) = &remarks.error {
            let range = json!({"start": {"line": line - 1, "character": 0}, "end": {"line": line, "character": 0}});
            diagnostics
                .push(json!({"range": range, "severity": 1, "source": "skillcomb", "message": escape::inline(why)}));
        }
        let mut params = json!({"uri": uri, "diagnostics": diagnostics});
        if let Some(buffer) = documents.buffer(file).filter(|buffer| buffer.version.is_number()) {
            params["version"] = buffer.version.clone();
        }
        client.notify(METHOD, params);
        if !remarks.is_empty() {
            self.showing.insert(file.to_owned(), (uri, remarks.digest()));
        }
    }
}

impl Remarks<'_> {
    fn is_empty(&self) -> bool {
        self.findings.is_empty() && self.error.is_none()
    }

    fn digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.error.hash(&mut hasher);
        for finding in &self.findings {
            let Region { start, end } = finding.region;
            let related = finding.related.as_ref().map(|related| (&related.file, related.region.start.line));
            (finding.rule.id, finding.severity.word(), &finding.message, &finding.help, related).hash(&mut hasher);
            (start.line, start.byte_column, end.line, end.byte_column).hash(&mut hasher);
        }
        hasher.finish()
    }
}

fn remarks_by_file(projects: &Projects) -> BTreeMap<PathBuf, Remarks<'_>> {
    let mut all: BTreeMap<_, Remarks<'_>> = BTreeMap::new();
    for (root, project) in projects.iter() {
        for (file, mut findings) in project.session.iter().flat_map(|session| session.findings_by_file()) {
            if projects.root_of(&file) == Some(root) {
                findings.sort_by_key(|finding| (finding.region.start, finding.severity));
                all.entry(file.to_path_buf()).or_default().findings = findings;
            }
        }
        if let Some(error) = &project.error {
            let (shown, line) = error.place();
            let file = crate::text::paths::normalize(&root.join(shown));
            all.entry(file).or_default().error = Some((error.to_string(), line));
        }
    }
    all
}

fn with_positions<T>(documents: &Documents, file: &Path, work: impl FnOnce(&Positions<'_>) -> T) -> T {
    if let Some(buffer) = documents.buffer(file) {
        return work(&Positions::new(&buffer.text, documents.encoding));
    }
    let text = documents.files().read_text(file, crate::parse::MAX_FILE_BYTES >> 20).unwrap_or_default();
    work(&Positions::of_saved(&text, documents.encoding))
}

pub(super) fn diagnostic(positions: &Positions<'_>, finding: &Finding) -> Value {
    json!({
        "range": positions.range(positions.span_of(finding.region)),
        "severity": if finding.severity == Severity::Error { 1 } else { 2 },
        "code": finding.rule.id,
        "source": "skillcomb",
        "message": escape::inline(&finding.advice()),
    })
}

fn with_related(documents: &Documents, finding: &Finding, mut diagnostic: Value) -> Value {
    if let Some(related) = &finding.related {
        let range =
            with_positions(documents, &related.file, |positions| positions.range(positions.span_of(related.region)));
        let location = json!({"uri": documents.uri_of(&related.file), "range": range});
        diagnostic["relatedInformation"] = json!([{"location": location, "message": related.label}]);
    }
    diagnostic
}
