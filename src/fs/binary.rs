//! Tells a binary file from text that has a NUL in it.

use std::ffi::OsStr;
use std::path::Path;

/// How much of a file is looked at. Git looks as far.
const SNIFFED_BYTES: usize = 8000;

/// The extensions of pages, scripts and settings, which an agent reads or runs whatever bytes they hold.
const TEXT_EXTENSIONS: &str = "md markdown mdx mdc txt rst html xml svg csv json jsonl yaml yml toml ini cfg conf env \
    sh bash zsh fish ps1 psm1 bat cmd py js mjs cjs jsx ts mts cts tsx rb pl php lua r sql go rs java swift";

/// `bytes` is the start of `file`, or all of it.
pub(super) fn is_binary(file: &Path, bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(SNIFFED_BYTES)];
    if memchr::memchr(0, start).is_none() {
        return false;
    }
    let is_utf16 = matches!(start, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
    let is_text = is_utf16 || start.starts_with(b"#!") || has_text_extension(file) || has_only_stray_nuls(start);
    !is_text || is_video_stream(start)
}

fn has_text_extension(file: &Path) -> bool {
    let is_known = |found: &OsStr| TEXT_EXTENSIONS.split(' ').any(|known| found.eq_ignore_ascii_case(known));
    file.extension().is_some_and(is_known)
}

/// Whether `start` is UTF-8 with few control characters. Its last character may be cut short.
fn has_only_stray_nuls(start: &[u8]) -> bool {
    let is_utf8 = str::from_utf8(start).err().is_none_or(|error| error.error_len().is_none());
    let controls = || start.iter().filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()).count();
    is_utf8 && controls() <= 1 + start.len() / 100
}

/// An MPEG transport stream shares the extension `.ts` with TypeScript. Each of its packets starts with a `G`.
fn is_video_stream(start: &[u8]) -> bool {
    const PACKET_BYTES: usize = 188;
    start.len() == SNIFFED_BYTES && start.iter().step_by(PACKET_BYTES).all(|&byte| byte == b'G')
}
