//! A file's text.

use std::io;
use std::path::Path;

use super::location::{Entry, Location};
use crate::fs::{Contents, FileSystem};
use crate::parse::MAX_FILE_BYTES;

/// A file that is too large to check is still searched for credentials and hidden text, up to this size.
pub(crate) const MAX_SEARCHED_BYTES: u64 = 64 << 20;

/// A file's text. It is empty if the file must not be read.
#[derive(Clone, Default)]
pub(crate) struct Source {
    pub text: String,
    pub source_error: Option<SourceError>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SourceError {
    TooLarge {
        bytes: u64,
    },
    /// The text has U+FFFD here, and for each later bad byte.
    NotUtf8 {
        offset: usize,
        byte: u8,
    },
}

impl Source {
    /// The skill at `location`.
    pub(crate) fn of_skill(files: &dyn FileSystem, location: &Location) -> io::Result<Self> {
        match location.entry {
            Entry::Skill | Entry::Flat | Entry::Other => Self::read(files, &location.file),
            Entry::Dangling | Entry::LeavesRoot | Entry::Special => Ok(Self::default()),
        }
    }

    /// `file` must be a regular file, and its path free of links.
    pub(crate) fn read(files: &dyn FileSystem, file: &Path) -> io::Result<Self> {
        Ok(Self::decode(files.read(file, MAX_SEARCHED_BYTES)?, |bytes| bytes.into()))
    }

    /// As `read`, for a file that ships with a skill. `None` if it is binary.
    pub(crate) fn read_bundled(files: &dyn FileSystem, file: &Path) -> io::Result<Option<Self>> {
        let contents = files.read_unless_binary(file, MAX_SEARCHED_BYTES)?;
        Ok(contents
            .map(|contents| Self::decode(contents, |bytes| Self::from_utf16(bytes).unwrap_or_else(|| bytes.into()))))
    }

    fn decode(contents: Contents, decode: fn(&[u8]) -> Self) -> Self {
        let (bytes, source) = match contents {
            Contents::TooLarge(bytes) => (bytes, Self::default()),
            Contents::Bytes(contents) => (contents.len() as u64, decode(&contents)),
        };
        if bytes > MAX_FILE_BYTES {
            Self { source_error: Some(SourceError::TooLarge { bytes }), ..source }
        } else {
            source
        }
    }

    /// Windows PowerShell writes its scripts and its output so.
    fn from_utf16(bytes: &[u8]) -> Option<Self> {
        let unit = match bytes {
            [0xFF, 0xFE, ..] => u16::from_le_bytes,
            [0xFE, 0xFF, ..] => u16::from_be_bytes,
            _ => return None,
        };
        let units: Vec<_> = bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]])).collect();
        let source_error = Some(SourceError::NotUtf8 { offset: 0, byte: bytes[0] });
        Some(Self { text: String::from_utf16_lossy(&units), source_error })
    }

    pub(crate) fn is_too_large(&self) -> bool {
        matches!(self.source_error, Some(SourceError::TooLarge { .. }))
    }
}

impl From<&[u8]> for Source {
    fn from(bytes: &[u8]) -> Self {
        match simdutf8::compat::from_utf8(bytes) {
            Ok(text) => text.to_owned().into(),
            Err(error) => {
                let offset = error.valid_up_to();
                let source_error = Some(SourceError::NotUtf8 { offset, byte: bytes[offset] });
                Self { text: String::from_utf8_lossy(bytes).into_owned(), source_error }
            }
        }
    }
}

impl From<String> for Source {
    fn from(text: String) -> Self {
        Self { text, source_error: None }
    }
}
