//! The shell commands that Claude Code runs when it loads a body: `` !`git status` ``, and a block opened by ` ```! `.
//!
//! It does not parse the Markdown, so it also runs those in fenced examples and in comments.

use crate::text::Span;

/// The text of each command from `start` on, in file order.
pub(crate) fn commands(text: &str, start: usize) -> Vec<Span> {
    let mut commands = Vec::new();
    let mut end = start;
    while let Some(at) = find(text, end, "```!") {
        let Some(close) = find(text, at + 4, "```") else { break };
        commands.push(Span::of(text, text[at + 4..close].trim()));
        end = close + 3;
    }
    if find(text, start, "!`").is_some() {
        commands.extend(inline(text, start));
    }
    commands.retain(|command| command.len() > 0);
    commands.sort();
    commands
}

fn find(text: &str, from: usize, needle: &str) -> Option<usize> {
    memchr::memmem::find(&text.as_bytes()[from..], needle.as_bytes()).map(|at| from + at)
}

/// Backticks pair up within a line. A pair is a command if a `!` at the start of a word comes before it.
fn inline(text: &str, start: usize) -> Vec<Span> {
    let (mut commands, mut next) = (Vec::new(), start);
    while let Some(open) = memchr::memchr(b'`', &text.as_bytes()[next..]).map(|at| next + at) {
        next = open + 1;
        let Some(close) = memchr::memchr2(b'`', b'\n', &text.as_bytes()[next..]).map(|at| next + at) else { break };
        let before = &text[start..open];
        if close == next || text.as_bytes()[close] == b'\n' || before.ends_with('`') {
            continue;
        }
        if before.strip_suffix('!').is_some_and(|before| before.is_empty() || before.ends_with(char::is_whitespace)) {
            commands.push(Span::of(text, text[next..close].trim()));
        }
        next = close + 1;
    }
    commands
}
