//! Finds a key that has ended up in another key's value, through a lost line break or a stray indent.
//!
//! `description: Tidies notes.license: MIT` becomes two lines. `description: Reads image metadata: EXIF` stays one,
//! since in mid-sentence an ordinary word is prose.

use super::header::Header;
use crate::parse::defect::{Applicability, Cause, Defect};
use crate::parse::keys::{self, KeyLine, hash_word, is_block_indicator};
use crate::parse::prose::{self, CLOSERS, ends_sentence};
use crate::parse::yaml::closing_quote;
use crate::text::{Edit, Line, Span, floor_boundary, newline};

/// How far a closing quote is looked for, so that many unclosed ones do not each cost the whole header.
const MAX_QUOTED_BYTES: usize = 8192;
const MAX_COLONS_PER_LINE: usize = 32;
/// After a full stop, these end the name of a file or a site, and start no key.
const EXTENSIONS: [&str; 16] = [
    "com", "css", "csv", "dev", "env", "html", "json", "lock", "net", "org", "pdf", "toml", "txt", "xml", "yaml", "yml",
];

/// The header's lines as they were meant, and a defect for each key that had to be set free.
pub(super) fn split_lines<'a>(header: &Header<'a>) -> (Vec<Line<'a>>, Vec<Defect>) {
    let text = header.text;
    let typed: Vec<_> = header.lines(header.span).collect();
    let (mut lines, mut defects, mut open_value) = (Vec::with_capacity(typed.len()), Vec::new(), None);
    for (index, &line) in typed.iter().enumerate() {
        let below = indented(typed.get(index + 1));
        if let Some(entry) = header.keys.key_line(line.text) {
            open_value = OpenValue::new(header, entry, below);
        } else if KeyLine::parse_any(line.text).is_some_and(|entry| prose::is_label(entry.key) && entry.rest.is_empty())
        {
            open_value = None;
        }
        let Some(key) = open_value.as_ref().and_then(|value| value.run_on_key(line, below)) else {
            lines.push(line);
            continue;
        };
        let span = header.span_of(key);
        let head = text[line.start..span.start].trim_end();
        let gap = Span::new(line.start + head.len(), span.start);
        let defect = if head.is_empty() {
            Defect::new(Cause::IndentedKey, gap, [Edit::delete(gap)], Applicability::Unsafe)
        } else {
            lines.push(Line { text: head, start: line.start, next: span.start });
            Defect::new(Cause::RunOnKey, span, [Edit::replace(gap, newline(text))], Applicability::Unsafe)
        };
        defects.push(defect.on(key));
        lines.push(Line { text: &text[span.start..line.span().end], start: span.start, next: line.next });
        open_value = None;
    }
    (lines, defects)
}

/// In valid YAML, a key can only be lost in a block, or in text that a ` #word` has cut off.
pub(super) fn in_valid_description(header: &Header<'_>, entry: Span) -> bool {
    if header.text[entry].matches(':').nth(1).is_none() {
        return false;
    }
    let lines: Vec<_> = header.lines(entry).collect();
    let first = lines.first().and_then(|line| KeyLine::parse(line.text));
    let Some(mut value) = first.and_then(|first| OpenValue::new(header, first, indented(lines.get(1)))) else {
        return false;
    };
    if !value.is_block {
        let cut = hash_word(&header.text[value.open_from..entry.end.max(value.open_from)]);
        let Some(cut) = cut.filter(|_| !value.is_quoted) else { return false };
        value.open_from += cut;
    }
    lines.iter().enumerate().any(|(index, &line)| value.run_on_key(line, indented(lines.get(index + 1))).is_some())
}

/// Punctuation that neither ends a sentence nor opens a quotation or an aside.
fn is_stray_mark(c: char) -> bool {
    c.is_ascii_punctuation() && !".!?\"'(`".contains(c)
}

/// `head` without the symbols, invisible characters and the like that stand where its line break was.
fn before_stray_marks(head: &str) -> &str {
    let kept = head.trim_end_matches(|c: char| !c.is_alphanumeric() && !prose::FULL_STOPS.contains(&c));
    let marks = &head[kept.len()..];
    let opens_quotation = marks.contains(' ') && marks.ends_with(|c: char| c != ' ' && !is_stray_mark(c));
    if opens_quotation { head } else { kept }
}

