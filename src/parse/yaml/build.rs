//! Builds the tree from the parser's events, within limits, and notes the features that show in its shape.

use foldhash::HashMap;
use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, StructureStyle, Tag};

use super::survey::Survey;
use super::{Feature, Node, Schema, Style, Type, Value};
use crate::parse::MAX_HEADER_BYTES;
use crate::text::Span;

const MAX_DEPTH: usize = 64;
const TOO_DEEP: &str = "is nested more than 64 levels deep";
/// How many nodes anchors and aliases may copy in all.
const MAX_COPIED_NODES: usize = 100_000;

#[derive(Clone, Debug)]
pub(crate) struct Document {
    pub root: Node,
    /// Every use of a feature, in file order.
    pub features: Vec<(Feature, Span)>,
}

#[derive(Clone, Debug)]
pub(crate) enum Error {
    Syntax { kind: ErrorKind, offset: usize },
    OverLimit { what: &'static str, offset: usize },
}

pub(crate) fn parse(text: &str) -> Result<Document, Error> {
    if text.len() > MAX_HEADER_BYTES {
        return Err(Error::OverLimit { what: "is over 256 KiB", offset: 0 });
    }
    let options = granit_parser::options! {
        bom_inside_document_as_content: true,
        flow_nesting_limit: MAX_DEPTH,
        block_nesting_limit: MAX_DEPTH,
    };
    let mut builder = Builder { text, survey: Survey::new(text), ..Builder::default() };
    for event in Parser::new_from_str_with_options(text, options) {
        let (event, span) = event.map_err(|error| {
            let offset = error.marker().byte_offset().unwrap_or(0).min(text.len());
            match error.kind() {
                ErrorKind::RecursionLimitExceeded => Error::OverLimit { what: TOO_DEEP, offset },
                kind => Error::Syntax { kind: kind.clone(), offset },
            }
        })?;
        let span = span.byte_range().map_or(Span::default(), |range| Span::new(range.start.min(range.end), range.end));
        builder.take(event, span);
        if builder.deepest > MAX_DEPTH {
            return Err(Error::OverLimit { what: TOO_DEEP, offset: span.start });
        } else if builder.copied > MAX_COPIED_NODES {
            return Err(Error::OverLimit {
                what: "has aliases that expand to over 100,000 values",
                offset: span.start,
            });
        }
    }
    let nothing = || Node { value: Value::Scalar("".into(), Style::Plain), span: Span::default() };
    Ok(Document { root: builder.root.unwrap_or_else(nothing), features: builder.survey.finish()? })
}

/// A list or mapping whose end has not come yet.
struct Open {
    start: usize,
    anchor: usize,
    style: StructureStyle,
    is_list: bool,
    children: Vec<Node>,
}

#[derive(Default)]
struct Builder<'a> {
    text: &'a str,
    open: Vec<Open>,
    root: Option<Node>,
    anchors: HashMap<usize, Node>,
    survey: Survey<'a>,
    copied: usize,
    deepest: usize,
}

