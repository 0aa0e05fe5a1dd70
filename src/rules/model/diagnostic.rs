use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use super::{Fingerprint, Rule};
use crate::fs::FileChange;
use crate::targets::Targets;
use crate::text::{Edit, Region, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    Error,
    Warning,
}

impl Severity {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

/// One thing that is wrong, from the rule that describes it to the report.
#[derive(Clone)]
pub(crate) struct Diagnostic {
    pub rule: &'static Rule,
    pub file: Arc<Path>,
    pub span: Span,
    pub message: String,
    pub help: String,
    /// Empty if it is not tied to any target.
    pub targets: Targets,
    /// The skill loads as written, so this is a warning whatever the rule's default level.
    pub downgraded: bool,
    /// The failure is certain, so this is an error though its rule's other findings are warnings.
    pub is_certain: bool,
    pub fix: Option<Fix>,
    pub related: Option<Related>,
    /// What identifies it in a baseline, in place of its line's text.
    pub subject: Option<String>,
    /// What else must stay the same for a baseline to accept it.
    pub detail: Option<String>,
    /// Its parts, if a baseline should accept each one apart, so that mending one does not make the rest new.
    pub facets: Vec<String>,
    /// The path that a baseline knows it by, if it may be shown on one of several files.
    pub filed_under: Option<Arc<Path>>,

    // The finishing pass sets the rest.
    pub severity: Severity,
    pub visibility: Visibility,
    /// Unique within `filed_under`, and the same when lines move.
    pub fingerprint: Fingerprint,
    /// The entries that a baseline needs to accept it.
    pub baseline_keys: Vec<Fingerprint>,
    /// How many more of this rule were past the cap.
    pub omitted: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Visibility {
    Shown,
    Suppressed,
    /// Its rule is switched off.
    Off,
    /// Another diagnostic of the same cause speaks for it.
    Merged,
    Baselined,
}

#[derive(Clone)]
pub(crate) struct Related {
    pub label: &'static str,
    pub file: Arc<Path>,
    pub region: Region,
}

#[derive(Clone)]
pub(crate) struct Fix {
    pub title: &'static str,
    /// To the file of the finding.
    pub edits: Vec<Edit>,
    /// To other files, which need not exist yet.
    pub files: Vec<FileChange>,
    /// False if it guesses at what the author wants.
    pub safe: bool,
}

impl Fix {
    pub(crate) fn safe_edits(title: &'static str, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self { title, edits: edits.into_iter().collect(), files: Vec::new(), safe: true }
    }

    pub(crate) fn unsafe_edits(title: &'static str, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self { safe: false, ..Self::safe_edits(title, edits) }
    }
}

impl Diagnostic {
    /// The context that it is reported to gives it its rule, file and span.
    pub(crate) fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            rule: crate::rules::safety_net(),
            file: Path::new("").into(),
            span: Span::default(),
            message: message.into(),
            help: help.into(),
            targets: Targets::NONE,
            downgraded: false,
            is_certain: false,
            fix: None,
            related: None,
            subject: None,
            detail: None,
            facets: Vec::new(),
            filed_under: None,
            severity: Severity::Error,
            visibility: Visibility::Shown,
            fingerprint: Fingerprint::default(),
            baseline_keys: Vec::new(),
            omitted: 0,
        }
    }

    pub(crate) fn of(self, rule: &'static Rule) -> Self {
        Self { rule, ..self }
    }

    pub(crate) fn at(self, file: &Arc<Path>, span: Span) -> Self {
        Self { file: file.clone(), span, ..self }
    }

    pub(crate) fn detail(self, detail: impl ToString) -> Self {
        Self { detail: Some(detail.to_string()), ..self }
    }

    pub(crate) fn on(self, targets: impl Into<Targets>) -> Self {
        Self { targets: targets.into(), ..self }
    }

    pub(crate) fn warning_if(self, downgraded: bool) -> Self {
        Self { downgraded, ..self }
    }

    pub(crate) fn error_if(self, is_certain: bool) -> Self {
        Self { is_certain, ..self }
    }

    pub(crate) fn fix(self, fix: impl Into<Option<Fix>>) -> Self {
        Self { fix: fix.into(), ..self }
    }

    pub(crate) fn about(self, subject: impl Into<String>) -> Self {
        Self { subject: Some(subject.into()), ..self }
    }

    /// Before the config has had its say.
    pub(crate) fn default_severity(&self) -> Severity {
        if self.downgraded {
            Severity::Warning
        } else if self.is_certain {
            Severity::Error
        } else {
            self.rule.default_severity()
        }
    }

    pub(crate) fn is_shown(&self) -> bool {
        self.visibility == Visibility::Shown
    }

    /// Whether it would be shown without a baseline.
    pub(crate) fn is_reportable(&self) -> bool {
        matches!(self.visibility, Visibility::Shown | Visibility::Baselined)
    }

    pub(crate) fn filed_under(&self) -> &Arc<Path> {
        self.filed_under.as_ref().unwrap_or(&self.file)
    }

    /// How far into its file it and its fix reach.
    pub(crate) fn end(&self) -> usize {
        self.fix.iter().flat_map(|fix| &fix.edits).map(|edit| edit.span.end).fold(self.span.end, usize::max)
    }

    /// The entries by which a baseline accepts the `occurrence` of this `identity` in a file with this `text`.
    pub(crate) fn keys_for(&self, identity: Fingerprint, occurrence: usize, text: &str) -> Vec<Fingerprint> {
        let fingerprint = identity.with(occurrence.to_string());
        // The plain fingerprint sees only the start of a long span.
        let is_cut = self.subject.is_none() && self.span.len() > Fingerprint::BYTES_PER_PART;
        match self.detail.as_deref().or(is_cut.then(|| &text[self.span])) {
            _ if !self.facets.is_empty() => self.facets.iter().map(|facet| identity.with(facet)).collect(),
            Some(detail) => vec![fingerprint.with(detail)],
            None => vec![fingerprint],
        }
    }
}
