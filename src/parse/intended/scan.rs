//! Walks the header's lines, decides which belong to which key, and names the defects in their layout.

use std::collections::HashSet;

use super::run_on::{self, is_block_indicator};
use super::value::{self, RawValue};
use crate::parse::defect::{Applicability, Cause, Defect};
use crate::parse::keys::{self, KeyLine};

use crate::text::{Edit, Line, Span};

/// In a `valid` header, only defects that YAML reads without complaint are looked for.
pub(super) fn defects(text: &str, header: Span, valid: bool) -> Vec<Defect> {
    let (lines, mut run_ons) = run_on::split_lines(text, header, valid);
    let valid = valid && run_ons.is_empty();
    let content = lines.iter().filter(|line| !line.is_blank() && !line.is_comment());
    let margin = content.map(|line| line.indent().len()).min().unwrap_or(0);
    let marks = memchr::memchr2_iter(b'&', b'*', text[header].as_bytes()).map(|at| header.start + at);
    let marks = marks.filter(|&at| text[..at].ends_with([' ', '[']));
    let marked_words =
        marks.filter_map(|at| text[at..header.end].split([' ', '\t', '\r', '\n', ',', '[', ']']).next()).collect();
    let mut scan = Scan { text, marked_words, valid, margin, rest: &lines, nested: false, defects: Vec::new() };
    while let Some((&line, rest)) = scan.rest.split_first() {
        scan.rest = rest;
        if !line.is_blank() && !line.is_comment() {
            scan.line(line);
        } else if line.text.starts_with('\t') {
            scan.indentation(line);
        }
    }
    // Where a value ends is then a guess, and so is any repair of it.
    if !run_ons.is_empty() {
        scan.defects
            .iter_mut()
            .filter(|defect| defect.applicability == Applicability::Safe && !defect.key.is_empty())
            .for_each(|defect| defect.applicability = Applicability::Unsafe);
        scan.defects.append(&mut run_ons);
    }
    if !valid {
        let controls = text[header].matches(|c: char| c.is_control() && !"\t\r\n\u{85}".contains(c));
        let spans = controls.map(|control| Span::of(text, control));
        scan.defects.extend(
            spans.map(|span| Defect::new(Cause::ControlCharacter, span, [Edit::delete(span)], Applicability::Unsafe)),
        );
    }
    scan.defects
}

struct Scan<'a> {
    text: &'a str,
    marked_words: HashSet<&'a str>,
    valid: bool,
    /// The indentation of top-level keys.
    margin: usize,
    rest: &'a [Line<'a>],
    /// Whether the last top-level key opened a list or mapping.
    nested: bool,
    defects: Vec<Defect>,
}

impl<'a> Scan<'a> {
    fn line(&mut self, line: Line<'a>) {
        let mut content = line.text.trim_start();
        while let Some(item) = content.strip_prefix("- ") {
            content = item.trim_start();
        }
        let column = line.text.len() - content.len();
        let is_item = column > line.indent().len();
        let Some(entry) = KeyLine::parse(content).filter(|entry| entry.is_well_separated() || !is_item) else {
            self.indentation(line);
            if is_item && !self.valid {
                self.value("", false, content, line.indent().len());
            }
            return;
        };
        let top_level = !is_item && (column == self.margin || !self.nested);
        if top_level && column > self.margin && !self.valid {
            let extra = Span::of(self.text, line.indent());
            let repair = Edit::replace(extra, " ".repeat(self.margin));
            self.defects.push(
                Defect::new(Cause::IndentedKey, extra, [repair], Applicability::safe_if(keys::is_known(entry.key)))
                    .on(entry.key),
            );
        } else {
            self.indentation(line);
        }
        if !entry.is_well_separated() {
            let span = Span::of(self.text, entry.separator);
            self.defects.push(
                Defect::new(Cause::Separator, span, [Edit::replace(span, ": ")], Applicability::Safe).on(entry.key),
            );
        }
        let opens = self.value(entry.key, top_level, entry.rest, column);
        if top_level {
            self.nested = opens;
        }
    }

