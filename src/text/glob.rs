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
    /// The first that starts with `!`.
    negation: Option<String>,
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
        let globs: Vec<_> = globs.into_iter().collect();
        let mut typed = globs.iter().map(|glob| glob.glob().trim_start_matches("**/"));
        let negation = typed.find(|pattern| pattern.starts_with('!')).map(str::to_owned);
        let globs = GlobSet::new(globs).map_err(|_| "the globs are too complex to match")?;
        Ok(Self { base: base.to_owned(), globs, negation })
    }

    /// What to tell a user who expects all that a `.gitignore` can do.
    pub(crate) fn notice(&self) -> Option<String> {
        let pattern = quoted(self.negation.as_ref()?);
        Some(format!(
            "the glob {pattern} matches a name that starts with `!`, and brings nothing back; narrow the other globs"
        ))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.globs.is_empty()
    }

    pub(crate) fn matches(&self, path: &Path) -> bool {
        !self.globs.is_empty()
            && !self.base.starts_with(path)
            && self.globs.is_match(path.strip_prefix(&self.base).unwrap_or(path))
    }

    /// The index of each glob that matches `path` or a folder above it, perhaps more than once.
    pub(crate) fn covering(&self, path: &Path) -> impl Iterator<Item = usize> {
        let below_base = path.ancestors().take_while(|part| !self.globs.is_empty() && !self.base.starts_with(part));
        below_base.flat_map(|part| self.globs.matches(part.strip_prefix(&self.base).unwrap_or(part)))
    }

    /// Whether `path`, or a folder above it, matches.
    pub(crate) fn covers(&self, path: &Path) -> bool {
        path.ancestors().any(|part| self.matches(part))
    }
}
