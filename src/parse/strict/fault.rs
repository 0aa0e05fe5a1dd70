use std::fmt;
use std::ops::Range;

use crate::text::Span;

/// What the parser or validator found wrong, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub(crate) kind: FaultKind,
    pub(crate) span: Span,
    pub(crate) line: usize,
    pub(crate) message: String,
    pub(crate) help: String,
    /// The key whose line or value is at fault, or "". For `MissingFields`, all of them, with spaces between.
    pub(crate) key: String,
}

/// The kinds of [`Fault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FaultKind {
    /// The file does not start with a `---` line.
    MissingFrontmatter,
    /// There is no second `---` line.
    UnterminatedFrontmatter,
    /// The header is over 256 KiB, and is not parsed.
    TooLarge,
    /// A line starts with whitespace.
    Indentation,
    /// A line has no colon, or starts with one.
    ExpectedKeyValue,
    /// A key is not `[A-Za-z][A-Za-z0-9_-]*`.
    InvalidKey,
    /// A key is there twice.
    DuplicateKey,
    /// A value is empty, or a block indicator.
    NeedsInlineValue,
    /// A list lacks its `]`.
    UnterminatedList,
    /// A list entry is in quotes.
    QuotedListEntry,
    /// A list has a leading, doubled or trailing comma.
    EmptyListEntry,
    /// Required keys are absent.
    MissingFields,
    /// A value has the wrong type for its key.
    WrongType,
    /// The name is not a slug.
    InvalidName,
    /// The name differs from the folder's.
    NameMismatch,
    /// The name is `all` or `cli`.
    ReservedName,
    /// The description is not 10 to 200 characters long.
    DescriptionLength,
    /// The version is not SemVer.
    InvalidVersion,
    /// The author is not a handle.
    InvalidAuthor,
    /// The licence is not an SPDX identifier.
    InvalidLicense,
    /// A tag is malformed, or there are not 1 to 8.
    InvalidTags,
    /// The status is not one of the three.
    InvalidStatus,
    /// A date is not a real `YYYY-MM-DD`.
    InvalidDate,
    /// Warning: a comment after a quoted value stays in the value.
    CommentAfterQuote,
    /// Warning: the registry does not know the key.
    UnknownKey,
    /// Warning: `featured` has no effect.
    Featured,
    /// Warning: SPDX has deprecated the identifier.
    DeprecatedLicense,
    /// Warning: a tag is there twice.
    RepeatedTag,
    /// Warning: `updated` is before `created`.
    DateOrder,
}

impl Fault {
    /// Which rule of the format is broken.
    pub fn kind(&self) -> FaultKind {
        self.kind
    }

    /// Whether the registry refuses the skill. Otherwise this is a warning.
    pub fn is_error(&self) -> bool {
        use FaultKind::{CommentAfterQuote, DateOrder, DeprecatedLicense, Featured, RepeatedTag, UnknownKey};
        !matches!(self.kind, CommentAfterQuote | UnknownKey | Featured | DeprecatedLicense | RepeatedTag | DateOrder)
    }

    /// The offending bytes of the file.
    pub fn span(&self) -> Range<usize> {
        self.span.start..self.span.end
    }

    /// The line in the file, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to write instead.
    pub fn help(&self) -> &str {
        &self.help
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Fault {}
