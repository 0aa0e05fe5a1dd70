//! Finds credentials by their provider's shape, so that they can be reported and kept out of every output.
//!
//! [`find`] searches a file, and remembers its secrets. `output::escape` passes all that is printed through
//! [`redact_for_output`], which masks those as well as what it recognises by itself.

mod private_key;
mod remembered;
mod token;

use std::borrow::Cow;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use memchr::memmem::Finder;

use super::Span;
use token::{AWS, SHAPES, Shape};

const SHORTEST: usize = 20;
/// A word this long that ends as part of a credential does is taken for a piece of it.
const SHORTEST_PIECE: usize = 8;
const MAX_PARTS_COMPARED: usize = 1000;

/// Each text that starts a credential, with its shape unless it starts a private key.
fn prefixes() -> impl Iterator<Item = (&'static str, Option<&'static Shape>)> {
    let tokens = SHAPES.iter().flat_map(|shape| shape.prefixes.iter().map(move |&prefix| (prefix, Some(shape))));
    tokens.chain(private_key::MARKERS.map(|marker| (marker, None)))
}

/// The vectorised search compares as many bytes as its shortest pattern has, up to four. With three, it stops at far
/// too many places in prose, so the few prefixes that are shorter are searched for one by one.
static PREFIXES: LazyLock<(Vec<Finder<'_>>, AhoCorasick)> = LazyLock::new(|| {
    let (short, mut long): (Vec<_>, Vec<_>) = prefixes().map(|(prefix, _)| prefix).partition(|it| it.len() < 4);
    long.retain(|prefix| !short.iter().any(|start| prefix.starts_with(start)));
    // The cheapest automaton to build: its vectorised prefilter does nearly all the searching.
    let mut builder = AhoCorasick::builder();
    builder.kind(Some(AhoCorasickKind::NoncontiguousNFA)).match_kind(MatchKind::LeftmostFirst);
    (short.into_iter().map(Finder::new).collect(), builder.build(long).expect("a few short literals"))
});

pub(crate) struct Secret {
    pub provider: &'static str,
    /// Baselines hold a hash of this text.
    pub span: Span,
    /// What must not be shown: all but the provider's public prefix, and any second secret that goes with it.
    hidden: Vec<Span>,
}

/// The credentials in a whole file. From now on, no output of this process shows them.
pub(crate) fn find(file: &str) -> Vec<Secret> {
    let secrets = search(file);
    secrets.iter().flat_map(|secret| &secret.hidden).for_each(|&part| remembered::add(&file[part]));
    secrets
}

fn search(text: &str) -> Vec<Secret> {
    if text.len() < SHORTEST {
        return Vec::new();
    }
    let (short, long) = &*PREFIXES;
    let starts = short.iter().flat_map(|prefix| prefix.find_iter(text.as_bytes()));
    let starts = starts.chain(long.find_iter(text).map(|found| found.start()));
    let mut secrets: Vec<_> = starts.filter_map(|start| starting_at(text, start)).collect();
    secrets.sort_by_key(|secret| secret.span.start);
    if let Some(key_id) = secrets.iter_mut().find(|secret| secret.provider == AWS) {
        key_id.hidden.extend(token::aws_secret_keys(text));
    }
    secrets
}

fn starting_at(text: &str, start: usize) -> Option<Secret> {
    let before = &text.as_bytes()[..start];
    let follows_an_escape = matches!(before, [.., b'\\', _] | [.., b'%', _, _]);
    if before.last().is_some_and(u8::is_ascii_alphanumeric) && !follows_an_escape {
        return None;
    }
    let (prefix, shape) = prefixes().find(|(prefix, _)| text[start..].starts_with(prefix))?;
    let prefix = Span::at(start, prefix.len());
    match shape {
        Some(shape) => {
            let rest = shape.rest(text, prefix.end)?;
            Some(Secret { provider: shape.provider, span: prefix.union(rest), hidden: vec![rest] })
        }
        None => {
            let key = private_key::after(text, prefix)?;
            Some(Secret { provider: "a private key", span: Span::new(prefix.start, key.end), hidden: key.rows })
        }
    }
}

