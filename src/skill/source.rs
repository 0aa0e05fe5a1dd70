//! A file's text, and what every kind of file has.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;

use super::{Bundle, LinkFault, Plugin, Plugins};
use crate::parse::markdown::Markdown;
use crate::parse::markdown::anchors::Anchors;
use crate::parse::mentions::Mention;
use crate::repository::{Location, Source, SourceError, Tree};
use crate::targets::Targets;
use crate::text::secrets::{self, Secret};
use crate::text::{LineIndex, Region, Span};

/// What a file is to an agent. A rule says which kinds it checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    /// A SKILL.md, or whatever lies in the place of one.
    Skill,
    /// Markdown that a SKILL.md leads to.
    Reference,
    /// Any other text that ships with a skill.
    Bundled,
    Subagent,
    Command,
    Manifest,
}

impl FileKind {
    pub(crate) const ALL: &[Self] =
        &[Self::Skill, Self::Reference, Self::Bundled, Self::Subagent, Self::Command, Self::Manifest];

    /// The Markdown of a skill that a model is led to read.
    pub(crate) const PAGES: &[Self] = &[Self::Skill, Self::Reference];
    /// The files whose header an agent acts on.
    pub(crate) const DEFINITIONS: &[Self] = &[Self::Skill, Self::Subagent, Self::Command];
    pub(crate) const PROSE: &[Self] = &[Self::Skill, Self::Reference, Self::Subagent, Self::Command];

    pub(crate) fn has_header(self) -> bool {
        Self::DEFINITIONS.contains(&self)
    }
}

pub(crate) fn is_markdown_name(name: &str) -> bool {
    name.ends_with(".md") || name.ends_with(".markdown")
}

/// Everything about a file but its text, which fixes change.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub path: &'a Arc<Path>,
    pub kind: FileKind,
    /// The skill that it belongs to, or else its own.
    pub location: &'a Location,
    pub tree: &'a Tree,
    pub targets: Targets,
    /// Those of them that the user did not name, and that read the file from another agent's place.
    pub borrowed: Targets,
    /// The skill's files, if they are listed already.
    pub bundle: Option<&'a Bundle>,
    /// `None` for a file that is read outside an analysis.
    pub plugins: Option<&'a Plugins>,
}

impl<'a> Subject<'a> {
    pub(crate) fn skill(location: &'a Location, tree: &'a Tree, targets: Targets) -> Self {
        Self {
            path: &location.file,
            kind: FileKind::Skill,
            location,
            tree,
            targets,
            borrowed: Targets::NONE,
            bundle: None,
            plugins: None,
        }
    }
}

/// One file of any kind. Each answer is worked out once, and only if asked for.
pub(crate) struct SourceFile<'a> {
    pub path: &'a Arc<Path>,
    pub kind: FileKind,
    /// The skill that it belongs to, or else its own.
    pub location: &'a Location,
    pub tree: &'a Tree,
    pub targets: Targets,
    pub borrowed: Targets,
    pub text: &'a str,
    pub source_error: Option<SourceError>,
    /// Where the text after the header starts.
    pub body_start: usize,
    markdown: OnceCell<Markdown>,
    secrets: OnceCell<Vec<Secret>>,
    shared_bundle: Option<&'a Bundle>,
    own_bundle: OnceCell<Bundle>,
    pub(super) mentions: OnceCell<Vec<Mention<'a>>>,
    pub(super) link_faults: OnceCell<Option<Vec<(Span, LinkFault)>>>,
    pub(super) skimmed_anchors: OnceCell<Anchors>,
    pub(super) anchors: OnceCell<Anchors>,
    pub(super) prefix: OnceCell<String>,
    pub(super) plugins: Option<&'a Plugins>,
    pub(super) plugin: OnceCell<Option<&'a Plugin>>,
    pub(super) claude_project: OnceCell<Option<&'a Path>>,
}

impl<'a> SourceFile<'a> {
    pub(super) fn new(source: &'a Source, subject: Subject<'a>, body_start: usize) -> Self {
        let Subject { path, kind, location, tree, targets, borrowed, bundle, plugins } = subject;
        Self {
            path,
            kind,
            location,
            tree,
            targets,
            borrowed,
            text: &source.text,
            source_error: source.source_error,
            body_start,
            markdown: OnceCell::new(),
            secrets: OnceCell::new(),
            shared_bundle: bundle,
            own_bundle: OnceCell::new(),
            mentions: OnceCell::new(),
            link_faults: OnceCell::new(),
            skimmed_anchors: OnceCell::new(),
            anchors: OnceCell::new(),
            prefix: OnceCell::new(),
            plugins,
            plugin: OnceCell::new(),
            claude_project: OnceCell::new(),
        }
    }

    pub(crate) fn subject(&self) -> Subject<'a> {
        let Self { path, kind, location, tree, targets, borrowed, shared_bundle: bundle, plugins, .. } = *self;
        Subject { path, kind, location, tree, targets, borrowed, bundle, plugins }
    }

    /// The files of the skill that it belongs to.
    pub(crate) fn bundle(&self) -> &Bundle {
        self.shared_bundle.unwrap_or_else(|| self.own_bundle.get_or_init(|| Bundle::list(self.tree, self.location)))
    }

    pub(crate) fn is_markdown(&self) -> bool {
        FileKind::PROSE.contains(&self.kind) || self.path.to_str().is_some_and(is_markdown_name)
    }

    pub(crate) fn is_too_large(&self) -> bool {
        matches!(self.source_error, Some(SourceError::TooLarge { .. }))
    }

    /// Whether it is in an encoding such as UTF-16, of which next to nothing can be read as UTF-8.
    pub(crate) fn is_wide(&self) -> bool {
        self.source_error.is_some() && self.text.bytes().take(64).any(|byte| byte == 0)
    }

    pub(crate) fn body(&self) -> &'a str {
        &self.text[self.body_start..]
    }

    pub(crate) fn span(&self, part: &str) -> Span {
        Span::of(self.text, part)
    }

    pub(crate) fn region(&self, span: Span) -> Region {
        LineIndex::new(self.text, span.end).region(span)
    }

    pub(crate) fn markdown(&self) -> &Markdown {
        self.markdown.get_or_init(|| Markdown::parse(self.text, self.body_start))
    }

    pub(crate) fn secrets(&self) -> &[Secret] {
        self.secrets.get_or_init(|| secrets::find(self.text))
    }

    /// `text` without any part of this file's credentials.
    pub(crate) fn masked(&self, text: String) -> String {
        secrets::mask_pieces(text, self.text, self.secrets())
    }
}
