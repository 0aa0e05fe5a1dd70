//! How a target cuts the header out of the file.

use super::Skip;
use crate::text::{BOM, Span, lines, lines_in};

#[derive(Clone, Copy)]
pub(crate) struct Fence {
    pub skips_bom: bool,
    pub opener: Opener,
    pub closer: Closer,
}

/// What the first line may be.
#[derive(Clone, Copy)]
pub(crate) enum Opener {
    Exact,
    TrailingSpace,
    AnySpace,
    /// Dashes, then perhaps the name of the language.
    Language,
    /// The header starts right after three dashes, on the same line.
    Prefix,
}

/// What ends the header.
#[derive(Clone, Copy)]
pub(crate) enum Closer {
    /// Three dashes, even in the middle of a line.
    Anywhere,
    /// A line that starts with three dashes. The header needs at least one line.
    LinePrefix,
    /// Such a line, or the end of the file.
    LinePrefixOrEnd,
    /// A line of just three dashes. The header needs at least one line.
    Exact,
    TrailingSpace,
    AnySpace,
}

pub(crate) struct Split<'a> {
    pub header: &'a str,
    /// Everything after the closing three dashes.
    pub rest: &'a str,
}

impl Fence {
    pub(crate) fn split<'a>(&self, text: &'a str) -> Result<Split<'a>, Skip> {
        let text = text.strip_prefix(BOM).filter(|_| self.skips_bom).unwrap_or(text);
        let start = self.header_start(text).ok_or("the file does not start with frontmatter")?;
        let mut lines = lines_in(text, Span::new(start, text.len()));
        let mut line = |skip, is_closer: fn(&str) -> bool| lines.by_ref().skip(skip).find(|line| is_closer(line.text));
        let (end, indent) = match self.closer {
            Closer::Anywhere => text[start..].find("---").map(|at| (start + at, 0)),
            Closer::LinePrefix => line(1, |line| line.starts_with("---")).map(|line| (line.start, 0)),
            Closer::LinePrefixOrEnd => {
                Some((line(0, |line| line.starts_with("---")).map_or(text.len(), |line| line.start), 0))
            }
            Closer::Exact => line(1, |line| line == "---").map(|line| (line.start, 0)),
            Closer::TrailingSpace => line(0, |line| line.trim_end() == "---").map(|line| (line.start, 0)),
            Closer::AnySpace => line(0, |line| line.trim() == "---").map(|line| (line.start, line.indent().len())),
        }
        .ok_or("the frontmatter is never closed")?;
        Ok(Split { header: &text[start..end], rest: text.get(end + indent + 3..).unwrap_or("") })
    }

    fn header_start(&self, text: &str) -> Option<usize> {
        let first = lines(text).next()?;
        let accepted = match self.opener {
            Opener::Exact => first.text == "---",
            Opener::TrailingSpace => first.text.trim_end() == "---",
            Opener::AnySpace => first.text.trim() == "---",
            Opener::Language => {
                first.text.strip_prefix("---").is_some_and(|name| matches!(name.trim(), "" | "yaml" | "yml" | "YAML"))
            }
            // Without the line break it is the text that other targets parse too. Only a BOM would notice.
            Opener::Prefix if first.text == "---" && !text[first.next..].starts_with(BOM) => true,
            Opener::Prefix => return text.starts_with("---").then_some(3),
        };
        accepted.then_some(first.next)
    }
}
