//! Why a skill does not arrive.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use crate::text::{Edit, Span};

pub(crate) type CauseId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum CauseKind {
    /// A manifest is not JSON.
    Syntax,
    /// A manifest's key is missing, or its value is refused.
    Field,
    Path,
    Version,
    /// The author opted out. No rule reports it.
    Intended,
    Ignored,
    LinkAsText,
    NoSkillFile,
    Command,
    Nested,
    TooDeep,
    DotFolder,
    LinkedFile,
    /// Whatever else keeps a published skill from arriving.
    Undelivered,
    EmptyPlugin,
    UnlistedPlugin,
    UnlistedSkill,
    /// No route reaches most of the repository's skills.
    Unreached,
}

impl CauseKind {
    /// Of several ways by which a skill fails to arrive, the lightest is the one that its author meant.
    pub(super) fn weight(self) -> usize {
        match self {
            Self::Syntax | Self::Field | Self::Path | Self::Version | Self::Intended => 2,
            Self::EmptyPlugin | Self::UnlistedPlugin | Self::UnlistedSkill | Self::Unreached => 100,
            _ => 3,
        }
    }
}

/// What a cause costs, whether or not a skill is among it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Extent {
    Marketplace,
    Plugin,
    Extension,
    /// A path that was to lead to a skill, and that nothing makes up for.
    Skill,
    /// A path beside others that are searched in any case.
    Path,
    /// The manifest is passed over.
    Manifest,
    /// The target carries on.
    Nothing,
}

pub(crate) struct Cause {
    pub kind: CauseKind,
    /// The file to change or, if there is no `span`, the file or folder of the skills that are lost.
    pub file: Arc<Path>,
    pub span: Option<Span>,
    /// Tells it from others at the same place.
    pub subject: String,
    /// A sentence without its full stop.
    pub problem: String,
    pub help: String,
    pub fix: Option<(&'static str, Vec<Edit>)>,
    pub may_be_deliberate: bool,
    /// The things that it is about, if it speaks for several.
    pub items: Vec<String>,
}

impl Cause {
    pub(super) fn new(kind: CauseKind, file: &Path, problem: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            kind,
            file: file.into(),
            span: None,
            subject: String::new(),
            problem: problem.into(),
            help: help.into(),
            fix: None,
            may_be_deliberate: false,
            items: Vec::new(),
        }
    }

    pub(super) fn at(self, span: Span) -> Self {
        Self { span: Some(span), ..self }
    }

    pub(super) fn about(self, subject: impl Into<String>) -> Self {
        Self { subject: subject.into(), ..self }
    }

    pub(super) fn fix(self, title: &'static str, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self { fix: Some((title, edits.into_iter().collect())), ..self }
    }

    pub(super) fn deliberate_if(self, may_be_deliberate: bool) -> Self {
        Self { may_be_deliberate, ..self }
    }
}

/// Past this many of one kind in one file, the last stands for the rest.
const MAX_IN_FILE: usize = 10_000;

type Identity = (CauseKind, Arc<Path>, Option<Span>, String);

/// Each cause once, however many routes meet it.
#[derive(Default)]
pub(super) struct Causes {
    list: Vec<Cause>,
    ids: HashMap<Identity, CauseId>,
    in_file: HashMap<(CauseKind, Arc<Path>), Vec<CauseId>>,
}

impl Causes {
    pub(super) fn add(&mut self, cause: Cause) -> CauseId {
        let identity = (cause.kind, cause.file.clone(), cause.span, cause.subject.clone());
        if let Some(&known) = self.ids.get(&identity) {
            return known;
        }
        let alike = self.in_file.entry((cause.kind, cause.file.clone())).or_default();
        if let Some(&last) = alike.get(MAX_IN_FILE - 1) {
            return last;
        }
        let id = self.list.len();
        alike.push(id);
        self.ids.insert(identity, id);
        self.list.push(cause);
        id
    }

    pub(super) fn get(&self, id: CauseId) -> &Cause {
        &self.list[id]
    }

    pub(super) fn weight(&self, obstacles: &[CauseId]) -> usize {
        obstacles.iter().map(|&id| self.list[id].kind.weight()).sum()
    }

    pub(super) fn into_list(self) -> Vec<Cause> {
        self.list
    }
}
