//! The forgiving, line-based header parser. It never fails: what it cannot read stays unset.

use crate::text::{Line, Span, lines, lines_in};

/// The four fields that the forgiving parser knows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frontmatter {
    /// `name`.
    pub name: Option<String>,
    /// `description`, inline or as a `|` block.
    pub description: Option<String>,
    /// `globs`, as a block list.
    pub globs: Option<Vec<String>>,
    /// `alwaysApply`, or `always_apply`.
    pub always_apply: Option<bool>,
}

/// Splits a SKILL.md into its header fields and its body, with CRLF turned into LF.
///
/// ```
/// let (header, body) = skillcomb::forgiving::parse("---\nname: git\nglobs:\n  - \"**/*.rs\"\n---\nCommit often.\n");
/// assert_eq!(header.name.as_deref(), Some("git"));
/// assert_eq!(header.globs, Some(vec!["**/*.rs".to_owned()]));
/// assert_eq!(body, "Commit often.\n");
/// ```
pub fn parse(text: &str) -> (Frontmatter, String) {
    let parsed = Parsed::new(text);
    (parsed.fields, text[parsed.body_start..].replace("\r\n", "\n"))
}

/// The parse, with what the linter needs to say where something was lost.
#[derive(Default)]
pub(crate) struct Parsed {
    pub fields: Frontmatter,
    pub opened: bool,
    pub closed: bool,
    pub body_start: usize,
    pub glob_spans: Vec<Span>,
    pub unread_fields: Vec<UnreadField>,
}

/// Text of a known field that the parser does not read.
pub(crate) struct UnreadField {
    pub key: &'static str,

    pub span: Span,
    pub why: Why,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Why {
    /// The value has this form, which is not in the subset.
    Form(&'static str),
    ContinuationLine,
    /// A later line with the same key wins.
    Repeated,
    /// A comment that becomes part of the value.
    Comment,
}

impl Parsed {
    pub(crate) fn new(text: &str) -> Self {
        let mut parsed = Self::default();
        let is_fence = |line: &Line<'_>| line.text.trim_end() == "---";
        let Some(opener) = lines(text).next().filter(is_fence) else { return parsed };
        let closer = lines(text).skip(1).find(is_fence);
        (parsed.opened, parsed.closed) = (true, closer.is_some());
        parsed.body_start = closer.map_or(text.len(), |closer| closer.next);
        let header = Span::new(opener.next, closer.map_or(text.len(), |closer| closer.start));
        let mut lines = lines_in(text, header).peekable();
        let mut seen = Vec::new();
        while let Some(line) = lines.next() {
            let Some((name, value)) = line.text.split_once(':') else { continue };
            let key = match name.trim_end() {
                "name" => "name",
                "description" => "description",
                "globs" => "globs",
                "alwaysApply" | "always_apply" => "alwaysApply",
                _ => continue,
            };
            let belongs = |next: &Line<'_>| {
                next.is_blank() || next.is_indented() || key == "globs" && next.text.starts_with(['-', '#'])
            };
            let below: Vec<_> = std::iter::from_fn(|| lines.next_if(belongs)).collect();
            let key_span = Span::of(text, name.trim_end());
            if seen.contains(&key) {
                parsed.unread_fields.push(UnreadField { key, span: key_span, why: Why::Repeated });
            } else {
                seen.push(key);
            }
            let mut field =
                Field { text, key, value: value.trim(), below: &below, unread_fields: &mut parsed.unread_fields };
            match key {
                "name" => parsed.fields.name = field.scalar().map(str::to_owned),
                "description" => {
                    parsed.fields.description = field.block().or_else(|| field.scalar().map(str::to_owned))
                }
                "alwaysApply" => parsed.fields.always_apply = field.boolean(),
                _ => {
                    let items = field.list();
                    parsed.glob_spans = items.iter().flatten().map(|item| Span::of(text, item)).collect();
                    parsed.fields.globs = items.map(|items| items.into_iter().map(str::to_owned).collect());
                }
            }
        }
        parsed
    }
}

struct Field<'a, 'b> {
    text: &'a str,
    key: &'static str,
    value: &'a str,
    below: &'b [Line<'a>],
    unread_fields: &'b mut Vec<UnreadField>,
}

impl<'a> Field<'a, '_> {
    fn lose<T>(&mut self, part: &str, why: Why) -> Option<T> {
        self.unread_fields.push(UnreadField { key: self.key, span: Span::of(self.text, part), why });
        None
    }

    fn content_below(&self) -> Vec<&'a str> {
        self.below.iter().filter(|line| !line.is_blank() && !line.is_comment()).map(|line| line.text.trim()).collect()
    }

    fn scalar(&mut self) -> Option<&'a str> {
        let below = self.content_below().first().copied();
        let value = match (self.value, below) {
            ("", None) => return None,
            ("", Some(line)) => return self.lose(line, Why::Form("a value that starts on the next line")),
            (value, below) => self.item(value, below.is_some())?,
        };
        if let Some(line) = below {
            self.lose::<()>(line, Why::ContinuationLine);
        }
        Some(value)
    }

    fn item(&mut self, value: &'a str, continues: bool) -> Option<&'a str> {
        let (first, rest) = value.split_at_checked(1).unwrap_or(("", value));
        let form = match first {
            "\"" | "'" if rest.ends_with(first) => return Some(&rest[..rest.len() - 1]),
            "\"" | "'" if continues || !rest.contains(first) => "a quoted value over several lines",
            "|" | ">" if super::yaml::is_block_marks(rest.split(" #").next().unwrap_or(rest)) => "this kind of block",
            "[" if rest.ends_with(']') || continues => "an inline list",
            "&" => "an anchor",
            "*" if self.key != "globs" && rest.chars().all(super::keys::is_key_char) => "an alias",
            _ => {
                if let Some(comment) = value.find(" # ") {
                    self.lose::<()>(&value[comment + 1..], Why::Comment);
                }
                return Some(value);
            }
        };
        self.lose(value, Why::Form(form))
    }

    fn block(&self) -> Option<String> {
        (self.value == "|").then(|| {
            let content = self.below.iter().filter(|line| !line.is_blank());
            let margin = content.map(|line| line.indent().chars().count()).min().unwrap_or(0);
            let dedent = |line: &Line<'a>| {
                line.text.char_indices().nth(margin).filter(|_| !line.is_blank()).map_or("", |(at, _)| &line.text[at..])
            };
            self.below.iter().map(dedent).collect::<Vec<_>>().join("\n").trim_matches('\n').to_owned()
        })
    }

    fn boolean(&mut self) -> Option<bool> {
        match self.value.trim_matches(['"', '\'']) {
            "true" => Some(true),
            "false" => Some(false),
            "" => None,
            _ => self.lose(self.value, Why::Form("anything but `true` or `false`")),
        }
    }

    fn list(&mut self) -> Option<Vec<&'a str>> {
        if !self.value.is_empty() {
            let form = if self.value.starts_with('[') { "an inline list" } else { "a value on the key's own line" };
            return self.lose(self.value, Why::Form(form));
        }
        let items = self.content_below().into_iter().filter_map(|line| match line.strip_prefix('-').map(str::trim) {
            Some("") => None,
            Some(item) => self.item(item, false),
            None => self.lose(line, Why::ContinuationLine),
        });
        Some(items.collect()).filter(|items: &Vec<_>| !items.is_empty())
    }
}
