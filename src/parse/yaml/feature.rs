//! YAML that some libraries read and others refuse.

use granit_parser::ScalarStyle;

use crate::text::{BOM, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Feature {
    Flow,
    Anchor,
    /// An anchor whose name has punctuation.
    OddAnchor,
    RecursiveAlias,
    Tag,
    UnknownTag,
    MistypedTag,
    /// A quoted or bracketed value that continues without indentation.
    LooseIndent,
    /// A tab outside quotes, blocks and comments.
    BareTab,
    /// A tab where a key, an item or the text of a block could start.
    LeadingTab,
    DuplicateKey,
    EmptyKey,
    /// A list or mapping as a top-level key.
    ComplexKey,
    NestedComplexKey,
    /// `[a:, b]`.
    ColonBeforeComma,
    /// `\ud83d\ude80`, as JSON encoders write an emoji.
    SurrogatePair,
    /// A line break of YAML 1.1 in unquoted text.
    UnicodeBreak,
    LoneCarriageReturn,
    InnerBom,
    /// Past 64 bits, and within 128.
    HugeInteger,
    SecondDocument,
}

const UNICODE_BREAKS: [char; 3] = ['\u{85}', '\u{2028}', '\u{2029}'];

impl Feature {
    /// What it is, and what to do instead.
    pub(crate) fn words(self) -> (&'static str, &'static str) {
        const UNTAG: &str = "Remove the tag, or quote the value if the `!` is part of it.";
        const EXPAND: &str = "Write the value out in each place.";
        match self {
            Self::Flow => (
                "an inline list or mapping",
                "Write one indented line for each entry, or quote the value if it is text.",
            ),
            Self::Anchor => ("an anchor", EXPAND),
            Self::OddAnchor => (
                "an anchor with punctuation in its name",
                "Rename the anchor, or quote the value if the `&` is part of it.",
            ),
            Self::RecursiveAlias => ("an alias inside its own anchor", EXPAND),
            Self::Tag => ("a tag", UNTAG),
            Self::UnknownTag => ("an unknown tag", UNTAG),
            Self::MistypedTag => ("a tag that does not fit its value", UNTAG),
            Self::LooseIndent => ("a continuation line without indentation", "Indent the line."),
            Self::BareTab => ("a tab outside quotes", "Write a space."),
            Self::LeadingTab => ("a tab where indentation belongs", "Write spaces."),
            Self::DuplicateKey => ("a repeated key", "Keep one of the two."),
            Self::EmptyKey => ("a colon with no key before it", "Write the key, or remove the line."),
            Self::ComplexKey | Self::NestedComplexKey => {
                ("a key that is a list or mapping", "Quote it, if its brackets are part of the text.")
            }
            Self::ColonBeforeComma => ("an unquoted list entry that ends in a colon", "Quote the entry."),
            Self::SurrogatePair => ("a character written as two `\\u` escapes", "Write the character itself."),
            Self::UnicodeBreak => ("an invisible line separator", "Write a space."),
            Self::LoneCarriageReturn => {
                ("a line that ends in a lone CR", "Save the file with LF or CRLF line endings.")
            }
            Self::InnerBom => ("a byte-order mark before its first key", "Remove it."),
            Self::HugeInteger => ("a number too large for 64 bits", "Quote the value."),
            Self::SecondDocument => ("a second YAML document", "Remove the `...` or `---` line."),
        }
    }

    /// A feature of the scalar at `span` of `header`.
    pub(super) fn of_scalar(header: &str, span: Span, style: ScalarStyle) -> Option<(Self, Span)> {
        let typed = &header[span];
        let is_huge =
            || typed.parse::<i128>().is_ok() && typed.parse::<i64>().is_err() && typed.parse::<u64>().is_err();
        let is_high_surrogate = |after: &str| {
            after.get(..4).and_then(|hex| u16::from_str_radix(hex, 16).ok()).is_some_and(|unit| unit >> 10 == 0x36)
        };
        match style {
            ScalarStyle::DoubleQuoted { .. } => {
                let has_pair = typed.contains('\\')
                    && typed.split("\\\\").flat_map(|part| part.split("\\u").skip(1)).any(is_high_surrogate);
                has_pair.then_some((Self::SurrogatePair, span))
            }
            ScalarStyle::SingleQuoted { .. } => None,
            ScalarStyle::Plain { .. } if typed.len() > 18 && is_huge() => Some((Self::HugeInteger, span)),
            ScalarStyle::Plain { .. } if [":,", ":]"].iter().any(|end| header[span.end..].starts_with(end)) => {
                Some((Self::ColonBeforeComma, span))
            }
            _ if typed.starts_with('\t') => Some((Self::LeadingTab, Span::at(span.start, 1))),
            _ if typed.is_ascii() => None,
            _ => {
                let mut breaks = typed.matches(UNICODE_BREAKS).map(|found| Span::of(header, found));
                breaks
                    .find(|at| header[at.end..].starts_with(|next: char| !next.is_whitespace()))
                    .map(|at| (Self::UnicodeBreak, at))
            }
        }
    }

    /// The features that show in the text alone.
    pub(super) fn of_text(header: &str) -> impl Iterator<Item = (Self, Span)> {
        let lone_return = memchr::memchr_iter(b'\r', header.as_bytes())
            .find(|&at| header.as_bytes().get(at + 1).is_some_and(|&next| next != b'\n'));
        let first = header.trim_start_matches(['\r', '\n']);
        let bom = first.starts_with(BOM).then(|| (Self::InnerBom, Span::of(header, &first[..BOM.len()])));
        bom.into_iter().chain(lone_return.map(|at| (Self::LoneCarriageReturn, Span::at(at, 1))))
    }

    /// Whether the tab at `offset`, outside quotes and blocks, is a `LeadingTab`.
    pub(super) fn is_leading_tab(header: &str, offset: usize) -> bool {
        let before = header[..offset].trim_end_matches(' ');
        let starts_line = before.is_empty() || before.ends_with('\n');
        // After spaces, a tab may still be inside an unquoted value.
        let follows_value = || before.trim_end().ends_with(['"', '\'', ']', '}', ':']);
        let follows_dash = || before.strip_suffix('-').is_some_and(|rest| rest.trim_end_matches(' ').ends_with('\n'));
        starts_line && (before.len() == offset || follows_value()) || follows_dash()
    }
}
