use std::borrow::Cow;
use std::rc::Rc;

use super::{Doubt, Parses};
use crate::parse::yaml::Document;

/// A file, as a target gets it.
pub(crate) struct Input<'a> {
    pub text: &'a str,
    pub bytes: usize,
    /// If false, `text` has U+FFFD in place of the bad bytes.
    pub is_utf8: bool,
    pub folder: &'a str,
    /// `None` at a repository's root, since a clone's name is arbitrary.
    pub folder_to_match: Option<&'a str>,
    /// Whether it comes only with a plugin, whose name is then put before its own.
    pub is_in_plugin: bool,
    pub parses: &'a Parses,
}

pub(crate) type Reading = Result<Loaded, Skip>;

/// Why a target leaves a skill out.
pub(crate) type Skip = Cow<'static, str>;

/// What a target holds after loading a skill. An `Option` is `None` where this target has no such notion.
#[derive(Clone, Debug)]
pub(crate) struct Loaded {
    pub name: Rc<str>,
    pub description: Option<Rc<str>>,
    /// Whether it shows the description with its whitespace collapsed.
    pub one_line: bool,
    /// The YAML that makes this reading a guess.
    pub doubt: Option<Doubt>,
    pub body_empty: Option<bool>,
    pub manual_only: Option<bool>,
    pub in_menu: Option<bool>,
    /// It gave up on the header, and loaded the skill without it.
    pub header_dropped: bool,
    /// The whole header, for a target that acts on other keys and may have rewritten them.
    pub header: Option<Rc<Document>>,
    /// Where it took a line of a wrapped value for something else, as offsets in the file.
    pub misread_lines: Vec<usize>,
}

impl Loaded {
    pub(crate) fn new(name: Rc<str>, description: Option<Rc<str>>) -> Self {
        Self {
            name,
            description,
            one_line: false,
            doubt: None,
            body_empty: None,
            manual_only: None,
            in_menu: None,
            header_dropped: false,
            header: None,
            misread_lines: Vec::new(),
        }
    }
}
