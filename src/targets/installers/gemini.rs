use crate::parse::json::Json;
use crate::targets::model::Search;
use crate::targets::model::discovery::Top;
use crate::targets::model::plugins::Extension;
use crate::targets::model::schema::{Key, Shape, is_spelt_with};

pub(crate) const SEARCH: Search = Search { top: Top::Loads, dot_folders: false, ..Search::ONE_LEVEL };

pub(crate) static EXTENSION: Extension = Extension {
    manifest: "gemini-extension.json",
    keys: &[
        Key::new("name", Shape::name("must be letters, digits and `-`", |json| is_spelt_with(json, "-"))).required(),
        Key::new("version", Shape::new("must not be empty", is_filled).instead(|_| Some("\"1.0.0\"".into())))
            .required(),
    ],
    // Its copy of a link points into the clone, which it then deletes.
    search: Search { linked_folders: false, linked_files: false, ..SEARCH },
};

fn is_filled(json: &Json) -> bool {
    !json.is_null() && !json.is_false() && json.as_str() != Some("")
}
