//! The editor's open buffers.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::positions::{Encoding, Positions};
use super::uri;
use crate::fs::{Disk, Overlay};
use crate::workspace::Session;

pub(super) struct Documents {
    overlay: Arc<Overlay>,
    /// By real path.
    open: HashMap<PathBuf, Buffer>,
    /// The real path of each open URI. It stays, even if a link on the way changes.
    paths: HashMap<String, PathBuf>,
    pub encoding: Encoding,
}

pub(super) struct Buffer {
    pub uri: String,
    pub version: Value,
    pub text: String,
}

/// A request about an open file.
pub(super) struct Query<'a> {
    pub uri: &'a str,
    pub file: &'a Path,
    pub text: &'a str,
    pub positions: Positions<'a>,
    pub params: &'a Value,
    pub session: &'a mut Session,
    pub overlay: &'a Overlay,
}

impl Documents {
    pub(super) fn new() -> Self {
        let overlay = Arc::new(Overlay::new(Arc::new(Disk)));
        Self { overlay, open: HashMap::new(), paths: HashMap::new(), encoding: Encoding::default() }
    }

    pub(super) fn files(&self) -> Arc<Overlay> {
        self.overlay.clone()
    }

    pub(super) fn path_of(&self, uri: &str) -> Option<PathBuf> {
        self.paths.get(uri).cloned().or_else(|| Some(self.overlay.real_path(&uri::to_path(uri)?)))
    }

    /// As the editor spells it, if the file is open.
    pub(super) fn uri_of(&self, file: &Path) -> String {
        self.open.get(file).map_or_else(|| uri::from_path(file), |buffer| buffer.uri.clone())
    }

    pub(super) fn buffer(&self, file: &Path) -> Option<&Buffer> {
        self.open.get(file)
    }

    pub(super) fn open(&mut self, document: &Value) -> Option<PathBuf> {
        let (uri, text) = (document["uri"].as_str()?, document["text"].as_str()?);
        let file = self.path_of(uri)?;
        self.overlay.set(&file, Some(text.into()));
        self.paths.insert(uri.to_owned(), file.clone());
        let buffer = Buffer { uri: uri.to_owned(), version: document["version"].clone(), text: text.to_owned() };
        self.open.insert(file.clone(), buffer);
        Some(file)
    }

    pub(super) fn change(&mut self, params: &Value) -> Option<PathBuf> {
        let file = self.paths.get(params["textDocument"]["uri"].as_str()?)?;
        let buffer = self.open.get_mut(file)?;
        for change in params["contentChanges"].as_array()? {
            let Some(new) = change["text"].as_str() else { continue };
            if change["range"].is_null() {
                buffer.text = new.to_owned();
            } else if let Some(span) = Positions::new(&buffer.text, self.encoding).span(&change["range"]) {
                buffer.text.replace_range(span.start..span.end, new);
            }
        }
        buffer.version = params["textDocument"]["version"].clone();
        self.overlay.set(file, Some(buffer.text.clone().into()));
        Some(file.clone())
    }

    pub(super) fn close(&mut self, uri: &str) -> Option<PathBuf> {
        let file = self.paths.remove(uri)?;
        self.open.remove(&file);
        self.overlay.set(&file, None);
        Some(file)
    }

    pub(super) fn query<'a>(
        &'a self,
        uri: &'a str,
        file: &'a Path,
        session: &'a mut Session,
        params: &'a Value,
    ) -> Option<Query<'a>> {
        let text = &self.open.get(file)?.text;
        let positions = Positions::new(text, self.encoding);
        Some(Query { uri, file, text, positions, params, session, overlay: &self.overlay })
    }
}
