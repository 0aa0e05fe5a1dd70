//! Tokens that start with their provider's prefix.

use std::ops::RangeInclusive;

use crate::text::Span;

pub(super) struct Shape {
    pub provider: &'static str,
    pub prefixes: &'static [&'static str],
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
pub(super) const AWS: &str = "an AWS access key ID";

pub(super) const SHAPES: &[Shape] = &[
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
];

impl Shape {
    /// The rest of a real token whose prefix ends at `start`.
    pub(super) fn rest(&self, text: &str, start: usize) -> Option<Span> {
        let bytes = text[start..].bytes().take(self.length.end() + 1);
        let rest = Span::at(start, bytes.take_while(|&byte| (self.alphabet)(byte)).count());
        let is_real = self.length.contains(&rest.len()) && is_varied(&text[rest]) && !is_placeholder(&text[rest]);
        is_real.then_some(rest)
    }
}

/// Every word that could be an AWS secret key. It has no prefix, so this is asked only of a file with a key ID.
pub(super) fn aws_secret_keys(text: &str) -> Vec<Span> {
    const LENGTH: usize = 40;
    let bytes = text.as_bytes();
    let mut keys = Vec::new();
    let (mut start, mut at, mut length) = (0, 0, 0);
    while at <= bytes.len() {
        let (width, is_part) = match &bytes[at..] {
            // `/` and `+`, as a URL spells them.
            [b'%', b'2', b'F' | b'f' | b'B' | b'b', ..] => (3, true),
            [b'%', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => (3, false),
            [b'\\', b'n' | b'r' | b't', ..] => (2, false),
            [byte, ..] => (1, byte.is_ascii_alphanumeric() || b"+/".contains(byte)),
            [] => (1, false),
        };
        if is_part {
            length += 1;
        } else {
            if length == LENGTH && is_varied(&text[start..at]) && has_both_cases(&text[start..at]) {
                keys.push(Span::new(start, at));
            }
            (start, length) = (at + width, 0);
        }
        at += width;
    }
    keys
}

pub(super) fn has_both_cases(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_lowercase()) && text.contains(|c: char| c.is_ascii_uppercase())
}

pub(super) fn is_varied(text: &str) -> bool {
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
        || counts_in_pairs(text)
}

/// Whether it has a run such as `A1B2C3D4E5F6`, in which each character follows the last but one.
fn counts_in_pairs(text: &str) -> bool {
    const RUN: usize = 12;
    text.as_bytes().windows(RUN).any(|run| run.iter().zip(&run[2..]).all(|(&before, &after)| before + 1 == after))
}
