//! Finds credentials by their provider's shape, so that they can be reported and kept out of every output.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, Match, MatchKind};

use super::{Span, ceil_boundary, floor_boundary};

struct Shape {
    provider: &'static str,
    prefixes: &'static [&'static str],
    /// Of the part after the prefix.
    length: RangeInclusive<usize>,
    alphabet: fn(u8) -> bool,
}

const fn shape(
    provider: &'static str,
    prefixes: &'static [&'static str],
    length: RangeInclusive<usize>,
    alphabet: fn(u8) -> bool,
) -> Shape {
    Shape { provider, prefixes, length, alphabet }
}

const ALPHANUMERIC: fn(u8) -> bool = |byte| byte.is_ascii_alphanumeric();
const URL_SAFE: fn(u8) -> bool = |byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
const CAPITALS: fn(u8) -> bool = |byte| byte.is_ascii_uppercase() || byte.is_ascii_digit();
const AWS: &str = "an AWS access key ID";
const SHORTEST: usize = 20;
const PRIVATE_KEY: &str = "PRIVATE KEY-----";

const SHAPES: &[Shape] = &[
    shape("a GitHub token", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], 36..=255, ALPHANUMERIC),
    shape("a GitHub token", &["github_pat_"], 60..=255, URL_SAFE),
    shape("a GitLab token", &["glpat-"], 20..=128, URL_SAFE),
    shape(AWS, &["AKIA", "ASIA"], 16..=16, CAPITALS),
    shape("an Anthropic API key", &["sk-ant-"], 40..=255, URL_SAFE),
    shape("an OpenAI API key", &["sk-proj-", "sk-svcacct-", "sk-admin-"], 40..=255, URL_SAFE),
    shape("an OpenAI API key", &["sk-"], 48..=48, ALPHANUMERIC),
    shape("a Stripe live key", &["sk_live_", "rk_live_"], 24..=255, ALPHANUMERIC),
    shape("a Slack token", &["xoxb-", "xoxp-", "xoxa-", "xapp-"], 40..=255, URL_SAFE),
    shape("a Google API key", &["AIza"], 35..=35, URL_SAFE),
    shape("a Hugging Face token", &["hf_"], 34..=40, ALPHANUMERIC),
    shape("an npm token", &["npm_"], 36..=36, ALPHANUMERIC),
    shape("a PyPI token", &["pypi-AgE"], 50..=1024, URL_SAFE),
    shape("an NVIDIA API key", &["nvapi-"], 60..=80, URL_SAFE),
    shape("an Alibaba Cloud access key ID", &["LTAI"], 16..=20, ALPHANUMERIC),
    shape("a private key", &[PRIVATE_KEY], 60..=16_384, |byte| {
        byte.is_ascii_alphanumeric() || b"+/=\r\n \\".contains(&byte)
    }),
];

fn prefixes() -> impl Iterator<Item = (&'static str, &'static Shape)> {
    SHAPES.iter().flat_map(|shape| shape.prefixes.iter().map(move |&prefix| (prefix, shape)))
}

static PREFIXES: LazyLock<AhoCorasick> = LazyLock::new(|| {
    // The cheapest automaton to build: its vectorised prefilter does nearly all the searching.
    AhoCorasick::builder()
        .kind(Some(AhoCorasickKind::NoncontiguousNFA))
        .match_kind(MatchKind::LeftmostFirst)
        .build(prefixes().map(|(prefix, _)| prefix))
        .expect("a few short literals")
});

pub(crate) struct Secret {
    pub provider: &'static str,
    pub span: Span,
    /// The part after the provider's public prefix.
    hidden: Span,
    /// A second secret that goes with it.
    companion: Option<Span>,
}

impl Secret {
    fn parts(&self) -> impl Iterator<Item = Span> {
        self.companion.into_iter().chain([self.hidden])
    }
}

pub(crate) fn find(text: &str) -> Vec<Secret> {
    let bytes = text.as_bytes();
    if text.len() < SHORTEST {
        return Vec::new();
    }
    let of_match = |found: Match| {
        let (prefix, shape) = prefixes().nth(found.pattern().as_usize())?;
        let before = &bytes[..found.start()];
        let after_escape = matches!(before, [.., b'\\', _] | [.., b'%', _, _]);
        if before.last().is_some_and(u8::is_ascii_alphanumeric) && !after_escape {
            return None;
        }
        let rest = bytes[found.end()..].iter().take(shape.length.end() + 1);
        let hidden = Span::at(found.end(), rest.take_while(|&&byte| (shape.alphabet)(byte)).count());
        let real = shape.length.contains(&hidden.len())
            && match prefix {
                PRIVATE_KEY => {
                    text[hidden].split_whitespace().next().is_some_and(|row| row.len() >= 60 && is_varied(row))
                }
                _ => is_varied(&text[hidden]) && !is_placeholder(&text[hidden]),
            };
        let companion = (real && shape.provider == AWS).then(|| aws_secret(text, hidden)).flatten();
        real.then_some(Secret {
            provider: shape.provider,
            span: Span::new(found.start(), hidden.end),
            hidden,
            companion,
        })
    };
    PREFIXES.find_iter(text).filter_map(of_match).collect()
}

/// It has no prefix, but lies near its key ID.
fn aws_secret(text: &str, id: Span) -> Option<Span> {
    let near = &text[ceil_boundary(text, id.start.saturating_sub(200))..floor_boundary(text, id.end + 200)];
    words(near).find(|word| word.len() == 40 && is_varied(word)).map(|word| Span::of(text, word))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '+' && c != '/')
}

/// Masks the pieces of `text`'s credentials that a `message` holds, where it quotes a cut line or one row of a key.
pub(crate) fn mask_pieces(mut message: String, text: &str, secrets: &[Secret]) -> String {
    let is_piece = |word: &&str| {
        word.len() >= 8
            && secrets.iter().take(100).flat_map(Secret::parts).any(|part| text[part].contains(&word[word.len() - 8..]))
    };
    let pieces: Vec<_> = words(if secrets.is_empty() { "" } else { &message })
        .filter(is_piece)
        .map(|word| Span::of(&message, word))
        .collect();
    pieces.into_iter().for_each(|piece| message.replace_range(piece.start..piece.end, &"*".repeat(piece.len())));
    message
}

fn is_varied(text: &str) -> bool {
    text.bytes().fold(0_u128, |seen, byte| seen | 1 << (byte & 127)).count_ones() as usize >= (text.len() / 2).min(14)
}

fn is_placeholder(text: &str) -> bool {
    const WORDS: &[&str] = &[
        "example",
        "xxxxx",
        "your",
        "placeholder",
        "sample",
        "dummy",
        "fake",
        "redacted",
        "replace",
        "changeme",
        "abcdefg",
        "1234567",
        "000000",
    ];
    // A short word turns up in a long random key by chance, but seldom in one case.
    WORDS.iter().any(|word| text.contains(word) || text.contains(&word.to_uppercase()))
        || WORDS.iter().any(|word| word.len() > 5 && text.to_lowercase().contains(word))
}

/// Masks every credential. Offsets and line breaks stay where they were.
pub(crate) fn redact(text: &str) -> Cow<'_, str> {
    mask(text, &find(text))
}

pub(crate) fn mask<'a>(text: &'a str, secrets: &[Secret]) -> Cow<'a, str> {
    let mut masked = Cow::Borrowed(text);
    for hidden in secrets.iter().flat_map(Secret::parts) {
        let stars: String = text[hidden].chars().map(|c| if c.is_whitespace() { c } else { '*' }).collect();
        masked.to_mut().replace_range(hidden.start..hidden.end, &stars);
    }
    masked
}
