//! Lines that are indented too little, and tabs.

use granit_parser::ErrorKind;

use super::Survey;
use crate::parse::yaml::Feature;
use crate::text::Span;

impl Survey<'_> {
    /// Looks at the later lines of a scalar, and returns whether one of them lacks indentation.
    pub(super) fn continuation_lines(&mut self, span: Span) -> bool {
        let mut is_loose = false;
        for at in memchr::memchr2_iter(b'\r', b'\n', self.text[span].as_bytes()) {
            if let Some(content) = self.unindented(span.start + at + 1) {
                self.loose_line(content);
                is_loose = true;
            }
        }
        is_loose
    }

    /// Looks at a line that starts between two entries of an inline list or mapping.
    pub(super) fn line_in_brackets(&mut self, start: usize) {
        let Some(content) = self.unindented(start) else { return };
        let is_level = self.columns.last() == Some(&(content - start));
        let span = Span::char_at(self.text, content);
        match &self.text[span] {
            "#" => self.note(Feature::Other, span),
            "]" | "}" if self.open_brackets == 1 && is_level => self.note(Feature::BracketAtMargin, span),
            _ => self.loose_line(content),
        }
    }

    /// Where the text of the line at `start` begins, if that is not past the key or dash that it belongs to.
    fn unindented(&self, start: usize) -> Option<usize> {
        let content = self.text[start..].trim_start_matches(' ');
        let at = self.text.len() - content.len();
        let is_blank = content.starts_with(['\r', '\n']);
        (at - start <= *self.columns.last()? && !is_blank).then_some(at)
    }

    fn loose_line(&mut self, at: usize) {
        let (content, span) = (&self.text[at..], Span::char_at(self.text, at));
        self.note(Feature::LooseIndent, span);
        if content.starts_with('\t') {
            let has_text = content.trim_start_matches([' ', '\t']).starts_with(|c| !"\r\n,]}#".contains(c));
            self.note(if has_text { Feature::LooseTab } else { Feature::Other }, span);
        } else if self.open_brackets > 0 && content.starts_with([',', ']', '}']) {
            self.note(Feature::Other, span);
        }
    }

    /// Notes the first of a run of tabs outside quotes, blocks and comments.
    pub(super) fn tab(&mut self, at: usize) {
        let before = self.text[..at].trim_end_matches(' ');
        if before.ends_with('\t') {
            return;
        }
        let starts_line = before.is_empty() || before.ends_with(['\r', '\n']);
        let is_within = |column: Option<usize>| starts_line && column.is_some_and(|column| at - before.len() <= column);
        let has_content = self.text[at..].trim_start_matches([' ', '\t']).starts_with(|c| !"#\r\n".contains(c));
        if has_content && self.open_brackets == 0 && is_within(self.columns.last().copied()) {
            self.fail(ErrorKind::TabInIndentation, at);
        }
        let follows_mark =
            before.strip_suffix(['-', '?', ':']).is_some_and(|rest| rest.is_empty() || rest.ends_with([' ', '\n']))
                && !before.ends_with(" :");
        let is_leading = match self.plain_under {
            Some(column) => is_within(Some(column)),
            None => self.open_brackets == 0 && (starts_line || follows_mark),
        };
        if is_leading {
            self.note(if has_content { Feature::LeadingTab } else { Feature::TabOnBlankLine }, Span::at(at, 1));
        }
        self.note(Feature::BareTab, Span::at(at, 1));
    }
}
