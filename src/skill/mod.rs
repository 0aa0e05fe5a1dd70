//! One file, with everything that rules ask about it. Each answer is worked out once, and only if asked for.

mod bundle;
mod definition;
mod literal;
mod openai_yaml;
mod outcome;
mod paths;
mod plugin;
mod references;
mod size;
mod source;
mod switch;
mod tools;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Deref;

pub(crate) use bundle::{Bundle, BundledFile, is_page_name};
pub(crate) use openai_yaml::{OPENAI_YAML, OpenAiYaml};
pub(crate) use outcome::{Effect, Outcome};
pub(crate) use paths::{Call, is_anchored};
pub(crate) use plugin::{Plugin, Plugins};
pub(crate) use references::{LinkFault, Reference, possible_destinations};
pub(crate) use source::{FileKind, SourceFile, Subject, is_markdown_name};
pub(crate) use tools::Tool;

pub(crate) use crate::repository::{Source, SourceError};

use crate::parse::forgiving;
use crate::parse::frame::Frame;
use crate::parse::intended::Intended;
use crate::parse::strict::{self, Fault};
use crate::parse::suppression::{self, Suppression};
use crate::parse::yaml::Node;
use crate::repository::Entry;
use crate::targets::Target;
use crate::targets::model::{FieldViolation, Input, Parses, Reading};
use crate::text::{Span, line_at};

/// A [`SourceFile`] with its header: a skill, a subagent or a command. For another kind of file the header is empty.
pub(crate) struct Document<'a> {
    file: SourceFile<'a>,
    pub frame: Frame,
    folder_name: Cow<'a, str>,
    parses: Parses,
    intended: OnceCell<Intended>,
    strict: OnceCell<(strict::Document<'a>, Vec<Fault>)>,
    forgiving: OnceCell<forgiving::Parsed>,
    violations: OnceCell<Vec<(Target, FieldViolation)>>,
    outcome: OnceCell<Outcome>,
    outcome_if_repaired: OnceCell<Outcome>,
    outcome_for_other_agents: OnceCell<Outcome>,
}

impl<'a> Deref for Document<'a> {
    type Target = SourceFile<'a>;

    fn deref(&self) -> &SourceFile<'a> {
        &self.file
    }
}

impl<'a> Document<'a> {
    pub(crate) fn new(source: &'a Source, subject: Subject<'a>) -> Self {
        // No agent reads a reference's header, so nothing but a plain one is taken for one.
        let is_plain = subject.kind == FileKind::Reference && source.text.starts_with("---");
        let may_have_header = (subject.kind.has_header() || is_plain) && !source.is_too_large();
        let frame = Frame::locate_with(if may_have_header { &source.text } else { "" }, subject.kind.keys());
        Self {
            file: SourceFile::new(source, subject, frame.body_start),
            frame,
            folder_name: match subject.kind.definition() {
                Some(_) => subject.path.file_stem().unwrap_or_default().to_string_lossy(),
                None => subject.location.folder_name(),
            },
            parses: Parses::default(),
            intended: OnceCell::new(),
            strict: OnceCell::new(),
            forgiving: OnceCell::new(),
            violations: OnceCell::new(),
            outcome: OnceCell::new(),
            outcome_if_repaired: OnceCell::new(),
            outcome_for_other_agents: OnceCell::new(),
        }
    }

    /// For a subagent or a command, the stem of its file.
    pub(crate) fn folder_name(&self) -> &str {
        &self.folder_name
    }

    fn folder_to_match(&self) -> Option<&str> {
        (!self.location.is_repository_root()).then_some(&self.folder_name)
    }

    /// Whether there is text to look at, however little sense it makes.
    pub(crate) fn has_text(&self) -> bool {
        self.kind != FileKind::Skill || self.location.entry == Entry::Skill
    }

