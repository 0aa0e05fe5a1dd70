//! One skill, with everything that rules ask about it. Each answer is worked out once, and only if asked for.

mod literal;
mod outcome;
mod references;
mod source;

use std::borrow::Cow;
use std::cell::OnceCell;

pub(crate) use outcome::{Effect, Outcome};
pub(crate) use references::Reference;
pub(crate) use source::{Source, SourceError};

use crate::discover::{Entry, Location, Lookup, Tree};
use crate::parse::forgiving;
use crate::parse::frame::Frame;
use crate::parse::intended::Intended;
use crate::parse::markdown::Markdown;
use crate::parse::strict::{self, Fault};
use crate::parse::suppression::{self, Suppression};
use crate::parse::yaml::Node;
use crate::targets::model::{FieldViolation, Input, Parses, Reading};
use crate::targets::{Target, Targets};
use crate::text::secrets::{self, Secret};
use crate::text::{LineIndex, Region, Span};

pub(crate) struct Skill<'a> {
    pub text: &'a str,
    pub source_error: Option<SourceError>,
    pub location: &'a Location,
    pub tree: &'a Tree,
    pub targets: Targets,
    pub frame: Frame,
    folder_name: Cow<'a, str>,
    parses: Parses,
    intended: OnceCell<Intended>,
    strict: OnceCell<(strict::Document<'a>, Vec<Fault>)>,
    forgiving: OnceCell<forgiving::Parsed>,
    markdown: OnceCell<Markdown>,
    violations: OnceCell<Vec<(Target, FieldViolation)>>,
    outcome: OnceCell<Outcome>,
    outcome_if_repaired: OnceCell<Outcome>,
    outcome_for_other_agents: OnceCell<Outcome>,
    broken_links: OnceCell<Vec<(Span, Reference, Lookup)>>,
    secrets: OnceCell<Vec<Secret>>,
    bundled_files: OnceCell<Vec<String>>,
}

impl<'a> Skill<'a> {
    pub(crate) fn new(source: &'a Source, location: &'a Location, tree: &'a Tree, targets: Targets) -> Self {
        Self {
            text: &source.text,
            source_error: source.source_error,
            location,
            tree,
            targets,
            frame: Frame::locate(&source.text),
            folder_name: location.folder_name(),
            parses: Parses::default(),
            intended: OnceCell::new(),
            strict: OnceCell::new(),
            forgiving: OnceCell::new(),
            markdown: OnceCell::new(),
            violations: OnceCell::new(),
            outcome: OnceCell::new(),
            outcome_if_repaired: OnceCell::new(),
            outcome_for_other_agents: OnceCell::new(),
            broken_links: OnceCell::new(),
            secrets: OnceCell::new(),
            bundled_files: OnceCell::new(),
        }
    }

    pub(crate) fn folder_name(&self) -> &str {
        &self.folder_name
    }

    fn folder_to_match(&self) -> Option<&str> {
        (!self.location.is_repository_root()).then_some(&self.folder_name)
    }

