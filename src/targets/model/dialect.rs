//! The YAML libraries behind the readers, as differences from one shared parser.

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

use super::Skip;
use crate::parse::yaml::{self, Document, Error, Feature, Node, Schema, Style, Value};

/// The headers parsed so far for one file. Readers mostly cut out the same text, and then share one parse.
#[derive(Default)]
pub(crate) struct Parses(RefCell<Vec<(Box<str>, Parse)>>);

type Parse = Result<Rc<Document>, Error>;

impl Parses {
    pub(crate) fn get(&self, header: &str) -> Parse {
        let header = header.strip_suffix('\n').map_or(header, |header| header.strip_suffix('\r').unwrap_or(header));
        let mut parses = self.0.borrow_mut();
        if let Some((_, result)) = parses.iter().find(|(text, _)| &**text == header) {
            return result.clone();
        }
        let result = yaml::parse(header).map(Rc::new);
        parses.push((header.into(), result.clone()));
        result
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Dialect {
    pub schema: Schema,
    pub refuses: &'static [Feature],
    /// What it shows for a control character, if it accepts one.
    pub control_as: Option<&'static str>,
    /// Whether a tab at the start of a line is skipped, and adds no indentation.
    pub skips_leading_tabs: bool,
    /// Whether a block at the very end of the header loses its last line break.
    pub trims_final_block: bool,
}

impl Dialect {
    pub(crate) const YAML_1_2: Self = Self {
        schema: Schema::Core,
        refuses: &[Feature::LooseIndent, Feature::DuplicateKey, Feature::SecondDocument],
        control_as: None,
        skips_leading_tabs: false,
        trims_final_block: false,
    };

    pub(crate) fn parse(&self, header: &str, parses: &Parses) -> Result<Rc<Document>, Skip> {
        let document = parses
            .get(header)
            .or_else(|_| parses.get(&self.tolerate(header)))
            .map_err(|_| "the header is not valid YAML")?;
        match document.features.iter().find(|(feature, _)| self.refuses.contains(feature)) {
            Some((feature, _)) => Err(format!("the header has {}", feature.noun()).into()),
            None => Ok(document),
        }
    }

    /// Rewrites what this library accepts and the shared parser does not.
    fn tolerate<'a>(&self, header: &'a str) -> Cow<'a, str> {
        let mut header = Cow::Borrowed(header);
        if let Some(shown) = self.control_as {
            header = header.replace(|c: char| c.is_control() && !"\0\t\r\n\u{85}".contains(c), shown).into();
        }
        if self.skips_leading_tabs {
            let untab = |line: &str| {
                let spaces = line.len() - line.trim_start_matches(' ').len();
                format!("{}{}", &line[..spaces], line.trim_start_matches([' ', '\t']))
            };
            header = header.split_inclusive('\n').map(untab).collect();
        }
        header
    }

    /// A scalar's text, as this library gives it.
    pub(crate) fn text(&self, node: &Node) -> Option<Rc<str>> {
        match &node.value {
            Value::Scalar(text, Style::FinalBlock) if self.trims_final_block => {
                Some(text.strip_suffix('\n').unwrap_or(text).into())
            }
            _ => node.text().cloned(),
        }
    }
}
