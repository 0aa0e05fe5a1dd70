//! Finds what a word most likely misspells. Case and separators are free.

use std::cell::LazyCell;

/// How many letters a word has, and roughly which. It rules out most candidates in a few instructions.
#[derive(Clone, Copy)]
pub(crate) struct Outline {
    length: usize,
    letters: u64,
}

impl Outline {
    pub(crate) fn of(word: &str) -> Self {
        let add = |Self { length, letters }, c: char| Self {
            length: length + 1,
            letters: letters | 1 << (u32::from(c) % 61),
        };
        letters(word).fold(Self { length: 0, letters: 0 }, add)
    }

    /// An edit adds at most one letter, and takes at most one away.
    pub(crate) fn may_be_within(self, edits: usize, other: Self) -> bool {
        let only_in = |a: Self, b: Self| (a.letters & !b.letters).count_ones() as usize;
        self.length.abs_diff(other.length) <= edits && only_in(self, other) <= edits && only_in(other, self) <= edits
    }
}

fn letters(word: &str) -> impl Iterator<Item = char> {
    let lower = |c: char| if c.is_ascii() { c.to_ascii_lowercase() } else { c.to_lowercase().next().unwrap_or(c) };
    word.chars().filter(|c| !matches!(c, '-' | '_' | ' ')).map(lower)
}

/// How many edits of `word` make a slip, and not another word.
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
    let (outline, word) = (Outline::of(word), LazyCell::new(|| letters(word).collect::<Vec<_>>()));
    let (mut best, mut edits) = (None, edits);
    for candidate in candidates {
        if !outline.may_be_within(edits, Outline::of(candidate)) {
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
