//! A short text that a regular expression matches: `^@[a-z-]+$` gives `@a`.

use regex_syntax::hir::{Class, Hir, HirKind};

/// Anchors and word boundaries are not honoured, so the caller tries the result.
pub(super) fn matching(pattern: &str) -> Option<String> {
    shortest(&regex_syntax::parse(pattern).ok()?)
}

fn shortest(hir: &Hir) -> Option<String> {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => Some(String::new()),
        HirKind::Literal(literal) => String::from_utf8(literal.0.to_vec()).ok(),
        HirKind::Class(Class::Unicode(class)) => {
            let has = |c: &char| class.iter().any(|range| (range.start()..=range.end()).contains(c));
            let readable = "xaXA10 -".chars().find(has);
            readable.or(class.iter().next().map(|range| range.start())).map(String::from)
        }
        HirKind::Class(Class::Bytes(class)) => class.iter().next().map(|range| char::from(range.start()).into()),
        HirKind::Repetition(repetition) => Some(shortest(&repetition.sub)?.repeat(repetition.min as usize)),
        HirKind::Capture(capture) => shortest(&capture.sub),
        HirKind::Concat(parts) => parts.iter().map(shortest).collect(),
        HirKind::Alternation(choices) => choices.iter().find_map(shortest),
    }
}