/// A letter of Chinese, Japanese or Korean.
fn is_unspaced_script(c: char) -> bool {
    c >= '\u{2e80}' && c.is_alphabetic()
}

fn indented<'a>(line: Option<&Line<'a>>) -> Option<&'a str> {
    line.filter(|line| line.is_indented()).map(|line| line.text.trim_start())
}

/// A top-level value that could hold a key.
struct OpenValue<'a, 'h> {
    header: &'h Header<'a>,
    key: &'a str,
    /// Where its quotes stop shielding it.
    open_from: usize,
    is_quoted: bool,
    /// The quotes are around the first words of a sentence, as in `"Tidy" notes: all`, and not around the value.
    quotes_a_phrase: bool,
    /// Any text is valid in a block, so it takes more to doubt it.
    is_block: bool,
}

/// A word before a colon, with the text on either side.
struct Candidate<'a> {
    head: &'a str,
    word: &'a str,
    value: &'a str,
    /// A list, mapping or block follows the colon.
    opens_structure: bool,
    /// No more text follows on the next line.
    ends_value: bool,
}

impl Candidate<'_> {
    /// Whether the value is one word, such as `MIT` or a URL.
    fn has_token(&self) -> bool {
        !self.value.is_empty() && self.value.is_ascii() && !self.value.contains(' ') && !self.value.ends_with('.')
    }
}

impl<'a, 'h> OpenValue<'a, 'h> {
    fn new(header: &'h Header<'a>, entry: KeyLine<'a>, below: Option<&'a str>) -> Option<Self> {
        let value = match below {
            Some(below) if entry.rest.is_empty() && header.keys.is_prose(entry.key) => below,
            _ => entry.rest,
        };
        let is_block = is_block_indicator(keys::before_comment(value));
        if value.is_empty() || value.starts_with('{') || (is_block && entry.key != "description") {
            return None;
        }
        let is_quoted = value.starts_with(['"', '\'']);
        let mut open_from = header.span_of(value).start;
        if is_block {
            open_from += value.len();
        } else if is_quoted {
            let quoted = &header.text[open_from..floor_boundary(header.text, open_from + MAX_QUOTED_BYTES)];
            open_from += closing_quote(quoted).map_or(0, |close| close + 1);
        }
        let quoted = &header.text[header.span_of(value).start..open_from];
        let quotes_a_phrase =
            header.keys.is_prose(entry.key) && prose::word_count(quoted) < 3 && !ends_sentence(quoted);
        Some(Self { header, key: entry.key, open_from, is_quoted, quotes_a_phrase, is_block })
    }

