//! Finds the header where its author sees it, however the fences are damaged.
//!
//! If the text between the first two `---` lines is a YAML mapping, that is the header. Only otherwise is there a
//! guess. Here the second `---` is taken for a Markdown rule, and the header for one that ends after `name`:
//!
//! ```text
//! ---
//! name: demo
//!
//! Sort the notes.
//!
//! ---
//! ```

use super::defect::{Applicability, Cause, Defect};
use super::keys::{self, KeyLine, KeyTable};
use super::prose;
use super::yaml::{self, Feature, Schema, Type};
use crate::text::{BOM, Edit, Line, Span, lines_in, newline};

/// How far down the file a misplaced header is looked for.
const LINES_BEFORE_HEADER: usize = 40;

pub(crate) const CONFLICT_START: &str = "<<<<<<<";

pub(crate) struct Frame {
    /// The lines between the fences.
    pub header: Option<Span>,
    /// The opening fence or, without one, the first line. Findings about the whole skill point here.
    pub opener: Span,
    pub body_start: usize,
    pub defects: Vec<Defect>,
    pub keys: &'static KeyTable,
}

impl Frame {
    /// In a SKILL.md.
    pub(crate) fn locate(text: &str) -> Self {
        Self::locate_with(text, &keys::SKILL)
    }

    /// In a kind of file that has these keys.
    pub(crate) fn locate_with(text: &str, keys: &'static KeyTable) -> Self {
        let start = if text.starts_with(BOM) { BOM.len() } else { 0 };
        let content = Span::new(start, text.len());
        let first_line = content.first_line(text);
        let mut frame = Self { header: None, opener: first_line, body_start: start, defects: Vec::new(), keys };
        if text[start..].strip_prefix("---\r").is_some_and(|rest| !rest.trim_start_matches('\r').starts_with('\n')) {
            let repair = Edit::replace(content, text[start..].replace("\r\n", "\n").replace('\r', "\n"));
            frame.defects.push(Defect::new(Cause::LoneCarriageReturn, first_line, [repair], Applicability::Unsafe));
            return frame;
        }
        let Some(opener) = find_opener(text, start, keys) else {
            frame.defects.push(Defect::new(Cause::NoHeader, first_line, [], Applicability::RecoveryOnly));
            return frame;
        };
        if start > 0 {
            let bom = Span::new(0, start);
            frame.defects.push(Defect::new(Cause::Bom, bom, [Edit::delete(bom)], Applicability::Safe));
        }
        frame.opener = opener.span();
        frame.defects.extend(fence_defect(opener));
        let end = match find_closer(text, opener.next, keys) {
            Closer::Fence(closer) => {
                frame.defects.extend(fence_defect(closer));
                frame.body_start = closer.next;
                closer.start
            }
            Closer::MissingAt(end) => {
                let repair = Edit::insert(end, whole_line(text, end, "---"));
                frame.defects.push(Defect::new(Cause::Unclosed, opener.span(), [repair], Applicability::Unsafe));
                frame.body_start = end;
                end
            }
        };
        frame.header = Some(Span::new(opener.next, end));
        if opener.start > start {
            frame.defects.push(preamble_defect(text, Span::new(start, opener.start), frame.body_start));
        }
        frame
    }

    /// A conflict in the header is one cause, not a fault on each of its lines.
    pub(crate) fn has_merge_conflict(&self, text: &str) -> bool {
        self.header.is_some_and(|header| lines_in(text, header).any(|line| line.text.starts_with(CONFLICT_START)))
    }
}

fn is_dashes(line: Line<'_>) -> bool {
    line.text.trim_start().starts_with("---")
}

fn has_known_key(line: Line<'_>, keys: &KeyTable) -> bool {
    keys.key_line(line.text).is_some_and(|found| keys.is_known(found.key))
}

fn find_opener<'a>(text: &'a str, start: usize, keys: &KeyTable) -> Option<Line<'a>> {
    let mut lines = lines_in(text, Span::new(start, text.len())).filter(|line| !line.is_blank());
    let (earlier, opener) = lines.by_ref().take(LINES_BEFORE_HEADER).enumerate().find(|&(_, line)| is_dashes(line))?;
    if earlier == 0 {
        return Some(opener);
    }
    // Further down, three dashes are usually a Markdown rule, or an example in a code block.
    let in_code = text[..opener.start].contains("```");
    (!in_code && has_known_key(lines.next()?, keys)).then_some(opener)
}

enum Closer<'a> {
    Fence(Line<'a>),
    MissingAt(usize),
}

fn find_closer<'a>(text: &'a str, start: usize, keys: &KeyTable) -> Closer<'a> {
    let guess = guess_closer(text, start, keys);
    // Where the guess is the first `---` line, as it nearly always is, a parse could only confirm it.
    if matches!(guess, Closer::Fence(line) if line.text.starts_with("---")) {
        return guess;
    }
    match lines_in(text, Span::new(start, text.len())).find(|line| line.text.starts_with("---")) {
        Some(fence) if is_mapping(&text[start..fence.start]) => Closer::Fence(fence),
        _ => guess,
    }
}

