//! Rewrites, as valid YAML, what a library reads although it is not.
//!
//! js-yaml takes `a: "b"# c` for a value and a comment. The shared parser stops at the `#`, so `TightComment` puts a
//! space there, and the header is parsed again. A character that a library takes for ordinary text is *masked* as a
//! private-use one for the parse, and restored in the tree.

use std::borrow::Cow;

use granit_parser::ErrorKind;

use crate::parse::yaml::{Feature, Node, UNICODE_BREAKS, Value};
use crate::text::{Span, line_at, lines, lines_in};

/// The start of a private-use plane.
const MASK: u32 = 0x10_0000;

/// What ends a line, besides LF and CRLF.
#[derive(Clone, Copy)]
pub(crate) enum LineBreaks {
    /// A lone CR.
    Yaml12,
    /// A lone CR, U+0085, U+2028 and U+2029.
    Yaml11,
    /// Nothing: a lone CR is text, or after a colon a blank.
    NoOthers,
}

impl LineBreaks {
    /// The feature on which this differs from the shared parser.
    pub(super) fn feature(self) -> Option<Feature> {
        match self {
            Self::Yaml12 => None,
            Self::Yaml11 => Some(Feature::UnicodeBreak),
            Self::NoOthers => Some(Feature::LoneCarriageReturn),
        }
    }

