//! Small helpers for messages that people read.

use std::borrow::Cow;
use std::fmt::Write;

use super::secrets;

/// A user's text, fit for a message: credentials masked, one line, and the middle cut if it is past `max` characters.
pub(crate) fn shorten_to(text: &str, max: usize) -> String {
    let text = secrets::redact(text);
    let length = if text.len() <= max { 0 } else { text.chars().count() };
    if length <= max {
        return visible(&text).into_owned();
    }
    let offset = |chars| text.char_indices().nth(chars).map_or(0, |(at, _)| at);
    format!("{}…{}", visible(&text[..offset(max / 2)]), visible(&text[offset(length - max / 2 + 1)..]))
}

pub(crate) fn shorten(text: &str) -> String {
    shorten_to(text, 100)
}

pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", shorten(text))
}

pub(crate) fn code(text: &str) -> String {
    let text = shorten(text);
    if text.contains('`') { format!("\"{text}\"") } else { format!("`{text}`") }
}

/// Controls, and characters that reorder or hide the text around them.
pub(crate) fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{e0000}'..='\u{e01ef}')
}

/// Whether `c` is no blank, and yet has no shape of its own.
pub(crate) fn is_invisible(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_control() && !c.is_ascii_whitespace();
    }
    let is_filler = matches!(c, '\u{ad}' | '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{180e}' | '\u{2800}' | '\u{3164}');
    let is_format = matches!(c, '\u{600}'..='\u{605}' | '\u{200c}' | '\u{200d}' | '\u{fe00}'..='\u{fe0f}' | '\u{fff9}'..='\u{fffb}');
    is_unprintable(c) && !c.is_whitespace() || is_filler || is_format || matches!(c, '\u{e000}'..='\u{f8ff}')
}

/// As `same_words`, but an invisible character in `written` may be read as a space, or as nothing.
pub(crate) fn looks_same(written: &str, read: &str) -> bool {
    let shows = |c: &char| !c.is_whitespace() && !is_invisible(*c);
    same_words(written, read)
        || written.contains(is_invisible) && written.chars().filter(shows).eq(read.chars().filter(shows))
}

/// Spells out each unprintable character, so that it cannot act on a terminal or start a line.
pub(crate) fn visible(text: &str) -> Cow<'_, str> {
    if text.bytes().fold(true, |plain, byte| plain & (b' '..=b'~').contains(&byte)) || !text.contains(is_unprintable) {
        return text.into();
    }
    let mut shown = String::new();
    for c in text.chars() {
        match c {
            '\n' => shown.push_str("\\n"),
            '\r' => shown.push_str("\\r"),
            '\t' => shown.push_str("\\t"),
            c if is_unprintable(c) => _ = write!(shown, "<U+{:04X}>", u32::from(c)),
            c => shown.push(c),
        }
    }
    shown.into()
}

pub(crate) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether two texts differ in spacing alone.
pub(crate) fn same_words(a: &str, b: &str) -> bool {
    a.trim() == b.trim() || a.split_whitespace().eq(b.split_whitespace())
}

/// "a", "a and b", "a, b and c".
pub(crate) fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    let items: Vec<T> = items.into_iter().collect();
    let mut text = String::new();
    for (index, item) in items.iter().enumerate() {
        if index + 1 == items.len() && index > 0 {
            text.extend([" ", conjunction, " "]);
        } else if index > 0 {
            text.push_str(", ");
        }
        text.push_str(item.as_ref());
    }
    text
}

/// "a, b and 3 more", for a `most` of 2.
pub(crate) fn list_first(items: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let more = items.len().checked_sub(most).filter(|&more| more > 0).map(|more| format!("{more} more"));
    list(items.take(most).chain(more), "and")
}

/// A clause as the start of a sentence.
pub(crate) fn capitalised(clause: &str) -> String {
    let mut letters = clause.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Lower-case words joined by hyphens, to suggest as a name or tag.
pub(crate) fn slug(text: &str) -> String {
    let text = secrets::redact(text);
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}