    /// Takes the value that starts at `inline`. Returns whether it is a nested structure instead.
    fn value(&mut self, key: &str, top_level: bool, inline: &'a str, column: usize) -> bool {
        let is_text = top_level && (keys::is_text(key) || keys::is_prose(key));
        let bare = keys::before_comment(inline);
        if is_block_indicator(bare) {
            self.block(key, column, is_text);
            return false;
        }
        let only_properties = !is_text && bare.starts_with(['&', '!']) && !bare.contains(' ');
        let hash_word =
            top_level && key == "description" && inline.starts_with('#') && value::hash_word(inline).is_some();
        let (mut first, mut unindented) = (inline, None);
        if bare.is_empty() && !hash_word || only_properties {
            let is_comment = |below: &Line<'_>| {
                below.is_comment() && !(key == "description" && value::hash_word(below.text.trim_start()) == Some(0))
            };
            let is_stray =
                |below: &Line<'_>| is_text && inline.is_empty() && !self.valid && !keys::is_entry(below.text);
            let below = self
                .rest
                .first()
                .filter(|below| (below.indent().len() > column || is_stray(below)) && !is_comment(below));
            let Some(below) = below.filter(|below| self.starts_scalar(below.text.trim_start(), key, is_text)) else {
                return true;
            };
            if !only_properties {
                self.indentation(*below);
            }
            unindented = (below.indent().len() <= column).then_some(*below);
            first = below.text.trim_start();
            self.rest = &self.rest[1..];
            if is_block_indicator(first.trim_end()) {
                self.block(key, column, is_text);
                return false;
            }
        }
        let (continued, rest) = self.rest.split_at(self.continuation(first, column, is_text));
        self.rest = rest;
        let start = Span::of(self.text, first);
        let end = continued.last().map_or(start.end, |last| last.span().end);
        let raw = RawValue {
            file: self.text,
            marked_words: &self.marked_words,
            key,
            top_level,
            source: self.text[start.start..end].trim_end_matches([' ', '\t']),
            unindented: unindented
                .iter()
                .chain(continued)
                .find(|line| !line.is_blank() && line.indent().len() <= column)
                .map(|line| line.span()),
            header_is_valid: self.valid,
        };
        match raw.defect() {
            Some(mut defect) => {
                if let Some(edit) =
                    defect.repair.first_mut().filter(|edit| unindented.is_some() && edit.span.start == start.start)
                {
                    let colon = self.text[..start.start].trim_end().len();
                    *edit = Edit::replace(Span::new(colon, edit.span.end), format!(" {}", edit.text));
                }
                self.defects.push(defect.on(key));
            }
            None => continued.iter().for_each(|&line| self.indentation(line)),
        }
        false
    }

    fn starts_scalar(&self, below: &str, key: &str, is_text: bool) -> bool {
        match KeyLine::parse(below) {
            _ if below.is_empty() || below.starts_with("- ") || below == "-" => false,
            Some(entry) => is_text && key == "description" && entry.key.starts_with(char::is_uppercase),
            None => is_text || below.starts_with(['[', '{']) || !below.contains(':'),
        }
    }

    /// How many of the next lines continue the value that begins with `first`.
    fn continuation(&self, first: &str, column: usize, is_text: bool) -> usize {
        let mut is_open = first.starts_with(['"', '\'', '[', '{']) && !value::looks_closed(first);
        let mut taken = 0;
        for (index, line) in self.rest.iter().enumerate().filter(|(_, line)| !line.is_blank()) {
            let content = line.text.trim_start();
            let entry = KeyLine::parse(content);
            let is_prose =
                |line: &Line<'_>| line.text.starts_with(char::is_alphanumeric) && KeyLine::parse(line.text).is_none();
            let mut below = self.rest[index + 1..]
                .iter()
                .take(3)
                .take_while(|below| !below.is_blank() && KeyLine::parse(below.text).is_none());
            let amid_prose = is_text && !self.valid && index == taken && below.any(is_prose);
            let continues = if line.is_comment() {
                amid_prose
                    || line.indent().len() > column && (is_open || is_text && value::hash_word(content).is_some())
            } else if line.indent().len() > column {
                self.valid || entry.is_none_or(|entry| is_text && !keys::is_known(entry.key)) || is_open
            } else if entry.is_some_and(|entry| entry.key.starts_with(char::is_uppercase)) {
                // "Note: ..." is no key if more prose follows it.
                amid_prose
            } else if keys::is_entry(content)
                || content.starts_with("- ")
                || content.starts_with("---")
                || content.trim_end() == "..."
            {
                false
            } else {
                is_open || index == taken && is_text && (!self.valid && !content.contains(": ") || is_sentence(content))
            };
            if !continues {
                break;
            }
            taken = index + 1;
            is_open &= self.valid || !(first.starts_with(['"', '\'']) && content.trim_end().ends_with(&first[..1]));
        }
        taken
    }

    fn block(&mut self, key: &str, column: usize, is_text: bool) {
        let belongs = |line: &Line<'_>| {
            let stray = || !line.is_comment() && !keys::is_entry(line.text) && (!self.valid || is_sentence(line.text));
            line.is_blank() || line.indent().len() > column || is_text && stray() && !line.text.starts_with(['.', '-'])
        };
        let (block, rest) = self.rest.split_at(self.rest.iter().take_while(|line| belongs(line)).count());
        self.rest = rest;
        let content = || block.iter().filter(|line| !line.is_blank());
        let depth = content().map(|line| line.indent().len()).find(|&depth| depth > column).unwrap_or(column + 2);
        let has_tab = |line: &Line<'_>| line.indent().bytes().take(depth).any(|byte| byte != b' ');
        content().filter(|line| has_tab(line)).for_each(|&line| self.indentation(line));
        let shallow = content().filter(|line| line.indent().len() < depth && !has_tab(line) && !line.is_comment());
        let shallow: Vec<_> = shallow.filter(|line| !self.valid || line.indent().len() <= column).collect();
        if let Some(first) = shallow.first() {
            let repair =
                shallow.iter().map(|line| Edit::replace(Span::of(self.text, line.indent()), " ".repeat(depth)));
            self.defects.push(
                Defect::new(Cause::UnindentedLine, first.span(), repair, Applicability::safe_if(!self.valid)).on(key),
            );
        }
    }

    /// One defect covers a run of lines that are indented with the wrong character.
    fn indentation(&mut self, line: Line<'_>) {
        let indent = line.indent();
        if indent.bytes().all(|byte| byte == b' ') || line.is_blank() && !indent.starts_with('\t') {
            return;
        }
        let span = Span::of(self.text, indent);
        let spaces: String = indent.chars().map(|c| if c == '\t' { "  " } else { " " }).collect();
        let repair = Edit::replace(span, if line.is_blank() { "" } else { &spaces });
        let previous_line = |edit: &Edit| self.text[edit.span.end..line.start].trim_end().lines().count() <= 1;
        match self.defects.last_mut() {
            Some(last) if last.cause == Cause::IndentCharacter && last.repair.last().is_some_and(previous_line) => {
                last.repair.push(repair)
            }
            _ => self.defects.push(Defect::new(Cause::IndentCharacter, span, [repair], Applicability::Safe)),
        }
    }
}

/// Words before a colon that read as the start of a sentence, not as a key: "Use when: ...".
fn is_sentence(line: &str) -> bool {
    let mut words = line.split(':').next().unwrap_or(line).split_whitespace();
    let is_title = |word: &str| word.starts_with(char::is_uppercase) && word.ends_with(char::is_alphanumeric);
    words
        .next()
        .zip(words.next())
        .is_some_and(|(first, second)| !is_title(first) || !is_title(second) || words.next().is_some())
}
