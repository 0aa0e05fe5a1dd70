//! Sends each file's findings, when they differ from those last sent.

use std::collections::{BTreeMap, BTreeSet};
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

const METHOD: &str = "textDocument/publishDiagnostics";

#[derive(Default)]
pub(super) struct Publisher {
    /// For each URI that has diagnostics showing, its file and their hash.
    showing: BTreeMap<String, (PathBuf, u64)>,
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
        for (file, _) in self.showing.values() {
            all.entry(file.clone()).or_default();
        }
        for (file, remarks) in &all {
            self.send_if_changed(client, documents, file, remarks);
        }
        self.withdraw_closed(client, documents);
    }

    /// For the buffer that the checks see for `file`, and no other.
    pub(super) fn publish_one(&mut self, client: &mut Client, documents: &Documents, projects: &Projects, file: &Path) {
        let remarks = remarks_by_file(projects).remove(file).unwrap_or_default();
        self.send_if_changed(client, documents, file, &remarks);
    }

    /// Clears each URI that is not open, and is no longer the one under which its file is shown.
    fn withdraw_closed(&mut self, client: &mut Client, documents: &Documents) {
        self.showing.retain(|uri, (file, _)| {
            let is_current = documents.buffer_at(uri).is_some() || *uri == documents.uri_of(file);
            if !is_current {
                client.notify(METHOD, json!({"uri": uri, "diagnostics": []}));
            }
            is_current
        });
    }

    fn send_if_changed(&mut self, client: &mut Client, documents: &Documents, file: &Path, remarks: &Remarks<'_>) {
        let shown = self.showing.get(&documents.uri_of(file)).map(|&(_, digest)| digest);
        if shown != (!remarks.is_empty()).then(|| remarks.digest()) {
            self.send(client, documents, file, remarks);
        }
    }

    fn send(&mut self, client: &mut Client, documents: &Documents, file: &Path, remarks: &Remarks<'_>) {
        let uri = documents.uri_of(file);
        self.showing.remove(&uri);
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
            self.showing.insert(uri, (file.to_owned(), remarks.digest()));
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
