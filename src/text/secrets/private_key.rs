//! PEM and PGP private keys, however their rows are indented, quoted or commented out.
//!
//! ```text
//! > -----BEGIN RSA PRIVATE KEY-----      the marker ends this line
//! > Proc-Type: 4,ENCRYPTED               a field, which is passed over
//! > <64 characters of base 64>           a row, after the gap "\n> "
//! ```

use super::token::{has_both_cases, is_varied};
use crate::text::Span;

pub(super) const MARKERS: [&str; 2] = ["PRIVATE KEY-----", "PRIVATE KEY BLOCK-----"];
const MAX_BYTES: usize = 16 << 10;
const FULL_ROW: usize = 60;
/// Between the marker and the first row.
const MAX_LEAD_BYTES: usize = 400;
const FIELDS: [&str; 4] = ["Proc-Type:", "DEK-Info:", "Version:", "Comment:"];

pub(super) struct Key {
    /// Where the text that identifies it ends.
    pub end: usize,
    pub rows: Vec<Span>,
}

/// The key after `marker`, if there is one.
pub(super) fn after(text: &str, marker: Span) -> Option<Key> {
    // Baselines know a key by this run, so it stays the key's extent wherever it holds the first row.
    let is_bare = |byte: &u8| is_base64(*byte) || b"\r\n \\".contains(byte);
    let bare = Span::at(marker.end, text[marker.end..].bytes().take(MAX_BYTES + 1).take_while(is_bare).count());
    let first_row = text[bare].split_whitespace().next().unwrap_or_default();
    let mut rows = rows(text, marker.end);
    if bare.len() <= MAX_BYTES && first_row.len() >= FULL_ROW && is_varied(first_row) {
        rows.retain(|row| row.start >= bare.end);
        rows.insert(0, bare);
        return Some(Key { end: bare.end, rows });
    }
    let first = *rows.first()?;
    let is_real = first.start - marker.end <= MAX_LEAD_BYTES && is_varied(&text[first]) && has_both_cases(&text[first]);
    if !is_real || !opens_a_key(text, marker) {
        return None;
    }
    Some(Key { end: rows.last()?.end, rows })
}

fn opens_a_key(text: &str, marker: Span) -> bool {
    let label = text.as_bytes()[..marker.start].rsplit(|&byte| byte == b'-').next();
    label.is_some_and(|label| label.starts_with(b"BEGIN "))
}

/// The full rows from `start` on, and the short one that ends them.
fn rows(text: &str, start: usize) -> Vec<Span> {
    let bytes = &text.as_bytes()[..text.len().min(start + MAX_BYTES)];
    let mut rows = Vec::new();
    let mut at = start;
    while at < bytes.len() && !bytes[at..].starts_with(b"-----") {
        let rest = &bytes[at..];
        let run = rest.iter().take_while(|&&byte| is_base64(byte)).count();
        if matches!(rest, [b'\\', b'n' | b'r' | b't', ..]) {
            at += 2;
        } else if rows.is_empty() && FIELDS.iter().any(|field| rest.starts_with(field.as_bytes())) {
            at += rest.iter().take(MAX_LEAD_BYTES).take_while(|byte| !b"\n\\".contains(byte)).count();
        } else if !rest[..run].iter().any(u8::is_ascii_alphanumeric) {
            // An indent, a quote, the `//` of a comment, or the `+` that joins two strings.
            at += run.max(1);
        } else if run >= FULL_ROW {
            rows.push(Span::at(at, run));
            at += run;
        } else {
            if !rows.is_empty() {
                rows.push(Span::at(at, run));
            }
            break;
        }
    }
    rows
}

fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"+/=".contains(&byte)
}
