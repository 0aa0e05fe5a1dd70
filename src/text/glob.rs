use std::path::{Path, PathBuf};

use globset::{Glob, GlobBuilder, GlobSet};

use super::words::quoted;

const MAX_GLOB_BYTES: usize = 1024;

/// `*` stays within one segment, and `**` crosses them.
pub(crate) fn compile(pattern: &str) -> Result<Glob, String> {
    if pattern.len() > MAX_GLOB_BYTES {
        return Err(format!("it is over {MAX_GLOB_BYTES} bytes long"));
    }
    let glob = GlobBuilder::new(pattern)
        .literal_separator(true)
        .backslash_escape(true)
        .build()
        .map_err(|error| error.kind().to_string())?;
    // Only deeply nested braces can parse and then fail to become a matcher.
    if pattern.matches('{').count() > 16 {
        GlobSet::new([&glob]).map_err(|_| "it is too complex")?;
    }
    Ok(glob)
}

/// Globs that choose files and whole folders below a base, as lines of a `.gitignore` do.
#[derive(Default)]
pub(crate) struct PathFilter {
    base: PathBuf,
    globs: GlobSet,
}

impl PathFilter {
    pub(crate) fn glob(pattern: &str) -> Result<Glob, String> {
        if pattern.is_empty() {
            return Err("an empty glob would match everything; name a file or a folder".to_owned());
        }
        let trimmed = pattern.trim_end_matches('/');
        let anchored = trimmed.strip_prefix("./").unwrap_or(trimmed).trim_start_matches('/');
        compile(&if trimmed.contains('/') { anchored.to_owned() } else { format!("**/{trimmed}") })
            .map_err(|why| format!("invalid glob {}: {why}", quoted(pattern)))
    }

    pub(crate) fn new(base: &Path, globs: impl IntoIterator<Item = Glob>) -> Result<Self, String> {
        let globs = GlobSet::new(globs).map_err(|_| "the globs are too complex to match")?;
        Ok(Self { base: base.to_owned(), globs })
    }

    pub(crate) fn matches(&self, path: &Path) -> bool {
        !self.globs.is_empty()
            && !self.base.starts_with(path)
            && self.globs.is_match(path.strip_prefix(&self.base).unwrap_or(path))
    }

    /// Whether `path`, or a folder above it, matches.
    pub(crate) fn covers(&self, path: &Path) -> bool {
        path.ancestors().any(|part| self.matches(part))
    }
}
