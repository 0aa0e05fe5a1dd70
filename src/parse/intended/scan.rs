//! Walks the lines of a header that is not valid YAML, and names the defects in their layout.

use super::extent::Extent;
use super::header::Header;
use super::value::{self, RawValue};
use super::{indentation, run_on};
use crate::parse::defect::{Applicability, Cause, Defect};
use crate::parse::keys::{self, KeyLine, hash_word, is_block_indicator};
use crate::parse::prose;
use crate::text::{Edit, Line, Span};

pub(super) fn defects(header: &Header<'_>) -> Vec<Defect> {
    let (lines, mut run_ons) = run_on::split_lines(header);
    let content = lines.iter().filter(|line| !line.is_blank() && !line.is_comment());
    let margin = content.map(|line| line.indent().len()).min().unwrap_or(0);
    let first_parent = lines.iter().find(|line| line.text.trim_end().ends_with(':'));
    let nesting_from = first_parent.map_or(usize::MAX, |line| line.next);
    let mut scan = Scan { header, margin, nesting_from, rest: &lines, above: Above::Nothing, defects: Vec::new() };
    while let Some(line) = scan.next_line() {
        if !line.is_blank() && !line.is_comment() {
            scan.line(line);
        } else if line.text.starts_with('\t') {
            scan.indentation(line);
        }
    }
    let mut defects = scan.defects;
    if !run_ons.is_empty() {
        // Where a value ends is then a guess, and so is any repair of it.
        for defect in &mut defects {
            if defect.applicability == Applicability::Safe && !defect.key.is_empty() {
                defect.applicability = Applicability::Unsafe;
            }
        }
        defects.append(&mut run_ons);
    }
    for control in header.text[header.span].matches(|c: char| c.is_control() && !"\t\r\n\u{85}".contains(c)) {
        let span = header.span_of(control);
        defects.push(Defect::new(Cause::ControlCharacter, span, [Edit::delete(span)], Applicability::Unsafe));
    }
    defects
}

/// What the last top-level key holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Above {
    Nothing,
    Prose,
    Scalar,
    Collection,
}

struct Scan<'a, 'h> {
    header: &'h Header<'a>,
    /// The indentation of top-level keys.
    margin: usize,
    /// Past this offset, an indented key may be meant as a nested one.
    nesting_from: usize,
    rest: &'h [Line<'a>],
    above: Above,
    defects: Vec<Defect>,
}

/// The key whose value is being read. That of a list item is "".
#[derive(Clone, Copy)]
struct Owner<'a> {
    key: &'a str,
    top_level: bool,
    column: usize,
}

