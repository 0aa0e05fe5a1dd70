//! What the targets share while they read one file.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use crate::parse::yaml::{self, Document, Error};

/// The YAML that a model is not tested on, as a noun: "a rare form of YAML".
pub(crate) type Doubt = &'static str;

type Parse = Result<Rc<Document>, Error>;

#[derive(Default)]
pub(crate) struct Parses {
    /// Targets mostly cut out the same text, and then share one parse.
    by_header: RefCell<Vec<(Box<str>, Parse)>>,
    /// Kept here, and not returned, so that no target's fallback can drop it on the way.
    doubt: Cell<Option<Doubt>>,
}

impl Parses {
    pub(crate) fn get(&self, header: &str) -> Parse {
        let header = header.strip_suffix('\n').map_or(header, |header| header.strip_suffix('\r').unwrap_or(header));
        let mut parses = self.by_header.borrow_mut();
        if let Some((_, result)) = parses.iter().find(|(text, _)| &**text == header) {
            return result.clone();
        }
        let result = yaml::parse(header).map(Rc::new);
        parses.push((header.into(), result.clone()));
        result
    }

    /// Runs one target's reading, and returns it with the first doubt that came up in it.
    pub(crate) fn watch<T>(&self, read: impl FnOnce() -> T) -> (T, Option<Doubt>) {
        self.doubt.set(None);
        (read(), self.doubt.take())
    }

    pub(crate) fn note_doubt(&self, doubt: Doubt) {
        self.doubt.set(self.doubt.get().or(Some(doubt)));
    }
}
