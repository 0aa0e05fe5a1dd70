use super::Span;

/// Replaces a span of the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub(crate) fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub(crate) fn insert(offset: usize, text: impl Into<String>) -> Self {
        Self::replace(Span::at(offset, 0), text)
    }

    pub(crate) fn delete(span: Span) -> Self {
        Self::replace(span, "")
    }
}

/// Text after edits, with the way back to the original's offsets.
pub(crate) struct Patched {
    pub text: String,
    /// Each applied edit's span in the original and in `text`.
    changes: Vec<(Span, Span)>,
}

impl Patched {
    /// Of two edits that overlap, the one that starts first wins, then the wider.
    pub(crate) fn new<'a>(original: &str, edits: impl IntoIterator<Item = &'a Edit>) -> Self {
        let mut edits: Vec<_> = edits.into_iter().collect();
        edits.sort_by_key(|edit| (edit.span.start, edit.span.len() > 0, std::cmp::Reverse(edit.span.end)));
        let (mut text, mut changes, mut copied) = (String::with_capacity(original.len()), Vec::new(), 0);
        for edit in edits {
            if edit.span.start >= copied {
                text.push_str(&original[copied..edit.span.start]);
                changes.push((edit.span, Span::at(text.len(), edit.text.len())));
                text.push_str(&edit.text);
                copied = edit.span.end;
            }
        }
        text.push_str(&original[copied..]);
        Self { text, changes }
    }

    /// What becomes of `part` of `original`, which holds every edit.
    pub(crate) fn within(original: &str, part: Span, edits: &[Edit]) -> String {
        let moved = |edit: &Edit| Edit::replace(Span::at(edit.span.start - part.start, edit.span.len()), &edit.text);
        Self::new(&original[part], &edits.iter().map(moved).collect::<Vec<_>>()).text
    }

    /// A span that touches new text grows to all the text that it replaced.
    pub(crate) fn original(&self, span: Span) -> Span {
        let back = |earlier: usize, offset: usize, inside: fn(Span) -> usize| match self.changes[..earlier].last() {
            None => offset,
            Some(&(old, new)) if offset < new.end => inside(old),
            Some(&(old, new)) => old.end + (offset - new.end),
        };
        let start = back(self.changes.partition_point(|(_, new)| new.start <= span.start), span.start, |old| old.start);
        let end = back(self.changes.partition_point(|(_, new)| new.start < span.end), span.end, |old| old.end);
        Span::new(start, end.max(start))
    }
}
