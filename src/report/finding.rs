use std::path::Path;
use std::sync::Arc;

use super::excerpt::{Excerpt, Preview};
use crate::rules::{Diagnostic, Fingerprint, Fix, Related, Rule, Severity};
use crate::skill::SourceFile;
use crate::targets::{Target, Targets};
use crate::text::line_hash::LineHash;
use crate::text::{Edit, LineIndex, Patched, Region, Span, newline, secrets};

/// A diagnostic that is shown, with all that outputs need once its file's text is gone.
#[derive(Clone)]
pub(crate) struct Finding {
    pub file: Arc<Path>,
    pub rule: &'static Rule,
    pub severity: Severity,
    pub message: String,
    pub help: String,
    pub targets: Targets,
    /// The same, but empty if the finding is not tied to any target.
    pub own_targets: Targets,
    pub region: Region,
    pub excerpt: Option<Box<Excerpt>>,
    pub related: Option<Related>,
    /// Whether its fix is safe, if it has one.
    pub fixable: Option<bool>,
    /// The fix, unless it changes other files, or its text would give away a credential.
    pub suggestion: Option<Suggestion>,
    /// Unique within `filed_under`, and the same when lines move.
    pub fingerprint: Fingerprint,
    /// Set by `Report::hash_lines`.
    pub line_hash: Option<LineHash>,
    pub baseline_keys: Vec<Fingerprint>,
    pub filed_under: Arc<Path>,
    /// Its skill fails only the fallback to `strict`, and would pass `agents`.
    pub fallback_only: bool,
    /// How many more of this rule were past the cap.
    pub omitted: usize,
    pub change_rank: ChangeRank,
}

/// How close a finding is to what a pull request changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ChangeRank {
    ChangedLine,
    ChangedSkill,
    Unchanged,
}

#[derive(Clone)]
pub(crate) struct Suggestion {
    pub title: &'static str,
    pub safe: bool,
    pub edits: Vec<(Region, Edit)>,
    /// The edits as one, within existing lines, for a code host that applies each suggestion alone.
    pub merged: Option<(Region, String)>,
    pub preview: Option<Preview>,
}

fn merge(text: &str, edits: &[Edit]) -> Option<Edit> {
    const MAX_BYTES: usize = 16 << 10;
    let extent = edits.iter().map(|edit| edit.span).reduce(Span::union).filter(|extent| extent.len() <= MAX_BYTES)?;
    let new = Patched::within(text, extent, edits);
    let last_break = text.strip_suffix(newline(text)).filter(|_| extent.start == text.len());
    Some(match last_break {
        Some(before) => Edit::insert(before.len(), format!("{}{}", newline(text), new.trim_end_matches(['\r', '\n']))),
        None => Edit::replace(extent, new),
    })
}

impl Finding {
    pub(crate) fn all(file: &SourceFile<'_>, diagnostics: Vec<Diagnostic>, with_excerpts: bool) -> Vec<Self> {
        let Some(last) = diagnostics.iter().map(Diagnostic::end).max() else { return Vec::new() };
        let (lines, masked) = (LineIndex::new(file.text, last), secrets::mask(file.text, file.secrets()));
        let suggest = |fix: Fix| {
            let is_secret = |edit: &Edit| masked[edit.span] != file.text[edit.span];
            (fix.files.is_empty() && !fix.edits.iter().any(is_secret)).then(|| Suggestion {
                title: fix.title,
                safe: fix.safe,
                preview: with_excerpts.then(|| Preview::new(&masked, &fix.edits)).flatten(),
                merged: merge(file.text, &fix.edits)
                    .filter(|edit| !is_secret(edit))
                    .map(|edit| (lines.region(edit.span), edit.text)),
                edits: fix.edits.into_iter().map(|edit| (lines.region(edit.span), edit)).collect(),
            })
        };
        let locate = |diagnostic: Diagnostic| Self {
            filed_under: diagnostic.filed_under().clone(),
            file: diagnostic.file,
            rule: diagnostic.rule,
            severity: diagnostic.severity,
            message: file.masked(match diagnostic.omitted {
                0 => diagnostic.message,
                omitted => format!("{} ({omitted} more of this rule in this file are not listed.)", diagnostic.message),
            }),
            help: file.masked(diagnostic.help),
            targets: if diagnostic.targets.is_empty() { file.targets } else { diagnostic.targets },
            own_targets: diagnostic.targets,
            region: lines.region(diagnostic.span),
            excerpt: (with_excerpts && !masked.is_empty()).then(|| Box::new(Excerpt::new(&masked, diagnostic.span))),
            related: diagnostic.related,
            fixable: diagnostic.fix.as_ref().map(|fix| fix.safe),
            suggestion: diagnostic.fix.and_then(suggest),
            fingerprint: diagnostic.fingerprint,
            line_hash: None,
            baseline_keys: diagnostic.baseline_keys,
            fallback_only: false,
            omitted: diagnostic.omitted,
            change_rank: ChangeRank::Unchanged,
        };
        diagnostics.into_iter().map(locate).collect()
    }

    /// Each thing that the finding costs users: a part of it, for one target. Two snapshots of a repository share those that
    /// are not new.
    pub(crate) fn costs(&self) -> impl Iterator<Item = (&Path, Fingerprint, Option<Target>, bool, usize)> {
        let targets = move || self.own_targets.iter().map(Some).chain([None]);
        let cost = move |key, target| (&*self.filed_under, key, target, self.severity == Severity::Error, self.omitted);
        self.baseline_keys.iter().flat_map(move |&key| targets().map(move |target| cost(key, target)))
    }

    /// Unique within a repository.
    pub(crate) fn fingerprint_in(&self, root: &Path) -> Fingerprint {
        let path = |path| crate::text::paths::relative_bytes(path, root);
        self.fingerprint.with(path(&self.filed_under)).with(path(&self.file))
    }

    /// The message and the help, for an output that has one field for both.
    pub(crate) fn advice(&self) -> String {
        let stop = if self.message.ends_with(['.', '?', ')']) { "" } else { "." };
        format!("{}{stop} {}", self.message, self.help)
    }
}
