//! The `#anchors` that a Markdown file offers.
//!
//! Renderers disagree on what becomes of a heading's punctuation, so only letters and digits are compared: `#setup--use`
//! and `#setup-use` both lead to "Setup & use".

use foldhash::{HashMap, HashSet};

use super::Markdown;
use crate::text::{Span, lines_in};

#[derive(Default)]
pub(crate) struct Anchors {
    keys: HashSet<String>,
    /// Empty if the text was only skimmed.
    pub headings: Vec<String>,
}

impl Anchors {
    /// Some of them, without a parse: those of plain `# ` lines, up to the first line that only a parser can judge.
    pub(crate) fn skim(text: &str, start: usize) -> Self {
        let mut anchors = Self::default();
        // The indent and the marks of the open code fence.
        let mut open: Option<(usize, &str)> = None;
        let has_returns = memchr::memchr(b'\r', text.as_bytes()).is_some();
        for line in lines_in(text, Span::new(start, text.len())).map(|line| line.text) {
            let content = line.trim_start_matches(' ');
            let (indent, marks) = (line.len() - content.len(), fence_marks(content));
            let in_container = || content.trim_start_matches(is_container_marker);
            match open {
                _ if has_returns && line.contains('\r') => break,
                Some((outer, _)) if indent < outer && !content.is_empty() => break,
                Some((outer, opener)) if marks.starts_with(opener) && content.trim_end() == marks => {
                    if indent != outer {
                        break;
                    }
                    open = None;
                }
                Some(_) => {}
                None if !marks.is_empty() && !content[marks.len()..].contains('`') => open = Some((indent, marks)),
                None if content.starts_with('<') || !fence_marks(in_container()).is_empty() => break,
                None if is_plain_heading(line) => _ = anchors.keys.insert(key(line)),
                None => {}
            }
        }
        anchors
    }

    pub(crate) fn of(text: &str, markdown: &Markdown) -> Self {
        let mut anchors = Self { keys: HashSet::default(), headings: markdown.headings.clone() };
        // The second of two equal headings gets `-1` after its anchor.
        let mut repeats: HashMap<String, usize> = HashMap::default();
        for heading in &markdown.headings {
            let (words, id) = heading.split_once("{#").unwrap_or((heading, ""));
            let seen = repeats.entry(key(words)).or_default();
            anchors.keys.insert(if *seen == 0 { key(words) } else { format!("{}{seen}", key(words)) });
            anchors.keys.insert(key(id));
            *seen += 1;
        }
        for html in markdown.html.iter().map(|&span| &text[span]) {
            for (at, attribute) in html.match_indices("id=").chain(html.match_indices("name=")) {
                let value = html[at + attribute.len()..].trim_start_matches(['"', '\'']);
                anchors.keys.extend(value.split(['"', '\'', '>', '=']).next().map(key));
            }
        }
        anchors
    }

    /// `anchor` is decoded, and has no `#`.
    pub(crate) fn has(&self, anchor: &str) -> bool {
        self.keys.contains(&key(anchor.strip_prefix("user-content-").unwrap_or(anchor)))
    }
}

/// Whether `c` may be part of what opens a quote or a list item.
pub(crate) fn is_container_marker(c: char) -> bool {
    matches!(c, '0'..='9' | ' ' | '\t' | '>' | '-' | '*' | '+' | '.' | ')')
}

/// The three or more backticks or tildes that `text` starts with, or nothing.
fn fence_marks(text: &str) -> &str {
    let Some(mark) = text.chars().next().filter(|c| matches!(c, '`' | '~')) else { return "" };
    let marks = &text[..text.len() - text.trim_start_matches(mark).len()];
    if marks.len() >= 3 { marks } else { "" }
}

/// Whether `line` is a heading whose letters and digits are all shown.
fn is_plain_heading(line: &str) -> bool {
    let words = line.trim_start_matches('#');
    let has_entity = || words.contains('&') && words.contains(';');
    (1..=6).contains(&(line.len() - words.len()))
        && words.starts_with(' ')
        && !has_entity()
        && !words.contains(['[', '<', '{'])
}

fn key(text: &str) -> String {
    if text.is_ascii() {
        let mut key = text.to_ascii_lowercase();
        key.retain(|c| c.is_ascii_alphanumeric());
        return key;
    }
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The anchor that GitHub gives a heading.
pub(crate) fn slug(heading: &str) -> String {
    let kept = heading.trim().chars().filter(|&c| c.is_alphanumeric() || " -_".contains(c));
    kept.map(|c| if c == ' ' { '-' } else { c }).flat_map(char::to_lowercase).collect()
}
