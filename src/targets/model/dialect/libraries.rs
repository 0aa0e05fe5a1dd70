//! One preset for each YAML library. `src/testing/libraries.rs` holds each to its library's own answers.

use super::{Dialect, Leniency, LineBreaks};
use crate::parse::yaml::Fault::*;
use crate::parse::yaml::Feature::*;
use crate::parse::yaml::{Fault, Feature, Schema};

#[rustfmt::skip]
impl Dialect {
    /// Sure of the common core alone. Every preset starts from this, and lists what else has been tested.
    pub(crate) const UNTESTED: Self = Self {
        schema: Schema::Core,
        reads: &[],
        refuses: &[],
        also_refuses: &[],
        mostly_refuses: &[SecondDocument],
        knows: &[],
        tolerates: &[],
        line_breaks: LineBreaks::Yaml12,
        merges_keys: false,
        trims_final_block: false,
    };

    /// The standard itself, which the shared parser follows.
    pub(crate) const YAML_1_2: Self = Self {
        reads: &[
            Flow, PairInList, ColonBeforeComma, QuestionInFlow, BracketAtMargin, Anchor, OddAnchor, RecursiveAlias,
            MergeKey, Tag, UnknownTag, MistypedTag, BareTab, LeadingTab, TabOnBlankLine, CommentBeforeText,
            UnevenIndent, EmptyKey, ExplicitKey, ComplexKey, NestedComplexKey, SurrogatePair, EscapedSlash,
            UnicodeBreak, Unprintable, LoneCarriageReturn, InnerBom, BomAtMargin, HugeInteger, ImpossibleDate,
            ReservedValue, Feature::Other,
        ],
        refuses: &[LooseIndent, LooseTab, DuplicateKey, SecondDocument],
        knows: &[
            Invalid, Tab, MixedTab, IndentedStart, TextAfterValue, TightComment, Comma, Colon, Question, Property,
            BlockMark, EscapedQuote, ControlCharacter, LineBreak, Bom, Fault::Other,
        ],
        ..Self::UNTESTED
    };

    /// The parser that is built into Bun.
    pub(crate) const BUN: Self = Self {
        reads: &[
            Flow, PairInList, ColonBeforeComma, QuestionInFlow, BracketAtMargin, Anchor, OddAnchor, MergeKey, Tag,
            UnknownTag, BareTab, LeadingTab, CommentBeforeText, UnevenIndent, DuplicateKey, EmptyKey, ExplicitKey,
            ComplexKey, NestedComplexKey, SurrogatePair, EscapedSlash, UnicodeBreak, Unprintable, LoneCarriageReturn,
            InnerBom, BomAtMargin, HugeInteger, ImpossibleDate, ReservedValue,
        ],
        refuses: &[LooseIndent, LooseTab],
        mostly_refuses: &[RecursiveAlias, SecondDocument],
        knows: &[
            Invalid, Tab, MixedTab, IndentedStart, TextAfterValue, TightComment, Comma, Colon, Property, EscapedQuote,
            ControlCharacter, LineBreak, Bom,
        ],
        tolerates: &[Leniency::Controls, Leniency::LeadingComma],
        merges_keys: true,
        ..Self::UNTESTED
    };

    /// The npm package `yaml`.
    pub(crate) const YAML_JS: Self = Self {
        reads: &[
            Flow, PairInList, ColonBeforeComma, QuestionInFlow, BracketAtMargin, Anchor, OddAnchor, MergeKey, Tag,
            UnknownTag, BareTab, LeadingTab, CommentBeforeText, UnevenIndent, EmptyKey, ExplicitKey, ComplexKey,
            NestedComplexKey, SurrogatePair, EscapedSlash, UnicodeBreak, Unprintable, InnerBom, BomAtMargin,
            HugeInteger, ImpossibleDate, ReservedValue,
        ],
        refuses: &[LooseIndent, LooseTab, DuplicateKey, SecondDocument],
        knows: &[
            Invalid, Tab, MixedTab, IndentedStart, TextAfterValue, TightComment, Comma, Property, BlockMark,
            ControlCharacter, Bom,
        ],
        tolerates: &[Leniency::Controls, Leniency::DetachedColon],
        line_breaks: LineBreaks::NoOthers,
        ..Self::UNTESTED
    };

