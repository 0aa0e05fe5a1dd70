use std::path::Path;

use crate::discover::{Location, Place};

const LANGUAGES: [&str; 15] =
    ["ar", "cn", "de", "en", "es", "fr", "it", "ja", "ko", "pt", "ru", "th", "tr", "vi", "zh"];

/// The folder whose skills are installed together with the one at `place`.
pub(super) fn collection<'a>(location: &'a Location, place: &'a Place) -> &'a Path {
    if let Some(home) = &place.home {
        return &home.folder;
    }
    let is_boundary = |folder: &&Path| {
        let name = folder.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        let (language, region) = name.split_once(['-', '_']).unwrap_or((name, ""));
        name == "skills"
            || LANGUAGES.contains(&language) && region.len() <= 4
            || location.outer_skill.as_deref() == Some(folder)
    };
    let limit = place.plugin.as_ref().unwrap_or(&location.root).as_os_str().len();
    let mut above = place.path.ancestors().skip(2);
    let parent = above.clone().next().unwrap_or(&place.path);
    above
        .find(|folder| folder.as_os_str().len() < limit || is_boundary(folder))
        .filter(|folder| folder.as_os_str().len() >= limit)
        .unwrap_or(parent)
}
