//! Tells a sentence from a `key: value` line, in any script.

use super::keys::{KeyLine, KeyTable, is_key_char};

pub(crate) const FULL_STOPS: [char; 10] = ['.', '!', '?', '…', '。', '！', '？', '．', '؟', '।'];
pub(crate) const CLOSERS: [char; 11] = [')', ']', '"', '\'', '）', '」', '』', '】', '”', '’', '»'];

/// Whether `text` ends in a full stop or the like, perhaps inside closing quotes or brackets.
pub(crate) fn ends_sentence(text: &str) -> bool {
    let text = text.trim_end().trim_end_matches(CLOSERS);
    text.ends_with(FULL_STOPS) && !ends_in_abbreviation(text)
}

/// `e.g.`, `z.B.`, `т.е.`, and a few longer ones that often lead up to an example.
fn ends_in_abbreviation(text: &str) -> bool {
    let word = text.rsplit([' ', '(']).next().unwrap_or(text);
    let Some(word) = word.strip_suffix('.') else { return false };
    let is_initials = word.contains('.') && word.split('.').all(|part| part.chars().count() == 1);
    is_initials || ["cf", "eg", "ej", "ex", "ie", "incl", "vs", "напр"].contains(&word)
}

/// Whether `text` ends as no sentence does: in a comma, or in a word such as "and".
pub(crate) fn is_cut_short(text: &str) -> bool {
    const LINKS: [&str; 15] =
        ["a", "an", "and", "as", "at", "by", "for", "from", "in", "of", "on", "or", "the", "to", "with"];
    text.split_whitespace().next_back().is_some_and(|word| word.ends_with([',', '，', '、']) || LINKS.contains(&word))
}

pub(crate) fn word_count(text: &str) -> usize {
    text.split_whitespace().count()
}

/// Whether `line` ends in something like `</example>`.
pub(crate) fn ends_in_closing_tag(line: &str) -> bool {
    let name = line.trim_end().strip_suffix('>').and_then(|line| line.rsplit_once("</"));
    name.is_some_and(|(_, name)| !name.is_empty() && name.chars().all(is_key_char))
}

/// Whether `word` is spelt as keys usually are, and as the first word of a sentence is not.
pub(crate) fn is_identifier(word: &str) -> bool {
    word.len() > 2
        && word.starts_with(|c: char| c.is_ascii_lowercase())
        && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
}

/// Whether `text` is a few words that make no sentence.
pub(crate) fn is_bare_value(text: &str) -> bool {
    (1..=5).contains(&word_count(text)) && !text.split_whitespace().any(ends_sentence)
}

/// Whether `key` is a few words that could head a field, such as `last updated`.
pub(crate) fn is_label(key: &str) -> bool {
    word_count(key) <= 4 && !has_sentence_break(key)
}

fn has_sentence_break(key: &str) -> bool {
    let mut words = key.split_whitespace();
    words.next_back();
    key.contains(['。', '，', '、'])
        || words.any(|word| word.ends_with([',', ';']) || word.len() > 3 && ends_sentence(word))
}

/// Whether `line` surely goes on with the text that ends in `previous`, though YAML can read it as an entry.
///
/// It holds for `finds bugs. Use when: asked`, and for `use when: asked.` after `Tidies notes, so`.
pub(crate) fn continues_sentence(keys: &KeyTable, previous: &str, line: KeyLine<'_>) -> bool {
    if has_sentence_break(line.key) {
        return true;
    }
    let is_long = !is_label(line.key);
    is_phrase(keys, line.key) && ends_sentence(line.rest) && (is_long || !ends_sentence(previous))
}

/// Whether `line` reads as a sentence with a colon in it, such as `Use when: the user asks.`
pub(crate) fn is_sentence(keys: &KeyTable, line: KeyLine<'_>) -> bool {
    is_phrase(keys, line.key) && (ends_sentence(line.rest) || word_count(line.key) + word_count(line.rest) > 5)
}

/// Several words, and not a variant of a key such as `short description`.
fn is_phrase(keys: &KeyTable, key: &str) -> bool {
    word_count(key) > 1
        && !(word_count(key) == 2 && key.split_whitespace().any(|word| keys.is_known(&word.to_lowercase())))
}
