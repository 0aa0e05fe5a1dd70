use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{Contents, FileSystem, Kind, git};

/// The files on disk, with no regard to what git records.
pub(crate) struct Disk;

impl From<fs::FileType> for Kind {
    fn from(kind: fs::FileType) -> Self {
        if kind.is_file() {
            Self::File
        } else if kind.is_dir() {
            Self::Folder
        } else if kind.is_symlink() {
            Self::Link
        } else {
            Self::Special
        }
    }
}

impl FileSystem for Disk {
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            entries.push((entry.file_name(), entry.file_type()?.into()));
        }
        Ok(entries)
    }

    fn kind(&self, path: &Path) -> io::Result<Kind> {
        Ok(fs::symlink_metadata(path)?.file_type().into())
    }

    fn read_link(&self, link: &Path) -> io::Result<PathBuf> {
        fs::read_link(link)
    }

    fn read(&self, file: &Path, limit: u64) -> io::Result<Contents> {
        let file = File::open(file)?;
        let size = file.metadata()?.len();
        if size > limit {
            return Ok(Contents::TooLarge(size));
        }
        let mut bytes = Vec::with_capacity(size as usize);
        file.take(size).read_to_end(&mut bytes)?;
        Ok(Contents::Bytes(bytes))
    }

    fn read_unless_binary(&self, path: &Path, limit: u64) -> io::Result<Option<Contents>> {
        // Nearly all text is shorter, and so takes one read.
        const FIRST_READ: u64 = 64 << 10;
        let mut file = File::open(path)?;
        let size = file.metadata()?.len();
        let mut bytes = vec![0; size.min(FIRST_READ) as usize];
        file.read_exact(&mut bytes)?;
        if super::is_binary(path, &bytes) {
            return Ok(None);
        }
        if size > limit {
            return Ok(Some(Contents::TooLarge(size)));
        }
        let rest = size - bytes.len() as u64;
        if rest > 0 {
            bytes.reserve_exact(rest as usize);
            file.take(rest).read_to_end(&mut bytes)?;
        }
        Ok(Some(Contents::Bytes(bytes)))
    }

    #[cfg(unix)]
    fn is_executable(&self, file: &Path) -> Option<bool> {
        use std::os::unix::fs::PermissionsExt;
        Some(fs::metadata(file).ok()?.permissions().mode() & 0o100 != 0)
    }

    #[cfg(not(unix))]
    fn is_executable(&self, _: &Path) -> Option<bool> {
        None
    }

    fn replace(&self, file: &Path, old: &str, new: &str) -> io::Result<()> {
        crate::disk::replace(file, old, new)
    }

    fn index(&self, root: &Path) -> Result<Option<git::Index>, git::Error> {
        git::Index::read(root).map(Some)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        dunce::canonicalize(path)
    }
}