impl Builder<'_> {
    fn take(&mut self, event: Event<'_>, span: Span) {
        if let Some(tag) = event.tag() {
            self.survey.note(tag_feature(tag, &event), span);
        }
        match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                self.survey.scalar(span, style, self.is_at_key());
                if anchor_id != 0 || tag.is_some() {
                    self.note_odd_property(span);
                }
                // Libraries differ on whether a tag that they do not know leaves a number a number.
                if tag.as_ref().is_some_and(|tag| tag.core_suffix().is_none())
                    && Schema::Legacy.resolve(&value) != Type::Text
                {
                    self.survey.note(Feature::Other, span);
                }
                let style = self.style(style, tag.as_deref(), span);
                // The parser spells an absent value as "~".
                let text = if span.len() == 0 && value == "~" { "" } else { &value };
                self.finish(Node { value: Value::Scalar(text.into(), style), span }, anchor_id);
            }
            Event::SequenceStart { style, anchor_id, .. } => self.open(span, style, anchor_id, true),
            Event::MappingStart { style, anchor_id, .. } => self.open(span, style, anchor_id, false),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.close(span),
            Event::Alias { anchor_id, .. } => self.alias(anchor_id, span),
            Event::DocumentStart { .. } if self.root.is_some() => self.survey.note(Feature::SecondDocument, span),
            _ => {}
        }
    }

    fn is_at_key(&self) -> bool {
        self.open.last().is_some_and(|parent| !parent.is_list && parent.children.len() % 2 == 0)
    }

    /// A scalar's anchor or tag is usual only on a value, and on its line.
    fn note_odd_property(&mut self, scalar: Span) {
        let starts_line = self.text[..scalar.start].trim_end_matches([' ', '\t']).ends_with(['\r', '\n']);
        if self.is_at_key() || scalar.len() == 0 || starts_line {
            self.survey.note(Feature::Other, scalar);
        }
    }

    fn style(&self, style: ScalarStyle, tag: Option<&Tag>, span: Span) -> Style {
        let keeps_type = tag.is_none_or(|tag| tag.core_suffix().is_some_and(|suffix| suffix != "str"));
        match style {
            ScalarStyle::Plain { .. } if keeps_type => Style::Plain,
            ScalarStyle::Plain { .. } | ScalarStyle::SingleQuoted { .. } | ScalarStyle::DoubleQuoted { .. } => {
                Style::Quoted
            }
            _ if span.end == self.text.len() && !self.text.ends_with('\n') => Style::FinalBlock,
            _ => Style::Block,
        }
    }

    fn open(&mut self, span: Span, style: StructureStyle, anchor: usize, is_list: bool) {
        if style != StructureStyle::Flow {
            self.survey.open_block(span.start, is_list);
        } else if span.len() == 0 {
            self.survey.note(Feature::PairInList, Span::char_at(self.text, span.start));
        } else {
            self.survey.open_bracket(span);
        }
        self.open.push(Open { start: span.start, anchor, style, is_list, children: Vec::new() });
        self.deepest = self.deepest.max(self.open.len());
    }

    fn close(&mut self, closer: Span) {
        let Some(Open { start, anchor, style, is_list, children }) = self.open.pop() else { return };
        let mut end = children.last().map_or(start, |last| last.span.end);
        if style != StructureStyle::Flow {
            self.survey.close_block();
        } else if closer.len() > 0 {
            end = closer.start + 1;
            self.survey.close_bracket(Span::new(closer.start, end));
        }
        let value = if is_list { Value::List(children) } else { Value::Map(self.pair(children, style)) };
        self.finish(Node { value, span: Span::new(start, end.max(start)) }, anchor);
    }

    fn alias(&mut self, anchor: usize, span: Span) {
        self.survey.token(span);
        let mut node = self.anchors.get(&anchor).cloned().unwrap_or_else(|| {
            self.survey.note(Feature::RecursiveAlias, span);
            Node::empty_map()
        });
        node.visit_mut(&mut |copy| copy.span = span);
        self.count_copy(&node, self.open.len());
        self.finish(node, 0);
    }

    fn pair(&mut self, children: Vec<Node>, style: StructureStyle) -> Vec<(Node, Node)> {
        let mut children = children.into_iter();
        let entries: Vec<_> = std::iter::from_fn(|| children.next().zip(children.next())).collect();
        self.note_keys(&entries, style);
        if style != StructureStyle::Flow {
            self.note_nesting(&entries);
        }
        entries
    }

    fn note_keys(&mut self, entries: &[(Node, Node)], style: StructureStyle) {
        let is_map = |node: &Node| matches!(node.value, Value::Map(_));
        for (index, (key, value)) in entries.iter().filter(|(key, _)| key.as_str() == Some("<<")).enumerate() {
            let is_list = matches!(value.value, Value::List(_)) && !self.text[value.span].starts_with('*');
            let merges = is_map(value) || is_list && value.items().iter().all(is_map);
            let is_usual = index == 0 && &self.text[key.span] == "<<";
            self.survey.note(if merges && is_usual { Feature::MergeKey } else { Feature::Other }, key.span);
        }
        let mut keys: Vec<_> = entries.iter().map(|(key, _)| (key.as_str(), key.span)).collect();
        keys.sort_unstable();
        for (index, &(name, span)) in keys.iter().enumerate() {
            let feature = match name {
                None if index > 0 => Feature::Other,
                Some(_) if span.len() == 0 && style == StructureStyle::Flow => Feature::Other,
                None if self.open.is_empty() => Feature::ComplexKey,
                None => Feature::NestedComplexKey,
                Some(_) if index > 0 && keys[index - 1].0 == name => Feature::DuplicateKey,
                Some(_) if span.len() == 0 => Feature::EmptyKey,
                Some(_) => continue,
            };
            self.survey.note(feature, span);
        }
    }

    /// Looks at the block lists and mappings among the values of a block mapping.
    fn note_nesting(&mut self, entries: &[(Node, Node)]) {
        let mut first_column = None;
        for (key, value) in entries {
            if value.text().is_some() || self.text[value.span.start..].starts_with(['[', '{', '*']) {
                continue;
            }
            let column = self.survey.column(value.span.start);
            if key.span.len() == 0
                && self.text[value.span.start - column..value.span.start].trim_start().starts_with(':')
            {
                self.survey.fail(ErrorKind::MappingValueNotAllowed, value.span.start);
            }
            if matches!(value.value, Value::Map(_)) && *first_column.get_or_insert(column) != column {
                self.survey.note(Feature::UnevenIndent, value.span.first_line(self.text));
            }
        }
    }

    fn finish(&mut self, node: Node, anchor: usize) {
        if anchor != 0 {
            self.survey.note(Feature::Anchor, node.span);
            self.count_copy(&node, self.open.len());
            self.anchors.insert(anchor, node.clone());
        }
        match self.open.last_mut() {
            Some(parent) => parent.children.push(node),
            None => _ = self.root.get_or_insert(node),
        }
    }

    fn count_copy(&mut self, node: &Node, depth: usize) {
        self.deepest = self.deepest.max(depth);
        // Long text counts too, so that whoever walks the tree does work in line with the input.
        self.copied += 1 + node.as_str().map_or(0, |text| text.len() / 64);
        for child in node.items().iter().chain(node.entries().iter().flat_map(|(key, value)| [key, value])) {
            self.count_copy(child, depth + 1);
        }
    }
}

/// What `tag` is, on the node that `event` starts.
fn tag_feature(tag: &Tag, event: &Event<'_>) -> Feature {
    let Some(suffix) = tag.core_suffix().filter(|_| tag.is_yaml_core_schema()) else {
        return if tag.original() == "!" { Feature::Tag } else { Feature::UnknownTag };
    };
    let fits = match (event, suffix) {
        (Event::Scalar { .. }, "str") | (Event::SequenceStart { .. }, "seq") | (Event::MappingStart { .. }, "map") => {
            true
        }
        (Event::Scalar { value, .. }, "int" | "float") => Schema::Core.resolve(value) == Type::Number,
        (Event::Scalar { value, .. }, "bool") => Schema::Core.resolve(value) == Type::Boolean,
        (Event::Scalar { value, .. }, "null") => Schema::Core.resolve(value) == Type::Null,
        _ => false,
    };
    if fits { Feature::Tag } else { Feature::MistypedTag }
}
