//! What type a library gives an unquoted scalar: `1e3` is a number to most, and text to PyYAML.

use std::sync::OnceLock;

use regex::Regex;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Schema {
    AllText,
    /// YAML 1.2.
    Core,
    /// serde_yaml: binary numbers too, and digits after a leading zero are text.
    Serde,
    /// js-yaml 4: dates, and binary and `1_000` numbers.
    Timestamps,
    /// go-yaml: the same, in looser forms.
    Go,
    /// js-yaml 3: `12:30` numbers too.
    Sexagesimal,
    /// PyYAML, on YAML 1.1: the same, and `yes` and `off` are booleans.
    Legacy,
}

const LEGACY_BOOLEANS: [&str; 12] = ["yes", "Yes", "YES", "no", "No", "NO", "on", "On", "ON", "off", "Off", "OFF"];

impl Schema {
    pub(crate) fn resolve(self, text: &str) -> Type {
        match text {
            _ if self == Self::AllText => Type::Text,
            "" | "~" | "null" | "Null" | "NULL" => Type::Null,
            "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => Type::Boolean,
            _ if self == Self::Legacy && LEGACY_BOOLEANS.contains(&text) => Type::Boolean,
            _ if !matches!(text.as_bytes()[0], b'0'..=b'9' | b'+' | b'-' | b'.') => Type::Text,
            _ if self.is_date(text) => Type::Date,
            _ if self.is_number(text) => Type::Number,
            _ => Type::Text,
        }
    }

    fn is_date(self, text: &str) -> bool {
        static PATTERNS: [OnceLock<Regex>; 2] = [const { OnceLock::new() }; 2];
        const TIMED: &str =
            r"\d{4}-\d\d?-\d\d?([Tt]|[\x20\t]+)\d\d?:\d\d:\d\d(\.\d*)?([\x20\t]*(Z|[-+]\d\d?(:\d\d)?))?";
        const GO: &str =
            r"\d{4}-\d\d?-\d\d?(([Tt]\d\d?(:\d\d?){2}([.,]\d+)?(Z|[-+]\d\d:\d\d))|\x20+\d\d?(:\d\d?){2}([.,]\d+)?)?";
        if matches!(self, Self::Core | Self::Serde) || text.as_bytes().get(4) != Some(&b'-') {
            return false;
        }
        let is_day = text.bytes().map(|byte| if byte.is_ascii_digit() { b'0' } else { byte }).eq(*b"0000-00-00");
        if self == Self::Go {
            (is_day || matches(&PATTERNS[0], GO, text)) && is_real_date(text)
        } else {
            is_day || matches(&PATTERNS[1], TIMED, text)
        }
    }

    fn is_number(self, text: &str) -> bool {
        static PATTERNS: [OnceLock<Regex>; 7] = [const { OnceLock::new() }; 7];
        // The usual cases need no pattern, which takes longer to compile than a skill to check.
        let digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
        if digits(whole) && digits(fraction) && (whole == "0" || !whole.starts_with('0')) {
            return true;
        }
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        if matches!(unsigned, ".inf" | ".Inf" | ".INF") || matches!(text, ".nan" | ".NaN" | ".NAN") {
            return true;
        }
        if fraction.contains('.') || text.contains(|c: char| !c.is_ascii_hexdigit() && !"+-._:xXoO".contains(c)) {
            return false;
        }
        let pattern = &PATTERNS[self as usize];
        match self {
            Self::Serde | Self::Go if text.parse().is_ok_and(f64::is_infinite) => false,
            Self::Go if !text.starts_with('.') => matches(pattern, self.numbers(), &text.replace('_', "")),
            Self::Timestamps | Self::Sexagesimal if text.ends_with('_') => false,
            _ => matches(pattern, self.numbers(), text),
        }
    }

    fn numbers(self) -> &'static str {
        match self {
            Self::AllText | Self::Core => r"0o[0-7]+ | 0x[[:xdigit:]]+ | [-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?",
            Self::Serde => {
                r"[-+]?(0b[01]+ | 0o[0-7]+ | 0x[[:xdigit:]]+ | 0|[1-9]\d*
                  | (\.\d+|\d+\.\d*)([eE][-+]?\d+)? | \d+[eE][-+]?\d+)"
            }
            Self::Timestamps => {
                r"[-+]?(0b[01_]+ | 0o[0-7_]+ | 0x[[:xdigit:]_]+ | \d[\d_]*(\.[\d_]*)?([eE][-+]?\d+)?)
                  | \.[\d_]+([eE][-+]?\d+)?"
            }
            Self::Go => {
                r"[-+]?(0[bB][01]+ | 0[oO][0-7]+ | 0[xX][[:xdigit:]]+ | (\.\d+(_\d+)*|\d+(\.\d*)?)([eE][-+]?\d+)?)
                  | 0b[-+][01]+ | 0o[-+][0-7]+"
            }
            Self::Sexagesimal => {
                r"[-+]?(0b[01_]+ | 0[0-7_]+ | 0x[[:xdigit:]_]+ | (0|[1-9][\d_]*)(\.[\d_]*)?([eE][-+]?\d+)?
                  | [1-9][\d_]*(:[0-5]?\d)+ | \d[\d_]*(:[0-5]?\d)+\.[\d_]*) | \.[\d_]+([eE][-+]?\d+)?"
            }
            Self::Legacy => {
                r"[-+]?(0b[01_]+ | 0[0-7_]* | 0x[[:xdigit:]_]+ | [1-9][\d_]*(:[0-5]?\d)*
                  | \d[\d_]*\.[\d_]*([eE][-+]\d+)? | \d[\d_]*(:[0-5]?\d)+\.[\d_]*) | \.\d[\d_]*([eE][-+]\d+)?"
            }
        }
    }
}

/// Whether `pattern`, in which spaces mean nothing, matches the whole of `text`.
fn matches(compiled: &OnceLock<Regex>, pattern: &str, text: &str) -> bool {
    let compile = || Regex::new(&format!("(?x-u)^({pattern})$")).expect("the pattern is valid");
    compiled.get_or_init(compile).is_match(text)
}

/// Whether a timestamp's day is in the calendar, and its time on the clock.
pub(super) fn is_real_date(timestamp: &str) -> bool {
    let fields: Vec<u32> = timestamp.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse).take(6).collect();
    let [year, month, day, ref time @ ..] = fields[..] else { return false };
    let days = match month {
        2 if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        1..=12 => 31,
        _ => 0,
    };
    year > 0 && (1..=days).contains(&day) && time.iter().zip([24, 60, 60]).all(|(&field, limit)| field < limit)
}
