//! What the rules about references share.

use std::path::Path;

use crate::discover::{Lookup, SKILL_FILE};
use crate::rules::model::*;
use crate::skill::Reference;
use crate::text::paths::relative;
use crate::text::words::code;

/// In a larger bundle, no file of the same name is looked for.
const MAX_SEARCHED: usize = 10_000;

/// For a path whose `segment` is not in `folder`.
pub(super) fn missing(file: &SourceFile<'_>, reference: &Reference, folder: &Path, segment: usize) -> Diagnostic {
    let segments: Vec<_> = reference.path.split('/').collect();
    let file_name = segments.last().copied().unwrap_or_default();
    let start = if reference.anchored { file.location.folder() } else { file.folder() };
    let exists = |path: &String| file.tree.lookup(&file.location.root, start, path) == Lookup::Found;
    let moved = || {
        let mut files = file.bundle().files.iter().take(MAX_SEARCHED);
        let found = files.find(|other| other.file_name() == file_name && other.path != *file.path)?;
        Some(relative(&file.location.folder().join(&found.name), start))
    };
    // A file that was moved keeps links with the wrong number of steps up, or through folders that are gone.
    let rerooted = || {
        let tails = reference.path.match_indices('/').map(|(at, _)| &reference.path[at + 1..]);
        let tails = tails.filter(|tail| !tail.starts_with("../") && tail.contains('/')).take(4);
        tails.flat_map(|tail| [format!("../{tail}"), format!("../../{tail}"), format!("../../../{tail}")]).find(exists)
    };
    let own_skill = || {
        let is_meant = file.kind == FileKind::Reference && file_name == SKILL_FILE;
        let is_only_steps = segments.iter().all(|segment| ["..", ".", SKILL_FILE].contains(segment));
        (is_meant && is_only_steps).then(|| relative(&file.location.folder().join(SKILL_FILE), start))
    };
    let respelt = || {
        let near = file.tree.nearest(folder, segments[segment])?;
        Some([&segments[..segment], &[&near], &segments[segment + 1..]].concat().join("/")).filter(exists)
    };
    // A path from the skill's folder, written in a file further down.
    let respelt_from_skill = || {
        let (root, home) = (&file.location.root, file.location.folder());
        let Lookup::Missing { folder, segment } = file.tree.lookup(root, home, &reference.path) else { return None };
        let near = file.tree.nearest(&folder, segments[segment])?;
        let path = [&segments[..segment], &[&near], &segments[segment + 1..]].concat().join("/");
        (file.tree.lookup(root, home, &path) == Lookup::Found).then_some(path)
    };
    let elsewhere =
        if reference.path.starts_with("../") { rerooted().or_else(moved) } else { moved().or_else(rerooted) };
    let help = match elsewhere.or_else(own_skill).or_else(respelt).or_else(respelt_from_skill) {
        Some(path) => format!("Did you mean {}?", code(&path)),
        None => "Add the file, or correct or remove the reference.".to_owned(),
    };
    Diagnostic::new(format!("{} does not exist.", code(&reference.path)), help).about(&reference.path)
}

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