    /// The first word of `line` that is more likely a key than prose.
    fn run_on_key(&self, line: Line<'a>, below: Option<&str>) -> Option<&'a str> {
        let block_goes_on = self.is_block && below.is_some() && !line.text.ends_with([':', '|', '>', '-']);
        if block_goes_on || line.text.starts_with('#') {
            return None;
        }
        let part = self.header.text.get(self.open_from.max(line.start)..line.span().end)?;
        let nests = below.is_some_and(|below| below.starts_with("- ") || KeyLine::parse(below).is_some());
        let ends_key = |&at: &usize| part.as_bytes().get(at + 1).is_none_or(|&next| next == b' ');
        memchr::memchr_iter(b':', part.as_bytes()).filter(ends_key).take(MAX_COLONS_PER_LINE).find_map(|colon| {
            let head = part[..colon].trim_end_matches(|c: char| c.is_ascii_lowercase() || "-_".contains(c));
            let (word, rest) = (&part[head.len()..colon], part[colon + 1..].trim_start());
            // A ` #word` is text, and shows that a sentence goes on.
            let value = if hash_word(rest).is_some() { rest.trim_end() } else { keys::before_comment(rest) };
            let opens_structure =
                value.starts_with(['[', '{']) || is_block_indicator(value) || (value.is_empty() && nests);
            let candidate =
                Candidate { head, word, value, opens_structure, ends_value: below.is_none() || opens_structure };
            if let Some(key) = self.glued_key(&candidate) {
                return Some(&word[word.len() - key.len()..]);
            }
            let is_key = if self.is_block { self.is_key_in_block(&candidate) } else { self.is_key(&candidate) };
            is_key.then_some(word)
        })
    }

    /// The key at the end of a word such as `notesallowed-tools`.
    fn glued_key(&self, found: &Candidate<'_>) -> Option<&'static str> {
        let is_glued = |key: &&str| {
            let Some(before) = found.word.strip_suffix(key).filter(|before| !before.is_empty()) else { return false };
            if self.is_block {
                key.contains(['-', '_']) && before.len() > 3 && !before.ends_with(['-', '_'])
            } else {
                self.header.stands_out(key) || found.opens_structure || *key == "license" || self.key == "name"
            }
        };
        self.header.keys.known.iter().copied().find(is_glued)
    }

    /// The header is invalid as it stands, so the question is only which repair is likelier.
    fn is_key(&self, found: &Candidate<'_>) -> bool {
        let Candidate { head, word, value, .. } = *found;
        let is_known = self.header.keys.is_known(word);
        if head.trim_matches(|c| c == ' ' || is_stray_mark(c)).is_empty() {
            // `"Done." license: MIT`.
            let follows_quote = self.header.text[..self.header.span_of(head).start].ends_with(['"', '\'']);
            let is_entry = prose::is_identifier(word) && found.ends_value && !ends_sentence(value);
            if follows_quote && (is_known || is_entry && !self.quotes_a_phrase) {
                return true;
            }
        }
        if !is_known {
            // `Done.homepage: https://example.com`, but not `Node.js: the runtime`.
            let is_address = word.len() > 2 && head.ends_with('.') && value.contains(['/', '.']);
            let is_extension = head.ends_with('.') && EXTENSIONS.contains(&word);
            let is_glued = !head.ends_with(' ') && !value.is_empty() && !ends_sentence(value);
            let is_entry =
                prose::is_identifier(word) && (found.opens_structure || is_glued || prose::is_bare_value(value));
            let follows_stop = ends_sentence(before_stray_marks(head));
            let follows_other_script = found.has_token() && before_stray_marks(head).ends_with(is_unspaced_script);
            return (found.has_token() && (head.ends_with(['。', '）']) || is_address))
                || (is_entry && found.ends_value && (follows_stop || follows_other_script) && !is_extension);
        }
        if head.trim().is_empty() {
            return false;
        }
        if self.key == "name" {
            return true;
        }
        let follows_stop = ends_sentence(before_stray_marks(head)) || head.trim_end().ends_with(CLOSERS);
        if !head.ends_with(' ') {
            // `Done.license: MIT`, or the same in a script without spaces. A quote after a space opens a quotation.
            let follows_other_script = found.has_token() && head.ends_with(|c: char| !c.is_ascii());
            return (follows_stop || follows_other_script) && !head.ends_with(" \"") && !head.ends_with(" '");
        }
        let fits = self.header.stands_out(word)
            || (found.opens_structure && !value.is_empty())
            || !self.header.keys.is_prose(self.key);
        (fits || follows_stop) && (!self.header.has_key(word) || word.contains(['-', '_']))
    }

    /// The block is valid as it stands, so the text must end in a whole entry, after a whole sentence.
    fn is_key_in_block(&self, found: &Candidate<'_>) -> bool {
        let Candidate { head, word, value, .. } = *found;
        let keys = self.header.keys;
        if !keys.is_known(word) {
            return !word.is_empty() && found.has_token() && head.ends_with('。');
        } else if self.header.has_key(word) {
            return false;
        } else if head.trim().is_empty() {
            // An indented `disable-model-invocation: true` that has joined the block.
            return found.has_token() && self.header.stands_out(word);
        }
        let is_value = if keys.is_prose(word) { !value.is_empty() } else { !value.is_empty() && !ends_sentence(value) };
        ends_sentence(head) && (is_value || found.opens_structure)
    }
}
