//! The YAML libraries behind the targets, as differences from one shared parser.

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

use super::Skip;
use crate::parse::yaml::{self, Document, Error, Feature, Node, Schema, Style, Value};

/// The headers parsed so far for one file. Targets mostly cut out the same text, and then share one parse.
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
    /// What the library refuses, and what the target's use of it adds.
    pub refuses: &'static [Feature],
    pub also_refuses: &'static [Feature],
    /// What it shows for a control character, if it accepts one.
    pub control_as: Option<&'static str>,
    /// Rewrites, as valid YAML, what else this library reads without complaint.
    pub leniency: Option<fn(&str) -> String>,
    /// Whether a block at the very end of the header loses its last line break.
    pub trims_final_block: bool,
}

impl Dialect {
    pub(crate) const YAML_1_2: Self = Self {
        schema: Schema::Core,
        refuses: &[Feature::LooseIndent, Feature::DuplicateKey, Feature::SecondDocument],
        also_refuses: &[],
        control_as: None,
        leniency: None,
        trims_final_block: false,
    };

    /// serde_yaml, on a port of libyaml.
    pub(crate) const SERDE_YAML: Self = Self {
        schema: Schema::Serde,
        refuses: &[
            Feature::OddAnchor,
            Feature::LeadingTab,
            Feature::EmptyKey,
            Feature::ComplexKey,
            Feature::SurrogatePair,
            Feature::UnicodeBreak,
            Feature::InnerBom,
            Feature::SecondDocument,
        ],
        ..Self::YAML_1_2
    };

    pub(crate) const JS_YAML: Self = Self {
        schema: Schema::Timestamps,
        refuses: &[
            Feature::UnknownTag,
            Feature::MistypedTag,
            Feature::DuplicateKey,
            Feature::EmptyKey,
            Feature::SecondDocument,
        ],
        ..Self::YAML_1_2
    };

    pub(crate) fn refuses(&self, feature: Feature) -> bool {
        self.refuses.contains(&feature) || self.also_refuses.contains(&feature)
    }

    pub(crate) fn parse(&self, header: &str, parses: &Parses) -> Result<Rc<Document>, Skip> {
        let document = parses
            .get(header)
            .or_else(|_| parses.get(&self.tolerate(header)))
            .map_err(|_| "the header is not valid YAML")?;
        match document.features.iter().find(|(feature, _)| self.refuses(*feature)) {
            Some((feature, _)) => Err(format!("the header has {}", feature.words().0).into()),
            None => Ok(document),
        }
    }

    /// Rewrites what this library accepts and the shared parser does not.
    fn tolerate<'a>(&self, header: &'a str) -> Cow<'a, str> {
        let mut header = Cow::Borrowed(header);
        if let Some(shown) = self.control_as {
            header = header.replace(|c: char| c.is_control() && !"\0\t\r\n\u{85}".contains(c), shown).into();
        }
        self.leniency.map(|rewrite| rewrite(&header).into()).unwrap_or(header)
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
