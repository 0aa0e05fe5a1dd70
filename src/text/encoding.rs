//! Names the encoding of a file that should have been UTF-8.

/// "UTF-16" or "UTF-32", by the byte-order mark or else by the NULs between the first letters.
fn wide_encoding(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0xFE..=0xFF, 0xFE..=0xFF, 0, 0, ..] | [0, 0, 0xFE..=0xFF, 0xFE..=0xFF, ..] => Some("UTF-32"),
        [0xFE..=0xFF, 0xFE..=0xFF, ..] => Some("UTF-16"),
        [1..=0x7F, 0, 0, 0, 1..=0x7F, 0, 0, 0, ..] | [0, 0, 0, 1..=0x7F, 0, 0, 0, 1..=0x7F, ..] => Some("UTF-32"),
        [1..=0x7F, 0, 1..=0x7F, 0, ..] | [0, 1..=0x7F, 0, 1..=0x7F, ..] => Some("UTF-16"),
        _ => None,
    }
}

/// The same of a file that was read as UTF-8, which put U+FFFD for each byte of the mark.
pub(crate) fn wide_encoding_of(text: &str) -> Option<&'static str> {
    let byte = |c: char| if c == char::REPLACEMENT_CHARACTER { 0xFF } else { c.min('\u{80}') as u8 };
    wide_encoding(&text.chars().take(8).map(byte).collect::<Vec<_>>())
}

/// The text of a settings file, or what is wrong with it and what to do.
pub(crate) fn decode(bytes: Vec<u8>) -> Result<String, String> {
    if let Some(encoding) = wide_encoding(&bytes) {
        return Err(format!("it is {encoding}; save it as UTF-8"));
    }
    String::from_utf8(bytes).map_err(|error| {
        let (before, rest) = error.as_bytes().split_at(error.utf8_error().valid_up_to());
        let line = memchr::memchr_iter(b'\n', before).count() + 1;
        format!("the byte 0x{:02X} on line {line} is not valid UTF-8; save the file as UTF-8", rest[0])
    })
}