/// Masks every credential that `text` alone gives away. Offsets and line breaks stay where they were.
pub(crate) fn redact(text: &str) -> Cow<'_, str> {
    mask(text, &search(text))
}

/// As [`redact`], and masks the secrets of every file that has been searched too. While other threads are searching,
/// the result depends on their timing, so this is only for text that is about to be printed.
pub(crate) fn redact_for_output(text: &str) -> Cow<'_, str> {
    hide(text, &search(text), remembered::find(text))
}

/// As [`redact`], for text that was taken from `file`.
pub(crate) fn redact_part(part: &str, file: &str) -> String {
    mask_pieces(redact(part).into_owned(), file, &find(file))
}

/// As [`redact`], where the credentials have been found already.
pub(crate) fn mask<'a>(text: &'a str, secrets: &[Secret]) -> Cow<'a, str> {
    hide(text, secrets, Vec::new())
}

fn hide<'a>(text: &'a str, secrets: &[Secret], mut hidden: Vec<Span>) -> Cow<'a, str> {
    hidden.extend(secrets.iter().flat_map(|secret| &secret.hidden));
    hidden.extend(split_by_invisible_characters(text));
    if hidden.is_empty() {
        return text.into();
    }
    let mut bytes = text.as_bytes().to_vec();
    for span in hidden {
        bytes[span.start..span.end].iter_mut().filter(|byte| byte.is_ascii_graphic()).for_each(|byte| *byte = b'*');
    }
    String::from_utf8(bytes).expect("only ASCII was replaced").into()
}

/// Masks the pieces of `text`'s credentials that a `message` holds, where it quotes a cut line or one row of a key.
pub(crate) fn mask_pieces(mut message: String, text: &str, secrets: &[Secret]) -> String {
    if secrets.is_empty() {
        return message;
    }
    let parts = secrets.iter().flat_map(|secret| &secret.hidden).take(MAX_PARTS_COMPARED);
    let is_piece = |word: &&str| {
        word.len() >= SHORTEST_PIECE
            && parts.clone().any(|&part| text[part].contains(&word[word.len() - SHORTEST_PIECE..]))
    };
    let words = message.split(|c: char| !c.is_ascii_alphanumeric() && !"+/%".contains(c));
    let pieces: Vec<_> = words.filter(is_piece).map(|word| Span::of(&message, word)).collect();
    for piece in pieces {
        message.replace_range(piece.start..piece.end, &"*".repeat(piece.len()));
    }
    message
}

/// The NULs of UTF-16 that is read as UTF-8 count too.
fn is_invisible(c: char) -> bool {
    matches!(c, '\0' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
        || matches!(c, '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0000}'..='\u{e01ef}')
}

/// What to hide of the credentials that show only once the invisible characters are taken out. Other rules report those.
fn split_by_invisible_characters(text: &str) -> Vec<Span> {
    let bytes = text.as_bytes();
    let mut candidates = memchr::memchr3_iter(0xE2, 0xEF, 0xF3, bytes).chain(memchr::memchr(0, bytes));
    if text.len() < SHORTEST || !candidates.any(|at| text[at..].starts_with(is_invisible)) {
        return Vec::new();
    }
    let mut joined = String::with_capacity(text.len());
    // Where each visible stretch starts, in `joined` and in `text`.
    let mut stretches = Vec::new();
    for stretch in text.split(is_invisible).filter(|stretch| !stretch.is_empty()) {
        stretches.push((joined.len(), Span::of(text, stretch).start));
        joined.push_str(stretch);
    }
    let original = |offset: usize| {
        let (in_joined, in_text) = stretches[stretches.partition_point(|&(start, _)| start <= offset) - 1];
        in_text + (offset - in_joined)
    };
    let hidden = search(&joined).into_iter().flat_map(|secret| secret.hidden);
    hidden.map(|span| Span::new(original(span.start), original(span.end))).collect()
}
