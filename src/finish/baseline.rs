//! The findings that a repository has accepted for now.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde::{Deserialize, Serialize};

use crate::fs::FileSystem;
use crate::report::Finding;
use crate::rules::{Diagnostic, Fingerprint, Visibility};
use crate::text::BOM;
use crate::text::paths::relative;
use crate::text::secrets::redact;

pub(crate) const BASELINE_FILE: &str = ".skillcomb-baseline.json";
const VERSION: u64 = 1;
const MAX_MEBIBYTES: u64 = 128;

#[derive(Debug, thiserror::Error)]
pub(crate) enum BaselineError {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error("it is not a baseline: {0}")]
    Invalid(#[from] serde_json::Error),
    #[error("it has format version {0}, and this skillcomb reads {VERSION}; upgrade skillcomb")]
    Version(u64),
    #[error("a config may not name one outside the repository, or in `.git`")]
    Misplaced,
}

#[derive(Default)]
pub(crate) struct Baseline {
    /// What its paths are relative to.
    root: PathBuf,
    /// Each with whether it has matched a finding.
    entries: BTreeMap<BaselineEntry, AtomicBool>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct BaselineEntry {
    path: String,
    rule: String,
    fingerprint: String,
}

impl Baseline {
    pub(crate) fn empty(root: &Path) -> Self {
        Self { root: root.to_owned(), entries: BTreeMap::new() }
    }

    pub(crate) fn read(files: &dyn FileSystem, path: &Path, root: &Path) -> Result<Self, BaselineError> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        #[derive(Deserialize)]
        struct Stored {
            findings: Vec<BaselineEntry>,
        }
        let text = files.read_text(path, MAX_MEBIBYTES)?;
        let text = text.trim_start_matches(BOM);
        let Versioned { version } = serde_json::from_str(text)?;
        if version != VERSION {
            return Err(BaselineError::Version(version));
        }
        let Stored { findings } = serde_json::from_str(text)?;
        let masked =
            findings.into_iter().map(|entry| BaselineEntry { path: redact(&entry.path).into_owned(), ..entry });
        let entries = masked.map(|entry| (entry, AtomicBool::new(false))).collect();
        Ok(Self { root: root.to_owned(), entries })
    }

    fn entry(&self, file: &Path, rule: &str, fingerprint: Fingerprint) -> BaselineEntry {
        let path = redact(&relative(file, &self.root)).into_owned();
        BaselineEntry { path, rule: rule.to_owned(), fingerprint: fingerprint.to_string() }
    }

    fn has(&self, diagnostic: &Diagnostic, fingerprint: Fingerprint) -> bool {
        let found = self.entries.get(&self.entry(diagnostic.filed_under(), diagnostic.rule.id, fingerprint));
        found.inspect(|matched| matched.store(true, Relaxed)).is_some()
    }

    pub(super) fn accepts_regraded(&self, diagnostic: &Diagnostic, text: &str) -> bool {
        if !diagnostic.regraded || self.entries.is_empty() {
            return false;
        }
        let former = Diagnostic { downgraded: !diagnostic.downgraded, ..diagnostic.clone() };
        self.has(diagnostic, Fingerprint::of(&former, text, 0).with("0"))
    }

    pub(super) fn accepts(&self, diagnostic: &Diagnostic) -> bool {
        if self.entries.is_empty() {
            return false;
        }
        let missing = diagnostic.baseline_keys.iter().filter(|&&key| !self.has(diagnostic, key)).count();
        // An entry from before a rule had a `detail` or facets holds the plain fingerprint.
        missing == 0 || self.has(diagnostic, diagnostic.fingerprint)
    }

    /// Release 0.1.0 recorded only the first `cap` findings of a rule, with the number of the rest in the last one's
    /// fingerprint. Such an entry still accepts them all, while that number holds.
    pub(super) fn accept_capped(&self, text: &str, diagnostics: &mut [Diagnostic], cap: usize) {
        if self.entries.is_empty() || diagnostics.len() <= cap {
            return;
        }
        let mut by_rule: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, diagnostic) in diagnostics.iter().enumerate().filter(|(_, diagnostic)| diagnostic.is_shown()) {
            by_rule.entry(diagnostic.rule.id).or_default().push(index);
        }
        for indexes in by_rule.into_values().filter(|indexes| indexes.len() > cap) {
            let last = &diagnostics[indexes[cap - 1]];
            let omitted = indexes[cap..].iter().map(|&index| 1 + diagnostics[index].omitted).sum();
            if self.has(last, Fingerprint::of(last, text, omitted).with("0")) {
                for &index in &indexes[cap - 1..] {
                    diagnostics[index].visibility = Visibility::Baselined;
                }
            }
        }
    }

    /// How many of the entries that a run has `covered`, by path and rule, matched no finding.
    pub(crate) fn stale(&self, covered: impl Fn(&Path, &str) -> bool) -> usize {
        let unmatched = self.entries.iter().filter(|(_, matched)| !matched.load(Relaxed));
        unmatched.filter(|(entry, _)| covered(&self.root.join(&entry.path), &entry.rule)).count()
    }

    /// Puts `findings` in place of the entries that the run has `covered`.
    pub(crate) fn update(&mut self, findings: &[Finding], covered: impl Fn(&Path, &str) -> bool) {
        self.entries.retain(|entry, _| !covered(&self.root.join(&entry.path), &entry.rule));
        for finding in findings {
            for &key in &finding.baseline_keys {
                self.entries.insert(self.entry(&finding.filed_under, finding.rule.id, key), AtomicBool::new(true));
            }
        }
    }

    /// One sorted entry a line, so that a diff shows what came and went.
    pub(crate) fn to_text(&self) -> String {
        let line = |entry| format!("\n    {}", serde_json::to_string(entry).expect("an entry holds only strings"));
        let entries: Vec<_> = self.entries.keys().map(line).collect();
        format!("{{\n  \"version\": {VERSION},\n  \"findings\": [{}\n  ]\n}}\n", entries.join(","))
    }
}
