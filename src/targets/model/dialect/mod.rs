//! The YAML libraries behind the targets, as differences from one shared parser.
//!
//! A dialect is *sure* of its answer only where it has been tested against its library:
//!
//! | Header | js-yaml 4 | Why |
//! |---|---|---|
//! | `tags: a` | reads it, surely | It is in the common core, with no `Feature`. |
//! | `tags: [a]` | reads it, surely | `Flow` is in `reads`. |
//! | `tags: !set a` | refuses it, surely | `UnknownTag` is in `refuses`. |
//! | `tags: a: b` | refuses it, surely | Its every `Fault` is in `knows`. |
//! | `tags: ! a` | reads it, in doubt | `Other` is in no list. |
//!
//! In doubt, the answer is the best guess, and the doubt is left in `Parses` for the target's reading to carry.

mod leniency;
mod libraries;
mod parses;

use std::rc::Rc;

pub(crate) use leniency::{Leniency, LineBreaks};
pub(crate) use parses::{Doubt, Parses};

use super::Skip;
use crate::parse::yaml::{Document, Error, Fault, Feature, Node, Schema, Style, Value};

/// Each fault that a library gets past costs another parse.
const MAX_TOLERATED_FAULTS: usize = 6;
const RARE_FAULT: Doubt = "a rare form of invalid YAML";

#[derive(Clone, Copy)]
pub(crate) struct Dialect {
    pub schema: Schema,
    /// What the library is tested to read as the shared parser does.
    pub reads: &'static [Feature],
    /// What it is tested to refuse.
    pub refuses: &'static [Feature],
    /// What the target's own use of it refuses, whatever `reads` says.
    pub also_refuses: &'static [Feature],
    /// The guess for features that are in doubt. It is otherwise that the library reads them.
    pub mostly_refuses: &'static [Feature],
    /// The invalid YAML that it is tested on. It refuses all of that but what it `tolerates`.
    pub knows: &'static [Fault],
    /// The invalid YAML that it reads without complaint.
    pub tolerates: &'static [Leniency],
    pub line_breaks: LineBreaks,
    /// Whether `<<` brings in the keys of another mapping.
    pub merges_keys: bool,
    /// Whether a block at the very end of the header loses its last line break.
    pub trims_final_block: bool,
}

/// What a dialect makes of a feature.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Support {
    Reads,
    /// It refuses the header, or may read it otherwise than YAML means it.
    Fails,
    Untested,
}

impl Dialect {
    pub(crate) fn support(&self, feature: Feature) -> Support {
        if self.refuses(feature)
            || self.mostly_refuses.contains(&feature)
            || self.line_breaks.feature() == Some(feature)
        {
            Support::Fails
        } else if self.reads.contains(&feature) {
            Support::Reads
        } else {
            Support::Untested
        }
    }

    fn refuses(&self, feature: Feature) -> bool {
        self.refuses.contains(&feature) || self.also_refuses.contains(&feature)
    }

    fn is_tested_on(&self, feature: Feature) -> bool {
        self.reads.contains(&feature) || self.refuses(feature)
    }

    pub(crate) fn parse(&self, header: &str, parses: &Parses) -> Result<Rc<Document>, Skip> {
        let document = self.parse_leniently(header, parses).ok_or("the frontmatter is not valid YAML")?;
        let mut features = document.features.iter().map(|&(feature, _)| feature);
        if let Some(untested) = features.clone().find(|&feature| !self.is_tested_on(feature)) {
            parses.note_doubt(untested.words().0);
        }
        if let Some(refused) = features.clone().find(|used| self.refuses(*used) || self.mostly_refuses.contains(used)) {
            return Err(format!("the frontmatter has {}", refused.words().0).into());
        }
        if self.merges_keys && features.any(|feature| feature == Feature::MergeKey) {
            return Ok(rewritten(&document, Node::merge_keys));
        }
        Ok(document)
    }

    /// Rewrites what this library accepts and the shared parser does not, one fault at a time.
    fn parse_leniently(&self, original: &str, parses: &Parses) -> Option<Rc<Document>> {
        let mut header = self.line_breaks.normalise(original);
        if let Some(feature) = self.line_breaks.feature().filter(|&used| header != original && !self.is_tested_on(used))
        {
            parses.note_doubt(feature.words().0);
        }
        for _ in 0..=MAX_TOLERATED_FAULTS {
            let (kind, offset) = match parses.get(&header) {
                Ok(document) if header == original => return Some(document),
                Ok(document) => return Some(rewritten(&document, leniency::unmask)),
                Err(Error::Syntax { kind, offset }) => (kind, offset),
                Err(Error::OverLimit { .. }) => break,
            };
            if !Fault::all(&header, &kind, offset).iter().all(|fault| self.knows.contains(fault)) {
                parses.note_doubt(RARE_FAULT);
            }
            header = self.tolerates.iter().find_map(|leniency| leniency.apply(&header, &kind, offset))?.into();
        }
        parses.note_doubt(RARE_FAULT);
        None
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

fn rewritten(document: &Document, mut rewrite: fn(&mut Node)) -> Rc<Document> {
    let mut document = document.clone();
    document.root.visit_mut(&mut rewrite);
    Rc::new(document)
}
