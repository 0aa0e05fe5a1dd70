//! Defects in a value that starts with a quote.

use super::value::{RawValue, fold, parse_alone};
use crate::parse::defect::{Applicability, Cause, Defect};
use crate::parse::keys::{self, before_comment};
use crate::parse::yaml::closing_quote;
use crate::text::{Edit, Span};

pub(super) fn defect(raw: &RawValue<'_>) -> Option<Defect> {
    let source = raw.source;
    let quote = &source[..1];
    let Some(close) = closing_quote(source) else {
        let text = raw.meant_source();
        return Some(match text.strip_suffix("\\\"") {
            Some(_) if quote == "\"" => {
                let meant = fold(&text[1..text.len() - 1]);
                raw.requote(Cause::Escape, raw.span(&text[text.len() - 2..]), text, &meant, Applicability::Unsafe)
            }
            _ => raw.requote(Cause::UnclosedQuote, raw.span(quote), text, &fold(&text[1..]), Applicability::Unsafe),
        });
    };
    let (scalar, after) = source.split_at(close + 1);
    let is_comment =
        after.starts_with([' ', '\t']) && after.lines().all(|line| before_comment(line.trim_start()).is_empty());
    if after.is_empty() || is_comment {
        return well_closed(raw, scalar);
    }
    let after = after.trim_start();

    let text = if source.ends_with(quote) || raw.meant_source().len() <= close { source } else { raw.meant_source() };
    let opens = source[..close].ends_with([' ', '(', '[']) || source[close + 1..].starts_with(char::is_alphanumeric);
    let unpaired = text.matches(quote).count() % 2 == 1;
    if text.len() > close + 1 && text.ends_with(quote) && (opens || unpaired) {
        let meant = fold(&unescape_quotes(&text[1..text.len() - 1], quote));
        return Some(raw.requote(
            Cause::InnerQuote,
            raw.span(&source[close..=close]),
            text,
            &meant,
            Applicability::safe_if(!has_meant_escape(text)),
        ));
    }
    let only_apostrophes = quote == "'" && text.split('\'').skip(2).all(|after| after.starts_with(char::is_lowercase));
    if unpaired && quote == "\"" || source.starts_with("''") || only_apostrophes {
        return Some(raw.requote(
            Cause::UnclosedQuote,
            raw.span(quote),
            text,
            &fold(&text[1..]),
            Applicability::Unsafe,
        ));
    }
    let is_text = raw.is_text() || keys::is_prose(raw.key);
    let list = format!("[{text}]");
    if !is_text && after.starts_with(',') && parse_alone(&list).is_some() {
        let span = raw.span(after).first_line(raw.file);
        return Some(Defect::new(
            Cause::TextAfterQuote,
            span,
            [Edit::replace(raw.span(text), list)],
            Applicability::Unsafe,
        ));
    }
    Some(raw.requote(Cause::TextAfterQuote, raw.span(after), text, &fold(text), Applicability::Safe))
}

fn well_closed(raw: &RawValue<'_>, scalar: &str) -> Option<Defect> {
    let inner = &scalar[1..scalar.len() - 1];
    if let Some(escape) = scalar.starts_with('"').then(|| unmeant_escape(inner, raw.is_text())).flatten() {
        let sure = !has_meant_escape(scalar);
        let meant = fold(&unescape_quotes(inner, "\"").replace("\\\\", "\\"));
        return Some(raw.requote(Cause::Escape, raw.span(escape), scalar, &meant, Applicability::safe_if(sure)));
    }
    let line: Span = raw.unindented?;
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
            '0' | 'a' | 'b' | 'e' | 'f' | 'v' | 'N' | '_' | 'L' | 'P' => !is_text,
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
