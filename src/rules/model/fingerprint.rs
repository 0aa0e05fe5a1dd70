use std::fmt;

use super::Diagnostic;
use crate::text::{BOM, line_at};

/// A 64-bit FNV-1a hash. Users store these in baselines, so neither the hash nor what goes into it may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fingerprint(u64);

impl Default for Fingerprint {
    fn default() -> Self {
        Self(Self::OFFSET_BASIS)
    }
}

impl Fingerprint {
    const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
    const PRIME: u64 = 0x0100_0000_01b3;
    pub(super) const BYTES_PER_PART: usize = 256;

    /// From the rule and the subject or, without one, the text at fault and its line. It is the same at either severity.
    pub(crate) fn of_cause(diagnostic: &Diagnostic, text: &str) -> Self {
        Self::of_cause_on_line(diagnostic, text, || line_at(text, diagnostic.span.start).text)
    }

    /// The same, for a caller that may know the diagnostic's line already.
    pub(crate) fn of_cause_on_line<'t>(diagnostic: &Diagnostic, text: &'t str, line: impl FnOnce() -> &'t str) -> Self {
        let start = Self::default().with(diagnostic.rule.id);
        match &diagnostic.subject {
            Some(subject) => start.with(subject),
            None => start.with(head(line())).with(head(&text[diagnostic.span])),
        }
    }

    /// The identity of a cause at one severity, so that an accepted warning does not hide the error that it becomes.
    pub(crate) fn at_severity(self, is_downgraded: bool) -> Self {
        if is_downgraded { self.with("0").with("harmless") } else { self.with("0") }
    }

    pub(crate) fn with(self, part: impl AsRef<[u8]>) -> Self {
        Self(
            part.as_ref()
                .iter()
                .chain(&[0])
                .fold(self.0, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(Self::PRIME)),
        )
    }
}

fn head(part: &str) -> &[u8] {
    let bytes = part.trim_start_matches(BOM).trim().as_bytes();
    &bytes[..bytes.len().min(Fingerprint::BYTES_PER_PART)]
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}
