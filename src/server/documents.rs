//! The editor's open buffers.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use serde_json::Value;

use super::positions::{Encoding, Positions};
use super::uri;
use crate::fs::{Overlay, working_tree};
use crate::workspace::Session;

pub(super) struct Documents {
    overlay: Arc<Overlay>,
    /// By URI. Through symlinks, one file may be open under several, each with its own text.
    open: BTreeMap<String, Buffer>,
    /// For each open file, the URI whose text the overlay has.
    active: HashMap<PathBuf, String>,
    pub encoding: Encoding,
}

pub(super) struct Buffer {
    /// The real path. It stays, even if a symlink on the way changes.
    pub file: PathBuf,
    pub version: Value,
    pub text: String,
}

/// A request about an open file.
pub(super) struct Query<'a> {
    pub uri: &'a str,
    pub file: &'a Path,
    pub version: &'a Value,
    pub text: &'a str,
    pub positions: Positions<'a>,
    pub params: &'a Value,
    pub session: &'a mut Session,
    pub overlay: &'a Overlay,
}

impl Documents {
    pub(super) fn new() -> Self {
        let overlay = Arc::new(Overlay::new(working_tree()));
        Self { overlay, open: BTreeMap::new(), active: HashMap::default(), encoding: Encoding::default() }
    }

    pub(super) fn files(&self) -> Arc<Overlay> {
        self.overlay.clone()
    }

    pub(super) fn path_of(&self, uri: &str) -> Option<PathBuf> {
        self.open
            .get(uri)
            .map(|buffer| buffer.file.clone())
            .or_else(|| Some(self.overlay.real_path(&uri::to_path(uri)?)))
    }

    /// As the editor spells it, if the file is open.
    pub(super) fn uri_of(&self, file: &Path) -> String {
        self.active.get(file).cloned().unwrap_or_else(|| uri::from_path(file))
    }

    /// The buffer that the checks see for `file`.
    pub(super) fn buffer(&self, file: &Path) -> Option<&Buffer> {
        self.open.get(self.active.get(file)?)
    }

    pub(super) fn buffer_at(&self, uri: &str) -> Option<&Buffer> {
        self.open.get(uri)
    }

    /// Whether the checks see another URI's buffer for the file that `uri` names.
    pub(super) fn is_eclipsed(&self, uri: &str) -> bool {
        self.path_of(uri).and_then(|file| self.active.get(&file)).is_some_and(|active| active != uri)
    }

    /// The open URIs that are eclipsed, each with its file.
    pub(super) fn eclipsed(&self) -> Vec<(String, PathBuf)> {
        let eclipsed = self.open.iter().filter(|(uri, _)| self.is_eclipsed(uri));
        eclipsed.map(|(uri, buffer)| (uri.clone(), buffer.file.clone())).collect()
    }

    /// Has the checks see the text of `uri`. Returns its file, if it is open.
    pub(super) fn activate(&mut self, uri: &str) -> Option<PathBuf> {
        let Buffer { file, text, .. } = self.open.get(uri)?;
        self.overlay.set(file, Some(text.clone().into()));
        self.active.insert(file.clone(), uri.to_owned());
        Some(file.clone())
    }

    pub(super) fn open(&mut self, document: &Value) -> Option<PathBuf> {
        let (uri, text) = (document["uri"].as_str()?, document["text"].as_str()?);
        let buffer = Buffer { file: self.path_of(uri)?, version: document["version"].clone(), text: text.to_owned() };
        self.open.insert(uri.to_owned(), buffer);
        self.activate(uri)
    }

    pub(super) fn change(&mut self, params: &Value) -> Option<PathBuf> {
        let uri = params["textDocument"]["uri"].as_str()?;
        let buffer = self.open.get_mut(uri)?;
        for change in params["contentChanges"].as_array()? {
            let Some(new) = change["text"].as_str() else { continue };
            if change["range"].is_null() {
                buffer.text = new.to_owned();
            } else if let Some(span) = Positions::new(&buffer.text, self.encoding).span(&change["range"]) {
                buffer.text.replace_range(span.start..span.end, new);
            }
        }
        buffer.version = params["textDocument"]["version"].clone();
        self.activate(uri)
    }

    pub(super) fn close(&mut self, uri: &str) -> Option<PathBuf> {
        let file = self.open.remove(uri)?.file;
        if self.active.get(&file).is_some_and(|active| active == uri) {
            self.active.remove(&file);
            self.overlay.set(&file, None);
            if let Some(other) = self.open.iter().find(|(_, buffer)| buffer.file == file).map(|(uri, _)| uri.clone()) {
                self.activate(&other);
            }
        }
        Some(file)
    }

    /// `session` must have taken in the text of `uri`.
    pub(super) fn query<'a>(&'a self, uri: &'a str, session: &'a mut Session, params: &'a Value) -> Option<Query<'a>> {
        let Buffer { file, version, text } = self.open.get(uri)?;
        let positions = Positions::new(text, self.encoding);
        Some(Query { uri, file, version, text, positions, params, session, overlay: &self.overlay })
    }
}
