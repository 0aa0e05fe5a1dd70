//! What JavaScript and Python do to a file or a value on its way through a loader.

use std::borrow::Cow;
use std::rc::Rc;

use super::{Input, Reading};
use crate::parse::yaml::{Node, Schema, Style, Type, Value};
use crate::text::Span;

/// Runs `read` on the file with every line ending as LF, which is how Python reads text and what several loaders do first.
pub(crate) fn with_lf(input: &Input<'_>, read: impl FnOnce(&Input<'_>) -> Reading) -> Reading {
    if !input.text.contains('\r') {
        return read(input);
    }
    let text = input.text.replace("\r\n", "\n").replace('\r', "\n");
    read(&Input { text: &text, ..*input })
}

/// The mapping that a loader's own line scanner builds, once its YAML library has failed.
pub(crate) fn scanned<'a>(entries: impl IntoIterator<Item = (&'a str, Node)>) -> Node {
    let entries = entries.into_iter().map(|(key, value)| (text_node(key), value));
    Node { value: Value::Map(entries.collect()), ..Node::empty_map() }
}

pub(crate) fn text_node(text: &str) -> Node {
    Node { value: Value::Scalar(text.into(), Style::Quoted), span: Span::default() }
}

/// JavaScript's `trim`, which takes a byte-order mark too.
pub(crate) fn javascript_trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() && c != '\u{85}' || c == '\u{feff}')
}

/// JavaScript's `String(value)`.
pub(crate) fn javascript_string(value: &Node) -> Rc<str> {
    match &value.value {
        Value::Map(_) => "[object Object]".into(),
        Value::List(items) => items.iter().map(javascript_string).collect::<Vec<_>>().join(",").into(),
        Value::Scalar(text, _) => match value.kind(Schema::Core) {
            Type::Null => "".into(),
            Type::Boolean => text.to_lowercase().into(),
            Type::Number => number(text).map_or_else(|| text.clone(), |number| number.to_string().into()),
            _ => text.clone(),
        },
    }
}

/// JavaScript's `JSON.stringify(value)`.
pub(crate) fn javascript_json(value: &Node) -> String {
    let string = |node: &Node| serde_json::Value::from(flow_style(node)).to_string();
    match value.kind(Schema::Core) {
        Type::Null => "null".to_owned(),
        Type::Boolean | Type::Number => javascript_string(value).to_string(),
        Type::List => format!("[{}]", value.items().iter().map(javascript_json).collect::<Vec<_>>().join(",")),
        Type::Map => {
            let entry = |(key, value): &(Node, Node)| format!("{}:{}", string(key), javascript_json(value));
            format!("{{{}}}", value.entries().iter().map(entry).collect::<Vec<_>>().join(","))
        }
        Type::Text | Type::Date => string(value),
    }
}

/// How the `yaml` package turns a key into text: `{{name}}` has the key `{ name }`.
fn flow_style(node: &Node) -> String {
    let entry = |(key, value): &(Node, Node)| match value.kind(Schema::Core) {
        Type::Null => flow_style(key),
        _ => format!("{}: {}", flow_style(key), flow_style(value)),
    };
    match &node.value {
        Value::Scalar(..) => javascript_string(node).to_string(),
        Value::List(items) => format!("[ {} ]", items.iter().map(flow_style).collect::<Vec<_>>().join(", ")),
        Value::Map(entries) => format!("{{ {} }}", entries.iter().map(entry).collect::<Vec<_>>().join(", ")),
    }
}

/// Python's `str(value)`, for a value from PyYAML.
pub(crate) fn python_string(value: &Node) -> Rc<str> {
    let text = value.as_str().unwrap_or_default();
    match value.kind(Schema::Legacy) {
        Type::Null => "None".into(),
        Type::Boolean if is_truthy_in_python(value) => "True".into(),
        Type::Boolean => "False".into(),
        Type::Number => python_number(text).into(),
        Type::List => format!("[{}]", value.items().iter().map(python_repr).collect::<Vec<_>>().join(", ")).into(),
        Type::Map => {
            let entry = |(key, value): &(Node, Node)| format!("{}: {}", python_repr(key), python_repr(value));
            format!("{{{}}}", value.entries().iter().map(entry).collect::<Vec<_>>().join(", ")).into()
        }
        Type::Text | Type::Date => value.text().cloned().unwrap_or_default(),
    }
}

pub(crate) fn is_truthy_in_python(value: &Node) -> bool {
    let text = value.as_str().unwrap_or_default();
    match value.kind(Schema::Legacy) {
        Type::Null => false,
        Type::Boolean => ["true", "yes", "on"].iter().any(|word| word.eq_ignore_ascii_case(text)),
        Type::Number => number(text) != Some(0.0),
        Type::List => !value.items().is_empty(),
        Type::Map => !value.entries().is_empty(),
        Type::Text | Type::Date => !text.is_empty(),
    }
}

fn python_repr(value: &Node) -> String {
    let text = python_string(value);
    if value.kind(Schema::Legacy) != Type::Text {
        return text.to_string();
    }
    let escaped = text.replace('\\', "\\\\").replace('\n', "\\n").replace('\t', "\\t");
    if text.contains('\'') && !text.contains('"') {
        format!("\"{escaped}\"")
    } else {
        format!("'{}'", escaped.replace('\'', "\\'"))
    }
}

fn python_number(text: &str) -> Cow<'_, str> {
    let digits = text.replace('_', "");
    let base_60 = || digits.split(':').try_fold(0.0, |sum, part| Some(sum * 60.0 + part.parse::<f64>().ok()?));
    let octal = || Some(u64::from_str_radix(digits.strip_prefix('0')?, 8).ok()? as f64);
    match octal().or_else(|| number(&digits)).or_else(base_60) {
        Some(value) if digits.contains('.') => format!("{value:?}").into(),
        Some(value) => value.to_string().into(),
        None => text.into(),
    }
}

fn number(text: &str) -> Option<f64> {
    let radix = |prefix, radix| Some(u64::from_str_radix(text.strip_prefix(prefix)?, radix).ok()? as f64);
    radix("0x", 16).or_else(|| radix("0o", 8)).or_else(|| radix("0b", 2)).or_else(|| text.parse().ok())
}

/// The first `count` code points, which is Python's `text[:count]`.
pub(crate) fn first_chars(text: &str, count: usize) -> &str {
    if text.len() <= count {
        return text;
    }
    text.char_indices().nth(count).map_or(text, |(end, _)| &text[..end])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse::yaml;

    #[test]
    fn values_print_as_their_language_prints_them() {
        let cases = [
            ("yes", "yes", "True"),
            ("TRUE", "true", "True"),
            ("1.10", "1.1", "1.1"),
            ("2.0", "2", "2.0"),
            ("0x1F", "31", "31"),
            ("010", "10", "8"),
            ("1:30", "1:30", "90"),
            ("[a, it's, 1]", "a,it's,1", "['a', \"it's\", 1]"),
            ("{a: ~}", "[object Object]", "{'a': None}"),
        ];
        for (typed, javascript, python) in cases {
            let value = yaml::parse(typed).unwrap().root;
            assert_eq!((&*javascript_string(&value), &*python_string(&value)), (javascript, python));
        }
    }
}