    /// js-yaml 4.
    pub(crate) const JS_YAML: Self = Self {
        schema: Schema::Timestamps,
        reads: &[
            Flow, PairInList, ColonBeforeComma, QuestionInFlow, BracketAtMargin, Anchor, OddAnchor, MergeKey, Tag,
            LooseIndent, LooseTab, BareTab, LeadingTab, TabOnBlankLine, CommentBeforeText, UnevenIndent, ExplicitKey,
            ComplexKey, NestedComplexKey, SurrogatePair, EscapedSlash, UnicodeBreak, LoneCarriageReturn, InnerBom,
            BomAtMargin, HugeInteger, ImpossibleDate, ReservedValue,
        ],
        refuses: &[UnknownTag, MistypedTag, DuplicateKey, EmptyKey, SecondDocument],
        knows: &[
            Invalid, Tab, MixedTab, IndentedStart, TextAfterValue, TightComment, Comma, Colon, Property, BlockMark,
            EscapedQuote, LineBreak, Bom,
        ],
        tolerates: &[Leniency::TightComment, Leniency::KeyAfterCloser],
        merges_keys: true,
        ..Self::UNTESTED
    };

    /// js-yaml 3, as gray-matter calls it.
    pub(crate) const JS_YAML_3: Self = Self {
        schema: Schema::Sexagesimal,
        knows: &[Invalid, Tab, IndentedStart, TextAfterValue, TightComment, Comma, Colon, BlockMark, EscapedQuote, Bom],
        reads: &[
            Flow, PairInList, ColonBeforeComma, QuestionInFlow, BracketAtMargin, Anchor, OddAnchor, MergeKey, Tag,
            LooseIndent, LooseTab, BareTab, LeadingTab, TabOnBlankLine, CommentBeforeText, UnevenIndent, ExplicitKey,
            ComplexKey, NestedComplexKey, SurrogatePair, EscapedSlash, UnicodeBreak, LoneCarriageReturn, BomAtMargin,
            HugeInteger, ImpossibleDate, ReservedValue,
        ],
        mostly_refuses: &[InnerBom],
        tolerates: &[
            Leniency::TightComment, Leniency::KeyAfterValue, Leniency::EmptyEntry, Leniency::TabEndsIndentation,
        ],
        ..Self::JS_YAML
    };

    /// What libyaml and its ports share.
    const LIBYAML: Self = Self {
        knows: &[
            Invalid, Tab, MixedTab, IndentedStart, TextAfterValue, TightComment, Comma, Colon, Question, BlockMark,
            EscapedQuote, ControlCharacter,
        ],
        tolerates: &[Leniency::TightComment, Leniency::BlockAtMargin, Leniency::AnchorAsKey],
        line_breaks: LineBreaks::Yaml11,
        ..Self::UNTESTED
    };

    /// serde_yaml, reading the whole header into a tree.
    pub(crate) const SERDE_YAML: Self = Self {
        schema: Schema::Serde,
        reads: &[
            Flow, PairInList, BracketAtMargin, Anchor, MergeKey, Tag, UnknownTag, LooseIndent, LooseTab, BareTab,
            CommentBeforeText, UnevenIndent, ExplicitKey, ComplexKey, NestedComplexKey, EscapedSlash, UnicodeBreak,
            LoneCarriageReturn, ImpossibleDate, ReservedValue,
        ],
        refuses: &[
            ColonBeforeComma, RecursiveAlias, LeadingTab, TabOnBlankLine, DuplicateKey, EmptyKey, SurrogatePair,
            Unprintable, HugeInteger, SecondDocument,
        ],
        mostly_refuses: &[OddAnchor, MistypedTag, InnerBom, BomAtMargin],
        ..Self::LIBYAML
    };

    /// serde_yaml, reading a few keys into a record. It passes over the other values without a close look.
    pub(crate) const SERDE_YAML_RECORD: Self = Self {
        reads: &[
            Flow, PairInList, BracketAtMargin, Anchor, MergeKey, Tag, UnknownTag, LooseIndent, LooseTab, BareTab,
            CommentBeforeText, UnevenIndent, DuplicateKey, ExplicitKey, NestedComplexKey, EscapedSlash, UnicodeBreak,
            LoneCarriageReturn, HugeInteger, ImpossibleDate, ReservedValue,
        ],
        refuses: &[
            ColonBeforeComma, LeadingTab, TabOnBlankLine, EmptyKey, ComplexKey, SurrogatePair, Unprintable,
            SecondDocument,
        ],
        mostly_refuses: &[OddAnchor, InnerBom, BomAtMargin],
        ..Self::SERDE_YAML
    };

