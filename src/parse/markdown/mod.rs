//! The parts of a body that rules ask about.

mod passages;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use crate::text::Span;

#[derive(Clone, Default)]
pub(crate) struct Markdown {
    pub links: Vec<Link>,
    /// The text between the backticks of each inline code span outside a link.
    pub inline_code: Vec<Span>,
    /// In file order.
    pub fenced_blocks: Vec<Span>,
    pub html: Vec<Span>,
    pub headings: Vec<String>,
}

/// A link, an image or a link definition.
#[derive(Clone)]
pub(crate) struct Link {
    pub destination: String,
    /// The destination as typed or, if it has escapes, the whole link.
    pub span: Span,
}

impl Markdown {
    /// Spans point into `text`, whose body begins at `start`.
    pub(crate) fn parse(text: &str, start: usize) -> Self {
        Self::default().with(text, start)
    }

    /// Only the passages that hold the sorted `offsets`, if those can be told apart.
    pub(crate) fn parse_near(text: &str, start: usize, offsets: &[usize]) -> Option<Self> {
        let passages = passages::holding(text, Span::new(start, text.len()), offsets)?;
        Some(
            passages
                .into_iter()
                .fold(Self::default(), |markdown, passage| markdown.with(&text[..passage.end], passage.start)),
        )
    }

    fn with(self, text: &str, start: usize) -> Self {
        let (known_links, mut markdown) = (self.links.len(), self);
        let link = |destination: &str, whole: Span| {
            let ends_link = text[whole].strip_suffix(')').and_then(|rest| rest.strip_suffix(destination)).map(str::len);
            let after_bracket = || text[whole].rfind(&format!("({destination}")).map(|at| at + 1);
            let typed = ends_link
                .filter(|&at| text[whole][..at].ends_with('('))
                .or_else(after_bracket)
                .or_else(|| text[whole].rfind(destination));
            Link {
                destination: destination.to_owned(),
                span: typed.map_or(whole, |at| Span::at(whole.start + at, destination.len())),
            }
        };
        let mut events =
            Parser::new_ext(&text[start..], Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES).into_offset_iter();
        let (mut heading, mut link_end, mut labels) = (None::<String>, 0, Vec::new());
        for (event, range) in events.by_ref() {
            let span = Span::from(range).shifted(start);
            if let (Some(heading), Event::Text(words) | Event::Code(words)) = (&mut heading, &event) {
                heading.push_str(words);
            }
            match event {
                Event::Start(
                    Tag::Link { link_type, dest_url, id, .. } | Tag::Image { link_type, dest_url, id, .. },
                ) => {
                    link_end = link_end.max(span.end);
                    match link_type {
                        LinkType::Inline => markdown.links.push(link(&dest_url, span)),
                        LinkType::Reference | LinkType::Collapsed | LinkType::Shortcut => labels.push(id),
                        _ => {}
                    }
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => markdown.fenced_blocks.push(span),
                Event::Start(Tag::Heading { .. }) => heading = Some(String::new()),
                Event::End(TagEnd::Heading(_)) => markdown.headings.extend(heading.take()),
                Event::Code(_) if span.start >= link_end => {
                    markdown.inline_code.push(Span::of(text, text[span].trim_matches('`').trim()))
                }
                Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => markdown.html.push(span),
                _ => {}
            }
        }
        // Only definitions that are used: `[name]: value` alone is as often a line of a template.
        let mut used: Vec<_> = labels.iter().filter_map(|label| events.reference_definitions().get(label)).collect();
        used.sort_by_key(|definition| definition.span.start);
        used.dedup_by_key(|definition| definition.span.start);
        markdown.links.extend(
            used.iter().map(|definition| link(&definition.dest, Span::from(definition.span.clone()).shifted(start))),
        );
        markdown.links[known_links..].sort_by_key(|link| link.span);
        markdown
    }

    pub(crate) fn in_fenced_block(&self, offset: usize) -> bool {
        covers(&self.fenced_blocks, offset)
    }
}

/// Whether one of `spans`, which are in order and apart, holds `offset`.
pub(crate) fn covers(spans: &[Span], offset: usize) -> bool {
    spans.get(spans.partition_point(|span| span.end <= offset)).is_some_and(|span| span.contains(offset))
}