    pub(crate) fn body(&self) -> &'a str {
        &self.text[self.frame.body_start..]
    }

    pub(crate) fn span(&self, part: &str) -> Span {
        Span::of(self.text, part)
    }

    pub(crate) fn region(&self, span: Span) -> Region {
        LineIndex::new(self.text, span.end).region(span)
    }

    /// Whether there is a skill's text to check.
    pub(crate) fn is_readable(&self) -> bool {
        self.location.entry == Entry::Skill
            && self.source_error.is_none()
            && self.over_limit().is_none()
            && !self.is_link_as_text()
    }

    pub(crate) fn is_link_as_text(&self) -> bool {
        let path = if self.text.len() < 1024 && self.location.entry == Entry::Skill { self.text.trim() } else { "" };
        path.ends_with(".md") && (path.starts_with("../") || !path.contains(' ')) && !path.contains('\n')
    }

    /// The name as it was meant, or else the folder's.
    pub(crate) fn name(&self) -> &str {
        self.field_text("name").map_or(&self.folder_name, str::trim)
    }

    pub(crate) fn name_span(&self) -> Span {
        self.field("name").map_or(self.frame.opener, |name| name.span.first_line(self.text))
    }

    pub(crate) fn bundled_files(&self) -> &[String] {
        self.bundled_files.get_or_init(|| self.tree.bundled_files(self.location.folder()))
    }

    pub(crate) fn intended(&self) -> &Intended {
        self.intended.get_or_init(|| {
            let header = self.frame.header.unwrap_or_default();
            Intended::read(self.text, &self.frame, &self.parses.get(&self.text[header]))
        })
    }

    /// A value as the author meant it.
    pub(crate) fn field(&self, path: &str) -> Option<&Node> {
        self.intended().fields.get(path)
    }

    /// A value's text, unless it is blank or not a scalar.
    pub(crate) fn field_text(&self, path: &str) -> Option<&str> {
        self.field(path)?.as_str().filter(|text| !text.trim_start().is_empty())
    }

    /// The `skillcomb: ignore` comments.
    pub(crate) fn suppressions(&self) -> Vec<Suppression> {
        let in_value = |offset| self.intended().fields.scalar_holds(offset);
        suppression::find(self.text, &self.frame, in_value, || self.markdown())
    }

    /// Which limit the header is past, and where.
    pub(crate) fn over_limit(&self) -> Option<(&'static str, usize)> {
        match self.frame.header {
            Some(header) if header.len() > crate::parse::MAX_HEADER_BYTES => {
                Some(("is over 256 KiB", self.frame.opener.start))
            }
            _ if self.targets.yaml().is_empty() => None,
            _ => self.intended().over_limit,
        }
    }

    /// The strict parse and all its faults, if `strict` is selected.
    pub(crate) fn strict(&self) -> Option<&(strict::Document<'a>, Vec<Fault>)> {
        self.targets.contains(Target::STRICT).then(|| {
            self.strict.get_or_init(|| {
                let document = strict::parse(self.text);
                let faults = document
                    .faults()
                    .iter()
                    .cloned()
                    .chain(strict::validate(&document, self.folder_to_match()))
                    .collect();
                (document, faults)
            })
        })
    }

    /// The forgiving parse, if `forgiving` is selected.
    pub(crate) fn forgiving(&self) -> Option<&forgiving::Parsed> {
        self.targets
            .contains(Target::FORGIVING)
            .then(|| self.forgiving.get_or_init(|| forgiving::Parsed::new(self.text)))
    }

    pub(crate) fn markdown(&self) -> &Markdown {
        self.markdown.get_or_init(|| Markdown::parse(self.text, self.frame.body_start))
    }

    pub(crate) fn secrets(&self) -> &[Secret] {
        self.secrets.get_or_init(|| secrets::find(self.text))
    }

    /// `text` without any part of this skill's credentials.
    pub(crate) fn masked(&self, text: String) -> String {
        secrets::mask_pieces(text, self.text, self.secrets())
    }

    /// What each selected target has against the fields as they were meant.
    pub(crate) fn violations(&self) -> &[(Target, FieldViolation)] {
        self.violations.get_or_init(|| {
            let of = |target: Target| Some(target.yaml()?.violations(&self.intended().fields, self.folder_to_match()));
            self.targets
                .iter()
                .flat_map(|target| of(target).into_iter().flatten().map(move |violation| (target, violation)))
                .collect()
        })
    }

    pub(crate) fn reading(&self, target: Target) -> Reading {
        self.reading_of(self.text, target)
    }

    fn reading_of(&self, text: &str, target: Target) -> Reading {
        let is_utf8 = !matches!(self.source_error, Some(SourceError::NotUtf8 { .. }));
        let (folder, folder_to_match) = (self.folder_name(), self.folder_to_match());
        target.read(&Input { text, bytes: self.text.len(), is_utf8, folder, folder_to_match, parses: &self.parses })
    }
}