    /// PyYAML's `safe_load`.
    pub(crate) const PYYAML: Self = Self {
        schema: Schema::Legacy,
        reads: &[
            Flow, PairInList, ColonBeforeComma, BracketAtMargin, Anchor, MergeKey, Tag, LooseIndent, LooseTab,
            LeadingTab, CommentBeforeText, UnevenIndent, DuplicateKey, ExplicitKey, EscapedSlash, UnicodeBreak,
            LoneCarriageReturn, InnerBom, BomAtMargin, HugeInteger,
        ],
        refuses: &[
            UnknownTag, BareTab, TabOnBlankLine, EmptyKey, ComplexKey, NestedComplexKey, Unprintable, ImpossibleDate,
            ReservedValue, SecondDocument,
        ],
        mostly_refuses: &[QuestionInFlow, OddAnchor, MistypedTag],
        merges_keys: true,
        ..Self::LIBYAML
    };

    /// PyYAML's `compose`, which makes no values, and so minds no tag, date or key.
    pub(crate) const PYYAML_NODES: Self = Self {
        reads: &[
            Flow, PairInList, ColonBeforeComma, BracketAtMargin, Anchor, MergeKey, Tag, UnknownTag, LooseIndent,
            LooseTab, LeadingTab, CommentBeforeText, UnevenIndent, DuplicateKey, ExplicitKey, NestedComplexKey,
            EscapedSlash, UnicodeBreak, LoneCarriageReturn, InnerBom, BomAtMargin, HugeInteger, ImpossibleDate,
            ReservedValue,
        ],
        refuses: &[BareTab, TabOnBlankLine, EmptyKey, Unprintable, SecondDocument],
        mostly_refuses: &[QuestionInFlow, OddAnchor],
        merges_keys: false,
        ..Self::PYYAML
    };

    /// PyYAML's `CSafeLoader`: libyaml's scanner, which takes more tabs, and PyYAML's values.
    pub(crate) const PYYAML_C: Self = Self {
        reads: &[
            Flow, PairInList, BracketAtMargin, Anchor, MergeKey, Tag, LooseIndent, LooseTab, BareTab, CommentBeforeText,
            UnevenIndent, DuplicateKey, ExplicitKey, EscapedSlash, UnicodeBreak, LoneCarriageReturn, HugeInteger,
        ],
        refuses: &[
            UnknownTag, LeadingTab, TabOnBlankLine, EmptyKey, ComplexKey, NestedComplexKey, SurrogatePair, Unprintable,
            ImpossibleDate, ReservedValue, SecondDocument,
        ],
        mostly_refuses: &[OddAnchor, MistypedTag, InnerBom, BomAtMargin],
        ..Self::PYYAML
    };

    /// go-yaml 3.
    pub(crate) const GO_YAML: Self = Self {
        schema: Schema::Go,
        reads: &[
            Flow, PairInList, BracketAtMargin, Anchor, MergeKey, Tag, UnknownTag, LooseIndent, LooseTab, BareTab,
            CommentBeforeText, UnevenIndent, ExplicitKey, UnicodeBreak, LoneCarriageReturn, InnerBom, BomAtMargin,
            HugeInteger, ImpossibleDate, ReservedValue,
        ],
        refuses: &[
            RecursiveAlias, LeadingTab, TabOnBlankLine, DuplicateKey, EmptyKey, ComplexKey, NestedComplexKey,
            SurrogatePair, EscapedSlash, Unprintable,
        ],
        mostly_refuses: &[QuestionInFlow, OddAnchor, MistypedTag],
        knows: &[
            Invalid, Tab, MixedTab, TextAfterValue, TightComment, Comma, Colon, Question, BlockMark, EscapedQuote,
            ControlCharacter,
        ],
        tolerates: &[
            Leniency::TightComment, Leniency::BlockAtMargin, Leniency::AnchorAsKey, Leniency::EscapedApostrophe,
        ],
        merges_keys: true,
        ..Self::LIBYAML
    };

    pub(crate) const STRICTYAML: Self = Self {
        schema: Schema::AllText,
        reads: &[
            LooseIndent, LooseTab, LeadingTab, EmptyKey, ExplicitKey, EscapedSlash, LoneCarriageReturn, BomAtMargin,
            HugeInteger, ImpossibleDate, ReservedValue,
        ],
        refuses: &[
            Flow, Anchor, Tag, UnknownTag, MistypedTag, BareTab, UnevenIndent, DuplicateKey, ComplexKey, Unprintable,
            SecondDocument,
        ],
        mostly_refuses: &[NestedComplexKey, InnerBom],
        line_breaks: LineBreaks::Yaml12,
        knows: &[
            Invalid, IndentedStart, TextAfterValue, Comma, Question, BlockMark, EscapedQuote, ControlCharacter, Bom,
        ],
        ..Self::LIBYAML
    };
}
