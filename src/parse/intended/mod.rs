//! The header as its author meant it, and each defect that makes a program read it otherwise.
//!
//! Valid YAML means what YAML says, but for the few cases in `exceptions`. Anything else is scanned line by line. Each
//! defect comes with a repair, and the repaired header, parsed as YAML, is what was meant:
//!
//! ```text
//! typed                            defect       repaired
//! name:demo                        Separator    name: demo
//! description: Use when: asked.    Colon        description: "Use when: asked."
//! %%                               Other        (the line is set aside, and the result is not `complete`)
//! ```

mod exceptions;
mod extent;
mod header;
mod indentation;
mod run_on;
mod scan;
#[cfg(test)]
mod tests;
mod value;

use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use granit_parser::ErrorKind;

use super::defect::{Applicability, Cause, Defect};
use super::frame::Frame;
use super::yaml::{self, Document, Error, Feature, Node, Schema, Type, Value};
use crate::text::{BOM, Edit, Patched, Span, line_at, lines_in};
use header::Header;

/// Each fault that the scan cannot name costs another parse.
const MAX_UNNAMED_FAULTS: usize = 16;

pub(crate) struct Intended {
    /// A mapping without repeated keys. Spans point into the file.
    pub fields: Node,
    pub features: Vec<(Feature, Span)>,
    pub defects: Vec<Defect>,
    /// False if a part of the header could not be read, so that a key may be there though `fields` lacks it.
    pub complete: bool,
    /// The header as YAML reads it, if that is a mapping. Spans start at the header.
    pub valid: Option<Rc<Document>>,
    /// Which limit the header is past, and where.
    pub over_limit: Option<(&'static str, usize)>,
}

impl Intended {
    /// `as_is` is the parse of the header's own text, which the targets share.
    pub(crate) fn read(text: &str, frame: &Frame, as_is: &Result<Rc<Document>, Error>) -> Self {
        let mut intended = Self::unread();
        intended.defects.clone_from(&frame.defects);
        let Some(span) = frame.header else { return intended };
        let header = Header::new(text, span, frame.keys);
        let mut defects = match as_is {
            Err(Error::OverLimit { what, offset }) => {
                intended.over_limit = Some((what, span.start + offset));
                return intended;
            }
            Err(_) if frame.has_merge_conflict(text) => return intended,
            Ok(document) if document.root.kind(Schema::Core) == Type::Map => {
                intended.adopt(Document::clone(document), |part| part.shifted(span.start));
                if exceptions::misleads(&header, &intended.fields) {
                    scan::defects(&header)
                } else {
                    exceptions::defects(&header, &intended.fields, intended.uses(Feature::LooseIndent))
                }
            }
            _ => scan::defects(&header),
        };
        if !intended.complete || !defects.is_empty() {
            intended = Self { defects: intended.defects, ..Self::unread() };
            intended.parse_repaired(text, span, &mut defects);
        }
        intended.complete &= defects.iter().all(|defect| defect.applicability != Applicability::RecoveryOnly);
        if intended.uses(Feature::DuplicateKey) {
            intended.fields.visit_mut(&mut |node| remove_duplicates(text, node, &mut defects));
        }
        intended.valid = as_is.as_ref().ok().filter(|document| document.root.kind(Schema::Core) == Type::Map).cloned();
        intended.mark_guesses(&mut defects);
        intended.defects.append(&mut defects);
        intended
    }

    /// To give valid YAML other keys is always a guess, and so is making agents take a garbled name as it is typed.
    fn mark_guesses(&self, defects: &mut [Defect]) {
        if defects.is_empty() {
            return;
        }
        let changes_keys = self.valid.as_ref().is_some_and(|valid| !same_keys(&valid.root, &self.fields));
        let is_garbled = self.fields.get("name").and_then(Node::as_str).is_some_and(|name| {
            !name.starts_with(char::is_alphanumeric)
                || name.contains(|c: char| !c.is_alphanumeric() && !"-_.:/".contains(c))
        });
        for defect in defects.iter_mut().filter(|defect| defect.applicability == Applicability::Safe) {
            defect.applicability = Applicability::safe_if(!(changes_keys || is_garbled && defect.key == "name"));
        }
    }

    fn unread() -> Self {
        Self {
            fields: Node::empty_map(),
            features: Vec::new(),
            defects: Vec::new(),
            complete: false,
            valid: None,
            over_limit: None,
        }
    }

    fn uses(&self, feature: Feature) -> bool {
        self.features.iter().any(|&(used, _)| used == feature)
    }

    fn adopt(&mut self, mut document: Document, locate: impl Fn(Span) -> Span) {
        document.root.visit_mut(&mut |node| node.span = locate(node.span));
        self.features = document.features.into_iter().map(|(feature, span)| (feature, locate(span))).collect();
        if let Value::Map(_) = document.root.value {
            self.fields = document.root;
        }
        self.complete = true;
    }

