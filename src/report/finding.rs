use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::excerpt::{Excerpt, Preview};
use super::fingerprint::Fingerprint;
use crate::rules::{Fix, Raised, Related, Rule, Severity};
use crate::skill::Skill;
use crate::targets::Targets;
use crate::text::{Edit, LineIndex, Patched, Region, Span, newline, secrets};

/// A problem, with all that outputs need once its file's text is gone.
pub(crate) struct Finding {
    pub file: Arc<Path>,
    pub rule: &'static Rule,
    pub severity: Severity,
    pub message: String,
    pub help: String,
    pub targets: Targets,
    pub region: Region,
    pub excerpt: Option<Box<Excerpt>>,
    pub related: Option<Related>,
    /// Whether its fix is safe, if it has one.
    pub fixable: Option<bool>,
    /// The fix, unless its text would give away a credential.
    pub suggestion: Option<Suggestion>,
    /// Unique within `filed_under`, and the same when lines move.
    pub fingerprint: Fingerprint,
    pub facets: Vec<Fingerprint>,
    pub filed_under: Arc<Path>,
    /// Another file whose change or removal can bring it about.
    pub involves: Option<PathBuf>,
    pub change_rank: ChangeRank,
}

/// How close a finding is to what a pull request changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ChangeRank {
    ChangedLine,
    ChangedSkill,
    Unchanged,
}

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
    pub(crate) fn all(skill: &Skill<'_>, raised: Vec<Raised>, with_excerpts: bool) -> Vec<Self> {
        let edits = raised.iter().flat_map(|raised| &raised.diagnostic.fix).flat_map(|fix| &fix.edits);
        let ends = raised.iter().map(|raised| raised.span.end).chain(edits.map(|edit| edit.span.end));
        let Some(last) = ends.max() else { return Vec::new() };
        let (lines, masked) = (LineIndex::new(skill.text, last), secrets::mask(skill.text, skill.secrets()));
        let suggest = |fix: Fix| {
            let is_secret = |edit: &Edit| masked[edit.span] != skill.text[edit.span];
            (!fix.edits.iter().any(is_secret)).then(|| Suggestion {
                title: fix.title,
                safe: fix.safe,
                preview: with_excerpts.then(|| Preview::new(&masked, &fix.edits)).flatten(),
                merged: merge(skill.text, &fix.edits)
                    .filter(|edit| !is_secret(edit))
                    .map(|edit| (lines.region(edit.span), edit.text)),
                edits: fix.edits.into_iter().map(|edit| (lines.region(edit.span), edit)).collect(),
            })
        };
        let mut seen = HashMap::new();
        let finish = |Raised { rule, severity, span, diagnostic, omitted }| {
            let identity =
                Fingerprint::of(rule, &masked, span, diagnostic.subject.as_deref()).with(omitted.to_string());
            // An accepted warning must not hide the error that it becomes for another target.
            let identity = if diagnostic.harmless { identity.with("harmless") } else { identity };
            let occurrence = seen.entry(identity).and_modify(|count| *count += 1).or_insert(0_usize);
            Self {
                file: skill.location.file.clone(),
                rule,
                severity,
                message: skill.masked(match omitted {
                    0 => diagnostic.message,
                    _ => format!("{} ({omitted} more of this rule in this file are not listed.)", diagnostic.message),
                }),
                help: skill.masked(diagnostic.help),
                targets: if diagnostic.targets.is_empty() { skill.targets } else { diagnostic.targets },
                region: lines.region(span),
                excerpt: (with_excerpts && !masked.is_empty()).then(|| Box::new(Excerpt::new(&masked, span))),
                related: diagnostic.related,
                fixable: diagnostic.fix.as_ref().map(|fix| fix.safe),
                suggestion: diagnostic.fix.and_then(suggest),
                fingerprint: identity.with(occurrence.to_string()),
                facets: diagnostic.facets.iter().map(|facet| identity.with(facet)).collect(),
                filed_under: diagnostic.filed_under.unwrap_or_else(|| skill.location.file.clone()),
                involves: diagnostic.involves,
                change_rank: ChangeRank::Unchanged,
            }
        };
        raised.into_iter().map(finish).collect()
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
