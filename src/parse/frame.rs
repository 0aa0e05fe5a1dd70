//! Finds the header where its author sees it, however the fences are damaged.

use super::defect::{Applicability, Cause, Defect};
use super::keys::{self, KeyLine};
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
}

impl Frame {
    /// A conflict in the header is one cause, not a fault on each of its lines.
    pub(crate) fn has_merge_conflict(&self, text: &str) -> bool {
        self.header.is_some_and(|header| lines_in(text, header).any(|line| line.text.starts_with(CONFLICT_START)))
    }
    pub(crate) fn locate(text: &str) -> Self {
        let start = if text.starts_with(BOM) { BOM.len() } else { 0 };
        let first_line = Span::new(start, text.len()).first_line(text);
        let mut frame = Self { header: None, opener: first_line, body_start: start, defects: Vec::new() };
        if text[start..].strip_prefix("---\r").is_some_and(|rest| !rest.trim_start_matches('\r').starts_with('\n')) {
            let repair =
                Edit::replace(Span::new(start, text.len()), text[start..].replace("\r\n", "\n").replace('\r', "\n"));
            frame.defects.push(Defect::new(Cause::LoneCarriageReturn, first_line, [repair], Applicability::Unsafe));
            return frame;
        }
        let Some(opener) = find_opener(text, start) else {
            frame.defects.push(Defect::new(Cause::NoHeader, first_line, [], Applicability::RecoveryOnly));
            return frame;
        };
        if start > 0 {
            frame.defects.push(Defect::new(
                Cause::Bom,
                Span::new(0, start),
                [Edit::delete(Span::new(0, start))],
                Applicability::Safe,
            ));
        }
        frame.opener = opener.span();
        frame.defects.extend(fence_defect(opener));
        let end = match find_closer(text, opener.next) {
            Ok(closer) => {
                frame.defects.extend(fence_defect(closer));
                frame.body_start = closer.next;
                closer.start
            }
            Err(end) => {
                let lead = if text[..end].ends_with('\n') { "" } else { newline(text) };
                let repair = Edit::insert(end, format!("{lead}---{}", newline(text)));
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
}

fn is_dashes(line: Line<'_>) -> bool {
    line.text.trim_start().starts_with("---")
}

fn has_known_key(line: Line<'_>) -> bool {
    KeyLine::parse(line.text).is_some_and(|found| keys::is_known(found.key))
}

fn find_opener(text: &str, start: usize) -> Option<Line<'_>> {
    let mut lines = lines_in(text, Span::new(start, text.len())).filter(|line| !line.is_blank());
    let (earlier, opener) = lines.by_ref().take(LINES_BEFORE_HEADER).enumerate().find(|&(_, line)| is_dashes(line))?;
    // Further down, three dashes are usually a Markdown rule, or an example in a code block.
    let is_header = earlier == 0 || !text[..opener.start].contains("```") && lines.next().is_some_and(has_known_key);
    is_header.then_some(opener)
}

/// The closing fence, or else where it belongs.
fn find_closer(text: &str, start: usize) -> Result<Line<'_>, usize> {
    let mut lines = lines_in(text, Span::new(start, text.len())).peekable();
    let (mut fields_end, mut gap, mut prose) = (start, false, false);
    let mut paragraph_of_prose = false;
    while let Some(line) = lines.next() {
        let more_header =
            lines.peek().is_some_and(|&next| next.is_indented() || is_dashes(next) || has_known_key(next));
        if line.text.starts_with("---") {
            // After a whole paragraph of prose, this is a rule in the body and the real fence is missing.
            return if paragraph_of_prose { Err(fields_end) } else { Ok(line) };
        } else if matches!(line.text.trim(), "---" | "...") && !more_header && !prose && line.indent().len() < 2 {
            return Ok(line);
        } else if line.is_blank() {
            paragraph_of_prose |= prose && gap;
            gap = true;
        } else if has_known_key(line) && !paragraph_of_prose {
            (fields_end, gap, prose) = (line.next, false, false);
        } else if line.is_comment() || prose {
        } else if line.is_indented() || KeyLine::parse(line.text).is_some() || line.text.starts_with("- ") && !gap {
            (fields_end, gap) = (line.next, false);
        } else {
            prose = true;
        }
    }
    Err(fields_end)
}

fn fence_defect(fence: Line<'_>) -> Option<Defect> {
    let repair = Edit::replace(fence.span(), "---");
    match fence.text.trim() {
        _ if fence.text == "---" => None,
        "---" if fence.is_indented() => Some(Defect::new(
            Cause::FenceSpace,
            Span::at(fence.start, fence.indent().len()),
            [repair],
            Applicability::Safe,
        )),
        "---" => Some(Defect::new(
            Cause::FenceSpace,
            Span::new(fence.start + 3, fence.span().end),
            [repair],
            Applicability::Safe,
        )),
        other => {
            let droppable = matches!(other.trim_matches('-').trim(), "" | "..." | "yaml" | "yml");
            let applicability = if droppable { Applicability::Unsafe } else { Applicability::RecoveryOnly };
            Some(Defect::new(Cause::FenceText, fence.span(), [repair], applicability))
        }
    }
}

fn preamble_defect(text: &str, preamble: Span, body_start: usize) -> Defect {
    let content = text[preamble].trim();
    let mut repair = vec![Edit::delete(preamble)];
    if !content.is_empty() {
        let lead = if text[..body_start].ends_with('\n') { "" } else { newline(text) };
        repair.push(Edit::insert(body_start, format!("{lead}{content}{}", newline(text))));
    }
    let span = if content.is_empty() { preamble } else { Span::of(text, content) };
    Defect::new(Cause::BeforeHeader, span.first_line(text), repair, Applicability::safe_if(content.is_empty()))
}
