//! Finds where valid YAML leaves the common core.
//!
//! This is an allow-list. The parser hands over each scalar and bracket, and every character between them must then be
//! accounted for. In
//!
//! ```yaml
//! tags: [a] # note
//! ? model
//! ```
//!
//! the first gap is `: `, which the core allows after a key. `[` is a `Flow`. The gap after `]` has a comment and a line
//! break, which are core, and then a `?`, which is an `ExplicitKey`. What has no name of its own is `Other`.

mod gaps;
mod indentation;
mod scalars;

use foldhash::HashSet;
use granit_parser::{ErrorKind, ScalarStyle};

use super::{Error, Feature, UNICODE_BREAKS};
use crate::text::{BOM, Span};

#[derive(Default)]
pub(super) struct Survey<'a> {
    text: &'a str,
    features: Vec<(Feature, Span)>,
    /// Everything before this offset is accounted for.
    done: usize,
    /// The column of each open block list or mapping.
    columns: Vec<usize>,
    open_brackets: usize,
    /// While in unquoted text or the blanks after it, the column of its key.
    plain_under: Option<usize>,
    /// A comment in the gap after a colon or dash.
    comment_after_colon: Option<Span>,
    anchors: HashSet<&'a str>,
    /// Invalid YAML that the parser lets through.
    error: Option<Error>,
}

impl<'a> Survey<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let mut survey = Self { text, ..Self::default() };
        survey.characters();
        survey
    }

    pub(super) fn note(&mut self, feature: Feature, span: Span) {
        self.features.push((feature, span));
    }

    pub(super) fn fail(&mut self, kind: ErrorKind, offset: usize) {
        self.error.get_or_insert(Error::Syntax { kind, offset });
    }

    pub(super) fn open_block(&mut self, start: usize, is_list: bool) {
        let mut before = &self.text[self.line_start(start)..start];
        // A list that is level with its key is said to start after its dash.
        if is_list && !starts_with_dash(&self.text[start..]) {
            before = before.rfind('-').map_or(before, |dash| &before[..dash]);
        }
        self.columns.push(before.trim_start_matches(BOM).len());
    }

    pub(super) fn close_block(&mut self) {
        self.columns.pop();
    }

    pub(super) fn open_bracket(&mut self, bracket: Span) {
        self.token(bracket);
        if self.open_brackets == 0 {
            self.note(Feature::Flow, bracket);
        }
        self.open_brackets += 1;
    }

    pub(super) fn close_bracket(&mut self, bracket: Span) {
        self.token(bracket);
        self.open_brackets = self.open_brackets.saturating_sub(1);
    }

    /// Accounts for the gap before `span`, and for `span` itself.
    pub(super) fn token(&mut self, span: Span) {
        self.gap_until(span.start);
        self.done = self.done.max(span.end);
        self.plain_under = None;
    }

    pub(super) fn scalar(&mut self, span: Span, style: ScalarStyle, is_key: bool) {
        if span.len() == 0 {
            return;
        }
        self.token(span);
        if let Some(comment) = self.comment_after_colon.filter(|_| !is_key) {
            self.note(Feature::CommentBeforeText, comment);
        }
        if is_key && self.text[span].contains(['\r', '\n']) {
            self.note(Feature::Other, span);
        }
        match style {
            ScalarStyle::Plain { .. } => self.plain(span, is_key),
            ScalarStyle::SingleQuoted { .. } | ScalarStyle::DoubleQuoted { .. } => self.quoted(span),
            _ => self.block(span),
        }
    }

    pub(super) fn finish(mut self) -> Result<Vec<(Feature, Span)>, Error> {
        self.gap_until(self.text.len());
        self.features.sort_by_key(|(_, span)| span.start);
        self.error.map_or(Ok(self.features), Err)
    }

    /// What is odd wherever it stands.
    fn characters(&mut self) {
        let text = self.text;
        for at in memchr::memchr_iter(b'\r', text.as_bytes()) {
            if text.as_bytes().get(at + 1) != Some(&b'\n') {
                self.note(Feature::LoneCarriageReturn, Span::at(at, 1));
            }
        }
        if text.is_ascii() && !text.contains('\x7f') {
            return;
        }
        let first = text.len() - text.trim_start_matches(['\r', '\n']).len();
        for (at, c) in text.char_indices() {
            let feature = match c {
                '\u{feff}' if at == first => Feature::InnerBom,
                '\u{feff}' if text[..at].ends_with(['\r', '\n']) => Feature::BomAtMargin,
                _ if UNICODE_BREAKS.contains(&c) => Feature::UnicodeBreak,
                '\x7f'..='\u{9f}' | '\u{fffe}' | '\u{ffff}' => Feature::Unprintable,
                _ => continue,
            };
            self.note(feature, Span::char_at(text, at));
        }
    }

    pub(super) fn column(&self, offset: usize) -> usize {
        offset - self.line_start(offset)
    }

    fn line_start(&self, offset: usize) -> usize {
        memchr::memrchr2(b'\n', b'\r', &self.text.as_bytes()[..offset]).map_or(0, |at| at + 1)
    }
}

fn starts_with_dash(text: &str) -> bool {
    text.strip_prefix('-').is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t', '\r', '\n']))
}
