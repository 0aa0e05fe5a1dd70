//! The secret parts of every file that this process has searched.
//!
//! Some cannot be recognised away from their file: an AWS secret key has no prefix, and one row of a private key has no
//! marker. Threads add to this memory in any order, so only output may read it, once the searching is over.

use std::collections::BTreeSet;
use std::sync::{OnceLock, PoisonError, RwLock};

use foldhash::{HashMap, HashSet};

use super::SHORTEST_PIECE;
use crate::text::Span;

/// Shorter text could be an ordinary word.
const SHORTEST_PART: usize = 16;
/// What a message has in place of the text that it cuts out.
const ELLIPSIS: &[u8] = "…".as_bytes();

/// Unset until there is a secret, so that other runs take no lock.
static MEMORY: OnceLock<RwLock<Memory>> = OnceLock::new();

#[derive(Default)]
struct Memory {
    parts: HashSet<Box<[u8]>>,
    /// The first bytes of the parts, with the lengths of those that start so.
    heads: HashMap<Box<[u8]>, BTreeSet<usize>>,
    /// The last bytes of the parts.
    tails: HashSet<Box<[u8]>>,
}

pub(super) fn add(secret: &str) {
    let mut memory = MEMORY.get_or_init(RwLock::default).write().unwrap_or_else(PoisonError::into_inner);
    // A key's rows may be printed apart, or without the escapes that join them.
    for part in secret.replace("\\n", " ").replace("\\r", " ").split(|c| !is_secret_character(c)) {
        memory.add(part.as_bytes());
    }
}

/// Where `text` has a remembered part, or what an ellipsis has left of one.
pub(super) fn find(text: &str) -> Vec<Span> {
    let Some(memory) = MEMORY.get() else { return Vec::new() };
    let memory = memory.read().unwrap_or_else(PoisonError::into_inner);
    let words = text.split(|c| !is_secret_character(c)).filter(|word| word.len() >= SHORTEST_PIECE);
    words.flat_map(|word| memory.find_in_word(text.as_bytes(), Span::of(text, word))).collect()
}

fn is_secret_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || "+/=%-_".contains(c)
}

impl Memory {
    fn add(&mut self, part: &[u8]) {
        if part.len() >= SHORTEST_PART && self.parts.insert(part.into()) {
            self.heads.entry(part[..SHORTEST_PIECE].into()).or_default().insert(part.len());
            self.tails.insert(part[part.len() - SHORTEST_PIECE..].into());
        }
    }

    fn find_in_word(&self, text: &[u8], word: Span) -> Vec<Span> {
        let bytes = &text[word.start..word.end];
        let pieces = || bytes.windows(SHORTEST_PIECE).enumerate();
        let mut found = Vec::new();
        for (at, piece) in pieces() {
            let is_part = |length: &&usize| bytes[at..].get(..**length).is_some_and(|part| self.parts.contains(part));
            let longest = self.heads.get(piece).and_then(|lengths| lengths.iter().rfind(is_part));
            found.extend(longest.map(|&length| Span::at(word.start + at, length)));
        }
        if text[word.end..].starts_with(ELLIPSIS) {
            let head = pieces().find(|(_, piece)| self.heads.contains_key(*piece));
            found.extend(head.map(|(at, _)| Span::new(word.start + at, word.end)));
        }
        if text[..word.start].ends_with(ELLIPSIS) {
            let tail = pieces().rfind(|(_, piece)| self.tails.contains(*piece));
            found.extend(tail.map(|(at, _)| Span::at(word.start, at + SHORTEST_PIECE)));
        }
        found
    }
}
