//! Quoted values and blocks, as VS Code reads them. Each function takes the header from its own place onwards.

pub(super) fn blanks(text: &str) -> usize {
    text.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

pub(super) fn line_length(text: &str) -> usize {
    memchr::memchr2(b'\r', b'\n', text.as_bytes()).unwrap_or(text.len())
}

/// The length of the line break that `text` starts with, or 0.
pub(super) fn line_break(text: &str) -> usize {
    match text.as_bytes() {
        [b'\r', b'\n', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    }
}

pub(super) fn is_separated(after: &str) -> bool {
    after.is_empty() || after.starts_with([' ', '\t', '\r', '\n'])
}

pub(super) fn is_document_marker(line: &str) -> bool {
    line.strip_prefix("---").or_else(|| line.strip_prefix("...")).is_some_and(is_separated)
}

/// The value and the length of a quoted scalar. One that is never closed takes the rest of the header.
pub(super) fn quoted(text: &str) -> (String, usize) {
    let quote = char::from(text.as_bytes()[0]);
    let mut value = String::new();
    let mut rest = &text[1..];
    while let Some(special) = rest.find(|c| c == quote || c == '\r' || c == '\n' || c == '\\' && quote == '"') {
        let (literal, from_special) = rest.split_at(special);
        rest = from_special;
        if line_break(rest) > 0 {
            value += literal.trim_end_matches([' ', '\t']);
            rest = fold(rest, &mut value);
            continue;
        }
        value += literal;
        if rest.starts_with('\\') {
            rest = unescape(&rest[1..], &mut value);
        } else if rest.starts_with("''") {
            value.push('\'');
            rest = &rest[2..];
        } else {
            return (value, text.len() - rest.len() + 1);
        }
    }
    (value + rest, text.len())
}

/// One line break becomes a space, and each further one stays.
fn fold<'a>(mut rest: &'a str, value: &mut String) -> &'a str {
    let mut breaks = 0;
    while line_break(rest) > 0 {
        rest = rest[line_break(rest)..].trim_start_matches([' ', '\t']);
        breaks += 1;
    }
    match breaks {
        1 => value.push(' '),
        _ => *value += &"\n".repeat(breaks - 1),
    }
    rest
}

/// Takes the text after a backslash. An escape that it does not know stays as typed.
fn unescape<'a>(rest: &'a str, value: &mut String) -> &'a str {
    const LETTERS: &str = "nt\\\"/r0abevf _";
    const MEANINGS: &str = "\n\t\\\"/\r\0\u{7}\u{8}\u{1b}\u{b}\u{c} \u{a0}";
    if line_break(rest) > 0 {
        return rest[line_break(rest)..].trim_start_matches([' ', '\t']);
    }
    if let Some((code, after)) = numeric_escape(rest) {
        let low = after
            .strip_prefix('\\')
            .and_then(numeric_escape)
            .filter(|&(low, _)| code >> 10 == 0x36 && low >> 10 == 0x37);
        let (code, after) =
            low.map_or((code, after), |(low, after)| (0x10000 + ((code & 0x3ff) << 10) + (low & 0x3ff), after));
        value.push(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER));
        return after;
    }
    let mut chars = rest.chars();
    let letter = chars.next();
    match letter.and_then(|letter| MEANINGS.chars().nth(LETTERS.find(letter)?)) {
        Some(meaning) => value.push(meaning),
        None => value.extend(['\\'].into_iter().chain(letter)),
    }
    chars.as_str()
}

/// It uses JavaScript's `parseInt`, so one hex digit at the start is enough: `\users` stays, and `\udemy` does not.
fn numeric_escape(rest: &str) -> Option<(u32, &str)> {
    let width = match rest.as_bytes().first()? {
        b'x' => 2,
        b'u' => 4,
        b'U' => 8,
        _ => return None,
    };
    let (last, c) = rest.char_indices().nth(width)?;
    let (field, after) = rest.split_at(last + c.len_utf8());
    let field = field[1..].trim_start();
    let digits = field.bytes().take_while(u8::is_ascii_hexdigit).count();
    Some((u32::from_str_radix(&field[..digits], 16).ok()?, after))
}

pub(super) fn starts_block(text: &str) -> bool {
    let after = text[1..].trim_start_matches(|c| matches!(c, '1'..='9' | '+' | '-')).trim_start_matches([' ', '\t']);
    after.is_empty() || after.starts_with(['\r', '\n', '#'])
}

/// The value and the length of a `|` or `>` block, which belongs to a key or dash in the column `owner`.
pub(super) fn block(text: &str, owner: Option<usize>) -> (String, usize) {
    let marks = text[1..].split(|c| !matches!(c, '1'..='9' | '+' | '-')).next().unwrap_or_default();
    let stated = marks.chars().find_map(|c| c.to_digit(10)).map(|digit| digit as usize);
    let mut indent = stated.map(|stated| owner.map_or(stated - 1, |owner| owner + stated)).filter(|&indent| indent > 0);
    let mut at = line_length(text);
    at += line_break(&text[at..]);
    let mut lines = Vec::new();
    while at < text.len() {
        let line = &text[at..at + line_length(&text[at..])];
        let spaces = line.len() - line.trim_start_matches(' ').len();
        if spaces < line.len() {
            let is_outside = indent.map_or(owner.is_some_and(|owner| spaces <= owner), |indent| spaces < indent);
            if is_outside || is_document_marker(line) {
                break;
            }
            indent.get_or_insert(spaces);
        }
        lines.push(indent.and_then(|indent| line.get(indent..)).unwrap_or_default());
        at += line.len();
        at += line_break(&text[at..]);
    }
    let trailing = lines.iter().rev().take_while(|line| line.is_empty()).count();
    lines.truncate(lines.len() - trailing);
    let mut value = if text.starts_with('|') { lines.join("\n") } else { fold_block(&lines) };
    let last_break = usize::from(!lines.is_empty());
    value += &"\n".repeat(match marks.chars().find(|c| matches!(c, '+' | '-')) {
        Some('+') => last_break + trailing,
        Some(_) => 0,
        None => last_break,
    });
    (value, at)
}

fn fold_block(lines: &[&str]) -> String {
    let mut value = String::new();
    let (mut previous, mut after_gap) = (None::<&str>, false);
    for &line in lines {
        if line.is_empty() {
            value.push('\n');
            after_gap = true;
            continue;
        }
        if let Some(previous) = previous {
            if blanks(previous) > 0 || blanks(line) > 0 {
                value.push('\n');
            } else if !after_gap {
                value.push(' ');
            }
        }
        value += line;
        (previous, after_gap) = (Some(line), false);
    }
    value
}
