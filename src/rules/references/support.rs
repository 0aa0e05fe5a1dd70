//! What the rules about references share.

use crate::rules::model::*;

/// The lower-case words near `span`: on its line and, if a sentence wraps just before it, on the line above.
pub(super) fn words_near(file: &SourceFile<'_>, span: Span) -> String {
    const WRAPPED_WITHIN: usize = 40;
    let (before, after) = file.around(span);
    let line_start = span.start - before.len();
    let is_wrapped = before.len() < WRAPPED_WITHIN && !starts_item(before) && line_start > file.body_start;
    let above = if is_wrapped { file.around(Span::at(line_start - 1, 0)).0.trim_end() } else { "" };
    let above = if above.ends_with(['.', ':'])
        || above.starts_with(['#', '`']) && !above.trim_end_matches('s').ends_with('\'')
    {
        ""
    } else {
        above
    };
    format!("{above} {before} {}", &after[..crate::text::floor_boundary(after, 60)]).to_lowercase()
}

/// Whether a line that starts so is a list item or a table row.
pub(super) fn starts_item(line: &str) -> bool {
    let line = line.trim_start();
    ["- ", "* ", "+ ", "|", ". "]
        .iter()
        .any(|mark| line.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(mark))
}

/// Whether the line makes the path at `span` an example, something to create, or another skill's.
pub(in crate::rules) fn speaks_of_another_file(file: &SourceFile<'_>, span: Span) -> bool {
    const ANYWHERE: [&str; 9] =
        ["e.g.", "such as", "for example", "if it exists", "if present", "optional", " skill", "xxx", "does not ship"];
    // "For examples, see" and "`a.md`: how to write one" still send the model to the file.
    const BEFORE: [&str; 8] = ["example", "create", "generate", "write", "save", "output", "add ", "→"];
    let has = |text: &str, word: &&str| text.match_indices(word).any(|(at, _)| starts_excuse(&text[..at], word));
    let (near, before) = (words_near(file, span), file.around(span).0.to_lowercase());
    ANYWHERE.iter().any(|word| has(&near, word))
        || BEFORE.iter().any(|word| has(&before, word)) && !last_words(&before).take(2).any(|word| READ.contains(&word))
}

/// Verbs that send the model to a file that must be there.
pub(super) const READ: [&str; 6] = ["see", "read", "open", "load", "follow", "consult"];

pub(super) fn last_words(text: &str) -> impl Iterator<Item = &str> {
    text.rsplit(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty())
}

/// Not the end of "overwrite", nor "this skill".
fn starts_excuse(before: &str, word: &str) -> bool {
    if word == " skill" {
        !before.ends_with("this")
    } else {
        !before.ends_with(|c: char| c.is_ascii_alphabetic()) || !word.is_ascii()
    }
}