    /// Whether the header and the body can be checked. A stray byte that is not UTF-8 does not stop that.
    pub(crate) fn is_readable(&self) -> bool {
        self.has_text()
            && !self.is_too_large()
            && !self.is_wide()
            && self.over_limit().is_none()
            && !self.is_link_as_text()
    }

    /// The text up to the body or, without a header, the first line.
    pub(crate) fn head(&self) -> Source {
        const LONGEST_LINE: usize = 4096;
        let end = match self.frame.header {
            Some(_) => self.frame.body_start,
            None => crate::text::floor_boundary(self.text, line_at(self.text, 0).next.min(LONGEST_LINE)),
        };
        self.text[..end].to_owned().into()
    }

    pub(crate) fn is_link_as_text(&self) -> bool {
        let path = if self.text.len() < 1024 && self.kind == FileKind::Skill && self.has_text() {
            self.text.trim()
        } else {
            ""
        };
        path.ends_with(".md") && (path.starts_with("../") || !path.contains(' ')) && !path.contains('\n')
    }

    /// The name as it was meant, or else the folder's.
    pub(crate) fn name(&self) -> &str {
        self.field_text("name").map_or(&self.folder_name, str::trim)
    }

    pub(crate) fn name_span(&self) -> Span {
        self.field("name").map_or(self.frame.opener, |name| name.span.first_line(self.text))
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
    pub(crate) fn suppressions(&self, is_rule: fn(&str) -> bool) -> Vec<Suppression> {
        if self.is_too_large() {
            return Vec::new();
        } else if !self.is_markdown() {
            return suppression::in_plain_text(self.text, is_rule);
        }
        let in_value = |offset| self.intended().fields.scalar_holds(offset);
        suppression::in_markdown(self.text, &self.frame, in_value, || self.markdown(), is_rule)
    }

    /// Which limit the header is past, and where.
    pub(crate) fn over_limit(&self) -> Option<(&'static str, usize)> {
        match self.frame.header {
            Some(header) if header.len() > crate::parse::MAX_HEADER_BYTES => {
                Some(("is over 256 KiB", self.frame.opener.start))
            }
            _ if self.targets.yaml().is_empty() || !self.kind.has_header() => None,
            _ => self.intended().over_limit,
        }
    }

    /// The strict parse and all its faults, if `strict` is selected.
    pub(crate) fn strict(&self) -> Option<&(strict::Document<'a>, Vec<Fault>)> {
        self.targets.contains(Target::Strict).then(|| {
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
            .contains(Target::Forgiving)
            .then(|| self.forgiving.get_or_init(|| forgiving::Parsed::new(self.text)))
    }

    /// What each selected target has against the fields as they were meant.
    pub(crate) fn violations(&self) -> &[(Target, FieldViolation)] {
        self.violations.get_or_init(|| {
            let of =
                |target: Target| Some(self.format(target)?.violations(&self.intended().fields, self.folder_to_match()));
            self.targets
                .iter()
                .flat_map(|target| of(target).into_iter().flatten().map(move |violation| (target, violation)))
                .collect()
        })
    }

    pub(crate) fn reading(&self, target: Target) -> Reading {
        self.read(self.text, target, !matches!(self.source_error, Some(SourceError::NotUtf8 { .. })))
    }

    /// As if the encoding were sound, since `invalid-utf8` speaks for that.
    fn reading_of(&self, text: &str, target: Target) -> Reading {
        self.read(text, target, true)
    }

    fn read(&self, text: &str, target: Target, is_utf8: bool) -> Reading {
        let (folder, folder_to_match) = (self.folder_name(), self.folder_to_match());
        let is_in_plugin = self.location.is_only_in_plugin();
        let input = Input {
            text,
            bytes: self.text.len(),
            is_utf8,
            folder,
            folder_to_match,
            is_in_plugin,
            parses: &self.parses,
        };
        match self.kind.definition().and_then(|_| self.format(target)) {
            Some(format) => format.reading(&input),
            None => target.read(&input),
        }
    }
}
