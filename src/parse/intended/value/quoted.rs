//! Defects in a value that starts with a quote.

use super::raw::{RawValue, fold, parse_alone};
use crate::parse::defect::{Applicability, Cause, Defect};
use crate::parse::keys::{before_comment, is_list_item, mapping_colon};
use crate::parse::yaml::closing_quote;
use crate::text::Edit;

pub(super) fn defect(raw: &RawValue<'_, '_>) -> Option<Defect> {
    let Some(close) = closing_quote(raw.source) else { return Some(unclosed(raw, raw.meant_source())) };
    let (scalar, after) = raw.source.split_at(close + 1);
    let is_comment = after.starts_with([' ', '\t'])
        && after
            .lines()
            .all(|line| line.trim_start_matches([' ', '\t']).starts_with('#') || line.trim_ascii().is_empty());
    if after.is_empty() || is_comment || raw.valid {
        return well_closed(raw, scalar);
    }
    Some(raw.stray_after_close(after).unwrap_or_else(|| closed_early(raw, close)))
}

fn unclosed(raw: &RawValue<'_, '_>, text: &str) -> Defect {
    if text.starts_with('"') && text.len() > 2 && text.ends_with("\\\"") && closing_quote(text).is_none() {
        let meant = fold(&text[1..text.len() - 1]);
        return raw.requote(Cause::Escape, raw.span(&text[text.len() - 2..]), text, &meant, Applicability::Unsafe);
    }
    raw.requote(Cause::UnclosedQuote, raw.span(&text[..1]), text, &fold(&text[1..]), Applicability::Unsafe)
}

/// Text follows the quote at `close`.
fn closed_early(raw: &RawValue<'_, '_>, close: usize) -> Defect {
    let source = raw.source;
    let quote = &source[..1];
    let text = if source.ends_with(quote) || raw.meant_source().len() <= close { source } else { raw.meant_source() };
    let opens = source[..close].ends_with([' ', '(', '[']) || source[close + 1..].starts_with(char::is_alphanumeric);
    let unpaired = text.matches(quote).count() % 2 == 1;
    if text.len() > close + 1 && text.ends_with(quote) && (opens || unpaired) {
        let meant = fold(&unescape_quotes(&text[1..text.len() - 1], quote));
        // A quote at either end was more likely typed twice than meant.
        let is_doubled = unpaired && (meant.starts_with(quote) || meant.ends_with(quote));
        let applicability = Applicability::safe_if(!has_meant_escape(text) && !is_doubled);
        return raw.requote(Cause::InnerQuote, raw.span(&source[close..=close]), text, &meant, applicability);
    }
    let only_apostrophes = quote == "'" && text.split('\'').skip(2).all(|after| after.starts_with(char::is_lowercase));
    if (unpaired && quote == "\"") || source.starts_with("''") || only_apostrophes {
        return unclosed(raw, text);
    }
    let after = source[close + 1..].trim_start();
    let list = format!("[{text}]");
    if !raw.is_words() && after.starts_with(',') && parse_alone(&list).is_some() {
        let span = raw.span(after).first_line(raw.header.text);
        return Defect::new(Cause::TextAfterQuote, span, [Edit::replace(raw.span(text), list)], Applicability::Unsafe);
    }
    // The quotes are text only if words go on after them. Anything else may be a stray character.
    let rest_of_line = before_comment(source[close + 1..].lines().next().unwrap_or_default());
    let words_follow = rest_of_line.contains(' ') && rest_of_line.contains(char::is_alphanumeric);
    let entry_follows = !raw.is_words() && (is_list_item(after) || mapping_colon(after).is_some());
    let applicability = Applicability::safe_if(words_follow && !entry_follows);
    raw.requote(Cause::TextAfterQuote, raw.span(after), text, &fold(text), applicability)
}

fn well_closed(raw: &RawValue<'_, '_>, scalar: &str) -> Option<Defect> {
    let inner = &scalar[1..scalar.len() - 1];
    if scalar.starts_with('"')
        && let Some(escape) = unmeant_escape(inner, raw.is_text())
    {
        let applicability = Applicability::safe_if(!has_meant_escape(scalar));
        let meant = fold(&unescape_quotes(inner, "\"").replace("\\\\", "\\"));
        return Some(raw.requote(Cause::Escape, raw.span(escape), scalar, &meant, applicability));
    }
    let line = raw.unindented?;
    let document = parse_alone(scalar)?;
    Some(raw.requote(Cause::UnindentedLine, line, scalar, document.root.get("k")?.as_str()?, Applicability::Safe))
}

/// The first escape that YAML refuses or, in text, that is surely part of a path or pattern.
fn unmeant_escape(inner: &str, is_text: bool) -> Option<&str> {
    let mut from = 0;
    loop {
        let at = from + inner[from..].find('\\')?;
        let letter = inner[at + 1..].chars().next()?;
        from = at + 1 + letter.len_utf8();
        let hex = |digits| {
            inner.get(from..from + digits).is_some_and(|code| code.bytes().all(|byte| byte.is_ascii_hexdigit()))
        };
        let word = inner[..at].rsplit([' ', '\t', '\n', '(', '`', '\'']).next().unwrap_or("");
        let in_path = matches!(word.as_bytes(), [b'A'..=b'Z', b':'] | [b'.'] | [b'.', b'.'] | [b'%', .., b'%']);
        let meant = match letter {
            '"' | '\\' | '/' | ' ' | '\t' | '\r' | '\n' => true,
            'n' | 't' | 'r' => !(is_text && in_path),
            // YAML writers spell a no-break space and the Unicode line breaks like this.
            '_' => !(is_text && in_path),
            'N' | 'L' | 'P' => !(is_text && (in_path || inner[from..].starts_with(|c: char| c.is_ascii_lowercase()))),
            '0' | 'a' | 'b' | 'e' | 'f' | 'v' => !is_text,
            'x' => hex(2),
            'u' => hex(4),
            'U' => hex(8),
            _ => false,
        };
        if !meant {
            return Some(&inner[at..from]);
        }
    }
}

/// `\\`, `\u2014`, or a `\n` after a sentence. The author knew about escapes, so which were meant is unclear.
fn has_meant_escape(scalar: &str) -> bool {
    let is_meant = |(at, _): (usize, &str)| match &scalar.as_bytes()[at + 1..] {
        [b'\\', ..] => true,
        [b'u', code @ ..] => code.get(..4).is_some_and(|code| code.iter().all(u8::is_ascii_hexdigit)),
        [b'n' | b't', next, ..] => !next.is_ascii_lowercase() || scalar[..at].ends_with(' '),
        _ => false,
    };
    scalar.starts_with('"') && scalar.match_indices('\\').any(is_meant)
}

fn unescape_quotes(inner: &str, quote: &str) -> String {
    let unescaped = inner.replace(&format!("\\{quote}"), quote);
    if quote == "'" { unescaped.replace("''", "'") } else { unescaped }
}
