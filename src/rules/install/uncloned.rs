//! The part of `undelivered-file` about bundled files in a submodule or in Git LFS.

use std::path::Path;

use foldhash::HashMap;

use super::undelivered::links;
use crate::installers::{lacking_lfs, lacking_submodule};
use crate::rules::model::*;
use crate::skill::{Reference, is_anchored};
use crate::text::paths::is_within;
use crate::text::words::{code, count};

/// They need no manifest.
const SCANNING: Targets = Targets::of(&[Target::NpxSkills, Target::GhSkill]);
/// Pictures and recordings are as often there for people who read the page.
const MEDIA: [&str; 9] = ["png", "jpg", "jpeg", "gif", "webp", "svg", "mp4", "mov", "webm"];

pub(super) fn check(file: &Document<'_>, context: &mut LintContext<'_>) {
    let (tree, root) = (file.tree, &*file.location.root);
    let is_project_skill = file.location.places.iter().all(|place| place.home.is_some());
    let scanning = if is_project_skill { Targets::NONE } else { SCANNING };
    let installers = file.targets & (file.plugin().map_or(Targets::NONE, |plugin| plugin.installers) | scanning);
    if installers.is_empty() || !file.location.in_git {
        return;
    }
    let has_attributes = || file.bundle().files.iter().any(|bundled| bundled.name.ends_with(".gitattributes"));
    // If the page itself is lost, the finding about that says it all.
    if (tree.mentions_lfs(file.real_folder()) || has_attributes()) && !tree.is_in_lfs(file.path) {
        let lacking = |path: &Path| if tree.is_in_lfs(path) { lacking_lfs(installers) } else { Targets::NONE };
        let help = "Take it out of Git LFS, or have the skill download it.";
        report(file, context, &lacking, "in Git LFS, so an install can get a pointer in its place", help);
    }
    let home = file.location.folder();
    let has_linked_files = || file.bundle().files.iter().any(|bundled| bundled.is_linked);
    let submodules = tree.declared_submodules(root);
    let is_near = submodules.keys().any(|folder| is_within(folder, home) || is_within(home, folder));
    if is_near || !submodules.is_empty() && has_linked_files() {
        let lacking = |path: &Path| {
            let submodule = path.parent().and_then(|folder| tree.submodule_at(root, folder));
            submodule.map_or(Targets::NONE, |submodule| lacking_submodule(installers, &submodule))
        };
        let help = "Commit the submodule's files instead, for example with `git subtree`.";
        report(file, context, &lacking, "in a submodule, which the install does not fetch", help);
    }
}

/// Reports the files that the page names and that some targets are `lacking` as one finding, since they have one cause.
fn report(
    file: &Document<'_>,
    context: &mut LintContext<'_>,
    lacking: &dyn Fn(&Path) -> Targets,
    why: &str,
    help: &str,
) {
    let is_bundled = |reference: &Reference| file.bundled_at(&reference.path, reference.anchored).is_some();
    let linked = links(file, &is_bundled).into_iter().map(|(span, reference)| (span, reference, true));
    let mentioned = file.mentions().iter().filter_map(|mention| {
        let reference = Reference { path: mention.path.to_owned(), anchored: is_anchored(mention)? };
        Some((mention.span, reference, file.call(mention).is_some()))
    });
    let (mut known, mut lost) = (HashMap::default(), Vec::new());
    for (span, reference, is_used) in linked.chain(mentioned) {
        let Some(bundled) = file.bundled_at(&reference.path, reference.anchored) else { continue };
        let targets = *known.entry(&bundled.name).or_insert_with(|| lacking(&bundled.path));
        let is_media = bundled.name.rsplit('.').next().is_some_and(|extension| MEDIA.contains(&extension));
        if !targets.is_empty() {
            lost.push((!is_used || is_media, span, &bundled.name, targets));
        }
    }
    let Some(&(is_doubtful, span, name, targets)) = lost.iter().min() else { return };
    let mut names: Vec<_> = known.into_iter().filter(|(_, it)| !it.is_empty()).map(|(name, _)| name.clone()).collect();
    names.sort();
    let others = match names.len() - 1 {
        0 => String::new(),
        others => format!(" The same goes for {} that this page names.", count(others, "other file")),
    };
    let message = format!("{} {}: it is {why}.{others}", targets.doing("lose"), code(name));
    let diagnostic = Diagnostic::new(message, help).on(targets).warning_if(is_doubtful).about(why);
    context.report(span, || Diagnostic { facets: names, ..diagnostic });
}
