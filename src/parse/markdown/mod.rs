//! The parts of a body that rules ask about.

pub(crate) mod anchors;
pub(crate) mod limits;

use pulldown_cmark::{CodeBlockKind, CowStr, Event, LinkType, Options, Parser, RefDefs, Tag, TagEnd};

use crate::text::{Span, ceil_boundary};

/// Each list is in file order.
#[derive(Clone, Default)]
pub(crate) struct Markdown {
    pub links: Vec<Link>,
    /// The text between the backticks of each inline code span outside a link.
    pub inline_code: Vec<Span>,
    pub fenced_blocks: Vec<Span>,
    pub html: Vec<Span>,
    pub headings: Vec<String>,
    /// Paragraphs, lists and their items, code blocks, tables, headings, quotes, link definitions, and HTML other
    /// than comments, at any depth. A block comes before those inside it.
    pub blocks: Vec<Span>,
}

/// A link, an image or a link definition.
#[derive(Clone)]
pub(crate) struct Link {
    pub destination: String,
    /// The destination as typed or, if it has escapes, the whole link.
    pub span: Span,
}

/// Text that is set as code.
pub(crate) enum Code<'a> {
    Inline,
    Block { language: &'a str },
}

impl Code<'_> {
    /// A block with no language often holds commands too.
    pub(crate) fn is_shell(language: &str) -> bool {
        ["", "!", "sh", "bash", "shell", "zsh", "console", "shell-session"].contains(&language)
    }
}

impl Markdown {
    /// Spans point into `text`, whose body begins at `start`. A body that is past one of the [`limits`] has no parts.
    pub(crate) fn parse(text: &str, start: usize) -> Self {
        if limits::exceeded(text, start).is_some() {
            return Self::default();
        }
        let options = Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES;
        let mut events = Parser::new_ext(&text[start..], options).into_offset_iter();
        let mut builder = Builder { text, ..Builder::default() };
        for (event, range) in events.by_ref() {
            let span = Span::from(range).shifted(start);
            builder.add_block(&event, span);
            builder.add_part(event, span);
        }
        builder.finish(events.reference_definitions(), start)
    }

    pub(crate) fn in_fenced_block(&self, offset: usize) -> bool {
        covers(&self.fenced_blocks, offset)
    }

    pub(crate) fn code_at<'a>(&self, text: &'a str, offset: usize) -> Option<Code<'a>> {
        const LONGEST_OPENER: usize = 64;
        if covers(&self.inline_code, offset) {
            return Some(Code::Inline);
        }
        let block = self.fenced_blocks.get(self.fenced_blocks.partition_point(|block| block.end <= offset))?;
        let opener = &text[block.start..ceil_boundary(text, block.end.min(block.start + LONGEST_OPENER))];
        let language = opener.trim_start_matches(['`', '~', ' ']).split(char::is_whitespace).next()?;
        block.contains(offset).then_some(Code::Block { language })
    }

    /// The outermost block that starts first at or after `offset`.
    pub(crate) fn block_after(&self, offset: usize) -> Option<Span> {
        self.blocks.get(self.blocks.partition_point(|block| block.start < offset)).copied()
    }
}

/// Whether one of `spans`, which are in order and apart, holds `offset`.
pub(crate) fn covers(spans: &[Span], offset: usize) -> bool {
    spans.get(spans.partition_point(|span| span.end <= offset)).is_some_and(|span| span.contains(offset))
}

#[derive(Default)]
struct Builder<'a> {
    text: &'a str,
    markdown: Markdown,
    heading: Option<String>,
    link_end: usize,
    /// The labels of the definitions that links use.
    labels: Vec<CowStr<'a>>,
    /// Where the last block that cannot hold others ends.
    leaf_end: usize,
    /// Whether the last block is the text of a tight list's item, for which the parser reports no paragraph.
    in_bare_text: bool,
}

impl<'a> Builder<'a> {
    fn add_block(&mut self, event: &Event<'_>, span: Span) {
        let blocks = &mut self.markdown.blocks;
        match event {
            Event::End(_) => {}
            _ if span.start < self.leaf_end => {}
            Event::Start(Tag::List(_) | Tag::Item | Tag::BlockQuote(_) | Tag::FootnoteDefinition(_)) => {
                blocks.push(span);
                self.in_bare_text = false;
            }
            Event::Start(Tag::Paragraph | Tag::Heading { .. } | Tag::CodeBlock(_) | Tag::Table(_) | Tag::HtmlBlock)
            | Event::Rule => {
                let typed = self.text[span].trim();
                if !(typed.starts_with("<!--") && typed.ends_with("-->")) {
                    blocks.push(span);
                }
                (self.leaf_end, self.in_bare_text) = (span.end, false);
            }
            _ => {
                match blocks.last_mut() {
                    Some(last) if self.in_bare_text => *last = last.union(span),
                    _ => blocks.push(span),
                }
                self.in_bare_text = true;
            }
        }
    }