fn is_mapping(header: &str) -> bool {
    yaml::parse(header).is_ok_and(|document| {
        document.root.kind(Schema::Core) == Type::Map
            && document.features.iter().all(|&(used, _)| used != Feature::SecondDocument)
    })
}

/// What the lines since the last field look like.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Seen {
    Fields,
    Gap,
    /// Text that may yet be a stray part of the header.
    Prose {
        after_gap: bool,
    },
    /// Text between blank lines, as in a body.
    Paragraph,
    CodeBlock,
}

fn guess_closer<'a>(text: &'a str, start: usize, keys: &KeyTable) -> Closer<'a> {
    let mut lines = lines_in(text, Span::new(start, text.len())).peekable();
    let (mut seen, mut fields_end, mut in_list) = (Seen::Fields, start, false);
    let mut fields_resume = false;
    while let Some(line) = lines.next() {
        if line.text.starts_with("---") {
            // After a paragraph this is a rule in the body, unless a key or the end of an example is right above it.
            let is_rule = seen == Seen::CodeBlock || (seen == Seen::Paragraph && !fields_resume);
            return if is_rule { Closer::MissingAt(fields_end) } else { Closer::Fence(line) };
        }
        let in_fields = matches!(seen, Seen::Fields | Seen::Gap);
        if in_fields && matches!(line.text.trim(), "---" | "...") && line.indent().len() < 2 {
            let goes_on = |&next: &Line<'_>| next.is_indented() || is_dashes(next) || has_known_key(next, keys);
            if !lines.peek().is_some_and(goes_on) {
                return Closer::Fence(line);
            }
        }
        let is_known = has_known_key(line, keys);
        fields_resume = is_known || prose::ends_in_closing_tag(line.text) || (fields_resume && !line.is_blank());
        let is_item = keys::is_list_item(line.text) && (seen == Seen::Fields || in_list);
        seen = match seen {
            Seen::Paragraph if line.text.starts_with("```") => Seen::CodeBlock,
            Seen::Paragraph | Seen::CodeBlock => seen,
            Seen::Prose { after_gap: true } if line.is_blank() => Seen::Paragraph,
            Seen::Prose { .. } if line.is_blank() => Seen::Prose { after_gap: true },
            _ if line.is_blank() => Seen::Gap,
            _ if is_known => Seen::Fields,
            Seen::Prose { .. } => seen,
            _ if line.is_comment() => seen,
            _ if line.is_indented() || is_item || is_field(line.text) => Seen::Fields,
            _ => Seen::Prose { after_gap: seen == Seen::Gap },
        };
        if seen == Seen::Fields && !line.is_comment() {
            fields_end = line.next;
            in_list = is_item || line.text.trim_end().ends_with(':');
        }
    }
    Closer::MissingAt(fields_end)
}

fn is_field(line: &str) -> bool {
    let is_labelled =
        |found: KeyLine<'_>| prose::is_label(found.key) && !found.rest.is_empty() && !prose::ends_sentence(found.rest);
    KeyLine::parse(line).is_some() || KeyLine::parse_any(line).is_some_and(is_labelled)
}

fn fence_defect(fence: Line<'_>) -> Option<Defect> {
    if fence.text == "---" {
        return None;
    }
    let repair = [Edit::replace(fence.span(), "---")];
    if fence.text.trim() == "---" {
        let space = if fence.is_indented() {
            Span::at(fence.start, fence.indent().len())
        } else {
            Span::new(fence.start + 3, fence.span().end)
        };
        return Some(Defect::new(Cause::FenceSpace, space, repair, Applicability::Safe));
    }
    let droppable = matches!(fence.text.trim().trim_matches('-').trim(), "" | "..." | "yaml" | "yml");
    let applicability = if droppable { Applicability::Unsafe } else { Applicability::RecoveryOnly };
    Some(Defect::new(Cause::FenceText, fence.span(), repair, applicability))
}

fn preamble_defect(text: &str, preamble: Span, body_start: usize) -> Defect {
    let content = text[preamble].trim();
    if content.is_empty() {
        let span = preamble.first_line(text);
        return Defect::new(Cause::BeforeHeader, span, [Edit::delete(preamble)], Applicability::Safe);
    }
    let repair = [Edit::delete(preamble), Edit::insert(body_start, whole_line(text, body_start, content))];
    Defect::new(Cause::BeforeHeader, Span::of(text, content).first_line(text), repair, Applicability::Unsafe)
}

/// What to insert at `offset`, so that `content` is on a line of its own.
fn whole_line(text: &str, offset: usize, content: &str) -> String {
    let lead = if text[..offset].ends_with('\n') { "" } else { newline(text) };
    format!("{lead}{content}{}", newline(text))
}
