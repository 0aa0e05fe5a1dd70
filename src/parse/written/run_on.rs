//! Finds a key that a lost line break has left at the end of another key's value.

use crate::parse::keys::{self, KeyLine};
use crate::parse::slip::{Cause, Certainty, Slip};
use crate::parse::yaml::{self, closing_quote};
use crate::text::{Edit, Line, Span, lines_in, newline};

/// The header's lines as they were meant, and a slip for each that had to be split.
pub(super) fn split_lines(text: &str, header: Span, valid: bool) -> (Vec<Line<'_>>, Vec<Slip>) {
    let typed: Vec<_> = lines_in(text, header).collect();
    let present: Vec<_> = typed.iter().filter_map(|line| Some(KeyLine::parse(line.text)?.key)).take(100).collect();
    let (mut lines, mut slips) = (Vec::with_capacity(typed.len()), Vec::new());
    // The top-level key that the line belongs to, and where a key could start in its value.
    let mut owner = None;
    for (index, &line) in typed.iter().enumerate() {
        let entry = KeyLine::parse(line.text);
        if let Some(entry) = entry {
            let next = typed
                .get(index + 1)
                .filter(|next| next.is_indented())
                .map_or(entry.rest, |next| next.text.trim_start());
            let value = if entry.rest.is_empty() && keys::is_prose(entry.key) { next } else { entry.rest };
            // Below its key, text with a colon is a valid mapping.
            let valid = valid
                && !(keys::before_comment(entry.rest).is_empty()
                    && entry.key == "description"
                    && !value.starts_with(['"', '\'']));
            owner = open_from(text, header, entry.key, value, valid).map(|from| (entry.key, from));
        }
        // In a valid header, only a value's last line is doubted.
        let goes_on = valid
            && typed.get(index + 1).is_some_and(|next| next.is_indented())
            && !line.text.ends_with([':', '|', '>', '-']);
        let found = owner.filter(|_| !goes_on && !line.text.starts_with('#')).and_then(|(owner, from)| {
            let from = from.max(line.start + line.indent().len());
            find(
                text.get(from..line.span().end)?,
                owner,
                &present,
                from > line.start && text[..from].ends_with(['"', '\'']),
            )
        });
        let Some((owner_key, key)) = owner.map(|(key, _)| key).zip(found) else {
            lines.push(line);
            continue;
        };
        let span = Span::of(text, key);
        let head = text[line.start..span.start].trim_end();
        lines.push(Line { text: head, start: line.start, next: span.start });
        lines.push(Line { text: &text[span.start..line.span().end], start: span.start, next: line.next });
        let repair = Edit::replace(Span::new(line.start + head.len(), span.start), newline(text));
        slips.push(Slip::new(Cause::RunOnKey(key.to_owned()), span, [repair], Certainty::Guess).on(owner_key));
        owner = None;
    }
    (lines, slips)
}

/// The offset from which `value` is not shielded by its quotes. `None` if it cannot hide a key.
fn open_from(text: &str, header: Span, key: &str, value: &str, valid: bool) -> Option<usize> {
    let start = Span::of(text, value).start;
    let is_block = value.strip_prefix(['|', '>']).is_some_and(|marks| yaml::is_block_marks(marks.trim_end()));
    match value.as_bytes().first()? {
        _ if is_block => (key == "description").then_some(start),
        _ if valid => None,
        b'"' | b'\'' => {
            // An unclosed quote must not send every later line to the end of the header.
            let window = &text[start..crate::text::floor_boundary(text, header.end.min(start + 8192))];
            Some(closing_quote(window).map_or(start, |close| start + close + 1))
        }
        b'{' => None,
        _ => Some(start),
    }
}

/// The first word of `part` that is more likely a key than prose.
fn find<'a>(part: &'a str, owner: &str, present: &[&str], after_quote: bool) -> Option<&'a str> {
    let colons = memchr::memchr_iter(b':', part.as_bytes())
        .filter(|&at| part.as_bytes().get(at + 1).is_none_or(|&next| next == b' '));
    colons.take(32).find_map(|colon| {
        let start = part[..colon].trim_end_matches(|c: char| c.is_ascii_lowercase() || "-_".contains(c)).len();
        let (word, rest) = (&part[start..colon], keys::before_comment(part[colon + 1..].trim_start()));
        let is_distinct =
            |key: &str| key.contains(['-', '_']) || matches!(key, "license" | "compatibility" | "metadata");
        let is_needed = |key: &str| matches!(key, "name" | "description") && !present.contains(&key);
        let is_structure =
            rest.starts_with(['[', '{']) || rest.strip_prefix(['|', '>']).is_some_and(yaml::is_block_marks);
        let is_glued = |key: &&str| {
            word.len() > key.len() && word.ends_with(key) && (is_distinct(key) || is_needed(key) || is_structure)
        };
        if let Some(key) = keys::all_known().find(is_glued) {
            return Some(&word[word.len() - key.len()..]);
        }
        let head = &part[..start];
        let closes = |text: &str| {
            text.ends_with(['.', '!', '?', ')', '"', '\'', ']']) || text.ends_with(|c: char| !c.is_ascii())
        };
        let is_token = !rest.is_empty() && rest.is_ascii() && !rest.contains(' ');
        let likely = match keys::is_known(word) {
            _ if head.trim().is_empty() => after_quote && keys::is_known(word),
            true if head.ends_with(' ') => {
                let is_value = is_structure || rest.split(' ').count() <= 3 && !rest.ends_with(['.', '。']);
                let suggests_key = !keys::is_prose(owner) || closes(head.trim_end()) || is_needed(word) || is_value;
                suggests_key && !present.contains(&word) || word.contains(['-', '_'])
            }
            // A quote after a space opens a quotation.
            true => closes(head) && !head.ends_with(" \"") && !head.ends_with(" '"),
            false if head.ends_with(['。', '）']) => is_token,
            false => {
                word.len() > 2 && head.ends_with('.') && is_token && rest.contains(['/', '.']) && !rest.ends_with('.')
            }
        };
        likely.then_some(word)
    })
}
