//! What a repository states twice: declared copies of skills, and catalogues in Markdown files.
//!
//! Each is compared here with its source. The rules in `rules/in_step` put the differences into words.

mod catalogue;
mod contents;
mod copies;
mod table;

pub(crate) use catalogue::{CatalogueFile, Catalogues, StaleCatalogue};
pub(crate) use copies::{Comparer, CopyState, Obstacle, StaleCopy};

/// All that is out of step in one analysis.
#[derive(Default)]
pub(crate) struct Drift {
    pub copies: Vec<StaleCopy>,
    pub catalogues: Vec<CatalogueFile>,
}
