use std::collections::HashMap;

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, StructureStyle, Tag};

use super::{Feature, Node, Schema, Style, Type, Value};
use crate::parse::MAX_HEADER_BYTES;
use crate::text::Span;

const MAX_DEPTH: usize = 64;
/// How many nodes anchors and aliases may copy in all.
const MAX_COPIED_NODES: usize = 100_000;

#[derive(Clone, Debug)]
pub(crate) struct Document {
    pub root: Node,
    /// The first use of each feature.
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
    match build(text, true) {
        Err(Error::Syntax { offset, .. }) => {
            let mut document = build(text, false)?;
            // Every library takes a closing bracket at the margin.
            let joined = text.replace("\n]", " ]").replace("\n}", " }");
            if joined == text || build(&joined, true).is_err() {
                document.features.push((Feature::LooseIndent, Span::char_at(text, offset)));
            }
            Ok(document)
        }
        result => result,
    }
}

fn build(text: &str, strict_indentation: bool) -> Result<Document, Error> {
    const TOO_DEEP: &str = "is nested more than 64 levels deep";
    let options = granit_parser::options! {
        strict_indentation: strict_indentation,
        bom_inside_document_as_content: true,
        flow_nesting_limit: MAX_DEPTH,
        block_nesting_limit: MAX_DEPTH,
    };
    let mut builder = Builder { text, features: Feature::of_text(text).collect(), ..Builder::default() };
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
    builder.note_tabs_until(text.len());
    let nothing = || Node { value: Value::Scalar("".into(), Style::Plain), span: Span::default() };
    Ok(Document { root: builder.root.unwrap_or_else(nothing), features: builder.features })
}

/// A list or mapping whose end has not come yet.
struct Open {
    start: usize,
    anchor: usize,
    children: Vec<Node>,
}

#[derive(Default)]
struct Builder<'a> {
    text: &'a str,
    open: Vec<Open>,
    root: Option<Node>,
    anchors: HashMap<usize, Node>,
    features: Vec<(Feature, Span)>,
    copied: usize,
    deepest: usize,
    tabs_checked: usize,
}