    /// Sets aside each line that still fails, as a defect without a name.
    fn parse_repaired(&mut self, text: &str, header: Span, defects: &mut Vec<Defect>) {
        for _ in 0..MAX_UNNAMED_FAULTS {
            let patched = Patched::new(&text[..header.end], defects.iter().flat_map(|defect| &defect.repair));
            let locate = |span: Span| patched.original(span.shifted(header.start));
            let (why, offset) = match yaml::parse(&patched.text[header.start..]) {
                Ok(document) if matches!(document.root.kind(Schema::Core), Type::Map | Type::Null) => {
                    return self.adopt(document, locate);
                }
                Ok(document) => ("this is not a `key: value` line", document.root.span.start),
                Err(Error::Syntax { kind, offset }) => (explain(&kind), offset),
                Err(Error::OverLimit { what, offset }) => {
                    self.over_limit = Some((what, locate(Span::at(offset, 0)).start));
                    return;
                }
            };
            let offset = locate(Span::at(offset, 0)).start.min(header.end);
            let is_bypassed = |start| {
                defects.iter().any(|defect| {
                    defect.applicability == Applicability::RecoveryOnly
                        && defect.repair.iter().any(|edit| edit.span.contains(start))
                })
            };
            // The parser may notice a fault only on a later, empty line.
            let candidates = lines_in(text, header).take_while(|line| line.start <= offset);
            let Some(line) = candidates.filter(|line| !line.is_blank() && !is_bypassed(line.start)).last() else {
                return;
            };
            let below = lines_in(text, Span::new(line.next, header.end));
            let last = below.take_while(|below| below.indent().len() > line.indent().len()).last().unwrap_or(line);
            let span = if line.span().contains(offset) { Span::new(offset, line.span().end) } else { line.span() };
            defects.push(Defect::new(
                Cause::Other(why),
                span,
                [Edit::delete(Span::new(line.start, last.next))],
                Applicability::RecoveryOnly,
            ));
        }
    }
}

/// Whether two mappings have the same keys, in any order. A stray byte-order mark is no part of a key.
pub(crate) fn same_keys(a: &Node, b: &Node) -> bool {
    fn keys(map: &Node) -> HashSet<Option<&str>> {
        map.entries().iter().map(|(key, _)| key.as_str().map(|key| key.trim_start_matches(BOM))).collect()
    }
    keys(a) == keys(b)
}

fn explain(kind: &ErrorKind) -> &'static str {
    match kind {
        ErrorKind::SimpleKeyExpected | ErrorKind::InvalidSimpleKey => "this is not a `key: value` line",
        ErrorKind::MappingValueNotAllowed => "this `:` starts a mapping where none can start",
        ErrorKind::ExpectedBlockMappingKey | ErrorKind::ExpectedBlockSequenceEntry | ErrorKind::InvalidIndentation => {
            "this line does not line up with the ones before it"
        }
        ErrorKind::BlockSequenceEntryNotAllowed => "this `-` starts a list where none can start",
        ErrorKind::UnknownAnchor => "this `*` refers to an anchor that does not exist",
        ErrorKind::UnclosedQuotedScalar => "this quote is never closed",
        ErrorKind::UnclosedFlowCollection { .. } => "this bracket is never closed",
        ErrorKind::UnexpectedCharacter { .. } => "YAML does not allow this character here",
        ErrorKind::TabNotAllowed
        | ErrorKind::TabInBlockIndentation
        | ErrorKind::TabInIndentation
        | ErrorKind::TabInPlainScalar => "YAML does not allow a tab here",
        _ => "the frontmatter stops being valid YAML here",
    }
}

/// Keeps the first of each key in a mapping.
fn remove_duplicates(text: &str, node: &mut Node, defects: &mut Vec<Defect>) {
    let Value::Map(entries) = &mut node.value else { return };
    // For each key: where it first is, and its latest entry.
    let mut seen = HashMap::default();
    entries.retain(|(key, value)| {
        let Some(name) = key.text() else { return true };
        let end = value.span.end.max(key.span.end);
        let entry = Span::of(text, text[key.span.start..end].trim_end());
        let Some((first, latest)) = seen.get_mut(name) else {
            seen.insert(name.clone(), (key.span, entry));
            return true;
        };
        let previous = std::mem::replace(latest, entry);
        let (first_line, last_line) = (line_at(text, entry.start), line_at(text, entry.end));
        let alone = text[first_line.start..entry.start].trim().is_empty();
        let lines = Span::new(first_line.start, last_line.next);
        let removed = if alone { lines } else { entry };
        // Some agents take the first value and some the last, so only a repeat of the one before it can go.
        let previous_lines = Span::new(previous.start, line_at(text, previous.end).next);
        let applicability = if [&text[previous], text[previous_lines].trim()].contains(&text[lines].trim()) {
            Applicability::Safe
        } else {
            Applicability::RecoveryOnly
        };
        let cause = Cause::Duplicate { first: *first };
        defects.push(Defect::new(cause, key.span, [Edit::delete(removed)], applicability).on(name));
        false
    });
}
