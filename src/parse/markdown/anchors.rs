//! The `#anchors` that a Markdown file offers.
//!
//! Renderers disagree on what becomes of a heading's punctuation, so only letters and digits are compared: `#setup--use`
//! and `#setup-use` both lead to "Setup & use".

use std::collections::{HashMap, HashSet};

use super::Markdown;
use crate::text::{Span, lines_in};

#[derive(Default)]
pub(crate) struct Anchors {
    keys: HashSet<String>,
    /// Empty if the text was only skimmed.
    pub headings: Vec<String>,
}

impl Anchors {
    /// Most of them, without a parse: those of the `#` lines outside code blocks.
    pub(crate) fn skim(text: &str, start: usize) -> Self {
        let (mut anchors, mut in_code) = (Self::default(), false);
        for line in lines_in(text, Span::new(start, text.len())) {
            if line.text.starts_with('#') && !in_code {
                anchors.keys.insert(key(line.text));
            } else if ["```", "~~~"].iter().any(|fence| line.text.trim_ascii_start().starts_with(fence)) {
                in_code = !in_code;
            }
        }
        anchors
    }

    pub(crate) fn of(text: &str, markdown: &Markdown) -> Self {
        let mut anchors = Self { keys: HashSet::new(), headings: markdown.headings.clone() };
        // The second of two equal headings gets `-1` after its anchor.
        let mut repeats: HashMap<String, usize> = HashMap::new();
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

fn key(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The anchor that GitHub gives a heading.
pub(crate) fn slug(heading: &str) -> String {
    let kept = heading.trim().chars().filter(|&c| c.is_alphanumeric() || " -_".contains(c));
    kept.map(|c| if c == ' ' { '-' } else { c }).flat_map(char::to_lowercase).collect()
}