impl Builder<'_> {
    fn take(&mut self, event: Event<'_>, span: Span) {
        if let Some(tag) = event.tag() {
            self.note(
                if tag.is_yaml_core_schema() || tag.original() == "!" { Feature::Tag } else { Feature::UnknownTag },
                span,
            );
        }
        match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                self.note_scalar(&value, style, tag.as_deref(), span);
                let style = self.style(style, tag.as_deref(), span);
                // The parser spells an absent value as "~".
                let text = if span.len() == 0 && value == "~" { "" } else { &value };
                self.finish(Node { value: Value::Scalar(text.into(), style), span }, anchor_id);
            }
            Event::SequenceStart { style, anchor_id, .. } | Event::MappingStart { style, anchor_id, .. } => {
                if style == StructureStyle::Flow {
                    self.note_tabs_until(span.start);
                    self.note(Feature::Flow, span);
                }
                self.open.push(Open { start: span.start, anchor: anchor_id, children: Vec::new() });
                self.deepest = self.deepest.max(self.open.len());
            }
            Event::SequenceEnd { .. } => self.close(span, false),
            Event::MappingEnd { .. } => self.close(span, true),
            Event::Alias { anchor_id, .. } => {
                let mut node = self.anchors.get(&anchor_id).cloned().unwrap_or_else(|| {
                    self.note(Feature::RecursiveAlias, span);
                    Node::empty_map()
                });
                node.visit_mut(&mut |copy| copy.span = span);
                self.count_copy(&node, self.open.len());
                self.finish(node, 0);
            }
            Event::DocumentStart { .. } if self.root.is_some() => self.note(Feature::SecondDocument, span),
            _ => {}
        }
    }

    fn note_scalar(&mut self, value: &str, style: ScalarStyle, tag: Option<&Tag>, span: Span) {
        if let Some((feature, at)) = Feature::of_scalar(self.text, span, style) {
            self.note(feature, at);
        }
        let wanted = match tag.and_then(Tag::core_suffix) {
            Some("int" | "float") => Type::Number,
            Some("bool") => Type::Boolean,
            Some("null") => Type::Null,
            _ => return,
        };
        if Schema::Core.resolve(value) != wanted {
            self.note(Feature::MistypedTag, span);
        }
    }

    fn style(&mut self, style: ScalarStyle, tag: Option<&Tag>, span: Span) -> Style {
        if let ScalarStyle::Plain { .. } = style {
            self.note_tabs_in_plain(span);
            let typed = tag.is_none_or(|tag| tag.core_suffix().is_some_and(|suffix| suffix != "str"));
            return if typed { Style::Plain } else { Style::Quoted };
        }
        self.note_tabs_until(span.start);
        self.tabs_checked = self.tabs_checked.max(span.end);

        match style {
            ScalarStyle::SingleQuoted { .. } | ScalarStyle::DoubleQuoted { .. } => Style::Quoted,
            _ if span.end == self.text.len() && !self.text.ends_with('\n') => Style::FinalBlock,
            _ => Style::Block,
        }
    }

    fn close(&mut self, end: Span, is_map: bool) {
        if end.len() > 0 {
            self.note_tabs_until(end.start);
        }
        let Some(Open { start, anchor, children }) = self.open.pop() else { return };
        let bracketed = matches!(&self.text[end], "]" | "}") || end.len() > 0;
        let end = if bracketed { end.start + 1 } else { children.last().map_or(start, |last| last.span.end) };
        let value = if is_map { Value::Map(self.pair(children)) } else { Value::List(children) };
        self.finish(Node { value, span: Span::new(start, end.max(start)) }, anchor);
    }

    fn pair(&mut self, children: Vec<Node>) -> Vec<(Node, Node)> {
        let mut children = children.into_iter();
        let entries: Vec<_> = std::iter::from_fn(|| children.next().zip(children.next())).collect();
        let mut keys: Vec<_> = entries.iter().map(|(key, _)| (key.as_str(), key.span)).collect();
        keys.sort_unstable();
        if let Some(&(None, span)) = keys.first() {
            self.note(if self.open.is_empty() { Feature::ComplexKey } else { Feature::NestedComplexKey }, span);
        }
        if let Some(&(_, span)) = keys.iter().find(|(name, span)| name.is_some() && span.len() == 0) {
            self.note(Feature::EmptyKey, span);
        }
        if let Some(pair) = keys.windows(2).find(|pair| pair[0].0.is_some() && pair[0].0 == pair[1].0) {
            self.note(Feature::DuplicateKey, pair[1].1);
        }
        entries
    }

    fn finish(&mut self, node: Node, anchor: usize) {
        if anchor != 0 {
            self.note(Feature::Anchor, node.span);
            let name =
                self.text[..node.span.start].split_whitespace().next_back().and_then(|word| word.strip_prefix('&'));
            if let Some(name) =
                name.filter(|name| name.contains(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c)))
            {
                self.note(Feature::OddAnchor, Span::of(self.text, name));
            }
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

    /// Inside an unquoted value, a tab after the indentation is only a blank.
    fn note_tabs_in_plain(&mut self, span: Span) {
        let typed = &self.text[span];
        if let Some(tab) = typed.find('\t').filter(|_| !typed.contains("\n\t")) {
            self.note_tabs_until(span.start);
            self.note(Feature::BareTab, Span::at(span.start + tab, 1));
            self.tabs_checked = self.tabs_checked.max(span.end);
        }
    }

    fn note_tabs_until(&mut self, end: usize) {
        let Some(unquoted) = self.text.get(self.tabs_checked..end) else { return };
        self.tabs_checked = end;
        if !unquoted.contains('\t') {
            return;
        }
        let in_flow = self.open.iter().any(|open| self.text[open.start..].starts_with(['[', '{']));
        let mut tabs = unquoted.matches('\t').map(|tab| Span::of(self.text, tab));
        if let Some(tab) = tabs.find(|tab| !in_flow && Feature::is_leading_tab(self.text, tab.start)) {
            self.note(Feature::LeadingTab, tab);
        }
        let before_comments = unquoted.lines().filter_map(|line| line.split('#').next());
        if let Some(tab) = before_comments.filter_map(|line| line.matches('\t').next()).next() {
            self.note(Feature::BareTab, Span::of(self.text, tab));
        }
    }

    fn note(&mut self, feature: Feature, span: Span) {
        if self.features.iter().all(|&(seen, _)| seen != feature) {
            self.features.push((feature, span));
        }
    }
}
