//! A fault that is repeated in a copy of a skill is one finding.

use std::collections::HashMap;
use std::path::Path;

use super::unit::Unit;
use crate::rules::Check;
use crate::text::paths::relative;
use crate::text::words::code;

/// Keeps each repeated finding on the copy that the author most likely edits, and gives it the targets of all.
pub(super) fn merge_repeats(units: &mut [Unit], root: &Path) {
    let mut by_digest: HashMap<_, Vec<usize>> = HashMap::new();
    for (index, unit) in units.iter().enumerate().filter(|(_, unit)| !unit.findings.is_empty()) {
        if let Some(digest) = unit.summary.as_ref().and_then(|summary| summary.digest) {
            by_digest.entry((digest, unit.location.folder_name().into_owned())).or_default().push(index);
        }
    }
    for mut copies in by_digest.into_values().filter(|copies| copies.len() > 1) {
        // Generated copies mostly lie in a hidden folder, or deeper than their source.
        copies.sort_by_cached_key(|&index| {
            let path = relative(&units[index].location.file, root);
            (!units[index].changed, path.starts_with('.') || path.contains("/."), path.matches('/').count())
        });
        let (mut firsts, mut repeats) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        for index in copies {
            let (folder, mut kept) = (units[index].location.folder().to_owned(), 0);
            units[index].findings.retain(|finding| {
                let identity = (
                    relative(&finding.file, &folder),
                    finding.fingerprint,
                    finding.severity.word(),
                    finding.help.clone(),
                );
                let first = *firsts.entry(identity).or_insert((index, kept));
                // A credential or hidden text has to go from every file that holds it.
                let is_repeat = first.0 != index
                    && !finding.rule.is_about_safety()
                    && !matches!(finding.rule.check, Check::Project(_));
                if is_repeat {
                    repeats.entry(first).or_default().push((finding.file.clone(), finding.targets));
                }
                kept += usize::from(!is_repeat);
                !is_repeat
            });
        }
        for ((index, position), repeats) in repeats {
            let (finding, copy) = (&mut units[index].findings[position], code(&relative(&repeats[0].0, root)));
            finding.targets |= repeats.iter().map(|&(_, targets)| targets).collect();
            finding.help += &match repeats.len() {
                1 => format!(" The same is true of its copy, {copy}."),
                many => format!(" The same is true of its {many} copies, such as {copy}."),
            };
        }
    }
}