impl<'a, 'h> Scan<'a, 'h> {
    fn next_line(&mut self) -> Option<Line<'a>> {
        self.rest.split_off_first().copied()
    }

    fn take_lines(&mut self, count: usize) -> &'h [Line<'a>] {
        let (taken, rest) = self.rest.split_at(count);
        self.rest = rest;
        taken
    }

    fn indentation(&mut self, line: Line<'_>) {
        indentation::check(self.header, line, &mut self.defects);
    }

    fn line(&mut self, line: Line<'a>) {
        let mut content = line.text.trim_start();
        while let Some(item) = content.strip_prefix("- ") {
            content = item.trim_start();
        }
        let column = line.text.len() - content.len();
        let is_item = column > line.indent().len();
        let entry = if is_item { KeyLine::parse(content) } else { self.entry(line) };
        let Some(entry) = entry else {
            self.indentation(line);
            if is_item {
                self.value(Owner { key: "", top_level: false, column: line.indent().len() }, content);
            }
            return;
        };
        let top_level = !is_item && (column == self.margin || self.above != Above::Collection);
        if top_level && column > self.margin {
            self.indented_key(line, entry.key);
        } else {
            self.indentation(line);
        }
        if !entry.is_well_separated() {
            self.separator(line, entry);
        }
        let holds = self.value(Owner { key: entry.key, top_level, column }, entry.rest);
        if top_level {
            self.above = holds;
        }
    }

    fn entry(&self, line: Line<'a>) -> Option<KeyLine<'a>> {
        let (keys, content) = (self.header.keys, line.text.trim_start());
        if let Some(entry) = keys.key_line(content) {
            return Some(entry);
        }
        let at_margin = line.indent().len() == self.margin;
        let any = KeyLine::parse_any(content);
        if at_margin && let Some(entry) = keys.without_colon(content) {
            let below = self.rest.first();
            let has_value =
                !entry.rest.is_empty() || below.is_some_and(|line| line.is_indented() || keys::is_list_item(line.text));
            let is_likeliest = any.is_none() || self.header.stands_out(entry.key);
            if has_value && is_likeliest && !self.header.has_key(entry.key) {
                return Some(entry);
            }
        }
        any.filter(|entry| prose::is_label(entry.key) && (at_margin || self.above != Above::Prose))
    }

    fn indented_key(&mut self, line: Line<'a>, key: &str) {
        let extra = self.header.span_of(line.indent());
        let has_sibling = self.rest.first().is_some_and(|next| next.indent() == line.indent());
        if has_sibling {
            self.nesting_from = self.nesting_from.min(line.start);
        }
        let may_be_nested = line.start >= self.nesting_from && !self.header.stands_out(key);
        let applicability = Applicability::safe_if(self.header.keys.is_known(key) && !may_be_nested);
        let repair = Edit::replace(extra, " ".repeat(self.margin));
        self.defects.push(Defect::new(Cause::IndentedKey, extra, [repair], applicability).on(key));
    }

    fn separator(&mut self, line: Line<'a>, entry: KeyLine<'a>) {
        let typed = self.header.span_of(entry.separator);
        let repair = Edit::replace(typed, if entry.rest.is_empty() { ":" } else { ": " });
        let defect = if entry.separator.starts_with([':', '：']) {
            Defect::new(Cause::Separator, typed, [repair], Applicability::Safe)
        } else {
            // Below a sentence, the line could also be more of it.
            let reads_as_text = prose::ends_sentence(entry.rest) && !self.header.keys.is_prose(entry.key);
            let sure = self.above != Above::Prose || (self.header.stands_out(entry.key) && !reads_as_text);
            Defect::new(Cause::MissingColon, line.span(), [repair], Applicability::safe_if(sure))
        };
        self.defects.push(defect.on(entry.key));
    }

    fn extent(&self, owner: Owner<'_>) -> Extent<'a, 'h> {
        let keys = self.header.keys;
        let is_prose = owner.top_level && keys.is_prose(owner.key);
        let is_text = is_prose || (owner.top_level && keys.is_text(owner.key));
        Extent { header: self.header, below: self.rest, column: owner.column, is_text, is_prose }
    }

    /// Takes the value that starts at `inline`, unless it is a list or mapping on the lines below.
    fn value(&mut self, owner: Owner<'a>, inline: &'a str) -> Above {
        let Extent { is_text, is_prose, .. } = self.extent(owner);
        let bare = keys::before_comment(inline);
        let only_properties = !is_text && bare.starts_with(['&', '!']) && !bare.contains(' ');
        let is_cut_text = owner.top_level && owner.key == "description" && hash_word(inline).is_some();
        let (mut first, mut unindented) = (inline, None);
        if only_properties || (bare.is_empty() && !is_cut_text) {
            let Some(below) = self.scalar_below(owner, inline) else { return Above::Collection };
            self.next_line();
            if !only_properties {
                self.indentation(below);
            }
            first = below.text.trim_start();
            if below.indent().len() <= owner.column {
                unindented = Some(below);
            }
        }
        if opens_block(first) {
            self.block(owner);
        } else {
            self.scalar(owner, first, unindented);
        }
        if is_prose { Above::Prose } else { Above::Scalar }
    }

    /// The next line, if the value starts there and is no list or mapping.
    fn scalar_below(&self, owner: Owner<'_>, inline: &str) -> Option<Line<'a>> {
        let (keys, is_text) = (self.header.keys, self.extent(owner).is_text);
        let below = *self.rest.first()?;
        let content = below.text.trim_start();
        let is_comment = below.is_comment() && !(owner.key == "description" && hash_word(content) == Some(0));
        if content.is_empty() || is_comment || keys::is_list_item(content) {
            return None;
        }
        let entry = keys.key_line(content);
        if below.indent().len() <= owner.column {
            let lacks_colon = keys.without_colon(content).is_some_and(|lost| self.header.stands_out(lost.key));
            let is_stray = is_text && inline.is_empty() && entry.is_none() && !keys::is_assignment(content);
            return (is_stray && !lacks_colon).then_some(below);
        }
        let is_scalar = match entry {
            Some(entry) => is_text && owner.key == "description" && entry.key.starts_with(char::is_uppercase),
            None if is_text || content.starts_with(['[', '{']) => true,
            None => {
                // Above a sibling entry, it is a damaged entry itself.
                let is_sibling = |next: &Line<'_>| {
                    next.indent().len() > owner.column && KeyLine::parse(next.text.trim_start()).is_some()
                };
                !content.contains(':') && !self.rest.get(1).is_some_and(is_sibling)
            }
        };
        is_scalar.then_some(below)
    }

    /// `first_unindented` is the value's first line, if that is at the margin below its key.
    fn scalar(&mut self, owner: Owner<'a>, first: &'a str, first_unindented: Option<Line<'a>>) {
        let text = self.header.text;
        let continued = self.take_lines(self.extent(owner).of_scalar(first));
        let start = self.header.span_of(first);
        let end = continued.last().map_or(start.end, |last| last.span().end);
        let mut lines = first_unindented.iter().chain(continued);
        let unindented = lines.find(|line| !line.is_blank() && line.indent().len() <= owner.column);
        let raw = RawValue {
            header: self.header,
            key: owner.key,
            top_level: owner.top_level,
            source: text[start.start..end].trim_end_matches([' ', '\t']),
            unindented: unindented.map(|line| line.span()),
            valid: false,
        };
        let Some(mut defect) = value::defect(&raw) else {
            return continued.iter().for_each(|&line| self.indentation(line));
        };
        if first_unindented.is_some()
            && let Some(edit) = defect.repair.first_mut()
            && edit.span.start == start.start
        {
            let after_colon = text[..start.start].trim_end().len();
            *edit = Edit::replace(Span::new(after_colon, edit.span.end), format!(" {}", edit.text));
        }
        self.defects.push(defect.on(owner.key));
    }

    fn block(&mut self, owner: Owner<'_>) {
        let block = self.take_lines(self.extent(owner).of_block());
        let content = block.iter().copied().filter(|line| !line.is_blank());
        let mut depths = content.clone().map(|line| line.indent().len());
        let depth = depths.find(|&depth| depth > owner.column).unwrap_or(owner.column + 2);
        let mut shallow = Vec::new();
        for line in content {
            if line.indent().bytes().take(depth).any(|byte| byte != b' ') {
                self.indentation(line);
            } else if line.indent().len() < depth && !line.is_comment() {
                shallow.push(line);
            }
        }
        if let Some(first) = shallow.first() {
            let indent = |line: &Line<'_>| Edit::replace(self.header.span_of(line.indent()), " ".repeat(depth));
            let defect =
                Defect::new(Cause::UnindentedLine, first.span(), shallow.iter().map(indent), Applicability::Safe);
            self.defects.push(defect.on(owner.key));
        }
    }
}

/// Whether `value` is a block indicator, perhaps after an anchor or a tag.
fn opens_block(value: &str) -> bool {
    let mut words = keys::before_comment(value).split_whitespace();
    words.next_back().is_some_and(is_block_indicator) && words.all(|word| word.starts_with(['&', '!']))
}
