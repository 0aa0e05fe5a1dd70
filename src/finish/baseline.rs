//! The findings that a repository has accepted for now.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde::{Deserialize, Serialize};

use crate::fs::FileSystem;
use crate::report::Finding;
use crate::rules::{Diagnostic, Fingerprint};
use crate::text::BOM;
use crate::text::paths::relative;
use crate::text::secrets::redact;

pub(crate) const BASELINE_FILE: &str = ".skillcomb-baseline.json";
const VERSION: u64 = 2;
const MAX_MEBIBYTES: u64 = 128;

#[derive(Debug, thiserror::Error)]
pub(crate) enum BaselineError {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error("it is not a baseline: {0}")]
    Invalid(#[from] serde_json::Error),
    #[error("it has format version {0}, and this skillcomb reads up to {VERSION}; upgrade skillcomb")]
    Version(u64),
    #[error("a config may not name one outside the repository, or in `.git`")]
    Misplaced,
}

#[derive(Default)]
pub(crate) struct Baseline {
    /// What its paths are relative to.
    root: PathBuf,
    entries: BTreeMap<Key, Accepted>,
    has_version_1_entries: bool,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Key {
    path: String,
    rule: String,
    fingerprint: String,
}

#[derive(Serialize, Deserialize)]
struct Accepted {
    /// The ids of the targets that the finding was about. An entry from version 1 has none, and holds for any.
    #[serde(skip_serializing_if = "Option::is_none")]
    targets: Option<BTreeSet<String>>,
    #[serde(skip)]
    has_matched: AtomicBool,
}

#[derive(Serialize, Deserialize)]
struct Entry<K, A> {
    #[serde(flatten)]
    key: K,
    #[serde(flatten)]
    accepted: A,
}

impl Baseline {
    pub(crate) fn empty(root: &Path) -> Self {
        Self { root: root.to_owned(), ..Self::default() }
    }

    pub(crate) fn read(files: &dyn FileSystem, path: &Path, root: &Path) -> Result<Self, BaselineError> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        #[derive(Deserialize)]
        struct Stored {
            findings: Vec<Entry<Key, Accepted>>,
        }
        let text = files.read_text(path, MAX_MEBIBYTES)?;
        let text = text.trim_start_matches(BOM);
        let Versioned { version } = serde_json::from_str(text)?;
        if !(1..=VERSION).contains(&version) {
            return Err(BaselineError::Version(version));
        }
        let Stored { findings } = serde_json::from_str(text)?;
        let has_version_1_entries = findings.iter().any(|entry| entry.accepted.targets.is_none());
        let masked =
            |Entry { key, accepted }: Entry<Key, _>| (Key { path: redact(&key.path).into_owned(), ..key }, accepted);
        Ok(Self { root: root.to_owned(), entries: findings.into_iter().map(masked).collect(), has_version_1_entries })
    }

    fn key(&self, file: &Path, rule: &str, fingerprint: Fingerprint) -> Key {
        Key {
            path: redact(&relative(file, &self.root)).into_owned(),
            rule: rule.to_owned(),
            fingerprint: fingerprint.to_string(),
        }
    }

    /// Whether there is an entry for the fingerprint that `covers` the diagnostic.
    fn has(
        &self,
        diagnostic: &Diagnostic,
        fingerprint: Fingerprint,
        covers: impl Fn(Option<&BTreeSet<String>>) -> bool,
    ) -> bool {
        let found = self.entries.get(&self.key(diagnostic.filed_under(), diagnostic.rule.id, fingerprint));
        found
            .inspect(|entry| entry.has_matched.store(true, Relaxed))
            .is_some_and(|entry| covers(entry.targets.as_ref()))
    }

    /// Whether every part of the diagnostic was accepted, for all its targets, and at no lower a severity.
    pub(super) fn accepts(&self, diagnostic: &Diagnostic, occurrence: usize, text: &str) -> bool {
        if self.entries.is_empty() {
            return false;
        }
        let covers = |accepted: Option<&BTreeSet<String>>| {
            accepted.is_none_or(|ids| diagnostic.targets.iter().all(|it| ids.contains(it.id)))
        };
        let has_all =
            |keys: &[Fingerprint]| keys.iter().filter(|&&key| !self.has(diagnostic, key, covers)).count() == 0;
        let as_error =
            || diagnostic.keys_for(Fingerprint::of_cause(diagnostic, text).at_severity(false), occurrence, text);
        has_all(&diagnostic.baseline_keys) || diagnostic.downgraded && has_all(&as_error())
    }

    /// Looks up an entry that was written in format version 1. `None` if there is no such entry.
    pub(super) fn version_1(&self) -> Option<impl Fn(&Diagnostic, Fingerprint) -> bool> {
        self.has_version_1_entries.then_some(|diagnostic: &Diagnostic, fingerprint| {
            self.has(diagnostic, fingerprint, |targets| targets.is_none())
        })
    }

    /// The path and the fingerprint of each entry for `rule`.
    pub(crate) fn paths_of<'b>(&'b self, rule: &'b str) -> impl Iterator<Item = (&'b str, &'b str)> {
        self.entries.keys().filter(move |key| key.rule == rule).map(|key| (&*key.path, &*key.fingerprint))
    }

    /// How many of the entries that a run has `covered`, by path and rule, matched no finding.
    pub(crate) fn stale(&self, covered: impl Fn(&Path, &str) -> bool) -> usize {
        let unmatched = self.entries.iter().filter(|(_, entry)| !entry.has_matched.load(Relaxed));
        unmatched.filter(|(entry, _)| covered(&self.root.join(&entry.path), &entry.rule)).count()
    }

    /// Puts `findings` in place of the entries that the run has `covered`.
    pub(crate) fn update(&mut self, findings: &[Finding], covered: impl Fn(&Path, &str) -> bool) {
        self.entries.retain(|entry, _| !covered(&self.root.join(&entry.path), &entry.rule));
        for finding in findings {
            for &key in &finding.baseline_keys {
                let key = self.key(&finding.filed_under, finding.rule.id, key);
                let accepted =
                    self.entries.entry(key).or_insert(Accepted { targets: None, has_matched: AtomicBool::new(true) });
                accepted
                    .targets
                    .get_or_insert_default()
                    .extend(finding.own_targets.iter().map(|target| target.id.to_owned()));
            }
        }
    }

    /// One sorted entry a line, so that a diff shows what came and went.
    pub(crate) fn to_text(&self) -> String {
        let line = |(key, accepted)| {
            format!(
                "\n    {}",
                serde_json::to_string(&Entry { key, accepted }).expect("an entry may contain only strings")
            )
        };
        let entries: Vec<_> = self.entries.iter().map(line).collect();
        format!("{{\n  \"version\": {VERSION},\n  \"findings\": [{}\n  ]\n}}\n", entries.join(","))
    }
}
