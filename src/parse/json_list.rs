//! Adds items to a JSON list and removes them, in the layout that the file already has.

use super::json::Json;
use crate::text::{Edit, Span, line_at, newline};

/// An item to add. Each value is JSON text.
pub(crate) enum NewItem {
    Value(String),
    Object(Vec<(&'static str, NewItem)>),
}

impl NewItem {
    pub(crate) fn string(text: &str) -> Self {
        Self::Value(serde_json::Value::from(text).to_string())
    }

    /// `line_start` is the line break and the indent before the item, if it is laid out over several lines.
    fn write(&self, line_start: Option<&str>, step: &str) -> String {
        let members = match self {
            Self::Value(text) => return text.clone(),
            Self::Object(members) => members,
        };
        let inner = line_start.map(|outer| format!("{outer}{step}"));
        let members = members.iter().map(|(key, value)| format!("\"{key}\": {}", value.write(inner.as_deref(), step)));
        let members: Vec<_> = members.collect();
        match line_start.zip(inner) {
            Some((outer, inner)) => format!("{{{inner}{}{outer}}}", members.join(&format!(",{inner}"))),
            None => format!("{{{}}}", members.join(", ")),
        }
    }
}

/// Adds `new` at the end of `list`, which is a list in `text`.
pub(crate) fn append(text: &str, list: &Json, new: &[NewItem]) -> Edit {
    let indent_at = |offset: usize| line_at(text, offset).indent();
    let outer = indent_at(list.span.start);
    let Some(last) = list.as_list().and_then(<[Json]>::last) else {
        let line_start = (!outer.is_empty()).then(|| format!("{}{outer}{outer}", newline(text)));
        let items: Vec<_> = new.iter().map(|item| item.write(line_start.as_deref(), outer)).collect();
        let written = match &line_start {
            Some(start) => format!("[{start}{}{}{outer}]", items.join(&format!(",{start}")), newline(text)),
            None => format!("[{}]", items.join(", ")),
        };
        return Edit::replace(list.span, written);
    };
    let line = line_at(text, last.span.start);
    let starts_line = line.start + line.indent().len() == last.span.start;
    let line_start = format!("{}{}", newline(text), line.indent());
    let inner =
        last.members().first().filter(|_| text[last.span].contains('\n')).map(|it| indent_at(it.key_span.start));
    let step = inner.and_then(|inner| inner.strip_prefix(line.indent()));
    let separator = if starts_line { line_start.as_str() } else { " " };
    let write = |item: &NewItem| format!(",{separator}{}", item.write(step.and(Some(&line_start)), step.unwrap_or("")));
    Edit::insert(last.span.end, new.iter().map(write).collect::<String>())
}

/// Removes the item at `index` of `list`, with its comma.
pub(crate) fn remove(list: &Json, index: usize) -> Edit {
    let items = list.as_list().unwrap_or_default();
    match (index.checked_sub(1).map(|before| &items[before]), items.get(index + 1)) {
        (_, Some(next)) => Edit::delete(Span::new(items[index].span.start, next.span.start)),
        (Some(before), None) => Edit::delete(Span::new(before.span.end, items[index].span.end)),
        (None, None) => Edit::replace(list.span, "[]"),
    }
}

/// The innermost list in `json` that has an item around `offset`, and that item's index.
pub(crate) fn item_around(mut json: &Json, offset: usize) -> Option<(&Json, usize)> {
    let mut found = None;
    loop {
        let inner = match json.as_list() {
            Some(items) => {
                let index = items.partition_point(|item| item.span.end <= offset);
                let item = items.get(index).filter(|item| item.span.contains(offset));
                found = item.and(Some((json, index))).or(found);
                item
            }
            None => json.members().iter().map(|member| &member.value).find(|value| value.span.contains(offset)),
        };
        let Some(inner) = inner else { return found };
        json = inner;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse::json::parse;
    use crate::text::Patched;

    fn edited(text: &str, edit: impl Fn(&Json) -> Edit) -> String {
        Patched::new(text, [&edit(parse(text).root.unwrap().get("l").unwrap())]).text
    }

    #[test]
    fn an_added_item_is_laid_out_as_the_last_one() {
        let new = [NewItem::Object(vec![("b", NewItem::string("x"))])];
        for (before, after) in [
            (r#"{"l": []}"#, r#"{"l": [{"b": "x"}]}"#),
            (r#"{"l": [1]}"#, r#"{"l": [1, {"b": "x"}]}"#),
            ("{\n\t\"l\": []\n}", "{\n\t\"l\": [\n\t\t{\n\t\t\t\"b\": \"x\"\n\t\t}\n\t]\n}"),
            ("{\"l\": [\r\n  {\"a\": 1}\r\n]}", "{\"l\": [\r\n  {\"a\": 1},\r\n  {\"b\": \"x\"}\r\n]}"),
            ("{\"l\": [\n {\n    \"a\": 1\n }\n]}", "{\"l\": [\n {\n    \"a\": 1\n },\n {\n    \"b\": \"x\"\n }\n]}"),
        ] {
            assert_eq!(edited(before, |list| append(before, list, &new)), after);
        }
    }

    #[test]
    fn a_removed_item_takes_its_comma_along() {
        let text = "{\"l\": [\n  1,\n  2\n]}";
        assert_eq!(edited(text, |list| remove(list, 0)), "{\"l\": [\n  2\n]}");
        assert_eq!(edited(text, |list| remove(list, 1)), "{\"l\": [\n  1\n]}");
        assert_eq!(edited("{\"l\": [ 1 ]}", |list| remove(list, 0)), "{\"l\": []}");
    }
}
