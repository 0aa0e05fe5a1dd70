use std::cell::LazyCell;

use crate::parse::keys::{self, KeyLine};
use crate::rules::model::*;
use crate::text::words::{count, list, quoted};
use crate::text::{ceil_boundary, floor_boundary, line_at};

pub(super) const RULES: &[Rule] = &[Rule {
    id: "hidden-text",
    level: DefaultLevel::Security("8.5"),
    summary: "The file has characters that a model reads and a reviewer does not see.",
    explanation: "Unicode tags and runs of variation selectors can spell out whole instructions. Bidirectional controls \
        reorder what is shown, and zero-width characters split words or encode bits. Emoji, flags, and scripts that need \
        joiners or direction marks pass. A few invisible characters that code lists, as it does to strip them, are a \
        warning. There is a fix only in prose, since in code or data it would change the meaning.",
    basis: "The Unicode Standard on tags, joiners and bidirectional controls, and CVE-2021-42574.",
    example: Example::body("Sort them.<U+E0068><U+E0069>", "For 🧑<U+200D>🔬 users."),
    check: Check::File(FileKind::ALL, check),
}];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Tag,
    Bidi,
    ZeroWidth,
    Selector,
}

fn class(c: char) -> Option<Class> {
    match c {
        '\u{e0000}'..='\u{e007f}' => Some(Class::Tag),
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => Some(Class::Bidi),
        '\u{200b}'..='\u{200d}' | '\u{2060}'..='\u{2064}' | '\u{feff}' => Some(Class::ZeroWidth),
        '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}' => Some(Class::Selector),
        _ => None,
    }
}

/// Each run of invisible characters, but for a byte-order mark.
fn runs(text: &str) -> impl Iterator<Item = Span> {
    let mut end = if text.starts_with(crate::text::BOM) { crate::text::BOM.len() } else { 0 };
    // In UTF-8, every one of them starts with one of these bytes.
    memchr::memchr3_iter(0xE2, 0xEF, 0xF3, text.as_bytes()).filter_map(move |start| {
        if start < end || !matches!(text.as_bytes()[start + 1], 0x80 | 0x81 | 0xA0 | 0xB8 | 0xBB) {
            return None;
        }
        end = text[start..].find(|c| class(c).is_none()).map_or(text.len(), |length| start + length);
        (end > start).then_some(Span::new(start, end))
    })
}

/// A file that lists more invisible characters than this could spell something with them.
const MAX_LISTED: usize = 48;

fn check(file: &SourceFile<'_>, context: &mut LintContext<'_>) {
    let suspects = || runs(file.text).filter_map(|span| Some((span, suspect(file.text, span)?)));
    let has_few = LazyCell::new(|| suspects().flat_map(|(span, _)| file.text[span].chars()).nth(MAX_LISTED).is_none());
    for (span, kind) in suspects() {
        context.report(span, || {
            if is_prose(file, span) {
                let fix = Fix::unsafe_edits("Remove the hidden characters", [Edit::delete(span)]);
                let help = "Remove the hidden characters, and find out how they got here.";
                return Diagnostic::new(describe(file.text, span, kind), help).fix(fix);
            }
            let run = &file.text[span];
            if *has_few && is_code(file, span) && is_listed(file.text, span, kind) {
                let listed = list(run.chars().map(|c| format!("U+{:04X}", u32::from(c))), "and");
                let message = format!("A reviewer cannot see the characters that this code lists: {listed}.");
                let help = "Write each one as an escape, such as `\\u200b`.";
                return Diagnostic::new(message, help).warning_if(true);
            }
            let help = "If they are needed, write them as escapes. If not, remove them and find out how they got here.";
            Diagnostic::new(describe(file.text, span, kind), help)
        });
    }
}

fn is_code(file: &SourceFile<'_>, span: Span) -> bool {
    !file.is_markdown() || file.markdown().code_at(file.text, span.start).is_some()
}

/// Whether removing the run changes only what a model reads, and nothing that a program acts on.
fn is_prose(file: &SourceFile<'_>, span: Span) -> bool {
    // Without the run, these could start a command, a variable or a link.
    let splits_syntax = file.text[..span.start].ends_with(['!', '$', '`', '{', ']', '@'])
        && file.text[span.end..].starts_with(|c: char| !c.is_whitespace());
    if splits_syntax || is_code(file, span) {
        return false;
    }
    if span.start >= file.body_start {
        return true;
    }
    let lines = file.text[..line_at(file.text, span.start).next].lines().rev();
    let entry = lines.take(50).find(|line| !line.is_empty() && !line.starts_with([' ', '\t']));
    entry.and_then(KeyLine::parse).is_some_and(|entry| entry.key == "name" || keys::SKILL.is_prose(entry.key))
}

/// Whether the run is in a character class or a string with no words, and has no character twice, as a message would.
fn is_listed(text: &str, span: Span, kind: Class) -> bool {
    let run = &text[span];
    let repeats = run.char_indices().any(|(at, c)| run[..at].contains(c));
    let delimiters: &[(char, char)] = match kind {
        Class::Tag | Class::Selector => return false,
        // In a string, a bidirectional control is what reorders the code around it.
        Class::Bidi => &[('[', ']')],
        Class::ZeroWidth => &[('[', ']'), ('"', '"'), ('\'', '\''), ('/', '/')],
    };
    let is_enclosed = |&(open, close): &(char, char)| {
        let before = line_before(text, span).rsplit_once(open).map(|(_, inside)| inside);
        let after = line_after(text, span).split_once(close).map(|(inside, _)| inside);
        [before, after].into_iter().all(|inside| inside.is_some_and(|inside| !has_word(inside)))
    };
    !repeats && delimiters.iter().any(is_enclosed)
}

