//! On a key, what it does and who reads it. On a value, what each target makes of it.

use serde_json::{Value, json};

use super::documents::Query;
use super::keys;
use crate::output::escape;
use crate::parse::yaml::Node;
use crate::skill::{Document, Effect, FileKind};
use crate::targets::{Target, Targets};
use crate::text::Span;
use crate::text::words::{list, one_line, shorten_to};

const MAX_SHOWN_CHARACTERS: usize = 400;

pub(super) fn describe(query: Query<'_>) -> Option<Value> {
    let offset = query.positions.offset(&query.params["position"])?;
    let (span, lines) = query.session.with_document(query.file, |document| lines_at(document, offset))??;
    // Plain text, so that a value can make no link or image.
    let text = lines.iter().map(|line| escape::inline(line)).collect::<Vec<_>>().join("\n");
    Some(json!({"contents": {"kind": "plaintext", "value": text}, "range": query.positions.range(span)}))
}

fn lines_at(document: &Document<'_>, offset: usize) -> Option<(Span, Vec<String>)> {
    if document.kind == FileKind::Reference || !document.is_readable() {
        return None;
    }
    let holds = |node: &Node| node.span.start <= offset && offset <= node.span.end;
    let (key, value) = document.intended().fields.entries().iter().find(|(key, value)| holds(key) || holds(value))?;
    let name = key.as_str()?;
    if holds(key) {
        return Some((key.span, about_key(document, name)));
    }
    let mut groups: Vec<(Targets, String)> = Vec::new();
    for target in document.targets.iter() {
        let reading = document.masked(reading(document, target, name, value));
        match groups.iter_mut().find(|(_, same)| *same == reading) {
            Some((targets, _)) => *targets |= target.into(),
            None => groups.push((target.into(), reading)),
        }
    }
    Some((
        value.span,
        groups.iter().map(|(targets, reading)| format!("{}: {reading}", targets.ids().join(", "))).collect(),
    ))
}

fn about_key(document: &Document<'_>, key: &str) -> Vec<String> {
    let reads = |target| keys::read_by(target, document).contains(&key);
    let (selected, others) = (document.targets.filter(reads), Targets::all().filter(reads) - document.targets);
    let mut lines: Vec<_> = keys::purpose(key).into_iter().map(str::to_owned).collect();
    if selected.is_empty() {
        lines.push("No selected agent reads this key.".to_owned());
    } else {
        lines.push(format!("Read by {}.", list(selected.ids(), "and")));
    }
    if !others.is_empty() {
        lines.push(format!("Of the agents that are not selected: {}.", list(others.ids(), "and")));
    }
    lines
}

fn reading(document: &Document<'_>, target: Target, key: &str, value: &Node) -> String {
    let loaded = match document.reading(target) {
        Ok(loaded) => loaded,
        Err(why) => return format!("skips the file, since {why}"),
    };
    let quoted = |text: &str| format!("\"{}\"", shorten_to(&one_line(text), MAX_SHOWN_CHARACTERS));
    let is_misread = |(affected, effect): &(Target, Effect)| {
        *affected == target
            && match effect {
                Effect::Field(field) => *field == key,
                Effect::OffersToModel => key == crate::parse::keys::DISABLE_MODEL_INVOCATION,
                _ => false,
            }
    };
    let violation =
        document.violations().iter().find(|(affected, violation)| *affected == target && violation.key == key);
    match key {
        "name" => quoted(&loaded.name),
        "description" => loaded.description.as_deref().map_or("no description".to_owned(), quoted),
        _ if !keys::read_by(target, document).contains(&key) => "ignores this key".to_owned(),
        _ if loaded.header_dropped => "ignores the whole frontmatter".to_owned(),
        _ if document.outcome().iter().any(is_misread) => "does not read this as written".to_owned(),
        _ => match (violation, value.as_str()) {
            (Some((_, violation)), _) => violation.to_string(),
            (None, Some(text)) => quoted(text),
            (None, None) => "reads this as written".to_owned(),
        },
    }
}
