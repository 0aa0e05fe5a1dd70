//! Judges a fix to a header by the lines that it touches, without our reading of them.
//!
//! That reading has already guessed, so it cannot show that the guess was wrong. Joining these two lines changes
//! nothing in it, and is still no safe fix, since the second could be a key:
//!
//! ```text
//! description: Tidies notes.
//! origin docs-team
//! ```

use foldhash::HashMap;

use crate::parse::defect::Applicability;
use crate::parse::frame::Frame;
use crate::parse::keys::{self, KeyLine, KeyTable};
use crate::parse::prose::{self, ends_sentence, word_count};
use crate::text::{Edit, Line, Patched, Span, line_at, lines};

/// A fix may put a name or a key in place of this many words.
const MAX_RESPELT_WORDS: usize = 6;

/// The most that `edits` can be trusted with.
pub(super) fn applicability(text: &str, frame: &Frame, edits: &[Edit]) -> Applicability {
    let Some(extent) = edits.iter().map(|edit| edit.span).reduce(Span::union) else { return Applicability::Safe };
    if extent.start >= frame.body_start {
        return Applicability::Safe;
    }
    let last = edits.iter().map(|edit| edit.span).max().unwrap_or(extent);
    let ends_line = last.end == extent.end && text[last].ends_with('\n');
    let end = if ends_line { extent.end } else { line_at(text, extent.end).next };
    let region = Span::new(line_at(text, extent.start).start, end);
    let (old, new) = (&text[region], Patched::within(text, region, edits));
    let removes_repeat = new.is_empty() && text[..region.start].contains(old.trim());
    let above = text[..region.start].lines().next_back().unwrap_or_default();
    if removes_repeat {
        Applicability::Safe
    } else if loses_letters(old, &new) && !edits.iter().all(|edit| is_respelling(text, edit)) {
        Applicability::RecoveryOnly
    } else {
        Applicability::safe_if(!absorbs_entry(frame.keys, above, old, &new))
    }
}

fn is_respelling(text: &str, edit: &Edit) -> bool {
    let old = &text[edit.span];
    !edit.text.is_empty() && !old.contains(['\n', '\r']) && word_count(old) <= MAX_RESPELT_WORDS
}

/// Whether `old` has a letter or digit more often than `new`. Those of an escape such as `\u2014` do not count.
fn loses_letters(old: &str, new: &str) -> bool {
    const BLANK_LETTERS: [char; 4] = ['\u{115f}', '\u{1160}', '\u{3164}', '\u{ffa0}'];
    let mut kept: HashMap<char, usize> = HashMap::default();
    for c in new.chars() {
        *kept.entry(c).or_default() += 1;
    }
    let mut chars = old.chars();
    while let Some(c) = chars.next() {
        if c == '\\' {
            let digits = match chars.next() {
                Some('x') => 2,
                Some('u') => 4,
                Some('U') => 8,
                _ => 0,
            };
            chars.by_ref().take(digits).for_each(drop);
        } else if c.is_alphanumeric() && !BLANK_LETTERS.contains(&c) {
            match kept.get_mut(&c) {
                Some(left) if *left > 0 => *left -= 1,
                _ => return true,
            }
        }
    }
    false
}

/// Whether a line that could be a key or a list item has been joined to another, or indented into a value.
fn absorbs_entry(keys: &KeyTable, above: &str, old: &str, new: &str) -> bool {
    let Some(first) = lines(old).next() else { return false };
    let owner = KeyLine::parse_any(first.text.trim_start());
    let value = owner.map(|owner| keys::before_comment(owner.rest));
    let in_block = value.is_some_and(keys::is_block_indicator);
    let holds_sentences = in_block || owner.is_none_or(|owner| keys.is_prose(owner.key));
    let margin = if owner.is_some() { first.indent().len() } else { 0 };
    // A rule may write a key's own list in another form.
    let second = lines(old).skip(1).find(|line| !line.is_blank());
    let own_items = second.filter(|line| value == Some("") && keys::is_list_item(line.text.trim())).map(Line::indent);
    let in_brackets = value.is_some_and(|value| value.starts_with('['))
        || (value == Some("") && second.is_some_and(|line| line.text.trim_start().starts_with('[')));
    let (mut remaining, mut previous) = (lines(new), above);
    for line in lines(old).filter(|line| !line.is_blank()) {
        let content = line.text.trim();
        let is_entry = if line.indent().len() <= margin && !keys::is_list_item(content) {
            !is_plainly_prose(keys, previous, content)
        } else if in_block && line.indent().len() > margin {
            is_stray_key(keys, previous, content)
        } else if keys::is_list_item(content) {
            own_items != Some(line.indent())
        } else if holds_sentences || in_brackets || (ends_sentence(content) && !keys.is_known(first_word(content))) {
            is_indented_entry(keys, previous, content)
        } else {
            true
        };
        if is_entry && !remaining.any(|kept| is_same_entry(line, kept)) {
            return true;
        }
        previous = content;
    }
    false
}

fn is_same_entry(old: Line<'_>, new: Line<'_>) -> bool {
    let is_deeper = old.indent().bytes().all(|byte| byte == b' ') && new.indent().len() > old.indent().len();
    first_word(old.text) == first_word(new.text) && !is_deeper
}

fn first_word(line: &str) -> &str {
    if keys::is_list_item(line.trim_start()) {
        return "-";
    }
    let word = line.trim_start_matches(|c: char| !c.is_alphanumeric());
    word.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)).next().unwrap_or(word)
}

/// At the margin, keys are the rule, and one may have lost its colon or gained a stray character.
fn is_plainly_prose(keys: &KeyTable, previous: &str, line: &str) -> bool {
    let word = first_word(line);
    if word.is_empty() {
        return true;
    }
    let has_label = line.split_once([':', '：']).is_some_and(|(key, rest)| {
        // Not the colon of a URL, or of `Reads C:\notes`.
        prose::is_label(key) && !rest.starts_with("//") && !rest.starts_with('\\')
    });
    let is_short = word_count(line) <= 4 && !ends_sentence(line);
    let could_be_key = word.starts_with(|c: char| c.is_ascii_lowercase()) && !line.starts_with(&format!("{word},"));
    let lacks_colon = could_be_key && (ends_sentence(previous) || (is_short && !prose::is_cut_short(previous)));
    !(has_label || lacks_colon || keys.is_known(word) || keys::is_assignment(line) || line.starts_with('-'))
}

/// A known key, or a few lowercase words after the end of a sentence.
fn is_stray_key(keys: &KeyTable, previous: &str, line: &str) -> bool {
    let word = first_word(line);
    let is_short = word_count(line) <= 4 && !ends_sentence(line);
    if ends_sentence(previous) {
        keys.is_known(word) || (is_short && line.starts_with(|c: char| c.is_ascii_lowercase()))
    } else {
        keys.is_known(word) && is_short && (word.contains(['-', '_']) || KeyLine::parse(line).is_some())
    }
}

/// Indented below a sentence, text is the rule.
fn is_indented_entry(keys: &KeyTable, previous: &str, line: &str) -> bool {
    if is_stray_key(keys, previous, line) {
        return true;
    }
    let Some(entry) = KeyLine::parse_any(line).filter(|entry| prose::is_label(entry.key)) else { return false };
    let has_words = ends_sentence(entry.rest) || word_count(entry.rest) > 2;
    if word_count(entry.key) > 1 || prose::is_cut_short(previous) {
        ends_sentence(previous) && !has_words && !entry.rest.is_empty()
    } else {
        !has_words || (ends_sentence(previous) && !entry.key.starts_with(char::is_uppercase))
    }
}