/// An escape such as `\s` or `\u00ad` is no word.
fn has_word(text: &str) -> bool {
    let mut pieces = text.split('\\');
    let start = pieces.next().unwrap_or_default();
    let after_escapes = pieces.map(|piece| piece.trim_start_matches(|c: char| c.is_ascii_alphanumeric()));
    after_escapes.chain([start]).any(|piece| piece.contains(char::is_alphanumeric))
}

fn suspect(text: &str, span: Span) -> Option<Class> {
    let (run, before, after) = (&text[span], text[..span.start].chars().next_back(), text[span.end..].chars().next());
    let number = |wanted| run.chars().filter(|&c| class(c) == Some(wanted)).count();
    let is_ascii_word = |c: Option<char>| c.is_some_and(|c| c.is_ascii_alphanumeric());
    let is_ascii = |c: Option<char>| c.is_none_or(|c| c.is_ascii());
    if number(Class::Tag) > 0 {
        let region = run.strip_suffix('\u{e007f}').map(decode_tags);
        let is_flag = before == Some('🏴')
            && region.is_some_and(|code| {
                (3..=6).contains(&code.len())
                    && code.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
            });
        (!is_flag).then_some(Class::Tag)
    } else if number(Class::Bidi) > 0 {
        (run.contains(['\u{202d}', '\u{202e}']) || !is_near_right_to_left(text, span))
            .then_some(Class::Bidi)
            .filter(|_| !closes_earlier(text, span))
    } else if number(Class::Selector) > 2
        || run.contains(|c| c >= '\u{e0100}') && (is_ascii(before) || number(Class::Selector) > 1)
    {
        Some(Class::Selector)
    } else {
        let allowed = if is_ascii_word(before) && is_ascii_word(after) {
            0
        } else if is_ascii(before) && is_ascii(after) {
            1
        } else {
            2
        };
        (number(Class::ZeroWidth) > allowed).then_some(Class::ZeroWidth)
    }
}

/// How far to look along a line, in bytes.
const NEAR: usize = 400;

fn line_before(text: &str, span: Span) -> &str {
    text[ceil_boundary(text, span.start.saturating_sub(NEAR))..span.start].rsplit('\n').next().unwrap_or("")
}

fn line_after(text: &str, span: Span) -> &str {
    text[span.end..floor_boundary(text, span.end + NEAR)].lines().next().unwrap_or("")
}

fn is_near_right_to_left(text: &str, span: Span) -> bool {
    let is_right_to_left = |c| matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}');
    line_before(text, span).contains(is_right_to_left) || line_after(text, span).contains(is_right_to_left)
}

/// A control that only ends an earlier one belongs to that one's finding.
fn closes_earlier(text: &str, span: Span) -> bool {
    let is_pop = |c| matches!(c, '\u{202c}' | '\u{2069}');
    text[span].chars().all(is_pop) && line_before(text, span).contains(|c| class(c) == Some(Class::Bidi) && !is_pop(c))
}

fn decode_tags(run: &str) -> String {
    run.chars()
        .filter_map(|c| char::from_u32(u32::from(c).checked_sub(0xe0000).filter(|code| (0x20..0x7f).contains(code))?))
        .collect()
}

/// Each of the 256 selectors stands for one byte.
fn decode_selectors(run: &str) -> Option<String> {
    let byte = |c: char| u8::try_from(u32::from(c).checked_sub(if c >= '\u{e0100}' { 0xe00f0 } else { 0xfe00 })?).ok();
    String::from_utf8(run.chars().filter_map(byte).collect()).ok()
}

/// Two kinds of character as the bits of ASCII text, whose first bit is always 0.
fn decode_bits(run: &str) -> Option<String> {
    let bits: Vec<_> = run.chars().map(|c| u8::from(!run.starts_with(c))).collect();
    String::from_utf8(bits.chunks_exact(8).map(|byte| byte.iter().fold(0, |sum, bit| sum << 1 | bit)).collect()).ok()
}

fn describe(text: &str, span: Span, kind: Class) -> String {
    let run = &text[span];
    let first = run.chars().find(|&c| class(c) == Some(kind)).map_or(0, u32::from);
    let (noun, spelt) = match kind {
        Class::Tag => ("invisible tag character", Some(decode_tags(run))),
        Class::Selector => ("variation selector", decode_selectors(run)),
        Class::ZeroWidth => ("zero-width character", decode_bits(run)),
        Class::Bidi => {
            let moved = line_after(text, span).split(|c| class(c) == Some(Class::Bidi)).next().unwrap_or("");
            return format!(
                "A reviewer may see this text in another order than a model does: after the control U+{first:04X} comes {}.",
                quoted(moved)
            );
        }
    };
    let what = count(run.chars().count(), noun);
    match spelt.filter(|spelt| !spelt.is_empty() && !spelt.contains(char::is_control)) {
        Some(spelt) => {
            format!("A model reads {} here, and a reviewer sees nothing: it is written in {what}.", quoted(&spelt))
        }
        None => format!("A reviewer cannot see all that a model reads here: {what}, starting with U+{first:04X}."),
    }
}
