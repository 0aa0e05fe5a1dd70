//! The entries of a key that lists tools, such as `allowed-tools: Read, Bash(git add:*)`.

use super::Document;
use crate::parse::keys::split_tools;
use crate::text::Span;

pub(crate) struct Tool<'a> {
    pub name: &'a str,
    /// What follows the opening bracket, the closing one included.
    pub rule: Option<&'a str>,
    /// The name or, if escapes hide it, the whole value.
    pub span: Span,
}

impl Document<'_> {
    pub(crate) fn tools(&self, key: &str) -> Vec<Tool<'_>> {
        let Some(value) = self.field(key) else { return Vec::new() };
        let mut tools = Vec::new();
        for node in value.items().iter().chain([value]) {
            let mut rest = &self.text[node.span];
            for entry in split_tools(node.as_str().unwrap_or_default()) {
                let (name, rule) = entry.split_once('(').map_or((entry, None), |(name, rule)| (name, Some(rule)));
                let found = rest.find(entry);
                let span = found.map_or(node.span, |at| self.span(&rest[at..at + name.len()]));
                rest = found.map_or(&rest[..0], |at| &rest[at + entry.len()..]);
                tools.push(Tool { name, rule, span });
            }
        }
        tools
    }
}
