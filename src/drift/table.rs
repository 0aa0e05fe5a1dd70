//! A catalogue as Markdown.

use std::collections::BTreeSet;
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

use crate::text::paths::relative_bytes;
use crate::text::secrets::redact;
use crate::text::words::{one_line, visible};

const ESCAPED_IN_LINKS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_');

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Row<'a> {
    pub name: &'a str,
    pub file: &'a Path,
    pub description: String,
}

pub(super) struct Group<'a> {
    /// `None` for the skills that no plugin delivers.
    pub plugin: Option<&'a str>,
    pub rows: Vec<&'a Row<'a>>,
}

/// The lines between the markers, for a file in `folder`. A single group needs no heading.
pub(super) fn render(groups: &[Group<'_>], folder: &Path) -> String {
    let mut text = String::from("\n");
    for group in groups {
        if groups.len() > 1 {
            text += &format!("### {}\n\n", group.plugin.map_or("Other skills".into(), as_text));
        }
        text += "| Skill | Description |\n| --- | --- |\n";
        for row in &group.rows {
            let path = relative_bytes(row.file, folder);
            let link = percent_encode(&path, ESCAPED_IN_LINKS);
            text += &format!("| [{}]({link}) | {} |\n", as_text(row.name), as_text(&row.description));
        }
        text += "\n";
    }
    text
}

/// One line that GitHub's Markdown shows as it is: no markup, link, HTML or end of a cell.
fn as_text(text: &str) -> String {
    let text = visible(&one_line(&redact(text))).into_owned();
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let is_in_word = || before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
        match c {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' if !after.starts_with(' ') => escaped.push_str("&amp;"),
            '_' if is_in_word() => escaped.push(c),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '{' => escaped.extend(['\\', c]),
            // These would start a link: `https://`, `www.` and an email address.
            ':' if after.starts_with("//") => escaped.push_str("\\:"),
            '.' if before.ends_with("www") => escaped.push_str("\\."),
            '@' if is_in_word() => escaped.push_str("@<!-- -->"),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// The lines that say something, without what a formatter changes: blank lines, padding, and the length of a rule.
pub(super) fn significant_lines(text: &str) -> Vec<String> {
    let is_rule = |line: &str| line.contains('-') && line.chars().all(|c| "|-: \t".contains(c));
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    lines.map(|line| if is_rule(line) { "-".to_owned() } else { one_line(line) }).collect()
}

/// The names of the skills whose rows are among `lines` and not among `others`.
pub(super) fn names_only_in(lines: &[String], others: &[String]) -> BTreeSet<String> {
    let others: BTreeSet<_> = others.iter().collect();
    let name = |line: &String| Some(line.strip_prefix("| [")?.split_once("](")?.0.replace('\\', ""));
    lines.iter().filter(|line| !others.contains(line)).filter_map(name).collect()
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::{Event, Options, Parser, Tag};

    use super::*;

    #[test]
    fn any_description_is_shown_as_its_own_text_in_one_cell() {
        let pieces =
            ["|", "\\", "`", "<b>", "<!--", "-->", "[a](b)", "![", "*", "_", "a", " ", "&lt;", "&", "~~", "\n"];
        for index in 0..pieces.len().pow(3) {
            let piece = |place: u32| pieces[index / pieces.len().pow(place) % pieces.len()];
            let description = format!("{}{}{}", piece(0), piece(1), piece(2));
            let row = Row { name: "demo", file: Path::new("/a (1)/SKILL.md"), description: description.clone() };
            let page = render(&[Group { plugin: None, rows: vec![&row] }], Path::new("/"));
            let (mut cells, mut links) = (Vec::new(), 0);
            for event in Parser::new_ext(&page, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH) {
                match event {
                    Event::Start(Tag::TableCell) => cells.push(String::new()),
                    Event::Start(Tag::Link { .. }) => links += 1,
                    Event::Text(text) => cells.last_mut().unwrap().push_str(&text),
                    Event::Start(Tag::Table(_) | Tag::TableHead | Tag::TableRow) | Event::End(_) => {}
                    other => panic!("{description:?} makes {other:?}"),
                }
            }
            assert_eq!(cells, ["Skill", "Description", "demo", &one_line(&description)]);
            assert_eq!(links, 1, "{description:?}");
        }
    }
}
