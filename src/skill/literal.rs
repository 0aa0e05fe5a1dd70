//! Where `strict` and `forgiving`, which take a line as it is typed, read another description than was meant.

use super::Document;
use crate::parse::hash::LoneHash;
use crate::parse::keys::hash_word;
use crate::targets::{Target, Targets};
use crate::text::Span;

/// A comment on the line of an unquoted description.
#[derive(Clone, Copy)]
pub(crate) struct StrictCut<'a> {
    pub kept: &'a str,
    pub comment: &'a str,
    pub meaning: LoneHash,
}

impl StrictCut<'_> {
    /// Whether the comment is taken to be more of the description.
    pub(crate) fn loses_text(self) -> bool {
        self.meaning.is_text()
    }
}

impl Document<'_> {
    /// What `strict`, if it is selected, cuts off the description. A comment that is plainly one does not count.
    pub(crate) fn strict_cut(&self) -> Option<StrictCut<'_>> {
        let entry = self.strict()?.0.entry("description")?;
        let comment = entry.comment?;
        if entry.source.is_empty() || comment[1..].trim_start().starts_with("skillcomb:") {
            return None;
        }
        let comment = comment.split(" # skillcomb:").next()?;
        let before = &self.text[self.span(entry.source).start..self.span(comment).start];
        let meaning = hash_word(comment).map_or_else(|| LoneHash::between(before, &comment[1..]), |_| LoneHash::Text);
        (meaning != LoneHash::Comment).then_some(StrictCut { kept: entry.source, comment, meaning })
    }

    /// The first escape in a quoted description, and the selected targets that should undo it and do not.
    ///
    /// An author who writes for `strict` and for no YAML target means what is typed.
    pub(crate) fn kept_escape(&self) -> Option<(Span, Targets)> {
        let mut targets = self.targets - self.targets.yaml();
        if self.targets.yaml().is_empty() {
            targets = targets - Target::Strict.into();
        }
        if targets.is_empty() || self.intended().defects.iter().any(|defect| defect.key == "description") {
            return None;
        }
        let typed = &self.text[self.field("description")?.span];
        let escape = match typed.split_at_checked(1)? {
            ("\"", rest) => rest.matches('\\').next()?,
            ("'", rest) => rest.matches("''").next()?,
            _ => return None,
        };
        Some((self.span(escape), targets))
    }

    /// For a skill that `strict` accepts. Its own format says what a line means, and YAML does not.
    pub(super) fn strict_misreads(&self) -> bool {
        self.strict_cut().is_some_and(StrictCut::loses_text)
            || self.kept_escape().is_some_and(|(_, targets)| targets.contains(Target::Strict))
    }
}
