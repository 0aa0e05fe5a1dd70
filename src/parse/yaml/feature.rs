//! YAML beyond the common core that every library reads alike.

/// The line breaks that YAML 1.1 has, and YAML 1.2 does not.
pub(crate) const UNICODE_BREAKS: [char; 3] = ['\u{85}', '\u{2028}', '\u{2029}'];

/// A header without any of these has only `key: value` lines, `-` lists, comments, and plain, quoted or block text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Feature {
    Flow,
    /// `[a: b]`.
    PairInList,
    /// `[a:, b]`.
    ColonBeforeComma,
    /// `[a?]`.
    QuestionInFlow,
    /// A closing bracket that is indented no more than its key.
    BracketAtMargin,
    Anchor,
    /// An anchor whose name has punctuation.
    OddAnchor,
    RecursiveAlias,
    /// `<<: *defaults`.
    MergeKey,
    Tag,
    UnknownTag,
    MistypedTag,
    /// A quoted or bracketed value that continues without indentation.
    LooseIndent,
    /// The same, with a tab where the indentation should be.
    LooseTab,
    /// A tab outside quotes, blocks and comments.
    BareTab,
    /// A tab where a key, an item or the text of a block could start.
    LeadingTab,
    /// The same on a blank line, or before a comment.
    TabOnBlankLine,
    /// A comment between a key and its text.
    CommentBeforeText,
    /// Two mappings of one parent that are indented differently.
    UnevenIndent,
    DuplicateKey,
    EmptyKey,
    /// `? key`.
    ExplicitKey,
    /// A list or mapping as a top-level key.
    ComplexKey,
    NestedComplexKey,
    /// `\ud83d\ude80`, as JSON encoders write an emoji.
    SurrogatePair,
    /// `\/`, as some JSON encoders write a slash.
    EscapedSlash,
    /// A line break of YAML 1.1.
    UnicodeBreak,
    /// A character that YAML allows only in quotes.
    Unprintable,
    LoneCarriageReturn,
    /// Before the first key.
    InnerBom,
    BomAtMargin,
    /// Past 64 bits, and within 128.
    HugeInteger,
    /// `2026-02-30`.
    ImpossibleDate,
    /// `=` or `<<` as a whole value.
    ReservedValue,
    SecondDocument,
    /// Whatever else is outside the core. No library's dialect lists this, so it is in doubt for all.
    Other,
}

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
            Self::PairInList => ("a `key: value` pair in an inline list", "Quote the entry."),
            Self::ColonBeforeComma => ("an unquoted list entry that ends in a colon", "Quote the entry."),
            Self::QuestionInFlow => ("an unquoted list entry with a `?`", "Quote the entry."),
            Self::BracketAtMargin => ("a closing bracket without indentation", "Indent the line."),
            Self::Anchor => ("an anchor", EXPAND),
            Self::OddAnchor => (
                "an anchor with punctuation in its name",
                "Rename the anchor, or quote the value if the `&` is part of it.",
            ),
            Self::RecursiveAlias => ("an alias inside its own anchor", EXPAND),
            Self::MergeKey => ("a `<<` merge key", "Write the keys out in each place."),
            Self::Tag => ("a tag", UNTAG),
            Self::UnknownTag => ("an unknown tag", UNTAG),
            Self::MistypedTag => ("a tag that does not fit its value", UNTAG),
            Self::LooseIndent => ("a continuation line without indentation", "Indent the line."),
            Self::BareTab => ("a tab outside quotes", "Write a space."),
            Self::LooseTab | Self::LeadingTab | Self::TabOnBlankLine => {
                ("a tab where indentation belongs", "Write spaces.")
            }
            Self::CommentBeforeText => ("a comment between a key and its text", "Move the comment above the key."),
            Self::UnevenIndent => ("mappings that are indented unevenly", "Indent each by the same number of spaces."),
            Self::DuplicateKey => ("a repeated key", "Keep one of the two."),
            Self::EmptyKey => ("a colon with no key before it", "Write the key, or remove the line."),
            Self::ExplicitKey => ("a key that is marked with `?`", "Write `key: value` on one line, without the `?`."),
            Self::ComplexKey | Self::NestedComplexKey => {
                ("a key that is a list or mapping", "Quote it, if its brackets are part of the text.")
            }
            Self::SurrogatePair => ("a character written as two `\\u` escapes", "Write the character itself."),
            Self::EscapedSlash => ("a slash written as `\\/`", "Remove the backslash."),
            Self::UnicodeBreak => ("an invisible line separator", "Write a space."),
            Self::Unprintable => ("an unprintable character", "Remove it."),
            Self::LoneCarriageReturn => {
                ("a line that ends in a lone CR", "Save the file with LF or CRLF line endings.")
            }
            Self::InnerBom => ("a byte-order mark before its first key", "Remove it."),
            Self::BomAtMargin => ("a byte-order mark at the start of a line", "Remove it."),
            Self::HugeInteger => ("a number too large for 64 bits", "Quote the value."),
            Self::ImpossibleDate => ("a date that does not exist", "Correct the date, or quote it."),
            Self::ReservedValue => ("a value that YAML 1.1 reserves", "Quote the value."),
            Self::SecondDocument => ("a second YAML document", "Remove the `...` or `---` line."),
            Self::Other => (
                "a rare form of YAML",
                "Write plain `key: value` lines, and quote any key or value with punctuation in it.",
            ),
        }
    }
}
