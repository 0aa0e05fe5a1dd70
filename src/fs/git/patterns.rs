//! The patterns of a `.gitignore` or `.gitattributes` file.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

pub(crate) struct Patterns(GitignoreBuilder);

impl Patterns {
    pub(crate) fn new(folder: &Path, ignores_case: bool) -> Self {
        let mut builder = GitignoreBuilder::new(folder);
        _ = builder.case_insensitive(ignores_case);
        Self(builder)
    }

    /// Adds a line in the form of `.gitignore`. Like git, this skips a malformed one.
    pub(crate) fn add(&mut self, line: &str) {
        // To git, unlike the library, braces are only braces.
        let literal = line.replace("\\{", "{").replace("\\}", "}").replace('{', "\\{").replace('}', "\\}");
        // `git lfs track` writes a space so, and the library has no named classes.
        _ = self.0.add_line(None, &literal.replace("[[:space:]]", "[ \t]"));
    }

    pub(crate) fn build(&self) -> Result<Gitignore, ignore::Error> {
        self.0.build()
    }
}
