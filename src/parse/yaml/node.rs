use std::rc::Rc;

use foldhash::HashSet;

use super::{Schema, Type};
use crate::text::Span;

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub value: Value,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Scalar(Rc<str>, Style),
    List(Vec<Node>),
    /// In file order, repeated keys included.
    Map(Vec<(Node, Node)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Plain,
    /// In quotes, or tagged as a string.
    Quoted,
    Block,
    /// A block that runs to the end of the input, where libraries disagree about its last line break.
    FinalBlock,
}

impl Node {
    pub(crate) fn empty_map() -> Self {
        Self { value: Value::Map(Vec::new()), span: Span::default() }
    }

    pub(crate) fn text(&self) -> Option<&Rc<str>> {
        match &self.value {
            Value::Scalar(text, _) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        self.text().map(|text| &**text)
    }

    pub(crate) fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            _ => &[],
        }
    }

    pub(crate) fn entries(&self) -> &[(Node, Node)] {
        match &self.value {
            Value::Map(entries) => entries,
            _ => &[],
        }
    }

    /// The key and value at a dotted path. Of a repeated key, the last.
    pub(crate) fn entry(&self, path: &str) -> Option<&(Node, Node)> {
        let direct = |key| self.entries().iter().rfind(|(name, _)| name.as_str() == Some(key));
        direct(path).or_else(|| {
            let dot = path.bytes().position(|byte| byte == b'.')?;
            direct(&path[..dot])?.1.entry(&path[dot + 1..])
        })
    }

    pub(crate) fn get(&self, path: &str) -> Option<&Node> {
        self.entry(path).map(|(_, value)| value)
    }

    pub(crate) fn kind(&self, schema: Schema) -> Type {
        match &self.value {
            Value::Scalar(text, Style::Plain) => schema.resolve(text),
            Value::Scalar(..) => Type::Text,
            Value::List(_) => Type::List,
            Value::Map(_) => Type::Map,
        }
    }

    pub(crate) fn is_true(&self) -> bool {
        self.kind(Schema::Core) == Type::Boolean && self.as_str().is_some_and(|text| text.eq_ignore_ascii_case("true"))
    }

    /// The text at `path`, if `schema` reads it as a string.
    pub(crate) fn string(&self, path: &str, schema: Schema) -> Option<&Rc<str>> {
        self.get(path).filter(|node| node.kind(schema) == Type::Text)?.text()
    }

    /// Whether `offset` is inside a scalar at or below this node.
    pub(crate) fn scalar_holds(&self, offset: usize) -> bool {
        let mut children = self.items().iter().chain(self.entries().iter().map(|(_, value)| value));
        self.span.contains(offset) && (self.text().is_some() || children.any(|child| child.scalar_holds(offset)))
    }

    /// Replaces a `<<` entry by those of the mappings that it names. A key that is there already wins.
    pub(crate) fn merge_keys(&mut self) {
        let Value::Map(entries) = &mut self.value else { return };
        let Some(at) = entries.iter().position(|(key, _)| key.as_str() == Some("<<")) else { return };
        let (_, mut merged) = entries.remove(at);
        merged.visit_mut(&mut Self::merge_keys);
        let mut present: HashSet<_> = entries.iter().filter_map(|(key, _)| key.text().cloned()).collect();
        for (key, value) in merged.items().iter().chain([&merged]).flat_map(Self::entries) {
            if key.text().is_none_or(|name| present.insert(name.clone())) {
                entries.push((key.clone(), value.clone()));
            }
        }
    }

    /// Visits this node and then all below it.
    pub(crate) fn visit_mut(&mut self, visit: &mut impl FnMut(&mut Node)) {
        visit(self);
        match &mut self.value {
            Value::Scalar(..) => {}
            Value::List(items) => items.iter_mut().for_each(|item| item.visit_mut(visit)),
            Value::Map(entries) => {
                entries.iter_mut().flat_map(|(key, value)| [key, value]).for_each(|node| node.visit_mut(visit))
            }
        }
    }
}
