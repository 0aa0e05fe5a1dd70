//! Finds what a word most likely misspells. Case and separators are free.

fn letters(word: &str) -> impl Iterator<Item = char> {
    let lower = |c: char| if c.is_ascii() { c.to_ascii_lowercase() } else { c.to_lowercase().next().unwrap_or(c) };
    word.chars().filter(|c| !matches!(c, '-' | '_' | ' ')).map(lower)
}

/// How many edits of `word` make a typo, and not another word.
pub(crate) fn usual_edits(word: &str) -> usize {
    (word.len() / 3).clamp(1, 4)
}

pub(crate) fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    nearest_within(word, usual_edits(word), candidates)
}

pub(crate) fn nearest_within<'a>(
    word: &str,
    edits: usize,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let word: Vec<_> = letters(word).collect();
    let (mut best, mut edits) = (None, edits);
    for candidate in candidates {
        if letters(candidate).count().abs_diff(word.len()) > edits {
            continue;
        }
        let distance = distance(&word, &letters(candidate).collect::<Vec<_>>());
        if distance <= edits {
            best = Some(candidate);
            let Some(fewer) = distance.checked_sub(1) else { break };
            edits = fewer;
        }
    }
    best
}

/// Names in one folder often start and end alike, and only what lies between needs comparing.
fn distance(a: &[char], b: &[char]) -> usize {
    let start = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let end = a[start..].iter().rev().zip(b[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let middle = |word: &[char]| word[start..word.len() - end].iter().collect::<String>();
    strsim::osa_distance(&middle(a), &middle(b))
}