    fn add_part(&mut self, event: Event<'a>, span: Span) {
        let (text, markdown) = (self.text, &mut self.markdown);
        if let (Some(heading), Event::Text(words) | Event::Code(words)) = (&mut self.heading, &event) {
            heading.push_str(words);
        }
        match event {
            Event::Start(
                Tag::Link { link_type, dest_url, title, id } | Tag::Image { link_type, dest_url, title, id },
            ) => {
                self.link_end = self.link_end.max(span.end);
                match link_type {
                    LinkType::Inline => markdown.links.push(Link::locate(text, span, &dest_url, &title)),
                    LinkType::Reference | LinkType::Collapsed | LinkType::Shortcut => self.labels.push(id),
                    _ => {}
                }
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => markdown.fenced_blocks.push(span),
            Event::Start(Tag::Heading { .. }) => self.heading = Some(String::new()),
            Event::End(TagEnd::Heading(_)) => markdown.headings.extend(self.heading.take()),
            Event::Code(_) if span.start >= self.link_end => {
                markdown.inline_code.push(Span::of(text, text[span].trim_matches('`').trim()));
            }
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => markdown.html.push(span),
            _ => {}
        }
    }

    fn finish(self, definitions: &RefDefs<'_>, start: usize) -> Markdown {
        let (text, mut markdown) = (self.text, self.markdown);
        // Only definitions that are used: `[name]: value` alone is as often a line of a template.
        let mut used: Vec<_> = self.labels.iter().filter_map(|label| definitions.get(label)).collect();
        used.sort_by_key(|definition| definition.span.start);
        used.dedup_by_key(|definition| definition.span.start);
        for definition in used {
            let span = Span::from(definition.span.clone()).shifted(start);
            markdown.links.push(Link::locate(text, span, &definition.dest, definition.title.as_deref().unwrap_or("")));
        }
        markdown.links.sort_by_key(|link| link.span);

        // Definitions on adjacent lines read as one paragraph.
        let mut spans: Vec<_> = definitions.iter().map(|(_, it)| Span::from(it.span.clone()).shifted(start)).collect();
        spans.sort();
        spans.dedup_by(|next, run| {
            let gap = text.get(run.end..next.start).unwrap_or("");
            let is_adjacent = gap.matches('\n').count() < 2 && gap.trim().is_empty();
            if is_adjacent {
                *run = run.union(*next);
            }
            is_adjacent
        });
        markdown.blocks.extend(spans);
        markdown.blocks.sort_by_key(|block| block.start);
        markdown
    }
}

impl Link {
    fn locate(text: &str, whole: Span, destination: &str, title: &str) -> Self {
        // Only the end is searched, since images nest and each then holds all the inner ones.
        let reach = destination.len() + 2 * title.len() + 128;
        let start = ceil_boundary(text, whole.end.saturating_sub(reach).max(whole.start));
        let tail = &text[start..whole.end];
        let before_last = tail.strip_suffix(')').and_then(|rest| rest.strip_suffix(destination));
        let typed = before_last
            .filter(|before| before.ends_with('('))
            .map(str::len)
            .or_else(|| tail.rfind(&format!("({destination}")).map(|at| at + 1))
            .or_else(|| tail.rfind(destination));
        let span = typed.map_or(whole, |at| Span::at(start + at, destination.len()));
        Self { destination: destination.to_owned(), span }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_block_below_a_comment() {
        for (text, block) in [
            ("<!-- c -->\none\ntwo\n\nthree", "one\ntwo"),
            ("<!-- c -->\n```\nx\n```\nafter", "```\nx\n```"),
            ("<!-- c -->\n- a\n\n- b\n\nafter", "- a\n\n- b"),
            ("<!-- c -->\n# Title\nafter", "# Title"),
            ("<!-- c -->\n| a |\n|---|\n| b |\n\nafter", "| a |\n|---|\n| b |"),
            ("<!-- c -->\n<!-- other -->\none", "one"),
            ("<!-- c -->\n[a]: a.md\n[b]: b.md\n\n[c]: c.md", "[a]: a.md\n[b]: b.md"),
            ("> <!-- c -->\n> one\n>\n> two", "one"),
            ("- a\n  <!-- c -->\n  one *two*\n  three\n- b", "one *two*\n  three"),
            ("- a\n  <!-- c -->\n- b\n- c", "- b"),
        ] {
            let found = Markdown::parse(text, 0).block_after(text.find("-->").unwrap()).unwrap();
            assert_eq!(text[found].trim(), block);
        }
    }
}
