use std::fmt;

use crate::rules::Rule;
use crate::text::{BOM, Span, line_at};

/// A 64-bit FNV-1a hash. Users store these in baselines, so neither the hash nor what goes into it may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fingerprint(u64);

impl Fingerprint {
    const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
    const PRIME: u64 = 0x0100_0000_01b3;
    const BYTES_PER_PART: usize = 256;

    /// From the rule and the `subject` or, without one, the text at fault and its line.
    pub(super) fn of(rule: &Rule, text: &str, span: Span, subject: Option<&str>) -> Self {
        let start = Self(Self::OFFSET_BASIS).with(rule.id);
        let head =
            |part: &str| part.trim_start_matches(BOM).trim().bytes().take(Self::BYTES_PER_PART).collect::<Vec<_>>();
        match subject {
            Some(subject) => start.with(subject),
            None => start.with(head(line_at(text, span.start).text)).with(head(&text[span])),
        }
    }

    pub(super) fn with(self, part: impl AsRef<[u8]>) -> Self {
        Self(
            part.as_ref()
                .iter()
                .chain(&[0])
                .fold(self.0, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(Self::PRIME)),
        )
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}