    pub(super) fn normalise(self, header: &str) -> Cow<'_, str> {
        match self {
            Self::Yaml11 if !header.is_ascii() && header.contains(UNICODE_BREAKS) => {
                header.replace(UNICODE_BREAKS, "\n").into()
            }
            Self::NoOthers if header.match_indices('\r').any(|(at, _)| !header[at + 1..].starts_with('\n')) => {
                header.replace("\r\n", "\n").replace(":\r", ": ").replace('\r', &mask('\r').to_string()).into()
            }
            _ => header.into(),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Leniency {
    /// `"a"# b`: a comment needs no space before it.
    TightComment,
    /// Control characters are text.
    Controls,
    /// `a: , b`: outside brackets, text may start with a comma.
    LeadingComma,
    /// `a: "b" c: d`: a finished value needs no line break after it.
    KeyAfterValue,
    /// The same, only where the closing quote or bracket starts its line.
    KeyAfterCloser,
    /// `[a,, b]`.
    EmptyEntry,
    /// A line's indentation ends at its first tab.
    TabEndsIndentation,
    /// A key's colon may be on the next line, indented.
    DetachedColon,
    /// `a:`, and then `>` at the start of the next line.
    BlockAtMargin,
    /// `&a: b`: an anchor's name ends at the colon, which leaves an empty key.
    AnchorAsKey,
    /// `"it\'s"`.
    EscapedApostrophe,
}

impl Leniency {
    /// The header without the fault at `offset`, if it is of this kind.
    pub(super) fn apply(self, header: &str, kind: &ErrorKind, offset: usize) -> Option<String> {
        let (before, after) = header.split_at_checked(offset)?;
        let line = line_at(header, offset);
        let on_line = before[line.start..].trim_end_matches([' ', '\t']);
        let starts_text = on_line.is_empty() || on_line.ends_with([':', '-']);
        let follows_separator = before.trim_end().ends_with(['[', '{', ',']);
        match self {
            Self::TightComment if after.starts_with('#') && before.ends_with(['"', '\'', ']', '}']) => {
                Some(format!("{before} {after}"))
            }
            Self::Controls if header.contains(is_control) => {
                Some(header.chars().map(|c| if is_control(c) { mask(c) } else { c }).collect())
            }
            Self::LeadingComma if after.starts_with(',') && starts_text && !follows_separator => {
                Some(format!("{before}{}{}", mask(','), &after[1..]))
            }
            Self::KeyAfterValue if ends_value(on_line, after, kind) => {
                Some(format!("{before}\n{}{after}", leading_spaces(line.text)))
            }
            Self::KeyAfterCloser if on_line.len() == 1 && ends_value(on_line, after, kind) => {
                Some(format!("{before}\n{after}"))
            }
            Self::EmptyEntry if after.starts_with(',') && follows_separator => Some(format!("{before}~{after}")),
            Self::TabEndsIndentation if *kind == ErrorKind::TabAtBlockScalarStart && line.is_blank() => None,
            Self::TabEndsIndentation if lines(header).any(|line| has_tab_indent(line.text)) => Some(untab(header)),
            Self::DetachedColon => attach_colon(header, kind, offset),
            Self::BlockAtMargin if offset == line.start && after.starts_with(['|', '>']) => before
                .trim_end_matches([' ', '\r', '\n'])
                .ends_with(':')
                .then(|| format!("{} {after}", before.trim_end())),
            Self::AnchorAsKey => {
                let key = lines(header).find_map(|line| anchor_as_key(line.text))?;
                let Span { start, end } = Span::of(header, key);
                Some(format!("{}~{}", &header[..start], &header[end..]))
            }
            Self::EscapedApostrophe if *kind == ErrorKind::UnknownQuotedScalarEscape && after.contains("\\'") => {
                Some(format!("{before}{}", after.replacen("\\'", "'", 1)))
            }
            _ => None,
        }
    }
}

/// Restores the masked characters of one node.
pub(super) fn unmask(node: &mut Node) {
    let original = |c: char| u32::from(c).checked_sub(MASK).and_then(|code| u8::try_from(code).ok()).map(char::from);
    if let Value::Scalar(text, _) = &mut node.value
        && !text.is_ascii()
    {
        *text = text.chars().map(|c| original(c).unwrap_or(c)).collect::<String>().into();
    }
}

fn mask(c: char) -> char {
    char::from_u32(MASK + u32::from(c)).unwrap_or(c)
}

fn is_control(c: char) -> bool {
    c.is_control() && !"\0\t\r\n\u{85}".contains(c)
}

fn leading_spaces(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches(' ').len()]
}

fn has_tab_indent(line: &str) -> bool {
    line.trim_start_matches(' ').starts_with('\t')
}

/// A tab counts as indentation only for the first entry of the header or of a list.
fn untab(header: &str) -> String {
    let (mut valid, mut previous) = (String::new(), "");
    for line in header.lines() {
        let content = line.trim_start_matches([' ', '\t']);
        let is_first = previous.is_empty() || content.starts_with("- ") && previous.ends_with(':');
        let indent = if is_first { line.len() - content.len() } else { leading_spaces(line).len() };
        valid.extend([&" ".repeat(indent), content, "\n"]);
        if !content.is_empty() && !content.starts_with('#') {
            previous = content.trim_end();
        }
    }
    valid
}

/// Whether the fault is that `after` follows a finished value on its line.
fn ends_value(on_line: &str, after: &str, kind: &ErrorKind) -> bool {
    match kind {
        ErrorKind::InvalidTrailingDoubleQuotedScalar | ErrorKind::InvalidTrailingSingleQuotedScalar => true,
        ErrorKind::MappingKeyNotAllowed => true,
        _ => on_line.ends_with([']', '}']) && !after.starts_with([']', '}', ',', ':']) && !after.trim().is_empty(),
    }
}

fn anchor_as_key(line: &str) -> Option<&str> {
    let (key, value) = line.trim_start_matches(' ').split_once(':')?;
    let is_name = key.strip_prefix('&')?.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    (key.len() > 1 && is_name && (value.is_empty() || value.starts_with(' '))).then_some(key)
}

fn attach_colon(header: &str, kind: &ErrorKind, offset: usize) -> Option<String> {
    let is_detached = |text: &str| text.starts_with(' ') && text.split_ascii_whitespace().next() == Some(":");
    let line = line_at(header, offset);
    let mut from_fault = lines_in(header, Span::new(line.start, header.len())).filter(|line| !line.is_blank()).take(2);
    let colon = from_fault.find(|line| is_detached(line.text))?;
    let (before, after) = (&header[..colon.start], header[colon.start..].trim_start());
    match kind {
        ErrorKind::SimpleKeyExpected => Some(format!("{}{after}", before.trim_end())),
        // With no key waiting for it, it starts an entry whose key is empty.
        ErrorKind::ExpectedBlockMappingKey if colon.start == line.start => Some(format!("{before}{after}")),
        _ => None,
    }
}
