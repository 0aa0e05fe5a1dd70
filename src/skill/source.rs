use std::fs::File;
use std::io::{self, Read};

use crate::discover::{Entry, Location};
use crate::parse::MAX_FILE_BYTES;

/// A file's text. It is empty if the file must not be read.
#[derive(Default)]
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
    pub(crate) fn read(location: &Location) -> io::Result<Self> {
        if !matches!(location.entry, Entry::Skill | Entry::Flat) {
            return Ok(Self::default());
        }
        let mut file = File::open(&location.file)?;
        let size = file.metadata()?.len();
        if size > MAX_FILE_BYTES {
            return Ok(Self { text: String::new(), source_error: Some(SourceError::TooLarge { bytes: size }) });
        }
        let mut bytes = vec![0; size as usize];
        file.read_exact(&mut bytes)?;
        Ok(Self::from(&bytes[..]))
    }
}

impl From<&[u8]> for Source {
    fn from(bytes: &[u8]) -> Self {
        simdutf8::compat::from_utf8(bytes).map(|text| text.to_owned().into()).unwrap_or_else(|error| {
            let offset = error.valid_up_to();
            Self {
                text: String::from_utf8_lossy(bytes).into_owned(),
                source_error: Some(SourceError::NotUtf8 { offset, byte: bytes[offset] }),
            }
        })
    }
}

impl From<String> for Source {
    fn from(text: String) -> Self {
        Self { text, source_error: None }
    }
}
