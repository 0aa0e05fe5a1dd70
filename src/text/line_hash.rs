//! SARIF's `primaryLocationLineHash`, by which GitHub code scanning knows an alert from one upload to the next.
//!
//! It must equal what GitHub's upload action computes, which warns about any other value. The file is taken as UTF-16,
//! without spaces and tabs, with every line break as LF and an end mark after it. A line's hash is that of the 100 units
//! from its start on, padded with zeros.

use std::fmt;

use foldhash::HashMap;

const WINDOW: usize = 100;
const BASE: u64 = 37;
const END_MARK: u16 = 0xFFFF;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LineHash {
    hash: u64,
    /// Counts the lines with this hash, from 1.
    occurrence: u32,
}

impl LineHash {
    /// Those of the first `lines` lines of `text`.
    pub(crate) fn of_lines(text: &str, lines: usize) -> Vec<Self> {
        let padded = || units(text).map(u64::from).chain(std::iter::repeat(0));
        let mut entering = padded();
        let mut hash =
            entering.by_ref().take(WINDOW).fold(0_u64, |hash, unit| hash.wrapping_mul(BASE).wrapping_add(unit));
        let weight_of_leaving = BASE.wrapping_pow(WINDOW as u32);
        let (mut hashes, mut seen) = (Vec::new(), HashMap::default());
        let mut starts_line = true;
        for (leaving, entering) in units(text).map(u64::from).zip(entering) {
            if hashes.len() == lines {
                break;
            }
            if starts_line {
                let occurrence = seen.entry(hash).or_insert(0);
                *occurrence += 1;
                hashes.push(Self { hash, occurrence: *occurrence });
            }
            starts_line = leaving == u64::from(b'\n');
            hash = hash.wrapping_mul(BASE).wrapping_add(entering).wrapping_sub(leaving.wrapping_mul(weight_of_leaving));
        }
        hashes
    }
}

fn units(text: &str) -> impl Iterator<Item = u16> {
    let mut follows_return = false;
    let kept = text.encode_utf16().filter_map(move |unit| {
        let ends_crlf = follows_return && unit == u16::from(b'\n');
        follows_return = unit == u16::from(b'\r');
        match u8::try_from(unit) {
            _ if ends_crlf => None,
            Ok(b' ' | b'\t') => None,
            Ok(b'\r') => Some(u16::from(b'\n')),
            _ => Some(unit),
        }
    });
    kept.chain([END_MARK])
}

impl fmt::Display for LineHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:x}:{}", self.hash, self.occurrence)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hashes(text: &str) -> Vec<String> {
        LineHash::of_lines(text, usize::MAX).iter().map(LineHash::to_string).collect()
    }

    /// The values are those that github/codeql-action expects of its own implementation.
    #[test]
    fn the_hashes_are_githubs() {
        assert_eq!(hashes(""), ["c129715d7a2bc9a3:1"]);
        let expected = ["271789c17abda88f:1", "54703d4cd895b18:1", "180aee12dab6264:1", "a23a3dc5e078b07b:1"];
        for line_break in ["\n", "\r\n", "\r"] {
            assert_eq!(hashes(&" a\nb\n  \t\tc\n d".replace('\n', line_break)), expected);
        }
        let repeated = hashes(&"Lorem ipsum dolor sit amet.\n".repeat(10));
        assert_eq!(repeated[5..7], ["a7f2ff13bc495cf2:6", "a7f2ff1481e87703:1"]);
        assert_eq!(repeated.len(), 11);
    }
}
