//! Finds a key that has ended up in another key's value, through a lost line break or a stray indent.

use super::value::hash_word;
use crate::parse::defect::{Applicability, Cause, Defect};
use crate::parse::keys::{self, KeyLine};
use crate::parse::yaml::{self, closing_quote};
use crate::text::{Edit, Line, Span, floor_boundary, lines_in, newline};

/// How far a closing quote is looked for, so that many unclosed ones do not each cost the whole header.
const MAX_QUOTED_BYTES: usize = 8192;

/// The header's lines as they were meant, and a defect for each key that had to be set free.
pub(super) fn split_lines(text: &str, header: Span, valid: bool) -> (Vec<Line<'_>>, Vec<Defect>) {
    let typed: Vec<_> = lines_in(text, header).collect();
    let present: Vec<_> = typed.iter().filter_map(|line| Some(KeyLine::parse(line.text)?.key)).take(100).collect();
    let (mut lines, mut defects, mut open_value) = (Vec::with_capacity(typed.len()), Vec::new(), None);
    for (index, &line) in typed.iter().enumerate() {
        let below = typed.get(index + 1).filter(|below| below.is_indented()).map(|below| below.text.trim_start());
        if let Some(entry) = KeyLine::parse(line.text) {
            open_value = OpenValue::new(&text[..header.end], entry, below, valid, &present);
        }
        let Some(key) = open_value.as_ref().and_then(|open_value| open_value.run_on_key(line, below)) else {
            lines.push(line);
            continue;
        };
        let span = Span::of(text, key);
        let head = text[line.start..span.start].trim_end();
        let gap = Span::new(line.start + head.len(), span.start);
        lines.extend((!head.is_empty()).then_some(Line { text: head, start: line.start, next: span.start }));
        lines.push(Line { text: &text[span.start..line.span().end], start: span.start, next: line.next });
        defects.push(match head {
            "" => Defect::new(Cause::IndentedKey, gap, [Edit::delete(gap)], Applicability::Unsafe).on(key),
            _ => Defect::new(Cause::RunOnKey, span, [Edit::replace(gap, newline(text))], Applicability::Unsafe).on(key),
        });
        open_value = None;
    }
    (lines, defects)
}

/// A top-level value that could hold a key.
struct OpenValue<'a, 'b> {
    text: &'a str,
    key: &'a str,
    /// Where its quotes stop shielding it.
    open_from: usize,
    /// It is a block. Any text is valid there, so it takes more to doubt it.
    is_block: bool,
    /// It is valid, so a key can only be in text that a ` #word` has cut off.
    only_after_hash: bool,
    /// The header's top-level keys.
    present: &'b [&'a str],
}

impl<'a, 'b> OpenValue<'a, 'b> {
    fn new(
        text: &'a str,
        entry: KeyLine<'a>,
        below: Option<&'a str>,
        valid: bool,
        present: &'b [&'a str],
    ) -> Option<Self> {
        let value = below.filter(|_| entry.rest.is_empty() && keys::is_prose(entry.key)).unwrap_or(entry.rest);
        let (start, is_block) = (Span::of(text, value).start, is_block_indicator(value.trim_end()));
        // Below its key, or without a space after it, text with a colon is valid YAML.
        let may_hide_colon =
            !entry.is_well_separated() || entry.key == "description" && keys::before_comment(entry.rest).is_empty();
        let only_after_hash = valid && !may_hide_colon && !is_block;
        let open_from = match value.as_bytes().first()? {
            _ if is_block => (entry.key == "description").then_some(start)?,
            b'"' | b'\'' if !valid => closing_quote(&text[start..floor_boundary(text, start + MAX_QUOTED_BYTES)])
                .map_or(start, |close| start + close + 1),
            b'"' | b'\'' | b'{' => return None,
            _ => (!only_after_hash || entry.key == "description").then_some(start)?,
        };
        Some(Self { text, key: entry.key, open_from, is_block, only_after_hash, present })
    }

    /// The first word of `line` that is more likely a key than prose.
    fn run_on_key(&self, line: Line<'a>, below: Option<&str>) -> Option<&'a str> {
        let goes_on = self.is_block && below.is_some() && !line.text.ends_with([':', '|', '>', '-']);
        let part = self
            .text
            .get(self.open_from.max(line.start)..line.span().end)
            .filter(|_| !goes_on && !line.text.starts_with('#'))?;
        let part = if self.only_after_hash { &part[hash_word(part)?..] } else { part };
        let nests = below.is_some_and(|below| below.starts_with("- ") || KeyLine::parse(below).is_some());
        let ends_key = |&at: &usize| part.as_bytes().get(at + 1).is_none_or(|&next| next == b' ');
        memchr::memchr_iter(b':', part.as_bytes()).filter(ends_key).take(32).find_map(|colon| {
            let head = part[..colon].trim_end_matches(|c: char| c.is_ascii_lowercase() || "-_".contains(c));
            let (word, value) = (&part[head.len()..colon], keys::before_comment(part[colon + 1..].trim_start()));
            let is_structure = value.starts_with(['[', '{']) || is_block_indicator(value) || value.is_empty() && nests;
            let is_glued = |key: &&str| {
                word.len() > key.len()
                    && word.ends_with(key)
                    && (self.stands_out(key) || !self.is_block && (is_structure || *key == "license"))
            };
            match keys::all_known().find(is_glued) {
                Some(key) => Some(&word[word.len() - key.len()..]),
                None => self.is_key(head, word, value, is_structure).then_some(word),
            }
        })
    }

    /// Whether `key` could hardly be a word of prose, or is one that the header needs and lacks.
    fn stands_out(&self, key: &str) -> bool {
        key.contains(['-', '_']) || matches!(key, "name" | "description") && !self.present.contains(&key)
    }

    fn is_key(&self, head: &str, word: &str, value: &str, is_structure: bool) -> bool {
        let ends_sentence = |text: &str| text.ends_with(|c: char| ".!?)]\"'".contains(c) || !c.is_ascii());
        let is_token = !value.is_empty() && value.is_ascii() && !value.contains(' ') && !value.ends_with('.');
        if !keys::is_known(word) {
            // `Done.homepage: https://example.com`, but not `Node.js: the runtime`.
            return is_token
                && (head.ends_with(['。', '）'])
                    || word.len() > 2 && head.ends_with('.') && value.contains(['/', '.']));
        }
        let is_new = !self.present.contains(&word);
        if head.trim().is_empty() {
            let follows_quote =
                self.text[..Span::of(self.text, word).start].trim_end_matches(' ').ends_with(['"', '\'']);
            // `"Done." license: MIT`, or an indented `disable-model-invocation: true` that has joined a block.
            return follows_quote || self.is_block && is_new && is_token && self.stands_out(word);
        } else if !head.ends_with(' ') {
            // `Done.license: MIT`. A quote after a space opens a quotation.
            return ends_sentence(head) && !head.ends_with(" \"") && !head.ends_with(" '");
        }
        // In mid-sentence, an ordinary word is prose: "Reads image metadata: EXIF".
        let fits = match self.is_block {
            true => self.stands_out(word) && (is_token || is_structure),
            false => self.stands_out(word) || is_structure && !value.is_empty() || !keys::is_prose(self.key),
        };
        (fits || ends_sentence(head.trim_end())) && (is_new || word.contains(['-', '_']))
    }
}

pub(super) fn is_block_indicator(text: &str) -> bool {
    text.strip_prefix(['|', '>']).is_some_and(|marks| marks.len() <= 2 && yaml::is_block_marks(marks))
}
