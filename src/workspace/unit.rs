//! What was found in one skill with its files, or in one other file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::parse::markers::{is_markdown, may_have_markers};
use crate::report::Finding;
use crate::repository::{Failure, Location, Source};
use crate::routes::{Audience, DefinitionSummary, SkillSummary};
use crate::rules::{Fingerprint, Fix, Rule};
use crate::skill::FileKind;
use crate::text::Span;

pub(crate) struct Unit {
    pub location: Location,
    pub audience: Audience,
    /// Of its own file.
    pub kind: FileKind,
    pub changed: bool,
    /// False if the run is about one other file, so that this unit is not counted at all.
    pub is_reported: bool,
    /// It is counted as unchanged, and not as checked.
    pub left_out: bool,
    /// `None` for what only looks like a skill, such as a dangling symlink or a loose Markdown file.
    pub summary: Option<Arc<SkillSummary>>,
    /// For a subagent or a command.
    pub definition: Option<DefinitionSummary>,
    /// The text up to the body, in which a project rule's finding is shown.
    pub head: Arc<Source>,
    /// The paths outside the skill that its SKILL.md names as Markdown.
    pub reached_outside: Vec<PathBuf>,
    /// Those of its files that were read, and may have a catalogue.
    pub marked: Vec<Arc<Path>>,
    pub findings: Vec<Finding>,
    pub baselined: usize,
    pub suppressed: usize,
    pub candidates: Vec<Candidate>,
    pub failures: Vec<Failure>,
}

/// A fix that has yet to be proven on the whole repository.
#[derive(Clone)]
pub(crate) struct Candidate {
    pub file: Arc<Path>,
    /// The text that the fix's edits apply to.
    pub text: Arc<str>,
    pub fix: Fix,
    /// How many findings it fixes.
    pub findings: usize,
    /// The one finding that it is shown with. `None` for all the fixes of one file together.
    pub shown_with: Option<(&'static Rule, Span, Fingerprint)>,
    /// False if this run may not write the file, or if the fixes of its file as a whole include this one.
    pub may_apply: bool,
}

impl Unit {
    pub(super) fn new(location: Location, audience: Audience, changed: bool) -> Self {
        Self {
            location,
            audience,
            kind: FileKind::Skill,
            changed,
            is_reported: true,
            left_out: false,
            summary: None,
            definition: None,
            head: Arc::default(),
            reached_outside: Vec::new(),
            marked: Vec::new(),
            findings: Vec::new(),
            baselined: 0,
            suppressed: 0,
            candidates: Vec::new(),
            failures: Vec::new(),
        }
    }

    pub(super) fn is_definition(&self) -> bool {
        matches!(self.kind, FileKind::Subagent | FileKind::Command)
    }

    /// Remembers a file that may have a catalogue, so that none has to be read again to find them.
    pub(super) fn note_markers(&mut self, file: &Arc<Path>, text: &str) {
        if is_markdown(file) && may_have_markers(text) {
            self.marked.push(file.clone());
        }
    }

    pub(super) fn fail(&mut self, file: &Path, why: impl ToString) {
        self.failures.push(Failure::new(file, why));
    }

    /// Takes in what was found in some of its files.
    pub(super) fn absorb(&mut self, mut part: Self) {
        self.baselined += part.baselined;
        self.suppressed += part.suppressed;
        self.marked.append(&mut part.marked);
        self.findings.append(&mut part.findings);
        self.candidates.append(&mut part.candidates);
        self.failures.append(&mut part.failures);
    }
}
