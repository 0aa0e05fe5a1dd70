//! The few cases in which valid YAML is not taken at its word. `docs/targets.md` names each of them.
//!
//! Everything here starts from the parsed tree, so a line that no exception names is never guessed at.

use super::header::Header;
use super::value::{self, RawValue};
use super::{indentation, run_on};
use crate::parse::defect::{Cause, Defect};
use crate::parse::keys::{self, KeyLine, hash_word};
use crate::parse::prose;
use crate::parse::yaml::{Node, Style, Value};
use crate::text::{Line, Span, line_at};

/// Whether YAML sees other keys than a person does, so that the header has to be read as a damaged one.
pub(super) fn misleads(header: &Header<'_>, root: &Node) -> bool {
    if is_flow(header, root) {
        return false;
    }
    let entries = root.entries();
    entries.iter().enumerate().any(|(index, (key, value))| {
        if key.as_str() != Some("description") {
            return is_disguised(header, root, key);
        }
        let next_key = entries.get(index + 1).map(|(next, _)| next.span.start);
        let entry = Span::new(key.span.start, next_key.unwrap_or(header.span.end).max(key.span.start));
        is_sentence_as_mapping(header, value)
            || run_on::in_valid_description(header, entry)
            || next_key.is_some_and(|start| is_wrapped_line(header, value, start))
    })
}

/// A line indented with no-break spaces, or `description:Use when: x`, whose key is all up to the second colon.
fn is_disguised(header: &Header<'_>, root: &Node, key: &Node) -> bool {
    if !matches!(key.value, Value::Scalar(_, Style::Plain)) {
        return false;
    }
    let typed = &header.text[key.span];
    let hides_text =
        |found: KeyLine<'_>| header.keys.is_text(found.key) && !found.rest.is_empty() && root.get(found.key).is_none();
    typed.starts_with(char::is_whitespace) || header.keys.key_line(typed).is_some_and(hides_text)
}

/// `Use when: x`, indented below `description:`.
fn is_sentence_as_mapping(header: &Header<'_>, value: &Node) -> bool {
    let first_key = value.entries().first().and_then(|(key, _)| key.as_str());
    let is_word = |key: &str| {
        key.starts_with(|c: char| c.is_ascii_lowercase()) && key.chars().all(|c| c != '.' && keys::is_key_char(c))
    };
    !is_flow(header, value) && first_key.is_some_and(|key| !is_word(key))
}

/// Whether the key at `start` is the description's next line, with a colon in it and no indentation.
fn is_wrapped_line(header: &Header<'_>, description: &Node, start: usize) -> bool {
    let line = line_at(header.text, start);
    let is_one_word = KeyLine::parse(line.text).is_some();
    if is_one_word || line.start <= header.span.start || matches!(description.value, Value::Scalar(_, Style::Quoted)) {
        return false;
    }
    let (previous, Some(entry)) = (line_at(header.text, line.start - 1), KeyLine::parse_any(line.text)) else {
        return false;
    };
    !previous.is_blank() && !previous.is_comment() && prose::continues_sentence(header.keys, previous.text, entry)
}

/// The defects of a header that does not mislead. Only the repair of a text key changes a value.
pub(super) fn defects(header: &Header<'_>, root: &Node, has_loose_indent: bool) -> Vec<Defect> {
    let mut defects = Vec::new();
    if is_flow(header, root) {
        return defects;
    }
    for (key, value) in root.entries() {
        let name = key.as_str().unwrap_or_default();
        if header.keys.is_text(name) {
            defects.extend(text_value(header, key, value));
        } else if name == keys::WHEN_TO_USE
            && let Some(cut) = text_value(header, key, value).filter(|defect| defect.cause == Cause::Hash)
        {
            defects.push(cut);
        } else if has_loose_indent {
            loose_quotes(header, key, value, &mut defects);
        }
    }
    if has_loose_indent || header.text[header.span].contains('\t') {
        odd_indentation(header, root, &mut defects);
    }
    defects
}

fn is_flow(header: &Header<'_>, node: &Node) -> bool {
    node.text().is_none() && header.text[node.span].starts_with(['[', '{'])
}

