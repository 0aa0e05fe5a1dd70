//! Tells a comment after a description from a sentence that has a ` # ` in it. YAML cuts off both.

use super::prose::{ends_sentence, is_cut_short};

/// What the author means by a `#` with a blank on each side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LoneHash {
    /// `Tidies notes. # keep this short`
    Comment,
    /// `Plans trips # by train`
    Unclear,
    /// `Finds an order # in the shop.`
    LikelyText,
    /// `Counts the # of tickets`
    Text,
}

/// No description ends in one of these, nor in the words that [`is_cut_short`] knows.
const LEAD_UPS: [&str; 14] =
    ["its", "their", "your", "each", "every", "per", "using", "into", "total", "max", "min", "average", "C", "F"];
/// These go on with a sentence, and seldom start one.
const CONTINUATIONS: [&str; 13] =
    ["and", "as", "at", "by", "for", "from", "in", "into", "is", "on", "or", "to", "with"];
const COMMENT_MARKS: [&str; 6] = ["TODO", "FIXME", "NOTE", "XXX", "noqa", "yamllint"];

impl LoneHash {
    /// `before` is the value up to the `#`, and `after` is the rest of that line.
    pub(crate) fn between(before: &str, after: &str) -> Self {
        let (kept, after) = (before.trim_end(), after.trim());
        let first_word = after.split_whitespace().next().unwrap_or_default();
        let last_word = kept.split_whitespace().next_back().unwrap_or_default();
        let is_set_apart = &before[kept.len()..] != " ";
        let is_marked = after.starts_with("skillcomb:") || COMMENT_MARKS.iter().any(|mark| after.starts_with(mark));
        if is_set_apart || is_marked {
            return Self::Comment;
        }
        let says_when = ["Use when", "Use this", "Use for"].iter().any(|trigger| after.contains(trigger));
        if ends_sentence(kept) {
            return if says_when { Self::Unclear } else { Self::Comment };
        }
        let splits_brackets = kept.matches('(').count() > kept.matches(')').count() && after.contains(')');
        let is_number = first_word.trim_end_matches(['.', ',']).parse::<u64>().is_ok();
        let ends_a_sentence = after.split_whitespace().any(ends_sentence);
        if is_cut_short(kept) || splits_brackets || first_word == "of" {
            Self::Text
        } else if LEAD_UPS.contains(&last_word) && !after.starts_with(char::is_uppercase)
            || ends_a_sentence && (is_number || CONTINUATIONS.contains(&first_word))
            || is_number && first_word == after
            || says_when
        {
            Self::LikelyText
        } else {
            Self::Unclear
        }
    }

    /// For the `#` at this offset of a value.
    pub(crate) fn at(value: &str, offset: usize) -> Self {
        Self::between(&value[..offset], value[offset + 1..].lines().next().unwrap_or_default())
    }

    pub(crate) fn is_text(self) -> bool {
        matches!(self, Self::LikelyText | Self::Text)
    }
}
