//! What sets one invalid header apart from another.
//!
//! Every library refuses an everyday slip among ordinary lines, such as `a: b: c`. That has no `Fault` but `Invalid`.
//! `a: "b" c: d` has `TextAfterValue` too, and js-yaml 3 reads two keys there. So a refusal is known only if the
//! library has been tested on each of the header's faults.

use granit_parser::ErrorKind;

use super::UNICODE_BREAKS;
use crate::text::{BOM, line_at};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// Every invalid header has this.
    Invalid,
    /// A line that is indented with tabs alone.
    Tab,
    /// Any other tab in the indentation.
    MixedTab,
    /// The first key is indented.
    IndentedStart,
    /// Text after a closing quote or bracket, inside an entry.
    TextAfterValue,
    /// A comment with no space before it.
    TightComment,
    /// A line or value that starts with a comma, or a list with a comma too many.
    Comma,
    /// A line that starts with a colon.
    Colon,
    /// A line or value that starts with `?`.
    Question,
    /// A line or value that starts with `&` or `!`.
    Property,
    /// A `|` or `>` at the start of a line, or with a space among its marks.
    BlockMark,
    /// A line that ends in an escaped quote.
    EscapedQuote,
    ControlCharacter,
    /// A lone CR, or a line break of YAML 1.1.
    LineBreak,
    Bom,
    /// Whatever else. No library's dialect lists this.
    Other,
}

