use crate::text::{Edit, Span};

/// A place where the header does not say, to every target, what its author meant.
#[derive(Clone, Debug)]
pub(crate) struct Defect {
    pub cause: Cause,
    pub span: Span,
    /// The key that it belongs to, or "".
    pub key: String,
    /// Rewrites the text to what was meant. Targets are compared with the result.
    pub repair: Vec<Edit>,
    pub applicability: Applicability,
}

/// How far a repair can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Applicability {
    Safe,
    /// It guesses at what the author wants.
    Unsafe,
    /// It only takes the fault out of the way, so that the rest can be read.
    RecoveryOnly,
}

impl Applicability {
    pub(crate) fn safe_if(sure: bool) -> Self {
        if sure { Self::Safe } else { Self::Unsafe }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Bom,
    NoHeader,
    BeforeHeader,
    Unclosed,
    FenceSpace,
    FenceText,
    LoneCarriageReturn,
    Colon,
    Hash,
    /// ` # words` after a plain description, which could as well be text as a comment.
    TrailingComment,
    Indicator,
    TwoBracketGroups,
    UnclosedBracket,
    BrokenList,
    TextAfterQuote,
    /// A comment without its space, or an odd blank, after a closing quote or bracket.
    StrayAfterClose,
    InnerQuote,
    UnclosedQuote,
    Escape,
    /// Valid YAML that reads as this kind of value, where text is meant.
    NotText(&'static str),
    RunOnKey,
    UnindentedLine,
    IndentedKey,
    /// A tab or another blank that YAML does not take as indentation.
    IndentCharacter,
    Separator,
    MissingColon,
    ControlCharacter,
    Duplicate {
        first: Span,
    },
    Other(&'static str),
}

impl Cause {
    /// Whether it is in or around the fences, and so matters to targets that are not YAML too.
    pub(crate) fn is_framing(&self) -> bool {
        use Cause::{BeforeHeader, Bom, FenceSpace, FenceText, LoneCarriageReturn, NoHeader, Unclosed};
        matches!(self, Bom | NoHeader | BeforeHeader | Unclosed | FenceSpace | FenceText | LoneCarriageReturn)
    }
}

impl Defect {
    pub(crate) fn new(
        cause: Cause,
        span: Span,
        repair: impl IntoIterator<Item = Edit>,
        applicability: Applicability,
    ) -> Self {
        Self { cause, span, key: String::new(), repair: repair.into_iter().collect(), applicability }
    }

    pub(crate) fn on(self, key: &str) -> Self {
        Self { key: key.to_owned(), ..self }
    }
}
