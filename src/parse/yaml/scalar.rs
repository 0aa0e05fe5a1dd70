//! What an unquoted scalar means, and how to write text so that it stays text.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Null,
    Boolean,
    Number,
    Date,
    Text,
    List,
    Map,
}

impl Type {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Boolean => "a boolean",
            Self::Number => "a number",
            Self::Date => "a date",
            Self::Text => "text",
            Self::List => "a list",
            Self::Map => "a mapping",
        }
    }
}

/// The rules by which a library gives unquoted scalars a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Schema {
    AllText,
    /// YAML 1.2.
    Core,
    /// YAML 1.2 with binary numbers, and digits after a leading zero as text.
    Serde,
    /// YAML 1.2 with dates, and binary and `1_000` numbers.
    Timestamps,
    /// The same with `12:30` numbers.
    Sexagesimal,
    /// YAML 1.1: the same, and `yes` and `off` are booleans.
    Legacy,
}

impl Schema {
    pub(crate) fn resolve(self, text: &str) -> Type {
        let dates = matches!(self, Self::Timestamps | Self::Sexagesimal | Self::Legacy);
        match text {
            _ if self == Self::AllText => Type::Text,
            "" | "~" | "null" | "Null" | "NULL" => Type::Null,
            "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => Type::Boolean,
            "yes" | "Yes" | "YES" | "no" | "No" | "NO" | "on" | "On" | "ON" | "off" | "Off" | "OFF"
                if self == Self::Legacy =>
            {
                Type::Boolean
            }
            _ if !matches!(text.as_bytes()[0], b'0'..=b'9' | b'+' | b'-' | b'.') => Type::Text,
            _ if dates && is_timestamp(text) => Type::Date,
            _ if dates && !text.ends_with('_') && self.is_number(&text.replace('_', "")) => Type::Number,
            _ if self.is_number(text) => Type::Number,
            _ => Type::Text,
        }
    }

    fn is_number(self, text: &str) -> bool {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let digits = |text: &str, radix| !text.is_empty() && text.chars().all(|c| c.is_digit(radix));
        let prefixed = if self == Self::Core { text } else { unsigned };
        let radix = |prefix, radix| prefixed.strip_prefix(prefix).is_some_and(|rest| digits(rest, radix));
        let yaml_1_1 = matches!(self, Self::Sexagesimal | Self::Legacy);
        if unsigned.len() > 1 && unsigned.starts_with('0') && digits(unsigned, 10) {
            return if yaml_1_1 { digits(unsigned, 8) } else { self != Self::Serde };
        }
        let base_60 = unsigned.split_once(':').is_some_and(|(whole, parts)| {
            digits(whole, 10)
                && !whole.starts_with('0')
                && parts
                    .split(':')
                    .all(|part| digits(part, 10) && part.len() <= 2 && part.parse().is_ok_and(|n: u8| n < 60))
        });
        matches!(unsigned, ".inf" | ".Inf" | ".INF")
            || matches!(text, ".nan" | ".NaN" | ".NAN")
            || radix("0x", 16)
            || radix("0o", 8) && !yaml_1_1
            || radix("0b", 2) && self != Self::Core
            || base_60 && yaml_1_1
            || unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') && unsigned.parse::<f64>().is_ok()
    }
}

fn is_timestamp(text: &str) -> bool {
    let pattern: String = text.chars().take(40).map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
    let time = pattern.strip_prefix("0000-00-00").map(|rest| rest.trim_start_matches(['T', 't', ' ']));
    time.is_some_and(|time| {
        time.is_empty() || time.strip_prefix("00:00:00").is_some_and(|zone| zone.chars().all(|c| "0.:+-Z ".contains(c)))
    })
}

/// Whether every target takes `text`, unquoted, as itself.
pub(crate) fn is_plain_text(text: &str) -> bool {
    text.starts_with(|c: char| !"-?:,[]{}#&*!|>'\"%@`".contains(c))
        && text.trim() == text
        && !(text.contains(": ") || text.contains(" #") || text.ends_with(':') || text.contains(char::is_control))
        && [Schema::Timestamps, Schema::Legacy].iter().all(|schema| schema.resolve(text) == Type::Text)
}

/// Quotes `text`, without escapes where it can, since the line-based targets have none.
pub(crate) fn quote(text: &str) -> String {
    let printable = !text.contains(|c: char| c.is_control() && c != '\t');
    if printable && !text.contains(['"', '\\']) {
        format!("\"{text}\"")
    } else if printable && (!text.contains('\'') || text.contains('\\')) {
        format!("'{}'", text.replace('\'', "''"))
    } else {
        serde_json::Value::from(text).to_string()
    }
}

pub(crate) fn write_scalar(text: &str) -> String {
    if is_plain_text(text) { text.to_owned() } else { quote(text) }
}

/// Whether `marks`, after a `|` or `>`, are only chomping and indentation marks.
pub(crate) fn is_block_marks(marks: &str) -> bool {
    marks.bytes().all(|byte| matches!(byte, b'+' | b'-' | b'1'..=b'9'))
}

/// The offset of the quote that ends the scalar at the start of `text`.
pub(crate) fn closing_quote(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut at = 1;
    loop {
        at += memchr::memchr2(bytes[0], b'\\', bytes.get(at..)?)?;
        at += match (bytes[0], bytes[at], bytes.get(at + 1)) {
            (b'"', b'\\', _) | (b'\'', b'\'', Some(b'\'')) => 2,
            (_, b'\\', _) => 1,
            _ => return Some(at),
        };
    }
}

/// The offset of the bracket that closes the one at the start of `text`.
pub(crate) fn closing_bracket(text: &str) -> Option<usize> {
    let mut depth = 0;
    text.bytes().position(|byte| {
        depth += i32::from(b"[{".contains(&byte)) - i32::from(b"]}".contains(&byte));
        depth == 0
    })
}
