//! Refuses the two shapes on which the Markdown parser takes far more than linear time or memory.

use super::anchors::is_container_marker;
use crate::text::{Line, Span};

/// Each line of a paragraph costs the parser one step for each quote and list that it is in.
const MAX_NESTING_COLUMNS: usize = 500;
/// How many lines may follow one that is nested deeper.
const MAX_LINES_BELOW: usize = 100;
/// Each level also costs memory, however few lines follow.
const MAX_COLUMNS_OF_ANY_LINE: usize = 50_000;
/// The parser pads short rows to the header's width, so tables may have this many cells more than the body has bytes.
const SPARE_CELLS: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Nesting,
    TableCells,
}

/// The limit that the body from `start` on is past, and the line at which it passes it.
pub(crate) fn exceeded(text: &str, start: usize) -> Option<(Limit, Span)> {
    could_exceed(&text.as_bytes()[start..]).then(|| measure(text, start))?
}

/// Either limit takes a long run of certain bytes, which nearly every body can be seen to lack from a few samples.
fn could_exceed(body: &[u8]) -> bool {
    // A run of `length` bytes covers one whole chunk of half that.
    let has_run = |length: usize, is_part: fn(&u8) -> bool| {
        body.chunks_exact(length.div_ceil(2)).any(|chunk| chunk.iter().all(is_part))
    };
    let lines = 1 + memchr::memchr_iter(b'\n', body).count() + memchr::memchr_iter(b'\r', body).count();
    let widest_safe_table = (body.len() + SPARE_CELLS) / lines;
    // A tab is four columns, and a table's column takes a `-` and a `|`.
    has_run(MAX_NESTING_COLUMNS / 4, |&byte| is_container_marker(byte.into()))
        || has_run(2 * widest_safe_table + 1, is_delimiter_byte)
}

fn measure(text: &str, start: usize) -> Option<(Limit, Span)> {
    let mut cells_left = text.len() - start + SPARE_CELLS;
    let mut table_width = 0;
    let mut deep_line = None;
    for (number, line) in markdown_lines(text, start).enumerate() {
        let columns = nesting_columns(line.text);
        match deep_line {
            _ if columns > MAX_COLUMNS_OF_ANY_LINE => return Some((Limit::Nesting, line.span())),
            Some((deep, span)) if number > deep + MAX_LINES_BELOW => return Some((Limit::Nesting, span)),
            None if columns > MAX_NESTING_COLUMNS => deep_line = Some((number, line.span())),
            _ => {}
        }
        if line.text.bytes().all(|byte| matches!(byte, b' ' | b'\t')) {
            table_width = 0;
            continue;
        }
        table_width = table_width.max(delimiter_cells(line.text));
        match cells_left.checked_sub(table_width) {
            Some(left) => cells_left = left,
            None => return Some((Limit::TableCells, line.span())),
        }
    }
    None
}

/// In Markdown, a lone CR ends a line too.
fn markdown_lines(text: &str, start: usize) -> impl Iterator<Item = Line<'_>> {
    let ends = memchr::memchr2_iter(b'\n', b'\r', &text.as_bytes()[start..]).map(move |at| start + at);
    let mut next = start;
    ends.chain([text.len()]).filter_map(move |end| {
        let start = std::mem::replace(&mut next, end + 1);
        let is_rest_of_crlf = start == end && text[..start].ends_with('\r') && text[end..].starts_with('\n');
        (!is_rest_of_crlf).then(|| Line { text: &text[start..end], start, next: end })
    })
}

/// The column of the last quote or list marker that opens the line.
fn nesting_columns(line: &str) -> usize {
    let bytes = line.as_bytes();
    let (mut column, mut deepest) = (0, 0);
    for (at, &byte) in bytes.iter().enumerate() {
        column += if byte == b'\t' { 4 } else { 1 };
        match byte {
            b' ' | b'\t' | b'0'..=b'9' => {}
            b'>' => deepest = column,
            b'-' | b'+' | b'*' | b'.' | b')' if matches!(bytes.get(at + 1), Some(b' ' | b'\t')) => deepest = column,
            _ => break,
        }
    }
    deepest
}

/// The columns that a line such as `|---|:-:|` gives a table, or 0 for any other line.
fn delimiter_cells(line: &str) -> usize {
    if !line.as_bytes().iter().all(is_delimiter_byte) {
        return 0;
    }
    line.split('|').filter(|cell| cell.contains('-')).count()
}

fn is_delimiter_byte(byte: &u8) -> bool {
    matches!(byte, b'|' | b'-' | b':' | b'>' | b' ' | b'\t')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sampling_misses_no_body_that_is_just_past_a_limit() {
        let nested = (120..130).map(|tabs| format!("{}>\n{}", "\t".repeat(tabs), "x\n".repeat(101)));
        let tables = (1..16).map(|width| format!("-{}\n{}", "|-".repeat(width), "x\n".repeat(2000)));
        let mut verdicts = Vec::new();
        for body in nested.chain(tables) {
            for text in (0..64).map(|shift| format!("{}\n{body}", "a".repeat(shift))) {
                assert_eq!(exceeded(&text, 0), measure(&text, 0));
                verdicts.push(exceeded(&text, 0).map(|(limit, _)| limit));
            }
        }
        assert!([None, Some(Limit::Nesting), Some(Limit::TableCells)].iter().all(|it| verdicts.contains(it)));
    }
}
