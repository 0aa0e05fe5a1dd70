use crate::rules::model::*;
use crate::text::words::{count, quoted};
use crate::text::{ceil_boundary, floor_boundary};

pub(super) const RULES: &[Rule] = &[Rule {
    id: "hidden-text",
    level: DefaultLevel::Security("8.5"),
    summary: "The file has characters that a model reads and a reviewer does not see.",
    explanation: "Unicode tags and runs of variation selectors can spell out whole instructions. Bidirectional controls \
        reorder what is shown, and zero-width characters split words or encode bits. Emoji, flags, and scripts that need \
        joiners or direction marks pass.",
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

fn check(file: &SourceFile<'_>, context: &mut LintContext<'_>) {
    for span in runs(file.text) {
        if let Some(kind) = suspect(file.text, span) {
            context.report(span, || {
                let fix = Fix::unsafe_edits("Remove the hidden characters", [Edit::delete(span)]);
                Diagnostic::new(
                    describe(file.text, span, kind),
                    "Remove the hidden characters, and find out how they got here.",
                )
                .fix(fix)
            });
        }
    }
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
                "The control U+{first:04X} can show the text after it in another order. A model reads {}.",
                quoted(moved)
            );
        }
    };
    let what = count(run.chars().count(), noun);
    match spelt.filter(|spelt| !spelt.is_empty() && !spelt.contains(char::is_control)) {
        Some(spelt) => format!("Hidden here, in {what}: {}.", quoted(&spelt)),
        None => format!("Hidden here: {what}, starting with U+{first:04X}."),
    }
}
