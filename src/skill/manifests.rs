use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use super::Source;
use crate::discover::Tree;

/// The manifests that some target has read. Only those are checked: a `plugin.json` may be another tool's.
#[derive(Default)]
pub(crate) struct Manifests(Mutex<BTreeMap<Arc<Path>, Arc<Source>>>);

impl Manifests {
    /// Reads a regular file, whose path is free of links, the first time that it is asked for.
    pub(crate) fn open(&self, tree: &Tree, file: &Path) -> io::Result<Arc<Source>> {
        let mut opened = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(source) = opened.get(file) {
            return Ok(source.clone());
        }
        let source = Arc::new(Source::read(tree, file)?);
        opened.insert(file.into(), source.clone());
        Ok(source)
    }

    pub(crate) fn opened(&self) -> BTreeMap<Arc<Path>, Arc<Source>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}
