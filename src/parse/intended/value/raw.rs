use crate::parse::defect::{Applicability, Cause, Defect};
use crate::parse::hash::LoneHash;
use crate::parse::intended::header::Header;
use crate::parse::keys::{WHEN_TO_USE, hash_word, hashes};
use crate::parse::yaml::{self, Feature};
use crate::text::{Edit, Span};

/// How many more are looked at on a line whose first `#` is text. Each look costs the whole line.
const MAX_HASHES: usize = 16;

/// A value as typed, with its continuation lines and trailing comment.
pub(in crate::parse::intended) struct RawValue<'a, 'h> {
    pub header: &'h Header<'a>,
    pub key: &'h str,
    pub top_level: bool,
    pub source: &'a str,
    /// The first continuation line that lacks indentation.
    pub unindented: Option<Span>,
    /// Whether YAML reads the header without complaint.
    pub valid: bool,
}

impl RawValue<'_, '_> {
    pub(super) fn span(&self, part: &str) -> Span {
        self.header.span_of(part)
    }

    /// Whether it is meant as text, whatever YAML makes of it.
    pub(super) fn is_text(&self) -> bool {
        self.top_level && self.header.keys.is_text(self.key)
    }

    /// Whether it is meant as text or holds sentences, and so is no list.
    pub(super) fn is_words(&self) -> bool {
        self.is_text() || self.header.keys.is_prose(self.key)
    }

    /// Whether any character may be a part of it, as it may not of a name.
    pub(super) fn is_free_text(&self) -> bool {
        self.top_level && self.is_words() && self.key != "name"
    }

    pub(super) fn is_description(&self) -> bool {
        self.top_level && self.key == "description"
    }

    /// Whether a model is shown it, so that text which a `#` cuts off is a loss.
    pub(super) fn is_shown(&self) -> bool {
        self.is_description() || self.is_free_text() && self.key == WHEN_TO_USE
    }

    /// The source without its trailing comment. In free text, ` #word` is text, and so is a `#` in mid-sentence.
    pub(super) fn meant_source(&self) -> &str {
        let last_line = self.source.rfind('\n').map_or(0, |at| at + 1);
        let is_word = |at: usize| self.source[at + 1..].starts_with(|c: char| !c.is_whitespace());
        let mut lone = hashes(self.source).filter(|&at| at >= last_line && !(self.is_free_text() && is_word(at)));
        let mut comment = lone.next();
        if comment.is_some_and(|at| self.lone_hash(at).is_text()) {
            comment = lone.take(MAX_HASHES).find(|&at| self.lone_hash(at) == LoneHash::Comment);
        }
        self.source[..comment.unwrap_or(self.source.len())].trim_end()
    }

    /// What is meant by the `#` at this offset of the source. Only unquoted text for the model is in doubt.
    pub(super) fn lone_hash(&self, offset: usize) -> LoneHash {
        if self.is_shown() && !self.source.starts_with(['"', '\'']) {
            LoneHash::at(self.source, offset)
        } else {
            LoneHash::Comment
        }
    }

    /// Whether the comment after `text` may be meant as more of it.
    pub(super) fn has_doubtful_comment(&self, text: &str) -> bool {
        let comment = self.source[text.len()..].trim();
        let is_doubtful = (self.is_description() && !comment.is_empty()) || hash_word(comment) == Some(0);
        is_doubtful && !comment.contains("skillcomb:")
    }

    /// A defect whose repair writes `meant` in place of `source`.
    pub(super) fn requote(
        &self,
        cause: Cause,
        span: Span,
        source: &str,
        meant: &str,
        applicability: Applicability,
    ) -> Defect {
        let keep_quotes = source.starts_with(['"', '\'']) || matches!(cause, Cause::NotText(_));
        let scalar = if keep_quotes { yaml::quote(meant) } else { yaml::write_scalar(meant) };
        Defect::new(cause, span.first_line(self.header.text), [Edit::replace(self.span(source), scalar)], applicability)
    }

    /// After a closing quote or bracket: a comment that lacks its space, or a blank that YAML does not take for one.
    pub(super) fn stray_after_close(&self, after: &str) -> Option<Defect> {
        let rest = after.trim_start();
        let gap = &after[..after.len() - rest.len()];
        let is_comment = rest.starts_with('#') && !rest.contains('\n') && !rest.ends_with(['"', '\'', ']']);
        if after.is_empty() || !(rest.is_empty() || is_comment) || (!gap.is_empty() && gap.is_ascii()) {
            return None;
        }
        let repair = Edit::replace(self.span(gap), if is_comment { " " } else { "" });
        let span = self.span(if gap.is_empty() { rest } else { gap }).first_line(self.header.text);
        let applicability = Applicability::safe_if(hash_word(rest) != Some(0));
        Some(Defect::new(Cause::StrayAfterClose, span, [repair], applicability))
    }
}

/// Parses `source` as the value of the key `k`.
pub(super) fn parse_alone(source: &str) -> Option<yaml::Document> {
    let document = yaml::parse(&format!("k: {source}")).ok()?;
    let is_one_document = document.features.iter().all(|&(used, _)| used != Feature::SecondDocument);
    (is_one_document && document.root.entries().len() == 1).then_some(document)
}

/// Joins lines as YAML does: a break becomes a space, and an empty line a break.
pub(super) fn fold(text: &str) -> String {
    let mut folded = String::new();
    for line in text.lines().flat_map(|line| line.split('\r')).map(|line| line.trim_matches([' ', '\t'])) {
        if line.is_empty() {
            folded.push('\n');
        } else if !folded.is_empty() && !folded.ends_with('\n') {
            folded.push(' ');
        }
        folded.push_str(line);
    }
    folded
}