impl Fault {
    /// The faults of `header`, on which the parser gave up at `offset`.
    pub(crate) fn all(header: &str, kind: &ErrorKind, offset: usize) -> Vec<Self> {
        let mut faults = vec![Self::Invalid];
        faults.extend(at_error(header, kind, offset));
        let first = header.lines().find(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
        if first.is_some_and(|first| first.starts_with([' ', '\t'])) {
            faults.push(Self::IndentedStart);
        }
        if first.is_some_and(|first| first.starts_with('\t')) {
            faults.push(Self::MixedTab);
        }
        for line in header.lines() {
            faults.extend(in_indentation(line));
            faults.extend(at_edges(line));
            faults.extend(line.chars().filter_map(of_character));
        }
        let before = &header[..offset];
        let in_brackets = before.matches(['[', '{']).count() > before.matches([']', '}']).count();
        let has_any = |kinds: &[Self]| kinds.iter().any(|kind| faults.contains(kind));
        // Some faults change how others are read.
        if in_brackets && has_any(&[Self::Tab, Self::MixedTab, Self::Colon])
            || has_any(&[Self::Property]) && has_any(&[Self::MixedTab, Self::Comma, Self::ControlCharacter])
        {
            faults.push(Self::Other);
        }
        faults
    }
}

fn at_error(header: &str, kind: &ErrorKind, offset: usize) -> Option<Fault> {
    let line = line_at(header, offset);
    let after = &header[offset..];
    let follows_value = header[line.start..offset].trim_end().ends_with(['"', '\'', ']', '}']);
    if follows_value && after.starts_with('#') {
        Some(Fault::TightComment)
    } else if after.starts_with(',') && !follows_value {
        Some(Fault::Comma)
    } else if after.starts_with('?') && !follows_value {
        Some(Fault::Question)
    } else if !is_everyday(kind) {
        Some(Fault::Other)
    } else if follows_value {
        let opens_value = !line.text.starts_with(['"', '\'']) && value_of(line.text).starts_with(['"', '\'', '[', '{']);
        let in_entry = line.is_indented() || opens_value;
        let is_usual = in_entry
            && !line.text.trim_start().starts_with("- ")
            && !after.starts_with([':', '?'])
            && !after.starts_with("...");
        Some(if is_usual { Fault::TextAfterValue } else { Fault::Other })
    } else {
        None
    }
}

fn in_indentation(line: &str) -> Option<Fault> {
    let content = line.trim_start_matches([' ', '\t']);
    let indent = &line[..line.len() - content.len()];
    if !indent.contains('\t') {
        None
    } else if indent.contains(' ') || content.is_empty() {
        Some(Fault::MixedTab)
    } else {
        Some(Fault::Tab)
    }
}

/// How the line starts and ends, and how its value starts.
fn at_edges(line: &str) -> impl Iterator<Item = Fault> {
    let line = line.trim_matches([' ', '\t']);
    let content = line.strip_prefix("- ").unwrap_or(line).trim_start_matches(' ');
    let value = value_of(content);
    let starts = |marks: &[char]| content.starts_with(marks) || value.starts_with(marks);
    let has_spaced_marks = value.strip_prefix(['|', '>']).is_some_and(|marks| {
        marks.contains([' ', '\t']) && marks.chars().all(|c| " \t+-".contains(c) || c.is_ascii_digit())
    });
    let follows_bracket = content.starts_with([']', '}']) && !content[1..].trim_matches([' ', ',']).is_empty();
    let found = [
        (Fault::Comma, starts(&[','])),
        (Fault::Colon, content.starts_with(':')),
        (Fault::Question, starts(&['?'])),
        (Fault::Property, starts(&['&', '!'])),
        (Fault::BlockMark, content.starts_with(['|', '>']) || has_spaced_marks),
        (Fault::EscapedQuote, line.ends_with("\\\"") || line.ends_with("''") && value != "''"),
        (Fault::Other, follows_bracket || line == "-" || line == "..." || line.starts_with("... ")),
    ];
    found.into_iter().filter(|&(_, is_there)| is_there).map(|(fault, _)| fault)
}

fn of_character(c: char) -> Option<Fault> {
    match c {
        ' '..='~' | '\t' => None,
        _ if c == '\r' || UNICODE_BREAKS.contains(&c) => Some(Fault::LineBreak),
        _ if BOM.contains(c) => Some(Fault::Bom),
        '\0' | '\u{fffe}' | '\u{ffff}' => Some(Fault::Other),
        _ => c.is_control().then_some(Fault::ControlCharacter),
    }
}

fn value_of(line: &str) -> &str {
    line.split_once(": ").map_or("", |(_, value)| value.trim_start_matches([' ', '\t']))
}

fn is_everyday(kind: &ErrorKind) -> bool {
    matches!(
        kind,
        ErrorKind::BlockEntryInFlowCollection
            | ErrorKind::BlockSequenceEntryNotAllowed
            | ErrorKind::CommentInterceptedScalar
            | ErrorKind::ExpectedBlockMappingKey
            | ErrorKind::ExpectedBlockSequenceEntry
            | ErrorKind::ExpectedDocumentStart
            | ErrorKind::ExpectedFlowMappingSeparator
            | ErrorKind::ExpectedFlowSequenceSeparator
            | ErrorKind::InvalidBlockScalarHeader
            | ErrorKind::InvalidColonPlacement
            | ErrorKind::InvalidQuotedScalarHexEscape
            | ErrorKind::InvalidTrailingDoubleQuotedScalar
            | ErrorKind::InvalidTrailingSingleQuotedScalar
            | ErrorKind::MappingValueNotAllowed
            | ErrorKind::TabAtBlockScalarStart
            | ErrorKind::TabInBlockIndentation
            | ErrorKind::TabInIndentation
            | ErrorKind::TabInPlainScalar
            | ErrorKind::MissingDirectiveName
            | ErrorKind::MissingDocumentEndBeforeDirective
            | ErrorKind::MismatchedFlowCollectionEnd { .. }
            | ErrorKind::MisplacedFlowCollectionEnd
            | ErrorKind::MissingAnchorOrAliasName
            | ErrorKind::SimpleKeyExpected
            | ErrorKind::UnclosedFlowCollection { .. }
            | ErrorKind::UnclosedQuotedScalar
            | ErrorKind::UnexpectedCharacter { .. }
            | ErrorKind::UnknownAnchor
            | ErrorKind::UnknownQuotedScalarEscape
    )
}
