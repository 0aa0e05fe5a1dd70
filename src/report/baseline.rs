//! The findings that a repository has accepted for now.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Finding;
use crate::disk;
use crate::text::BOM;
use crate::text::paths::relative;

pub(crate) const BASELINE_FILE: &str = ".skillcomb-baseline.json";
const VERSION: u64 = 1;
const MAX_MEBIBYTES: u64 = 128;

#[derive(Default, Deserialize)]
pub(crate) struct Baseline {
    findings: BTreeSet<Entry>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Entry {
    /// From the repository's root.
    path: String,
    rule: String,
    fingerprint: String,
}

impl Entry {
    fn all(finding: &Finding, root: &Path) -> impl Iterator<Item = Self> {
        let path = relative(&finding.filed_under, root);
        let fingerprints = finding.facets.iter().chain(finding.facets.is_empty().then_some(&finding.fingerprint));
        fingerprints.map(move |fingerprint| Self {
            path: path.clone(),
            rule: finding.rule.id.to_owned(),
            fingerprint: fingerprint.to_string(),
        })
    }
}

impl Baseline {
    pub(crate) fn read(path: &Path) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        let text = disk::read_text(path, MAX_MEBIBYTES).map_err(|error| error.to_string())?;
        let text = text.trim_start_matches(BOM);
        let invalid = |error: serde_json::Error| format!("it is not a baseline: {error}");
        match serde_json::from_str::<Versioned>(text).map_err(invalid)?.version {
            VERSION => serde_json::from_str(text).map_err(invalid),
            other => {
                Err(format!("it has format version {other}, and this skillcomb reads {VERSION}; upgrade skillcomb"))
            }
        }
    }

    pub(crate) fn contains(&self, finding: &Finding, root: &Path) -> bool {
        !self.findings.is_empty() && Entry::all(finding, root).all(|entry| self.findings.contains(&entry))
    }

    /// Puts `findings` in place of the entries whose path the run has `covered`.
    pub(crate) fn update(&mut self, findings: &[Finding], root: &Path, covered: impl Fn(&Path) -> bool) {
        self.findings.retain(|entry| !covered(&root.join(&entry.path)));
        self.findings.extend(findings.iter().flat_map(|finding| Entry::all(finding, root)));
    }

    /// One sorted entry a line, so that a diff shows what came and went.
    pub(crate) fn to_text(&self) -> String {
        let line = |entry| format!("\n    {}", serde_json::to_string(entry).expect("an entry holds only strings"));
        let entries: Vec<_> = self.findings.iter().map(line).collect();
        format!("{{\n  \"version\": {VERSION},\n  \"findings\": [{}\n  ]\n}}\n", entries.join(","))
    }
}
