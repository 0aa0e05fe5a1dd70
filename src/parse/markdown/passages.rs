//! Cuts a body into passages that parse alone as they do in place, so that most of it need not be parsed.

use crate::text::{Span, lines_in};

/// Starts of HTML that runs past a blank line.
const RAW_HTML: [&str; 6] = ["<!", "<?", "<pre", "<script", "<style", "<textarea"];

/// The passages that hold the sorted `offsets`. `None` if the body has something that could reach across passages.
pub(super) fn holding(text: &str, body: Span, offsets: &[usize]) -> Option<Vec<Span>> {
    let last = offsets.last().copied().unwrap_or(0);
    let last_definition = memchr::memrchr_iter(b']', text.as_bytes()).find(|&at| text[at..].starts_with("]:"));
    let has_definition_below = |offset| last_definition >= Some(offset);
    let (mut passages, mut start, mut offsets) = (Vec::new(), body.start, offsets);
    let mut end_passage = |end: usize| {
        let held = offsets.partition_point(|&offset| offset < end);
        passages.extend((held > 0).then_some(Span::new(start, end)));
        (start, offsets) = (end, &offsets[held..]);
    };
    // The open code fence, as its indentation and marks.
    let mut fence: Option<(usize, &str)> = None;
    let (mut after_blank, mut in_html) = (false, false);
    for line in lines_in(text, body) {
        let indent = line.text.bytes().take_while(|&byte| byte == b' ').count();
        let content = &line.text[indent..];
        let is_blank = content.bytes().all(|byte| matches!(byte, b' ' | b'\t'));
        if let Some((opened_at, marks)) = fence {
            // An indented fence may be in a list item, which ends at a line with less indentation.
            if !is_blank && indent < opened_at {
                return None;
            } else if content.starts_with(marks)
                && content.trim_start_matches(&marks[..1]).trim_matches([' ', '\t']).is_empty()
            {
                (indent == opened_at).then_some(())?;
                fence = None;
            }
            continue;
        }
        if after_blank && indent == 0 && content.starts_with(|c: char| !c.is_whitespace()) {
            end_passage(line.start);
            if line.start > last && !has_definition_below(line.start) {
                break;
            }
        }
        (after_blank, in_html) = (is_blank, in_html && !is_blank);
        match content.as_bytes() {
            [mark @ (b'`' | b'~'), ..] if content.starts_with(if *mark == b'`' { "```" } else { "~~~" }) => {
                let (marks, info) = content.split_at(content.bytes().take_while(|byte| byte == mark).count());
                (!in_html && !info.contains('`')).then_some(())?;
                fence = Some((indent, marks));
            }
            [b'<', ..] => {
                let starts =
                    |start: &&str| content.get(..start.len()).is_some_and(|typed| typed.eq_ignore_ascii_case(start));
                (!RAW_HTML.iter().any(starts) || content.starts_with("<!--") && content.contains("-->"))
                    .then_some(())?;
                in_html = true;
            }
            _ if has_definition_below(line.start) && content.contains("]:") => return None,
            _ => {}
        }
    }
    end_passage(body.end);
    let has_lone_return =
        memchr::memchr_iter(b'\r', text.as_bytes()).any(|at| text.as_bytes().get(at + 1) != Some(&b'\n'));
    (!has_lone_return).then_some(passages)
}
