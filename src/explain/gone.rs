//! A marketplace entry, or an item of a manifest's list, whose folder is gone.

use super::suggested::Suggested;
use crate::parse::json_list::{item_around, remove};
use crate::repository::Manifest;
use crate::text::Span;

/// The fix that removes the entry or item whose path, at `span`, leads nowhere. It is unsafe: the folder may only have moved.
///
/// `None` if the path is in no list, or if `meant`, the path that it comes nearest to, is the better guess.
pub(super) fn removal(manifest: &Manifest, span: Span, meant: Option<&str>, is_source: bool) -> Option<Suggested> {
    let (list, index) = item_around(manifest.object()?, span.start)?;
    let item = &list.as_list()?[index];
    // Without its last item, a list may mean something else: that the usual folder is searched, or none.
    if !is_source && (item.span != span || list.as_list()?.len() == 1) {
        return None;
    }
    if let Some(meant) = meant {
        // A neighbour with a similar name has an item of its own already.
        let written = &manifest.source.text.as_str()[list.span];
        let is_listed = ["", "/"].iter().any(|end| written.contains(&format!("\"{meant}{end}\"")));
        let is_own_folder = meant == "./" || item.text("name") == meant.rsplit('/').next();
        if !is_listed || is_own_folder {
            return None;
        }
    }
    let title = if is_source { "Remove the entry" } else { "Remove the path from the list" };
    Some(Suggested::edits(title, false, [remove(list, index)]))
}
