//! Keys and fixed values in a header, and bundled paths in a body.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::documents::Query;
use super::keys;
use crate::parse::keys::is_key_char;
use crate::skill::{Document, FileKind};
use crate::text::paths::relative;
use crate::text::{Span, line_at};

/// The protocol's numbers for the kinds of item.
const PROPERTY: u8 = 10;
const VALUE: u8 = 12;
const FILE: u8 = 17;

struct Item {
    label: String,
    text: String,
    kind: u8,
    purpose: Option<&'static str>,
}

pub(super) fn offer(query: Query<'_>) -> Option<Value> {
    let offset = query.positions.offset(&query.params["position"])?;
    let before = query.text.get(line_at(query.text, offset).start..offset)?;
    let in_document = |document: &Document<'_>| {
        let in_header = document.frame.header.is_some_and(|header| header.start <= offset && offset <= header.end);
        if in_header && document.kind != FileKind::Reference {
            in_header_line(document, before)
        } else {
            paths(document, before)
        }
    };
    let (typed, items) = query.session.with_document(query.file, in_document)??;
    let range = query.positions.range(Span::new(offset - typed, offset));
    let to_json = |Item { label, text, kind, purpose }| json!({"label": label, "kind": kind, "detail": purpose.unwrap_or(""), "textEdit": {"range": range, "newText": text}});
    Some(items.into_iter().map(to_json).collect())
}

/// The items, with how many bytes before the cursor they replace.
fn in_header_line(document: &Document<'_>, before: &str) -> Option<(usize, Vec<Item>)> {
    let targets = document.targets.iter();
    if let Some((key, typed)) = before.split_once(':') {
        let space = if typed.is_empty() { " " } else { "" };
        let values: BTreeSet<_> = targets.flat_map(|target| keys::values(target, document, key)).collect();
        let item =
            |value: &str| Item { label: value.into(), text: format!("{space}{value}"), kind: VALUE, purpose: None };
        return Some((typed.trim_start().len(), values.into_iter().map(item).collect()));
    }
    if !before.chars().all(is_key_char) {
        return None;
    }
    let mut known: BTreeSet<_> = targets.flat_map(|target| keys::read_by(target, document)).collect();
    known.retain(|key| *key == before || document.field(key).is_none());
    let item =
        |key: &str| Item { label: key.into(), text: format!("{key}: "), kind: PROPERTY, purpose: keys::purpose(key) };
    Some((before.len(), known.into_iter().map(item).collect()))
}

/// After `](`, after an opening backtick, or once a folder has been typed.
fn paths(document: &Document<'_>, before: &str) -> Option<(usize, Vec<Item>)> {
    let lead = before.trim_end_matches(|c: char| c.is_alphanumeric() || "/._-%".contains(c));
    let word = &before[lead.len()..];
    let typed = word.strip_prefix("./").or(word.strip_prefix('/').filter(|_| lead.ends_with('}'))).unwrap_or(word);
    let in_link = lead.ends_with("](");
    let opens_code = lead.ends_with('`') && !lead.ends_with("``") && lead.matches('`').count() % 2 == 1;
    if !(in_link || opens_code || word.contains('/')) {
        return None;
    }
    let root = document.location.folder();
    let from = if in_link { document.path.parent()? } else { root };
    let visible =
        document.bundle().files.iter().filter(|file| !file.name.starts_with('.') && !file.name.contains("/."));
    let files = visible.map(|file| root.join(&file.name));
    let item = |label: String| {
        let text = if in_link { label.replace(' ', "%20") } else { label.clone() };
        Item { label, text, kind: FILE, purpose: None }
    };
    let others = files.filter(|file| **file != **document.path);
    Some((typed.len(), others.map(|file| item(relative(&file, from))).collect()))
}