fn text_value(header: &Header<'_>, key: &Node, value: &Node) -> Option<Defect> {
    let is_inline = matches!(value.value, Value::Scalar(_, Style::Plain | Style::Quoted)) || is_flow(header, value);
    if !is_inline {
        return None;
    }
    let name = key.as_str()?;
    let after_colon = header.text[key.span.end..].trim_start_matches([' ', '\t']).strip_prefix(':')?;
    let column = column_of(header, key);
    // The lines that the value is on, and those around it that only YAML takes for comments.
    let is_cut_text = |line: &Line<'_>| name == "description" && hash_word(line.text.trim_start()) == Some(0);
    let mut source: Option<Span> = None;
    for (index, line) in header.lines(header.span_of(after_colon)).enumerate() {
        let holds_value = value.span.len() > 0 && line.start < value.span.end;
        if line.is_blank() {
            continue;
        } else if index > 0 && !holds_value && !(line.indent().len() > column && is_cut_text(&line)) {
            break;
        }
        let content = header.span_of(line.text.trim_matches([' ', '\t']));
        match &mut source {
            Some(source) => source.end = content.end,
            None if line.is_comment() && !is_cut_text(&line) => {}
            None => source = Some(content),
        }
    }
    let unindented = unindented_line(header, value, column);
    let raw = RawValue { header, key: name, top_level: true, source: &header.text[source?], unindented, valid: true };
    Some(value::defect(&raw)?.on(name))
}

fn column_of(header: &Header<'_>, node: &Node) -> usize {
    line_at(header.text, node.span.start).indent().len()
}

/// The first line of a quoted value that is not indented past `column`. Some libraries allow it.
fn unindented_line(header: &Header<'_>, value: &Node, column: usize) -> Option<Span> {
    if !header.text[value.span].starts_with(['"', '\'']) {
        return None;
    }
    let mut later = header.lines(value.span).skip(1);
    let line = later.find(|line| !line.is_blank() && line.indent().len() <= column)?;
    Some(Span::new(line.start, header.span.end).first_line(header.text))
}

fn loose_quotes(header: &Header<'_>, key: &Node, value: &Node, defects: &mut Vec<Defect>) {
    if value.text().is_some() {
        let Some(line) = unindented_line(header, value, column_of(header, key)) else { return };
        let (key, source) = (key.as_str().unwrap_or_default(), &header.text[value.span]);
        let raw = RawValue { header, key, top_level: false, source, unindented: Some(line), valid: true };
        defects.extend(value::defect(&raw).map(|defect| defect.on(key)));
    } else if !is_flow(header, value) {
        for item in value.items() {
            loose_quotes(header, key, item, defects);
        }
        for (key, value) in value.entries() {
            loose_quotes(header, key, value, defects);
        }
    }
}

/// Tabs and other blanks in place of indentation, which some libraries allow in some places.
fn odd_indentation(header: &Header<'_>, root: &Node, defects: &mut Vec<Defect>) {
    let mut passed_over: Vec<_> = defects.iter().flat_map(|defect| &defect.repair).map(|edit| edit.span).collect();
    blocks(root, &mut passed_over);
    passed_over.sort_unstable();
    let mut passed_over = passed_over.into_iter().peekable();
    for line in header.lines(header.span) {
        while passed_over.next_if(|span| span.end <= line.start).is_some() {}
        let is_passed_over = passed_over.peek().is_some_and(|span| span.start < line.next);
        if !is_passed_over && (line.indent().contains('\t') || !line.text.starts_with(' ')) {
            indentation::check(header, line, defects);
        }
    }
}

/// In a block a tab is text, once a first line has set the indentation.
fn blocks(node: &Node, found: &mut Vec<Span>) {
    if let Value::Scalar(text, Style::Block | Style::FinalBlock) = &node.value
        && !text.starts_with('\t')
    {
        found.push(node.span);
    }
    for child in node.items().iter().chain(node.entries().iter().map(|(_, value)| value)) {
        blocks(child, found);
    }
}
