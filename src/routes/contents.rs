//! The files of a plugin that its users get something from. A README or a test is not among them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use memchr::memmem;

use crate::installers::{PartKind, Plugin};
use crate::parse::mentions::is_path_byte;
use crate::repository::{SKILL_FILE, Source, Tree};
use crate::text::paths::normalize;

/// The ends of the variables that stand for a plugin's folder.
const PLUGIN_ROOTS: [&str; 4] = ["PLUGIN_ROOT}", "PLUGIN_ROOT", "extensionPath}", "extensionPath}${/}"];

/// The files and folders whose text reaches the user: the plugin's parts, the `skills` folders given, and what those run.
pub(crate) fn plugin_contents(tree: &Tree, plugin: &Plugin, skills: &[&Path]) -> BTreeSet<PathBuf> {
    let files = plugin.parts.iter().filter(|part| part.inline.is_none()).map(|part| part.file.to_path_buf());
    let mut contents: BTreeSet<_> = files.chain(skills.iter().map(|folder| folder.to_path_buf())).collect();
    contents.extend(files_run_by(tree, plugin, skills));
    contents
}

/// The paths that the plugin's parts, and the skills in these folders, name from the plugin's root.
pub(crate) fn files_run_by(tree: &Tree, plugin: &Plugin, skills: &[&Path]) -> BTreeSet<PathBuf> {
    let mut paths = BTreeSet::new();
    let mut add = |text: &str| paths.extend(paths_from_root(text).map(|path| normalize(&plugin.root.join(path))));
    let read = |file: &Path| Source::read(tree.files(), file).unwrap_or_default().text;
    for part in plugin.parts.iter().filter(|part| part.kind != PartKind::Program) {
        match (&part.source, part.inline) {
            (Some(manifest), Some(span)) => add(&manifest.source.text.as_str()[span]),
            (Some(manifest), None) => add(&manifest.source.text),
            (None, _) => add(&read(&part.file)),
        }
    }
    skills.iter().for_each(|folder| add(&read(&folder.join(SKILL_FILE))));
    paths.retain(|path| path.starts_with(&plugin.root) && *path != *plugin.root);
    paths
}

fn paths_from_root(text: &str) -> impl Iterator<Item = &str> {
    let after =
        move |end: &'static &str| memmem::find_iter(text.as_bytes(), end).map(move |at| &text[at + end.len()..]);
    let after_variables = PLUGIN_ROOTS.iter().flat_map(after);
    after_variables.filter_map(|rest| {
        let rest = rest.trim_start_matches(['\\', '"']);
        let rest = if rest.starts_with(char::is_alphanumeric) { rest } else { rest.strip_prefix('/')? };
        Some(
            rest[..rest.bytes().take_while(|&byte| is_path_byte(byte) && byte.is_ascii()).count()]
                .trim_end_matches('.'),
        )
    })
}
